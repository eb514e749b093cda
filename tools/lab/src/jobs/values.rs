//! Measuring what the pieces are worth.

use std::path::{Path, PathBuf};

use crate::context::Context;
use crate::error::Result;
use crate::files::guard::Inputs;
use crate::files::side::{SideFiles, VALUES};
use crate::learn::values::odds::Odds;
pub use crate::learn::values::odds::OddsScore;
use crate::learn::values::{self, Value, without_veterans};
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
    /// For each imbalance, and three times as many for the pawn and the minor pieces.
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
    /// The values over whole games, and then any by phase, each under its name.
    pub fits: Vec<(&'static str, Vec<Value>)>,
    /// At odds, how each imbalance scored.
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
    let (found, scores) = Odds {
        folder: &side.work_folder(odds.work_dir.as_deref(), &inputs)?,
        weights: &weights,
        origin: &odds.weights,
        games: odds.games,
        nodes: odds.nodes,
        seed: settings.seed,
        resamples: settings.resamples as usize,
        context,
    }
    .measure()?;
    let warnings: Vec<String> = scores.iter().filter_map(OddsScore::warning).collect();
    warnings.iter().for_each(|warning| context.warn(warning));
    values::write(&settings.out, &variant, "odds", &found)?;
    let fits = vec![("odds", found)];
    values_page(&variant, "games at material odds", &fits, &warnings)?.write_beside(&side)?;
    Ok(Measured { fits, scores, page: side.page })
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
    let out: &Path = &settings.out;
    let side = SideFiles::claim(&VALUES, out, &inputs)?;
    let fits =
        values::regression(&sources, control.as_ref(), settings.resamples as usize, settings.seed, context)?;
    values::write(out, variant, "regression", &fits[0].1)?;
    values::write_phases(&side.table, variant, &fits[1..])?;
    values_page(variant, "a regression of results on material", &fits, &[])?.write_beside(&side)?;
    Ok(Measured { fits, scores: Vec::new(), page: side.page })
}
