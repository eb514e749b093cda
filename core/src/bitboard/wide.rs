//! The bitboard of the largest boards.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::Bitboard;
use super::table::Boxed;
use crate::square::Square;

/// A set of squares of any board. The rules keep their regions as these, and a smaller geometry reads only
/// the words that it needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct U256 {
    low: u128,
    high: u128,
}

impl U256 {
    #[inline(always)]
    pub(super) const fn from_low(low: u128) -> U256 {
        U256 { low, high: 0 }
    }

    /// The squares below 128, and the others.
    #[inline(always)]
    pub const fn halves(self) -> [u128; 2] {
        [self.low, self.high]
    }
}

static BITS: [U256; Square::COUNT] = {
    let mut bits = [U256::EMPTY; _];
    let mut index = 0;
    while index < 128 {
        bits[index].low = 1 << index;
        bits[128 + index].high = 1 << index;
        index += 1;
    }
    bits
};

macro_rules! by_halves {
    ($($op:ident $method:ident, $assign_op:ident $assign:ident;)*) => {$(
        impl $op for U256 {
            type Output = U256;

            #[inline(always)]
            fn $method(self, other: U256) -> U256 {
                U256 { low: self.low.$method(other.low), high: self.high.$method(other.high) }
            }
        }

        impl $assign_op for U256 {
            #[inline(always)]
            fn $assign(&mut self, other: U256) {
                *self = self.$method(other);
            }
        }
    )*};
}

by_halves! {
    BitAnd bitand, BitAndAssign bitand_assign;
    BitOr bitor, BitOrAssign bitor_assign;
    BitXor bitxor, BitXorAssign bitxor_assign;
}

impl Not for U256 {
    type Output = U256;

    #[inline(always)]
    fn not(self) -> U256 {
        U256 { low: !self.low, high: !self.high }
    }
}

impl Bitboard for U256 {
    type Table<T: Send + Sync> = Boxed<T, { Square::COUNT }>;
    type BoxedTable<T: Send + Sync> = Self::Table<T>;

    const SQUARES: usize = Square::COUNT;
    const EMPTY: U256 = U256 { low: 0, high: 0 };
    const FULL: U256 = U256 { low: !0, high: !0 };

    #[inline(always)]
    fn of(square: Square) -> U256 {
        BITS[square.index()]
    }

    #[inline(always)]
    fn widen(self) -> U256 {
        self
    }

    #[inline(always)]
    fn narrow(wide: U256) -> U256 {
        wide
    }

    #[inline(always)]
    fn count(self) -> u32 {
        self.low.count_ones() + self.high.count_ones()
    }

    #[inline(always)]
    fn first(self) -> Square {
        if self.low != 0 { self.low.first() } else { self.high.first().offset(128) }
    }

    #[inline(always)]
    fn last(self) -> Square {
        if self.high != 0 { self.high.last().offset(128) } else { self.low.last() }
    }

    #[inline(always)]
    fn minus(self, other: U256) -> U256 {
        let (low, borrow) = self.low.overflowing_sub(other.low);
        U256 { low, high: self.high.wrapping_sub(other.high).wrapping_sub(borrow.into()) }
    }

    #[inline(always)]
    fn without_first(self) -> U256 {
        self & self.minus(U256::from_low(1))
    }

    #[inline(always)]
    fn shift(self, step: i32) -> U256 {
        // What crosses between the halves goes in two shifts, so that a step of 0 carries nothing.
        let (U256 { low, high }, by) = (self, step.unsigned_abs() % 128);
        if step >= 0 {
            U256 { low: low << by, high: high << by | low >> 1 >> (127 - by) }
        } else {
            U256 { low: low >> by | high << 1 << (127 - by), high: high >> by }
        }
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.low | self.high != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_cross_between_the_halves() {
        let numbers = |set: U256| Vec::from_iter(set.squares().map(|square| square.index() as i32));
        let members = [0, 63, 64, 126, 127, 128, 129, 200, 255];
        let set = U256::from_squares(members.map(|number| Square(number as u8)));
        assert_eq!(
            (set.count(), set.last(), set.shift(-127).shift(-127).last()),
            (9, Square(255), Square(1))
        );
        for step in -127..=127 {
            let moved = members.iter().map(|number| number + step).filter(|number| (0..256).contains(number));
            assert_eq!(numbers(set.shift(step)), Vec::from_iter(moved), "{step}");
        }
        assert_eq!(numbers(U256::of(Square(130)).minus(U256::of(Square(126)))), [126, 127, 128, 129]);
    }
}
