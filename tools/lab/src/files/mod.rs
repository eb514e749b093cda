//! Reading users' files and writing ours, without harm to either.

mod braces;
pub mod cells;
pub mod companions;
pub mod guard;
pub mod handover;
pub mod input;
pub mod lock;
pub mod output;
pub mod owners;
pub mod paths;
pub mod probe;
mod records;
pub mod side;
pub mod tables;
pub mod variant_spec;
pub mod weights;

/// The two files that are a run.
pub const MANIFEST: &str = "run.json";
pub const GAMES: &str = "games.csv";
/// The folder of a run's dataset.
pub const POSITIONS: &str = "positions";
/// The folder of the networks that played a run or a sweep.
pub const NETWORKS: &str = "networks";
/// The folders of a run's opening theory, of its further games, and of the trials that it has outgrown.
pub const THEORY: &str = "theory";
pub const PREPARATION: &str = "preparation";
pub const DOUBLING: &str = "doubling";
pub const TRIALS: &str = "trials";
/// The page of a run, and the ending of the page beside any other output.
pub const PAGE: &str = "report.html";
/// What a sweep was begun with, and the folder of its games.
pub const SWEEP: &str = "sweep.json";
pub const ROUNDS: &str = "rounds";
/// What marks a tournament's folder, and its tables.
pub const TOURNAMENT: &str = "tournament.json";
pub const RATINGS: &str = "ratings.csv";
pub const PAIRINGS: &str = "pairings.csv";
/// What a work folder was begun with.
pub const TUNING_SETTINGS: &str = "settings.txt";
pub const TRAINING_SETTINGS: &str = "training.txt";
/// In the work folder of `values`: its runs at odds.
pub const ODDS_RUNS: &str = "imbalances";
/// In a work folder: the output that it belongs to, the weights that it began with, and its log.
pub const WORK_OWNER: &str = "owner.txt";
pub const WORK_START: &str = "start.toml";
pub const WORK_LOG: &str = "generations.csv";
