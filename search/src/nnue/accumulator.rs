//! The accumulator: the part of the NNUE's hidden layer that follows the moves.
//!
//! There is one for each ply. It is brought up to date only when a position is evaluated, from the nearest
//! one before it and the deltas of the moves between, so it needs to know no rule.

use std::collections::TryReserveError;

use symchess_core::Color;
use symchess_core::board::{Bitboard, Board, Change, Geometry, PieceType, Place, Rules};

use super::{Block, Input, Layers, Network, Perspectives, State, add_row};
use crate::eval::Pair;
use crate::eval::layout::Layout;
use crate::memory::filled;
use crate::path::{PLIES, Path};

/// What some pieces come to outside the hidden layer.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    /// White's lead by the linear weights that the pieces' rows stand for.
    pub lead: Pair,
    /// White's and Black's non-pawn pieces at their nominal values.
    pub material: Pair,
}

/// The pieces' rows, with the terms that follow from a piece's type and square added in. Those then cost no time.
pub struct PieceRows {
    blocks: Vec<Block<i16>>,
    /// For each row of White's perspective.
    tallies: Vec<Tally>,
}

impl PieceRows {
    pub fn new(
        rules: &Rules,
        layout: &Layout,
        perspectives: &Perspectives,
        layers: &Layers,
        weights: &[Pair],
    ) -> PieceRows {
        let (shape, width) = (layers.shape, layers.width);
        let rows = shape.row(Input::Castling(0));
        let (mut blocks, mut tallies) =
            (layers.blocks[..rows * width].to_vec(), vec![Tally::default(); rows]);
        let places = || rules.size.squares().map(Place::Square).chain([Place::Hand]);
        for (piece_type, place) in rules.types().flat_map(|own| places().map(move |place| (own, place))) {
            // A placement is the same on both wings, so it holds for mirrored perspectives too.
            let piece = Change { place, color: Color::White, piece_type, is_added: true };
            let [own, enemy] = Color::BOTH.map(|viewer| perspectives.row(&shape, viewer, false, piece));
            let nominal = if piece_type == PieceType::PAWN { 0 } else { layout.nominal[piece_type.index()] };
            (tallies[own].material, tallies[enemy].material) =
                (Pair::new([nominal, 0]), Pair::new([0, nominal]));
            let terms = match place {
                _ if layers.stands_alone() => Vec::from_iter(layout.value_term(piece_type, place)),
                Place::Square(square) if piece_type > PieceType::KING => {
                    layout.placement(&layout.pieces[piece_type.index()], Color::White, square).into()
                }
                _ => Vec::new(),
            };
            for term in terms {
                for (row, is_enemy, sign) in [(own, 0, 1), (enemy, 1, -1)] {
                    tallies[row].lead.add(weights[term], sign);
                    if !layers.stands_alone() {
                        let weights = layers.row(shape.row(Input::Term(term)) + is_enemy);
                        add_row(&mut blocks[row * width..][..width], weights, 1);
                    }
                }
            }
        }
        PieceRows { blocks, tallies }
    }
}

/// What one ply's sums were made for.
#[derive(Clone, Copy, Default)]
struct Summed {
    tally: Tally,
    state: State,
    mirrored: [bool; 2],
}

pub struct Accumulators {
    /// For each ply, White's perspective and Black's.
    sums: Vec<Block<i16>>,
    summed: [Summed; PLIES],
}

#[inline(always)]
fn sign(change: Change) -> i16 {
    2 * i16::from(change.is_added) - 1
}

impl Accumulators {
    pub fn new(network: &Network) -> Result<Accumulators, TryReserveError> {
        Ok(Accumulators {
            sums: filled(Block::ZERO, PLIES * 2 * network.layers.width)?,
            summed: [Summed::default(); _],
        })
    }

