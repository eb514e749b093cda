//! `symchess bench`: a node count that changes only when the engine does.

use std::time::Duration;

use anyhow::Result;
use symchess_lab::Inputs;
use symchess_lab::jobs::bench;

use super::args::WeightsArg;
use crate::terminal::{self, print::say};

#[derive(clap::Args)]
pub struct Args {
    /// A variant to search, as often as wanted
    #[arg(long, default_values = ["russian", "modern", "chess"], value_name = "V")]
    variant: Vec<String>,
    /// Plies to search
    #[arg(long, default_value_t = 14, value_name = "D")]
    depth: u32,
    /// Search threads; the node count repeats only with one
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024), value_name = "N")]
    threads: u16,
    #[command(flatten)]
    weights: WeightsArg,
}

pub fn run(args: Args) -> Result<()> {
    let (context, mut inputs) = (terminal::context().with_threads(args.threads.into()), Inputs::default());
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for reference in &args.variant {
        let variant = inputs.variant(reference, &context)?;
        let searched = bench::run(&inputs.weights(&variant, &args.weights.weights)?, args.depth, &context)?;
        (nodes, time) = (nodes + searched.0, time + searched.1);
    }
    say!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64().max(1e-6));
    Ok(())
}
