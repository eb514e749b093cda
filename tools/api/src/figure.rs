//! The picture that stands for a piece. It follows the piece's moves, so that a user's own pieces have one.

use symchess_core::{Direction, Gait, PieceInfo};

/// Pictures that a piece gets by its name.
const NAMED: [&str; 6] = ["wizard", "champion", "lion", "centaur", "elephant", "khon"];

/// The names of one picture, or of two for a piece that joins the moves of both.
pub fn figure(piece: &PieceInfo) -> Vec<&'static str> {
    let ways = piece.directions();
    let shape =
        |way: &Direction| (way.step.0.abs().max(way.step.1.abs()), way.step.0.abs().min(way.step.1.abs()));
    let range = |step| {
        let ranges =
            ways.iter().filter(|way| shape(way) == step).map(|way| way.move_range.max(way.capture_range));
        ranges.max().unwrap_or(0)
    };
    let has_gait = |gait| ways.iter().any(|way| way.gait == gait);
    let (straight, diagonal, knight) = (range((1, 0)), range((1, 1)), range((2, 1)));
    let slider = match (piece.letter, straight > 1, diagonal > 1) {
        ('K', ..) => Some("king"),
        (_, true, true) => Some("queen"),
        (_, true, false) => Some("rook"),
        (_, false, true) => Some("bishop"),
        _ => None,
    };
    let named = NAMED.into_iter().find(|name| piece.name.eq_ignore_ascii_case(name));
    let only_leaps = ways.iter().all(|way| way.move_range == 0 || shape(way) == (2, 1));
    let rides_on = ways.iter().any(|way| way.gait == Gait::Bent && shape(way).0 > 4);
    vec![match (slider, named) {
        (Some("king"), _) if knight == 0 => "king",
        (Some("king"), _) => return vec!["king", "knight"],
        (_, Some(name)) => name,
        _ if has_gait(Gait::Grasshopper) => "grasshopper",
        _ if has_gait(Gait::Cannon) => "cannon",
        // A bent rider, such as the gryphon, steps one way and slides on another.
        (None, _) if rides_on && diagonal > 0 => return vec!["rook", "ferz"],
        (None, _) if rides_on && straight > 0 => return vec!["bishop", "wazir"],
        (Some(slider), _) if knight > 0 && only_leaps => return vec!["knight", slider],
        (Some(slider), _) if knight > 0 => return vec![slider, "knight"],
        (Some(slider), _) => slider,
        _ if knight > 1 => "nightrider",
        _ if knight > 0 => "knight",
        _ if range((3, 1)) > 0 => "camel",
        _ if range((2, 2)) > 0 => "elephant",
        _ if ways.iter().any(|way| shape(way).0 > 1) => "champion",
        _ if piece.moves_as("fW") => "pawn",
        _ if piece.moves_as("FfW") => "khon",
        _ if straight == 0 => "ferz",
        _ if diagonal == 0 => "wazir",
        _ => "man",
    }]
}
