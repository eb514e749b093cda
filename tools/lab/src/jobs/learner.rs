//! What differs between tuning linear weights and training a network, generation by generation.

use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use crate::context::Context;
use crate::error::Result;
use crate::files::guard::Inputs;
use crate::files::{TRAINING_SETTINGS, TUNING_SETTINGS};
use crate::learn::fitted::Fit;
use crate::learn::train::{Student, Training};
use crate::learn::tune::{check_plausible, material, piece_values, tune};
use crate::settings::{Budget, FitOptions, TrainOptions};
use crate::store::sources::Sources;

/// Older games were played with weights that have since been beaten.
const GENERATIONS_IN_A_FIT: usize = 4;

#[derive(Clone, Copy)]
pub enum Learner<'a> {
    Linear(FitOptions),
    /// It also learns from the games in these folders.
    Network(TrainOptions, &'a [PathBuf]),
}

impl Learner<'_> {
    pub fn command(&self) -> &'static str {
        match self {
            Learner::Linear(_) => "tune",
            Learner::Network(..) => "train",
        }
    }

    pub fn candidate_file(&self) -> &'static str {
        match self {
            Learner::Linear(_) => "candidate.toml",
            Learner::Network(..) => "candidate.safetensors",
        }
    }

    /// What a work folder must have been begun with, after the name of the file that says so.
    pub fn settings(&self, nodes: u64, seed: u64) -> (&'static str, String) {
        match self {
            Learner::Linear(options) => (TUNING_SETTINGS, options.to_string()),
            // The tuning that may come first would refuse them by numbers that the user never gave.
            Learner::Network(options, _) => {
                (TRAINING_SETTINGS, format!("{nodes} nodes, seed {seed}, {options}"))
            }
        }
    }

    /// Equal for equal care. `origin` is what named `start`.
    pub fn recipe(&self, budget: Budget, start: &Weights, origin: &str) -> String {
        let Budget { generations, games, nodes, .. } = budget;
        match self {
            Learner::Linear(options) => budget.recipe(origin, options),
            Learner::Network(options, more) => format!(
                "trained on {generations} x {games} games at {nodes} nodes{}{}, from: {}",
                if more.is_empty() { "" } else { " and others" },
                options.unusual(),
                start.recipe()
            ),
        }
    }

    /// Which folders to learn from. `played` has each generation's, and the weights that played it.
    pub fn folders(&self, played: &[(PathBuf, Weights)], best: &Weights) -> Vec<PathBuf> {
        let recent = played[played.len().saturating_sub(GENERATIONS_IN_A_FIT)..].iter();
        let own = recent.filter(|(_, player)| value_alike(player, best)).map(|(games, _)| games);
        let more = match self {
            Learner::Linear(_) => &[],
            Learner::Network(_, more) => *more,
        };
        own.chain(more).cloned().collect()
    }

    /// `prior` is where the loop began. Linear weights are drawn toward it. A network starts from it, since
    /// `best` has learnt the earlier games by heart, and no pass would beat it on those that are held out.
    pub fn fit(
        &self,
        sources: Sources,
        best: &Weights,
        prior: &Weights,
        seed: u64,
        folder: &Path,
        context: &Context,
    ) -> Result<Fit> {
        match self {
            Learner::Linear(options) => tune(&sources, best, prior, options, "a candidate", context),
            Learner::Network(options, _) => {
                let training = Training { sources: &[sources], options, seed, folder, context };
                Ok(training.each(vec![Student::new(prior, options)])?.swap_remove(0))
            }
        }
    }

    /// Whether a candidate that won its test may be kept, and what more there is to say of it.
    pub fn appraise(&self, candidate: &Weights) -> (bool, String) {
        match self {
            Learner::Linear(_) => {
                (check_plausible(candidate).is_ok(), format!("; {}", piece_values(candidate)))
            }
            Learner::Network(..) => (true, String::new()),
        }
    }
}

/// The linear weights that `choice` names, or those under the network that it names.
pub fn linear_start(variant: &Variant, choice: &str, inputs: &mut Inputs) -> Result<Weights> {
    if choice == "default" {
        return Ok(Weights::starting(variant));
    }
    inputs.weights(variant, choice).map(|weights| weights.restated(&weights.values()))
}

/// Whether no piece's value differs by a fifth. The scores of a player that differs more would undo
/// what has been learnt since.
fn value_alike(old: &Weights, new: &Weights) -> bool {
    material(old).iter().zip(material(new)).all(|(old, new)| 5 * (old.1 - new.1).abs() <= new.1.abs())
}
