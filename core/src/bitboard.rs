//! Bitboards: sets of squares in one machine word or two.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::square::Square;

pub trait Bitboard:
    Copy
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
    const EMPTY: Self;
    const FULL: Self;

    fn of(square: Square) -> Self;
    fn widen(self) -> u128;
    fn narrow(wide: u128) -> Self;
    fn count(self) -> u32;
    /// The lowest square of a set that is not empty.
    fn first(self) -> Square;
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
            const EMPTY: Self = 0;
            const FULL: Self = !0;

            #[inline(always)]
            fn of($square: Square) -> Self {
                $bit
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }

            #[inline(always)]
            fn narrow(wide: u128) -> Self {
                wide as $word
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
impl_bits!(u128, |square| WIDE_BITS[square.index()]);
