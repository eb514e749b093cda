//! `symchess bench`: a node count that changes only when the engine does.

use anyhow::Result;
use symchess_lab::jobs::bench::{self, Settings};

use crate::terminal::{self, print::say};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    /// Search threads; the node count repeats only with one
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024), value_name = "N")]
    threads: u16,
}

pub fn run(args: Args) -> Result<()> {
    let (nodes, time) = bench::run(&args.settings, &terminal::context().with_threads(args.threads.into()))?;
    say!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64().max(1e-6));
    Ok(())
}
