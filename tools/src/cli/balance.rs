//! `symchess balance`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::balance::{self, Settings};
use symchess_lab::settings::{Budget, Sampling};

use super::args::{EndArgs, ShardArg, WorkArgs};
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
    /// A weight file, or default, untuned or material: one for all variants, or one for each in order
    #[arg(long, value_name = "FILE")]
    weights: Vec<String>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    shard: ShardArg,
    /// Plies sampled among near-best moves
    #[arg(long, help_heading = "Openings", default_value_t = Sampling::USUAL.plies, value_name = "N")]
    opening_plies: u32,
    /// How many of the best moves are candidates
    #[arg(long, help_heading = "Openings", default_value_t = Sampling::USUAL.moves, value_name = "N")]
    opening_moves: u32,
    /// How many centipawns worse than the best a candidate may be
    #[arg(long, help_heading = "Openings", default_value_t = Sampling::USUAL.margin, value_name = "CP")]
    opening_margin: i32,
    /// First tune every variant's weights, with the same budget for each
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
    settings.seed = args.work.seed;
    settings.shard = args.shard.shard;
    settings.sampling =
        Sampling { plies: args.opening_plies, moves: args.opening_moves, margin: args.opening_margin };
    settings.tune = args.tune.then(|| Budget::new(args.tune_generations, args.tune_games, args.tune_nodes));
    settings.end = args.end.rules();
    let context = args.work.context();
    terminal::conclude(&balance::run(&settings, &context)?, &context)
}
