//! Playing as many games as a wanted margin on White's score needs.

use std::time::{Duration, Instant};

use crate::analysis::white_scores;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::stats::interval::Estimate;
use crate::store::Run;
use crate::store::lock::Lock;

const PILOT_GAMES: u32 = 200;
/// Enough to time a run whose pilot was played earlier.
const TIMING_GAMES: u32 = 20;
/// Plans are rounded up to this, so that a near miss does not bring a series of tiny further stages.
const PLAN_STEP: u32 = 50;
const MOST_GAMES: f64 = 1e8;

/// Extends a run until no arm's interval for chance reaches further than `margin` from its score.
///
/// `play` brings the run to at least that many games of each arm, and says how many it played.
/// The replicates' spread has no say: stopping when they happen to agree would give too narrow an interval.
pub fn reach(
    margin: f64,
    context: &Context,
    mut play: impl FnMut(u32) -> Result<(Run, Lock, u32)>,
) -> Result<(Run, Lock)> {
    let (mut target, mut played, mut spent) = (PILOT_GAMES, 0, Duration::ZERO);
    loop {
        let started = Instant::now();
        let (run, lock, new_games) = play(target)?;
        (played, spent) = (played + new_games, spent + started.elapsed());
        let (games, scores) = (run.manifest.games, white_scores(&run)?);
        let (widest, by_chance) =
            (widest(scores.iter().map(|s| s.estimate)), widest(scores.iter().map(|s| s.chance)));
        if by_chance <= margin && widest > margin {
            context.warn(format!(
                "chance leaves a margin of {by_chance:.4}, but the spread between replicates widens it to {widest:.4}; \
                 more --replicates narrow that"
            ));
        }
        if context.is_cancelled() || by_chance <= margin {
            return Ok((run, lock));
        }
        let needed = f64::from(games) * (by_chance / margin).powi(2);
        ensure!(needed <= MOST_GAMES, Data, "too few games end with a result for a margin of {margin}");
        target = (needed as u32 + 1).next_multiple_of(PLAN_STEP);
        if played == 0 {
            target = target.min(games + TIMING_GAMES);
        } else {
            let time = spent.mul_f64(f64::from(target - games) * run.arms.len() as f64 / f64::from(played));
            context.note(format!(
                "{games} games of each give a margin of {by_chance:.4}. The next stage goes to {target}, and the rest take about {}.",
                humantime::format_duration(Duration::from_secs(1 + time.as_secs()))
            ));
        }
    }
}

fn widest(scores: impl Iterator<Item = Estimate>) -> f64 {
    let margin = |Estimate { value, low, high }| {
        if value.is_nan() { f64::INFINITY } else { (high - value).max(value - low) }
    };
    scores.map(margin).fold(0.0, f64::max)
}
