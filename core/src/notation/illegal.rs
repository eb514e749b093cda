//! Saying why a move is illegal, in words that teach the rule.

use super::pattern::{Pattern, wing_of_rook};
use super::view::View;
use super::{offered_san, pieces_lettered};
use crate::betza::{Gait, Movement, lame_path};
use crate::board::{Bitboard, Geometry, MoveFlags, MoveKind, Passing, PieceType, Tier, TypeSet, Walling};
use crate::variant::region::Region;
use crate::{Move, Square};

const IN_PLACE: &str = "a pawn promotes from a promotion square, or as the last one, if its side lacks that piece, \
                        and only where it then attacks nothing and gives no check";

pub fn explain<G: Geometry>(position: &View<G>, pattern: &Pattern) -> String {
    let (board, t, us) = (position.board, position.tables, position.turn());
    let (rules, size, origins) = (&t.rules, t.size(), pattern.origins(position));
    if let Some(why) = game_is_over(position) {
        return why;
    }
    if board.is_waiting() {
        return format!("{} has another move in this turn, so {us} must pass, which is written --", !us);
    }
    if !origins.any() {
        let piece_type = pattern.letter.and_then(|letter| rules.type_of(letter));
        let piece = piece_type.map_or("piece", |piece_type| &rules.piece(piece_type).name);
        return match pattern.file.zip(pattern.rank).and_then(|(file, rank)| size.square(file, rank)) {
            Some(square) => format!("{us}, who is to move, has no {piece} on {}", size.name(square)),
            None => format!("{us}, who is to move, has no {piece} that could go there"),
        };
    }
    if !t.all.has(pattern.to) {
        return format!("{} is a hole in the board", size.name(pattern.to));
    }
    if board.walls().has(pattern.to) {
        return wall(position, pattern.to);
    }
    let reaches = |mv: &Move| mv.to() == pattern.to;
    let legal: Vec<Move> = position.moves_from(origins).into_iter().filter(reaches).collect();
    if !legal.is_empty() {
        return wrong_detail(position, pattern, &legal);
    }
    if let Some(mv) = board.unchecked_moves(t, origins).into_iter().find(reaches) {
        return forbidden(position, mv);
    }
    if origins.has(pattern.to) && rules.promotion.in_place && pattern.promotion.is_some() {
        return IN_PLACE.into();
    } else if origins.has(pattern.to) && rules.passing != Passing::Never {
        return pass(position);
    }
    let would_swap = |from: Square| {
        rules.letter(board.type_at(from)) == 'B'
            && (t.beside(G::Bitboard::of(from)) & board.side(us)).has(pattern.to)
    };
    if rules.unmoved.swap && origins.squares().any(would_swap) {
        return swap(position);
    }
    if let Some(wing) = origins.squares().find_map(|from| wing_of_rook(position, from, pattern.to)) {
        return format!(
            "{us}'s own rook stands on {}, and {}",
            size.name(pattern.to),
            castling(position, wing)
        );
    }
    if board.side(us).has(pattern.to) && (!rules.self_capture || pattern.to == board.king(us)) {
        return format!("{us}'s own piece stands on {}", size.name(pattern.to));
    }
    if rules.promotion.in_place && pattern.promotion.is_some() {
        return IN_PLACE.into();
    }
    origins.squares().find_map(|from| broken_rule(position, from, pattern.to)).unwrap_or_else(|| {
        let (name, to) = (&rules.piece(board.type_at(origins.first())).name, size.name(pattern.to));
        if origins.several() {
            format!("no {name} can reach {to}")
        } else {
            format!("the {name} on {} cannot reach {to}", size.name(origins.first()))
        }
    })
}

fn wall<G: Geometry>(position: &View<G>, square: Square) -> String {
    let what = if position.tables.walling() == Walling::Duck { "the duck" } else { "a wall" };
    format!("{what} stands on {}", position.tables.size().name(square))
}

fn game_is_over<G: Geometry>(position: &View<G>) -> Option<String> {
    position.board.state().decided.map(|ending| format!("the game is over ({})", ending.status))
}

