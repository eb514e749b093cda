//! `symchess play`: a game against the engine in the terminal.

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use symchess_api::{Opponent, diagram};
use symchess_core::{Color, Game, GameResult, Status, pgn};
use symchess_lab::jobs::learning::{describe, weights_to_play};
use symchess_lab::{Inputs, Output, with_tables};
use symchess_search::System;

use super::args::{PositionArgs, TablesArg, WeightsArg};
use super::show::{legal_moves_text, status_text};
use crate::terminal::print::{raw, say};
use crate::view::board::{self, Script, Style};

const HELP: &str = "Type a move in SAN (Nf3, de6, O-O) or coordinates (g1f3), or:
  moves [SQUARE]  the legal moves          hint        a good move
  undo            take your move back      level 1-8   the engine's strength
  pieces          how each piece moves     style NAME  letters, symbols or chinese
  board, flip     draw or turn the board   fen         the position as FEN
  save FILE       add the game to a PGN    resign, quit";

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Your side
    #[arg(long, visible_alias = "colour", value_enum, ignore_case = true, default_value = "white")]
    color: Side,
    /// The engine's strength, from 1 to 8
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=*Opponent::LEVELS.end() as i64))]
    level: u8,
    /// How the pieces are written
    #[arg(long, value_enum, default_value = "letters")]
    style: Script,
    /// Makes the engine's choices repeat
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    weights: WeightsArg,
    #[command(flatten)]
    tables: TablesArg,
}

struct Session {
    game: Game,
    engine: Opponent,
    inputs: Inputs,
    human: Color,
    level: usize,
    style: Style,
    resigned: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut inputs = Inputs::default();
    let game = args.position.game(&mut inputs)?;
    let weights = weights_to_play(
        game.position().variant(),
        &args.weights.weights,
        &mut inputs,
        &crate::terminal::context(),
    )?;
    let weights = with_tables(weights, args.tables.tables.as_deref())?;
    let human = if matches!(args.color, Side::White) { Color::White } else { Color::Black };
    let clock_seed = || std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
    let kind = if weights.has_network() { "a network" } else { "linear weights" };
    say!("You play {human} in {}, at level {}, against {kind}.", weights.variant().name(), args.level);
    say!("{}\n{HELP}", describe(&weights));
    if weights.variant().has_ending(Status::Passes) {
        say!("To pass, type pass.");
    }
    let mut session = Session {
        game,
        engine: Opponent::new(Arc::new(System::default()), &weights, args.seed.unwrap_or_else(clock_seed))?,
        inputs,
        human,
        level: args.level.into(),
        style: Style { script: args.style, coloured: console::colors_enabled(), viewer: human },
        resigned: false,
    };
    session.answer()?;
    loop {
        raw("> ");
        let mut line = Vec::new();
        if io::stdin().lock().take(4096).read_until(b'\n', &mut line)? == 0 {
            say!("");
            return Ok(());
        }
        let line = String::from_utf8_lossy(&line);
        let (word, rest) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        if ["quit", "exit"].contains(&word.to_lowercase().as_str()) {
            return Ok(());
        }
        session.obey(word, rest.trim()).unwrap_or_else(|error| say!("{error:#}"));
    }
}

impl Session {
    fn obey(&mut self, word: &str, rest: &str) -> Result<()> {
        match word.to_lowercase().as_str() {
            "" => {}
            "help" | "?" => say!("{HELP}"),
            "moves" | "legal" => self.list_moves(rest)?,
            "pieces" => say!("{}\n\n{}", diagram::LEGEND, diagram::all(self.game.position().variant())),
            "fen" => say!("{}", self.game.position().fen()),
            "board" => self.draw(),
            "flip" => {
                self.style.viewer = !self.style.viewer;
                self.draw();
            }
            "style" => {
                self.style.script = Script::from_str(rest, true)
                    .map_err(|_| anyhow!("The styles are letters, symbols and chinese."))?;
                self.draw();
            }
            "level" => {
                self.level = rest
                    .parse()
                    .ok()
                    .filter(|level| Opponent::LEVELS.contains(level))
                    .context("The levels are 1 to 8.")?;
                say!("The engine now plays at level {}.", self.level);
            }
            "hint" => {
                self.check_ongoing()?;
                let mv = self.engine.hint(&self.game).context("There is no legal move.")?;
                say!("Try {}.", self.game.position().san(mv));
            }
            "undo" => self.undo()?,
            "resign" => {
                self.check_ongoing()?;
                self.resigned = true;
                self.draw();
            }
            "save" => self.save(rest)?,
            _ => {
                self.check_ongoing()?;
                self.game.play_text(format!("{word} {rest}").trim())?;
                self.answer()?;
            }
        }
        Ok(())
    }

