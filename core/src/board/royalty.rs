//! Checks, where an attack on a piece of a royal type may be none: a side has kings to spare, or the capture
//! would cost the attacker its own king.

use super::geometry::Geometry;
use super::tables::Tables;
use super::{BISHOP_LIKE, Board, ROOK_LIKE};
use crate::bitboard::Bitboard;
use crate::moves::Move;
use crate::piece::{PieceType, TypeSet};
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    /// The pieces of `color` that may not be left attacked now.
    #[inline(always)]
    pub fn current_royals(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        let (last, mut royals) = (u32::from(t.rules.royal.last), G::Bitboard::EMPTY);
        if t.rules.royal.together {
            let all = self.royals(t) & self.side(color);
            return if all.count() <= last { all } else { royals };
        }
        for piece_type in t.royals.types() {
            let pieces = self.pieces(color, piece_type);
            if last == 0 || !pieces.several() || pieces.count() <= last {
                royals |= pieces;
            }
        }
        royals
    }

    /// The pieces of either side that have the letter of `piece_type`.
    #[inline(always)]
    pub(crate) fn lettered_like(&self, t: &Tables<G>, piece_type: PieceType) -> G::Bitboard {
        match t.rules.shift {
            Some(shift) if piece_type == shift.spent || t.rules.can_shift(piece_type) => {
                self.all_of(shift.spent) | self.shifters(&shift)
            }
            _ => self.all_of(piece_type),
        }
    }

    /// The enemies that could take a `piece_type` of `color` on `square`, and keep their own royal pieces.
    #[inline(always)]
    pub(super) fn threats_to(
        &self,
        t: &Tables<G>,
        (color, piece_type): (Color, PieceType),
        square: Square,
        shields: G::Bitboard,
    ) -> G::Bitboard {
        let (rules, mut attackers) = (&t.rules.captures, self.attackers(t, !color, square, shields));
        if !G::GENERAL || !attackers.any() {
            return attackers;
        }
        if rules.mutually_immune.has(piece_type) {
            attackers &= !self.lettered_like(t, piece_type);
        }
        if rules.has_casualties() {
            let royals = self.current_royals(t, !color);
            if (self.blast(t, square) & royals).any() {
                return G::Bitboard::EMPTY;
            }
            let would_die = |&from: &Square| rules.kills_capturer(self.type_at(from));
            attackers ^= G::Bitboard::from_squares((attackers & royals).squares().filter(would_die));
        }
        attackers
    }

    /// The enemies that check `color`, under any rules of royalty.
    #[inline(never)]
    pub(super) fn unusual_checkers(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        let (shields, royals) = (self.shields(t), self.current_royals(t, color));
        let watched = if t.rules.royal.duple_check { self.royals(t) & self.side(color) } else { royals };
        let (mut of_royals, mut of_all, mut are_all_attacked) =
            (G::Bitboard::EMPTY, G::Bitboard::EMPTY, true);
        for square in watched.squares() {
            let attackers = self.threats_to(t, (color, self.type_at(square)), square, shields);
            of_royals |= if royals.has(square) { attackers } else { G::Bitboard::EMPTY };
            of_all |= attackers;
            are_all_attacked &= attackers.any();
        }
        if are_all_attacked { of_all } else { of_royals }
    }

    /// The pieces of the side to move that its checkers attack.
    pub(crate) fn checked_royals(&self, t: &Tables<G>) -> G::Bitboard {
        let is_checked =
            |&square: &Square| (self.attackers(t, !self.turn, square, self.shields(t)) & self.checkers).any();
        G::Bitboard::from_squares((self.royals(t) & self.side(self.turn)).squares().filter(is_checked))
    }

    /// Whether the capture `mv` would cost its own side a royal piece, or the last of a royal type.
    #[inline(always)]
    pub(crate) fn destroys_own_royal(&self, t: &Tables<G>, mv: Move) -> bool {
        let lost = self.casualties(t, mv) & self.side(self.turn) & self.royals(t);
        let are_all_lost = |piece_type| {
            let pieces = self.pieces(self.turn, piece_type);
            pieces.any() && !(pieces & !lost).any()
        };
        lost.any() && ((lost & self.current_royals(t, self.turn)).any() || t.royals.types().any(are_all_lost))
    }

    /// Whether an explosion has left `color` without one of its royal types.
    #[inline(always)]
    pub fn is_blown_up(&self, t: &Tables<G>, color: Color) -> bool {
        t.explodes() && self.lacks_any(t, color, t.rules.end.vital_types[color.index()], 0)
    }

    /// Whether `color` has no more than `count` of one of `types`, on the board and in hand.
    #[inline(always)]
    pub(super) fn lacks_any(&self, t: &Tables<G>, color: Color, types: TypeSet, count: u8) -> bool {
        // `Iterator::any` would not be inlined here.
        for piece_type in types.types() {
            // Most calls end at the first test, without counting bits.
            if !(count == 0 && self.pieces(color, piece_type).any())
                && self.count_with_shifters(t, color, piece_type) + u32::from(self.in_hand(color, piece_type))
                    <= count.into()
            {
                return true;
            }
        }
        false
    }

    /// The origins and the targets of the moves that might put the side to move in check, which it is not in.
    pub(super) fn exposing_moves(&self, t: &Tables<G>) -> [G::Bitboard; 2] {
        let (us, occupied) = (self.turn, self.occupied());
        let royals = self.royals(t) & self.side(us);
        let mut origins = royals;
        for royal in royals.squares() {
            let at = royal.index();
            let mut aimed =
                (t.rook_rays[at] & self.parts[ROOK_LIKE]) | (t.bishop_rays[at] & self.parts[BISHOP_LIKE]);
            for unusual in &t.unusual_attackers {
                aimed |= unusual.origins[(!us).index()].slides[at] & self.all_of(unusual.piece_type);
            }
            for slider in (aimed & self.side(!us)).squares() {
                let blockers = t.between(royal, slider) & occupied;
                origins |= if blockers.several() { G::Bitboard::EMPTY } else { blockers };
            }
        }
        // Castling and the swap move a second piece, which may be royal or a shield.
        for right in (2 * us.index()..2 * us.index() + 2).filter(|right| self.castling >> right & 1 == 1) {
            origins |= self.castle(t, right).map_or(G::Bitboard::EMPTY, |c| G::Bitboard::of(c.king_from));
        }
        if t.rules.unmoved.swap {
            origins |= self.unmoved_pieces(t, us);
        }
        let mut targets = if t.explodes() { occupied } else { G::Bitboard::EMPTY };
        if t.general.promotes_to_royal {
            let zone = t.pawn_zones[us.index()].promotion;
            (origins, targets) = (origins | zone, targets | zone);
        }
        [origins, targets]
    }

    /// Whether the only piece of a royal type that its side has may make the plain step or slide `mv` to an empty square.
    #[inline(always)]
    pub(super) fn is_safe_retreat(&self, t: &Tables<G>, mv: Move) -> bool {
        let (from, to) = (mv.from(), mv.to());
        let shields = self.shields(t) ^ G::Bitboard::of(from);
        !self.threats_to(t, (self.turn, self.type_at(from)), to, shields).any()
    }
}
