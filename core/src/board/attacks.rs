//! Who attacks what: checks, pins and guarded squares.

use super::tables::Reach;
use super::{BISHOP_LIKE, Bits, Board, Geometry, KNIGHT_LIKE, Kind, ROOK_LIKE, Tables};
use crate::{Color, Square};

impl<G: Geometry> Tables<G> {
    #[inline(always)]
    pub(super) fn reached(&self, reach: &Reach<G::Bits>, from: Square, occupied: G::Bits) -> G::Bits {
        let (leaps, slides) = (reach.leaps[from.index()], reach.slides[from.index()]);
        if !slides.any() {
            return leaps;
        }
        leaps | (slides & (self.rook(from, occupied) | self.bishop(from, occupied)))
    }

    /// The squares that a man other than a pawn or king attacks.
    #[inline(always)]
    pub fn officer_attacks(&self, color: Color, kind: Kind, from: Square, occupied: G::Bits) -> G::Bits {
        let parts = self.parts(kind);
        let mut attacks = if parts.knight { self.knight(from) } else { G::Bits::EMPTY };
        if parts.bishop {
            attacks |= self.bishop(from, occupied);
        }
        if parts.rook {
            attacks |= self.rook(from, occupied);
        }
        for unusual in &self.unusual_attackers {
            if unusual.kind == kind {
                attacks |= self.reached(&unusual.capture[color.index()], from, occupied);
            }
        }
        attacks
    }

    /// Whether any man attacks other than as a whole rook, bishop or knight, a pawn or a king.
    #[inline(always)]
    pub fn has_unusual_attackers(&self) -> bool {
        !self.unusual_attackers.is_empty()
    }

    /// What a rook, a bishop and a knight on `from` would attack.
    #[inline(always)]
    pub fn sightlines(&self, from: Square, occupied: G::Bits) -> [G::Bits; 3] {
        [self.rook(from, occupied), self.bishop(from, occupied), self.knight(from)]
    }

    /// As `officer_attacks`, where several kinds on one square can share its `sightlines`.
    #[inline(always)]
    pub fn attacks_along(&self, color: Color, kind: Kind, from: Square, lines: &[G::Bits; 3]) -> G::Bits {
        let masks = &self.part_masks[kind.index()];
        let mut attacks = (lines[0] & masks[0]) | (lines[1] & masks[1]) | (lines[2] & masks[2]);
        for unusual in self.unusual_attackers.iter().filter(|unusual| unusual.kind == kind) {
            let reach = &unusual.capture[color.index()];
            attacks |= reach.leaps[from.index()] | (reach.slides[from.index()] & (lines[0] | lines[1]));
        }
        attacks
    }

    /// The squares that any of `pawns` attacks.
    #[inline(always)]
    pub fn pawn_attack_set(&self, color: Color, pawns: G::Bits) -> G::Bits {
        let wide = pawns & self.pawn_zones[color.index()].wide_capture;
        ((self.beside(pawns) | wide).shift(self.forward(color)) & self.all) | self.beside(wide)
    }

    /// The squares to the left and right of `squares`.
    #[inline(always)]
    pub fn beside(&self, squares: G::Bits) -> G::Bits {
        (squares & self.has_left).shift(-1) | (squares & self.has_right).shift(1)
    }
}

impl<G: Geometry> Board<G> {
    /// The men of `color` that attack `target` when `occupied` blocks the sliders.
    #[inline(always)]
    pub fn attackers(&self, t: &Tables<G>, color: Color, target: Square, occupied: G::Bits) -> G::Bits {
        let (at, side) = (target.index(), self.side(color));
        let mut found = (t.pawn_attackers[color.index()][at] & self.all_of(Kind::PAWN))
            | (t.knight_leaps[at] & self.parts[KNIGHT_LIKE])
            | (t.king_steps[at] & self.all_of(Kind::KING))
            | (t.bishop(target, occupied) & self.parts[BISHOP_LIKE])
            | (t.rook(target, occupied) & self.parts[ROOK_LIKE]);
        for unusual in &t.unusual_attackers {
            let men = self.all_of(unusual.kind) & side;
            if men.any() {
                found |= men & t.reached(&unusual.capture[(!color).index()], target, occupied);
            }
        }
        found & side
    }

