//! The parts of jobs' settings that runs record, and their validation.

mod ending;
pub(crate) mod limits;
pub(crate) mod manifest;
mod matches;
mod opening;
mod opening_choice;
mod positions;
mod shard;
mod training;
mod tuning;

pub use ending::{Adjudication, EndRules};
pub use matches::{TimeControl, Timeouts};
pub(crate) use opening::{BookEntry, Opening};
pub use opening::{BookOrder, BookSettings, Neutral, Openings, Preparation, Sampling, StartSettings};
pub use opening_choice::{OpeningChoice, OpeningKind};
pub use positions::{PositionFormat, PositionOptions};
pub use shard::Shard;
pub use training::TrainOptions;
pub use tuning::{Budget, FitOptions};

pub use crate::stats::ranking::Aim;
pub use crate::stats::sprt::{Sprt, SprtModel};

/// The seed of a job that is given none.
pub const DEFAULT_SEED: u64 = 1;
