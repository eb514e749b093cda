//! Least squares of `z - tanh(w . d)`, with intervals from resampling whole games.

use std::collections::{BTreeMap, HashMap};

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rayon::prelude::*;

use super::features::Counts;
use super::value::Worth;
use crate::seed::seeded;
use crate::stats::resampled::Resampled;

/// An asset that differs in fewer games than this gets no value.
const FEWEST_GAMES: usize = 20;

struct Game {
    /// 1, 0 or -1 for White.
    outcome: f64,
    /// Each pattern that occurred, and its share of the positions. So a long game weighs as a short one.
    patterns: Vec<(u32, f64)>,
}

/// Positions with equal counts are one pattern, and there are few of those.
#[derive(Default)]
pub struct Observations {
    ids: HashMap<Counts, u32>,
    /// The counts that are not zero, with their places.
    patterns: Vec<Vec<(usize, f64)>>,
    games: Vec<Game>,
}

/// For each pattern, its weight and the weighted sum of their outcomes.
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
        // A game with no position is kept too, so that fits to parts of the same games resample alike.
        let positions = f64::from(patterns.values().sum::<u32>());
        let patterns = patterns.into_iter().map(|(id, count)| (id, f64::from(count) / positions)).collect();
        self.games.push(Game { outcome: 2.0 * white_score - 1.0, patterns });
    }

    fn totals(&self, games: impl Iterator<Item = usize>) -> Totals {
        let mut totals = vec![(0.0, 0.0); self.patterns.len()];
        for game in games.map(|index| &self.games[index]) {
            for &(id, positions) in &game.patterns {
                totals[id as usize].0 += positions;
                totals[id as usize].1 += positions * game.outcome;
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
                |&(id, _): &(u32, f64)| self.patterns[id as usize].iter().any(|term| term.0 == asset);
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

impl Solution {
    fn weight(&self, asset: usize) -> Resampled {
        Resampled {
            value: self.weights[asset],
            draws: self.resampled.iter().map(|weights| weights[asset]).collect(),
        }
    }

    /// An asset's weight over the pawn's.
    pub fn worth(&self, asset: usize) -> Worth {
        self.doubts[asset].clone().map_or(Ok(()), Err)?;
        if self.doubts[0].is_some() || self.weight(0).estimate().low <= 0.0 {
            return Err("the games do not show what a pawn is worth".into());
        }
        Ok(self.weight(asset).with(&self.weight(0), |weight, pawn| weight / pawn))
    }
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
        let knights: Vec<_> = (0..40).map(|seed| simulate(seed).worth(1).unwrap().estimate()).collect();
        assert!(knights.iter().filter(|knight| knight.low <= 3.0 && 3.0 <= knight.high).count() >= 34);
        assert!(knights.iter().map(|knight| knight.high - knight.low).sum::<f64>() / 40.0 < 2.5);
    }

    #[test]
    fn a_long_game_weighs_as_a_short_one() {
        let mut observations = Observations::default();
        // A pawn more wins three games in four, and the losses are the long ones.
        (0..400).for_each(|game| {
            observations.add_game(
                f64::from(u8::from(game % 4 > 0)),
                &vec![vec![1]; if game % 4 > 0 { 1 } else { 50 }],
            )
        });
        assert!((observations.solve(1, 39, 0).weights[0].tanh() - 0.5).abs() < 1e-3);
    }

    #[test]
    fn what_cannot_be_identified_is_said() {
        let solution = simulate(0);
        assert!(solution.worth(2).unwrap_err().contains("only 0 games"));
        assert!(solution.worth(3).unwrap_err().contains("together"));
    }
}
