//! When a game is not played out.

use clap::{ArgMatches, Args, Command, FromArgMatches};
use serde::{Deserialize, Serialize};

use super::limits::within;
use crate::error::Result;

/// How games end, besides by the rules.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EndRules {
    /// A game this long is left unfinished.
    pub max_plies: u32,
    pub adjudication: Option<Adjudication>,
}

/// A game is won, or drawn, when every score of its last plies says so.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Adjudication {
    pub win_score: i16,
    pub win_plies: usize,
    pub draw_score: i16,
    pub draw_plies: usize,
    pub draw_after_ply: usize,
}

impl Adjudication {
    pub const DEFAULT: Adjudication =
        Adjudication { win_score: 1000, win_plies: 6, draw_score: 10, draw_plies: 16, draw_after_ply: 80 };
}

impl EndRules {
    /// Only the rules decide a game.
    pub const DEFAULT: EndRules = EndRules { max_plies: 1000, adjudication: None };

    pub(crate) fn validate(&self) -> Result<()> {
        within("max-plies", self.max_plies, 1..=20_000)?;
        let Some(rule) = self.adjudication else { return Ok(()) };
        within("win-score", rule.win_score, 1..=i16::MAX)?;
        within("draw-score", rule.draw_score, 0..=i16::MAX)?;
        within("adjudicate's plies", rule.win_plies.min(rule.draw_plies), 1..=20_000)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Ending games")]
struct EndFlags {
    /// A game this long is left unfinished
    #[arg(long, default_value_t = EndRules::DEFAULT.max_plies, value_name = "N")]
    max_plies: u32,
    /// End a game early when the engine's scores show its result
    #[arg(long)]
    adjudicate: bool,
    /// A side wins when its lead stays above this many centipawns for 6 plies
    #[arg(long, requires = "adjudicate", default_value_t = Adjudication::DEFAULT.win_score, value_name = "CP")]
    win_score: i16,
    /// After ply 80, a game is drawn when the score stays within this many centipawns for 16 plies
    #[arg(long, requires = "adjudicate", default_value_t = Adjudication::DEFAULT.draw_score, value_name = "CP")]
    draw_score: i16,
}

impl FromArgMatches for EndRules {
    fn from_arg_matches(matches: &ArgMatches) -> Result<EndRules, clap::Error> {
        let EndFlags { max_plies, adjudicate, win_score, draw_score } = EndFlags::from_arg_matches(matches)?;
        let adjudication = Adjudication { win_score, draw_score, ..Adjudication::DEFAULT };
        Ok(EndRules { max_plies, adjudication: adjudicate.then_some(adjudication) })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        EndRules::from_arg_matches(matches).map(|rules| *self = rules)
    }
}

impl Args for EndRules {
    fn augment_args(command: Command) -> Command {
        EndFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        EndFlags::augment_args_for_update(command)
    }
}
