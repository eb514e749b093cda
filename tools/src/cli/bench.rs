//! `symchess bench`: a node count that changes only when the engine does.

use std::time::Duration;

use anyhow::Result;
use symchess_core::Game;
use symchess_search::{Engine, Limits};

use super::args::WeightsArg;
use crate::games::opening::{Opening, Sampling};
use crate::games::seeded;
use crate::input;
use crate::output::say;

/// The plies of weak play before each position, from the opening to the endgame.
const STAGES: [u32; 6] = [0, 12, 30, 50, 80, 120];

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
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for reference in &args.variant {
        let variant = input::variant(reference)?;
        let weights = input::weights(&variant, &args.weights.weights)?;
        let mut engine = Engine::new(&weights, 16 << 20, args.threads.into());
        let mut opener = Engine::new(&weights, 1 << 16, 1);
        for plies in STAGES {
            let rng = &mut seeded(0, format_args!("bench {plies}"));
            let mut ongoing = Opening::random(0).randomise(&Game::new(variant.start()), rng)?;
            Sampling { plies, moves: 2, margin: 10 }.play(&mut ongoing, &mut opener, 500, plies, rng)?;
            engine.new_game();
            let report = engine.search(&ongoing.game, &Limits::depth(args.depth));
            (nodes, time) = (nodes + report.nodes, time + report.elapsed);
        }
    }
    say!("{nodes} nodes {:.0} nps", nodes as f64 / time.as_secs_f64().max(1e-6));
    Ok(())
}
