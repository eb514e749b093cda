//! The general network, which has learnt from many variants and can be baked into a network for any.
//!
//! It knows a piece by how it moves, a square by its distance from the edges, and a game by its rules.
//! docs/learning.md defines it.

mod file;
mod prior;
mod tables;
mod traits;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use symchess_core::Variant;
pub use tables::Table;
pub use traits::ANY;
use traits::Traits;

use super::Weights;
use crate::nnue::{Block, Input, LANES, Layers, MAX_STEPS, Shape};
use crate::prior::{ENTRIES, Prior, PriorRow};

/// The steps of a stored direct weight in a centipawn.
pub const DIRECT_STEPS: f32 = 8.0;
const MAX_DIRECT: f32 = 2000.0;

static SHIPPED: LazyLock<General> = LazyLock::new(|| {
    General::from_safetensors(symchess_data::GENERAL_NETWORK).expect("a test reads the shipped network")
});

/// Each table has a copy for each trait. One that is absent weighs nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct General {
    pub recipe: String,
    /// The blocks in a row.
    pub width: usize,
    /// For each entry of a copy, its own side's row and then the other's.
    pub hidden: BTreeMap<String, Vec<Block<i16>>>,
    /// For each entry, the middlegame's weight and the endgame's.
    pub direct: BTreeMap<String, Vec<[i16; 2]>>,
    /// The rows that a move prior is summed from.
    pub prior: BTreeMap<String, PriorRow>,
}

impl General {
    pub fn shipped() -> &'static General {
        &SHIPPED
    }

    /// What the inputs of a network of this `shape` for the variant of `weights` are made from.
    pub fn tables(weights: &Weights, shape: &Shape) -> Vec<Table> {
        tables::tables(weights.variant().rules(), &weights.layout, shape)
    }

    /// What each row of a move prior for the variant of `weights` is made from.
    pub fn prior_rows(weights: &Weights) -> Vec<Traits> {
        prior::rows(weights.variant().rules(), &weights.layout)
    }

    /// The move prior for the variant of `weights`.
    pub fn prior_for(&self, weights: &Weights) -> Prior {
        let summed = |parts: Traits| {
            let mut sums = [0.0; ENTRIES];
            for (row, amount) in
                parts.iter().filter_map(|(name, amount)| Some((self.prior.get(name)?, amount)))
            {
                add(&mut sums, row, *amount);
            }
            rounded(sums, i16::MAX.into())
        };
        Prior(General::prior_rows(weights).into_iter().map(summed).collect())
    }

    /// An ordinary network for `variant`. Only sums and products are used, so it is the same on every processor.
    pub fn bake(&self, variant: &Variant) -> Weights {
        let (linear, width) = (Weights::untuned(variant), self.width);
        let shape = linear.shape(true, tables::BUCKETS);
        let (mut sums, mut direct) = (vec![[0.0; LANES]; shape.rows() * width], vec![[0.0; 2]; shape.terms]);
        for table in General::tables(&linear, &shape) {
            for (name, amount) in &table.hidden {
                let Some(copy) = self.hidden.get(&table.copy(name)) else { continue };
                for &(input, entry) in &table.inputs {
                    let blocks = copy.iter().skip(2 * entry * width).take(2 * width);
                    for (sum, block) in sums[shape.row(input) * width..].iter_mut().zip(blocks) {
                        add(sum, &block.0, *amount);
                    }
                }
            }
            for (name, amount) in &table.direct {
                let Some(copy) = self.direct.get(&table.copy(name)) else { continue };
                for &(input, entry) in &table.inputs {
                    if let (Input::Term(term), Some(pair)) = (input, copy.get(entry)) {
                        add(&mut direct[term], pair, amount / DIRECT_STEPS);
                    }
                }
            }
        }
        let first_output = shape.row(Input::Output(0)) * width;
        let blocks = sums
            .into_iter()
            .enumerate()
            .map(|(place, sum)| Block(rounded(sum, MAX_STEPS[usize::from(place >= first_output)])));
        let layers = Layers {
            shape,
            width,
            blocks: blocks.collect(),
            direct: direct.into_iter().map(|pair| rounded(pair, MAX_DIRECT)).collect(),
            moves: (!self.prior.is_empty()).then(|| self.prior_for(&linear)),
            mirror: variant.rules().is_symmetrical(),
        };
        linear.with_layers(layers).with_recipe(&self.recipe)
    }
}

fn add<const N: usize>(sums: &mut [f32; N], weights: &[i16; N], times: f32) {
    for (sum, &weight) in sums.iter_mut().zip(weights) {
        *sum += times * f32::from(weight);
    }
}

fn rounded<const N: usize>(sums: [f32; N], limit: f32) -> [i16; N] {
    sums.map(|sum| (sum.clamp(-limit, limit) + 0.5_f32.copysign(sum)) as i16)
}
