//! Least squares of `z - tanh(w . d)`, with intervals from resampling whole games.

use std::collections::{BTreeMap, HashMap};

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;

use super::features::Counts;
use crate::error::Result;
use crate::seed::seeded;
use crate::stats::interval::Estimate;

/// An asset that differs in fewer games than this gets no value.
const FEWEST_GAMES: usize = 20;
/// Nor does one whose interval is wider than this many pawns.
const WIDEST_INTERVAL: f64 = 20.0;

/// A value, or why the data cannot identify it.
pub type Worth = Result<Estimate, String>;

struct Game {
    /// 1, 0 or -1 for White.
    outcome: f64,
    /// Each pattern that occurred, and how often.
    patterns: Vec<(u32, u32)>,
}

/// Positions with equal counts are one pattern, and there are few of those.
#[derive(Default)]
pub struct Observations {
    ids: HashMap<Counts, u32>,
    /// The counts that are not zero, with their places.
    patterns: Vec<Vec<(usize, f64)>>,
    games: Vec<Game>,
}

/// For each pattern, its positions and the sum of their outcomes.
type Totals = Vec<(f64, f64)>;

pub struct Solution {
    weights: DVector<f64>,
    resampled: Vec<DVector<f64>>,
    doubts: Vec<Option<String>>,
}

impl Observations {
    pub fn add_game<'a>(&mut self, white_score: f64, positions: impl IntoIterator<Item = &'a Counts>) {
        let mut patterns = BTreeMap::new();
        for counts in positions {
            let id = *self.ids.entry(counts.clone()).or_insert_with(|| {
                self.patterns.push(
                    counts
                        .iter()
                        .map(|&count| f64::from(count))
                        .enumerate()
                        .filter(|term| term.1 != 0.0)
                        .collect(),
                );
                self.patterns.len() as u32 - 1
            });
            *patterns.entry(id).or_insert(0) += 1;
        }
        if !patterns.is_empty() {
            self.games
                .push(Game { outcome: 2.0 * white_score - 1.0, patterns: patterns.into_iter().collect() });
        }
    }

    fn totals(&self, games: impl Iterator<Item = usize>) -> Totals {
        let mut totals = vec![(0.0, 0.0); self.patterns.len()];
        for game in games.map(|index| &self.games[index]) {
            for &(id, positions) in &game.patterns {
                totals[id as usize].0 += f64::from(positions);
                totals[id as usize].1 += f64::from(positions) * game.outcome;
            }
        }
        totals
    }

    /// The Gauss-Newton matrix and gradient at `weights`.
    fn normal_equations(&self, totals: &Totals, weights: &DVector<f64>) -> (DMatrix<f64>, DVector<f64>) {
        let (mut matrix, mut pull) =
            (DMatrix::zeros(weights.len(), weights.len()), DVector::zeros(weights.len()));
        for (pattern, &(positions, outcomes)) in
            self.patterns.iter().zip(totals).filter(|(_, total)| total.0 > 0.0)
        {
            let predicted = pattern.iter().map(|&(asset, count)| weights[asset] * count).sum::<f64>().tanh();
            let slope = 1.0 - predicted * predicted;
            for &(row, row_count) in pattern {
                pull[row] += (outcomes - positions * predicted) * slope * row_count;
                for &(column, count) in pattern {
                    matrix[(row, column)] += positions * slope * slope * row_count * count;
                }
            }
        }
        (matrix, pull)
    }

    fn fit(&self, totals: &Totals, mut weights: DVector<f64>) -> DVector<f64> {
        for _ in 0..60 {
            let (matrix, pull) = self.normal_equations(totals, &weights);
            // The ridge only keeps assets that the data cannot separate from stopping the others.
            let ridge = DMatrix::identity(weights.len(), weights.len()) * (1e-9 * matrix.trace() + 1e-9);
            let Some(step) = (matrix + ridge).cholesky().map(|factors| factors.solve(&pull)) else { break };
            let size = step.amax();
            weights += step / (2.0 * size).max(1.0);
            if size < 1e-4 {
                break;
            }
        }
        weights
    }

    fn doubts(&self, totals: &Totals, assets: usize) -> Vec<Option<String>> {
        let eigen = self.normal_equations(totals, &DVector::zeros(assets)).0.symmetric_eigen();
        let doubt = |asset: usize| {
            let differs =
                |&(id, _): &(u32, u32)| self.patterns[id as usize].iter().any(|term| term.0 == asset);
            let games = self.games.iter().filter(|game| game.patterns.iter().any(differs)).count();
            let flat = |axis: usize| {
                eigen.eigenvalues[axis] < 1e-9 * eigen.eigenvalues.max()
                    && eigen.eigenvectors[(asset, axis)].abs() > 1e-3
            };
            if games < FEWEST_GAMES {
                return Some(format!("the sides differ in it in only {games} games"));
            }
            (0..assets).any(flat).then(|| "it always comes together with something else".into())
        };
        (0..assets).map(doubt).collect()
    }

    pub fn solve(&self, assets: usize, resamples: usize, seed: u64) -> Solution {
        let (games, all) = (self.games.len(), self.totals(0..self.games.len()));
        let weights = self.fit(&all, DVector::zeros(assets));
        let resample = |round: usize| {
            let mut rng = seeded(seed, format_args!("resample {round}"));
            self.fit(&self.totals((0..games).map(|_| rng.random_range(0..games))), weights.clone())
        };
        let resampled = (0..resamples).into_par_iter().map(resample).collect();
        Solution { doubts: self.doubts(&all, assets), weights, resampled }
    }
}

