//! Annotating the games of a PGN file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use symchess_core::Variant;
use symchess_core::pgn::PgnGame;
use symchess_search::{Analyst, Signals, Weights};

use super::learning::{describe, weights_to_play};
use crate::context::Context;
use crate::error::{Result, bail, ensure};
use crate::files::guard::Inputs;
use crate::files::input::{Purpose, Reading, encoding, for_each_pgn};
use crate::files::output::{Output, Replacement};
use crate::files::tables::{variants_in, with_tables};
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::is_named;
use crate::play::annotation::record;
use crate::settings::flags::{TABLES_HELP, WEIGHTS_HELP};
use crate::settings::limits::{NODES, within};

const DEFAULT_NODES: u64 = 100_000;
const GAMES_FOR_A_THREAD: usize = 4;
/// The variants whose weights and tables are kept for later games.
const KEPT_VARIANTS: usize = 8;

/// The command also analyses one position with these, when it is given no file.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// Games to write back with scores, marked mistakes and better lines
    #[arg(value_name = "FILE.pgn")]
    pub file: Option<PathBuf>,
    /// A built-in name, a TOML file or FILE.ini:NAME, with any +key=value switches [default: russian, or what a game's tag says]
    #[arg(long, value_name = "V")]
    pub variant: Option<VariantSpec>,
    /// The encoding of the PGN, such as windows-1252 [default: UTF-8, or what a BOM says]
    #[arg(long, requires = "file", value_name = "NAME")]
    pub encoding: Option<String>,
    /// Nodes for a position [default: 1000000, or 100000 for each of a game]
    #[arg(long, value_parser = clap::value_parser!(u64).range(NODES), value_name = "N")]
    pub nodes: Option<u64>,
    /// A file for the games [default: standard output]
    #[arg(long, requires = "file", value_name = "FILE")]
    pub out: Option<PathBuf>,
    #[arg(long, help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help = TABLES_HELP, value_name = "DIR")]
    pub tables: Option<PathBuf>,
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
    let Some(file) = &settings.file else { bail!(Settings, "no file is given") };
    let nodes = settings.nodes.unwrap_or(DEFAULT_NODES);
    within("nodes", nodes, NODES)?;
    let mut inputs = Inputs::default();
    inputs.add(file);
    let variant = inputs.variant(settings.variant.clone().unwrap_or("chess".into()), context)?;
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
        let review = |(read, weights)| annotate(read, &weights, nodes, context, || progress.step(""));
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
    for_each_pgn(reading, file, context, |read| {
        let read = match read {
            Ok(read) => read,
            Err(error) => {
                context.warn(format!("{}, {error}", file.display()));
                done.left_out += 1;
                return Ok(());
            }
        };
        match equipment.weights(read.game.start().variant()) {
            Ok(weights) => batch.push((read, weights)),
            Err(cause) => {
                context.warn(format!("{}, line {}: {cause}", file.display(), read.line));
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
    ensure!(done.games > 0, Data, "{} holds no game that can be analysed", file.display());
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
            known.push(with_tables(choose_weights(variant, settings, &mut inputs, context)?, tables)?);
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
        let bare = choose_weights(variant, self.settings, &mut self.inputs, self.context)?;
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

fn choose_weights(
    variant: &Variant,
    settings: &Settings,
    inputs: &mut Inputs,
    context: &Context,
) -> Result<Weights> {
    let weights = weights_to_play(variant, &settings.weights, inputs, context)?;
    context.note(describe(&weights));
    Ok(weights)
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
