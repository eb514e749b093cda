//! The flags that say how games begin.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use symchess_lab::settings::{BookOrder, BookSettings, OpeningChoice, OpeningKind, Openings, StartSettings};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Any moves that lose no material, chosen without the engine's weights
    Neutral,
    /// First plies that both sides learn from results, and then neutral ones
    Prepared,
    /// Moves from among the engine's best, which show its taste
    NearBest,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct KindArgs {
    /// How games open [default: neutral in balance, random plies in selfplay, and nothing after a book]
    #[arg(long, value_enum, ignore_case = true, value_name = "KIND")]
    openings: Option<Kind>,
    /// Plies to draw [default: 4, or 10 near-best]. Without --openings, this and the next two mean near-best
    #[arg(long, value_name = "N")]
    opening_plies: Option<u32>,
    /// How many centipawns worse than the best a move may be [default: 50, or 30 near-best]
    #[arg(long, value_name = "CP")]
    opening_margin: Option<i32>,
    /// How many of the best moves are near-best candidates [default: 4]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,
    /// Plies that prepared openings learn [default: 2]
    #[arg(long, value_name = "N")]
    prepared_plies: Option<u32>,
    /// Games from which each replicate learns them [default: 2000]
    #[arg(long, value_name = "N")]
    prepared_games: Option<u32>,
}

impl KindArgs {
    pub fn openings(&self) -> Result<Option<Openings>> {
        let kind = self.openings.map(|kind| match kind {
            Kind::Neutral => OpeningKind::Neutral,
            Kind::Prepared => OpeningKind::Prepared,
            Kind::NearBest => OpeningKind::NearBest,
        });
        let KindArgs { opening_plies: plies, opening_margin: margin, opening_moves: moves, .. } = *self;
        let KindArgs { prepared_plies, prepared_games, .. } = *self;
        Ok(OpeningChoice { kind, plies, margin, moves, prepared_plies, prepared_games }.openings()?)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Random,
    Sequential,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
pub struct BookArgs {
    /// An EPD or PGN file of openings
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The order in which the book's lines are used
    #[arg(long, requires = "book", value_enum, default_value = "random")]
    book_order: Order,
    /// The most plies to take from each game of a PGN book
    #[arg(long, requires = "book", default_value_t = BookSettings::USUAL_PLIES, value_name = "N")]
    book_plies: usize,
    /// Random plies to open with [default: 0 with a book, else 8 in selfplay and 4 in a match; in balance, none]
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,
}

impl BookArgs {
    pub fn settings(self, openings: Option<Openings>) -> StartSettings {
        let order = match self.book_order {
            Order::Random => BookOrder::Random,
            Order::Sequential => BookOrder::Sequential,
        };
        let book = self.book.map(|path| BookSettings { path, order, plies: self.book_plies });
        StartSettings { book, random_plies: self.random_plies, openings }
    }
}
