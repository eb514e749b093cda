//! Openings as a user asks for them, with whatever is left out filled in.

use std::path::PathBuf;

use super::opening::{BookOrder, BookSettings, Neutral, Openings, Preparation, Sampling, StartSettings};
use crate::error::{Result, ensure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum OpeningKind {
    /// The good lines of the variant's opening theory, and then near-best plies
    Theory,
    /// Random moves that lose no material, chosen without the engine's weights
    Neutral,
    /// First plies that both sides learn from results, and then neutral ones
    Prepared,
    /// Random choices among the engine's best moves, which reflect its own preferences
    NearBest,
}

/// The book and the random plies that games start with.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Openings")]
#[non_exhaustive]
pub struct BookFlags {
    /// An EPD or PGN file of openings
    #[arg(long, value_name = "FILE")]
    pub book: Option<PathBuf>,
    /// The order in which the book's lines are used
    #[arg(long, requires = "book", ignore_case = true, default_value = "random")]
    pub book_order: BookOrder,
    /// The most plies to take from each game of a PGN book
    #[arg(long, requires = "book", default_value_t = 16, value_name = "N")]
    pub book_plies: usize,
    /// Random plies to open with [default: 0 with a book, else 8 in selfplay and 4 in a match; in balance, none]
    #[arg(long, value_name = "N")]
    pub random_plies: Option<u32>,
}

impl BookFlags {
    pub(crate) fn start(&self) -> StartSettings {
        let book = |path| BookSettings { path, order: self.book_order, plies: self.book_plies };
        StartSettings { book: self.book.clone().map(book), random_plies: self.random_plies, openings: None }
    }
}

/// How self-play games are made to differ.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Openings")]
#[non_exhaustive]
pub struct OpeningFlags {
    /// How games open [default: theory in balance, random plies in selfplay, and nothing after a book]
    #[arg(id = "openings", long = "openings", ignore_case = true, value_name = "KIND")]
    pub kind: Option<OpeningKind>,
    /// The length of the opening in plies [default: 4, but 10 for near-best and 8 for random openings]
    #[arg(long, value_name = "N")]
    pub opening_plies: Option<u32>,
    /// How many centipawns worse than the best a move may be [default: 30, but 50 for neutral openings]
    #[arg(long, value_name = "CP")]
    pub opening_margin: Option<i32>,
    /// How many of the best moves are near-best candidates [default: 4]
    #[arg(long, value_name = "N")]
    pub opening_moves: Option<u32>,
    /// Plies that prepared openings learn [default: 2]
    #[arg(long, value_name = "N")]
    pub prepared_plies: Option<u32>,
    /// Games from which each replicate learns them [default: 2000]
    #[arg(long, value_name = "N")]
    pub prepared_games: Option<u32>,
    #[command(flatten)]
    pub book: BookFlags,
}

impl OpeningFlags {
    /// Only `--openings` changes the kind from the `usual` one, or from random plies. A flag that does not fit the
    /// kind is refused.
    pub(crate) fn start(&self, usual: Option<OpeningKind>) -> Result<StartSettings> {
        let OpeningFlags { opening_plies: plies, opening_margin: margin, opening_moves: moves, .. } = *self;
        let mut start = self.book.start();
        let is_open = start.book.is_none() && start.random_plies.is_none();
        let kind = self.kind.or(usual.filter(|_| is_open));
        ensure!(
            moves.is_none() || matches!(kind, Some(OpeningKind::NearBest | OpeningKind::Theory)),
            Settings,
            "--opening-moves needs --openings near-best or theory"
        );
        ensure!(
            self.prepared_plies.or(self.prepared_games).is_none() || kind == Some(OpeningKind::Prepared),
            Settings,
            "--prepared-plies and --prepared-games need --openings prepared"
        );
        let neutral = Neutral {
            plies: plies.unwrap_or(Neutral::DEFAULT.plies),
            margin: margin.unwrap_or(Neutral::DEFAULT.margin),
        };
        let preparation = Preparation {
            plies: self.prepared_plies.unwrap_or(Preparation::DEFAULT.plies),
            games: self.prepared_games.unwrap_or(Preparation::DEFAULT.games),
        };
        let sampling = Sampling {
            plies: plies.unwrap_or(Sampling::DEFAULT.plies),
            moves: moves.unwrap_or(Sampling::DEFAULT.moves),
            margin: margin.unwrap_or(Sampling::DEFAULT.margin),
        };
        match kind {
            Some(OpeningKind::Neutral) => start.openings = Some(Openings::Neutral(neutral)),
            Some(OpeningKind::Prepared) => start.openings = Some(Openings::Prepared(preparation, neutral)),
            Some(OpeningKind::NearBest) => start.openings = Some(Openings::NearBest(sampling)),
            Some(OpeningKind::Theory) => {
                let plies = plies.unwrap_or(Sampling::AFTER_THEORY.plies);
                start.openings = Some(Openings::Theory(Sampling { plies, ..sampling }));
            }
            None => {
                ensure!(margin.is_none(), Settings, "--opening-margin needs --openings to say of what kind");
                ensure!(
                    plies.is_none() || is_open,
                    Settings,
                    "with --book or --random-plies, --opening-plies needs --openings to say of what kind"
                );
                start.random_plies = start.random_plies.or(plies);
            }
        }
        start.validate().map(|()| start)
    }
}
