//! Opening books, in EPD or PGN.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};
use symchess_core::{Game, Move, Status, Variant, pgn};

use super::seeded;
use crate::input;
use crate::output::note;
use crate::run::manifest::hash_text;

const MOST_LINES: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    Random,
    Sequential,
}

/// What `run.json` keeps of a book.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BookEntry {
    pub origin: String,
    pub hash: String,
    pub lines: usize,
    pub order: Order,
}

/// Where each game of a run starts.
pub struct Book {
    variant: Variant,
    /// A FEN and the moves from it, in the order of use.
    lines: Vec<(String, Vec<Move>)>,
}

impl Book {
    /// The book whose only line is the start position.
    pub fn none(variant: &Variant) -> Book {
        Book { variant: variant.clone(), lines: vec![(variant.start().fen(), Vec::new())] }
    }

    /// Reads a book. Of a PGN game it takes at most `plies`.
    pub fn read(
        variant: &Variant,
        path: &Path,
        order: Order,
        plies: usize,
        seed: u64,
    ) -> Result<(Book, BookEntry)> {
        let mut lines = Vec::new();
        let mut add = |game: Game| {
            ensure!(game.status() == Status::Ongoing, "the game is already over ({})", game.status());
            ensure!(lines.len() < MOST_LINES, "a book may hold at most {MOST_LINES} lines");
            lines.push((game.start().fen(), game.moves().to_vec()));
            Ok(())
        };
        if is_pgn(path)? {
            for read in pgn::Reader::new(variant, input::open_text(path)?) {
                let read = read.map_err(|error| anyhow!("{}, {error}", path.display()))?;
                let mut game = Game::new(read.game.start().clone());
                read.game.moves().iter().take(plies).try_for_each(|&mv| game.play(mv))?;
                add(game).with_context(|| format!("{}, line {}", path.display(), read.line))?;
            }
        } else {
            input::for_each_epd(variant, path, |_, epd| add(Game::new(epd.position)))?;
        }
        ensure!(!lines.is_empty(), "{} holds no games", path.display());
        let start = variant.start();
        let line_hash = |(fen, moves): &(String, Vec<Move>)| {
            hash_text(moves.iter().fold(fen.clone(), |text, &mv| text + &start.uci(mv)).as_bytes())
        };
        let hash = hash_text(lines.iter().map(line_hash).collect::<String>().as_bytes());
        let entry = BookEntry { origin: path.display().to_string(), hash, lines: lines.len(), order };
        if order == Order::Random {
            lines.shuffle(&mut seeded(seed, format_args!("book")));
        }
        Ok((Book { variant: variant.clone(), lines }, entry))
    }

    /// Opening number `index`, from 0. Every line is used once before any is used again.
    pub fn line(&self, index: u32) -> Result<Game> {
        let (fen, moves) = &self.lines[index as usize % self.lines.len()];
        let mut game = Game::new(self.variant.position(fen)?);
        moves.iter().try_for_each(|&mv| game.play(mv))?;
        Ok(game)
    }

    pub fn warn_if_short(&self, needed: u32) {
        if self.lines.len() < needed as usize {
            note!("warning: openings repeat, as the run needs {needed} and has only {}", self.lines.len());
        }
    }
}

/// By its name, or else by whether it starts as PGN does.
fn is_pgn(path: &Path) -> Result<bool> {
    let start = input::open_text(path).with_context(|| input::cannot_read(path))?.take(4096);
    let first_line =
        start.split(b'\n').flatten().find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
    let starts_as_pgn = [&b"["[..], b"1."].iter().any(|mark| first_line.trim_ascii().starts_with(mark));
    Ok(starts_as_pgn || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn")))
}
