//! The built-in engine as a player of a match.

use std::time::Duration;

use symchess_core::Game;
use symchess_search::{Clock, Engine, Limits, Weights};

use super::player::{Clocks, Player};
use super::spec::EngineSpec;
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::play::ending::Turn;
use crate::play::search::{engine_turn, hash_bytes};
use crate::settings::limits::check_hash_fits;

const OVERHEAD: Duration = Duration::from_millis(10);

pub struct Builtin {
    engine: Engine,
    nodes: Option<u64>,
    context: Context,
}

impl Builtin {
    pub fn new(
        weights: &Weights,
        spec: &EngineSpec,
        nodes: Option<u64>,
        context: &Context,
    ) -> Result<Builtin> {
        let bytes = spec.hash_megabytes.map(|size| size << 20).or(nodes.map(hash_bytes)).unwrap_or(16 << 20);
        let mut engine =
            Engine::try_new(weights, bytes, spec.threads).map_err(|cause| error!(Io, "{cause}"))?;
        for &(name, value) in &spec.parameters {
            engine.set_parameter(name, value).map_err(|cause| error!(Settings, "{cause}"))?;
        }
        Ok(Builtin { engine, nodes, context: context.clone() })
    }
}

/// Refuses hash tables of this total size where the machine is smaller, or the system would not give them.
pub fn check_memory(megabytes: usize) -> Result<()> {
    check_hash_fits(megabytes)?;
    // Memory that is never written costs nothing, but still meets a limit such as `ulimit -v`.
    let mut room = Vec::<u8>::new();
    let fits = room.try_reserve_exact(megabytes.saturating_mul(1 << 20)).is_ok();
    std::hint::black_box(room);
    ensure!(fits, Io, "there is not enough memory for {megabytes} MB of hash tables");
    Ok(())
}

impl Player for Builtin {
    fn new_game(&mut self) -> Result<()> {
        self.engine.new_game();
        Ok(())
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        let (color, mut limits) = (game.position().turn(), Limits::default());
        limits.nodes = self.nodes;
        limits.move_time = clocks.and_then(|clocks| clocks.control.move_time());
        limits.clock = clocks.filter(|_| limits.move_time.is_none()).map(|clocks| Clock {
            remaining: clocks.remaining[color.index()].saturating_sub(OVERHEAD),
            increment: clocks.control.increment(),
            moves_to_go: clocks.moves_to_go(color),
        });
        engine_turn(&mut self.engine, game, &limits, &self.context)
    }
}
