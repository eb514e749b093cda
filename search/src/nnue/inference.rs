//! The NNUE along a search, where each position is much like the last.
//!
//! The accumulator is updated, the sums of the terms about pawns and kings are cached, and the other
//! terms are added afresh.

use std::collections::TryReserveError;

use symchess_core::Color;
use symchess_core::board::Geometry;

use super::accumulator::Accumulators;
use super::{LANES, Network, QA, Row, Shape, Sums, centipawns};
use crate::eval::inputs::{PawnTerms, TermLists};
use crate::eval::{Evaluator, PAWN_CACHE_SLOTS};
use crate::memory::filled;
use crate::path::Path;

pub struct Inference {
    accumulators: Accumulators,
    pawn_terms: Vec<PawnTerms>,
    /// For each of those, every block's sums.
    pawn_sums: Vec<Sums>,
    lists: TermLists,
}

#[inline(always)]
fn add_terms(mut sums: Sums, block: &[Row<i16>], lists: &TermLists) -> Sums {
    let pairs = block[Shape::term(0)..].as_chunks::<2>().0;
    for color in Color::BOTH {
        let (mut own, mut other) = (sums[color.index()], sums[(!color).index()]);
        for &term in lists.once(color) {
            let rows = &pairs[usize::from(term)];
            own.add(&rows[0], 1);
            other.add(&rows[1], 1);
        }
        for &(term, times) in lists.several(color) {
            let rows = &pairs[usize::from(term)];
            own.add(&rows[0], times);
            other.add(&rows[1], times);
        }
        (sums[color.index()], sums[(!color).index()]) = (own, other);
    }
    sums
}

/// Squared clipped ReLU, in a form that is one multiplication of 16-bit words.
#[inline(always)]
fn activate(row: &Row<i16>) -> Row<i16> {
    let mut active = Row::ZERO;
    for lane in 0..LANES {
        let eightfold = i32::from(row.0[lane].clamp(0, QA) << 3);
        active.0[lane] = ((eightfold * eightfold) >> 16) as i16;
    }
    active
}

#[inline(always)]
fn dot(left: &Row<i16>, right: &Row<i16>) -> i32 {
    let products = left.0.iter().zip(&right.0).map(|(&left, &right)| i32::from(left) * i32::from(right));
    products.fold(0, i32::wrapping_add)
}

impl Inference {
    pub fn new(network: &Network) -> Result<Inference, TryReserveError> {
        let blocks = network.block_count();
        Ok(Inference {
            accumulators: Accumulators::new(network)?,
            pawn_terms: filled(PawnTerms::default(), PAWN_CACHE_SLOTS)?,
            pawn_sums: filled([Row::ZERO; 2], PAWN_CACHE_SLOTS * blocks)?,
            lists: TermLists::default(),
        })
    }

    /// Centipawns for White.
    #[inline(always)]
    pub fn evaluate<G: Geometry>(
        &mut self,
        network: &Network,
        evaluator: &Evaluator<G>,
        path: &mut Path,
        ply: usize,
    ) -> i32 {
        let board = evaluator.board;
        let (piece_sums, placed) = self.accumulators.at(network, board, path, ply);
        let blocks = piece_sums.len();
        let (key, slot) = evaluator.pawn_key();
        let (pawns, pawn_sums) = (&mut self.pawn_terms[slot], &mut self.pawn_sums[slot * blocks..][..blocks]);
        if pawns.key != key {
            *pawns = evaluator.list_pawn_terms(key, &network.pairs, &mut self.lists);
            for (index, sums) in pawn_sums.iter_mut().enumerate() {
                *sums = add_terms([Row::ZERO; 2], network.block(index), &self.lists);
            }
        }
        let (linear, scaling) = evaluator.list_other_terms::<false>(pawns, &network.pairs, &mut self.lists);

        let (us, mut outputs) = (board.turn(), [0_i64; 2]);
        for (index, (pieces, pawns)) in piece_sums.iter().zip(pawn_sums).enumerate() {
            let (block, mut sums) = (network.block(index), *pieces);
            sums[0].add(&pawns[0], 1);
            sums[1].add(&pawns[1], 1);
            let sums = add_terms(sums, block, &self.lists);
            let (ours, theirs) = (activate(&sums[us.index()]), activate(&sums[(!us).index()]));
            for (half, output) in outputs.iter_mut().enumerate() {
                let weights = |perspective| &block[Shape::output(half, perspective)];
                *output += i64::from(dot(&ours, weights(0)).wrapping_add(dot(&theirs, weights(1))));
            }
        }
        let placed = placed.split();
        let total = |half: usize| linear[half] + placed[half] + us.sign() * centipawns(outputs[half]);
        scaling.apply([total(0), total(1)])
    }
}
