//! The terms of a match.

use std::num::ParseFloatError;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::flags::defaults;
use super::limits::within;
use crate::error::{Result, ensure};
use crate::stats::sprt::Sprt;

/// `[moves/]time[+increment]`, or `st=time` for each move. A time is `[[hours:]minutes:]seconds`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TimeControl {
    pub moves: Option<u32>,
    pub base_ms: u64,
    pub increment_ms: u64,
    /// How far a move may overstep before it loses.
    pub margin_ms: u64,
    /// The time for each move, in place of a clock.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub move_ms: Option<u64>,
}

impl TimeControl {
    pub(crate) fn validate(&self) -> Result<()> {
        const LONGEST_MS: u64 = u32::MAX as u64;
        within("tc's moves", self.moves.unwrap_or(1), 1..=u32::MAX)?;
        within(
            "tc's milliseconds",
            self.move_ms.unwrap_or(self.base_ms.max(self.increment_ms)),
            1..=LONGEST_MS,
        )?;
        within("time-margin", self.margin_ms, 0..=LONGEST_MS)
    }

    pub fn base(&self) -> Duration {
        Duration::from_millis(self.base_ms)
    }

    pub fn increment(&self) -> Duration {
        Duration::from_millis(self.increment_ms)
    }

    pub fn move_time(&self) -> Option<Duration> {
        self.move_ms.map(Duration::from_millis)
    }

    pub fn margin(&self) -> Duration {
        Duration::from_millis(self.margin_ms)
    }
}

fn millis(time: &str) -> Option<u64> {
    let mut parts = time.rsplitn(3, ':').map(str::trim);
    let mut seconds = parts.next()?.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0)?;
    for (part, unit) in parts.zip([60.0, 3600.0]) {
        if seconds >= unit {
            return None;
        }
        seconds += unit * f64::from(part.parse::<u32>().ok()?);
    }
    (seconds < 1e6).then(|| (seconds * 1e3).round() as u64)
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let none = TimeControl { moves: None, base_ms: 0, increment_ms: 0, margin_ms: 0, move_ms: None };
        let positive = |time: &str| millis(time).filter(|&ms| ms > 0);
        let parse = || {
            if let Some((_, time)) =
                text.split_once('=').filter(|(key, _)| key.trim().eq_ignore_ascii_case("st"))
            {
                return Some(TimeControl { move_ms: Some(positive(time)?), ..none });
            }
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            Some(TimeControl { moves, base_ms: positive(base)?, increment_ms: millis(increment)?, ..none })
        };
        parse().ok_or(
            "a time control is seconds plus increment, such as 10+0.1 or 1:00+0.5, 40/60 for 40 moves in a \
             minute, or st=2 for 2 seconds a move",
        )
    }
}

/// How long an engine may stay silent.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Timeouts")]
pub struct Timeouts {
    /// Seconds that an engine gets to start
    #[arg(id = "start_timeout", long = "start-timeout", value_parser = seconds, default_value = "10", value_name = "S")]
    pub start: Duration,
    /// Seconds that an engine gets for a move under --nodes
    #[arg(id = "move_timeout", long = "move-timeout", value_parser = seconds, default_value = "60", value_name = "S")]
    pub per_move: Duration,
}

/// What is no duration is left for `validate` to refuse with its range.
fn seconds(text: &str) -> Result<Duration, ParseFloatError> {
    Ok(Duration::try_from_secs_f64(text.parse()?).unwrap_or_default())
}

impl Timeouts {
    pub(crate) fn validate(&self) -> Result<()> {
        within("start-timeout", self.start.as_secs_f64(), 0.01..=1e6)?;
        within("move-timeout", self.per_move.as_secs_f64(), 0.01..=1e6)
    }
}

impl Default for Timeouts {
    fn default() -> Timeouts {
        defaults()
    }
}

impl Sprt {
    pub(crate) fn validate(&self) -> Result<()> {
        [self.elo0, self.elo1].into_iter().try_for_each(|elo| within("sprt", elo, -300.0..=300.0))?;
        ensure!(self.elo0 < self.elo1, Settings, "in --sprt, E0 must be less than E1");
        within("alpha", self.alpha, 1e-9..=0.49)?;
        within("beta", self.beta, 1e-9..=0.49)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_controls_read_as_other_match_runners_write_them() {
        let read = |text: &str| {
            text.parse::<TimeControl>().map(|tc| (tc.moves, tc.base_ms, tc.increment_ms, tc.move_ms))
        };
        assert_eq!(read("10+0.1"), Ok((None, 10_000, 100, None)));
        assert_eq!(read("1:00+0.5"), Ok((None, 60_000, 500, None)));
        assert_eq!(read("40/1:30:02.5+30"), Ok((Some(40), 5_402_500, 30_000, None)));
        assert_eq!(read("90:00"), Ok((None, 5_400_000, 0, None)));
        assert_eq!(read("st=2"), Ok((None, 0, 0, Some(2000))));
        for wrong in [
            "1:60", "1:60:00", "1:-5", ":30", "1:", "1.5:00", "1:1:1:1", "0:00", "NaN", "inf", "st=0",
            "st=2+1",
        ] {
            assert!(read(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_clock_is_stored_with_no_time_for_a_move() {
        let stored = r#"{"moves":null,"base_ms":60000,"increment_ms":500,"margin_ms":0}"#;
        assert_eq!(serde_json::to_string(&"1:00+0.5".parse::<TimeControl>().unwrap()).unwrap(), stored);
        assert_eq!(serde_json::from_str::<TimeControl>(stored).unwrap().move_ms, None);
    }
}
