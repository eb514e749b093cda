//! The evaluation's terms as a network's inputs, listed while their weights are summed.

use symchess_core::Color;
use symchess_core::board::Geometry;

use super::pawns::PawnStructure;
use super::{Evaluator, MAX_TERMS, Pair, Scaling, Sink, Sum, Totals};

/// Twice the terms that a side has with a piece on every square. Powers of two, so that masks bound them.
const MAX_ONCE: usize = 4096;
const MAX_SEVERAL: usize = 128;

/// For each side, the terms that count once, and those that count more often.
pub struct TermLists {
    once: Box<[[u16; MAX_ONCE]; 2]>,
    several: [[(u16, i16); MAX_SEVERAL]; 2],
    lengths: Lengths,
}

#[derive(Clone, Copy, Default)]
struct Lengths {
    once: [usize; 2],
    several: [usize; 2],
}

impl Default for TermLists {
    fn default() -> TermLists {
        TermLists { once: Box::new([[0; _]; 2]), several: [[(0, 0); _]; 2], lengths: Lengths::default() }
    }
}

impl TermLists {
    #[inline(always)]
    pub fn once(&self, color: Color) -> &[u16] {
        &self.once[color.index()][..self.lengths.once[color.index()]]
    }

    #[inline(always)]
    pub fn several(&self, color: Color) -> &[(u16, i16)] {
        &self.several[color.index()][..self.lengths.several[color.index()]]
    }
}

/// The lengths are its own, so that they can stay in registers. Without `PLACES`, it leaves out the
/// non-pawn pieces' placements.
struct Lister<'a, const PLACES: bool> {
    sum: Sum<'a>,
    once: &'a mut [[u16; MAX_ONCE]; 2],
    several: &'a mut [[(u16, i16); MAX_SEVERAL]; 2],
    lengths: Lengths,
}

impl<'a, const PLACES: bool> Lister<'a, PLACES> {
    #[inline(always)]
    fn new(weights: &'a [Pair; MAX_TERMS], totals: Totals, lists: &'a mut TermLists) -> Self {
        let (once, several) = (&mut *lists.once, &mut lists.several);
        Lister { sum: Sum { weights, totals }, once, several, lengths: Lengths::default() }
    }

    /// For most terms the compiler knows that `times` is 0 or 1, and this has no branch.
    #[inline(always)]
    fn list(&mut self, color: Color, term: usize, times: i32) {
        let side = color.index();
        if times as u32 <= 1 {
            self.once[side][self.lengths.once[side] % MAX_ONCE] = term as u16;
            self.lengths.once[side] += times as usize;
        } else {
            self.several[side][self.lengths.several[side] % MAX_SEVERAL] = (term as u16, times as i16);
            self.lengths.several[side] += 1;
        }
    }
}

impl<const PLACES: bool> Sink for Lister<'_, PLACES> {
    #[inline(always)]
    fn place(&mut self, color: Color, terms: [usize; 2]) {
        if PLACES {
            self.add(color, terms[0], 1);
            self.add(color, terms[1], 1);
        }
    }

    /// One bound serves all five.
    #[inline(always)]
    fn non_pawn(&mut self, color: Color, terms: [usize; 4], danger: usize) {
        self.sum.non_pawn(color, terms, danger);
        let (once, length) = (&mut self.once[color.index()], &mut self.lengths.once[color.index()]);
        let listed = [terms[0], terms[1], terms[2], terms[3], danger];
        for (slot, term) in once[*length % (MAX_ONCE / 2)..].iter_mut().zip(listed) {
            *slot = term as u16;
        }
        *length += listed.len();
    }

    #[inline(always)]
    fn add(&mut self, color: Color, term: usize, times: i32) {
        self.sum.add(color, term, times);
        self.list(color, term, times);
    }

    #[inline(always)]
    fn king_danger(&mut self, color: Color, term: usize, times: i32) {
        self.sum.king_danger(color, term, times);
        self.list(color, term, times);
    }

    /// The network keeps those inputs, and judges for itself whether they matter.
    #[inline(always)]
    fn clear_king_danger(&mut self, color: Color) {
        self.sum.clear_king_danger(color);
    }
}

/// What the terms about pawns and kings came to.
#[derive(Clone, Copy, Default)]
pub struct PawnTerms {
    pub key: u64,
    pub(super) totals: Totals,
    pub(super) structure: PawnStructure,
}

impl<G: Geometry> Evaluator<'_, G> {
    /// Fills `lists` with the terms that depend only on pawns and kings.
    #[inline(always)]
    pub fn list_pawn_terms(&self, key: u64, weights: &[Pair; MAX_TERMS], lists: &mut TermLists) -> PawnTerms {
        let mut lister = Lister::<true>::new(weights, Totals::default(), lists);
        let structure = self.pawn_structure(&mut lister);
        let totals = lister.sum.totals;
        lists.lengths = lister.lengths;
        PawnTerms { key, totals, structure }
    }

    /// Fills `lists` with the other terms. Returns White's lead by all, in the middlegame and the endgame.
    /// Without `PLACES`, the non-pawn pieces' placements are in neither.
    #[inline(always)]
    pub fn list_other_terms<const PLACES: bool>(
        &self,
        pawns: &PawnTerms,
        weights: &[Pair; MAX_TERMS],
        lists: &mut TermLists,
    ) -> ([i32; 2], Scaling) {
        let mut lister = Lister::<PLACES>::new(weights, pawns.totals, lists);
        let scaling = self.pieces(&pawns.structure, &mut lister);
        let halves = lister.sum.totals.halves();
        lists.lengths = lister.lengths;
        (halves, scaling)
    }
}
