//! An efficiently updatable neural network (NNUE) that adds to the linear evaluation.
//! docs/network.md defines its inputs and arithmetic.
//!
//! It has one hidden layer, which each side sums from its own perspective. Its inputs are the pieces on their
//! squares and the linear evaluation's terms, so that it has little to learn before it gains.

mod accumulator;
mod inference;
mod perspective;

use accumulator::PieceRows;
pub use inference::Inference;
pub use perspective::Perspectives;
use symchess_core::board::Rules;

use crate::eval::layout::Layout;
use crate::eval::{MAX_TERMS, Pair};

/// The hidden units that are computed together. A wider network is a sum of such blocks.
pub const LANES: usize = 32;
/// The largest hidden layer.
pub const MAX_HIDDEN_SIZE: usize = 256;
/// What stands for 1 in the hidden layer.
pub const QA: i16 = 1024;
/// The steps of an output weight in a centipawn.
pub const QB: i32 = 16;

/// One number for each unit of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Row<T>(pub [T; LANES]);

impl Row<i16> {
    pub const ZERO: Row<i16> = Row([0; LANES]);

    /// Sums wrap, so that their order does not matter.
    #[inline(always)]
    fn add(&mut self, row: &Row<i16>, times: i16) {
        for (sum, weight) in self.0.iter_mut().zip(&row.0) {
            *sum = sum.wrapping_add(weight.wrapping_mul(times));
        }
    }
}

/// One block's hidden layer, in White's perspective and in Black's.
type Sums = [Row<i16>; 2];

/// Where each weight lies among the rows of one block.
#[derive(Clone, Copy)]
pub struct Shape {
    pub terms: usize,
    pub piece_types: usize,
    pub squares: usize,
}

impl Shape {
    pub const BIAS: usize = 4;
    const FIRST_TERM: usize = 6;

    pub(crate) fn new(rules: &Rules, layout: &Layout) -> Shape {
        Shape { terms: layout.len(), piece_types: rules.piece_types.len(), squares: rules.size.area() }
    }

    /// `half` is 0 for the middlegame, and `perspective` is 0 for that of the side to move.
    #[inline(always)]
    pub const fn output(half: usize, perspective: usize) -> usize {
        2 * half + perspective
    }

    /// The row for the perspective of the side that the term is about. The next is for the other side's.
    #[inline(always)]
    pub const fn term(term: usize) -> usize {
        Shape::FIRST_TERM + 2 * term
    }

    /// An empty square gets the last row, which is all zeros.
    #[inline(always)]
    pub fn piece(&self, piece_type: usize, is_enemy: bool, square: usize) -> usize {
        let row = Shape::term(self.terms) + (2 * piece_type + usize::from(is_enemy)) * self.squares + square;
        row.min(self.rows() - 1)
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        Shape::term(self.terms) + 2 * self.piece_types * self.squares + 1
    }
}

/// A network's quantised weights.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    /// Block after block, each as its [`Shape`] has it.
    pub rows: Vec<Row<i16>>,
    /// Centipawns that go to each term's linear weights, past the hidden layer.
    pub direct: Vec<[i16; 2]>,
    /// Whether a side sees the board with its king on the left.
    pub mirror: bool,
}

pub struct Network {
    pub layers: Layers,
    pub shape: Shape,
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
        let (shape, perspectives) = (Shape::new(rules, layout), Perspectives::new(rules.size, layers.mirror));
        let pieces = PieceRows::new(rules, layout, &perspectives, &layers, &pairs[..]);
        Network { shape, perspectives, pairs, layers, pieces }
    }

    pub(crate) fn block_count(&self) -> usize {
        self.layers.rows.len() / self.shape.rows()
    }

    #[inline(always)]
    pub(crate) fn block(&self, index: usize) -> &[Row<i16>] {
        &self.layers.rows[index * self.shape.rows()..][..self.shape.rows()]
    }
}

/// The sum of all blocks' outputs in centipawns. No block's can overflow, but several could.
#[inline(always)]
pub(crate) fn centipawns(output: i64) -> i32 {
    (output / (i64::from(QA) * i64::from(QB))) as i32
}
