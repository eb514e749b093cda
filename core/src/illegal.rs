//! Saying why a move is illegal, in words that teach the rule.

use crate::board::{Bits, Kind, Tag, Wanted};
use crate::notation::{Pattern, wing_of_rook};
use crate::{Move, Position, Square};

pub fn explain(position: &Position, pattern: &Pattern) -> String {
    let (board, t, us) = (position.board(), position.tables(), position.turn());
    let (rules, size, origins) = (&t.rules, t.size(), pattern.origins(position));
    if !origins.any() {
        let kind = pattern.letter.and_then(|letter| rules.kind_of(letter));
        let man = kind.map_or("man", |kind| &rules.kinds[kind.index()].name);
        return match pattern.file.zip(pattern.rank).and_then(|(file, rank)| size.square(file, rank)) {
            Some(square) => format!("{us}, who is to move, has no {man} on {}", size.name(square)),
            None => format!("{us}, who is to move, has no {man} that could go there"),
        };
    }
    let mut unchecked: Vec<Move> = Vec::new();
    board.ignoring_checks().generate(t, Wanted::All, origins, &mut unchecked);
    let reaches = |mv: &Move| mv.to() == pattern.to;
    let legal: Vec<Move> = position.moves_from(origins).into_iter().filter(reaches).collect();
    if !legal.is_empty() {
        return wrong_detail(position, pattern, &legal);
    }
    if unchecked.iter().any(reaches) {
        let why =
            if position.in_check() { "does not answer the check" } else { "would expose the king to check" };
        return format!("it {why}");
    }
    if let Some(wing) = origins.squares().find_map(|from| wing_of_rook(position, from, pattern.to)) {
        return format!(
            "{us}'s own rook stands on {}, and {}",
            size.name(pattern.to),
            castling(position, wing)
        );
    }
    if board.side(us).has(pattern.to) && (!rules.self_capture || pattern.to == board.king(us)) {
        return format!("{us}'s own man stands on {}", size.name(pattern.to));
    }
    origins.squares().find_map(|from| broken_rule(position, from, pattern.to)).unwrap_or_else(|| {
        let (name, to) = (&rules.kinds[board.kind_at(origins.first()).index()].name, size.name(pattern.to));
        if origins.several() {
            format!("no {name} can reach {to}")
        } else {
            format!("the {name} on {} cannot reach {to}", size.name(origins.first()))
        }
    })
}

/// The squares are right, but not the promotion or the capture sign.
fn wrong_detail(position: &Position, pattern: &Pattern, legal: &[Move]) -> String {
    let options: Vec<String> = legal.iter().map(|&mv| position.san(mv)).collect();
    let rules = position.variant().rules();
    let promotes = legal.iter().any(|mv| mv.promotion().is_some());
    let in_zone = position.tables().pawn_zones[position.turn().index()].promotion.has(pattern.to)
        && position.board().kind_at(legal[0].from()) == Kind::PAWN;
    let why = match pattern.promotion {
        None if legal.iter().all(|mv| mv.promotion().is_some()) => "the pawn must promote".into(),
        Some(_) if !in_zone => "this move does not promote".into(),
        Some(letter) if !rules.kind_of(letter).is_some_and(|kind| rules.promotion.pieces.contains(&kind)) => {
            format!("a pawn never promotes to {letter} in this variant")
        }
        Some(letter) if !promotes || !position.promotion_choices(position.turn()).contains(&letter) => {
            format!("there is no vacancy for {letter}, as a pawn promotes only to a piece that was lost")
        }
        _ => "that is not how the move is written".to_owned(),
    };
    format!("{why}; play {}", options.join(" or "))
}

/// A rule that stops the man on `from` from making a move that looks like one of its own.
fn broken_rule(position: &Position, from: Square, to: Square) -> Option<String> {
    let (board, t, us) = (position.board(), position.tables(), position.turn());
    let (rules, size, kind) = (&t.rules, t.size(), board.kind_at(from));
    let (across, forward) =
        ((size.file(to) - size.file(from)).abs(), size.own_rank(us, to) - size.own_rank(us, from));
    let zones = &t.pawn_zones[us.index()];
    let shift_like = across + forward.abs() == 1;
    Some(match kind {
        Kind::KING if t.king_steps[from.index()].has(to) => format!("{} is attacked", size.name(to)),
        Kind::KING => {
            let wings = &rules.castles[2 * us.index()..][..2];
            castling(
                position,
                wings.iter().position(|c| c.is_some_and(|c| (c.king_from, c.king_to) == (from, to)))?,
            )
        }
        Kind::PAWN if across > 1 || !(0..=2).contains(&forward) => return None,
        Kind::PAWN
            if forward == 1 && !zones.may_stay[0].has(to) && position.promotion_choices(us).is_empty() =>
        {
            "a pawn may not enter the last rank while there is no vacancy to promote to".into()
        }
        Kind::PAWN if across == 0 && (t.between(from, to) | u128::of(to)) & board.occupied() != 0 => {
            "the pawn is blocked".into()
        }
        Kind::PAWN
            if across == 1 && forward < 2 && rules.pawn.veteran_rank != 0 && !zones.veteran.has(from) =>
        {
            format!("a pawn gains that move only as a veteran, from its own rank {}", rules.pawn.veteran_rank)
        }
        _ if shift_like && rules.can_shift(kind) => "a shift cannot capture".into(),
        _ if shift_like && rules.shift.is_some_and(|shift| shift.spent == kind) => {
            format!("the bishop on {} has no shift left", size.name(from))
        }
        _ if t.officer_attacks(us, kind, from, 0).has(to)
            && (t.between(from, to) & board.occupied()).any() =>
        {
            format!("the way from {} to {} is blocked", size.name(from), size.name(to))
        }
        _ => return None,
    })
}

pub fn castling(position: &Position, wing: usize) -> String {
    let (board, t) = (position.board(), position.tables());
    let right = 2 * position.turn().index() + wing;
    match t.rules.castles[right] {
        None => "this variant has no castling on that wing".into(),
        Some(_) if board.castling >> right & 1 == 0 => "the king or that rook has already moved".into(),
        Some(_) if board.ply < t.rules.castling_banned_plies => {
            format!("castling is not allowed in the first {} plies", t.rules.castling_banned_plies)
        }
        Some(castle) if (t.between(castle.king_from, castle.rook_from) & board.occupied()).any() => {
            "a man stands between the king and the rook".into()
        }
        Some(_) if position.in_check() => "the king cannot castle out of check".into(),
        Some(castle) if board.is_legal(t, Move::new(castle.king_from, castle.king_to, Tag::CASTLING)) => {
            format!("castling is written {}", ["O-O", "O-O-O"][wing])
        }
        Some(_) => "the king would cross or land on an attacked square".into(),
    }
}
