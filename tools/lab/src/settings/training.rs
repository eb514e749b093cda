//! How a network is trained.

use std::collections::BTreeSet;
use std::fmt;

use symchess_search::training::{LANES, MAX_HIDDEN_SIZE};

use super::limits::within;
use crate::error::{Result, ensure};
use crate::stats::roughly;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum NetworkInputs {
    /// The pieces on their squares. Such a network searches twice as fast, and needs tens of millions of positions
    Pieces,
    /// The terms of the linear evaluation as well. Such a network gains from a million positions
    Terms,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::Args)]
#[command(next_help_heading = "Training")]
#[non_exhaustive]
pub struct TrainOptions {
    /// The hidden size, a multiple of 32. More units need more games, and search more slowly. A wider network to start from keeps its own
    #[arg(long, default_value_t = TrainOptions::DEFAULT.units, value_name = "N")]
    pub units: u32,
    /// What the network sees [default: what the network to start from does, or else terms]
    #[arg(long, ignore_case = true, value_name = "KIND")]
    pub inputs: Option<NetworkInputs>,
    /// The share of the target that is the game's result; the rest is the search's score
    #[arg(long, default_value_t = TrainOptions::DEFAULT.result_weight, value_name = "X")]
    pub result_weight: f64,
    /// Over about how many plies the search's scores are averaged; 1 takes each position's own
    #[arg(long, default_value_t = TrainOptions::DEFAULT.horizon, value_name = "N")]
    pub horizon: u32,
    /// Adam's largest step. A shipped network takes a tenth of it, because it has already learnt from many games
    #[arg(long, default_value_t = TrainOptions::DEFAULT.learning_rate, value_name = "X")]
    pub learning_rate: f64,
    /// How strongly each pass draws weights back to where they started
    #[arg(long, default_value_t = TrainOptions::DEFAULT.weight_decay, value_name = "X")]
    pub weight_decay: f64,
    /// The passes over the positions
    #[arg(long, default_value_t = TrainOptions::DEFAULT.epochs, value_name = "N")]
    pub epochs: u32,
    /// The share of the games to use, which the seed draws
    #[arg(long, default_value_t = TrainOptions::DEFAULT.sample, value_name = "X")]
    pub sample: f64,
}

impl TrainOptions {
    pub const DEFAULT: TrainOptions = TrainOptions {
        units: 32,
        inputs: None,
        result_weight: 0.03,
        horizon: 5,
        learning_rate: 0.003,
        weight_decay: 2.0,
        epochs: 3,
        sample: 1.0,
    };

    pub(crate) fn validate(&self) -> Result<()> {
        within("units", self.units, LANES as u32..=MAX_HIDDEN_SIZE as u32)?;
        ensure!(self.units.is_multiple_of(LANES as u32), Settings, "--units must be a multiple of {LANES}");
        within("result-weight", self.result_weight, 0.0..=1.0)?;
        within("horizon", self.horizon, 1..=u32::MAX)?;
        within("learning-rate", self.learning_rate, 1e-6..=0.1)?;
        within("weight-decay", self.weight_decay, 0.0..=100.0)?;
        within("epochs", self.epochs, 1..=10_000)?;
        within("sample", self.sample, 0.001..=1.0)
    }

    /// Equal for equal care, so the games are rounded: samples of one set differ by a few.
    pub(crate) fn recipe(&self, games: usize, budgets: &BTreeSet<u64>, start: &str) -> String {
        let games = roughly(games as u64);
        let nodes = Vec::from_iter(budgets.iter().map(u64::to_string)).join(" or ");
        let nodes = if nodes.is_empty() { nodes } else { format!(" at {nodes} nodes") };
        format!("trained on about {games} games{nodes}{}, from: {start}", self.unusual())
    }

    /// Nothing for the default options.
    pub(crate) fn unusual(&self) -> String {
        if (TrainOptions { sample: 1.0, ..*self }) == TrainOptions::DEFAULT {
            String::new()
        } else {
            format!(" ({self})")
        }
    }
}

/// A recipe goes on to tell that of its start, and so on. This leaves those out.
pub fn last_step(recipe: &str) -> &str {
    [", from: ", ", starting from: "]
        .iter()
        .fold(recipe, |recipe, link| recipe.split_once(link).map_or(recipe, |parts| parts.0))
}

impl fmt::Display for TrainOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TrainOptions {
            units,
            inputs,
            result_weight,
            horizon,
            learning_rate,
            weight_decay,
            epochs,
            sample,
        } = self;
        write!(
            f,
            "{units} units, result weight {result_weight}, horizon {horizon}, rate {learning_rate}, \
             decay {weight_decay}, {epochs} epochs, sample {sample}"
        )?;
        match inputs {
            Some(NetworkInputs::Pieces) => f.write_str(", pieces alone"),
            Some(NetworkInputs::Terms) => f.write_str(", with terms"),
            None => Ok(()),
        }
    }
}
