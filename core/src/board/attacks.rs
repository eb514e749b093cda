//! Who attacks what: checks, pins and guarded squares.

use super::tables::{Reach, Unusual};
use super::{BISHOP_LIKE, Bits, Board, Geometry, KNIGHT_LIKE, Kind, ROOK_LIKE, Tables, Wanted};
use crate::{Color, Move, Square};

impl<G: Geometry> Tables<G> {
    #[inline(always)]
    pub(super) fn reached(&self, reach: &Reach<G::Bits>, from: Square, occupied: G::Bits) -> G::Bits {
        let (leaps, slides) = (reach.leaps[from.index()], reach.slides[from.index()]);
        if !slides.any() {
            return leaps;
        }
        leaps | (slides & (self.rook(from, occupied) | self.bishop(from, occupied)))
    }

    /// Where a man could go if the square were empty.
    #[inline(always)]
    pub(super) fn unusual_moves(
        &self,
        man: &Unusual<G::Bits>,
        color: Color,
        from: Square,
        occupied: G::Bits,
    ) -> G::Bits {
        self.reached(&man.quiet[color.index()], from, occupied)
            | self.exotic_reach(&man.exotic_quiet, color, from, occupied)
    }

    #[inline(always)]
    pub(super) fn unusual_attacks(
        &self,
        man: &Unusual<G::Bits>,
        color: Color,
        from: Square,
        occupied: G::Bits,
    ) -> G::Bits {
        self.reached(&man.capture[color.index()], from, occupied)
            | self.exotic_reach(&man.exotic_capture, color, from, occupied)
    }

    #[inline(always)]
    pub fn king_attacks(&self, color: Color, from: Square, occupied: G::Bits) -> G::Bits {
        match &self.fairy.king {
            Some(king) if G::FAIRY => self.reached(&king.capture[color.index()], from, occupied),
            _ => self.king_steps[from.index()],
        }
    }

    /// A king with other moves is among the unusual attackers instead.
    #[inline(always)]
    fn plain_king_attacks(&self, from: Square) -> G::Bits {
        if G::FAIRY && self.rules.has_other_king { G::Bits::EMPTY } else { self.king_steps[from.index()] }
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
                attacks |= self.unusual_attacks(unusual, color, from, occupied);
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

    /// As `officer_attacks` without the exotic ones, where several kinds can share a square's `sightlines`.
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
        if self.has_other_pawns() {
            return self.other_pawn_attacks(color, pawns);
        }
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
            | (t.plain_king_attacks(target) & self.all_of(Kind::KING))
            | (t.bishop(target, occupied) & self.parts[BISHOP_LIKE])
            | (t.rook(target, occupied) & self.parts[ROOK_LIKE]);
        for unusual in &t.unusual_attackers {
            let men = self.all_of(unusual.kind) & side;
            if men.any() {
                found |= men & t.reached(&unusual.capture[(!color).index()], target, occupied);
            }
        }
        (found & side) | self.exotic_attackers(t, color, target, occupied)
    }

    /// Every square that `color` attacks.
    #[inline(always)]
    pub fn attacked_by(&self, t: &Tables<G>, color: Color) -> G::Bits {
        let (side, occupied) = (self.side(color), self.occupied());
        let mut attacked =
            t.pawn_attack_set(color, self.men(color, Kind::PAWN)) | t.plain_king_attacks(self.king(color));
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
                attacked |= t.unusual_attacks(unusual, color, from, occupied);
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
        checkers = (checkers & enemies) | self.exotic_attackers(t, them, king, occupied);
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
        let victim = G::Bits::of(self.passer(t, passed));
        let near =
            if t.has_other_pawns() { t.other_en_passant_origins(us, passed) } else { t.beside(victim) };
        let mut legal = G::Bits::EMPTY;
        for from in (near & self.men(us, Kind::PAWN)).squares() {
            let after = (self.occupied() ^ G::Bits::of(from) ^ victim) | G::Bits::of(passed);
            if !(self.attackers(t, them, self.king(us), after) & !victim).any() {
                legal |= G::Bits::of(from);
            }
        }
        legal
    }

    /// The pawn that has just passed `passed`, which is the en passant square.
    #[inline(always)]
    pub(crate) fn passer(&self, t: &Tables<G>, passed: Square) -> Square {
        if t.has_other_pawns() { self.extra().passer } else { passed.offset(t.forward(!self.turn)) }
    }

    /// The moves of the men on `origins`, also those that expose their king or that a rule forbids.
    pub(crate) fn unchecked_moves(&self, t: &Tables<G>, origins: G::Bits) -> Vec<Move> {
        let (none, mut moves) = (G::Bits::EMPTY, Vec::new());
        let board = Board { checkers: none, pinned: none, pinners: none, ..*self };
        board.generate_by_pins(t, Wanted::All, origins, &mut moves);
        moves.retain(|mv| !(mv.moves_two() && self.in_check()));
        moves
    }
}
