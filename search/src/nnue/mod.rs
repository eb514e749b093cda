//! An efficiently updatable neural network (NNUE). docs/network.md defines its inputs and arithmetic.
//!
//! It has one hidden layer, which each side sums from its own perspective. Its inputs are the pieces on their
//! squares. A network that has few games to learn from may take the linear evaluation's terms as well.

mod accumulator;
mod inference;
mod perspective;
mod shape;
#[cfg(target_feature = "simd128")]
mod simd128;
mod terms;

use accumulator::PieceRows;
pub use accumulator::for_each_piece;
pub use inference::Inference;
pub use perspective::Perspectives;
pub use shape::{CHECK_STAGES, Input, Shape, State};
use symchess_core::board::Rules;

use crate::eval::layout::Layout;
use crate::eval::{MAX_TERMS, Pair};
use crate::prior::Prior;

/// The hidden units that are computed together.
pub const LANES: usize = 32;
/// The largest hidden layer.
pub const MAX_HIDDEN_SIZE: usize = 512;
/// The most sets of output weights.
pub const MAX_BUCKETS: usize = 16;
/// What stands for 1 in the hidden layer.
pub const QA: i16 = 1024;
/// The steps of an output weight in a centipawn.
pub const QB: i32 = 16;

/// The largest weight of an input and of an output that training or baking makes.
pub const MAX_STEPS: [f32; 2] = [8000.0, 32_000.0];

/// One number for each of `LANES` units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Block<T>(pub [T; LANES]);

impl Block<i16> {
    pub const ZERO: Block<i16> = Block([0; LANES]);

    /// Sums wrap, so that their order does not matter.
    #[inline(always)]
    pub fn add(&mut self, other: &Block<i16>, times: i16) {
        // With all loads before any store, the compiler uses vectors even if the two might overlap.
        let mut sums = *self;
        for (sum, weight) in sums.0.iter_mut().zip(&other.0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(times));
        }
        *self = sums;
    }
}

#[inline(always)]
pub(crate) fn add_row(sums: &mut [Block<i16>], row: &[Block<i16>], times: i16) {
    for (sum, weights) in sums.iter_mut().zip(row) {
        sum.add(weights, times);
    }
}

/// A network's quantised weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    pub shape: Shape,
    /// The blocks in a row.
    pub width: usize,
    /// Row after row.
    pub blocks: Vec<Block<i16>>,
    /// Centipawns that go to each term's linear weights, past the hidden layer.
    pub direct: Vec<[i16; 2]>,
    /// What orders the quiet moves, in place of rules of thumb.
    pub moves: Option<Prior>,
    /// Whether a side sees the board with its king on the left.
    pub mirror: bool,
}

impl Layers {
    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Block<i16>] {
        &self.blocks[row * self.width..][..self.width]
    }

    /// Whether it needs none of the linear evaluation but the pieces' values.
    #[inline(always)]
    pub fn stands_alone(&self) -> bool {
        self.shape.terms == 0
    }
}

pub struct Network {
    pub layers: Layers,
    pub perspectives: Perspectives,
    /// The linear weights with the direct ones.
    pub pairs: Box<[Pair; MAX_TERMS]>,
    pieces: PieceRows,
}

impl Network {
    pub fn new(rules: &Rules, layout: &Layout, linear: &[[i32; 2]], layers: Layers) -> Network {
        let mut pairs = Box::new([Pair::default(); MAX_TERMS]);
        for (pair, (linear, direct)) in pairs.iter_mut().zip(linear.iter().zip(&layers.direct)) {
            *pair = Pair::new([0, 1].map(|half| linear[half] + i32::from(direct[half])));
        }
        let perspectives = Perspectives::new(rules, layers.mirror);
        let pieces = PieceRows::new(rules, layout, &perspectives, &layers, &pairs[..]);
        Network { perspectives, pairs, layers, pieces }
    }
}

#[inline(always)]
pub(crate) fn centipawns(output: i32) -> i32 {
    output / (i32::from(QA) * QB)
}
