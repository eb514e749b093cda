//! Playing as many games as a wanted margin on White's score needs.

use std::time::{Duration, Instant};

use symchess_core::Color;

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

/// Extends a run until no arm's interval reaches further than `margin` from its score.
///
/// `play` brings the run to at least that many games of each arm, and says how many it played.
/// Only the width of the intervals decides when to stop, never the scores, so they stay unbiased.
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
        let (games, widest) = (run.manifest.games, widest_margin(&run)?);
        if context.is_cancelled() || widest <= margin {
            return Ok((run, lock));
        }
        let needed = f64::from(games) * (widest / margin).powi(2);
        ensure!(needed <= MOST_GAMES, Data, "too few games end with a result for a margin of {margin}");
        target = (needed as u32 + 1).next_multiple_of(PLAN_STEP);
        if played == 0 {
            target = target.min(games + TIMING_GAMES);
            continue;
        }
        let to_play = f64::from(target - games) * run.arms.len() as f64;
        context.note(format!(
            "{games} games of each give a margin of {widest:.4}. About {target} give {margin}, and the rest take about {}.",
            humantime::format_duration(Duration::from_secs(1 + spent.mul_f64(to_play / f64::from(played)).as_secs()))));
    }
}

fn widest_margin(run: &Run) -> Result<f64> {
    let (mut rows, mut results) = (run.rows()?, vec![[0.0; 3]; run.arms.len()]);
    while let Some(row) = rows.next_row()? {
        if let Some(points) = row.half_points(Color::White) {
            results[run.key(&row)?.arm as usize][usize::from(points)] += 1.0;
        }
    }
    let margin = |&[losses, draws, wins]: &[f64; 3]| {
        let Estimate { value, low, high } = Estimate::score(wins, draws, losses);
        if value.is_nan() { f64::INFINITY } else { (high - value).max(value - low) }
    };
    Ok(results.iter().map(margin).fold(0.0, f64::max))
}
