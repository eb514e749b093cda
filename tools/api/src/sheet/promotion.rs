//! How pieces promote and turn over, in words.

use symchess_core::Color;
use symchess_core::board::{PieceType, PromotionRules};

use super::phrases::{Words, a, capital, those};
use crate::words::{listed, type_names};

/// For a piece with two sides.
fn turning(words: &Words, own: PieceType, other_side: PieceType) -> String {
    let PromotionRules { squares, optional, on_capture, .. } = words.rules.promotion;
    let (verb, place) = (if on_capture { "captures" } else { "moves" }, words.regions(squares));
    let when = match (&*place, on_capture) {
        ("any rank", _) => format!("whenever it {verb}"),
        (_, true) => format!("when it captures by a move to or from {place}"),
        (_, false) => format!("when it moves to or from {place}"),
    };
    let turns = if optional { "may turn over and become" } else { "turns over and becomes" };
    format!("{} {turns} {} {when}.", capital(&a(&words.name(own))), a(&words.name(other_side)))
}

/// For a piece that promotes as the pawn of chess does, or in place.
fn choosing(words: &Words, own: PieceType) -> Vec<String> {
    let PromotionRules { squares, optional, in_place, .. } = words.rules.promotion;
    let (start, name, letter) = (words.variant.start(), words.name(own), words.rules.letter(own));
    let starts_with =
        |color| start.count(color, letter) > 0 || start.hand(color).any(|piece| piece.letter == letter);
    // Where only one side has the piece, the other's choices mean nothing.
    let owner = Color::BOTH
        .into_iter()
        .find(|&color| !starts_with(!color) && starts_with(color) && !words.variant.has_drops());
    let choices = Color::BOTH.map(|color| words.rules.piece(own).promotes_to[owner.unwrap_or(color).index()]);
    words.for_sides(choices, |who, choices| {
        let subject =
            if who == "Each side" { capital(&a(&name)) } else { format!("A {} {name}", who.to_lowercase()) };
        let (place, new) = (words.regions(squares), a(&listed(&type_names(words.variant, *choices), "or")));
        choices.any().then(|| match (in_place, optional) {
            (true, _) => {
                format!("{subject} may become {new} if it is its side's last {name}, or stands on {place}.")
            }
            (false, true) => format!("{subject} that moves to {place} may become {new}."),
            (false, false) => format!("{subject} that moves to {place} becomes {new}."),
        })
    })
}

pub fn sentences(words: &Words, rules: &PromotionRules) -> Vec<String> {
    let PromotionRules {
        lost_only,
        blocked,
        in_place,
        // Each piece's own record has what it becomes, and `squares` has the zone.
        pieces: _,
        is_by_rank: _,
        zone: _,
        // The sentence of each piece has these.
        squares: _,
        optional: _,
        on_capture: _,
        reversible: _,
    } = *rules;
    let of_piece = |own| match words.rules.other_side(own) {
        Some(other_side) if own != PieceType::PAWN || words.rules.pawns_turn_as_pieces() => {
            vec![turning(words, own, other_side)]
        }
        _ => choosing(words, own),
    };
    let mut all = Vec::from_iter(words.in_play.types().flat_map(of_piece));
    if !all.is_empty() {
        all.extend(those([
            (
                in_place,
                "Promotion is a move of its own. The new piece stays on the pawn's square, or makes one of its moves \
                 to an empty square. It may attack no enemy piece from there, and the move may not give check."
                    .into(),
            ),
            (lost_only, "Promotion is only to a piece of which the side has fewer than it started with.".into()),
            (blocked, "A pawn may enter its last rank only by promoting.".into()),
            (
                lost_only && !blocked,
                "A pawn that has nothing to promote to stays a pawn, and can promote by a later move to a square of promotion.".into(),
            ),
        ]));
    }
    all
}
