//! How games begin.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::limits::{OPENING_PLIES, within};
use crate::error::Result;

/// Where the games of a dataset or a match start.
#[derive(Clone, Debug, Default)]
pub struct StartSettings {
    pub book: Option<BookSettings>,
    /// Without a number there are none after a book's line, and else the job's usual number.
    pub random_plies: Option<u32>,
}

impl StartSettings {
    pub(crate) fn validate(&self) -> Result<()> {
        within("random-plies", self.random_plies.unwrap_or(0), OPENING_PLIES)
    }
}

/// A file of openings, in EPD or PGN.
#[derive(Clone, Debug)]
pub struct BookSettings {
    pub path: PathBuf,
    pub order: BookOrder,
    /// The most plies to take from each game of a PGN file.
    pub plies: usize,
}

impl BookSettings {
    pub const USUAL_PLIES: usize = 16;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BookOrder {
    Random,
    Sequential,
}

/// What `run.json` keeps of a book.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BookEntry {
    pub origin: String,
    pub hash: String,
    pub lines: usize,
    pub order: BookOrder,
}

/// A book line if there is a book, then random plies, then plies sampled among near-best moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    pub book: Option<BookEntry>,
    pub random_plies: u32,
    pub sampling: Option<Sampling>,
}

/// Plies drawn from among the best moves of the engine.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sampling {
    pub plies: u32,
    /// How many of the best moves are candidates.
    pub moves: u32,
    /// How many centipawns worse than the best a candidate may be.
    pub margin: i32,
}

impl Sampling {
    pub const USUAL: Sampling = Sampling { plies: 10, moves: 4, margin: 30 };

    pub(crate) fn validate(&self) -> Result<()> {
        within("opening-plies", self.plies, OPENING_PLIES)?;
        within("opening-moves", self.moves, 1..=64)?;
        within("opening-margin", self.margin, 0..=100_000)
    }
}

impl Opening {
    pub fn random(plies: u32) -> Opening {
        Opening { book: None, random_plies: plies, sampling: None }
    }

    pub fn sampled(sampling: Sampling) -> Opening {
        Opening { book: None, random_plies: 0, sampling: Some(sampling) }
    }
}
