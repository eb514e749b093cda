//! The squares of one castling.

use crate::square::Square;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CastleSquares {
    pub king_from: Square,
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
    /// Whether it is written as the king taking its rook.
    pub onto_rook: bool,
}

impl CastleSquares {
    #[inline(always)]
    pub fn written_to(&self) -> Square {
        if self.onto_rook { self.rook_from } else { self.king_to }
    }

    /// The castlings that take the king further than this one, and still stop short of the rook.
    pub fn longer(self) -> impl Iterator<Item = CastleSquares> {
        let (low, high) = (self.king_to.min(self.rook_from), self.king_to.max(self.rook_from));
        (low.0.saturating_add(1)..high.0).map(move |to| self.ending_on(Square(to)))
    }

    /// One of `longer`.
    pub fn ending_on(self, king_to: Square) -> CastleSquares {
        let rook_to = king_to.offset(if king_to < self.king_from { 1 } else { -1 });
        CastleSquares { king_to, rook_to, onto_rook: false, ..self }
    }

    /// Whether the king goes two squares or more toward its rook, and stops short of it.
    pub(crate) fn is_orthodox(&self) -> bool {
        !self.onto_rook
            && (self.king_from < self.king_to) == (self.king_to < self.rook_from)
            && self.king_from.0.abs_diff(self.king_to.0) > 1
    }
}
