//! A piece as the squares that a designer clicks, and as Betza notation.

use serde::{Deserialize, Serialize};
use symchess_core::board::Movement;
use symchess_core::{Direction, Gait, PieceInfo, Variant};

use crate::error::{Error, Result};

/// A leap, which may be repeated along its line.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Way {
    /// Files to the right and ranks forward.
    pub step: (i8, i8),
    pub moves: bool,
    pub captures: bool,
    pub repeats: bool,
}

/// None if the piece hops, is lame, shoots, or has a range between one step and the whole board.
pub(crate) fn ways(variant: &Variant, piece: &PieceInfo) -> Option<Vec<Way>> {
    let whole = variant.files().max(variant.ranks()) - 1;
    let way = |Direction { step: (x, y), move_range, capture_range, gait, .. }| {
        let range = move_range.max(capture_range);
        let is_even = [0, range].contains(&move_range.min(capture_range));
        let way = Way {
            step: (x as i8, y as i8),
            moves: move_range > 0,
            captures: capture_range > 0,
            repeats: range > 1,
        };
        (gait == Gait::Direct && !piece.shoots() && is_even && (range == 1 || range >= whole)).then_some(way)
    };
    piece.directions().into_iter().map(way).collect()
}

/// As a variant file of format 2 reads it.
pub fn spell(ways: Vec<Way>) -> Result<String> {
    let rook = Movement::parse("R").map_err(|_| Error::NoSuchMoves)?;
    let (mut movement, unlimited) = (Movement::default(), rook.quiet.into_values().max().unwrap_or(1));
    for Way { step: (x, y), moves, captures, repeats } in ways {
        if !(1..=3).contains(&x.unsigned_abs().max(y.unsigned_abs())) {
            return Err(Error::NoSuchMoves);
        }
        let entry = ((x.into(), y.into()), if repeats { unlimited } else { 1 });
        movement.quiet.extend(moves.then_some(entry));
        movement.capture.extend(captures.then_some(entry));
    }
    let text = movement.spell();
    if Movement::parse(&text) == Ok(movement) { Ok(text) } else { Err(Error::NoSuchMoves) }
}
