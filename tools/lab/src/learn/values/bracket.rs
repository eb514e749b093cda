//! Finding how many pawns make an imbalance level. Only what lies between two played odds is inferred.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::value::Worth;
use crate::error::Result;
use crate::stats::interval::Estimate;
use crate::stats::resampled::Resampled;

/// The favoured side's wins, draws and losses.
pub type Results = [u32; 3];

pub fn score(results: Results) -> Estimate {
    let [wins, draws, losses] = results.map(f64::from);
    Estimate::score(wins, draws, losses)
}

/// The results against each number of pawns, with no number missing between the first and the last.
pub struct Bracket(pub BTreeMap<i32, Results>);

/// Whether to play a few games, or all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    Scout,
    Measure,
}

impl Bracket {
    /// Scouts from `guess` to where the score passes a half. Then it measures there, and on each side
    /// as far as it takes for the score to be significantly above a half and significantly below, within `range`.
    pub fn find(
        guess: i32,
        range: RangeInclusive<i32>,
        mut play: impl FnMut(i32, Effort) -> Result<Results>,
    ) -> Result<Bracket> {
        let mut at = guess.clamp(*range.start(), *range.end());
        let mut is_ahead = |pawns| play(pawns, Effort::Scout).map(|results| score(results).value > 0.5);
        let step = if is_ahead(at)? { 1 } else { -1 };
        while range.contains(&(at + step)) && is_ahead(at + step)? == (step == 1) {
            at += step;
        }
        let mut rungs = BTreeMap::new();
        let (fewer, more) = (at.min(at + step), at.max(at + step));
        for pawns in (*range.start()..=fewer).rev() {
            if score(*rungs.entry(pawns).insert_entry(play(pawns, Effort::Measure)?).get()).low > 0.5 {
                break;
            }
        }
        for pawns in more..=*range.end() {
            if score(*rungs.entry(pawns).insert_entry(play(pawns, Effort::Measure)?).get()).high < 0.5 {
                break;
            }
        }
        Ok(Bracket(rungs))
    }

    /// The pawns at which the score is a half.
    pub fn level(&self, resamples: usize, rng: &mut ChaCha8Rng) -> Worth {
        let scores: Vec<Estimate> = self.0.values().copied().map(score).collect();
        let Some((&first, _)) = self.0.first_key_value() else {
            return Err("it cannot be dealt".into());
        };
        if !(scores[0].low > 0.5 && scores[scores.len() - 1].high < 0.5) {
            return Err(
                "the games did not show both odds that are too large and odds that are too small, and nothing is extrapolated".into()
            );
        }
        if scores
            .windows(2)
            .any(|pair| pair[1].minus(pair[0]).p_value() < 0.001 && pair[1].value > pair[0].value)
        {
            return Err("the fit fails, since it scores more against more pawns".into());
        }
        let crossing = |scores: Vec<f64>| {
            f64::from(first) + scores.windows(2).map(|pair| share_above_level(pair[0], pair[1])).sum::<f64>()
        };
        let draws = (0..resamples)
            .map(|_| crossing(self.0.values().map(|&results| resampled_score(results, rng)).collect()))
            .collect();
        Ok(Resampled { value: crossing(scores.iter().map(|score| score.value).collect()), draws })
    }
}

/// How much of the line between two scores lies above a half. Summed, that is where a falling curve
/// crosses, and it is steady where chance makes one cross several times.
fn share_above_level(from: f64, to: f64) -> f64 {
    if from == to {
        f64::from(u8::from(from > 0.5))
    } else {
        ((from.max(to) - 0.5) / (from - to).abs()).clamp(0.0, 1.0)
    }
}

fn resampled_score([wins, draws, losses]: Results, rng: &mut ChaCha8Rng) -> f64 {
    let games = wins + draws + losses;
    let half_points = |game: u32| u32::from(game < wins) + u32::from(game < wins + draws);
    f64::from((0..games).map(|_| half_points(rng.random_range(0..games))).sum::<u32>())
        / f64::from(2 * games.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seed::seeded;

    /// A piece that is level with `worth` pawns, where each further pawn counts for more than the last.
    fn measured(worth: f64, seed: u64) -> Worth {
        let rng = &mut seeded(seed, format_args!("test"));
        let play = |pawns: i32, effort| {
            let chance = 0.5 + (0.012 * (worth.powi(2) - f64::from(pawns * pawns.abs()))).tanh() / 2.0;
            let games = if effort == Effort::Scout { 50 } else { 500 };
            let wins = (0..games).filter(|_| rng.random_bool(chance)).count() as u32;
            Ok([wins, 0, games - wins])
        };
        Bracket::find(3, -8..=8, play).unwrap().level(79, rng)
    }

    #[test]
    fn the_level_is_found_far_from_the_guess_though_pawns_do_not_add_up() {
        let found: Vec<Estimate> = (0..40).map(|seed| measured(5.6, seed).unwrap().estimate()).collect();
        assert!(found.iter().filter(|level| level.low <= 5.6 && 5.6 <= level.high).count() >= 34);
        assert!(found.iter().all(|level| level.high - level.low < 2.0));
    }

    #[test]
    fn nothing_is_extrapolated() {
        assert!(measured(10.0, 1).unwrap_err().contains("nothing is extrapolated"));
        let rising = Bracket([(0, [600, 0, 400]), (1, [800, 0, 200]), (2, [300, 0, 700])].into());
        assert!(
            rising.level(79, &mut seeded(1, format_args!("test"))).unwrap_err().contains("the fit fails")
        );
    }
}
