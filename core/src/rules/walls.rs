//! The walls that moves put on the board.

use crate::bitboard::U256;

/// Where the wall goes that each move ends with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Walling {
    /// Moves place no wall.
    None,
    /// On any empty square. There is one wall, which both sides move.
    Duck,
    /// On any empty square, for good.
    Anywhere,
    /// On a square that the piece could move on to.
    Arrow,
    /// On the square that the piece has left.
    Trail,
}

impl Walling {
    /// Whether the mover chooses the wall's square.
    #[inline(always)]
    pub fn is_chosen(self) -> bool {
        !matches!(self, Walling::None | Walling::Trail)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WallRules {
    pub rule: Walling,
    /// Where no move may place one.
    pub banned: U256,
}
