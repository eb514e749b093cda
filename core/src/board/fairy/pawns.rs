//! Pawns with other steps than those of chess.

use crate::bitboard::Bitboard;
use crate::board::geometry::Geometry;
use crate::board::sink::{MoveSink, PawnSink};
use crate::board::tables::Tables;
use crate::moves::{MoveFlags, MoveKind};
use crate::square::{Color, Square};

impl<G: Geometry> Tables<G> {
    #[inline(always)]
    pub fn has_other_pawns(&self) -> bool {
        G::FAIRY && self.rules.has_other_pawns
    }

    #[inline(always)]
    pub(in crate::board) fn other_pawn_moves<S: MoveSink<G::Bitboard>>(
        &self,
        color: Color,
        pawns: G::Bitboard,
        empty: G::Bitboard,
        capturable: G::Bitboard,
        out: &mut PawnSink<G::Bitboard, S>,
    ) {
        let only_if = |wanted: bool, squares| if wanted { squares } else { G::Bitboard::EMPTY };
        for step in &self.fairy.pawn_steps[color.index()] {
            let landings = only_if(step.moves, empty) | only_if(step.captures, capturable);
            let once = (pawns & step.origins).shift(step.offset) & landings;
            if once.any() {
                out.add(step.offset, once, MoveFlags::NORMAL);
            }
            if (pawns & step.twice_from).any() {
                let twice = ((pawns & step.twice_from).shift(step.offset) & empty).shift(step.offset) & empty;
                out.add(2 * step.offset, twice, MoveKind::DoubleStep.flags());
            }
        }
    }

    #[inline(never)]
    pub(in crate::board) fn other_pawn_attacks(&self, color: Color, pawns: G::Bitboard) -> G::Bitboard {
        let captures = self.fairy.pawn_steps[color.index()].iter().filter(|step| step.captures);
        captures.fold(G::Bitboard::EMPTY, |attacks, step| attacks | (pawns & step.origins).shift(step.offset))
    }

    /// Only a step that is no plain move captures en passant, so that two squares name one move.
    pub(in crate::board) fn other_en_passant_origins(&self, color: Color, passed: Square) -> G::Bitboard {
        let steps = self.fairy.pawn_steps[color.index()].iter().filter(|step| step.captures && !step.moves);
        steps.fold(G::Bitboard::EMPTY, |set, step| {
            set | (G::Bitboard::of(passed).shift(-step.offset) & step.origins)
        })
    }
}
