//! Tables by square. Each has an entry for every bit of its bitboard, so a mask replaces the bounds check.

use std::ops::{Index, IndexMut};

/// It is indexed by a square's number.
pub trait SquareTable<T>: IndexMut<usize, Output = T> + Send + Sync {
    fn from_fn(entry: impl FnMut(usize) -> T) -> Self;
}

pub struct Inline<T, const N: usize>([T; N]);

/// For a table that is too large for the stack.
pub struct Boxed<T, const N: usize>(Box<[T; N]>);

impl<T: Send + Sync, const N: usize> SquareTable<T> for Inline<T, N> {
    fn from_fn(entry: impl FnMut(usize) -> T) -> Self {
        Inline(std::array::from_fn(entry))
    }
}

impl<T: Send + Sync, const N: usize> SquareTable<T> for Boxed<T, N> {
    fn from_fn(entry: impl FnMut(usize) -> T) -> Self {
        let entries = Vec::from_iter((0..N).map(entry));
        Boxed(entries.try_into().unwrap_or_else(|_| unreachable!("it has {N} entries")))
    }
}

macro_rules! index_by_square {
    ($($table:ident),*) => {$(
        impl<T, const N: usize> Index<usize> for $table<T, N> {
            type Output = T;

            #[inline(always)]
            fn index(&self, square: usize) -> &T {
                &self.0[square % N]
            }
        }

        impl<T, const N: usize> IndexMut<usize> for $table<T, N> {
            #[inline(always)]
            fn index_mut(&mut self, square: usize) -> &mut T {
                &mut self.0[square % N]
            }
        }
    )*};
}

index_by_square!(Inline, Boxed);
