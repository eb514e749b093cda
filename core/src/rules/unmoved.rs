//! The pieces whose first move matters: those with a first-move leap, or a part in the bishop's swap.

use crate::piece::TypeSet;
use crate::square::Square;

/// Each such piece has bit `16 * color + file`. A king that is shuffled has one for each square that it may start on.
#[derive(Clone, Debug)]
pub struct UnmovedRules {
    pub swap: bool,
    /// The bits of the bishops that can swap.
    pub bishops: u32,
    /// The piece types that end the enemy king's first move by coming to its rank or file.
    pub king_loses_to: TypeSet,
    /// Whether the king's first move must have a way over a square that is not attacked.
    pub king_avoids_check: bool,
    /// Whether only the kings have a first move, and a shuffle decides where they start.
    pub follows_king: bool,
    /// For each side, the first square of the rank that these pieces start on.
    pub first_squares: [Square; 2],
    pub(crate) homes: Vec<(u32, Square, char)>,
}

impl UnmovedRules {
    pub const NONE: UnmovedRules = UnmovedRules {
        swap: false,
        bishops: 0,
        king_loses_to: TypeSet::EMPTY,
        king_avoids_check: false,
        follows_king: false,
        first_squares: [Square(0); 2],
        homes: Vec::new(),
    };

    /// The number of each piece's bit, with its square and letter.
    pub fn homes(&self) -> impl Iterator<Item = (u32, Square, char)> {
        self.homes.iter().copied()
    }

    pub fn at_start(&self) -> u32 {
        self.homes().map(|home| 1 << home.0).sum()
    }

    /// `unmoved` without the pieces that have nobody left to swap with, so that equal positions are equal.
    #[inline(always)]
    pub fn still_of_use(&self, unmoved: u32) -> u32 {
        let (bishops, others) = (unmoved & self.bishops, unmoved & !self.bishops);
        let beside = |bits: u32| (bits & 0x7fff_7fff) << 1 | (bits >> 1 & 0x7fff_7fff);
        if self.swap { (bishops & beside(others)) | (others & beside(bishops)) } else { unmoved }
    }
}
