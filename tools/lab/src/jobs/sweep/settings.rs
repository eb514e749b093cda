//! What a sweep is asked for.

use std::path::PathBuf;
use std::str::FromStr;

use symchess_core::text::quote;

use crate::analysis::sweep::Goal;
use crate::error::{Result, ensure};
use crate::files::variant_spec::VariantSpec;
use crate::settings::effort::{THEORY_NODES, none_or_within, validate_learning};
use crate::settings::flags::{LEARNING_HELP, SEED_HELP, VARIANT_HELP, WEIGHTS_HELP, defaults};
use crate::settings::limits::{GAMES, NODES, refuse_repeats, within};
use crate::settings::{DEFAULT_SEED, Effort, EndRules, Neutral, Openings, Shard, StartSettings};

/// The most candidates in a space, before any is found to be invalid or a repeat.
pub const MAX_CANDIDATES: usize = 100_000;

/// Which arrangements of the king's rank are candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starts {
    All,
    Sample(usize),
}

/// How Black's pieces follow White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Black {
    /// On the same files.
    Mirrored,
    /// As if the board were turned.
    Rotated,
}

/// What an arrangement must have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    CentralKing,
    BishopsOnBothColours,
    PawnsDefended,
}

fn one_of<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let plain = text.trim().to_lowercase().replace('_', "-").replace("color", "colour");
    let names = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
    let found = choices.iter().find(|choice| choice.0 == plain);
    found.map(|choice| choice.1).ok_or_else(|| format!("{} is not one of {names}", quote(text)))
}

impl FromStr for Starts {
    type Err = String;

    fn from_str(text: &str) -> Result<Starts, String> {
        let all = || {
            one_of(text, &[("all", Starts::All)]).map_err(|_| "it must be all, or a number to sample".into())
        };
        text.trim().parse().map(Starts::Sample).or_else(|_| all())
    }
}

impl FromStr for Black {
    type Err = String;

    fn from_str(text: &str) -> Result<Black, String> {
        one_of(text, &[("mirrored", Black::Mirrored), ("rotated", Black::Rotated)])
    }
}

impl FromStr for Constraint {
    type Err = String;

    fn from_str(text: &str) -> Result<Constraint, String> {
        use Constraint::*;
        one_of(
            text,
            &[
                ("central-king", CentralKing),
                ("bishops-on-both-colours", BishopsOnBothColours),
                ("pawns-defended", PawnsDefended),
            ],
        )
    }
}

// A skipped field either decides no game, or is stored in the form that the job resolves it to.
#[derive(Clone, Debug, clap::Args, serde::Serialize)]
#[non_exhaustive]
pub struct Settings {
    #[arg(long, help = VARIANT_HELP, default_value = "russian", value_name = "V")]
    pub variant: VariantSpec,
    /// A key and the values to try for it. With several keys, every combination is a candidate
    #[arg(long, help_heading = "The space", value_name = "KEY=A/B/C")]
    #[serde(skip)]
    pub vary: Vec<String>,
    /// A file with a variant on each line; one that starts with + changes --variant
    #[arg(long, help_heading = "The space", value_name = "FILE")]
    #[serde(skip)]
    pub list: Option<PathBuf>,
    /// Arrangements of the king's rank: all, or a number to sample
    #[arg(long, help_heading = "The space", value_name = "all|N")]
    #[serde(skip)]
    pub starts: Option<Starts>,
    /// Small changes that might make a lopsided game fair: a pawn or a piece more or less, a changed piece, or who moves first
    #[arg(long, help_heading = "The space", conflicts_with_all = ["list", "starts"])]
    #[serde(skip)]
    pub handicap: bool,
    /// How Black's pieces follow White's [default: as in the variant]
    #[arg(long, help_heading = "The space", value_name = "mirrored|rotated")]
    #[serde(skip)]
    pub black: Option<Black>,
    /// Any of central-king, bishops-on-both-colours and pawns-defended
    #[arg(long, help_heading = "The space", value_delimiter = ',', value_name = "WHAT[,...]")]
    #[serde(skip)]
    pub require: Vec<Constraint>,
    /// A figure to optimise, with its target value, min or max. The first one ranks the finalists. With --handicap, the default is only that first one
    #[arg(long = "goal", default_values = ["white_score=0.5", "draw_rate=min"], default_value_if("handicap", "true", "white_score=0.5"), value_name = "FIGURE=X")]
    #[serde(skip)]
    pub goals: Vec<Goal>,
    /// How much work the sweep gets, which sets --games and --nodes [default: normal]
    #[arg(long)]
    #[serde(skip)]
    pub effort: Option<Effort>,
    /// The games of the whole sweep, which all candidates share
    #[arg(long, default_value = "20000", default_value_ifs = [("effort", "quick", "4000"), ("effort", "deep", "75000")], value_name = "N")]
    pub games: u32,
    /// Nodes a move
    #[arg(long, default_value = "500", default_value_if("effort", "deep", "2000"), value_name = "N")]
    pub nodes: u64,
    /// The least number of candidates that reach the final
    #[arg(long, default_value_t = 3, value_name = "K")]
    pub finalists: usize,
    #[command(flatten)]
    pub openings: Neutral,
    /// Play only share I of N of the next round. All shares use the same --out, and a call without --shard then joins them
    #[arg(long, default_value_t = Shard::WHOLE, value_name = "I/N")]
    #[serde(skip)]
    pub shard: Shard,
    #[arg(long, help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help = LEARNING_HELP, value_name = "PLIES")]
    #[serde(skip)]
    pub learning: Option<u64>,
    /// The nodes of each candidate's opening theory, or 0 to rank by games alone [default: by the size of the sweep]
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    pub theory_nodes: Option<u64>,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
    #[command(flatten)]
    pub end: EndRules,
}

impl Default for Settings {
    fn default() -> Settings {
        defaults()
    }
}

impl Settings {
    pub(super) fn start(&self) -> StartSettings {
        StartSettings { openings: Some(Openings::Neutral(self.openings)), ..StartSettings::default() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        within("nodes", self.nodes, NODES)?;
        none_or_within("theory-nodes", self.theory_nodes, THEORY_NODES)?;
        validate_learning(self.learning, self.weights == "default")?;
        within("finalists", self.finalists, 1..=50)?;
        refuse_repeats("goal", &Vec::from_iter(self.goals.iter().map(|goal| goal.metric.column())))?;
        let has_space =
            !self.vary.is_empty() || self.list.is_some() || self.starts.is_some() || self.handicap;
        ensure!(has_space, Settings, "give the candidates by --vary, --starts, --handicap or --list");
        ensure!(
            self.list.is_none() || self.starts.is_none(),
            Settings,
            "--list and --starts cannot go together"
        );
        let shapes_starts = self.black.is_some() || !self.require.is_empty();
        ensure!(self.starts.is_some() || !shapes_starts, Settings, "--black and --require are for --starts");
        if let Some(Starts::Sample(count)) = self.starts {
            within("starts", count, 1..=MAX_CANDIDATES)?;
        }
        self.shard.validate().and(self.start().validate()).and(self.end.validate())
    }
}
