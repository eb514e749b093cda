//! How the boards and pieces of the eastern games are drawn.

use serde::Serialize;
use symchess_core::board::PieceType;
use symchess_core::{Color, Variant};

const BLACK: &str = "#111";
const RED: &str = "#c00";
const GREEN: &str = "#06683a";

/// A piece with a character on it.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Tile {
    pub character: char,
    pub ink: &'static str,
    /// Whether it points at the opponent, as in shogi. If not, it is round, and its ink tells its side.
    pub points: bool,
}

impl Tile {
    pub fn of(variant: &Variant, color: Color, letter: char) -> Option<Tile> {
        let (character, points) = (variant.character(color, letter)?, !variant.is_played_on_points());
        let is_janggi = variant.rules().piece(PieceType::KING).has_local_moves();
        let ink = match () {
            _ if points => [BLACK, RED][usize::from(variant.unpromoted_side(letter).is_some())],
            _ if is_janggi => [GREEN, RED][color.index()],
            _ => [RED, BLACK][color.index()],
        };
        Some(Tile { character, ink, points })
    }
}

/// The lines of a board of one colour: through the pieces with the palaces and the river, or else around them.
/// Each is two points, in half squares to the right of and above the corner at a1. A chequered board has none.
pub fn lines(variant: &Variant) -> Vec<[[i32; 2]; 2]> {
    let on_points = variant.is_played_on_points();
    if !on_points && !variant.has_characters() {
        return Vec::new();
    }
    let inset = i32::from(on_points);
    let [last_file, last_rank] = [variant.files(), variant.ranks()].map(|count| i32::from(count) - inset);
    let river = variant.river().map(i32::from).filter(|_| on_points);
    let along = |file: i32| match river.filter(|_| 0 < file && file < last_file) {
        Some(bank) => vec![[[file, 0], [file, bank - 1]], [[file, bank], [file, last_rank]]],
        None => vec![[[file, 0], [file, last_rank]]],
    };
    let place = |square| [variant.file_of(square).into(), variant.rank_of(square).into()];
    let across = (0..=last_rank).map(|rank| [[0, rank], [last_file, rank]]);
    let palaces = variant.palace_lines().into_iter().map(|ends| ends.map(place));
    let all = across.chain((0..=last_file).flat_map(along)).chain(palaces);
    all.map(|ends| ends.map(|point| point.map(|at| 2 * at + inset))).collect()
}

/// What stands for a piece beside its picture: `+P` for a promoted side, and else its letter in moves.
pub fn label(variant: &Variant, letter: char) -> String {
    let rules = variant.rules();
    match rules.type_of(letter).map(|own| rules.piece(own)) {
        Some(piece) if piece.unpromoted.is_none() => piece.san_letter.into(),
        _ => variant.fen_symbol(letter),
    }
}
