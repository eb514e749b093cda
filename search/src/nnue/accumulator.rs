//! The accumulator: the part of the NNUE's hidden layer that the pieces on their squares give.
//!
//! There is one for each ply. It is brought up to date only when a position is evaluated, from the nearest
//! one before it and the deltas of the moves between, so it needs to know no rule.

use std::collections::TryReserveError;

use symchess_core::Color;
use symchess_core::board::{Bitboard, Board, Change, Geometry, Place, Rules};

use super::{Layers, Network, Perspectives, Row, Shape, Sums};
use crate::eval::Pair;
use crate::eval::layout::Layout;
use crate::memory::filled;
use crate::path::{PLIES, Path};

/// The pieces' weights with those of the non-pawn pieces' placements added in, which then cost no time.
pub struct PieceRows {
    /// By block, piece type and the square's number: a piece of one's own, and an enemy.
    rows: Vec<[Row<i16>; 2]>,
    /// The same for White's perspective, of what they add to White's linear lead.
    pairs: Vec<[Pair; 2]>,
}

impl PieceRows {
    pub fn new(
        rules: &Rules,
        layout: &Layout,
        perspectives: &Perspectives,
        layers: &Layers,
        weights: &[Pair],
    ) -> PieceRows {
        let shape = Shape::new(rules, layout);
        let pieces = shape.piece_types * shape.squares;
        let (mut rows, mut pairs) = (Vec::new(), vec![[Pair::default(); 2]; pieces]);
        for block in layers.rows.chunks(shape.rows()) {
            let row = |piece: usize, is_enemy| {
                block[shape.piece(piece / shape.squares, is_enemy, piece % shape.squares)]
            };
            rows.extend((0..pieces).map(|piece| [row(piece, false), row(piece, true)]));
        }
        for (non_pawn, square) in
            layout.non_pawns.iter().flat_map(|o| rules.size.squares().map(move |at| (o, at)))
        {
            // A placement is the same on both wings, so it holds for mirrored perspectives too.
            let piece = |perspective| {
                non_pawn.piece_type.index() * shape.squares + perspectives.number(perspective, false, square)
            };
            for term in layout.placement(&non_pawn.terms, Color::White, square) {
                pairs[piece(Color::White)][0].add(weights[term], 1);
                pairs[piece(Color::Black)][1].add(weights[term], -1);
                for (rows, block) in rows.chunks_mut(pieces).zip(layers.rows.chunks(shape.rows())) {
                    rows[piece(Color::White)][0].add(&block[Shape::term(term)], 1);
                    rows[piece(Color::Black)][1].add(&block[Shape::term(term) + 1], 1);
                }
            }
        }
        PieceRows { rows, pairs }
    }
}

pub struct Accumulators {
    blocks: usize,
    /// For each ply and block, its bias and its pieces.
    sums: Vec<Sums>,
    /// For each ply, White's lead by the linear weights of the placements.
    leads: [Pair; PLIES],
}

impl Accumulators {
    pub fn new(network: &Network) -> Result<Accumulators, TryReserveError> {
        let blocks = network.block_count();
        Ok(Accumulators {
            blocks,
            sums: filled([Row::ZERO; 2], PLIES * blocks)?,
            leads: [Pair::default(); _],
        })
    }

    /// The sums and the lead of `board`, which `path` has at `ply`.
    #[inline(always)]
    pub fn at<G: Geometry>(
        &mut self,
        network: &Network,
        board: &Board<G>,
        path: &mut Path,
        ply: usize,
    ) -> (&[Sums], Pair) {
        let sides = &network.perspectives;
        let mirrored = [sides.is_mirrored(board, Color::White), sides.is_mirrored(board, Color::Black)];
        match path.summed[..=ply].iter().rposition(Option::is_some) {
            Some(known) if path.summed[known] == Some(mirrored) => {
                for next in known + 1..ply + 1 {
                    self.add(network, Some(next - 1), next, mirrored, path.delta(next).iter().copied());
                    path.summed[next] = Some(mirrored);
                }
            }
            // At the root, or a king has changed wings and every piece stands elsewhere in its perspective.
            _ => {
                let appears = |square| {
                    let (color, piece_type) = (board.color_at(square), board.type_at(square));
                    Change { place: Place::Square(square), color, piece_type, is_added: true }
                };
                self.add(network, None, ply, mirrored, board.occupied().squares().map(appears));
                path.summed[ply] = Some(mirrored);
            }
        }
        (&self.sums[ply * self.blocks..][..self.blocks], self.leads[ply])
    }

    /// Makes the accumulator of `ply` from that of `base`, or of an empty board, and `changes`.
    #[inline(always)]
    fn add(
        &mut self,
        network: &Network,
        base: Option<usize>,
        ply: usize,
        mirrored: [bool; 2],
        changes: impl Iterator<Item = Change> + Clone,
    ) {
        let Network { shape, perspectives, pieces, .. } = network;
        for block in 0..self.blocks {
            let rows = &pieces.rows[block * pieces.pairs.len()..][..pieces.pairs.len()];
            // Every block comes to the same lead, which is cheaper than a loop of its own.
            let ([mut whites, mut blacks], mut lead) = match base {
                Some(base) => (self.sums[base * self.blocks + block], self.leads[base]),
                None => ([network.block(block)[Shape::BIAS]; 2], Pair::default()),
            };
            for Change { place, color, piece_type, is_added } in changes.clone() {
                // Pieces in hand reach the network as terms.
                let Place::Square(square) = place else { continue };
                let (first, times) = (piece_type.index() * shape.squares, 2 * i16::from(is_added) - 1);
                let as_white = first + perspectives.number(Color::White, mirrored[0], square);
                let as_black = first + perspectives.number(Color::Black, mirrored[1], square);
                whites.add(&rows[as_white][color.index()], times);
                blacks.add(&rows[as_black][(!color).index()], times);
                lead.add(pieces.pairs[as_white][color.index()], times.into());
            }
            (self.sums[ply * self.blocks + block], self.leads[ply]) = ([whites, blacks], lead);
        }
    }
}
