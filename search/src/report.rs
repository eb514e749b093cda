//! What a search has found.

use std::time::Duration;

use symchess_core::Move;

use crate::Score;

/// One line of play that a search expects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its score for the side to move.
    pub score: Score,
    /// Its moves. There is at least one.
    pub moves: Vec<Move>,
}

/// What a search has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first. Empty only where there is no legal move.
    pub lines: Vec<Line>,
    /// The last depth that was searched in full.
    pub depth: u32,
    /// The longest line that was looked at.
    pub selective_depth: u32,
    /// The positions visited by all threads.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// How full the hash table is, in thousandths.
    pub hash_permille: u32,
}

impl Report {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }

    /// The lines within `margin` centipawns of the best. A slower mate is not near a faster one.
    pub fn near_best(&self, margin: i32) -> Vec<&Line> {
        let Some(best) = self.lines.iter().map(|line| line.score).max() else { return Vec::new() };
        let least = best.centipawns() - if best.mate_in().is_some() { 0 } else { margin };
        self.lines.iter().filter(|line| line.score.centipawns() >= least).collect()
    }
}