/// Why a move that its piece has is not legal.
fn forbidden<G: Geometry>(position: &View<G>, mv: Move) -> String {
    let (board, t) = (position.board, position.tables);
    let exposers = board.exposers(t, mv);
    let (mover, is_own_kind) =
        (board.moved_type(mv), board.lettered_like(t, board.moved_type(mv)).has(mv.to()));
    let examples = || {
        let moves = position.moves_from(G::Bitboard::FULL);
        Vec::from_iter(moves.iter().take(3).map(|&mv| offered_san(position, mv))).join(" or ")
    };
    if !mv.is(MoveKind::Drop) && board.must_drop(t) {
        format!("a drop is compulsory, such as {}", examples())
    } else if t.rules.captures.mutually_immune.has(mover) && is_own_kind {
        format!("a {0} cannot capture a {0}", t.rules.piece(mover).name)
    } else if t.has_casualties() && board.destroys_own_royal(t, mv) {
        let fate = if t.rules.captures.petrifying.has(mover) && t.rules.royals().has(mover) {
            "petrify"
        } else {
            "blow up"
        };
        let royal =
            board.casualties(t, mv) & board.side(position.turn()) & board.all_of_any(t.rules.royals());
        format!(
            "it would {fate} {}'s own {}",
            position.turn(),
            t.rules.piece(board.type_at(royal.first())).name
        )
    } else if board.strays(t, mv) && !mv.is_plain() {
        "it would put a piece outside its own squares".into()
    } else if board.strays(t, mv) {
        format!("the {} may not leave its own squares", t.rules.piece(board.moved_type(mv)).name)
    } else if !t.rules.kings_may_face && exposers == G::Bitboard::of(board.king(!position.turn())) {
        "the kings may not face each other".into()
    } else if !exposers.any() && board.is_bikjang(t) {
        "the kings face each other, so the move must end that, unless it is the pass that ends the game"
            .into()
    } else if exposers.any() && position.in_check() {
        "it does not answer the check".into()
    } else if exposers.any() && t.rules.royals() == TypeSet::of(PieceType::KING) {
        "it would expose the king to check".into()
    } else if exposers.any() {
        "it would leave a royal piece attacked".into()
    } else if t.rules.royal.may_not_flee && position.in_check() && mover == PieceType::KING {
        "a king in check may move only to capture the piece that checks it".into()
    } else if !t.rules.checks_allowed && board.gives_check(t, mv) {
        "it would give check, which this variant does not allow".into()
    } else {
        format!("a capture is compulsory, such as {}", examples())
    }
}

/// Why the side to move may not pass.
pub fn pass<G: Geometry>(position: &View<G>) -> String {
    game_is_over(position).unwrap_or_else(|| {
        match position.variant().rules().passing {
            Passing::Never => "a null move is not a move of the game",
            _ if position.in_check() => "a side in check cannot pass",
            Passing::WhenStuck => "a side may pass only when it has no other move",
            Passing::Always => {
                "a side passes with its king, as in Ke2 from e2, and only if no other move is compulsory"
            }
        }
        .into()
    })
}

/// Why the side to move may not drop this piece there.
pub fn drop<G: Geometry>(position: &View<G>, piece_type: PieceType, to: Square) -> String {
    let (board, t, us) = (position.board, position.tables, position.turn());
    let (piece, name) = (t.rules.piece(piece_type), t.size().name(to));
    let (held, mv) =
        (t.rules.hand_type(piece_type), Move::new(to, to, MoveKind::Drop.flags().with(piece_type)));
    game_is_over(position).unwrap_or_else(|| match () {
        _ if !t.has_drops() => "this variant has no drops".into(),
        _ if t.rules.drops.is_some_and(|drops| !drops.as_move) => {
            "a piece enters only by gating, as in Nf3/H".into()
        }
        _ if piece.unpromoted.is_some() && !t.rules.drops.is_some_and(|drops| drops.promoted) => {
            "a piece is dropped with its promoted side down".into()
        }
        _ if board.in_hand(us, held) == 0 => format!("{us} has no {} in hand", piece.name),
        _ if board.occupied().has(to) => format!("{name} is not empty"),
        _ if board.walls().has(to) => wall(position, to),
        _ if piece.dead_squares[us.index()].has(to) => {
            format!("a {} could never move on from {name}", piece.name)
        }
        _ if !t.rules.piece(held).drop_region[us.index()].has(to) => {
            format!("a {} cannot be dropped on {name}", piece.name)
        }
        _ if t.rules.drops.is_some_and(|drops| drops.opposite_bishops)
            && !board.drops_that_suit_bishops(t, piece_type).has(to) =>
        {
            "the bishops must end up on squares of opposite colours".into()
        }
        _ if board.full_files(t, piece_type).has(to) => {
            format!("{us} already has as many of the {} on that file as a drop allows", piece.name)
        }
        _ if t.rules.drops.is_some_and(|drops| !drops.may_check) && board.gives_check(t, mv) => {
            "a drop may not give check".into()
        }
        _ if piece.drop_may_not_mate && board.gives_check(t, mv) && board.mates(t, mv) => {
            format!("a dropped {} may not give mate", piece.name)
        }
        _ => forbidden(position, mv),
    })
}

