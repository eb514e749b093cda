//! Training a network.

use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use super::cycle::Cycle;
use super::learner::Learner;
use super::tune::Trail;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::paths::has_ending;
use crate::files::side::{SideFiles, TRAIN};
use crate::files::weights::{self, NETWORK_ENDING};
use crate::learn::fitted::{Fit, curve_csv, read_curve};
use crate::learn::train::{train, with_idle_network};
use crate::report::{fit_page, loop_page};
use crate::seed::stage_seed;
use crate::settings::{Budget, DEFAULT_SEED, FitOptions, TrainOptions};
use crate::store::sources::{Sources, refuse_mixture, variants_in};

/// Within the work folder.
const LINEAR: &str = "linear";
/// Keeps the games that tune the linear weights apart from every generation's.
const LINEAR_STREAM: u32 = 1 << 23;

/// Games that the job plays itself: it plays, trains, tests, keeps a gain, and repeats.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Play {
    /// A name or a file, with any switches.
    pub variant: String,
    pub budget: Budget,
    /// Without one, the games go beside the output.
    pub work_dir: Option<PathBuf>,
}

impl Play {
    pub const USUAL_BUDGET: Budget = Budget { generations: 3, games: 20_000, test_games: 2000, nodes: 400 };

    /// With the usual values for the rest.
    pub fn new(variant: &str) -> Play {
        Play { variant: variant.into(), budget: Play::USUAL_BUDGET, work_dir: None }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Run folders to learn from. Give these, or `play`, or both.
    pub folders: Vec<PathBuf>,
    /// Without `play`, the variant to use where the folders hold several.
    pub only: Option<String>,
    pub play: Option<Play>,
    /// The network file to write, whose name must end in `.safetensors`.
    pub out: PathBuf,
    /// Where to start: a network, or linear weights for a new one to add to.
    pub weights: String,
    pub seed: u64,
    pub options: TrainOptions,
}

impl Settings {
    /// With no games yet, and the usual values for the rest.
    pub fn new(out: impl Into<PathBuf>) -> Settings {
        Settings {
            folders: Vec::new(),
            only: None,
            play: None,
            out: out.into(),
            weights: "default".into(),
            seed: DEFAULT_SEED,
            options: TrainOptions::USUAL,
        }
    }
}

#[non_exhaustive]
pub struct Trained {
    pub weights: Weights,
    pub page: PathBuf,
    pub trail: Trail,
}

/// Trains the network, or continues to.
pub fn run(settings: &Settings, context: &Context) -> Result<Trained> {
    settings.options.validate()?;
    ensure!(
        has_ending(&settings.out, NETWORK_ENDING),
        Settings,
        "a network is known by its name, so {} must end in .{NETWORK_ENDING}",
        settings.out.display()
    );
    let mut inputs = Inputs::default();
    inputs.add_runs(&settings.folders);
    let variant = match &settings.play {
        Some(play) => play.budget.validate("").and_then(|()| inputs.variant(&play.variant, context))?,
        None => only_variant(settings)?,
    };
    let start = inputs.weights(&variant, &settings.weights)?;
    let side = SideFiles::claim(&TRAIN, &settings.out, &inputs)?;
    let (weights, trail) = context.install(|| match &settings.play {
        Some(play) => {
            let folder = side.work_folder(play.work_dir.as_deref())?;
            let weights = play_and_train(settings, play.budget, &start, &folder, &side, context)?;
            Ok((weights, Trail::Generations(folder)))
        }
        None => {
            let fit = train_stored(settings, &start, &side, context)?;
            let trail = Trail::Fit { summary: fit.timed_summary(), curve: side.tables[0].path().into() };
            Ok((fit.weights, trail))
        }
    })?;
    Ok(Trained { weights, page: side.page.path().into(), trail })
}

fn only_variant(settings: &Settings) -> Result<Variant> {
    let mut variants = variants_in(&settings.folders, settings.only.as_deref())?;
    refuse_mixture(&variants)?;
    Ok(variants.swap_remove(0))
}

fn train_stored(settings: &Settings, start: &Weights, side: &SideFiles, context: &Context) -> Result<Fit> {
    let sources = Sources::open(&settings.folders, start.variant())?;
    if settings.weights != "untuned" && is_untuned(start) {
        context.warn(
            "The network starts from untuned weights. Fit some to the same games with `symchess tune`, and give \
             them as --weights.",
        );
    }
    let fit = train(&sources, start, &settings.options, settings.seed, context)?;
    if fit.curve.iter().all(|losses| losses[1] >= fit.curve[0][1]) {
        context.warn(
            "No pass lowered the validation loss, so the network evaluates as its start did. If that was trained \
             on some of these games, start from the linear weights instead.",
        );
    }
    side.out.write(weights::to_bytes(&fit.weights))?;
    side.tables[0].write(curve_csv(&fit.curve)?)?;
    fit_page(&fit)?.write_beside(side)?;
    Ok(fit)
}

fn play_and_train(
    settings: &Settings,
    budget: Budget,
    start: &Weights,
    folder: &Path,
    side: &SideFiles,
    context: &Context,
) -> Result<Weights> {
    let Settings { options, seed, ref folders, .. } = *settings;
    if !folders.is_empty() {
        let name = start.variant().name();
        let has_games = variants_in(folders, None)?.iter().any(|known| known.same_rules(start.variant()));
        ensure!(has_games, Data, "the folders have no games of {name}");
    }
    let budget = Budget { test_games: budget.test_games.next_multiple_of(2), ..budget };
    let cycle = Cycle { folder, budget, learner: Learner::Network(options, folders), seed };
    let lock = cycle.claim_folder()?;
    let start = with_own_linear_weights(start, settings, budget, folder, context)?;
    let as_network =
        |best: &Weights| if best.has_network() { best.clone() } else { with_idle_network(best, &options) };
    let best = cycle.run_in(&lock, &start, &settings.weights, context, |best, verdicts| {
        let curves = (1..=verdicts.len() as u32).map(|generation| read_curve(&cycle.curve(generation)));
        let (best, curves) = (as_network(best), curves.collect::<Result<Vec<_>>>()?);
        side.out.write(weights::to_bytes(&best))?;
        curves.last().map_or(Ok(()), |curve| side.tables[0].write(curve_csv(curve)?))?;
        loop_page(&best, verdicts, &curves)?.write_beside(side)
    })?;
    if weights::fingerprint(&best) == weights::fingerprint(&start) {
        context.warn(
            "No generation won its test, so the network evaluates as its start did. Give more --generations, \
             or more --games and another --out.",
        );
    }
    Ok(as_network(&best))
}

fn is_untuned(weights: &Weights) -> bool {
    !weights.has_network() && weights.values() == Weights::untuned(weights.variant()).values()
}

/// Linear weights learn from far fewer games than a network, so any that are not yet the variant's own
/// are tuned first, as `tune` would.
fn with_own_linear_weights(
    start: &Weights,
    settings: &Settings,
    budget: Budget,
    folder: &Path,
    context: &Context,
) -> Result<Weights> {
    let is_own = start.borrowed_from().is_none() && settings.weights != "material" && !is_untuned(start);
    if start.has_network() || is_own {
        return Ok(start.clone());
    }
    context.note(format!(
        "The linear weights are not tuned for {}, so that comes first.",
        start.variant().name()
    ));
    let usual = Budget::USUAL;
    let budget =
        Budget::new(usual.generations, usual.games.min(budget.games), usual.nodes.min(3 * budget.nodes));
    let (learner, seed) = (Learner::Linear(FitOptions::USUAL), stage_seed(settings.seed, LINEAR_STREAM));
    Cycle { folder: &folder.join(LINEAR), budget, learner, seed }.run(
        start,
        &settings.weights,
        context,
        |_, _| Ok(()),
    )
}