    /// Every square that `color` attacks.
    #[inline(always)]
    pub fn attacked_by(&self, t: &Tables<G>, color: Color) -> G::Bits {
        let (side, occupied) = (self.side(color), self.occupied());
        let mut attacked =
            t.pawn_attack_set(color, self.men(color, Kind::PAWN)) | t.king_steps[self.king(color).index()];
        for from in (side & self.parts[KNIGHT_LIKE]).squares() {
            attacked |= t.knight(from);
        }
        for from in (side & self.parts[BISHOP_LIKE]).squares() {
            attacked |= t.bishop(from, occupied);
        }
        for from in (side & self.parts[ROOK_LIKE]).squares() {
            attacked |= t.rook(from, occupied);
        }
        for unusual in &t.unusual_attackers {
            for from in self.men(color, unusual.kind).squares() {
                attacked |= t.reached(&unusual.capture[color.index()], from, occupied);
            }
        }
        attacked
    }

    /// Finds the checks and pins against the side to move.
    #[inline(always)]
    pub(super) fn find_checks(&mut self, t: &Tables<G>) {
        let (us, them) = (self.turn, !self.turn);
        let (king, enemies, occupied) = (self.king(us), self.side(them), self.occupied());
        let at = king.index();
        let mut checkers = (t.pawn_attackers[them.index()][at] & self.all_of(Kind::PAWN))
            | (t.knight_leaps[at] & self.parts[KNIGHT_LIKE]);
        let mut aimed =
            (t.rook_rays[at] & self.parts[ROOK_LIKE]) | (t.bishop_rays[at] & self.parts[BISHOP_LIKE]);
        for unusual in &t.unusual_attackers {
            let inverse = &unusual.capture[us.index()];
            checkers |= inverse.leaps[at] & self.all_of(unusual.kind);
            aimed |= inverse.slides[at] & self.all_of(unusual.kind);
        }
        checkers &= enemies;
        let (mut pinned, mut pinners) = (G::Bits::EMPTY, G::Bits::EMPTY);
        for slider in (aimed & enemies).squares() {
            let blockers = t.between(king, slider) & occupied;
            if !blockers.any() {
                checkers |= G::Bits::of(slider);
            } else if !(blockers.without_first() | (blockers & enemies)).any() {
                pinned |= blockers;
                pinners |= G::Bits::of(slider);
            }
        }
        (self.checkers, self.pinned, self.pinners) = (checkers, pinned, pinners);
    }

    /// Where a man other than the king may land to answer the only check.
    #[inline(always)]
    pub(super) fn check_answers(&self, t: &Tables<G>) -> G::Bits {
        let king = self.king(self.turn);
        for unusual in &t.unusual_attackers {
            // A leap along a line, such as the dabbaba's, cannot be blocked.
            let leapers = unusual.capture[self.turn.index()].leaps[king.index()];
            if (leapers & self.checkers & self.all_of(unusual.kind)).any() {
                return self.checkers;
            }
        }
        t.between(king, self.checkers.first()) | self.checkers
    }

    /// The pawns of the side to move that may legally capture en passant on `passed`.
    pub(super) fn en_passant_capturers(&self, t: &Tables<G>, passed: Square) -> G::Bits {
        let (us, them) = (self.turn, !self.turn);
        let victim = G::Bits::of(passed.offset(t.forward(them)));
        let mut legal = G::Bits::EMPTY;
        for from in (t.beside(victim) & self.men(us, Kind::PAWN)).squares() {
            let after = (self.occupied() ^ G::Bits::of(from) ^ victim) | G::Bits::of(passed);
            if !(self.attackers(t, them, self.king(us), after) & !victim).any() {
                legal |= G::Bits::of(from);
            }
        }
        legal
    }

    /// A copy that knows of no check or pin, and so offers moves that expose the king.
    pub(crate) fn ignoring_checks(&self) -> Self {
        Board { checkers: G::Bits::EMPTY, pinned: G::Bits::EMPTY, pinners: G::Bits::EMPTY, ..*self }
    }
}
