//! Annotating the games of a PGN file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use symchess_core::Variant;
use symchess_core::pgn::PgnGame;
use symchess_search::{Analyst, Signals, Weights};

use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::input::{Purpose, Reading, encoding, for_each_pgn};
use crate::files::output::{Output, Replacement};
use crate::files::tables::{variants_in, with_tables};
use crate::files::weights::is_named;
use crate::play::annotation::record;
use crate::settings::limits::{NODES, within};

const GAMES_FOR_A_THREAD: usize = 4;
/// The variants whose weights and tables are kept for later games.
const KEPT_VARIANTS: usize = 8;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub file: PathBuf,
    /// Without one, each game is of the built-in variant that its tag names, or else of chess.
    pub variant: Option<String>,
    /// That of the file, such as `windows-1252`. Without one it is UTF-8, or what a BOM says.
    pub encoding: Option<String>,
    pub weights: String,
    pub tables: Option<PathBuf>,
    /// For each position.
    pub nodes: u64,
    /// A file for the games.
    pub out: Option<PathBuf>,
}

impl Settings {
    pub const USUAL_NODES: u64 = 100_000;

    pub fn new(file: impl Into<PathBuf>) -> Settings {
        let (file, weights) = (file.into(), "default".into());
        Settings {
            file,
            variant: None,
            encoding: None,
            weights,
            tables: None,
            nodes: Settings::USUAL_NODES,
            out: None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Analysed {
    pub games: usize,
    /// Games that could not be read, or that the weights do not fit. Each has had a warning.
    pub left_out: usize,
}

/// Writes the games to `out`, or without one hands each game's text to `show`, in the file's order.
pub fn run(settings: &Settings, context: &Context, mut show: impl FnMut(&str)) -> Result<Analysed> {
    within("nodes", settings.nodes, NODES)?;
    let mut inputs = Inputs::default();
    inputs.add(&settings.file);
    let variant = inputs.variant(settings.variant.as_deref().unwrap_or("chess"), context)?;
    if !is_named(&settings.weights) {
        inputs.add(Path::new(&settings.weights));
    }
    let output = settings.out.as_deref().map(|path| Output::open(path, &inputs)).transpose()?;
    let mut out = output.as_ref().map(Output::begin).transpose()?;

    let follows_tags = settings.variant.is_none();
    let encoding = encoding(settings.encoding.as_deref())?;
    let reading = Reading { variant: &variant, follows_tags, encoding, purpose: Purpose::Review };
    let mut equipment = Equipment::new(settings, &variant, inputs, context)?;

    let (pool, mut done) = (context.pool()?, Analysed::default());
    // Read in one pass, which a pipe needs, so the total is known only for the batch at hand.
    let mut flush = |batch: Vec<(PgnGame, Weights)>, before: usize| {
        let plies = batch.iter().map(|(read, _)| read.game.moves().len() as u64 + 1).sum();
        let progress =
            context.progress(&format!("games {} to {}", before + 1, before + batch.len()), 0, plies);
        let review =
            |(read, weights)| annotate(read, &weights, settings.nodes, context, || progress.step(""));
        let texts: Result<Vec<String>> = pool.install(|| batch.into_par_iter().map(review).collect());
        drop(progress);
        texts?.iter().try_for_each(|text| match &mut out {
            Some(file) => file.write(text.as_bytes()),
            None => {
                show(text);
                Ok(())
            }
        })
    };
    let mut batch = Vec::new();
    for_each_pgn(reading, &settings.file, context, |read| {
        let read = match read {
            Ok(read) => read,
            Err(error) => {
                context.warn(format!("{}, {error}", settings.file.display()));
                done.left_out += 1;
                return Ok(());
            }
        };
        match equipment.weights(read.game.start().variant()) {
            Ok(weights) => batch.push((read, weights)),
            Err(cause) => {
                context.warn(format!("{}, line {}: {cause}", settings.file.display(), read.line));
                done.left_out += 1;
                return Ok(());
            }
        }
        done.games += 1;
        let full = batch.len();
        if full == GAMES_FOR_A_THREAD * context.threads() {
            flush(std::mem::take(&mut batch), done.games - full)?;
        }
        Ok(())
    })?;
    ensure!(done.games > 0, Data, "{} holds no game that can be analysed", settings.file.display());
    let before = done.games - batch.len();
    flush(batch, before)?;
    out.map_or(Ok(()), Replacement::commit)?;
    Ok(done)
}

/// The weights and the tables of each variant that the games are of.
struct Equipment<'a> {
    settings: &'a Settings,
    inputs: Inputs,
    context: &'a Context,
    known: Vec<Weights>,
}

impl<'a> Equipment<'a> {
    /// Fails where it is plain already that no game could use them.
    fn new(
        settings: &'a Settings,
        variant: &Variant,
        mut inputs: Inputs,
        context: &'a Context,
    ) -> Result<Self> {
        let (mut known, tables) = (Vec::new(), settings.tables.as_deref());
        if settings.variant.is_some() {
            known.push(with_tables(inputs.weights(variant, &settings.weights)?, tables)?);
        } else if !is_named(&settings.weights) && !Path::new(&settings.weights).is_file() {
            inputs.weights(variant, &settings.weights)?;
        }
        if let Some(root) = tables {
            let has_any = variants_in(root)?.next().is_some();
            ensure!(has_any, Data, "{} has no tables; `symchess endgame build` makes them", root.display());
        }
        Ok(Equipment { settings, inputs, context, known })
    }

    /// A variant that cannot use the tables is searched without them.
    fn weights(&mut self, variant: &Variant) -> Result<Weights> {
        if let Some(known) = self.known.iter().find(|known| known.variant().same_rules(variant)) {
            return Ok(known.clone());
        }
        let bare = self.inputs.weights(variant, &self.settings.weights)?;
        let weights = with_tables(bare.clone(), self.settings.tables.as_deref()).unwrap_or_else(|cause| {
            self.context
                .warn(format!("the games of {} are analysed without tables: {cause}", variant.name()));
            bare
        });
        self.known.truncate(KEPT_VARIANTS - 1);
        self.known.push(weights.clone());
        Ok(weights)
    }
}

fn annotate(
    mut read: PgnGame,
    weights: &Weights,
    nodes: u64,
    context: &Context,
    step: impl Fn(),
) -> Result<String> {
    let signals = Arc::<Signals>::default();
    Analyst::new(weights, signals.clone())?.review(&read.game, nodes, |finding| {
        record(finding, &mut read.notes);
        step();
        if context.is_cancelled() {
            signals.stop();
        }
    });
    ensure!(!context.is_cancelled(), Cancelled, "interrupted");
    Ok(read.to_pgn())
}
