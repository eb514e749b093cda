//! Measuring what the pieces are worth.

use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use super::learning::describe;
use super::learning::run::Request;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::ODDS_RUNS;
use crate::files::cells::{cell, to_csv};
use crate::files::guard::Inputs;
use crate::files::side::{ODDS_COLUMNS, PHASE_COLUMNS, SideFiles, VALUES};
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::to_bytes;
use crate::learn::values::features::Features;
use crate::learn::values::odds::Odds;
pub use crate::learn::values::odds::OddsScore;
use crate::learn::values::regression::Fits;
use crate::learn::values::{Value, without_veterans};
use crate::report::values_page;
use crate::settings::DEFAULT_SEED;
use crate::settings::effort::{Care, validate_learning};
use crate::settings::flags::{LEARNING_HELP, ONLY_HELP, SEED_HELP, WEIGHTS_HELP};
use crate::settings::limits::{NODES, within};
use crate::store::networks;
use crate::store::sources::{Sources, refuse_mixture, variants_in};

/// About how many runs of `--games` the odds take, for the budget of the learning.
const RUNS: u64 = 4;

#[derive(Clone, Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).args(["folders", "variant"]))]
#[non_exhaustive]
pub struct Settings {
    /// Run folders for a regression
    #[arg(value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// In place of run folders, play this variant at material odds
    #[arg(long, value_name = "V")]
    pub variant: Option<VariantSpec>,
    /// The CSV file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    #[arg(long, help = ONLY_HELP, conflicts_with = "variant", value_name = "NAME")]
    pub only: Option<String>,
    /// How often the games are resampled for the intervals
    #[arg(long, default_value_t = 399, value_name = "N")]
    pub resamples: u32,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
    /// The games for each handicap, such as a knight against two pawns
    #[arg(
        long,
        help_heading = "With --variant",
        conflicts_with = "folders",
        default_value_t = 2000,
        value_name = "N"
    )]
    pub games: u32,
    /// Nodes a move
    #[arg(
        long,
        help_heading = "With --variant",
        conflicts_with = "folders",
        default_value_t = 1000,
        value_name = "N"
    )]
    pub nodes: u64,
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", help = LEARNING_HELP, value_name = "PLIES")]
    pub learning: Option<u64>,
    /// The folder for the games [default: the output's name, ending in .work]
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", value_name = "DIR")]
    pub work_dir: Option<PathBuf>,
}

