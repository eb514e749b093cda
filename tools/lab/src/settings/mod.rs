//! The parts that jobs' settings share, with their flags and their validation.

pub(crate) mod effort;
mod ending;
pub(crate) mod flags;
pub(crate) mod limits;
pub(crate) mod manifest;
mod matches;
mod opening;
mod opening_flags;
mod positions;
mod shard;
mod training;
mod tuning;

pub use effort::Effort;
pub use ending::{Adjudication, EndRules};
pub use flags::{Flags, Given, Keyword, ValueType};
pub use matches::{TimeControl, Timeouts};
pub(crate) use opening::{BookEntry, BookSettings, Opening, Openings, Preparation, Sampling, StartSettings};
pub use opening::{BookOrder, Neutral};
pub use opening_flags::{BookFlags, OpeningFlags, OpeningKind};
pub use positions::{PositionFormat, PositionOptions};
pub use shard::Shard;
pub(crate) use training::last_step;
pub use training::{NetworkInputs, TrainOptions};
pub(crate) use tuning::Budget;
pub use tuning::FitOptions;

pub use crate::stats::ranking::Aim;
pub use crate::stats::sprt::{Sprt, SprtModel};

/// The seed of a job that is given none.
pub const DEFAULT_SEED: u64 = 1;
