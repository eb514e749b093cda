//! Fitting the evaluation to games.

use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use super::cycle::Cycle;
use super::learner::{Learner, linear_start};
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::paths::{has_ending, is_same_file};
use crate::files::side::{SideFiles, TUNE};
use crate::files::weights::NETWORK_ENDING;
use crate::learn::fitted::curve_csv;
use crate::learn::tune::{check_plausible, tune};
use crate::report::{fit_page, loop_page};
use crate::settings::{Budget, DEFAULT_SEED, FitOptions};
use crate::store::sources::{Sources, refuse_mixture, variants_in};

/// The games to learn from.
#[derive(Clone, Debug)]
pub enum Games {
    /// Those of run folders, and of the variant named `only` where they hold several.
    Stored { folders: Vec<PathBuf>, only: Option<String> },
    /// Play, fit, test, keep a gain, and repeat. The games go in `work_dir`, or else beside the output.
    Played { variant: String, budget: Budget, work_dir: Option<PathBuf> },
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub games: Games,
    /// The weight file to write.
    pub out: PathBuf,
    /// Where to start: a file, which may be `out`, or `default`, `untuned` or `material`. Of a network, the linear
    /// weights under it are taken.
    pub weights: String,
    pub seed: u64,
    pub fit: FitOptions,
}

impl Settings {
    /// With the usual values for the rest.
    pub fn new(games: Games, out: impl Into<PathBuf>) -> Settings {
        Settings {
            games,
            out: out.into(),
            weights: "default".into(),
            seed: DEFAULT_SEED,
            fit: FitOptions::USUAL,
        }
    }
}

#[non_exhaustive]
pub struct Tuned {
    pub weights: Weights,
    pub page: PathBuf,
    pub trail: Trail,
}

/// Where to see how the weights came about.
pub enum Trail {
    /// How the one fit went, and the file of its loss curve.
    Fit { summary: String, curve: PathBuf },
    /// The folder of each generation's games, loss curve and test.
    Generations(PathBuf),
}

/// Tunes the weights, or continues to.
pub fn run(settings: &Settings, context: &Context) -> Result<Tuned> {
    settings.fit.validate()?;
    ensure!(
        !has_ending(&settings.out, NETWORK_ENDING),
        Settings,
        "{} would be taken for a network, which `symchess train` makes",
        settings.out.display()
    );
    context.install(|| match &settings.games {
        Games::Stored { folders, only } => fit_stored(settings, folders, only.as_deref(), context),
        Games::Played { variant, budget, work_dir } => {
            budget.validate("")?;
            let budget = Budget { test_games: budget.test_games.next_multiple_of(2), ..*budget };
            play_and_fit(settings, variant, budget, work_dir.as_deref(), context)
        }
    })
}

impl Settings {
    fn is_in_place(&self) -> bool {
        is_same_file(Path::new(&self.weights), &self.out)
    }

    /// The weights to start from are the one input that the output may replace.
    fn start(&self, variant: &Variant, inputs: &mut Inputs) -> Result<Weights> {
        let unguarded = &mut Inputs::default();
        linear_start(variant, &self.weights, if self.is_in_place() { unguarded } else { inputs })
    }
}

fn fit_stored(
    settings: &Settings,
    folders: &[PathBuf],
    only: Option<&str>,
    context: &Context,
) -> Result<Tuned> {
    let variants = variants_in(folders, only)?;
    refuse_mixture(&variants)?;
    let mut inputs = Inputs::default();
    inputs.add_runs(folders);
    let (sources, start) =
        (Sources::open(folders, &variants[0])?, settings.start(&variants[0], &mut inputs)?);
    let side = SideFiles::claim(&TUNE, &settings.out, &inputs)?;
    let recipe = format!("fitted from {} weights to {folders:?}, {}", settings.weights, settings.fit);
    let fitted = tune(&sources, &start, &start, &settings.fit, &recipe, context)?;
    check_plausible(&fitted.weights)?;
    side.out.write(fitted.weights.to_toml())?;
    side.tables[0].write(curve_csv(&fitted.curve)?)?;
    fit_page(&fitted)?.write_beside(&side)?;
    let trail = Trail::Fit { summary: fitted.timed_summary(), curve: side.tables[0].path().into() };
    Ok(Tuned { weights: fitted.weights, page: side.page.path().into(), trail })
}

fn play_and_fit(
    settings: &Settings,
    reference: &str,
    budget: Budget,
    work_dir: Option<&Path>,
    context: &Context,
) -> Result<Tuned> {
    let mut inputs = Inputs::default();
    let mut start = settings.start(&inputs.variant(reference, context)?, &mut inputs)?;
    let side = SideFiles::claim(&TUNE, &settings.out, &inputs)?;
    let folder = side.work_folder(work_dir)?;
    let cycle =
        Cycle { folder: &folder, budget, learner: Learner::Linear(settings.fit), seed: settings.seed };
    let lock = cycle.claim_folder()?;
    if settings.is_in_place() {
        start = cycle.start_behind(&lock, start)?;
    }
    let weights = cycle.run_in(&lock, &start, &settings.weights, context, |best, verdicts| {
        side.out.write(best.to_toml())?;
        loop_page(best, verdicts, &[])?.write_beside(&side)
    })?;
    if weights.values() == start.values() {
        context.warn(
            "No generation won its test, so the weights are those of the start. Give more --generations, \
             or more --games and another --out.",
        );
    }
    Ok(Tuned { weights, page: side.page.path().into(), trail: Trail::Generations(folder) })
}
