//! What a sweep is asked for.

use std::path::PathBuf;
use std::str::FromStr;

use symchess_core::text::quote;

use crate::analysis::metric::Metric;
use crate::analysis::sweep::Goal;
use crate::error::{Result, ensure};
use crate::settings::limits::{GAMES, NODES, refuse_repeats, within};
use crate::settings::{Aim, DEFAULT_SEED, EndRules, Neutral, Openings, Shard, StartSettings};

/// The most candidates in a space, before any is found to be invalid or a repeat.
pub const LARGEST_SPACE: usize = 100_000;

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

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The base, which the candidates change and are compared with.
    pub variant: String,
    /// Each is `KEY=A/B/C`.
    pub vary: Vec<String>,
    /// A file with a variant on each line.
    pub list: Option<PathBuf>,
    pub starts: Option<Starts>,
    /// Without one, as in the variant's own start.
    pub black: Option<Black>,
    pub require: Vec<Constraint>,
    pub goals: Vec<Goal>,
    /// The whole budget.
    pub games: u32,
    pub nodes: u64,
    /// The least number of candidates in the final.
    pub finalists: usize,
    /// As for `balance`, and for all candidates alike.
    pub weights: String,
    /// For the race and the final alike.
    pub openings: Neutral,
    pub seed: u64,
    pub shard: Shard,
    pub end: EndRules,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variant: "russian".into(),
            vary: Vec::new(),
            list: None,
            starts: None,
            black: None,
            require: Vec::new(),
            goals: vec![
                Goal { metric: Metric::WhiteScore, aim: Aim::Target(0.5) },
                Goal { metric: Metric::DrawRate, aim: Aim::Min },
            ],
            games: 20_000,
            nodes: 500,
            finalists: 3,
            weights: "default".into(),
            openings: Neutral::USUAL,
            seed: DEFAULT_SEED,
            shard: Shard::WHOLE,
            end: EndRules::USUAL,
        }
    }
}

impl Settings {
    pub(super) fn start(&self) -> StartSettings {
        StartSettings { openings: Some(Openings::Neutral(self.openings)), ..StartSettings::default() }
    }

    pub(super) fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        within("nodes", self.nodes, NODES)?;
        within("finalists", self.finalists, 1..=50)?;
        refuse_repeats("goal", &Vec::from_iter(self.goals.iter().map(|goal| goal.metric.column())))?;
        let has_space = !self.vary.is_empty() || self.list.is_some() || self.starts.is_some();
        ensure!(has_space, Settings, "give the candidates by --vary, --starts or --list");
        ensure!(
            self.list.is_none() || self.starts.is_none(),
            Settings,
            "--list and --starts cannot go together"
        );
        let shapes_starts = self.black.is_some() || !self.require.is_empty();
        ensure!(self.starts.is_some() || !shapes_starts, Settings, "--black and --require are for --starts");
        if let Some(Starts::Sample(count)) = self.starts {
            within("starts", count, 1..=LARGEST_SPACE)?;
        }
        self.shard.validate().and(self.start().validate()).and(self.end.validate())
    }
}
