//! How much is played to tune weights, and how they are fitted.

use std::fmt;

use super::limits::{GAMES, NODES, within};
use crate::error::Result;

/// The games of a tuning loop. Those to learn from and to test with are for each generation.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub generations: u32,
    pub games: u32,
    pub test_games: u32,
    pub nodes: u64,
}

impl Budget {
    pub const DEFAULT: Budget = Budget { generations: 3, games: 2500, test_games: 500, nodes: 1000 };

    /// Equal for equal care.
    pub(crate) fn recipe(&self, start: &str, fit: &FitOptions) -> String {
        let Budget { generations, games, nodes, .. } = self;
        let fit = if *fit == FitOptions::DEFAULT { String::new() } else { format!(", {fit}") };
        format!("tuned from {start} weights, {generations} x {games} games at {nodes} nodes{fit}")
    }

    /// With a fifth as many games to test each generation as to learn from.
    pub fn new(generations: u32, games: u32, nodes: u64) -> Budget {
        Budget { generations, games, test_games: games.div_ceil(5).next_multiple_of(2), nodes }
    }

    /// `prefix` is what the flags start with.
    pub(crate) fn validate(&self, prefix: &str) -> Result<()> {
        within(&format!("{prefix}generations"), self.generations, GAMES)?;
        within(&format!("{prefix}games"), self.games, GAMES)?;
        within(&format!("{prefix}test-games"), self.test_games, GAMES)?;
        within(&format!("{prefix}nodes"), self.nodes, NODES)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::Args)]
#[command(next_help_heading = "Fitting")]
pub struct FitOptions {
    /// The share of the target that is the game's result; the rest is the search's score
    #[arg(long, default_value_t = FitOptions::DEFAULT.result_weight, value_name = "X")]
    pub result_weight: f64,
    /// Over about how many plies the search's scores are averaged; 1 takes each position's own
    #[arg(long, default_value_t = FitOptions::DEFAULT.horizon, value_name = "N")]
    pub horizon: u32,
    /// How strongly weights are held to where they started
    #[arg(long, default_value_t = FitOptions::DEFAULT.regularisation, value_name = "X")]
    pub regularisation: f64,
    /// Adam's first step, in centipawns
    #[arg(long, default_value_t = FitOptions::DEFAULT.learning_rate, value_name = "X")]
    pub learning_rate: f64,
    /// The most passes over the positions
    #[arg(long, default_value_t = FitOptions::DEFAULT.epochs, value_name = "N")]
    pub epochs: u32,
}

impl FitOptions {
    pub const DEFAULT: FitOptions =
        FitOptions { result_weight: 0.05, horizon: 8, regularisation: 0.5, learning_rate: 1.0, epochs: 100 };

    pub(crate) fn validate(&self) -> Result<()> {
        within("result-weight", self.result_weight, 0.0..=1.0)?;
        within("horizon", self.horizon, 1..=u32::MAX)?;
        within("regularisation", self.regularisation, 0.0..=1e6)?;
        within("learning-rate", self.learning_rate, 1e-6..=100.0)?;
        within("epochs", self.epochs, 1..=u32::MAX)
    }
}

impl fmt::Display for FitOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let FitOptions { result_weight, horizon, regularisation, learning_rate, epochs } = self;
        write!(
            f,
            "result weight {result_weight}, horizon {horizon}, regularisation {regularisation}, rate {learning_rate}, {epochs} epochs"
        )
    }
}
