//! The weights and tables of an engine whose client may choose any variant.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use symchess_core::Variant;
use symchess_lab::jobs::learning::{best_weights, describe, weights_to_play};
use symchess_lab::{ErrorKind, Inputs, with_tables};
use symchess_search::Weights;

use crate::terminal;

/// A search recurses deeply, with a board in each frame.
pub const SEARCH_STACK_BYTES: usize = 16 << 20;
/// Tables are slow to read and large, so those of the last few variants are kept.
const KEPT: usize = 3;

pub struct Equipment {
    /// For the variant that the command named.
    own: Weights,
    tables: Option<PathBuf>,
    /// Each with the reason why it has no tables, if there is a folder of them.
    recent: Mutex<Vec<(Weights, Option<String>)>>,
}

impl Equipment {
    pub fn new(variant: &str, weights: &str, tables: Option<PathBuf>) -> Result<Equipment> {
        let mut inputs = Inputs::default();
        let variant = inputs.variant(variant, &terminal::context())?;
        if let Some(folder) = &tables {
            folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
        }
        Ok(Equipment {
            own: weights_to_play(&variant, weights, &mut inputs, &terminal::context())?,
            tables,
            recent: Mutex::default(),
        })
    }

    /// One line on the weights of the variant that the command named.
    pub fn describe(&self) -> String {
        describe(&self.own)
    }

    pub fn variant(&self) -> &Variant {
        self.own.variant()
    }

    /// Whether its weights are at hand already.
    pub fn knows(&self, variant: &Variant) -> bool {
        let recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.iter().any(|(weights, _)| weights.variant().same_rules(variant))
    }

    /// With the variant's tables, if the folder has any. `warn` hears of tables that cannot be used.
    pub fn weights(&self, variant: &Variant, warn: impl FnOnce(String)) -> Weights {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(weights, _)| weights.variant().same_rules(variant));
        let (weights, problem) = known.map(|index| recent.remove(index)).unwrap_or_else(|| {
            let plain = if self.variant().same_rules(variant) {
                self.own.clone()
            } else {
                best_weights(variant, &terminal::context())
            };
            with_tables(plain.clone(), self.tables.as_deref()).map(|weights| (weights, None)).unwrap_or_else(
                |error| {
                    // That kind says that no tables can exist for these rules.
                    if error.kind() != ErrorKind::Settings {
                        warn(error.to_string());
                    }
                    (plain, Some(error.to_string()))
                },
            )
        });
        recent.insert(0, (weights.clone(), problem));
        recent.truncate(KEPT);
        weights
    }

    /// Why the weights that were last given for `variant` have none of the folder's tables.
    pub fn tables_problem(&self, variant: &Variant) -> Option<String> {
        let recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        recent.iter().find(|(weights, _)| weights.variant().same_rules(variant))?.1.clone()
    }
}
