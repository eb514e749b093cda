//! Moves and positions as the XBoard protocol writes them.
//!
//! ```
//! use symchess_core::{Variant, xboard};
//!
//! // Ten ranks are numbered from 0.
//! let start = Variant::builtin("grand")?.start();
//! let mv = xboard::read_move(&start, "e2e4")?;
//! assert_eq!((start.uci(mv), xboard::write_move(&start, mv)), ("e3e5".into(), "e2e4".into()));
//! assert!(xboard::write_fen(&Variant::builtin("xiangqi")?.start()).starts_with("rheakaehr/"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::{FenError, Move, MoveError, Position, Square, Variant};

/// Adds `change` to each number that follows a letter.
pub(crate) fn shift_ranks(text: &str, change: i32) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(|c: char| c.is_ascii_digit()) {
        let end = rest[at..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |length| at + length);
        let is_rank = rest[..at].ends_with(|c: char| c.is_ascii_alphabetic());
        let rank = rest[at..end].parse::<u8>().ok().filter(|_| is_rank);
        out += &rest[..at];
        out += &rank.map_or(rest[at..end].into(), |rank| (i32::from(rank) + change).to_string());
        rest = &rest[end..];
    }
    out + rest
}

pub(crate) fn renumber(variant: &Variant, text: &str, change: i32) -> String {
    if variant.ranks() == 10 { shift_ranks(text, change) } else { text.into() }
}

/// Of a FEN's fields, only the en passant square names a rank.
fn renumber_fen(variant: &Variant, fen: &str, change: i32) -> String {
    let (placement, rest) = fen.trim().split_once(' ').unwrap_or((fen, ""));
    format!("{placement} {}", renumber(variant, rest, change))
}

/// XBoard ends a placement with the captured pieces, in brackets, where pawns promote only to those.
/// The board itself shows which they are.
pub(crate) fn without_store(variant: &Variant, fen: &str) -> String {
    let parts = fen.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?)));
    match parts {
        Some((before, (store, after)))
            if ["", "-"].contains(&store)
                || (variant.rules().promotion.lost_only && !variant.has_drops()) =>
        {
            format!("{before}{after}")
        }
        _ => fen.into(),
    }
}

/// A square's name.
pub fn write_square(variant: &Variant, square: Square) -> String {
    renumber(variant, &variant.square_name(square), -1)
}

/// The square with this name.
pub fn read_square(variant: &Variant, name: &str) -> Option<Square> {
    variant.parse_square(&renumber(variant, name, 1))
}

/// In coordinates, but for castling that those would give as taking the rook.
pub fn write_move(position: &Position, mv: Move) -> String {
    if mv.is_pass() {
        return "@@@@".into();
    }
    let castles = position.facts(mv).is_some_and(|facts| facts.castling);
    let mut text = position.uci(mv.base());
    if castles && position.piece_at(mv.to()).is_some() && mv.gated().is_none() {
        text = if mv.to() > mv.from() { "O-O" } else { "O-O-O" }.into();
    } else if mv.gated().is_some() {
        text = position.uci(mv);
    }
    // A wall is the move's second leg, and a promotion comes after the last.
    if let Some(wall) = mv.wall() {
        let leg = [mv.to(), wall].map(|square| position.variant().square_name(square)).concat();
        text.insert_str(text.len() - usize::from(mv.new_type().is_some()), &format!(",{leg}"));
    }
    renumber(position.variant(), &text, -1)
}

/// In SAN.
pub fn write_san(position: &Position, mv: Move) -> String {
    renumber(position.variant(), &position.san(mv), -1)
}

/// The legal move that `text` names, in coordinates or SAN.
pub fn read_move(position: &Position, text: &str) -> Result<Move, MoveError> {
    position.parse_move(&renumber(position.variant(), text, 1))
}

/// The position's FEN. In xiangqi it has XBoard's letters for the horse and the elephant.
pub fn write_fen(position: &Position) -> String {
    let (variant, mut fen) = (position.variant(), position.fen());
    if variant.name() == "xiangqi"
        && let Some((placement, rest)) = fen.split_once(' ')
    {
        let theirs =
            |ours| "NnBb".chars().zip("HhEe".chars()).find(|pair| pair.0 == ours).map_or(ours, |pair| pair.1);
        fen = format!("{} {rest}", String::from_iter(placement.chars().map(theirs)));
    }
    renumber_fen(variant, &fen, -1)
}

/// The position that a FEN describes.
pub fn read_fen(variant: &Variant, fen: &str) -> Result<Position, FenError> {
    variant.position(&renumber_fen(variant, &without_store(variant, fen), 1))
}
