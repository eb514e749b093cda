//! A refereed match between two engines.

use std::path::PathBuf;

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::files::guard::Inputs;
use crate::files::handover::Handover;
use crate::files::variant_spec::VariantSpec;
use crate::play::book::Book;
use crate::play::guest::Guest;
use crate::play::referee::{Entrants, Match, RANDOM_PLIES};
use crate::settings::flags::{SEED_HELP, SHARD_HELP, TABLES_HELP, VARIANT_HELP, WEIGHTS_HELP};
use crate::settings::limits::{GAMES, NODES, within};
use crate::settings::manifest::Manifest;
use crate::settings::{BookFlags, DEFAULT_SEED, EndRules, Shard, Sprt, SprtModel, TimeControl, Timeouts};
use crate::store::journal::Journal;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    #[arg(long, help = VARIANT_HELP, default_value = "russian", value_name = "V")]
    pub variant: VariantSpec,
    /// Twice: the command of a UCI, USI, UCCI or XBoard engine, or `builtin [weights=FILE] [tables=DIR] [nodes=N] [threads=N] [hash=MB] [name=X] [PARAMETER=N]`
    #[arg(long = "engine", required = true, value_name = "CMD")]
    pub engines: Vec<String>,
    /// The players that [`Guest::command`] stands for among `engines`.
    #[arg(skip)]
    pub guests: Vec<Guest>,
    /// An engine's option, or nodes, name or protocol, for both engines; with 1: or 2: in front, for that one
    #[arg(long = "option", value_name = "[1:|2:]NAME=VALUE")]
    pub options: Vec<String>,
    /// Games, played in pairs with colours reversed
    #[arg(long, value_name = "N")]
    pub games: u32,
    /// Seconds plus increment, such as 10+0.1 or 1:00+0.5; 40/60 for 40 moves in a minute; st=2 for 2 seconds a move
    #[arg(long)]
    pub tc: Option<TimeControl>,
    /// Nodes a move, in place of --tc
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[arg(long, help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help = TABLES_HELP, value_name = "DIR")]
    pub tables: Option<PathBuf>,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
    #[arg(long, help = SHARD_HELP, default_value_t = Shard::WHOLE, value_name = "I/N")]
    pub shard: Shard,
    /// Stop as soon as the first engine's Elo is shown to be nearer one of these
    #[arg(long, help_heading = "Sequential test", value_parser = hypotheses, allow_hyphen_values = true, value_name = "E0,E1")]
    pub sprt: Option<(f64, f64)>,
    /// The kind of Elo in --sprt
    #[arg(
        long,
        help_heading = "Sequential test",
        requires = "sprt",
        ignore_case = true,
        default_value = "normalized"
    )]
    pub sprt_model: SprtModel,
    /// The chance of accepting E1 when E0 is true
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05)]
    pub alpha: f64,
    /// The chance of accepting E0 when E1 is true
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05)]
    pub beta: f64,
    /// Milliseconds by which a move may overstep its clock
    #[arg(long, help_heading = "Timeouts", default_value_t = 0, value_name = "MS")]
    pub time_margin: u32,
    #[command(flatten)]
    pub timeouts: Timeouts,
    #[command(flatten)]
    pub openings: BookFlags,
    #[command(flatten)]
    pub end: EndRules,
}

fn hypotheses(text: &str) -> Result<(f64, f64), &'static str> {
    let both = |(low, high): (&str, &str)| low.trim().parse().ok().zip(high.trim().parse().ok());
    text.split_once(',').and_then(both).ok_or("it must be two Elo values, such as 0,5")
}

impl Settings {
    fn time_control(&self) -> Option<TimeControl> {
        self.tc.map(|control| TimeControl { margin_ms: self.time_margin.into(), ..control })
    }

    fn sequential_test(&self) -> Option<Sprt> {
        let Settings { alpha, beta, sprt_model: model, .. } = *self;
        self.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha, beta, model })
    }

    fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        ensure!(self.engines.len() == 2, Settings, "give --engine exactly twice");
        self.nodes.map_or(Ok(()), |nodes| within("nodes", nodes, NODES))?;
        self.time_control().map_or(Ok(()), |control| control.validate())?;
        self.sequential_test().map_or(Ok(()), |sprt| sprt.validate())?;
        ensure!(
            self.sprt.is_none() || self.shard == Shard::WHOLE,
            Settings,
            "a sequential test needs every pair in order, so it cannot be sharded"
        );
        self.shard
            .validate()
            .and(self.timeouts.validate())
            .and(self.openings.start().validate())
            .and(self.end.validate())
    }
}

/// Plays the match, or continues it.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    settings.validate()?;
    let Settings { nodes, seed, shard, timeouts, end, .. } = *settings;
    let (time_control, sprt) = (settings.time_control(), settings.sequential_test());
    let variant = Inputs::default().variant(&settings.variant, context)?;
    let Settings { engines, guests, options, weights, tables, .. } = settings;
    let entrants = Entrants { engines, guests, options, weights, tables: tables.as_deref() };
    let engines = entrants.parse(&variant, time_control, nodes)?;
    let engines = engines.try_into().map_err(|_| error!(Settings, "give --engine exactly twice"))?;
    let games = settings.games.next_multiple_of(2);
    if games != settings.games {
        context.note(format!("Games come in pairs, so {games} are played."));
    }
    let (book, opening) =
        Book::for_run(&variant, &settings.openings.start(), RANDOM_PLIES, seed, games / 2, context)?;
    let handover = Handover::new(&settings.variant, &variant)?;
    let reference = handover.reference.clone();
    let contest =
        Match { variant, reference, engines, time_control, nodes, sprt, book, opening, end, timeouts };
    let manifest = Manifest { shard, ..contest.manifest(games, seed, context)? };
    let mut journal = Journal::open(&settings.out, manifest, context)?;
    let last = contest.fill(&mut journal, "playing", context)?;
    context.install(|| conclude(journal.close(last, context)?, context))
}
