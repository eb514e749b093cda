//! What happens when and where in one arm's games: tallies by ply and by square.

use super::digest::{Digest, MATERIAL_STEP};
use crate::stats::interval::Estimate;

/// The plies in one bin of a tally over time.
pub const PLIES_IN_A_BIN: usize = 20;

pub struct Timeline {
    /// At each step: the games still going, the sum of their material, and the sum of its squares.
    material: Vec<[f64; 3]>,
    /// Games, by the bin of their length.
    pub lengths: Vec<u32>,
    /// For each special rule, its uses by bin.
    pub rule_times: Vec<Vec<u32>>,
    /// For each special rule, its uses by square.
    pub rule_squares: Vec<Vec<u32>>,
}

fn grown_to<T: Clone + Default>(tally: &mut Vec<T>, index: usize) -> &mut T {
    tally.resize(tally.len().max(index + 1), T::default());
    &mut tally[index]
}

impl Timeline {
    pub fn new(rules: usize, squares: usize) -> Timeline {
        Timeline {
            material: Vec::new(),
            lengths: Vec::new(),
            rule_times: vec![Vec::new(); rules],
            rule_squares: vec![vec![0; squares]; rules],
        }
    }

    pub fn add(&mut self, plies: usize, digest: &Digest) {
        *grown_to(&mut self.lengths, plies / PLIES_IN_A_BIN) += 1;
        for (step, &share) in digest.material.iter().enumerate() {
            let [games, sum, squares] = grown_to(&mut self.material, step);
            (*games, *sum, *squares) = (*games + 1.0, *sum + share, *squares + share * share);
        }
        for used in &digest.uses {
            *grown_to(&mut self.rule_times[used.rule], used.ply / PLIES_IN_A_BIN) += 1;
            self.rule_squares[used.rule][used.square] += 1;
        }
    }

    /// Each step's ply, the games still going, and their mean share of the starting material.
    /// The average game is among them `mean_copies` times.
    pub fn material(&self, mean_copies: f64) -> impl Iterator<Item = (usize, u32, Estimate)> {
        self.material.iter().enumerate().map(move |(step, &[games, sum, squares])| {
            let deviation = ((squares - sum * sum / games).max(0.0) / (games - 1.0)).sqrt();
            (
                step * MATERIAL_STEP,
                games as u32,
                Estimate::mean(sum / games, deviation, games / mean_copies).within(&(0.0..=f64::INFINITY)),
            )
        })
    }
}
