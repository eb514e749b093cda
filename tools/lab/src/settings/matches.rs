//! The terms of a match.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::limits::within;
use crate::error::{Result, ensure};
use crate::stats::sprt::Sprt;

/// `[moves/]seconds[+increment]`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TimeControl {
    pub moves: Option<u32>,
    pub base_ms: u64,
    pub increment_ms: u64,
    /// How far a move may overstep before it loses.
    pub margin_ms: u64,
}

impl TimeControl {
    pub(crate) fn validate(&self) -> Result<()> {
        const LONGEST_MS: u64 = u32::MAX as u64;
        within("tc's moves", self.moves.unwrap_or(1), 1..=u32::MAX)?;
        within("tc's milliseconds", self.base_ms.max(self.increment_ms), 1..=LONGEST_MS)?;
        within("time-margin", self.margin_ms, 0..=LONGEST_MS)
    }

    pub fn base(&self) -> Duration {
        Duration::from_millis(self.base_ms)
    }

    pub fn increment(&self) -> Duration {
        Duration::from_millis(self.increment_ms)
    }

    pub fn margin(&self) -> Duration {
        Duration::from_millis(self.margin_ms)
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let millis = |text: &str| {
            text.trim()
                .parse::<f64>()
                .ok()
                .filter(|s| (0.0..1e6).contains(s))
                .map(|s| (s * 1e3).round() as u64)
        };
        let parse = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            Some(TimeControl {
                moves,
                base_ms: millis(base).filter(|&ms| ms > 0)?,
                increment_ms: millis(increment)?,
                margin_ms: 0,
            })
        };
        parse().ok_or(
            "a time control is seconds plus increment, such as 10+0.1, or 40/60 for 40 moves in a minute",
        )
    }
}

/// How long an engine may stay silent.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub start: Duration,
    /// For a move without a clock.
    pub per_move: Duration,
}

impl Timeouts {
    pub(crate) fn validate(&self) -> Result<()> {
        within("start-timeout", self.start.as_secs_f64(), 0.01..=1e6)?;
        within("move-timeout", self.per_move.as_secs_f64(), 0.01..=1e6)
    }
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        Timeouts { start: Duration::from_secs(10), per_move: Duration::from_secs(60) }
    }
}

impl Sprt {
    /// The usual chance of accepting the wrong hypothesis.
    pub const USUAL_ERROR: f64 = 0.05;

    pub(crate) fn validate(&self) -> Result<()> {
        [self.elo0, self.elo1].into_iter().try_for_each(|elo| within("sprt", elo, -300.0..=300.0))?;
        ensure!(self.elo0 < self.elo1, Settings, "in --sprt, E0 must be less than E1");
        within("alpha", self.alpha, 1e-9..=0.49)?;
        within("beta", self.beta, 1e-9..=0.49)
    }
}
