//! When a search stops.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use symchess_core::Move;

/// The part of a clock that is not planned with, so that a pause of the machine loses no game.
const RESERVE: Duration = Duration::from_millis(300);

/// What bounds a search. It stops at the first limit that it meets.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Positions to visit. One thread visits exactly this many, unless there is nothing left to learn.
    pub nodes: Option<u64>,
    /// Positions after which no further depth is begun.
    pub soft_nodes: Option<u64>,
    /// Plies to search.
    pub depth: Option<u32>,
    /// Time for this move.
    pub move_time: Option<Duration>,
    /// The mover's clock, from which the engine chooses its own time.
    pub clock: Option<Clock>,
    /// Stop on finding a win in this many moves.
    pub mate: Option<u32>,
    /// Consider only these first moves, if any of them is legal.
    pub only_moves: Vec<Move>,
    /// How many best lines to find. 0 means 1.
    pub lines: usize,
}

/// A player's clock.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// The time left, less any delay that is expected. The engine keeps a reserve of its own.
    pub remaining: Duration,
    /// The time added after each move.
    pub increment: Duration,
    /// The moves until more time is given.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// The time above the reserve.
    fn spare(self) -> Duration {
        self.remaining.saturating_sub(RESERVE)
    }

    /// What a move may take when there is none to spare. It is less than the increment, so the clock recovers.
    fn pittance(self) -> Duration {
        (self.increment / 2).min(self.remaining / 4).max(self.remaining / 100)
    }
}

/// Lets another thread steer a search.
#[derive(Debug, Default)]
pub struct Signals {
    stop: AtomicBool,
    pondering: AtomicBool,
}

impl Signals {
    /// Ends the search as soon as possible.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// Whether [`Signals::stop`] was called.
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    /// While this is on, the time limits do not apply.
    pub fn set_pondering(&self, pondering: bool) {
        self.pondering.store(pondering, Relaxed);
    }

    /// Whether the time limits are suspended.
    pub fn is_pondering(&self) -> bool {
        self.pondering.load(Relaxed)
    }
}

impl Limits {
    /// A budget of nodes, and no other limit.
    pub fn nodes(nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..Limits::default() }
    }

    /// A depth, and no other limit.
    pub fn depth(depth: u32) -> Limits {
        Limits { depth: Some(depth), ..Limits::default() }
    }

    /// The usual time for this move. No new iteration starts after it.
    pub(crate) fn soft_time(&self) -> Option<Duration> {
        self.clock.map(|clock| {
            let moves = clock.moves_to_go.map_or(22, |moves| moves.clamp(1, 26) + 1);
            let share = (clock.spare() / moves).saturating_add(clock.increment / 3 * 2);
            share.min(clock.spare() / 2).max(clock.pittance())
        })
    }

    /// The time at which the search breaks off.
    pub(crate) fn hard_time(&self) -> Option<Duration> {
        let by_clock = self
            .clock
            .zip(self.soft_time())
            .map(|(clock, soft)| soft.saturating_mul(4).min(clock.spare() / 5 * 3).max(clock.pittance()));
        by_clock.into_iter().chain(self.move_time).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The least that is left on the clock, if every move takes all the time that it may.
    fn lowest(base: u64, increment: u64, moves: u32) -> Duration {
        let [remaining, increment] = [base, increment].map(Duration::from_millis);
        let (mut clock, mut lowest) = (Clock { remaining, increment, moves_to_go: None }, remaining);
        for _ in 0..moves {
            clock.remaining -= Limits { clock: Some(clock), ..Limits::default() }.hard_time().unwrap();
            lowest = lowest.min(clock.remaining);
            clock.remaining += increment;
        }
        lowest
    }

    #[test]
    fn a_long_game_leaves_time_for_a_pause() {
        for (base, increment, moves, least) in
            [(1000, 10, 500, 290), (10_000, 100, 500, 290), (1000, 0, 100, 100)]
        {
            assert!(lowest(base, increment, moves) >= Duration::from_millis(least), "{base}+{increment}");
        }
    }
}
