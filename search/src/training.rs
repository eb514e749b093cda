//! A network's inputs and weights, for the trainer in `symchess-lab`. These may change in any release.

pub use symchess_core::board::vectorised;
use symchess_core::board::{Bitboard, Board, General};
use symchess_core::{Color, Position};

use crate::Weights;
pub use crate::eval::MAX_TERMS;
use crate::eval::inputs::TermLists;
use crate::eval::{Evaluator, Pair, Scaling, WHOLE};
pub use crate::nnue::{LANES, Layers, MAX_HIDDEN_SIZE, QA, QB, Row, Shape};
use crate::nnue::{Network, Perspectives, centipawns};

/// One position, with the side to move first in each pair.
#[derive(Default)]
pub struct Inputs {
    /// The row of each piece, in each side's perspective.
    pub pieces: [Vec<u16>; 2],
    /// Each side's terms, and how often they count.
    pub terms: [Vec<(u16, i16)>; 2],
    /// The mover's lead by the linear weights, in the middlegame and the endgame.
    pub linear: [i32; 2],
    /// For the mover in place of White.
    scaling: Scaling,
    lists: TermLists,
}

impl Inputs {
    /// How much the middlegame and the endgame count.
    #[inline(always)]
    pub fn shares(&self) -> [f32; 2] {
        [self.scaling.phase, WHOLE - self.scaling.phase].map(|parts| parts as f32 / WHOLE as f32)
    }

    /// The mover's evaluation from its blended lead, and the slope of that.
    #[inline(always)]
    pub fn scaled(&self, lead: f32) -> (f32, f32) {
        let scale = self.scaling.scales[usize::from(lead < 0.0)] as f32 / WHOLE as f32;
        (scale * lead + self.scaling.offset as f32, scale)
    }
}

/// Turns positions into inputs.
pub struct Encoder<'a> {
    weights: &'a Weights,
    pairs: &'a [Pair; MAX_TERMS],
    perspectives: Perspectives,
    pub shape: Shape,
    pub mirror: bool,
}

/// Appends the position in the form that [`Encoder::encode`] reads.
pub fn pack(position: &Position, bytes: &mut Vec<u8>) {
    position.board().pack(position.variant().tables(), bytes);
}

impl<'a> Encoder<'a> {
    /// For a network that adds to the linear part of `weights`.
    pub fn new(weights: &'a Weights) -> Encoder<'a> {
        let rules = weights.variant().rules();
        let mirror = weights.layers().map_or(rules.is_symmetrical(), |layers| layers.mirror);
        let (perspectives, shape) =
            (Perspectives::new(rules.size, mirror), Shape::new(rules, &weights.layout));
        Encoder { weights, pairs: &weights.pairs, perspectives, shape, mirror }
    }

    /// With `other_perspective`, a side whose two perspectives are equally good takes the unusual one.
    pub fn encode(&self, packed: &[u8], other_perspective: bool, inputs: &mut Inputs) {
        vectorised(
            #[inline(always)]
            || {
                self.encode_board(
                    &Board::unpack(self.weights.variant().tables(), packed),
                    other_perspective,
                    inputs,
                )
            },
        );
    }

    #[inline(always)]
    fn encode_board(&self, board: &Board<General>, other_perspective: bool, inputs: &mut Inputs) {
        let evaluator = Evaluator { t: self.weights.variant().tables(), layout: &self.weights.layout, board };
        let (us, Inputs { pieces, terms, lists, .. }) = (board.turn(), &mut *inputs);
        for (pieces, color) in pieces.iter_mut().zip([us, !us]) {
            let mirrored = self.perspectives.is_mirrored(board, color)
                ^ (other_perspective && self.perspectives.is_arbitrary(board, color));
            pieces.clear();
            pieces.extend(board.occupied().squares().map(|square| {
                let number = self.perspectives.number(color, mirrored, square);
                self.shape.piece(board.type_at(square).index(), board.color_at(square) != color, number)
                    as u16
            }));
        }
        terms.iter_mut().for_each(Vec::clear);
        let mut gather = |lists: &TermLists| {
            for (terms, color) in terms.iter_mut().zip([us, !us]) {
                terms.extend(lists.once(color).iter().map(|&term| (term, 1)));
                terms.extend(lists.several(color));
            }
        };
        let pawns = evaluator.list_pawn_terms(0, self.pairs, lists);
        gather(lists);
        let (linear, Scaling { phase, scales, offset }) =
            evaluator.list_other_terms::<true>(&pawns, self.pairs, lists);
        gather(lists);
        let scales = [us, !us].map(Color::index).map(|side| scales[side]);
        inputs.linear = linear.map(|lead| us.sign() * lead);
        inputs.scaling = Scaling { phase, scales, offset: us.sign() * offset };
    }
}

impl Network {
    /// Centipawns for White, one unit at a time and with nothing kept. The search's must equal it.
    pub(crate) fn evaluate_plainly(&self, weights: &Weights, position: &Position) -> i32 {
        let (mut inputs, mut outputs) = (Inputs::default(), [0_i64; 2]);
        let mut packed = Vec::new();
        pack(position, &mut packed);
        Encoder { pairs: &self.pairs, ..Encoder::new(weights) }.encode(&packed, false, &mut inputs);
        for block in self.layers.rows.chunks(self.shape.rows()) {
            for (perspective, lane) in
                (0..2).flat_map(|perspective| (0..LANES).map(move |lane| (perspective, lane)))
            {
                let weight = |row: usize| i64::from(block[row].0[lane]);
                let pieces = inputs.pieces[perspective].iter().map(|&row| weight(row.into()));
                let terms = (0..2).flat_map(|side| {
                    let row = move |term: u16| Shape::term(term.into()) + usize::from(side != perspective);
                    inputs.terms[side].iter().map(move |&(term, times)| weight(row(term)) * i64::from(times))
                });
                let sum = (weight(Shape::BIAS) + pieces.chain(terms).sum::<i64>()) as i16;
                let active = i64::from(sum.clamp(0, QA)).pow(2) / i64::from(QA);
                (0..2).for_each(|half| outputs[half] += active * weight(Shape::output(half, perspective)));
            }
        }
        let halves = [0, 1].map(|half| inputs.linear[half] + centipawns(outputs[half]));
        position.turn().sign() * inputs.scaling.apply(halves)
    }
}
