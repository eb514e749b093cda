//! The rules that need more state or slower moves than chess. Only a geometry of the fairy
//! tier or above compiles them in, so that other variants pay nothing.

mod castling;
mod counting;
mod exotic;
mod pawns;

mod sudden;
mod unmoved;

use super::delta::DeltaSink;
use super::geometry::Geometry;
use super::state::{Recent, VariantState};
use super::tables::Tables;
use super::visit::Visit;
use super::{Board, zobrist};
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::rules::{Counting, Passing};

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub fn state(&self) -> VariantState {
        self.state.as_ref().first().copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn set_state(&mut self, state: VariantState) {
        if let Some(own) = self.state.as_mut().first_mut() {
            *own = state;
        }
    }

    /// Only where the geometry is `FAIRY`.
    #[inline(always)]
    fn state_mut(&mut self) -> &mut VariantState {
        &mut self.state.as_mut()[0]
    }

    /// Updates the [`VariantState`] after `mv`. `piece_type` and `victim` stood on its two squares.
    #[inline(always)]
    pub(super) fn note_move(&mut self, t: &Tables<G>, mv: Move, piece_type: PieceType, victim: PieceType) {
        let victim = if G::GENERAL && mv.from() == mv.to() { PieceType::NONE } else { victim };
        if G::GENERAL {
            self.note_history(t, mv, victim);
            if t.rules.turns.are_long() {
                self.note_turn(t, mv);
            }
        }
        if self.state().unmoved != 0 && !(G::GENERAL && mv.is_pass()) {
            self.state_mut().unmoved = self.unmoved_after(t, mv, piece_type) & self.useful_gates(t);
        }
        if t.rules.end.checks_to_win > 0 && self.in_check() {
            let mover = !self.turn;
            self.state_mut().checks[mover.index()] += 1;
        }
        if t.rules.end.counting != Counting::None {
            let taken = if mv.is(MoveKind::EnPassant) { PieceType::PAWN } else { victim };
            self.advance_count(
                t,
                if mv.moves_two() { PieceType::NONE } else { taken },
                mv.promotion().is_some(),
            );
        }
        self.settle(t);
    }

    /// Keeps what the endings need to know of `mv` itself.
    #[inline(always)]
    fn note_history(&mut self, t: &Tables<G>, mv: Move, victim: PieceType) {
        let (verdicts, mut recent) = (&t.rules.end.verdicts, self.state().recent);
        if t.rules.passing != Passing::Never {
            let is_second = mv.is_pass() && recent.has(Recent::PASS);
            recent = recent.with(Recent::SECOND_PASS, is_second).with(Recent::PASS, mv.is_pass());
        }
        if verdicts.mate_needs.any() {
            recent = recent.with(Recent::may_be_mated(self.turn), self.in_check() && self.may_be_mated(t));
        }
        self.state_mut().recent = recent;
        if verdicts.need_moves() {
            let can_be_undone = mv.is_pass() || (mv.is_plain() && victim == PieceType::NONE);
            self.state_mut().last_move = if can_be_undone { Visit::move_bits(mv) } else { 0 };
        }
    }

    /// Brings the hash and `VariantState::decided` up to date. A count is no part of the hash, as the clock is not.
    #[inline(always)]
    pub(super) fn settle(&mut self, t: &Tables<G>) {
        if !G::FAIRY || !t.fairy.keeps_state {
            return;
        }
        let VariantState { key: old, unmoved, checks, rooks, en_passant_victim, .. } = self.state();
        let mut state = u64::from(unmoved) | u64::from(u16::from_le_bytes(checks)) << 32;
        if t.keeps_en_passant_victim() && self.en_passant.is_some() {
            state |= (u64::from(en_passant_victim.0) + 1) << 48;
        }
        if t.rules.chess960 {
            // No piece has a first move in Chess960, so those bits are free.
            let held = |right: usize| (self.castling >> right & 1) * rooks[right].0;
            state |= u64::from(u32::from_le_bytes([held(0), held(1), held(2), held(3)]));
        }
        let mut key = if state == 0 { 0 } else { zobrist::scramble(state | 1 << 63) };
        if G::GENERAL {
            key ^= self.state().recent.key() ^ self.state().turn.key();
        }
        self.hash ^= old ^ key;
        self.state_mut().key = key;
        if t.fairy.ends_suddenly {
            self.state_mut().decided = None;
            self.state_mut().decided = self.sudden_ending(t);
        }
    }

    /// Where the king of the side to move could go if nothing were attacked, castling apart.
    #[inline(always)]
    pub(crate) fn king_reach(&self, t: &Tables<G>) -> G::Bitboard {
        let (us, from, occupied) = (self.turn, self.king(self.turn), self.obstacles());
        let steps = match &t.fairy.king {
            None => t.king_steps[from.index()],
            Some(king) => {
                (t.reached(&king.quiet[us.index()], from, occupied) & !occupied)
                    | (t.reached(&king.capture[us.index()], from, occupied) & occupied)
            }
        };
        let may_leap = self.state().unmoved & t.fairy.home_bits[from.index()] != 0 && !self.in_check();
        match may_leap {
            true if G::GENERAL && t.rules.unmoved.king_avoids_check => {
                steps | self.leaps_past_safe_squares(t)
            }
            true => steps | self.first_leaps(t, from),
            false => steps,
        }
    }

    /// Does the rest of a converting bishop's first move.
    #[inline(never)]
    pub(super) fn convert_bishops(&mut self, t: &Tables<G>, mv: Move, delta: &mut impl DeltaSink) {
        let Some((shift, bound)) = t.rules.shift.and_then(|shift| Some((shift, shift.bound?))) else {
            return;
        };
        let us = !self.turn;
        self.transform(t, us, G::Bitboard::of(mv.to()), shift.spent, delta);
        let others = self.side(us) & self.shifters(&shift);
        self.transform(t, us, others, if mv.is(MoveKind::Shift) { shift.spent } else { bound }, delta);
    }
}
