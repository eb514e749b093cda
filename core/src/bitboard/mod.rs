//! Bitboards: sets of squares in one machine word, two or four.

mod table;
mod wide;

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

pub use table::SquareTable;
use table::{Boxed, Inline};
pub use wide::U256;

use crate::square::Square;

/// A `T` for each square that a `B` can hold.
pub type BySquare<B, T = B> = <B as Bitboard>::Table<T>;

pub trait Bitboard:
    Copy
    + Default
    + Eq
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    type Table<T: Send + Sync>: SquareTable<T>;
    /// For entries that are tables themselves.
    type BoxedTable<T: Send + Sync>: SquareTable<T>;

    /// How many squares it has room for.
    const SQUARES: usize;
    const EMPTY: Self;
    const FULL: Self;

    fn of(square: Square) -> Self;
    fn widen(self) -> U256;
    fn narrow(wide: U256) -> Self;
    fn count(self) -> u32;
    /// The lowest square of a set that is not empty.
    fn first(self) -> Square;
    /// The highest one.
    fn last(self) -> Square;
    /// The difference of the two as numbers, which wraps.
    fn minus(self, other: Self) -> Self;
    fn without_first(self) -> Self;
    /// Every square moved by `step` in the numbering, with no regard for the board's edges.
    fn shift(self, step: i32) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn several(self) -> bool {
        self.without_first().any()
    }

    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    #[inline(always)]
    fn squares(self) -> Squares<Self> {
        Squares(self)
    }

    fn from_squares(squares: impl IntoIterator<Item = Square>) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

#[derive(Clone)]
pub struct Squares<B>(B);

impl<B: Bitboard> Iterator for Squares<B> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if !self.0.any() {
            return None;
        }
        let square = self.0.first();
        self.0 = self.0.without_first();
        Some(square)
    }
}

/// A load is cheaper than a variable shift across two words.
static WIDE_BITS: [u128; 128] = {
    let mut bits = [0; 128];
    let mut index = 0;
    while index < 128 {
        bits[index] = 1 << index;
        index += 1;
    }
    bits
};

macro_rules! impl_bits {
    ($word:ty, |$square:ident| $bit:expr) => {
        impl Bitboard for $word {
            type Table<T: Send + Sync> = Inline<T, { <$word>::BITS as usize }>;
            type BoxedTable<T: Send + Sync> = Boxed<T, { <$word>::BITS as usize }>;

            const SQUARES: usize = <$word>::BITS as usize;
            const EMPTY: Self = 0;
            const FULL: Self = !0;

            #[inline(always)]
            fn of($square: Square) -> Self {
                $bit
            }

            #[inline(always)]
            fn widen(self) -> U256 {
                U256::from_low(self.into())
            }

            #[inline(always)]
            fn narrow(wide: U256) -> Self {
                wide.halves()[0] as $word
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> Square {
                Square(self.trailing_zeros() as u8)
            }

            #[inline(always)]
            fn last(self) -> Square {
                Square((<$word>::BITS - 1 - self.leading_zeros()) as u8)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn shift(self, step: i32) -> Self {
                // No step spans a word, and saying so keeps a two-word shift short.
                if step >= 0 { self << (step & 63) } else { self >> (-step & 63) }
            }
        }
    };
}

impl_bits!(u64, |square| 1 << (square.0 & 63));
impl_bits!(u128, |square| WIDE_BITS[square.index() % 128]);
