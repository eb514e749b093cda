//! The built-in engine as a player of a match.

use std::time::Duration;

use symchess_core::Game;
use symchess_search::{Clock, Engine, Limits, Weights};

use super::player::{Clocks, Player};
use super::spec::EngineSpec;
use crate::error::Result;
use crate::play::ending::Turn;
use crate::play::selfplay::{engine_turn, hash_bytes};

const OVERHEAD: Duration = Duration::from_millis(10);

pub struct Builtin {
    engine: Engine,
    nodes: Option<u64>,
}

impl Builtin {
    pub fn new(weights: &Weights, spec: &EngineSpec, nodes: Option<u64>) -> Builtin {
        let bytes = spec.hash_megabytes.map(|size| size << 20).or(nodes.map(hash_bytes)).unwrap_or(16 << 20);
        Builtin { engine: Engine::new(weights, bytes, spec.threads), nodes }
    }
}

impl Player for Builtin {
    fn new_game(&mut self) -> Result<()> {
        self.engine.new_game();
        Ok(())
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        let (color, mut limits) = (game.position().turn(), Limits::default());
        limits.nodes = self.nodes;
        limits.clock = clocks.map(|clocks| Clock {
            remaining: clocks.remaining[color.index()].saturating_sub(OVERHEAD),
            increment: clocks.control.increment(),
            moves_to_go: clocks.moves_to_go(color),
        });
        engine_turn(&mut self.engine, game, &limits)
    }
}
