//! A position as a network's inputs, and its evaluation with nothing kept from another.

use symchess_core::board::{AnyBoard, Board, Geometry, PieceType, Tables, vectorised};
use symchess_core::{Color, Position, with_board};

use super::Weights;
use crate::eval::inputs::TermLists;
use crate::eval::{Evaluator, MAX_TERMS, Pair, Scaling};
use crate::nnue::{
    Block, Input, Layers, Network, Perspectives, QA, Shape, State, centipawns, for_each_piece,
};

/// One position, with the side to move first in each pair.
#[derive(Default)]
pub struct Inputs {
    /// The rows that count once, in the mover's perspective before any mirroring.
    pub once: Vec<u16>,
    /// The rows that count more often, and how often.
    pub several: Vec<(u16, i16)>,
    pub mirrored: [bool; 2],
    /// Whether the opposite of `mirrored` is as good.
    pub is_arbitrary: [bool; 2],
    /// The mover's lead by the linear and direct weights, in the middlegame and the endgame.
    pub linear: [i32; 2],
    /// For the mover in place of White.
    pub scaling: Scaling,
    lists: TermLists,
}

/// Turns positions into inputs.
pub struct Encoder<'a> {
    weights: &'a Weights,
    pairs: &'a [Pair; MAX_TERMS],
    perspectives: &'a Perspectives,
    shape: Shape,
}

impl<'a> Encoder<'a> {
    /// For the network of `weights`, if they have one.
    pub fn new(weights: &'a Weights) -> Option<Encoder<'a>> {
        let Network { layers, perspectives, pairs, .. } = weights.network.as_deref()?;
        Some(Encoder { weights, pairs, perspectives, shape: layers.shape })
    }

    pub fn encode(&self, position: &Position, inputs: &mut Inputs) {
        let variant = self.weights.variant();
        match position.any_board() {
            AnyBoard::General(board) => vectorised(
                #[inline(always)]
                || self.encode_board(board, variant.general_tables(), inputs),
            ),
            AnyBoard::Large(board) => self.encode_board(board, variant.large_tables(), inputs),
        }
    }

    #[inline(always)]
    fn encode_board<G: Geometry>(&self, board: &Board<G>, t: &Tables<G>, inputs: &mut Inputs) {
        let (layout, shape) = (&*self.weights.layout, &self.shape);
        let (evaluator, us) = (Evaluator { t, layout, board }, board.turn());
        let Inputs { once, several, lists, .. } = inputs;
        let (mut values, mut material) = (Pair::default(), [0; 2]);
        once.clear();
        several.clear();
        for_each_piece(&t.rules, board, |piece| {
            once.push(self.perspectives.row(shape, us, false, piece) as u16);
            if let Some(term) = layout.value_term(piece.piece_type, piece.place) {
                values.add(self.pairs[term], piece.color.sign());
            }
            if piece.piece_type != PieceType::PAWN {
                material[piece.color.index()] += layout.nominal[piece.piece_type.index()];
            }
        });
        State::of(&t.rules, board).for_each_row(shape, us, false, |row| once.push(row as u16));

        let (linear, Scaling { phase, scales, offset }) = if shape.terms == 0 {
            (values.split(), evaluator.scaling(material))
        } else {
            let mut gather = |lists: &TermLists| {
                for color in [us, !us] {
                    let row = |term: u16| shape.row(Input::Term(term.into())) as u16 + u16::from(color != us);
                    once.extend(lists.once(color).iter().map(|&term| row(term)));
                    several.extend(lists.several(color).iter().map(|&(term, times)| (row(term), times)));
                }
            };
            let pawns = evaluator.list_pawn_terms(0, self.pairs, lists);
            gather(lists);
            let linear = evaluator.list_other_terms::<true>(&pawns, self.pairs, lists);
            gather(lists);
            linear
        };
        inputs.mirrored = [us, !us].map(|viewer| self.perspectives.is_mirrored(board, viewer));
        inputs.is_arbitrary = [us, !us].map(|viewer| self.perspectives.is_arbitrary(board, viewer));
        inputs.linear = linear.map(|lead| us.sign() * lead);
        let scales = [us, !us].map(Color::index).map(|side| scales[side]);
        inputs.scaling = Scaling { phase, scales, offset: us.sign() * offset };
    }
}

/// Evaluates unrelated positions, with nothing kept from one to the next. The search's evaluation must equal it.
pub struct PlainEvaluator<'a> {
    weights: &'a Weights,
    network: Option<(&'a Layers, Encoder<'a>)>,
    views: [[Vec<u16>; 2]; 2],
}

impl<'a> PlainEvaluator<'a> {
    pub fn new(weights: &'a Weights) -> PlainEvaluator<'a> {
        let network = weights.layers().zip(Encoder::new(weights));
        let views = weights.layers().map(|layers| layers.shape.views()).unwrap_or_default();
        PlainEvaluator { weights, network, views }
    }

    /// Centipawns for White. `inputs` is only room to work in.
    pub fn evaluate(&self, position: &Position, inputs: &mut Inputs) -> i32 {
        let Some((layers, encoder)) = &self.network else {
            let (layout, pairs) = (&self.weights.layout, &self.weights.pairs);
            return with_board!(position, |board, t| Evaluator { t, layout, board }.evaluate(pairs));
        };
        encoder.encode(position, inputs);
        let (bucket, share) = layers.shape.bucket(inputs.scaling.phase);
        let mut outputs = [0_i32; 2];
        for (is_other, index) in
            (0..2).flat_map(|is_other| (0..layers.width).map(move |index| (is_other, index)))
        {
            let view = &self.views[is_other][usize::from(inputs.mirrored[is_other])];
            let block = |row: usize| &layers.blocks[row * layers.width + index];
            let mut sums = *block(layers.shape.row(Input::Bias));
            add_inputs(&mut sums, inputs, |row| block(view[usize::from(row)].into()));
            for (next, output) in outputs.iter_mut().enumerate() {
                let weights = block(layers.shape.row(Input::Output(bucket + next)) + is_other);
                for (&sum, &weight) in sums.0.iter().zip(&weights.0) {
                    let active = i32::from(sum.clamp(0, QA)).pow(2) / i32::from(QA);
                    *output = output.wrapping_add(active * i32::from(weight));
                }
            }
        }
        position.turn().sign() * inputs.scaling.apply_with(inputs.linear, outputs.map(centipawns), share)
    }
}

fn add_inputs<'w>(sums: &mut Block<i16>, inputs: &Inputs, weights: impl Fn(u16) -> &'w Block<i16>) {
    vectorised(
        #[inline(always)]
        || {
            let mut total = *sums;
            for &row in &inputs.once {
                total.add(weights(row), 1);
            }
            for &(row, times) in &inputs.several {
                total.add(weights(row), times);
            }
            *sums = total;
        },
    );
}