#[non_exhaustive]
pub struct Measured {
    /// By the method that was asked for.
    pub values: Vec<Value>,
    /// By regression, under each phase's name. With odds, the first is `all` and is over whole games.
    pub phases: Vec<(&'static str, Vec<Value>)>,
    /// At odds, how each imbalance scored against each number of pawns.
    pub scores: Vec<OddsScore>,
    pub page: PathBuf,
}

/// Measures the values, or continues to.
pub fn run(settings: &Settings, context: &Context) -> Result<Measured> {
    within("resamples", settings.resamples, 39..=100_000)?;
    context.install(|| match &settings.variant {
        None => by_regression(settings, context),
        Some(variant) => by_odds(settings, variant, context),
    })
}

/// Work that was begun keeps its network, and is refused by its runs if other settings are given.
fn default_weights(
    settings: &Settings,
    variant: &Variant,
    folder: &Path,
    context: &Context,
) -> Result<Weights> {
    let is_begun = folder.join(ODDS_RUNS).exists();
    if let (true, None, Ok(Some(mut kept))) =
        (is_begun, settings.learning, networks::kept(folder, (0, variant), 1))
    {
        return Ok(kept.swap_remove(0));
    }
    let usual = Care::for_run(settings.nodes.saturating_mul(RUNS * u64::from(settings.games))).plies;
    let request =
        Request { asked: settings.learning, usual, replicates: None, begun: is_begun.then_some(None) };
    let learning = request.settle_for([variant]);
    let mut weights = [learning.provisional(variant, Some(1))];
    learning.finish(&mut weights, &[0], None, context)?;
    if !is_begun {
        // A call that was stopped before its first game may have left another.
        networks::replace(folder, 0, &to_bytes(&weights[0][0]))?;
    }
    Ok(weights[0].swap_remove(0))
}

fn by_odds(settings: &Settings, variant: &VariantSpec, context: &Context) -> Result<Measured> {
    within("games", settings.games, 2..=1_000_000)?;
    within("nodes", settings.nodes, NODES)?;
    let mut inputs = Inputs::default();
    let variant = inputs.variant(variant, context)?;
    validate_learning(settings.learning, settings.weights == "default")?;
    ensure!(
        Features::can_be_valued(&variant),
        Data,
        "values are measured in pawns, so {} needs pawns and another piece besides the king",
        variant.name()
    );
    let mut weights = inputs.weights(&variant, &settings.weights)?;
    let side = SideFiles::claim(&VALUES, &settings.out, &inputs)?;
    let folder = &side.work_folder(settings.work_dir.as_deref())?;
    if settings.weights == "default" {
        weights = default_weights(settings, &variant, folder, context)?;
    }
    let Settings { games, nodes, .. } = *settings;
    let (seed, resamples) = (settings.seed, settings.resamples as usize);
    let odds = Odds {
        folder,
        weights: &weights,
        origin: &settings.weights,
        games,
        nodes,
        seed,
        resamples,
        context,
        end: Default::default(),
    };
    let (found, fits) = (odds.measure()?, odds.regress()?);
    let mut phases = fits.by_phase();
    let (method, values, scores) = match found {
        Some((found, scores)) => {
            ("odds", found.values("the methods disagree", &[("by regression", fits.overall())]), scores)
        }
        None => {
            context.note("The armies differ too much to give odds, so the values come from a regression.");
            ("regression", phases.remove(0).1, Vec::new())
        }
    };
    let rows =
        scores.iter().map(|odds| (cell(variant.name()), &odds.imbalance, odds.results, odds.score.cells()));
    side.tables[1].write(to_csv(ODDS_COLUMNS, rows)?)?;
    save(
        Measured { values, phases, scores, page: side.page.path().into() },
        (method, Some(describe(&weights))),
        &variant,
        &side,
    )
}

fn save(
    measured: Measured,
    (method, player): (&str, Option<String>),
    variant: &Variant,
    side: &SideFiles,
) -> Result<Measured> {
    let (name, Measured { values, phases, scores, .. }) = (&cell(variant.name()), &measured);
    let rows = values.iter().map(|value| (name, method, &value.piece, value.cells()));
    side.out.write(to_csv(&format!("variant method piece {}", Value::COLUMNS), rows)?)?;
    let rows = phases.iter().flat_map(|(phase, values)| {
        values.iter().map(move |value| (name, "regression", phase, &value.piece, value.cells()))
    });
    side.tables[0].write(to_csv(PHASE_COLUMNS, rows)?)?;
    values_page(variant, values, phases, scores, player)?.write_beside(side)?;
    Ok(measured)
}

fn by_regression(settings: &Settings, context: &Context) -> Result<Measured> {
    let folders = &settings.folders;
    let mut variants = variants_in(folders, settings.only.as_deref())?;
    // Games of the same variant without veterans are the control for their value, not a mixture.
    let controls: Vec<_> = variants.iter().filter_map(|variant| without_veterans(variant).ok()?).collect();
    variants.retain(|variant| !controls.iter().any(|control| control.same_rules(variant)));
    refuse_mixture(&variants)?;
    let (variant, present) = (&variants[0], variants_in(folders, None)?);
    let control =
        without_veterans(variant)?.filter(|control| present.iter().any(|other| other.same_rules(control)));
    let control = control.map(|control| Sources::open(folders, &control)).transpose()?;
    let sources = Sources::open(folders, variant)?;
    let mut inputs = Inputs::default();
    inputs.add_runs(folders);
    let side = SideFiles::claim(&VALUES, &settings.out, &inputs)?;
    let mut phases =
        Fits::of(&sources, control.as_ref(), settings.resamples as usize, settings.seed, context)?.by_phase();
    let values = phases.remove(0).1;
    save(
        Measured { values, phases, scores: Vec::new(), page: side.page.path().into() },
        ("regression", None),
        variant,
        &side,
    )
}
