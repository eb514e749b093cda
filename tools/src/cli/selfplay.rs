//! `symchess selfplay`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::selfplay::{self, Settings};
use symchess_lab::settings::{PositionFormat, PositionOptions};

use super::args::{EndArgs, ShardArg, TablesArg, VariantArg, WeightsArg, WorkArgs};
use super::openings::{BookArgs, KindArgs};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Games in the whole run
    #[arg(long, value_name = "N")]
    games: u32,
    /// Nodes a move
    #[arg(long, value_name = "N")]
    nodes: u64,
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
    #[command(flatten)]
    kind: KindArgs,
    #[command(flatten)]
    openings: BookArgs,
    #[command(flatten)]
    positions: DatasetArgs,
    #[command(flatten)]
    end: EndArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Parquet,
    Csv,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Positions")]
struct DatasetArgs {
    /// The format of the position files
    #[arg(long, value_enum, default_value = "parquet")]
    format: Format,
    /// Keep only positions out of check whose move neither captures nor promotes
    #[arg(long)]
    quiet: bool,
    /// Keep only the first occurrence of each position
    #[arg(long)]
    dedup: bool,
    /// Keep only positions after this many plies
    #[arg(long, default_value_t = 0, value_name = "N")]
    min_ply: u32,
    /// Also store this many best moves of each position, with their scores. Each gets as many nodes as the move played
    #[arg(long, value_name = "K")]
    policy: Option<u32>,
}

pub fn run(args: Args) -> Result<()> {
    let DatasetArgs { format, quiet, dedup, min_ply, policy } = args.positions;
    let format = match format {
        Format::Parquet => PositionFormat::Parquet,
        Format::Csv => PositionFormat::Csv,
    };
    let mut settings = Settings::new(&args.variant.variant, args.games, args.nodes, args.out);
    settings.weights = args.weights.weights;
    settings.tables = args.tables.tables;
    settings.seed = args.work.seed;
    settings.shard = args.shard.shard;
    settings.start = args.openings.settings(args.kind.openings()?);
    settings.positions = PositionOptions { format, quiet, dedup, min_ply, policy };
    settings.end = args.end.rules();
    let context = args.work.context();
    terminal::conclude(&selfplay::run(&settings, &context)?, &context)
}
