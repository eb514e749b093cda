//! Captures that cost more than their victim: explosions, and pieces that turn to stone.

use super::Board;
use super::delta::DeltaSink;
use super::geometry::Geometry;
use super::tables::Tables;
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    /// The pieces that a capture on `square` would blow up around it.
    #[inline(always)]
    pub fn blast(&self, t: &Tables<G>, square: Square) -> G::Bitboard {
        if !t.explodes() {
            return G::Bitboard::EMPTY;
        }
        t.neighbours(square) & self.occupied() & !self.all_of_any(t.rules.captures.spared)
    }

    /// The piece that `mv` takes, as a set of at most one square.
    #[inline(always)]
    fn victim(&self, t: &Tables<G>, mv: Move) -> G::Bitboard {
        match mv.is(MoveKind::EnPassant) {
            true => G::Bitboard::of(self.en_passant_victim(t, mv.to())),
            false if mv.moves_two() => G::Bitboard::EMPTY,
            false => self.occupied() & G::Bitboard::of(mv.to()),
        }
    }

    /// Every piece that `mv` takes off the board, where it stands before the move.
    #[inline(always)]
    pub fn casualties(&self, t: &Tables<G>, mv: Move) -> G::Bitboard {
        let (victim, mover) = (self.victim(t, mv), G::Bitboard::of(mv.from()));
        if !victim.any() || !t.has_casualties() {
            return victim;
        }
        let others = victim | (self.blast(t, mv.to()) & !mover);
        if t.rules.captures.kills_capturer(self.type_at(mv.from())) { others | mover } else { others }
    }

    /// Does what follows once `piece_type` has made `mv` and the turn has passed.
    #[inline(never)]
    pub(super) fn finish_general(
        &mut self,
        t: &Tables<G>,
        mv: Move,
        (piece_type, victim): (PieceType, PieceType),
        delta: &mut impl DeltaSink,
    ) {
        let (to, rules) = (mv.to(), &t.rules.captures);
        if t.general.resets_clock.has(piece_type) && t.size().rank(mv.from()) != t.size().rank(to) {
            self.clock = 0;
        }
        if victim != PieceType::NONE || mv.is(MoveKind::EnPassant) {
            let capturer = rules.kills_capturer(piece_type).then_some(to);
            for square in self.blast(t, to).squares().chain(capturer) {
                self.destroy(t, square, delta);
            }
            if rules.petrifying.has(piece_type) {
                self.toggle_wall(to);
            }
            for color in Color::BOTH {
                if t.has_king() && !self.has_king(color) {
                    self.set_castling(self.castling & !(3 << (2 * color.index())));
                }
            }
        } else if t.general.followed_king.is_none() {
            return;
        }
        self.find_kings(t);
    }

    /// Where captures fill the hands, the piece goes to the other side's.
    #[inline(always)]
    fn destroy(&mut self, t: &Tables<G>, square: Square, delta: &mut impl DeltaSink) {
        if t.rules.drops.is_some_and(|drops| drops.captured) {
            self.pocket(t, !self.color_at(square), square, delta);
        }
        self.remove(t, square, delta);
    }
}
