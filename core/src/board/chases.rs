//! The repetitions that xiangqi and janggi forbid: chasing a piece, and taking one back and forth.
//!
//! A chase is judged only once a position has repeated, by taking the moves back. So play pays nothing for it.

use super::Board;
use super::geometry::Geometry;
use super::tables::Tables;
use super::visit::Visit;
use crate::bitboard::{Bitboard, U256};
use crate::piece::PieceType;
use crate::square::{Color, Square};

/// Where chasing is forbidden, this many of a side's checks count toward the move rule.
const COUNTED_CHECKS: usize = 10;

impl<G: Geometry> Board<G> {
    /// Whether the move rule would not be reached without the checks that do not count.
    #[inline(always)]
    pub(super) fn clock_is_padded(&self, t: &Tables<G>, visits: &[Visit]) -> bool {
        G::GENERAL && t.rules.end.verdicts.perpetual_chase_loses && {
            let series =
                || std::iter::once(self.visit()).chain(visits.iter().rev().copied()).take(self.clock.into());
            let checks = |first| series().skip(first).step_by(2).filter(|visit| visit.was_check()).count();
            let excess = checks(0).max(checks(1)).saturating_sub(COUNTED_CHECKS);
            usize::from(self.clock) < usize::from(t.rules.clock_limit) + 2 * excess
        }
    }

    /// Whether the last move has brought a piece to a square for the third time, by going back and forth. It may
    /// have passed once before that move. Answers to checks are free, and so are pieces that cannot near the enemy king.
    #[inline(never)]
    pub(super) fn has_shuttled(&self, t: &Tables<G>, visits: &[Visit]) -> bool {
        let at = |back: usize| match back {
            0 => Some(self.visit()),
            _ => visits.len().checked_sub(back).map(|index| visits[index]),
        };
        let made = |back: usize| {
            at(back)?
                .last_move()
                .filter(|_| back < self.clock.into() && !at(back + 1).is_some_and(Visit::was_check))
        };
        let Some([from, to]) = made(0).filter(|[from, to]| from != to) else { return false };
        let first = if made(2).is_some_and(|[from, to]| from == to) { 4 } else { 2 };
        (0..3).all(|n| made(first + 2 * n) == Some(if n == 1 { [from, to] } else { [to, from] }))
            && made(first + 6).is_some_and(|[_, arrival]| arrival == to)
            && (t.region(!self.turn, self.type_at(to)) & t.region(self.turn, PieceType::KING)).any()
    }

    /// For each side, its pieces that every enemy move of `cycle` has chased.
    #[inline(never)]
    pub(super) fn always_chased(&self, t: &Tables<G>, cycle: &[Visit]) -> [G::Bitboard; 2] {
        let (mut board, mut visit, mut chased) = (*self, self.visit(), [G::Bitboard::FULL; 2]);
        for &earlier in cycle.iter().rev() {
            let Some([from, to]) = visit.last_move() else { return [G::Bitboard::EMPTY; 2] };
            let (mover, mut before) = (!board.turn, board);
            before.lift(t, mover, to, &mut ());
            before.put(t, mover, board.type_at(to), from, &mut ());
            before.find_kings(t);
            before.turn = mover;
            if chased[board.turn.index()].any() {
                chased[board.turn.index()] &= board.chased(t, &before, [from, to]);
            }
            if chased[mover.index()].has(to) {
                chased[mover.index()] = (chased[mover.index()] ^ G::Bitboard::of(to)) | G::Bitboard::of(from);
            }
            (board, visit) = (before, earlier);
        }
        chased
    }

    /// The pieces of either side that alone keep an attack off the king of `color`.
    fn king_screens(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        let (king, occupied) = (self.king(color), self.obstacles());
        let checkers = self.attackers(t, !color, king, occupied);
        let is_screen = |&at: &Square| {
            let without = occupied ^ G::Bitboard::of(at);
            (self.attackers(t, !color, king, without) & without & !checkers).any()
        };
        let near = t.rook_rays[king.index()] | t.bishop_rays[king.index()];
        G::Bitboard::from_squares((near & self.occupied()).squares().filter(is_screen))
    }

    fn attacks_from(&self, t: &Tables<G>, from: Square) -> G::Bitboard {
        t.attacks(self.color_at(from), self.type_at(from), from, self.obstacles())
    }

    /// The pieces of the side to move that the last move has newly threatened to win.
    fn chased(&self, t: &Tables<G>, before: &Board<G>, [from, to]: [Square; 2]) -> G::Bitboard {
        let (us, them, occupied) = (self.turn, !self.turn, self.obstacles());
        let (king, screens) = (self.king(us), self.king_screens(t, us));
        let between_kings = t.between(king, self.king(them)) & occupied;
        let keeps_kings_apart =
            self.facing_king(t, us, king, occupied ^ between_kings).any() && !between_kings.several();
        let pinned = if keeps_kings_apart { screens | between_kings } else { screens };
        // A soldier may be chased until it has crossed the river.
        let pawn = t.rules.piece(PieceType::PAWN);
        let crossed = if pawn.has_local_moves() { pawn.local_squares[us.index()] } else { U256::FULL };
        let prey = self.non_pawns(us) | (self.pieces(us, PieceType::PAWN) & G::Bitboard::narrow(crossed));
        let mut chased = G::Bitboard::EMPTY;

        for hunter in self.non_pawns(them).squares() {
            let old = before.attacks_from(t, if hunter == to { from } else { hunter });
            let threatened = (self.attacks_from(t, hunter) & !old & prey).squares();
            chased |=
                G::Bitboard::from_squares(threatened.filter(|&at| self.would_win(t, hunter, at, pinned)));
        }
        for screen in (screens & !before.king_screens(t, us)).squares() {
            let is_ours = self.side(us).has(screen);
            let targets = self.attacks_from(t, screen) & if is_ours { prey } else { self.side(us) };
            let is_lost = |&at: &Square| match is_ours {
                // What a piece guards is no longer safe once that piece is pinned.
                true => (self.attackers(t, them, at, occupied) & !self.king_screens(t, them)).any(),
                // A capture that uncovers a check can be answered only by the king.
                false => {
                    let left = occupied ^ G::Bitboard::of(screen) ^ G::Bitboard::of(king);
                    !self.attacks_from(t, king).has(at) || (self.attackers(t, them, at, left) & left).any()
                }
            };
            chased |= G::Bitboard::from_squares(targets.squares().filter(is_lost));
        }
        chased
    }

    /// Whether the piece on `victim` is worth more than `hunter`, or unguarded and not just offered an exchange.
    fn would_win(&self, t: &Tables<G>, hunter: Square, victim: Square, pinned: G::Bitboard) -> bool {
        let (us, points) = (self.turn, |at| t.rules.piece(self.type_at(at)).points);
        if points(victim) > points(hunter) {
            return true;
        }
        let is_alike = self.type_at(victim) == self.type_at(hunter);
        if is_alike && !pinned.has(victim) && self.attacks_from(t, victim).has(hunter) {
            return false;
        }
        let left = self.obstacles() ^ G::Bitboard::of(hunter);
        let mut guards = self.attackers(t, us, victim, left) & !pinned;
        if self.facing_king(t, us, victim, left).any() {
            guards &= !self.all_of(PieceType::KING);
        }
        !guards.any()
    }
}
