//! The sets of weights that an arm's games are spread over.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use crate::context::Context;
use crate::error::{At, Result, ensure};
use crate::files::guard::Inputs;
use crate::files::input::cannot_read;
use crate::files::output::Output;
use crate::files::paths::has_ending;
use crate::files::weights::{self, NETWORK_ENDING};
use crate::jobs::cycle::Cycle;
use crate::jobs::learner::Learner;
use crate::jobs::learning::run::Learning;
use crate::seed::replicate_seed;
use crate::settings::limits::REPLICATES;
use crate::settings::manifest::VariantEntry;
use crate::settings::{Budget, FitOptions};
use crate::store::journal::TUNING;

/// The sets that `--tune` makes.
pub const DEFAULT_TUNED: u32 = 4;

/// The sets that `origin` names: `wanted` of them, or all that there are.
pub fn load(
    variant: &Variant,
    origin: &str,
    learning: Learning,
    wanted: Option<u32>,
    inputs: &mut Inputs,
) -> Result<Vec<Weights>> {
    let mut sets = match origin {
        "default" => learning.provisional(variant, wanted),
        "network" => Weights::networks(variant),
        folder if !weights::is_named(folder) && Path::new(folder).is_dir() => {
            let (files, mut seen) = (weight_files(Path::new(folder))?, HashSet::new());
            let sets = files.iter().map(|file| inputs.weights(variant, &file.to_string_lossy()));
            // A copy is no further sample of the engine.
            let distinct =
                sets.filter(|set| set.as_ref().map_or(true, |set| seen.insert(weights::fingerprint(set))));
            distinct.take(wanted.unwrap_or(u32::MAX) as usize).collect::<Result<_>>()?
        }
        _ => Vec::new(),
    };
    if sets.is_empty() {
        sets.push(inputs.weights(variant, origin)?);
    }
    let wanted = wanted.map_or(sets.len(), |wanted| wanted as usize);
    ensure!(
        wanted <= sets.len(),
        Settings,
        "--replicates is {wanted}, but the {origin} weights of {} come to {}; the default weights with --learning make any number",
        variant.name(),
        sets.len()
    );
    sets.truncate(wanted);
    Ok(sets)
}

/// As `load`, for a run that may have been begun. Where it has more sets under the same name, another version
/// shipped those. Then as many are given, so that the run differs in its engine and not in its settings.
pub fn load_to_continue(
    variant: &Variant,
    origin: &str,
    learning: Learning,
    wanted: Option<u32>,
    stored: Option<&VariantEntry>,
    inputs: &mut Inputs,
) -> Result<Vec<Weights>> {
    let same_name = |stored: &&VariantEntry| stored.replicates().all(|set| set.origin == origin);
    let count = stored.filter(same_name).map_or(0, |stored| stored.weights.len());
    if !weights::is_named(origin) || count == 0 || wanted.is_some_and(|wanted| wanted as usize != count) {
        return load(variant, origin, learning, wanted, inputs);
    }
    let mut sets = load(variant, origin, learning, None, inputs)?;
    sets.resize(if wanted.is_some() { count } else { count.max(sets.len()) }, sets[0].clone());
    Ok(sets)
}

/// Copies would agree, and so vouch for each other.
pub fn are_distinct(sets: &[Weights]) -> bool {
    sets.iter().map(weights::fingerprint).collect::<HashSet<_>>().len() == sets.len()
}

/// In the order of their names.
fn weight_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).at(|| cannot_read(folder))?.flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        paths.filter(|path| has_ending(path, "toml") || has_ending(path, NETWORK_ENDING)).collect();
    files.sort();
    ensure!(
        REPLICATES.contains(&(files.len() as u32)),
        Data,
        "{} must hold from 1 to {} weight files, each ending in .toml or .{NETWORK_ENDING}",
        folder.display(),
        REPLICATES.end()
    );
    Ok(files)
}

/// Tuning within a run folder.
pub struct Tuning<'a> {
    pub run_folder: &'a Path,
    pub budget: Budget,
    pub seed: u64,
}

impl Tuning<'_> {
    fn file(&self, variant: usize, replicate: usize) -> PathBuf {
        let suffix = if replicate == 0 { String::new() } else { format!("-{}", replicate + 1) };
        self.run_folder.join(TUNING).join(format!("{}{suffix}.toml", variant + 1))
    }

    /// Tunes each variant's replicates from what they are now, each on games of its own.
    pub fn run(
        &self,
        weights: &mut [Vec<Weights>],
        origins: &[&str],
        inputs: &Inputs,
        context: &Context,
    ) -> Result<()> {
        let places: Vec<_> =
            (0..weights.len()).flat_map(|v| (0..weights[v].len()).map(move |r| (v, r))).collect();
        places.iter().try_for_each(|&(variant, replicate)| {
            Output::open(&self.file(variant, replicate), inputs).map(drop)
        })?;
        for (variant, replicate) in places {
            let (file, sets) = (self.file(variant, replicate), &mut weights[variant]);
            if sets.len() > 1 {
                context.note(format!(
                    "Tuning replicate {} of {} for {}",
                    replicate + 1,
                    sets.len(),
                    sets[0].variant().name()
                ));
            }
            let seed = replicate_seed(self.seed, replicate);
            let cycle = Cycle {
                folder: &file.with_extension(""),
                budget: self.budget,
                learner: Learner::Linear(FitOptions::DEFAULT),
                seed,
            };
            sets[replicate] = cycle.run(&sets[replicate], origins[variant], context, |_, _| Ok(()))?;
            Output::open(&file, inputs)?.write(sets[replicate].to_toml())?;
        }
        Ok(())
    }
}
