//! Letting the engine learn a variant that has no shipped network, and the cache of what it has learnt.

mod course;
pub(super) mod run;

use std::path::Path;

pub(super) use course::Course;
use symchess_core::Variant;
use symchess_search::Weights;

use crate::context::Context;
use crate::error::{Result, error};
use crate::files::guard::Inputs;
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::borrowing;
use crate::settings::effort::{DEFAULT_PLIES, validate_learning};
use crate::settings::flags::VARIANT_HELP;
use crate::settings::last_step;
use crate::store::cache::Cache;
pub use crate::store::cache::{Cached, MAX_CACHE_BYTES};

/// The networks that one learning makes, unless more are asked for. As many are shipped.
pub(super) const REPLICATES: u32 = 3;
/// Each variant that takes part in a shared learning gets about this many plies or more, up to this many variants.
const PLIES_EACH: u64 = 60_000;
const MAX_LEARNERS: u64 = 32;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    #[arg(long, help = VARIANT_HELP, value_name = "V")]
    pub variant: VariantSpec,
    /// The plies of self-play to learn from, which are 1,000 to a billion
    #[arg(long, default_value_t = DEFAULT_PLIES, value_name = "PLIES")]
    pub learning: u64,
}

/// Learns a variant into the context's cache, unless that has been done. Returns the best weights that there
/// then are for it.
pub fn run(settings: &Settings, context: &Context) -> Result<Weights> {
    validate_learning(Some(settings.learning), true)?;
    let folder = context.cache().ok_or_else(|| error!(Settings, "there is no cache folder to learn into"))?;
    Cache::new(folder).check_writable()?;
    let variant = Inputs::default().variant(&settings.variant, context)?;
    if Weights::has_shipped_networks(&variant) {
        context
            .note(format!("{} has a shipped network, which knows more than it would learn.", variant.name()));
    } else if settings.learning > 0 {
        learn(std::slice::from_ref(&variant), settings.learning, REPLICATES, context)?;
    }
    Ok(best_weights(&variant, context))
}

/// The files of at least `count` replicates, and the same ones whatever the cache holds. They fit each of `family`.
fn learn(family: &[Variant], plies: u64, count: u32, context: &Context) -> Result<Vec<Vec<u8>>> {
    let name = family[0].name().to_owned() + if family.len() > 1 { " and its other starts" } else { "" };
    let sample = Vec::from_iter(family.iter().step_by(family.len().div_ceil(learners(plies))).cloned());
    Course { variants: &sample, name, plies, replicates: count.max(REPLICATES) }.networks(context)
}

/// How many variants may share these plies.
pub(super) fn learners(plies: u64) -> usize {
    (plies / PLIES_EACH).clamp(2, MAX_LEARNERS) as usize
}

/// The variant's shipped network, or else the one in the cache that has learnt the most of it, or else the general one.
pub fn best_weights(variant: &Variant, context: &Context) -> Weights {
    let cached = || {
        let (cache, rules) =
            (Cache::new(context.cache()?), course::rules_hash(std::slice::from_ref(variant)));
        let mut entries = Vec::from_iter(cache.learners());
        entries.retain(|(_, learners)| learners.iter().any(|own| own.rules == rules));
        if entries.is_empty() {
            return None;
        }
        let engine = course::engine_hash(variant);
        entries.retain(|(_, learners)| learners.iter().any(|own| (own.rules, own.engine) == (rules, engine)));
        entries.sort_by_key(|(key, learners)| (key.plies / learners.len() as u64, key.plies, key.rules));
        entries.iter().rev().find_map(|(key, _)| course::read(variant, cache.read(key)?.first()?).ok())
    };
    (!Weights::has_shipped_networks(variant))
        .then(cached)
        .flatten()
        .unwrap_or_else(|| Weights::strongest(variant))
}

/// The weights that `choice` names, for a player or an analyst: `default` means [`best_weights`].
pub fn weights_to_play(
    variant: &Variant,
    choice: &str,
    inputs: &mut Inputs,
    context: &Context,
) -> Result<Weights> {
    if choice == "default" { Ok(best_weights(variant, context)) } else { inputs.weights(variant, choice) }
}

/// One line that says which weights these are.
pub fn describe(weights: &Weights) -> String {
    let kind = if weights.has_network() { "a network" } else { "linear weights" };
    let latest = last_step(weights.recipe());
    let name = weights.variant().name();
    let borrowed =
        weights.borrowed_from().map_or(String::new(), |owner| format!(" {}", borrowing(owner, name)));
    format!("The engine evaluates {name} by {kind}{borrowed}: {latest}.").replace(char::is_control, " ")
}

/// What a cache holds, with the latest used first.
pub fn list_cache(folder: &Path) -> Vec<Cached> {
    Cache::new(folder).checked_list()
}

/// Removes all that no process is learning just now, and returns what that was.
pub fn clear_cache(folder: &Path) -> Result<Vec<Cached>> {
    Cache::new(folder).trim(0)
}
