//! XBoard's time controls, as limits of a search.

use std::time::Duration;

use symchess_search::{Clock, Limits};

/// Kept back for the delays of the interface.
const OVERHEAD: Duration = Duration::from_millis(20);

pub struct Timing {
    /// The moves of a period, or 0 for the whole game.
    moves: u32,
    /// The plies of the game before the first period. A `level` during a game counts from there.
    pub plies_before: usize,
    base: Duration,
    increment: Duration,
    per_move: Option<Duration>,
    pub remaining: Duration,
    pub depth: Option<u32>,
    /// Where time is to be counted in nodes.
    pub nodes_a_second: Option<f64>,
}

pub fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.trim().parse::<f64>().ok()?.clamp(0.0, 1e8)).ok()
}

/// As XBoard's own: 40 moves in 5 minutes.
impl Default for Timing {
    fn default() -> Timing {
        let (base, increment) = (Duration::from_secs(300), Duration::ZERO);
        Timing {
            moves: 40,
            plies_before: 0,
            base,
            increment,
            per_move: None,
            remaining: base,
            depth: None,
            nodes_a_second: None,
        }
    }
}

impl Timing {
    pub fn new_game(&mut self) {
        (self.remaining, self.depth, self.nodes_a_second) = (self.base, None, None);
    }

    /// `MOVES MINUTES[:SECONDS] INCREMENT`. The protocol lets more follow the minutes.
    pub fn set_level(&mut self, text: &str, plies: usize) -> Option<()> {
        let [moves, base, increment] = text.split_whitespace().collect::<Vec<_>>()[..] else { return None };
        let base = base.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
        let (minutes, rest) = base.split_once(':').unwrap_or((base, "0"));
        (self.moves, self.base, self.increment) =
            (moves.parse().ok()?, seconds(minutes)? * 60 + seconds(rest)?, seconds(increment)?);
        (self.remaining, self.per_move, self.plies_before) = (self.base, None, plies);
        Some(())
    }

    pub fn set_move_time(&mut self, text: &str) -> Option<()> {
        self.per_move = Some(seconds(text)?);
        Some(())
    }

    /// For the side to move after `plies` of the game.
    pub fn limits(&self, plies: usize) -> Limits {
        let made = plies.saturating_sub(self.plies_before) as u32 / 2;
        let (mut limits, moves_to_go) =
            (Limits::default(), made.checked_rem(self.moves).map(|done| self.moves - done));
        limits.depth = self.depth;
        if let Some(rate) = self.nodes_a_second {
            let share =
                self.remaining / moves_to_go.map_or(30, |moves| moves.saturating_add(1)) + self.increment / 2;
            limits.nodes = Some((rate * self.per_move.unwrap_or(share).as_secs_f64()).max(1.0) as u64);
        } else if let Some(time) = self.per_move {
            limits.move_time = Some(time.saturating_sub(OVERHEAD).max(time / 2));
        } else {
            let remaining = self.remaining.saturating_sub(OVERHEAD);
            limits.clock = Some(Clock { remaining, increment: self.increment, moves_to_go });
        }
        limits
    }
}
