//! The evaluation: a sum of weighted terms, blended between the middlegame and the endgame.
//! The terms of king danger are summed apart and squared, since threats to it compound.
//!
//! It is written once, over a [`Sink`]. The engine's sink adds weights up, and the tuner's records
//! how often each counts, so the two cannot drift apart.

mod corners;
mod endings;
mod fairy;
pub mod fairy_layout;
mod general;
pub mod general_layout;
mod hands;
pub mod inputs;
pub mod layout;
mod mating;
mod offers;
pub mod pawns;
mod pieces;
pub mod places;
mod threats;
pub mod trace;
pub mod worth;

use std::collections::TryReserveError;

use inputs::PawnTerms;
use layout::Layout;
use symchess_core::board::{Board, Geometry, Tables};
use symchess_core::{Color, Square};

use crate::memory::filled;
use crate::score::LARGEST_EVAL;

/// The phase of the start position, and the scale of an ending that is not drawish.
pub const WHOLE: i32 = 128;
/// More than any variant's terms. A power of two, so that a mask replaces the bounds check.
pub const MAX_TERMS: usize = 8192;
pub const PAWN_CACHE_SLOTS: usize = 2048;
/// An attack on a king is worth the square of its danger, up to the first of these, over the second.
const GREATEST_DANGER: i32 = 1200;
const DANGER_DIVISOR: i32 = 512;

/// A middlegame and an endgame value in one word, so that one addition sums both.
#[derive(Clone, Copy, Default)]
pub struct Pair(i64);

impl Pair {
    pub fn new([middle, end]: [i32; 2]) -> Pair {
        Pair((i64::from(end) << 32) + i64::from(middle))
    }

    #[inline(always)]
    pub fn add(&mut self, other: Pair, times: i32) {
        self.0 += other.0 * i64::from(times);
    }

    #[inline(always)]
    pub fn split(self) -> [i32; 2] {
        [self.0 as i32, ((self.0 + (1 << 31)) >> 32) as i32]
    }
}

/// Receives the terms that apply to one side.
pub trait Sink {
    fn add(&mut self, color: Color, term: usize, times: i32);
    /// The terms of a non-pawn piece that follow from its type and square alone.
    #[inline(always)]
    fn place(&mut self, color: Color, terms: [usize; 2]) {
        self.add(color, terms[0], 1);
        self.add(color, terms[1], 1);
    }
    /// Its other terms, and that of its attack on the enemy king.
    #[inline(always)]
    fn non_pawn(&mut self, color: Color, terms: [usize; 4], danger: usize) {
        for term in terms {
            self.add(color, term, 1);
        }
        self.king_danger(color, danger, 1);
    }
    /// A term of `color`'s attack on the enemy king.
    fn king_danger(&mut self, color: Color, term: usize, times: i32);
    /// Drops the king danger made by `color` so far.
    fn clear_king_danger(&mut self, color: Color);
}

/// Each is a sum of pairs.
#[derive(Clone, Copy, Default)]
struct Totals {
    lead: i64,
    king_danger: [i64; 2],
}

impl Totals {
    #[inline(always)]
    fn halves(self) -> [i32; 2] {
        let squared = |danger: i32| danger.clamp(0, GREATEST_DANGER).pow(2);
        let (lead, white, black) =
            (Pair(self.lead).split(), Pair(self.king_danger[0]).split(), Pair(self.king_danger[1]).split());
        let half = |half: usize| lead[half] + (squared(white[half]) - squared(black[half])) / DANGER_DIVISOR;
        [half(0), half(1)]
    }
}

struct Sum<'a> {
    weights: &'a [Pair; MAX_TERMS],
    totals: Totals,
}

impl Sink for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, color: Color, term: usize, times: i32) {
        self.totals.lead += self.weights[term % MAX_TERMS].0 * i64::from(times * color.sign());
    }

    #[inline(always)]
    fn king_danger(&mut self, color: Color, term: usize, times: i32) {
        self.totals.king_danger[color.index()] += self.weights[term % MAX_TERMS].0 * i64::from(times);
    }

    #[inline(always)]
    fn clear_king_danger(&mut self, color: Color) {
        self.totals.king_danger[color.index()] = 0;
    }
}

/// A position, with what is needed to evaluate it.
pub struct Evaluator<'a, G: Geometry> {
    pub t: &'a Tables<G>,
    pub layout: &'a Layout,
    pub board: &'a Board<G>,
}

/// The parts of the evaluation that no weight changes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scaling {
    /// From 0 with only kings and pawns to `WHOLE`.
    pub phase: i32,
    /// What share of a lead counts, out of `WHOLE`, when White has it and when Black has.
    pub scales: [i32; 2],
    /// For White, added last.
    pub offset: i32,
}

impl Scaling {
    #[inline(always)]
    pub fn apply(&self, halves: [i32; 2]) -> i32 {
        self.apply_with(halves, [0; 2], 0)
    }

    /// With the outputs of two of a network's buckets. The second one's `share` is out of `WHOLE`.
    #[inline(always)]
    pub fn apply_with(&self, [middle, end]: [i32; 2], [first, second]: [i32; 2], share: i32) -> i32 {
        let mix = |from: i32, to: i32, share: i32| {
            i64::from(from) * i64::from(WHOLE - share) + i64::from(to) * i64::from(share)
        };
        let blend = mix(end, middle, self.phase) + mix(first, second, share);
        let scaled = blend * i64::from(self.scales[usize::from(blend < 0)]) / i64::from(WHOLE * WHOLE);
        (scaled as i32 + self.offset).clamp(-LARGEST_EVAL, LARGEST_EVAL)
    }
}

/// The terms that depend only on the pawns and kings, which change seldom.
pub struct PawnCache(Vec<PawnTerms>);

impl PawnCache {
    pub fn new() -> Result<PawnCache, TryReserveError> {
        filled(PawnTerms::default(), PAWN_CACHE_SLOTS).map(PawnCache)
    }
}

impl<G: Geometry> Evaluator<'_, G> {
    /// Centipawns for White.
    pub fn evaluate(&self, weights: &[Pair; MAX_TERMS]) -> i32 {
        let mut sum = Sum { weights, totals: Totals::default() };
        let structure = self.pawn_structure(&mut sum);
        self.pieces(&structure, &mut sum).apply(sum.totals.halves())
    }

    /// A hash of the pawns and kings, and its slot in a cache.
    #[inline(always)]
    pub fn pawn_key(&self) -> (u64, usize) {
        let (white, black) = (self.board.king(Color::White), self.board.king(Color::Black));
        let kings = 1 + white.index() * Square::COUNT + black.index();
        let key = self.board.pawn_hash() ^ (kings as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (key, (key >> 40) as usize % PAWN_CACHE_SLOTS)
    }

    /// As `evaluate`, and faster along a search.
    #[inline(always)]
    pub fn evaluate_cached(&self, weights: &[Pair; MAX_TERMS], cache: &mut PawnCache) -> i32 {
        let (key, slot) = self.pawn_key();
        let entry = &mut cache.0[slot];
        if entry.key != key {
            let mut sum = Sum { weights, totals: Totals::default() };
            let structure = self.pawn_structure(&mut sum);
            *entry = PawnTerms { key, totals: sum.totals, structure };
        }
        let mut sum = Sum { weights, totals: entry.totals };
        let scaling = self.pieces(&entry.structure, &mut sum);
        scaling.apply(sum.totals.halves())
    }
}
