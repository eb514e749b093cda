//! Elo from the results of a match.

use std::f64::consts::LN_10;

use statrs::distribution::{ContinuousCDF, Normal};

use super::interval::{Estimate, Z95};

/// Normalized Elo for a lead of one standard deviation a game.
pub const NORMALIZED_UNIT: f64 = 800.0 / LN_10;

pub fn elo(score: f64) -> f64 {
    // An interval found by bisection ends a hair short of 0 or 1.
    match score {
        ..1e-12 => f64::NEG_INFINITY,
        _ if score > 1.0 - 1e-12 => f64::INFINITY,
        _ => 400.0 * (score / (1.0 - score)).log10(),
    }
}

/// How often each outcome came, worst first: three counts for games, or five for pairs of games.
#[derive(Clone, Copy)]
pub struct Outcomes<const N: usize>(pub [f64; N]);

impl<const N: usize> Outcomes<N> {
    pub const GAMES_EACH: f64 = (N / 2) as f64;

    pub fn scores() -> [f64; N] {
        std::array::from_fn(|outcome| outcome as f64 / (N - 1) as f64)
    }

    pub fn total(self) -> f64 {
        self.0.iter().sum()
    }

    pub fn mean_and_deviation(self) -> (f64, f64) {
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            self.0.iter().zip(Self::scores()).map(|(count, score)| count * value(score)).sum::<f64>()
                / self.total()
        };
        let mean = mean_of(&|score| score);
        (mean, mean_of(&|score| (score - mean).powi(2)).sqrt())
    }

    pub fn score(self) -> Estimate {
        let (mean, deviation) = self.mean_and_deviation();
        if deviation < 1e-9 {
            // Equal results do not prove a certainty, so take the widest spread that the mean allows.
            return Estimate::share(mean * self.total(), self.total());
        }
        let reach = Z95 * deviation / self.total().sqrt();
        Estimate { value: mean, low: (mean - reach).max(0.0), high: (mean + reach).min(1.0) }
    }

    pub fn elo(self) -> Estimate {
        self.score().map(elo)
    }

    pub fn normalized_elo(self) -> f64 {
        let (mean, deviation) = self.mean_and_deviation();
        (mean - 0.5) / (deviation * Self::GAMES_EACH.sqrt()) * NORMALIZED_UNIT
    }

    /// The likelihood that the first player is the stronger.
    pub fn superiority(self) -> f64 {
        let (mean, deviation) = self.mean_and_deviation();
        let errors = (mean - 0.5) * self.total().sqrt() / if deviation < 1e-9 { 0.5 } else { deviation };
        if errors.is_nan() { 0.5 } else { Normal::standard().cdf(errors) }
    }
}
