//! Opening books, in EPD or PGN.

use std::io::{BufRead, Read};
use std::path::Path;

use rand::RngExt;
use rand::seq::SliceRandom;
use symchess_core::{Game, Move, Status, Variant};

use crate::context::Context;
use crate::error::{At, Result, ensure, error};
use crate::files::input::{self, Purpose, Reading};
use crate::seed::{hash_text, seeded};
use crate::settings::{BookEntry, BookOrder, BookSettings, Opening, StartSettings};

const MAX_LINES: usize = 5_000_000;

/// Where each game of a run starts.
pub struct Book {
    variant: Variant,
    /// A FEN and the moves from it, in the order of use.
    lines: Vec<(String, Vec<Move>)>,
    /// The seed of the shuffles that stand in for the start position, where the variant has them.
    shuffles: Option<u64>,
}

impl Book {
    /// The book whose only line is the start position, or a new shuffle of it for each opening.
    pub fn none(variant: &Variant) -> Book {
        let lines = vec![(variant.start().fen(), Vec::new())];
        Book { variant: variant.clone(), lines, shuffles: variant.is_shuffled().then_some(0) }
    }

    /// The book and the openings of a run that could use `needed` different ones.
    pub fn for_run(
        variant: &Variant,
        start: &StartSettings,
        usual_plies: u32,
        seed: u64,
        needed: u32,
        context: &Context,
    ) -> Result<(Book, Opening)> {
        let read = start.book.as_ref().map(|book| Book::read(variant, book, seed, context)).transpose()?;
        let (mut book, entry) = read.map_or((Book::none(variant), None), |(book, entry)| (book, Some(entry)));
        book.shuffles = book.shuffles.map(|_| seed);
        let random_plies = start.random_plies.unwrap_or(if entry.is_some() { 0 } else { usual_plies });
        if random_plies == 0 && book.shuffles.is_none() && book.lines.len() < needed as usize {
            context.warn(format!(
                "openings repeat, as the run needs {needed} and has only {}",
                book.lines.len()
            ));
        }
        Ok((book, Opening { book: entry, ..Opening::random(random_plies) }))
    }

    fn read(
        variant: &Variant,
        settings: &BookSettings,
        seed: u64,
        context: &Context,
    ) -> Result<(Book, BookEntry)> {
        let BookSettings { ref path, order, plies } = *settings;
        let (mut lines, mut finished, mut first_finished) = (Vec::new(), 0, None);
        let mut add = |line: usize, game: Game| {
            if game.status() != Status::Ongoing {
                finished += 1;
                first_finished.get_or_insert((line, game.status()));
                return Ok(());
            }
            ensure!(lines.len() < MAX_LINES, Data, "a book may hold at most {MAX_LINES} lines");
            lines.push((game.start().fen(), game.moves().to_vec()));
            Ok(())
        };
        if is_pgn(path)? {
            let reading =
                Reading { variant, follows_tags: false, encoding: None, purpose: Purpose::Openings };
            input::for_each_pgn(reading, path, context, |read| {
                let read = read.map_err(|error| error!(Data, "{}, {error}", path.display()))?;
                let mut game = Game::new(read.game.start().clone());
                read.game.moves().iter().take(plies).try_for_each(|&mv| game.play(mv))?;
                add(read.line, game).at(|| format!("{}, line {}", path.display(), read.line))
            })?;
        } else {
            input::for_each_epd(variant, path, |line, epd| add(line, Game::new(epd.position)))?;
        }
        if let Some((line, status)) = first_finished {
            let cause = format!("{}, line {line}: the game is already over ({status})", path.display());
            ensure!(!lines.is_empty(), Data, "{cause}, and the book has no opening that is not");
            let more =
                if finished > 1 { format!(", with {} more like it", finished - 1) } else { String::new() };
            context.warn(format!("{cause}, so it is left out{more}"));
        }
        ensure!(!lines.is_empty(), Data, "{} holds no games", path.display());
        let start = variant.start();
        let line_hash = |(fen, moves): &(String, Vec<Move>)| {
            hash_text(moves.iter().fold(fen.clone(), |text, &mv| text + &start.uci(mv)).as_bytes())
        };
        let hash = hash_text(lines.iter().map(line_hash).collect::<String>().as_bytes());
        let entry = BookEntry { origin: path.display().to_string(), hash, lines: lines.len(), order };
        if order == BookOrder::Random {
            lines.shuffle(&mut seeded(seed, format_args!("book")));
        }
        Ok((Book { variant: variant.clone(), lines, shuffles: None }, entry))
    }

    /// Opening number `index`, from 0. Every line is used once before any is used again.
    pub fn line(&self, index: u32) -> Result<Game> {
        if let Some(seed) = self.shuffles {
            return Ok(Game::new(
                self.variant.shuffled_start(seeded(seed, format_args!("shuffle {index}")).random()),
            ));
        }
        let (fen, moves) = &self.lines[index as usize % self.lines.len()];
        let mut game = Game::new(self.variant.position(fen)?);
        moves.iter().try_for_each(|&mv| game.play(mv))?;
        Ok(game)
    }
}

/// By its name, or else by whether it starts as PGN does.
fn is_pgn(path: &Path) -> Result<bool> {
    let start = input::open_text(path).at(|| input::cannot_read(path))?.take(4096);
    let first_line =
        start.split(b'\n').flatten().find(|line| !line.trim_ascii().is_empty()).unwrap_or_default();
    let starts_as_pgn = [&b"["[..], b"1."].iter().any(|mark| first_line.trim_ascii().starts_with(mark));
    Ok(starts_as_pgn || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pgn")))
}
