//! A variant's opening theory, as a book.

use std::path::PathBuf;

use symchess_api::words::counted;
use symchess_core::pgn::{self, Notes, Variation};
use symchess_core::{Game, GameResult, Status, Variant};
use symchess_search::{Eval, StartSearch};

use super::balance::replicates;
use super::learning::run::Request;
use crate::analysis::guide::{Guide, Remark, for_white};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::files::guard::Inputs;
use crate::files::lock::Lock;
use crate::files::output::Output;
use crate::files::paths::has_ending;
use crate::files::variant_spec::VariantSpec;
use crate::files::weights::fingerprint;
use crate::play::search::behaviour;
use crate::play::theory::{Choice, Node, Researcher, Theory};
use crate::seed::hash_text;
use crate::settings::Effort;
use crate::settings::effort::{THEORY_NODES, validate_learning};
use crate::settings::flags::{LEARNING_HELP, VARIANT_HELP, WEIGHTS_HELP};
use crate::settings::limits::within;

/// PGN's glyphs for `?` and for an only move.
const MISTAKE: u8 = 2;
const ONLY_MOVE: u8 = 7;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    #[arg(long, help = VARIANT_HELP, default_value = "russian", value_name = "V")]
    pub variant: VariantSpec,
    /// The book to write, ending in .pgn or .epd
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// How large and how deep the theory is
    #[arg(long, ignore_case = true, default_value = "normal")]
    pub effort: Effort,
    /// The nodes of all its searches together [default: by --effort]
    #[arg(long, value_name = "N")]
    pub theory_nodes: Option<u64>,
    #[arg(long, help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help = LEARNING_HELP, value_name = "PLIES")]
    pub learning: Option<u64>,
}

#[non_exhaustive]
pub struct Book {
    pub variant: Variant,
    pub guide: Guide,
    /// Any forced win from the start.
    pub start_search: StartSearch,
    /// How many the file holds.
    pub lines: usize,
}

impl Book {
    /// Such as `45 lines, from searches of 30 positions`.
    pub fn size(&self) -> String {
        format!(
            "{}, from searches of {}",
            counted(self.lines, "line"),
            counted(self.guide.positions, "position")
        )
    }

    /// What it shows, as paragraphs.
    pub fn sentences(&self) -> Vec<String> {
        let has_news = !self.start_search.lines.is_empty();
        let win = has_news.then(|| self.start_search.sentences(self.variant.name()));
        win.into_iter().chain(self.guide.sentences()).collect()
    }
}

/// Grows the theory or continues to, and writes its good lines.
pub fn run(settings: &Settings, context: &Context) -> Result<Book> {
    let (Settings { out, weights: origin, .. }, care) = (settings, settings.effort.care());
    let (is_pgn, nodes) = (has_ending(out, "pgn"), settings.theory_nodes.unwrap_or(care.theory));
    ensure!(is_pgn || has_ending(out, "epd"), Settings, "{} must end in .pgn or .epd", out.display());
    within("theory-nodes", nodes, THEORY_NODES)?;
    validate_learning(settings.learning, origin == "default")?;
    let mut inputs = Inputs::default();
    let variant = inputs.variant(&settings.variant, context)?;
    let request = Request { asked: settings.learning, usual: care.plies, replicates: None, begun: None };
    let learning = request.settle_for(Some(&variant).filter(|_| origin == "default"));
    let mut networks = [replicates::load(&variant, origin, learning, None, &mut inputs)?];
    let output = Output::open(out, &inputs)?;
    let work = out.with_extension("book.work");
    let _lock = Lock::take(&work)?;
    context.install(|| {
        learning.finish(&mut networks, &[0], None, context)?;
        let start_search = StartSearch::of(&variant);
        // Searches are kept under all that decides them, so no other book's are ever continued or replaced.
        let players = String::from_iter(networks[0].iter().map(fingerprint)) + &behaviour(&networks[0][0]);
        let name = hash_text(format!("{} {players} {nodes}", variant.to_toml()).as_bytes());
        let theory = Researcher { networks: &networks[0], nodes, start_search: &start_search }
            .grow_in(&work.join(name + ".json"), context)?;
        let guide =
            Guide::of(&theory).ok_or_else(|| error!(Data, "{} is over at its start", variant.name()))?;
        let lines = if is_pgn { pgn_games(&theory, &start_search, &variant)? } else { epd_lines(&theory)? };
        output.write(lines.concat())?;
        Ok(Book { variant: variant.clone(), guide, start_search, lines: lines.len() })
    })
}

