//! `symchess match`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use symchess_lab::jobs::matches::{self, Settings};
use symchess_lab::settings::{Sprt, SprtModel, TimeControl, Timeouts};

use super::args::{EndArgs, ShardArg, TablesArg, VariantArg, WeightsArg, WorkArgs, wrong_call};
use super::openings::BookArgs;
use crate::terminal;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("limit").required(true).args(["tc", "nodes"]))]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Twice: a UCI or XBoard engine's command, or "builtin [weights=FILE] [tables=DIR] [nodes=N] [threads=N] [hash=MB] [name=X] [PARAMETER=N]"
    #[arg(long, required = true, value_name = "CMD")]
    engine: Vec<String>,
    /// An engine's option, or nodes, name or protocol, for both engines; with 1: or 2: in front, for that one
    #[arg(long, value_name = "[1:|2:]NAME=VALUE")]
    option: Vec<String>,
    /// Games, played in pairs with colours reversed
    #[arg(long, value_name = "N")]
    games: u32,
    /// Seconds plus increment, such as 10+0.1 or 1:00+0.5; 40/60 for 40 moves in a minute; st=2 for 2 seconds a move
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Nodes a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    weights: WeightsArg,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    shard: ShardArg,
    /// Stop as soon as the first engine's Elo is shown to be nearer one of these
    #[arg(long, help_heading = "Sequential test", value_parser = hypotheses, allow_hyphen_values = true, value_name = "E0,E1")]
    sprt: Option<(f64, f64)>,
    /// The kind of Elo in --sprt
    #[arg(
        long,
        help_heading = "Sequential test",
        requires = "sprt",
        value_enum,
        default_value = "normalized"
    )]
    sprt_model: Model,
    /// The chance of accepting E1 when E0 is true
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = Sprt::USUAL_ERROR)]
    alpha: f64,
    /// The chance of accepting E0 when E1 is true
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = Sprt::USUAL_ERROR)]
    beta: f64,
    /// Milliseconds by which a move may overstep its clock
    #[arg(long, help_heading = "Timeouts", default_value_t = 0, value_name = "MS")]
    time_margin: u32,
    /// Seconds that an engine gets to start
    #[arg(long, help_heading = "Timeouts", default_value_t = Timeouts::default().start.as_secs_f64(), value_name = "S")]
    start_timeout: f64,
    /// Seconds that an engine gets for a move under --nodes
    #[arg(long, help_heading = "Timeouts", default_value_t = Timeouts::default().per_move.as_secs_f64(), value_name = "S")]
    move_timeout: f64,
    #[command(flatten)]
    openings: BookArgs,
    #[command(flatten)]
    end: EndArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Model {
    Normalized,
    Logistic,
}

fn hypotheses(text: &str) -> Result<(f64, f64), &'static str> {
    let both = |(low, high): (&str, &str)| low.trim().parse().ok().zip(high.trim().parse().ok());
    text.split_once(',').and_then(both).ok_or("it must be two Elo values, such as 0,5")
}

pub fn run(args: Args) -> Result<()> {
    let engines = args.engine.try_into().map_err(|_| wrong_call("give --engine exactly twice"))?;
    let model = match args.sprt_model {
        Model::Normalized => SprtModel::Normalized,
        Model::Logistic => SprtModel::Logistic,
    };
    // What is no duration is left for the job to refuse with its range.
    let seconds = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::ZERO);
    let mut settings = Settings::new(&args.variant.variant, engines, args.games, args.out);
    settings.options = args.option;
    settings.time_control =
        args.tc.map(|control| TimeControl { margin_ms: args.time_margin.into(), ..control });
    settings.nodes = args.nodes;
    settings.weights = args.weights.weights;
    settings.tables = args.tables.tables;
    settings.seed = args.work.seed;
    settings.shard = args.shard.shard;
    settings.sprt =
        args.sprt.map(|(elo0, elo1)| Sprt { elo0, elo1, alpha: args.alpha, beta: args.beta, model });
    settings.timeouts = Timeouts { start: seconds(args.start_timeout), per_move: seconds(args.move_timeout) };
    settings.start = args.openings.settings(None);
    settings.end = args.end.rules();
    let context = args.work.context();
    terminal::conclude(&matches::run(&settings, &context)?, &context)
}
