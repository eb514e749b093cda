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
use crate::seed::replicate_seed;
use crate::settings::limits::REPLICATES;
use crate::settings::{Budget, FitOptions};
use crate::store::journal::TUNING;

/// As many as are shipped, so that a tuned variant is measured as precisely as a shipped one.
pub const DEFAULT_TUNED: u32 = 4;

/// Each variant's sets, by its origin. `default` means networks only if every variant then has them,
/// since a network on one side alone would fake a difference.
pub fn load_all(
    variants: &[Variant],
    origins: &[&str],
    wanted: Option<u32>,
    inputs: &mut Inputs,
) -> Result<Vec<Vec<Weights>>> {
    let mut load_all = |networks| {
        let each = variants.iter().zip(origins);
        each.map(|(variant, origin)| load(variant, origin, networks, wanted, inputs))
            .collect::<Result<Vec<_>>>()
    };
    let strongest = load_all(true)?;
    if strongest.iter().flatten().all(Weights::has_network) { Ok(strongest) } else { load_all(false) }
}

/// The sets that `origin` names: `wanted` of them, or all that there are.
pub fn load(
    variant: &Variant,
    origin: &str,
    prefers_networks: bool,
    wanted: Option<u32>,
    inputs: &mut Inputs,
) -> Result<Vec<Weights>> {
    let linear = || {
        let sets = if wanted == Some(1) { Vec::new() } else { Weights::replicates(variant) };
        if sets.is_empty() { vec![Weights::starting(variant)] } else { sets }
    };
    let mut sets = match origin {
        "default" => (prefers_networks.then(|| Weights::networks(variant)))
            .filter(|networks| networks.len() >= wanted.unwrap_or(1) as usize)
            .unwrap_or_else(linear),
        "linear" => linear(),
        "network" => Weights::networks(variant),
        folder if !weights::is_named(folder) && Path::new(folder).is_dir() => {
            let files =
                weight_files(Path::new(folder))?.into_iter().take(wanted.unwrap_or(u32::MAX) as usize);
            files.map(|file| inputs.weights(variant, &file.to_string_lossy())).collect::<Result<_>>()?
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
        "--replicates is {wanted}, but the {origin} weights of {} come to {}; --tune makes any number of linear ones",
        variant.name(),
        sets.len()
    );
    sets.truncate(wanted);
    // Copies would agree, and so vouch for each other.
    let distinct: HashSet<String> = sets.iter().map(weights::fingerprint).collect();
    ensure!(distinct.len() == sets.len(), Data, "two of the weight files in {origin} hold the same weights");
    Ok(sets)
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
