//! Reading users' files and writing ours, without harm to either.

pub mod cells;
pub mod guard;
pub mod input;
pub mod output;
pub mod side;
pub mod tables;
pub mod weights;

/// The two files that are a run.
pub const MANIFEST: &str = "run.json";
pub const GAMES: &str = "games.csv";
/// The folder of a run's dataset.
pub const POSITIONS: &str = "positions";
/// The page of a run, and the ending of the page beside any other output.
pub const PAGE: &str = "report.html";