pub fn swap<G: Geometry>(position: &View<G>) -> String {
    let (board, t) = (position.board, position.tables);
    game_is_over(position).unwrap_or_else(|| {
        if !board.unmoved_pieces(t, position.turn()).any() {
            format!("{} has no swap left", position.turn())
        } else if position.in_check() {
            "a swap cannot be made in check".into()
        } else {
            "a swap needs an unmoved bishop and an unmoved piece beside it, and must be a legal move".into()
        }
    })
}

/// Why a piece that hops, is lame or has lost its first move cannot go where it otherwise could.
fn unusual_move<G: Geometry>(position: &View<G>, from: Square, to: Square) -> Option<String> {
    let (board, us, rules) = (position.board, position.turn(), position.variant().rules());
    let (piece_type, name) = (rules.piece(board.type_at(from)), |square| rules.size.name(square));
    let leads_there = |step, range| rules.walk(us, from, step, range).any(|at| at == to);
    if piece_type.letter != 'P' && piece_type.first_move.quiet.keys().any(|&step| leads_there(step, 1)) {
        return Some(if piece_type.is_pawn {
            format!(
                "the {} has that leap only to an empty square, from where pawns step twice",
                piece_type.name
            )
        } else if !board.unmoved_pieces(position.tables, us).has(from) {
            format!("the {} no longer has its first-move leap", piece_type.name)
        } else if board.occupied().has(to) {
            "a first-move leap cannot capture".into()
        } else if rules.unmoved.king_avoids_check && !position.in_check() {
            "the king cannot leap over an attacked square".into()
        } else {
            "the king cannot leap out of check".into()
        });
    }
    let mode = usize::from(board.occupied().has(to));
    let (gait, step, _) =
        piece_type.movement.ways().into_iter().find(|way| leads_there(way.1, way.2[mode]))?;
    let is_full = |square: &Square| board.obstacles().has(*square);
    match gait {
        Gait::Direct => {
            let blocker = rules.walk(us, from, step, u8::MAX).take_while(|&at| at != to).find(is_full);
            blocker.map(|_| format!("the way from {} to {} is blocked", name(from), name(to)))
        }
        Gait::Lame => {
            let blocker =
                lame_path(step).into_iter().flat_map(|leg| rules.walk(us, from, leg, 1)).find(is_full);
            blocker.map(|at| {
                format!(
                    "this leap of the {} is lame, and the piece on {} blocks it",
                    piece_type.name,
                    name(at)
                )
            })
        }
        Gait::Bent => {
            Some(format!("the {}'s route from {} to {} is blocked", piece_type.name, name(from), name(to)))
        }
        Gait::Cannon if piece_type.shuns_own_kind => Some(format!(
            "a {0} must hop over exactly one piece, and neither hops over nor captures a {0}",
            piece_type.name
        )),
        Gait::Cannon => Some(format!("for this the {} must hop over exactly one piece", piece_type.name)),
        Gait::Grasshopper => {
            Some(format!("the {} must hop over one piece, and land just behind it", piece_type.name))
        }
    }
}

