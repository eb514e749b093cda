//! The network along a search, where each position is much like the last.
//!
//! The men's sums are updated from the position that was evaluated before, by the squares that differ.
//! So making a move costs nothing, and no rule can change the board unseen. The sums of the terms
//! about pawns and kings are cached, and the other terms are added afresh.

use std::collections::TryReserveError;

use symchess_core::Color;
use symchess_core::board::{Bits, Board, Geometry, Kind, MAX_KINDS};

use super::{LANES, Network, ONE, Row, Shape, centipawns};
use crate::eval::inputs::{PawnTerms, TermLists};
use crate::eval::{Evaluator, PAWN_CACHE_SLOTS};
use crate::memory::filled;

/// One block's hidden layer, in White's view and in Black's.
type Sums = [Row<i16>; 2];

pub struct Accumulator {
    /// The position that `men` holds.
    sides: [u128; 2],
    kinds: [u128; MAX_KINDS],
    mailbox: [Kind; 128],
    mirrored: [bool; 2],
    /// For each block, its bias and its men.
    men: Vec<Sums>,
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
        let eightfold = i32::from(row.0[lane].clamp(0, ONE) << 3);
        active.0[lane] = ((eightfold * eightfold) >> 16) as i16;
    }
    active
}

#[inline(always)]
fn dot(left: &Row<i16>, right: &Row<i16>) -> i32 {
    let products = left.0.iter().zip(&right.0).map(|(&left, &right)| i32::from(left) * i32::from(right));
    products.fold(0, i32::wrapping_add)
}

impl Accumulator {
    pub fn new(network: &Network) -> Result<Accumulator, TryReserveError> {
        let blocks = network.block_count();
        Ok(Accumulator {
            sides: [0; 2],
            kinds: [0; _],
            mailbox: [Kind::NONE; _],
            mirrored: [false; 2],
            men: (0..blocks).map(|index| [network.block(index)[Shape::BIAS]; 2]).collect(),
            pawn_terms: filled(PawnTerms::default(), PAWN_CACHE_SLOTS)?,
            pawn_sums: filled([Row::ZERO; 2], PAWN_CACHE_SLOTS * blocks)?,
            lists: TermLists::default(),
        })
    }

    /// Centipawns for White.
    #[inline(always)]
    pub fn evaluate<G: Geometry>(&mut self, network: &Network, evaluator: &Evaluator<G>) -> i32 {
        let (board, blocks) = (evaluator.board, self.men.len());
        self.update_men(network, board);
        let (key, slot) = evaluator.pawn_key();
        let (pawns, pawn_sums) = (&mut self.pawn_terms[slot], &mut self.pawn_sums[slot * blocks..][..blocks]);
        if pawns.key != key {
            *pawns = evaluator.list_pawn_terms(key, &network.pairs, &mut self.lists);
            for (index, sums) in pawn_sums.iter_mut().enumerate() {
                *sums = add_terms([Row::ZERO; 2], network.block(index), &self.lists);
            }
        }
        let (linear, scaling) = evaluator.list_other_terms(pawns, &network.pairs, &mut self.lists);

        let (us, mut outputs) = (board.turn(), [0_i64; 2]);
        for (index, (men, pawns)) in self.men.iter().zip(pawn_sums).enumerate() {
            let (block, mut sums) = (network.block(index), *men);
            sums[0].add(&pawns[0], 1);
            sums[1].add(&pawns[1], 1);
            let sums = add_terms(sums, block, &self.lists);
            let (ours, theirs) = (activate(&sums[us.index()]), activate(&sums[(!us).index()]));
            for (half, output) in outputs.iter_mut().enumerate() {
                let weights = |view| &block[Shape::output(half, view)];
                *output += i64::from(dot(&ours, weights(0)).wrapping_add(dot(&theirs, weights(1))));
            }
        }
        let total = |half: usize| linear[half] + us.sign() * centipawns(outputs[half]);
        scaling.apply([total(0), total(1)])
    }

    #[inline(always)]
    fn update_men<G: Geometry>(&mut self, network: &Network, board: &Board<G>) {
        let Network { shape, views, .. } = network;
        let mirrored = [views.is_mirrored(board, Color::White), views.is_mirrored(board, Color::Black)];
        if mirrored != self.mirrored {
            self.clear_men(network, mirrored);
        }
        let was_black = G::Bits::narrow(self.sides[Color::Black.index()]);
        let mut changed = G::Bits::EMPTY;
        for (known, color) in self.sides.iter_mut().zip(Color::BOTH) {
            changed |= G::Bits::narrow(*known) ^ board.side(color);
            *known = board.side(color).widen();
        }
        for (kind, known) in (0..shape.kinds as u8).map(Kind).zip(&mut self.kinds) {
            changed |= G::Bits::narrow(*known) ^ board.all_of(kind);
            *known = board.all_of(kind).widen();
        }
        let is_black = board.side(Color::Black);
        for (index, men) in self.men.iter_mut().enumerate() {
            let (block, [mut white, mut black]) = (network.block(index), *men);
            for square in changed.squares() {
                let (old, new) = (self.mailbox[square.index()].index(), board.kind_at(square).index());
                let (was_black, is_black) = (was_black.has(square), is_black.has(square));
                let at = views.number(Color::White, mirrored[0], square);
                white.add(&block[shape.man(old, was_black, at)], -1);
                white.add(&block[shape.man(new, is_black, at)], 1);
                let at = views.number(Color::Black, mirrored[1], square);
                black.add(&block[shape.man(old, !was_black, at)], -1);
                black.add(&block[shape.man(new, !is_black, at)], 1);
            }
            *men = [white, black];
        }
        for square in changed.squares() {
            self.mailbox[square.index()] = board.kind_at(square);
        }
    }

    /// A king has changed wings, so every man stands elsewhere in its view.
    #[inline(never)]
    fn clear_men(&mut self, network: &Network, mirrored: [bool; 2]) {
        (self.sides, self.kinds, self.mailbox, self.mirrored) = ([0; 2], [0; _], [Kind::NONE; _], mirrored);
        for (index, men) in self.men.iter_mut().enumerate() {
            *men = [network.block(index)[Shape::BIAS]; 2];
        }
    }
}
