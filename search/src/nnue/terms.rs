//! The linear evaluation's terms, for a network that has them as inputs.
//!
//! The sums of those about pawns and kings are cached, and the others are added afresh.

use std::collections::TryReserveError;

use symchess_core::Color;
use symchess_core::board::Geometry;

use super::{Block, Input, Layers, Network};
use crate::eval::inputs::{PawnTerms, TermLists};
use crate::eval::{Evaluator, PAWN_CACHE_SLOTS, Scaling};
use crate::memory::filled;

pub struct TermSums {
    /// For each block of units and each term: its own side's weights, and the other side's.
    weights: Vec<[Block<i16>; 2]>,
    pawn_terms: Vec<PawnTerms>,
    /// For each of those, White's perspective and Black's.
    pawn_sums: Vec<Block<i16>>,
    lists: TermLists,
    sums: Vec<Block<i16>>,
}

#[inline(always)]
fn add_terms(sums: &mut [Block<i16>], weights: &[[Block<i16>; 2]], terms: usize, lists: &TermLists) {
    let (whites, blacks) = sums.split_at_mut(sums.len() / 2);
    for (index, (white, black)) in whites.iter_mut().zip(blacks).enumerate() {
        let (weights, mut own, mut other) = (&weights[index * terms..], *white, *black);
        for color in Color::BOTH {
            for &term in lists.once(color) {
                let rows = &weights[usize::from(term)];
                own.add(&rows[0], 1);
                other.add(&rows[1], 1);
            }
            for &(term, times) in lists.several(color) {
                let rows = &weights[usize::from(term)];
                own.add(&rows[0], times);
                other.add(&rows[1], times);
            }
            (own, other) = (other, own);
        }
        (*white, *black) = (own, other);
    }
}

impl TermSums {
    pub fn new(layers: &Layers) -> Result<TermSums, TryReserveError> {
        let (terms, both) = (layers.shape.terms, 2 * layers.width);
        let mut weights = filled([Block::ZERO; 2], layers.width * terms)?;
        for (index, pair) in weights.iter_mut().enumerate() {
            let row = layers.shape.row(Input::Term(index % terms));
            *pair = [row, row + 1].map(|row| layers.row(row)[index / terms]);
        }
        Ok(TermSums {
            weights,
            pawn_terms: filled(PawnTerms::default(), PAWN_CACHE_SLOTS)?,
            pawn_sums: filled(Block::ZERO, PAWN_CACHE_SLOTS * both)?,
            lists: TermLists::default(),
            sums: filled(Block::ZERO, both)?,
        })
    }

    /// `pieces` with the terms added, and White's lead by the terms' linear weights.
    #[inline(always)]
    pub fn add_to<G: Geometry>(
        &mut self,
        pieces: &[Block<i16>],
        network: &Network,
        evaluator: &Evaluator<G>,
    ) -> (&[Block<i16>], [i32; 2], Scaling) {
        let ((key, slot), both, terms) = (evaluator.pawn_key(), pieces.len(), network.layers.shape.terms);
        let (pawns, pawn_sums) = (&mut self.pawn_terms[slot], &mut self.pawn_sums[slot * both..][..both]);
        if pawns.key != key {
            *pawns = evaluator.list_pawn_terms(key, &network.pairs, &mut self.lists);
            pawn_sums.fill(Block::ZERO);
            add_terms(pawn_sums, &self.weights, terms, &self.lists);
        }
        let (linear, scaling) = evaluator.list_other_terms::<false>(pawns, &network.pairs, &mut self.lists);
        for ((sum, pieces), pawns) in self.sums.iter_mut().zip(pieces).zip(&*pawn_sums) {
            *sum = *pieces;
            sum.add(pawns, 1);
        }
        add_terms(&mut self.sums, &self.weights, terms, &self.lists);
        (&self.sums, linear, scaling)
    }
}
