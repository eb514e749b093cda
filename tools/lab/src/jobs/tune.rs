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
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::NETWORK_ENDING;
use crate::learn::fitted::{NO_GENERATION_KEPT, curve_csv, no_gain};
use crate::learn::tune::{check_plausible, tune};
use crate::report::{fit_page, loop_page};
use crate::settings::flags::{ONLY_HELP, SEED_HELP};
use crate::settings::{Budget, DEFAULT_SEED, FitOptions};
use crate::store::sources::{Sources, refuse_mixture, variants_in};

#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).args(["folders", "variant"]))]
#[non_exhaustive]
pub struct Settings {
    /// Run folders to fit to
    #[arg(value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// In place of run folders, play games of this variant, fit to them and test the result, for several rounds
    #[arg(long, value_name = "V")]
    pub variant: Option<VariantSpec>,
    /// The weight file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[arg(long, help = ONLY_HELP, conflicts_with = "variant", value_name = "NAME")]
    pub only: Option<String>,
    /// Where to start: a weight file, which may be --out, or default, linear, untuned or material
    #[arg(long, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
    /// Rounds of playing, fitting and testing
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::DEFAULT.generations, value_name = "N")]
    pub generations: u32,
    /// Games to learn from in each round
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::DEFAULT.games, value_name = "N")]
    pub games: u32,
    /// Games against the previous weights in each round
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::DEFAULT.test_games, value_name = "N")]
    pub test_games: u32,
    /// Nodes a move
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::DEFAULT.nodes, value_name = "N")]
    pub nodes: u64,
    /// The folder for the games [default: the output's name, ending in .work]
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
    #[command(flatten)]
    pub fit: FitOptions,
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
    context.install(|| match &settings.variant {
        None => fit_stored(settings, context),
        Some(variant) => play_and_fit(settings, variant, context),
    })
}

impl Settings {
    fn budget(&self) -> Result<Budget> {
        let Settings { generations, games, test_games, nodes, .. } = *self;
        let budget = Budget { generations, games, test_games, nodes };
        budget.validate("").map(|()| Budget { test_games: test_games.next_multiple_of(2), ..budget })
    }

    fn is_in_place(&self) -> bool {
        is_same_file(Path::new(&self.weights), &self.out)
    }

    /// The weights to start from are the one input that the output may replace.
    fn start(&self, variant: &Variant, inputs: &mut Inputs) -> Result<Weights> {
        let unguarded = &mut Inputs::default();
        linear_start(variant, &self.weights, if self.is_in_place() { unguarded } else { inputs })
    }
}

fn fit_stored(settings: &Settings, context: &Context) -> Result<Tuned> {
    let folders = &settings.folders;
    let variants = variants_in(folders, settings.only.as_deref())?;
    refuse_mixture(&variants)?;
    let mut inputs = Inputs::default();
    inputs.add_runs(folders);
    let (sources, start) =
        (Sources::open(folders, &variants[0])?, settings.start(&variants[0], &mut inputs)?);
    let side = SideFiles::claim(&TUNE, &settings.out, &inputs)?;
    let recipe = format!("fitted from {} weights to {folders:?}, {}", settings.weights, settings.fit);
    let fitted = tune(&sources, &start, &start, &settings.fit, &recipe, context)?;
    check_plausible(&fitted.weights)?;
    if !fitted.has_gained {
        context.warn(no_gain("the evaluation", "untuned"));
    }
    side.out.write(fitted.weights.to_toml())?;
    side.tables[0].write(curve_csv(&fitted.curve)?)?;
    fit_page(&fitted)?.write_beside(&side)?;
    let trail = Trail::Fit { summary: fitted.timed_summary(), curve: side.tables[0].path().into() };
    Ok(Tuned { weights: fitted.weights, page: side.page.path().into(), trail })
}

fn play_and_fit(settings: &Settings, variant: &VariantSpec, context: &Context) -> Result<Tuned> {
    let (budget, mut inputs) = (settings.budget()?, Inputs::default());
    let mut start = settings.start(&inputs.variant(variant, context)?, &mut inputs)?;
    let side = SideFiles::claim(&TUNE, &settings.out, &inputs)?;
    let folder = side.work_folder(settings.work_dir.as_deref())?;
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
        context.warn(NO_GENERATION_KEPT);
    }
    Ok(Tuned { weights, page: side.page.path().into(), trail: Trail::Generations(folder) })
}
