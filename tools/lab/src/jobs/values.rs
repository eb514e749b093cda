//! Measuring what the pieces are worth.

use std::path::PathBuf;

use symchess_core::Variant;

use crate::context::Context;
use crate::error::Result;
use crate::files::cells::{cell, to_csv};
use crate::files::guard::Inputs;
use crate::files::side::{ODDS_COLUMNS, PHASE_COLUMNS, SideFiles, VALUES};
use crate::learn::values::odds::Odds;
pub use crate::learn::values::odds::OddsScore;
use crate::learn::values::regression::Fits;
use crate::learn::values::{Value, without_veterans};
use crate::report::values_page;
use crate::settings::DEFAULT_SEED;
use crate::settings::limits::{NODES, within};
use crate::store::sources::{Sources, refuse_mixture, variants_in};

#[derive(Clone, Debug)]
pub enum Method {
    /// On the games of run folders, and of the variant named `only` where they hold several.
    Regression { folders: Vec<PathBuf>, only: Option<String> },
    /// By playing at material odds.
    Odds(OddsSettings),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OddsSettings {
    /// A name or a file, with any switches.
    pub variant: String,
    /// For each imbalance against each number of pawns.
    pub games: u32,
    pub nodes: u64,
    /// A file, `default`, `untuned` or `material`.
    pub weights: String,
    /// Where the games go, if not beside the output.
    pub work_dir: Option<PathBuf>,
}

impl OddsSettings {
    /// With the usual values for the rest.
    pub fn new(variant: &str) -> OddsSettings {
        OddsSettings {
            variant: variant.into(),
            games: 2000,
            nodes: 1000,
            weights: "default".into(),
            work_dir: None,
        }
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub method: Method,
    /// The CSV file to write.
    pub out: PathBuf,
    /// How often the games are resampled for the intervals.
    pub resamples: u32,
    pub seed: u64,
}

impl Settings {
    pub const USUAL_RESAMPLES: u32 = 399;

    /// With the usual values for the rest.
    pub fn new(method: Method, out: impl Into<PathBuf>) -> Settings {
        Settings { method, out: out.into(), resamples: Settings::USUAL_RESAMPLES, seed: DEFAULT_SEED }
    }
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
    context.install(|| match &settings.method {
        Method::Regression { folders, only } => by_regression(settings, folders, only.as_deref(), context),
        Method::Odds(odds) => by_odds(settings, odds, context),
    })
}

fn by_odds(settings: &Settings, odds: &OddsSettings, context: &Context) -> Result<Measured> {
    within("games", odds.games, 2..=1_000_000)?;
    within("nodes", odds.nodes, NODES)?;
    let mut inputs = Inputs::default();
    let variant = inputs.variant(&odds.variant, context)?;
    let weights = inputs.weights(&variant, &odds.weights)?;
    let side = SideFiles::claim(&VALUES, &settings.out, &inputs)?;
    let folder = &side.work_folder(odds.work_dir.as_deref())?;
    let OddsSettings { games, nodes, .. } = *odds;
    let (seed, resamples) = (settings.seed, settings.resamples as usize);
    let odds = Odds {
        folder,
        weights: &weights,
        origin: &odds.weights,
        games,
        nodes,
        seed,
        resamples,
        context,
        end: Default::default(),
    };
    let ((found, scores), fits) = (odds.measure()?, odds.regress()?);
    let values = found.values("the methods disagree", &[("by regression", fits.overall())]);
    let rows =
        scores.iter().map(|odds| (cell(variant.name()), &odds.imbalance, odds.results, odds.score.cells()));
    side.tables[1].write(to_csv(ODDS_COLUMNS, rows)?)?;
    save(
        Measured { values, phases: fits.by_phase(), scores, page: side.page.path().into() },
        "odds",
        &variant,
        &side,
    )
}

fn save(measured: Measured, method: &str, variant: &Variant, side: &SideFiles) -> Result<Measured> {
    let (name, Measured { values, phases, scores, .. }) = (&cell(variant.name()), &measured);
    let rows = values.iter().map(|value| (name, method, &value.piece, value.cells()));
    side.out.write(to_csv(&format!("variant method piece {}", Value::COLUMNS), rows)?)?;
    let rows = phases.iter().flat_map(|(phase, values)| {
        values.iter().map(move |value| (name, "regression", phase, &value.piece, value.cells()))
    });
    side.tables[0].write(to_csv(PHASE_COLUMNS, rows)?)?;
    values_page(variant, values, phases, scores)?.write_beside(side)?;
    Ok(measured)
}

fn by_regression(
    settings: &Settings,
    folders: &[PathBuf],
    only: Option<&str>,
    context: &Context,
) -> Result<Measured> {
    let mut variants = variants_in(folders, only)?;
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
        "regression",
        variant,
        &side,
    )
}
