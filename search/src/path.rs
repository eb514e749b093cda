//! The changes that lead from the root to the node being searched.

use symchess_core::Move;
use symchess_core::board::{Board, Change, Geometry, Tables};

use crate::score::MAX_PLY;

pub const PLIES: usize = MAX_PLY + 2;

pub struct Path {
    /// The delta of every move, end to end.
    changes: Vec<Change>,
    /// For each ply, how many of them come before its position.
    ends: [usize; PLIES],
    /// For each ply, whether its accumulator is up to date.
    pub is_summed: [bool; PLIES],
}

impl Path {
    pub fn new() -> Path {
        Path { changes: Vec::with_capacity(4 * PLIES), ends: [0; _], is_summed: [false; _] }
    }

    /// Makes `mv` on a copy of the board at `ply`.
    #[inline(always)]
    pub fn play<G: Geometry>(&mut self, t: &Tables<G>, board: &mut Board<G>, mv: Move, ply: usize) {
        self.changes.truncate(self.ends[ply]);
        board.play_noting(t, mv, &mut self.changes);
        (self.ends[ply + 1], self.is_summed[ply + 1]) = (self.changes.len(), false);
    }

    #[inline(always)]
    pub fn play_null<G: Geometry>(&mut self, t: &Tables<G>, board: &mut Board<G>, ply: usize) {
        board.play_null(t);
        (self.ends[ply + 1], self.is_summed[ply + 1]) = (self.ends[ply], false);
    }

    /// What the move that led to `ply` changed.
    #[inline(always)]
    pub fn delta(&self, ply: usize) -> &[Change] {
        &self.changes[self.ends[ply - 1]..self.ends[ply]]
    }
}
