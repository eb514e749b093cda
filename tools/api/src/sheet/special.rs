//! The rules that no single piece's moves cover, in words.

use symchess_core::board::{
    Bitboard, CaptureRules, CastleSquares, DropRules, PieceType, RoyalRules, Shift, TypeSet, U256, WallRules,
};
use symchess_core::{Color, PawnRules, Walling};

use super::phrases::{Words, a, capital, number, plural, some, those};
use super::ways::moves_text;
use crate::words::{listed, type_names};

pub fn check(words: &Words, royal: &RoyalRules, kings_may_face: bool, checks_allowed: bool) -> Vec<String> {
    // The setup says whether a king starts in hand.
    let RoyalRules { has_king, are_dropped: _, last, duple_check, together, may_not_flee } = *royal;
    let royals = words.rules.royals() & words.in_play;
    let names = listed(&type_names(words.variant, royals), "or");
    let king = words.rules.type_of('K').filter(|&king| words.in_play.has(king) && !royals.has(king));
    those([
        (
            royals.any(),
            format!(
                "A side is in check when its {names} is attacked. No move may leave its own side in check."
            ),
        ),
        (
            royals.any() && has_king[0] != has_king[1],
            format!(
                "{} has no {names}, and so can be neither checked nor mated.",
                if has_king[0] { Color::Black } else { Color::White }
            ),
        ),
        (
            king.is_some(),
            format!(
                "The {} may move into attack, and can be captured like any other piece.",
                king.map_or(String::new(), |king| words.name(king))
            ),
        ),
        (
            last > 0,
            format!(
                "{} can be in check only while its side has at most {} {}. Until then it can be captured.",
                capital(&a(&names)),
                number(last.into()),
                if together { "of those pieces in all" } else { "of its kind" }
            ),
        ),
        (duple_check, format!("A side is also in check when every {names} that it has is attacked at once.")),
        (
            !kings_may_face,
            format!(
                "No move may leave the two {} on one file or rank with nothing between them.",
                plural(&words.king())
            ),
        ),
        (
            may_not_flee,
            format!(
                "{} in check may move only to capture the piece that checks it.",
                capital(&a(&words.king()))
            ),
        ),
        (!checks_allowed, "No move may give check.".into()),
    ])
}

pub fn captures(words: &Words, rules: &CaptureRules, must_capture: bool, self_capture: bool) -> Vec<String> {
    let CaptureRules { explodes, spared, immune, petrifying, mutually_immune } = *rules;
    let (has, one) = (|types: TypeSet| (types & words.in_play).any(), |types| capital(&words.any_of(types)));
    let has_royals = has(words.rules.royals());
    let but_royals = if has_royals { ", unless that piece can be in check" } else { "" };
    those([
        (must_capture, "A side that can capture must. It may choose among its captures.".into()),
        (self_capture, format!("A side may also capture a piece of its own{but_royals}.")),
        (explodes, "A capture is an explosion. It removes the captured piece, the capturer, and the pieces on the eight squares around.".into()),
        (explodes && has(spared), format!("{} survives an explosion on a neighbouring square.", one(spared))),
        (explodes && has(immune), format!("{} survives the explosion of its own capture.", one(immune))),
        (
            explodes && has_royals,
            "No move may blow up its own side's king, so an attack that would do so is no check.".into(),
        ),
        (
            explodes && has_royals && !spared.has(PieceType::KING),
            "A move that blows up the enemy king wins, and is legal even if it leaves its own side in check.".into(),
        ),
        (
            explodes && has_royals && !spared.has(PieceType::KING) && !immune.has(PieceType::KING),
            "A king cannot capture, since it would blow itself up. While the two kings touch, neither is in check.".into(),
        ),
        (has(petrifying), format!("{} that captures turns into a wall. Nothing can land on a wall or slide through it.", one(petrifying))),
        (has(mutually_immune), format!("{} cannot capture a piece of its own kind.", one(mutually_immune))),
    ])
}

pub struct Castling<'a> {
    pub castles: &'a [Option<CastleSquares>; 4],
    pub partners: TypeSet,
    pub chess960: bool,
    pub by_drop: bool,
    pub is_opposite: bool,
    pub any_distance: bool,
    pub banned_plies: u32,
}

