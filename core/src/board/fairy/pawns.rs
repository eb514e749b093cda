//! Pawns with other steps than those of chess.

use crate::betza::Step;
use crate::board::sink::PawnSink;
use crate::board::{Bits, Geometry, Kind, MoveSink, Rules, Tables, Tag};
use crate::{Color, Square};

pub(super) struct PawnStep<B> {
    /// In square numbers.
    offset: i32,
    /// Where it starts and stays on the board.
    origins: B,
    moves: bool,
    captures: bool,
    /// Where it can be made twice, as the double step.
    twice_from: B,
}

impl<B: Bits> PawnStep<B> {
    pub fn all(rules: &Rules, color: Color) -> Vec<Self> {
        let (pawn, size) = (&rules.kinds[Kind::PAWN.index()].movement, rules.size);
        let mut steps: Vec<Step> = pawn.ways().iter().map(|way| way.1).collect();
        steps.extend(&rules.pawn.double_steps);
        steps.sort_unstable();
        steps.dedup();
        let new = |step: Step| {
            let fits = |times: u8| {
                let is_open = |&from: &Square| rules.walk(color, from, step, times).count() == times.into();
                B::from_squares(size.squares().filter(is_open))
            };
            let doubles = B::narrow(rules.pawn.double_step_squares[color.index()]) & fits(2);
            PawnStep {
                offset: color.sign() * (step.1 * i32::from(size.files) + step.0),
                origins: fits(1),
                moves: pawn.quiet.contains_key(&step),
                captures: pawn.capture.contains_key(&step),
                twice_from: if rules.pawn.double_steps.contains(&step) { doubles } else { B::EMPTY },
            }
        };
        steps.into_iter().map(new).collect()
    }
}

impl<G: Geometry> Tables<G> {
    #[inline(always)]
    pub fn has_other_pawns(&self) -> bool {
        G::FAIRY && self.rules.has_other_pawns
    }

    #[inline(always)]
    pub(in crate::board) fn other_pawn_moves<S: MoveSink<G::Bits>>(
        &self,
        color: Color,
        pawns: G::Bits,
        empty: G::Bits,
        capturable: G::Bits,
        out: &mut PawnSink<G::Bits, S>,
    ) {
        let only_if = |wanted: bool, squares| if wanted { squares } else { G::Bits::EMPTY };
        for step in &self.fairy.pawn_steps[color.index()] {
            let landings = only_if(step.moves, empty) | only_if(step.captures, capturable);
            let once = (pawns & step.origins).shift(step.offset) & landings;
            let twice = ((pawns & step.twice_from).shift(step.offset) & empty).shift(step.offset) & empty;
            for (offset, targets, tag) in
                [(step.offset, once, Tag::PLAIN), (2 * step.offset, twice, Tag::DOUBLE_STEP)]
            {
                if targets.any() {
                    out.add(offset, targets, tag);
                }
            }
        }
    }

    #[inline(never)]
    pub(in crate::board) fn other_pawn_attacks(&self, color: Color, pawns: G::Bits) -> G::Bits {
        let captures = self.fairy.pawn_steps[color.index()].iter().filter(|step| step.captures);
        captures.fold(G::Bits::EMPTY, |attacks, step| attacks | (pawns & step.origins).shift(step.offset))
    }

    /// Only a step that is no plain move captures en passant, so that two squares name one move.
    pub(in crate::board) fn other_en_passant_origins(&self, color: Color, passed: Square) -> G::Bits {
        let steps = self.fairy.pawn_steps[color.index()].iter().filter(|step| step.captures && !step.moves);
        steps.fold(G::Bits::EMPTY, |set, step| set | (G::Bits::of(passed).shift(-step.offset) & step.origins))
    }

    /// Whether a pawn's move resets the clock.
    #[inline(always)]
    pub(in crate::board) fn other_pawn_advances(&self, from: Square, to: Square) -> bool {
        !self.fairy.pawns_retreat && self.size().rank(from) != self.size().rank(to)
    }
}