fn percentiles(value: f64, resampled: impl Iterator<Item = f64>) -> Estimate {
    let mut sorted: Vec<f64> = resampled.collect();
    sorted.sort_by(f64::total_cmp);
    let tail = ((sorted.len() + 1) / 40).saturating_sub(1);
    Estimate { value, low: sorted[tail], high: sorted[sorted.len() - 1 - tail] }
}

fn if_narrow(estimate: Estimate) -> Worth {
    Some(estimate)
        .filter(|e| e.high - e.low <= WIDEST_INTERVAL)
        .ok_or_else(|| "resampling the games gives almost any value".into())
}

impl Solution {
    fn check(&self, asset: usize) -> Result<(), String> {
        self.doubts[asset].clone().map_or(Ok(()), Err)?;
        let pawn = percentiles(self.weights[0], self.resampled.iter().map(|weights| weights[0]));
        if self.doubts[0].is_some() || pawn.low <= 0.0 {
            return Err("the games do not show what a pawn is worth".into());
        }
        Ok(())
    }

    /// An asset's weight over the pawn's.
    pub fn worth(&self, asset: usize) -> Worth {
        self.check(asset)?;
        if_narrow(percentiles(
            in_pawns(&self.weights, asset),
            self.resampled.iter().map(|weights| in_pawns(weights, asset)),
        ))
    }

    /// How much more an asset is worth here than in the independent games of `other`.
    pub fn worth_over(&self, other: &Solution, asset: usize) -> Worth {
        self.check(asset).and(other.check(asset))?;
        let gap = |(ours, theirs)| in_pawns(ours, asset) - in_pawns(theirs, asset);
        if_narrow(percentiles(
            gap((&self.weights, &other.weights)),
            self.resampled.iter().zip(&other.resampled).map(gap),
        ))
    }
}

fn in_pawns(weights: &DVector<f64>, asset: usize) -> f64 {
    weights[asset] / weights[0]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Games in which a knight is worth three pawns. The last two assets always come together, and
    /// each game repeats its position, which must not narrow the intervals.
    fn simulate(seed: u64) -> Solution {
        let (mut observations, mut rng) = (Observations::default(), seeded(seed, format_args!("test")));
        for _ in 0..600 {
            let (pawns, knights, twins): (i8, i8, i8) =
                (rng.random_range(-3..=3), rng.random_range(-1..=1), rng.random_range(-1..=1));
            let won = rng.random::<f64>() < (1.0 + (0.2 * f64::from(pawns + 3 * knights)).tanh()) / 2.0;
            observations.add_game(f64::from(u8::from(won)), &vec![vec![pawns, knights, 0, twins, twins]; 40]);
        }
        observations.solve(5, 79, seed)
    }

    #[test]
    fn intervals_hold_the_true_value_and_are_not_idly_wide() {
        let knights: Vec<Estimate> = (0..40).map(|seed| simulate(seed).worth(1).unwrap()).collect();
        assert!(knights.iter().filter(|knight| knight.low <= 3.0 && 3.0 <= knight.high).count() >= 34);
        assert!(knights.iter().map(|knight| knight.high - knight.low).sum::<f64>() / 40.0 < 2.5);
    }

    #[test]
    fn what_cannot_be_identified_is_said() {
        let solution = simulate(0);
        assert!(solution.worth(2).unwrap_err().contains("only 0 games"));
        assert!(solution.worth(3).unwrap_err().contains("together"));
    }
}