/// Why a pawn with moves of its own cannot go where one of its steps leads.
fn other_pawn_move<G: Geometry>(position: &View<G>, from: Square, to: Square) -> Option<&'static str> {
    let (board, us, rules) = (position.board, position.turn(), position.variant().rules());
    let (pawn, is_full) = (&rules.piece(PieceType::PAWN).movement, board.occupied().has(to));
    let leads_there =
        |&step, times| rules.walk(us, from, step, times).nth(usize::from(times) - 1) == Some(to);
    let [moves, captures] =
        [&pawn.quiet, &pawn.capture].map(|steps| steps.keys().any(|step| leads_there(step, 1)));
    match (moves, captures, is_full) {
        (true, false, true) => Some("the pawn cannot capture that way"),
        (false, true, false) => Some("the pawn goes that way only to capture"),
        (false, false, _) if rules.pawn.double_steps.iter().any(|step| leads_there(step, 2)) => {
            let may_double = rules.pawn.double_step_squares[us.index()].has(from);
            Some(if may_double { "the pawn is blocked" } else { "the pawn has no double step from there" })
        }
        _ => None,
    }
}

/// The squares are right, but not the promotion or the capture sign.
fn wrong_detail<G: Geometry>(position: &View<G>, pattern: &Pattern, legal: &[Move]) -> String {
    let options: Vec<String> = legal.iter().map(|&mv| offered_san(position, mv)).collect();
    let rules = position.variant().rules();
    let promotes = legal.iter().any(|mv| mv.new_type().is_some());
    let mover = position.board.type_at(legal[0].from());
    let in_zone = position.tables.pawn_zones[position.turn().index()].promotion.has(pattern.to)
        && mover == PieceType::PAWN;
    let why = match pattern.promotion {
        _ if promotes && rules.promotion.reversible => {
            format!("the {} turns over there", rules.piece(mover).name)
        }
        Some(_) if rules.promotion.in_place && mover == PieceType::PAWN => IN_PLACE.into(),
        _ if promotes && mover != PieceType::PAWN => {
            format!("the {} promotes there", rules.piece(mover).name)
        }
        None if legal.iter().all(|mv| mv.promotion().is_some()) => "the pawn must promote".into(),
        Some(_) if !in_zone && rules.has_gating() => "this move can neither gate nor promote".into(),
        Some(_) if !in_zone => "this move does not promote".into(),
        Some(letter)
            if !rules
                .type_of(letter)
                .is_some_and(|piece_type| rules.promotion.pieces.contains(&piece_type)) =>
        {
            format!("a pawn never promotes to {letter} in this variant")
        }
        Some(letter) if !rules.letters(rules.pawn_promotions(position.turn())).contains(letter) => {
            format!("{}'s pawns never promote to {letter}", position.turn())
        }
        Some(letter)
            if let Some(choice) = rules.type_of(letter)
                && rules.piece(choice).promotion_limit > 0
                && !position.promotion_choices(position.turn()).contains(&letter) =>
        {
            format!(
                "a side that has {} of {letter} cannot promote to another",
                rules.piece(choice).promotion_limit
            )
        }
        Some(letter) if !promotes || !position.promotion_choices(position.turn()).contains(&letter) => {
            format!("there is no vacancy for {letter}, as a pawn promotes only to a piece that was lost")
        }
        _ => "that is not how the move is written".to_owned(),
    };
    format!("{why}; play {}", options.join(" or "))
}