/// The line up to the end of the game, which leaves nothing to play.
fn playable(line: &[(&Node, &Choice)]) -> Result<Game> {
    let mut game = Game::new(line[0].0.game.start().clone());
    line.iter().try_for_each(|(_, choice)| game.play(choice.line[0]))?;
    if game.status() != Status::Ongoing {
        game.undo();
    }
    Ok(game)
}

fn eval_notes(node: &Node, choice: &Choice, glyph: Option<u8>) -> Notes {
    let comment = Eval::after(for_white(node, choice.score).centipawns, 1).and_then(Eval::command);
    Notes::new(Vec::from_iter(glyph), Vec::from_iter(comment), Vec::new())
}

/// With the position's traps as variations.
fn notes(theory: &Theory, node: &Node, choice: &Choice) -> Result<Notes> {
    let mut notes =
        eval_notes(node, choice, (Remark::of(node, choice) == Some(Remark::Only)).then_some(ONLY_MOVE));
    for trap in node.choices.iter().filter(|own| Remark::of(node, own) == Some(Remark::Trap)) {
        let (mut variation, mut position) = (Variation::new(Notes::default()), node.game.position().clone());
        let mut first_notes = Some(eval_notes(node, trap, Some(MISTAKE)));
        for mv in theory.with_reply(trap) {
            variation.push(position.san(mv), first_notes.take().unwrap_or_default());
            position.play(mv)?;
        }
        notes.variations.push(variation);
    }
    Ok(notes)
}

fn pgn_games(theory: &Theory, start_search: &StartSearch, variant: &Variant) -> Result<Vec<String>> {
    let mut games = Vec::new();
    for win in &start_search.wins {
        let event = if win.is_proved { "A forced win" } else { "A win that the search finds" };
        games.push(pgn::write(&win.line, win.line.result(), &[("Event", event)]));
    }
    for (number, line) in (1_u32..).zip(theory.good_lines()) {
        let (game, mut all) = (playable(&line)?, vec![Notes::default()]);
        if game.moves().is_empty() && !games.is_empty() {
            continue;
        }
        for (node, choice) in &line[..game.moves().len()] {
            all.push(notes(theory, node, choice)?);
        }
        let event = format!("Opening theory of {}", variant.name());
        let tags = [("Event", event.as_str()), ("Round", &number.to_string())];
        games.push(pgn::write_with_notes(&game, GameResult::Unknown, &tags, &all));
    }
    Ok(games)
}

fn epd_lines(theory: &Theory) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    for line in theory.good_lines() {
        let (game, (node, choice)) = (playable(&line)?, line[line.len() - 1]);
        let (fen, turn) = (game.position().fen(), game.position().turn());
        let [number, clock, fields] = Vec::from_iter(fen.rsplitn(3, ' '))[..] else { continue };
        let score = turn.sign() * for_white(node, choice.score).centipawns;
        let is_last = game.moves().len() < line.len();
        let best =
            if is_last { format!(" bm {};", game.position().san(choice.line[0])) } else { String::new() };
        lines.push(format!(
            "{fields} hmvc {clock}; fmvn {number};{best} ce {score}; c0 \"{}\";\n",
            game.line_text()
        ));
    }
    Ok(lines)
}