    fn result(&self) -> GameResult {
        if self.resigned { GameResult::Win(!self.human) } else { self.game.result() }
    }

    fn check_ongoing(&self) -> Result<()> {
        ensure!(self.result() == GameResult::Unknown, "The game is over. You can undo, save or quit.");
        Ok(())
    }

    /// Whether the person has a move to choose. The pass between two moves of a turn is none.
    fn asks_human(&self) -> bool {
        self.game.position().turn() == self.human && !self.game.position().is_waiting()
    }

    /// Lets the engine move for as long as it is its turn, and shows where that leaves the game.
    fn answer(&mut self) -> Result<()> {
        while self.game.status() == Status::Ongoing && !self.asks_human() {
            let mv = match self.game.position().is_waiting() {
                true => self.game.position().parse_move("--")?,
                false => self.engine.reply(&self.game, self.level).context("There is no legal move.")?,
            };
            self.game.play(mv)?;
        }
        self.draw();
        Ok(())
    }

    fn draw(&self) {
        raw(&format!("\n{}\n", board::draw(&self.game, self.style)));
        let mut played = Vec::new();
        self.game.replay(|position, mv| {
            let dots = if position.turn() == Color::White { "." } else { "..." };
            let text = if mv.is_pass() { "pass".into() } else { position.san(mv) };
            if !position.is_waiting() {
                played.push((position.turn(), format!("{}{dots} {text}", position.move_number())));
            }
        });
        let turns = Vec::from_iter(played.chunk_by(|a, b| a.0 == b.0));
        let last = turns[turns.len().saturating_sub(2)..].concat();
        if !last.is_empty() {
            say!("Last moves: {}", Vec::from_iter(last.into_iter().map(|mv| mv.1)).join("  "));
        }
        let position = self.game.position();
        let step =
            position.move_of_turn().map_or(String::new(), |[number, all]| format!(", {number} of {all}"));
        match self.result() {
            GameResult::Unknown if position.in_check() => say!("Your move{step}, and you are in check."),
            GameResult::Unknown => say!("Your move{step}."),
            result if self.resigned => say!("Game over: you resigned, {result}."),
            _ => say!("Game over: {}.", status_text(&self.game)),
        }
    }

    fn list_moves(&self, name: &str) -> Result<()> {
        let position = self.game.position();
        if name.is_empty() {
            say!("{}", legal_moves_text(&self.game));
            return Ok(());
        }
        let square = position.variant().parse_square(name).context("That is not a square of this board.")?;
        let moves: Vec<String> = position
            .legal_moves()
            .iter()
            .filter(|mv| mv.from() == square)
            .map(|&mv| position.san(mv))
            .collect();
        say!("From {name}: {}", if moves.is_empty() { "no legal move".into() } else { moves.join(" ") });
        Ok(())
    }

    fn undo(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.resigned) {
            let mut game = self.game.clone();
            loop {
                game.undo().context("You have no move to take back.")?;
                if game.position().turn() == self.human && !game.position().is_waiting() {
                    break;
                }
            }
            self.game = game;
        }
        self.draw();
        Ok(())
    }

    /// Appends, so that no earlier game in the file is lost.
    fn save(&self, path: &str) -> Result<()> {
        if path.is_empty() {
            bail!("Name a file, as in: save game.pgn");
        }
        let out = Output::open(path.as_ref(), &self.inputs)?;
        let engine = format!("symchess level {}", self.level);
        let [white, black] = Color::BOTH.map(|color| if color == self.human { "Human" } else { &engine });
        let text = pgn::write(
            &self.game,
            self.result(),
            &[("Event", "Casual game"), ("White", white), ("Black", black)],
        );
        let has_games = out.path().metadata().is_ok_and(|file| file.len() > 0);
        out.append(if has_games { format!("\n{text}") } else { text })?;
        say!("The game is saved in {path}.");
        Ok(())
    }
}
