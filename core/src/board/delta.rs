//! What a move changes: the pieces that it removes and adds, on the board and in hand.
//!
//! Castling, a swap, a promotion and a drop are then all alike to whatever follows the pieces.

use crate::piece::PieceType;
use crate::square::{Color, Square};

/// Where a piece is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// On the board.
    Square(Square),
    /// In its side's hand.
    Hand,
}

/// One piece that comes or goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    pub place: Place,
    pub color: Color,
    pub piece_type: PieceType,
    pub is_added: bool,
}

/// Receives the changes of a move, in order. A later one may undo an earlier one, as when a pawn lands and
/// then promotes.
pub trait DeltaSink {
    fn note(&mut self, change: Change);
}

/// Keeps nothing, and so costs nothing.
impl DeltaSink for () {
    #[inline(always)]
    fn note(&mut self, _: Change) {}
}

impl DeltaSink for Vec<Change> {
    #[inline(always)]
    fn note(&mut self, change: Change) {
        self.push(change);
    }
}