    /// The sums and the tally of `board`, which `path` has at `ply`.
    #[inline(always)]
    pub fn at<G: Geometry>(
        &mut self,
        network: &Network,
        rules: &Rules,
        board: &Board<G>,
        path: &mut Path,
        ply: usize,
    ) -> (&[Block<i16>], Tally) {
        let known = path.is_summed[..=ply].iter().rposition(|&is_summed| is_summed);
        for next in known.unwrap_or(ply) + 1..ply + 1 {
            self.follow(network, path.delta(next), next);
            path.is_summed[next] = true;
        }
        path.is_summed[ply] = true;

        let (layers, state, before) = (&network.layers, State::of(rules, board), self.summed[ply]);
        let sums = &mut self.sums[ply * 2 * layers.width..][..2 * layers.width];
        for viewer in Color::BOTH {
            let mirrored = network.perspectives.is_mirrored(board, viewer);
            let sums = &mut sums[viewer.index() * layers.width..][..layers.width];
            let mut held = before.state;
            // At the root, or where a king has changed wings, so that every piece stands elsewhere for it.
            if known.is_none() || mirrored != before.mirrored[viewer.index()] {
                let summed = &mut self.summed[ply];
                (summed.mirrored[viewer.index()], held) = (mirrored, State::default());
                if viewer == Color::White {
                    summed.tally = Tally::default();
                }
                sums.copy_from_slice(layers.row(layers.shape.row(Input::Bias)));
                for_each_piece(
                    rules,
                    board,
                    #[inline(always)]
                    |piece| add_row(sums, summed.note(network, viewer, piece), 1),
                );
            }
            if held != state {
                for (state, times) in [(held, -1), (state, 1)] {
                    state.for_each_row(
                        &layers.shape,
                        viewer,
                        mirrored,
                        #[inline(always)]
                        |row| add_row(sums, layers.row(row), times),
                    );
                }
            }
        }
        self.summed[ply].state = state;
        (sums, self.summed[ply].tally)
    }

    /// Makes the accumulator of `ply` from the one before it.
    #[inline(always)]
    fn follow(&mut self, network: &Network, delta: &[Change], ply: usize) {
        let (mut summed, width) = (self.summed[ply - 1], network.layers.width);
        let (before, after) = self.sums[(ply - 1) * 2 * width..].split_at_mut(2 * width);
        for viewer in Color::BOTH {
            let first = viewer.index() * width;
            let (before, after) = (&before[first..][..width], &mut after[first..][..width]);
            // Nearly every move is of the first two kinds, which take one pass over the sums.
            match *delta {
                [from, to] if !from.is_added && to.is_added => {
                    let removed = [summed.note(network, viewer, from)];
                    replace(after, before, removed, summed.note(network, viewer, to));
                }
                [taken, from, to] if !taken.is_added && !from.is_added && to.is_added => {
                    let removed = [summed.note(network, viewer, taken), summed.note(network, viewer, from)];
                    replace(after, before, removed, summed.note(network, viewer, to));
                }
                _ => {
                    after.copy_from_slice(before);
                    for &change in delta {
                        add_row(after, summed.note(network, viewer, change), sign(change));
                    }
                }
            }
        }
        self.summed[ply] = summed;
    }
}

impl Summed {
    /// The row of `change` for `viewer`. White's turn at it also tallies it.
    #[inline(always)]
    fn note<'n>(&mut self, network: &'n Network, viewer: Color, change: Change) -> &'n [Block<i16>] {
        let Network { layers, perspectives, pieces, .. } = network;
        let row = perspectives.row(&layers.shape, viewer, self.mirrored[viewer.index()], change);
        if viewer == Color::White {
            self.tally.lead.add(pieces.tallies[row].lead, sign(change).into());
            self.tally.material.add(pieces.tallies[row].material, sign(change).into());
        }
        &pieces.blocks[row * layers.width..][..layers.width]
    }
}

#[inline(always)]
fn replace<const N: usize>(
    after: &mut [Block<i16>],
    before: &[Block<i16>],
    removed: [&[Block<i16>]; N],
    added: &[Block<i16>],
) {
    for (index, after) in after.iter_mut().enumerate() {
        let mut sum = before[index];
        sum.add(&added[index], 1);
        for row in removed {
            sum.add(&row[index], -1);
        }
        *after = sum;
    }
}

/// Calls `visit` with the changes that make `board` from an empty one.
#[inline(always)]
pub fn for_each_piece<G: Geometry>(rules: &Rules, board: &Board<G>, mut visit: impl FnMut(Change)) {
    for square in board.occupied().squares() {
        let (color, piece_type) = (board.color_at(square), board.type_at(square));
        visit(Change { place: Place::Square(square), color, piece_type, is_added: true });
    }
    if G::GENERAL && rules.drops.is_some() {
        for (color, piece_type) in rules.types().flat_map(|own| Color::BOTH.map(|color| (color, own))) {
            for _ in 0..board.in_hand(color, piece_type) {
                visit(Change { place: Place::Hand, color, piece_type, is_added: true });
            }
        }
    }
}
