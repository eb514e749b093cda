//! Which positions of a self-play run are written, and how.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PositionFormat {
    #[default]
    Parquet,
    Csv,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PositionOptions {
    /// The format of the position files.
    pub format: PositionFormat,
    /// Keep only positions out of check whose move neither captures nor promotes.
    pub quiet: bool,
    /// Keep only the first occurrence of each position.
    pub dedup: bool,
    /// Keep only positions after this many plies.
    pub min_ply: u32,
    /// How many of the best moves to search for, and to store with their scores.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<u32>,
}
