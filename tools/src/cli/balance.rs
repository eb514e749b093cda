//! `symchess balance`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::balance::{self, Settings};
use symchess_lab::settings::Budget;

use super::args::{EndArgs, ShardArg, TablesArg, WorkArgs};
use super::openings::{BookArgs, KindArgs};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// A variant to play, as often as wanted; the baseline is chess, or else the first
    #[arg(long, default_values_t = Settings::default().variants, value_name = "V")]
    variant: Vec<String>,
    /// Games for each variant and budget
    #[arg(long, default_value_t = Settings::default().games, value_name = "N")]
    games: u32,
    /// Instead of --games, play until White's score is known to within this, such as 0.01
    #[arg(long, conflicts_with_all = ["games", "shard"], value_name = "X")]
    precision: Option<f64>,
    /// Also play this many games of each variant and budget against twice the budget
    #[arg(long, conflicts_with = "shard", value_name = "N")]
    doubling: Option<u32>,
    /// Nodes a move; several give a ladder of budgets
    #[arg(long, default_values_t = Settings::default().nodes, value_delimiter = ',', value_name = "N[,N...]")]
    nodes: Vec<u64>,
    /// The run folder [default: one under runs/, named after the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A weight file or a network, a folder of them as replicates, or default, network, linear, untuned or material: one for all variants, or one for each in order
    #[arg(long, value_name = "FILE")]
    weights: Vec<String>,
    /// Sets of weights to spread each arm's games over [default: all that it has, or 4 with --tune]
    #[arg(long, value_name = "K")]
    replicates: Option<u32>,
    /// The command of another UCI engine, which then plays every arm
    #[arg(long, value_name = "CMD")]
    engine: Option<String>,
    /// A UCI option of that engine
    #[arg(long, value_name = "NAME=VALUE")]
    option: Vec<String>,
    /// The comparisons that are to give verdicts; the rest are exploration [default: edge,drawishness]
    #[arg(long, value_delimiter = ',', value_name = "METRIC[@NODES][,...]")]
    primary: Vec<String>,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    shard: ShardArg,
    #[command(flatten)]
    kind: KindArgs,
    #[command(flatten)]
    book: BookArgs,
    /// First tune every variant's replicates, with the same budget for each
    #[arg(long, help_heading = "Tuning")]
    tune: bool,
    /// Rounds of playing, fitting and testing
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::USUAL.generations, value_name = "N")]
    tune_generations: u32,
    /// Games in each round, and a fifth as many to test it
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::USUAL.games, value_name = "N")]
    tune_games: u32,
    /// Nodes a move while tuning
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::USUAL.nodes, value_name = "N")]
    tune_nodes: u64,
    #[command(flatten)]
    end: EndArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = Settings::default();
    settings.variants = args.variant;
    settings.games = args.games;
    settings.precision = args.precision;
    settings.doubling = args.doubling;
    settings.nodes = args.nodes;
    settings.out = args.out;
    settings.weights = args.weights;
    settings.tables = args.tables.tables;
    settings.seed = args.work.seed;
    settings.shard = args.shard.shard;
    settings.replicates = args.replicates;
    settings.engine = args.engine;
    settings.options = args.option;
    settings.primary = args.primary.iter().map(|name| name.trim().to_lowercase()).collect();
    settings.start = args.book.settings(args.kind.openings()?);
    settings.tune = args.tune.then(|| Budget::new(args.tune_generations, args.tune_games, args.tune_nodes));
    settings.end = args.end.rules();
    let context = args.work.context();
    terminal::conclude(&balance::run(&settings, &context)?, &context)
}
