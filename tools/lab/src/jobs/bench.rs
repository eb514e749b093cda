//! Searching fixed positions, for a node count that changes only when the engine does.

use std::time::Duration;

use symchess_core::Game;
use symchess_search::{Engine, Limits, Weights};

use crate::context::Context;
use crate::error::Result;
use crate::play::search::search;
use crate::seed::seeded;
use crate::settings::Sampling;

/// The plies of weak play before each position, from the opening to the endgame.
const STAGES: [u32; 6] = [0, 12, 30, 50, 80, 120];

/// The nodes and the time that searches to `depth` take, on all the context's threads at once.
pub fn run(weights: &Weights, depth: u32, context: &Context) -> Result<(u64, Duration)> {
    let (mut nodes, mut time) = (0, Duration::ZERO);
    let mut engine = Engine::new(weights, 16 << 20, context.threads());
    let mut opener = Engine::new(weights, 1 << 16, 1);
    for plies in STAGES {
        let rng = &mut seeded(0, format_args!("bench {plies}"));
        let mut ongoing = Game::new(weights.variant().start()).into();
        Sampling { plies, moves: 2, margin: 10 }.play(&mut ongoing, &mut opener, 500, plies, rng, context)?;
        context.check()?;
        engine.new_game();
        let report = search(&mut engine, &ongoing.game, &Limits::depth(depth), context);
        context.check()?;
        (nodes, time) = (nodes + report.nodes, time + report.elapsed);
    }
    Ok((nodes, time))
}
