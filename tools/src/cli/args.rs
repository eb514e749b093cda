//! Flags that several commands share.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::RangedU64ValueParser;
use clap::value_parser;
use symchess_core::{Game, Variant};

use crate::games::book::{Book, Order};
use crate::games::ending::{Adjudication, DEFAULT_MAX_PLIES, EndRules};
use crate::games::opening::Opening;
use crate::input;
use crate::output::wrong_call;
use crate::run::manifest::Shard;

pub fn games_parser() -> RangedU64ValueParser<u32> {
    RangedU64ValueParser::new().range(1..=100_000_000)
}

pub fn nodes_parser() -> RangedU64ValueParser<u64> {
    RangedU64ValueParser::new().range(1..=1_000_000_000_000)
}

pub fn number_within(low: f64, high: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.trim()
            .parse()
            .ok()
            .filter(|x| (low..=high).contains(x))
            .ok_or(format!("it must be a number from {low} to {high}"))
    }
}

#[derive(clap::Args)]
pub struct VariantArg {
    /// A built-in name or a TOML file, with any +key=value switches
    #[arg(long, default_value = "russian", value_name = "V")]
    pub variant: String,
}

#[derive(clap::Args)]
pub struct WeightsArg {
    /// A weight file, or default, untuned or material
    #[arg(long, default_value = "default", value_name = "FILE")]
    pub weights: String,
}

#[derive(clap::Args)]
pub struct PositionArgs {
    #[command(flatten)]
    pub variant: VariantArg,
    /// The position to start from
    #[arg(long)]
    pub fen: Option<String>,
    /// Moves to play first, in SAN or coordinates
    #[arg(long, allow_hyphen_values = true)]
    pub moves: Option<String>,
}

impl PositionArgs {
    pub fn game(&self) -> Result<Game> {
        let variant = input::variant(&self.variant.variant)?;
        let mut game = Game::new(
            self.fen.as_ref().map_or(Ok(variant.start()), |fen| variant.position(fen)).map_err(wrong_call)?,
        );
        let words = self.moves.iter().flat_map(|text| text.split([' ', '\t', '\r', '\n', ',']));
        // Move numbers may be pasted along with the moves.
        let moves = words.map(|word| word.trim_end_matches("e.p.").rsplit('.').next().unwrap_or(word));
        for (number, text) in (1..).zip(moves.filter(|text| !text.is_empty())) {
            game.play_text(text).map_err(|error| wrong_call(format!("move {number} of --moves: {error}")))?;
        }
        Ok(game)
    }
}

#[derive(clap::Args)]
pub struct WorkArgs {
    /// The same seed gives the same games
    #[arg(long, default_value_t = 1, value_name = "S")]
    pub seed: u64,
    /// Games to play at once [default: one for each core]
    #[arg(long, visible_alias = "concurrency", value_parser = value_parser!(u16).range(1..=1024), value_name = "N")]
    threads: Option<u16>,
}

impl WorkArgs {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, Into::into), Into::into)
    }
}

#[derive(clap::Args)]
pub struct ShardArg {
    /// Play only share I of N, from 1; `merge` joins the shares
    #[arg(long, default_value_t = Shard::WHOLE, value_name = "I/N")]
    pub shard: Shard,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Ending games")]
pub struct EndArgs {
    /// A game this long is left unfinished
    #[arg(long, default_value_t = DEFAULT_MAX_PLIES, value_parser = value_parser!(u32).range(1..=20_000), value_name = "N")]
    max_plies: u32,
    /// End games that the scores have decided
    #[arg(long)]
    adjudicate: bool,
    /// The centipawns that win when held for 6 plies
    #[arg(long, requires = "adjudicate", default_value_t = Adjudication::USUAL.win_score, value_parser = value_parser!(i16).range(1..), value_name = "CP")]
    win_score: i16,
    /// The centipawns within which 16 plies draw, after the first 80
    #[arg(long, requires = "adjudicate", default_value_t = Adjudication::USUAL.draw_score, value_parser = value_parser!(i16).range(0..), value_name = "CP")]
    draw_score: i16,
}

impl EndArgs {
    pub fn rules(&self) -> EndRules {
        let adjudication =
            Adjudication { win_score: self.win_score, draw_score: self.draw_score, ..Adjudication::USUAL };
        EndRules { max_plies: self.max_plies, adjudication: self.adjudicate.then_some(adjudication) }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct OpeningArgs {
    /// An EPD or PGN file of openings
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The order in which the book's lines are used
    #[arg(long, requires = "book", value_enum, default_value = "random")]
    book_order: Order,
    /// The most plies to take from each game of a PGN book
    #[arg(long, requires = "book", default_value_t = 16, value_name = "N")]
    book_plies: usize,
    /// Random plies to open with [default: 0 with a book, else 8 in selfplay and 4 in a match]
    #[arg(long, value_parser = value_parser!(u32).range(0..=200), value_name = "N")]
    random_plies: Option<u32>,
}

impl OpeningArgs {
    /// `needed` is how many different openings the run could use.
    pub fn load(
        &self,
        variant: &Variant,
        usual_plies: u32,
        seed: u64,
        needed: u32,
    ) -> Result<(Book, Opening)> {
        let read = self
            .book
            .as_ref()
            .map(|path| Book::read(variant, path, self.book_order, self.book_plies, seed))
            .transpose()?;
        let (book, entry) = read.map_or((Book::none(variant), None), |(book, entry)| (book, Some(entry)));
        let random_plies = self.random_plies.unwrap_or(if entry.is_some() { 0 } else { usual_plies });
        if random_plies == 0 {
            book.warn_if_short(needed);
        }
        Ok((book, Opening { book: entry, random_plies, sampling: None }))
    }
}