/// A rule that stops the piece on `from` from making a move that looks like one of its own.
fn broken_rule<G: Geometry>(position: &View<G>, from: Square, to: Square) -> Option<String> {
    let (board, t, us) = (position.board, position.tables, position.turn());
    let (rules, size, piece_type) = (&t.rules, t.size(), board.type_at(from));
    let (across, forward) =
        ((size.file(to) - size.file(from)).abs(), size.own_rank(us, to) - size.own_rank(us, from));
    let zones = &t.pawn_zones[us.index()];
    let (shift_like, piece) = (across + forward.abs() == 1, rules.piece(piece_type));
    let leads_there = |moves: &Movement| {
        moves.ways().iter().any(|way| rules.walk(us, from, way.1, way.2[0].max(way.2[1])).any(|at| at == to))
    };
    let is_outside = piece.region.is_some_and(|region| !region[us.index()].has(to));
    let is_local = [from, to].into_iter().all(|square| piece.local_squares[us.index()].has(square));
    Some(match piece_type {
        _ if is_outside && leads_there(&piece.movement) => {
            format!("the {} may not leave its own squares", piece.name)
        }
        _ if !is_local && leads_there(&piece.local_moves) => {
            format!(
                "the {} has that move only within {}",
                piece.name,
                Region::of(size, piece.local_squares[us.index()]).text()
            )
        }
        _ if piece.dead_squares[us.index()].has(to) && leads_there(&piece.movement) => {
            format!("the {} could never move on from {}", piece.name, size.name(to))
        }
        PieceType::KING
            if board.king_reach(t).has(to)
                && !board.attackers(t, !us, to, board.obstacles() ^ G::Bitboard::of(from)).any() =>
        {
            forbidden(position, Move::new(from, to, MoveFlags::NORMAL))
        }
        PieceType::KING if board.king_reach(t).has(to) => format!("{} is attacked", size.name(to)),
        _ if rules.letter(piece_type) == 'K' => {
            let lands_there = |&wing: &usize| {
                board.castle(t, 2 * us.index() + wing).is_some_and(|c| (c.king_from, c.king_to) == (from, to))
            };
            (0..2)
                .find(lands_there)
                .map(|wing| castling(position, wing))
                .or(unusual_move(position, from, to))?
        }
        PieceType::PAWN if rules.has_other_pawns => other_pawn_move(position, from, to)?.into(),
        PieceType::PAWN if across > 1 || !(0..=2).contains(&forward) => return None,
        PieceType::PAWN
            if forward == 1 && !zones.may_stay[0].has(to) && position.promotion_choices(us).is_empty() =>
        {
            "a pawn may not enter the last rank while there is no vacancy to promote to".into()
        }
        PieceType::PAWN
            if across == 0 && ((t.between(from, to) | G::Bitboard::of(to)) & board.obstacles()).any() =>
        {
            "the pawn is blocked".into()
        }
        PieceType::PAWN
            if across == 1 && forward < 2 && rules.pawn.veteran_rank != 0 && !zones.veteran.has(from) =>
        {
            format!("a pawn gains that move only as a veteran, from its own rank {}", rules.pawn.veteran_rank)
        }
        _ if shift_like && rules.can_shift(piece_type) => "a shift cannot capture".into(),
        _ if shift_like && rules.shift.is_some_and(|shift| shift.spent == piece_type) => {
            format!("the bishop on {} has no shift left", size.name(from))
        }
        _ if rules.must_shift(piece_type) => {
            "the other bishop has moved as a bishop, so this one's first move must be the shift".into()
        }
        _ if t.tier != Tier::Orthodox
            && let Some(why) = unusual_move(position, from, to) =>
        {
            why
        }
        _ if t.piece_attacks(us, piece_type, from, G::Bitboard::EMPTY).has(to)
            && (t.between(from, to) & board.obstacles()).any() =>
        {
            format!("the way from {} to {} is blocked", size.name(from), size.name(to))
        }
        _ => return None,
    })
}

pub fn castling<G: Geometry>(position: &View<G>, wing: usize) -> String {
    let (board, t) = (position.board, position.tables);
    let right = 2 * position.turn().index() + wing;
    if let Some(why) = game_is_over(position) {
        return why;
    }
    let king = pieces_lettered(position, 'K');
    let is_this = |mv: &Move| mv.is(MoveKind::Castling) && usize::from(mv.to() < mv.from()) == wing;
    match board.castle(t, right) {
        None => "this variant has no castling on that wing".into(),
        Some(_) if board.castling >> right & 1 == 0 => "the king or that rook has already moved".into(),
        Some(_) if board.ply < t.rules.castling_banned_plies => {
            format!("castling is not allowed in the first {} plies", t.rules.castling_banned_plies)
        }
        Some(castle)
            if let Some(square) =
                (t.between(castle.king_from, castle.rook_from) & board.walls()).squares().next() =>
        {
            wall(position, square)
        }
        Some(castle) if (t.between(castle.king_from, castle.rook_from) & board.occupied()).any() => {
            "a piece stands between the king and the rook".into()
        }
        Some(castle) if board.is_castling_blocked(t, &castle) => {
            "a piece stands where the king or the rook must go".into()
        }
        Some(_) if position.in_check() => "the king cannot castle out of check".into(),
        Some(_) if position.moves_from(king).iter().any(is_this) => {
            format!("castling is written {}", ["O-O", "O-O-O"][wing])
        }
        Some(_) => match board.unchecked_moves(t, king).into_iter().find(is_this) {
            Some(mv) => forbidden(position, mv),
            None => "the king would cross or land on an attacked square".into(),
        },
    }
}