pub fn castling(words: &Words, rules: Castling) -> Vec<String> {
    let Castling { castles, partners, chess960, by_drop, is_opposite, any_distance, banned_plies } = rules;
    if castles.iter().all(Option::is_none) {
        return Vec::new();
    }
    let (variant, partner) = (words.variant, listed(&type_names(words.variant, partners), "or"));
    let king = words.rules.type_of('K');
    let (name, is_royal) =
        king.map_or(("king".into(), false), |king| (words.name(king), words.rules.piece(king).is_royal));
    let file = |square| variant.square_name(square).remove(0);
    let wing = |castle: &CastleSquares| {
        let CastleSquares { king_from, king_to, rook_from, rook_to, onto_rook: _ } = *castle;
        let toward = if rook_from > king_from { char::from(b'a' + variant.files() - 1) } else { 'a' };
        format!(
            "toward the {toward}-file, the {name} lands on the {}-file and the {partner} on the {}-file",
            file(king_to),
            file(rook_to)
        )
    };
    let wings = [&castles[..2], &castles[2..]].map(|own| Vec::from_iter(own.iter().flatten().map(wing)));
    let safety = if is_royal {
        format!(", and the {name} may not leave, cross or reach an attacked square")
    } else {
        String::new()
    };
    let mut all = vec![format!(
        "The {name} and {} may castle, which moves both, if neither has moved. The squares that they pass and land on must be empty{safety}.",
        a(&partner)
    )];
    all.extend(words.for_sides(wings, |who, wings| {
        let who = if who == "Each side" { "a side" } else { who };
        let each = wings.iter().map(|wing| format!("When {who} castles {wing}."));
        Some(if wings.is_empty() { format!("{who} cannot castle.") } else { Vec::from_iter(each).join(" ") })
    }));
    let ban = match banned_plies % 2 {
        0 => some(banned_plies as usize / 2, "move") + " of each side",
        _ => some(banned_plies as usize, "turn") + ", counting both sides'",
    };
    all.extend(those([
        (
            chess960,
            format!("In castling, the {name} and the {partner} land on those files wherever they started."),
        ),
        (
            by_drop,
            format!(
                "A drop that brings the {name} and {} to their squares for castling gives that right.",
                a(&partner)
            ),
        ),
        (
            any_distance,
            format!(
                "In castling, the {name} may also go further, as far as the square beside the {partner}. The {partner} \
                 always lands on the square that the {name} has left or crossed last."
            ),
        ),
        (is_opposite, "A side may not castle toward the same edge as the other side has.".into()),
        (banned_plies > 0, format!("Nobody may castle in the first {ban}.")),
    ]));
    all
}

pub fn en_passant(words: &Words, pawn: &PawnRules) -> Vec<String> {
    if !words.has_pawns() || !pawn.en_passant || pawn.double_step_squares == [U256::EMPTY; 2] {
        return Vec::new();
    }
    let (name, has_long_turns) = (words.name(PieceType::PAWN), words.rules.turns.are_long());
    let one = capital(&a(&name));
    let capture =
        format!("may be captured en passant: an enemy {name} captures it on the square that it passed");
    those([
        (
            !has_long_turns,
            format!(
                "{one} that has just moved two squares {capture}. That is allowed only on the very next move."
            ),
        ),
        (
            has_long_turns,
            format!(
                "{one} whose last move was of two squares {capture}. That is allowed only in the next turn, \
                 before any move of another kind."
            ),
        ),
        (
            words.rules.has_triple_step(),
            format!(
                "{one} that has just moved three squares may be captured en passant on either square that it passed."
            ),
        ),
        (pawn.en_passant_never_promotes, format!("{one} never promotes by a capture en passant.")),
        (
            pawn.safe_passes != [U256::EMPTY; 2],
            format!(
                "A {name} cannot be captured en passant if its double step passed over {}.",
                words.regions(pawn.safe_passes)
            ),
        ),
    ])
}

pub fn shift(words: &Words, shift: &Option<Shift>) -> Vec<String> {
    let Some(Shift { unspent: _, spent, bound, shared, captures }) = *shift else { return Vec::new() };
    let name = words.name(spent);
    let (several, target) = (plural(&name), if captures { "a square" } else { "an empty square" });
    those([
        (
            true,
            format!(
                "Each {name} may shift once in the game: it steps to {target} beside, above or below it, and so changes its colour."
            ),
        ),
        (captures, "A shift may capture, so it also attacks those squares.".into()),
        (shared, format!("One shift uses up the right of all of a side's {several}.")),
        (
            bound.is_some(),
            format!(
                "Exactly one of a side's {several} shifts, as its first move. Once one has moved without shifting, \
                 the other must shift first, and attacks nothing until then."
            ),
        ),
    ])
}

pub fn swap(words: &Words, has_swap: bool) -> Vec<String> {
    let name = words.rules.type_of('B').map_or("bishop".into(), |bishop| words.name(bishop));
    those([(
        has_swap,
        format!(
            "Once in the game, and not in check, a side may use its move to swap an unmoved {name} with an unmoved piece beside it."
        ),
    )])
}

