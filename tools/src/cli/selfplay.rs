//! `symchess selfplay`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::args::{
    EndArgs, OpeningArgs, ShardArg, VariantArg, WeightsArg, WorkArgs, games_parser, nodes_parser,
};
use crate::analysis::positions::PositionOptions;
use crate::games::selfplay::SelfPlay;
use crate::input;
use crate::output::wrong_call;
use crate::run::manifest::{Job, Manifest, Shard, VariantEntry};
use crate::run::store::Store;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Games in the whole run
    #[arg(long, value_parser = games_parser(), value_name = "N")]
    games: u32,
    /// Nodes a move
    #[arg(long, value_parser = nodes_parser(), value_name = "N")]
    nodes: u64,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    weights: WeightsArg,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    shard: ShardArg,
    #[command(flatten)]
    openings: OpeningArgs,
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    end: EndArgs,
}

pub fn run(args: Args) -> Result<()> {
    let variant = input::variant(&args.variant.variant)?;
    let weights = input::weights(&variant, &args.weights.weights)?;
    let (book, opening) = args.openings.load(&variant, 8, args.work.seed, args.games)?;
    let (end, first_ply) = (args.end.rules(), args.positions.min_ply.max(opening.random_plies));
    if first_ply >= end.max_plies {
        return Err(wrong_call(format!(
            "no position can pass the filter: none before ply {first_ply} is kept, and games stop at {}",
            end.max_plies
        )));
    }
    let job = Job::Selfplay { opening: opening.clone(), end, positions: Some(args.positions) };
    let variants = vec![VariantEntry::played_with(&weights, &args.weights.weights)];
    let manifest = Manifest {
        shard: args.shard.shard,
        ..Manifest::new(job, variants, vec![args.nodes], args.games, args.work.seed)
    };
    let mut store = Store::open(&args.out, manifest)?;
    SelfPlay { label: "playing", weights: &[weights], opening: &opening, end, threads: args.work.threads() }
        .fill(&mut store, |_, number, _| book.line(number - 1))?;
    let positions = super::conclude(store.close(u32::MAX)?)?;
    // A shard may be empty by chance, and its merge will tell.
    ensure!(
        positions != Some(0) || args.shard.shard != Shard::WHOLE,
        "no position passed the filter; only finished games give positions"
    );
    Ok(())
}
