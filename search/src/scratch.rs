//! What one thread keeps so that evaluating a position near the last is cheap.

use std::collections::TryReserveError;
use std::sync::Arc;

use symchess_core::board::{Board, Cpu, Geometry, Tables};

use crate::Weights;
use crate::eval::{Evaluator, PawnCache};
use crate::nnue::{Inference, Network};
use crate::path::Path;

pub enum Scratch {
    Linear(PawnCache),
    Network(Arc<Network>, Box<Inference>),
}

impl Scratch {
    pub fn new(weights: &Weights) -> Result<Scratch, TryReserveError> {
        Ok(match &weights.network {
            Some(network) => Scratch::Network(network.clone(), Box::new(Inference::new(network)?)),
            None => Scratch::Linear(PawnCache::new()?),
        })
    }

    /// Centipawns for White, by the `weights` that it was made for. `path` has `board` at `ply`.
    #[inline(always)]
    pub fn evaluate<G: Geometry>(
        &mut self,
        cpu: impl Cpu,
        t: &Tables<G>,
        weights: &Weights,
        board: &Board<G>,
        path: &mut Path,
        ply: usize,
    ) -> i32 {
        let layout = &weights.layout;
        match self {
            Scratch::Linear(pawns) => cpu.run(
                #[inline(always)]
                || Evaluator { t, layout, board }.evaluate_cached(&weights.pairs, pawns),
            ),
            Scratch::Network(network, inference) => cpu.run(
                #[inline(always)]
                || inference.evaluate(network, &Evaluator { t, layout, board }, path, ply),
            ),
        }
    }
}
