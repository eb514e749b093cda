//! Playing as many games as a wanted margin on White's score needs.

use std::time::{Duration, Instant};

use crate::analysis::white_scores;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::lock::Lock;
use crate::stats::interval::Estimate;
use crate::store::Run;

const PILOT_GAMES: u32 = 200;
/// Enough to time a run whose pilot was played earlier.
const TIMING_GAMES: u32 = 20;
/// Plans are rounded up to this, so that a near miss does not bring a series of tiny further stages.
const PLAN_STEP: u32 = 50;
const MAX_GAMES: f64 = 1e8;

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
            (widest(scores.iter().map(|s| s.0.estimate)), widest(scores.iter().map(|s| s.0.chance)));
        if by_chance <= margin && widest > margin {
            context.warn(format!(
                "chance leaves a margin of {by_chance:.4}, but the spread between replicates widens it to {widest:.4}; \
                 more --replicates narrow that"
            ));
        }
        if context.is_cancelled() || by_chance <= margin {
            return Ok((run, lock));
        }
        let needs = scores.iter().map(|&(score, mean_copies)| {
            games_needed(games, mean_copies, (margin_of(score.chance) / margin).powi(2))
        });
        let Some(needed) = needs.collect::<Option<Vec<f64>>>() else {
            context.warn(format!(
                "the games repeat so often that no number of them gives a margin of {margin}, and {games} give \
                 {by_chance:.4}; the run needs more varied openings"
            ));
            return Ok((run, lock));
        };
        let needed = needed.into_iter().fold(f64::from(games), f64::max);
        ensure!(needed <= MAX_GAMES, Data, "too few games end with a result for a margin of {margin}");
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

/// The games that are worth `factor` times as much as these, unless they repeat too often for that.
fn games_needed(games: u32, mean_copies: f64, factor: f64) -> Option<f64> {
    let games = f64::from(games);
    // If two games are the same with this chance, n games are worth 1 / (1 / n + chance * (1 - 1 / n)).
    let repeat_chance = (mean_copies - 1.0) / (games - 1.0);
    let room = mean_copies / (games * factor) - repeat_chance;
    (room > 0.0 || factor.is_infinite()).then(|| (1.0 - repeat_chance) / room.max(0.0))
}

fn margin_of(Estimate { value, low, high }: Estimate) -> f64 {
    if value.is_nan() { f64::INFINITY } else { (high - value).max(value - low) }
}

fn widest(scores: impl Iterator<Item = Estimate>) -> f64 {
    scores.map(margin_of).fold(0.0, f64::max)
}