pub fn first_leaps(words: &Words, king_loses_to: TypeSet, king_avoids_check: bool) -> Vec<String> {
    let mut all = Vec::new();
    for own in words.in_play.types().filter(|&own| own != PieceType::PAWN) {
        let (piece, name) = (words.rules.piece(own), words.name(own));
        if piece.has_first_move() && !piece.is_pawn {
            let in_check = if piece.is_royal { " It cannot do so out of check." } else { "" };
            all.push(format!(
                "Until it has moved, the {name} may also go {}, to an empty square.{in_check}",
                moves_text(&piece.first_move)
            ));
        }
    }
    all.extend(those([(
        king_avoids_check,
        "The king's first leap may not pass over an attacked square. A knight's leap may pass over either of two \
         squares, so only one of them must be safe."
            .into(),
    ), (
        king_loses_to.any(),
        format!(
            "The king loses its first leap once the other side moves {} to its rank or file.",
            words.any_of(king_loses_to)
        ),
    )]));
    all
}

pub fn drops(words: &Words, drops: &Option<DropRules>) -> Vec<String> {
    let Some(drops) = *drops else { return Vec::new() };
    let DropRules { captured, demote, as_move, gating, compulsory, opposite_bishops, promoted, may_check } =
        drops;
    let pieces = || words.in_play.types().map(|own| words.rules.piece(own));
    let has_sides = pieces().any(|piece| piece.unpromoted.is_some());
    let has_choices = pieces()
        .flat_map(|piece| (piece.promotes_to[0] | piece.promotes_to[1]).types())
        .any(|choice| words.rules.piece(choice).unpromoted.is_none());
    let other = if has_sides { "Any other" } else { "A" };
    let mut all = those([
        (captured, "A captured piece changes colour, and goes to the hand of the side that captured it.".into()),
        (
            captured && has_sides && !promoted,
            "A piece that has turned over is turned back when it is captured.".into(),
        ),
        (
            captured && has_choices && demote,
            format!("{other} promoted piece that is captured becomes a pawn again."),
        ),
        (captured && has_choices && !demote, format!("{other} promoted piece that is captured stays promoted.")),
        (as_move, "In place of a move, a side may drop a piece from its hand on an empty square.".into()),
        (as_move && promoted, "A piece may be dropped with either side up.".into()),
        (as_move && !may_check, "A drop may not give check.".into()),
        (compulsory, "A side that can drop a piece must.".into()),
        (opposite_bishops, "Every drop must leave room for half of the side's bishops on each colour.".into()),
        (
            gating,
            "When a piece of the first rank moves for the first time, a piece from the hand may enter on the square \
             that it leaves. The move must be legal without it."
                .into(),
        ),
    ]);
    let start = words.variant.start();
    let is_held = |own| {
        Color::BOTH
            .iter()
            .any(|&color| start.hand(color).any(|piece| piece.letter == words.rules.letter(own)))
    };
    let mut places: Vec<(String, TypeSet)> = Vec::new();
    for own in words
        .in_play
        .types()
        .filter(|&own| as_move && words.rules.can_be_held(own) && (captured || is_held(own)))
    {
        let (piece, name) = (words.rules.piece(own), words.name(own));
        let (one, limit) = (capital(&a(&name)), usize::from(piece.drops_per_file));
        let full = if limit == 1 { a(&name) } else { some(limit, &name) };
        all.extend(those([
            (limit > 0, format!("{one} may not be dropped on a file where its side already has {full}.")),
            (piece.drop_may_not_mate, format!("{one} may not be dropped so that it gives checkmate.")),
        ]));
        let place = words.regions(piece.drop_region);
        match places.iter_mut().find(|known| known.0 == place) {
            Some(known) => known.1 = known.1 | TypeSet::of(own),
            None => places.push((place, TypeSet::of(own))),
        }
    }
    let limited = places.into_iter().filter(|(place, _)| place != "any rank");
    all.extend(
        limited.map(|(place, types)| {
            format!("{} may be dropped only on {place}.", capital(&words.any_of(types)))
        }),
    );
    all
}

pub fn walls(words: &Words, walls: &WallRules) -> Vec<String> {
    let WallRules { rule, banned } = *walls;
    let (placing, noun) = match rule {
        Walling::Duck => (
            "After each move, the mover puts the duck on another empty square. The duck belongs to neither side.",
            "the duck",
        ),
        Walling::Anywhere => {
            ("After each move, the mover puts a wall on any empty square, where it stays.", "a wall")
        }
        Walling::Arrow => (
            "After each move, the mover puts a wall on a square that the same piece could move to next.",
            "a wall",
        ),
        Walling::Trail => ("Each move leaves a wall on the square that the piece came from.", "a wall"),
        _ => return Vec::new(),
    };
    those([
        (true, placing.into()),
        (
            true,
            format!("Nothing can capture {noun}, land on it or slide through it, but a leap passes over it."),
        ),
        (banned.any(), format!("{} may never be put on {}.", capital(noun), words.squares(banned, "or"))),
    ])
}
