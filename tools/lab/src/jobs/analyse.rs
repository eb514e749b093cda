//! Annotating the games of a PGN file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use symchess_core::pgn::{self, Notes, PgnGame, Variation};
use symchess_search::{Analyst, Finding, Mark, Signals, Weights};

use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::input::{Purpose, for_each_pgn};
use crate::files::output::{Output, Replacement};
use crate::files::tables::with_tables;
use crate::files::weights::is_named;
use crate::settings::limits::{NODES, within};

const GAMES_FOR_A_THREAD: usize = 4;
const LONGEST_BETTER_LINE: usize = 8;
/// The glyphs that judge a move, of which a move has one at most.
const MOVE_GLYPHS: std::ops::RangeInclusive<u8> = 1..=6;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub file: PathBuf,
    /// Without one, each game is of the built-in variant that its tag names, or else of chess.
    pub variant: Option<String>,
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
        Settings { file, variant: None, weights, tables: None, nodes: Settings::USUAL_NODES, out: None }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Analysed {
    pub games: usize,
    /// Games that could not be read. Each has had a warning.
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
    let (mut batch, mut last) = (Vec::new(), None::<Weights>);
    let purpose = Purpose::Review { follows_tags: settings.variant.is_none() };
    for_each_pgn(&variant, &settings.file, purpose, context, |read| {
        let read = match read {
            Ok(read) => read,
            Err(error) => {
                context.warn(format!("{}, {error}", settings.file.display()));
                done.left_out += 1;
                return Ok(());
            }
        };
        let variant = read.game.start().variant();
        let weights = match last.take().filter(|weights| weights.variant().same_rules(variant)) {
            Some(weights) => weights,
            None => with_tables(inputs.weights(variant, &settings.weights)?, settings.tables.as_deref())?,
        };
        batch.push((read, last.insert(weights).clone()));
        done.games += 1;
        let full = batch.len();
        if full == GAMES_FOR_A_THREAD * context.threads() {
            flush(std::mem::take(&mut batch), done.games - full)?;
        }
        Ok(())
    })?;
    ensure!(done.games > 0, Data, "{} holds no game that can be read", settings.file.display());
    let before = done.games - batch.len();
    flush(batch, before)?;
    out.map_or(Ok(()), Replacement::commit)?;
    Ok(done)
}

fn annotate(
    read: PgnGame,
    weights: &Weights,
    nodes: u64,
    context: &Context,
    step: impl Fn(),
) -> Result<String> {
    let PgnGame { game, mut notes, result, tags, .. } = read;
    let signals = Arc::<Signals>::default();
    Analyst::new(weights, signals.clone())?.review(&game, nodes, |finding| {
        record(finding, &mut notes);
        step();
        if context.is_cancelled() {
            signals.stop();
        }
    });
    ensure!(!context.is_cancelled(), Cancelled, "interrupted");
    let tags = tags.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    Ok(pgn::write_with_notes(&game, result, &tags.collect::<Vec<_>>(), &notes))
}

fn verdict(mark: Mark, better: &str) -> String {
    format!("{mark:?}. {better} was better.")
}

/// Removes what an earlier analysis said of a move, unless someone has since added to its line.
fn withdraw_verdict(notes: &mut Notes) {
    let Notes { glyphs, comments, variations, .. } = notes;
    let is_score = |text: &String| text.starts_with("[%eval") && text.ends_with(']');
    let is_bare =
        |own: &Notes| own.glyphs.is_empty() && own.variations.is_empty() && own.comments.iter().all(is_score);
    variations.retain(|line| {
        let Some(first) = line.moves.first().filter(|_| line.notes.iter().all(is_bare)) else { return true };
        let marks = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder];
        let Some(mark) = marks.into_iter().find(|&mark| comments.contains(&verdict(mark, first))) else {
            return true;
        };
        comments.retain(|text| *text != verdict(mark, first));
        glyphs.retain(|&glyph| glyph != mark.glyph());
        false
    });
}

/// Adds to what the game's notes say, and replaces only earlier scores and verdicts.
fn record(finding: Finding, notes: &mut [Notes]) {
    if finding.ply > 0 {
        let comments = &mut notes[finding.ply].comments;
        comments.retain_mut(|text| {
            let Some((before, rest)) = text.split_once("[%eval") else { return true };
            let Some((_, after)) = rest.split_once(']') else { return true };
            *text = format!("{} {}", before.trim(), after.trim()).trim().into();
            !text.is_empty()
        });
        comments.splice(..0, finding.eval.command());
    }
    let Some(after) = notes.get_mut(finding.ply + 1) else { return };
    withdraw_verdict(after);
    let Some((mark, mut better)) = finding.fault else { return };
    if !after.glyphs.iter().any(|glyph| MOVE_GLYPHS.contains(glyph)) {
        after.glyphs.insert(0, mark.glyph());
    }
    if after.variations.iter().all(|known| known.moves.first() != better.san.first()) {
        after.comments.push(verdict(mark, &better.san[0]));
        better.san.truncate(LONGEST_BETTER_LINE);
        let mut notes = vec![Notes::default(); 2];
        notes[1]
            .comments
            .extend(Some(better.eval).filter(|eval| eval.mate.is_none()).and_then(|eval| eval.command()));
        after.variations.push(Variation { moves: better.san, notes });
    }
}
