//! Who attacks what: checks, pins and guarded squares.

use super::geometry::Geometry;
use super::sink::GenType;
use super::tables::{Reach, Tables, Unusual};
use super::{BISHOP_LIKE, Board, KNIGHT_LIKE, ROOK_LIKE};
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::rules::Legality;
use crate::square::{Color, Square};

impl<G: Geometry> Tables<G> {
    #[inline(always)]
    pub(super) fn reached(
        &self,
        reach: &Reach<G::Bitboard>,
        from: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        let (leaps, slides) = (reach.leaps[from.index()], reach.slides[from.index()]);
        if !slides.any() {
            return leaps;
        }
        leaps | (slides & (self.rook(from, occupied) | self.bishop(from, occupied)))
    }

    /// Where a piece could go if the square were empty.
    #[inline(always)]
    pub(super) fn unusual_moves(
        &self,
        piece: &Unusual<G::Bitboard>,
        color: Color,
        from: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        self.reached(&piece.quiet[color.index()], from, occupied)
            | self.exotic_reach(&piece.exotic_quiet, color, from, occupied)
    }

    #[inline(always)]
    pub(super) fn unusual_attacks(
        &self,
        piece: &Unusual<G::Bitboard>,
        color: Color,
        from: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        self.reached(&piece.capture[color.index()], from, occupied)
            | self.exotic_reach(&piece.exotic_capture, color, from, occupied)
    }

    #[inline(always)]
    pub fn king_attacks(&self, color: Color, from: Square, occupied: G::Bitboard) -> G::Bitboard {
        match &self.fairy.king {
            Some(king) if G::FAIRY => self.reached(&king.capture[color.index()], from, occupied),
            _ => self.king_steps[from.index()],
        }
    }

    /// A king with other moves is among the unusual attackers instead.
    #[inline(always)]
    fn plain_king_attacks(&self, from: Square) -> G::Bitboard {
        if G::FAIRY && self.fairy.king.is_some() { G::Bitboard::EMPTY } else { self.king_steps[from.index()] }
    }

    /// The squares that a piece other than a pawn or king attacks.
    #[inline(always)]
    pub fn piece_attacks(
        &self,
        color: Color,
        piece_type: PieceType,
        from: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        let parts = self.parts(piece_type);
        let mut attacks = if parts.knight { self.knight(from) } else { G::Bitboard::EMPTY };
        if parts.bishop {
            attacks |= self.bishop(from, occupied);
        }
        if parts.rook {
            attacks |= self.rook(from, occupied);
        }
        if self.has_unusual_attackers()
            && let Some(unusual) = self.unusual_attacker(piece_type)
        {
            attacks |= self.unusual_attacks(unusual, color, from, occupied);
        }
        attacks
    }

    /// The squares that a piece of any type attacks.
    #[inline(always)]
    pub fn attacks(
        &self,
        color: Color,
        piece_type: PieceType,
        from: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        match piece_type {
            PieceType::PAWN => self.pawn_attack_set(color, G::Bitboard::of(from)),
            PieceType::KING => self.king_attacks(color, from, occupied),
            _ => self.piece_attacks(color, piece_type, from, occupied),
        }
    }

    /// Whether any piece attacks other than as a whole rook, bishop or knight, a pawn or a king.
    #[inline(always)]
    pub fn has_unusual_attackers(&self) -> bool {
        !self.unusual_attackers.is_empty()
    }

    /// What a rook, a bishop and a knight on `from` would attack.
    #[inline(always)]
    pub fn sightlines(&self, from: Square, occupied: G::Bitboard) -> [G::Bitboard; 3] {
        [self.rook(from, occupied), self.bishop(from, occupied), self.knight(from)]
    }

    /// Where an enemy piece would attack the piece of `color` on `from`, exotic moves apart. Several types can
    /// share that square's `sightlines`.
    #[inline(always)]
    pub fn attacks_along(
        &self,
        color: Color,
        piece_type: PieceType,
        from: Square,
        lines: &[G::Bitboard; 3],
    ) -> G::Bitboard {
        let masks = &self.part_masks[piece_type.index()];
        let mut attacks = (lines[0] & masks[0]) | (lines[1] & masks[1]) | (lines[2] & masks[2]);
        if self.has_unusual_attackers()
            && let Some(unusual) = self.unusual_attacker(piece_type)
        {
            let reach = &unusual.origins[(!color).index()];
            attacks |= reach.leaps[from.index()] | (reach.slides[from.index()] & (lines[0] | lines[1]));
        }
        attacks
    }

    /// As `attacks_along`, for a pawn too.
    #[inline(always)]
    pub fn checking_squares(
        &self,
        color: Color,
        piece_type: PieceType,
        king: Square,
        lines: &[G::Bitboard; 3],
    ) -> G::Bitboard {
        match piece_type {
            PieceType::PAWN => self.pawn_attackers[(!color).index()][king.index()],
            _ => self.attacks_along(color, piece_type, king, lines),
        }
    }

    /// The squares that any of `pawns` attacks.
    #[inline(always)]
    pub fn pawn_attack_set(&self, color: Color, pawns: G::Bitboard) -> G::Bitboard {
        if self.has_other_pawns() {
            return self.other_pawn_attacks(color, pawns);
        }
        let wide = pawns & self.pawn_zones[color.index()].wide_capture;
        ((self.beside(pawns) | wide).shift(self.forward(color)) & self.all) | self.beside(wide)
    }

    /// The squares that a piece keeps to.
    #[inline(always)]
    pub(super) fn region(&self, color: Color, piece_type: PieceType) -> G::Bitboard {
        self.rules
            .piece(piece_type)
            .region
            .map_or(G::Bitboard::FULL, |region| G::Bitboard::narrow(region[color.index()]))
    }

    /// The squares to the left and right of `squares`.
    #[inline(always)]
    pub fn beside(&self, squares: G::Bitboard) -> G::Bitboard {
        (squares & self.has_left).shift(-1) | (squares & self.has_right).shift(1)
    }
}

impl<G: Geometry> Board<G> {
    /// The pieces of `color` that attack `target` when `occupied` blocks the sliders.
    #[inline(always)]
    pub fn attackers(
        &self,
        t: &Tables<G>,
        color: Color,
        target: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        let (at, side) = (target.index(), self.side(color));
        let (straight, diagonal) = (t.rook(target, occupied), t.bishop(target, occupied));
        let mut found = (t.pawn_attackers[color.index()][at] & self.all_of(PieceType::PAWN))
            | (t.knight_leaps[at] & self.parts[KNIGHT_LIKE])
            | (t.plain_king_attacks(target) & self.all_of(PieceType::KING))
            | (diagonal & self.parts[BISHOP_LIKE])
            | (straight & self.parts[ROOK_LIKE]);
        let origins =
            |reach: &Reach<G::Bitboard>| reach.leaps[at] | (reach.slides[at] & (straight | diagonal));
        if !G::GENERAL {
            for unusual in &t.unusual_attackers {
                found |= self.all_of(unusual.piece_type) & origins(&unusual.origins[color.index()]);
            }
        } else if t.has_unusual_attackers() {
            // Shogi has a dozen such types, and few of their pieces are ever near enough.
            for from in (origins(&t.unusual_origins[color.index()]) & side).squares() {
                if let Some(unusual) = t.unusual_attacker(self.type_at(from)) {
                    found |= origins(&unusual.origins[color.index()]) & G::Bitboard::of(from);
                }
            }
        }
        found = (found & side) | self.exotic_attackers(t, color, target, occupied);
        if G::GENERAL {
            for piece_type in t.confined.types() {
                if !t.region(color, piece_type).has(target) {
                    found &= !self.all_of(piece_type);
                }
            }
        }
        found
    }

    /// The enemy king, if it would see the king of `color` on `square` in a game that forbids that.
    #[inline(always)]
    pub(super) fn facing_king(
        &self,
        t: &Tables<G>,
        color: Color,
        square: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        if !G::GENERAL || t.rules.kings_may_face {
            return G::Bitboard::EMPTY;
        }
        t.rook(square, occupied) & self.pieces(!color, PieceType::KING)
    }

    /// Every square that `color` attacks.
    #[inline(always)]
    pub fn attacked_by(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        let (side, occupied) = (self.side(color), self.obstacles());
        let mut attacked = t.pawn_attack_set(color, self.pieces(color, PieceType::PAWN));
        if self.has_king(color) {
            attacked |= t.plain_king_attacks(self.king(color));
        }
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
            for from in self.pieces(color, unusual.piece_type).squares() {
                attacked |= t.unusual_attacks(unusual, color, from, occupied);
            }
        }
        attacked
    }

    /// Finds the checks and pins against the side to move.
    #[inline(always)]
    pub(super) fn find_checks(&mut self, t: &Tables<G>) {
        let (us, them) = (self.turn, !self.turn);
        if t.legality() != Legality::Pins {
            self.checkers = self.royal_attackers(t, us);
            return;
        }
        if !self.has_king(us) {
            [self.checkers, self.pinned, self.pinners] = [G::Bitboard::EMPTY; 3];
            return;
        }
        let (king, enemies, occupied) = (self.king(us), self.side(them), self.occupied());
        let at = king.index();
        let mut checkers = (t.pawn_attackers[them.index()][at] & self.all_of(PieceType::PAWN))
            | (t.knight_leaps[at] & self.parts[KNIGHT_LIKE]);
        let mut aimed =
            (t.rook_rays[at] & self.parts[ROOK_LIKE]) | (t.bishop_rays[at] & self.parts[BISHOP_LIKE]);
        if !G::GENERAL {
            for unusual in &t.unusual_attackers {
                let inverse = &unusual.origins[them.index()];
                checkers |= inverse.leaps[at] & self.all_of(unusual.piece_type);
                aimed |= inverse.slides[at] & self.all_of(unusual.piece_type);
            }
        } else if t.has_unusual_attackers() {
            let near = &t.unusual_origins[them.index()];
            for from in ((near.leaps[at] | near.slides[at]) & enemies).squares() {
                if let Some(unusual) = t.unusual_attacker(self.type_at(from)) {
                    let inverse = &unusual.origins[them.index()];
                    checkers |= inverse.leaps[at] & G::Bitboard::of(from);
                    aimed |= inverse.slides[at] & G::Bitboard::of(from);
                }
            }
        }
        // A king that may not be faced pins as a rook does.
        if G::GENERAL && !t.rules.kings_may_face {
            aimed |= t.rook_rays[at] & self.all_of(PieceType::KING);
        }
        checkers = (checkers & enemies) | self.exotic_attackers(t, them, king, occupied);
        let (mut pinned, mut pinners) = (G::Bitboard::EMPTY, G::Bitboard::EMPTY);
        for slider in (aimed & enemies).squares() {
            let blockers = t.between(king, slider) & occupied;
            if !blockers.any() {
                checkers |= G::Bitboard::of(slider);
            } else if !(blockers.without_first() | (blockers & enemies)).any() {
                pinned |= blockers;
                pinners |= G::Bitboard::of(slider);
            }
        }
        (self.checkers, self.pinned, self.pinners) = (checkers, pinned, pinners);
    }

    /// Where a piece other than the king may land, as far as pins can tell. `None` in a double check.
    #[inline(always)]
    pub(super) fn answers_by_pins(&self, t: &Tables<G>) -> Option<G::Bitboard> {
        if self.in_check() && t.legality() == Legality::Pins && !self.has_exotic_checker(t) {
            if self.checkers.several() {
                return None;
            }
            return Some(self.check_answers(t));
        }
        Some(G::Bitboard::FULL)
    }

    /// Where a piece other than the king may land to answer the only check.
    #[inline(always)]
    fn check_answers(&self, t: &Tables<G>) -> G::Bitboard {
        let king = self.king(self.turn);
        if t.has_other_pawns() && (self.checkers & self.all_of(PieceType::PAWN)).any() {
            return self.checkers;
        }
        for unusual in &t.unusual_attackers {
            // A leap along a line, such as the dabbaba's, cannot be blocked.
            let leapers = unusual.origins[(!self.turn).index()].leaps[king.index()];
            if (leapers & self.checkers & self.all_of(unusual.piece_type)).any() {
                return self.checkers;
            }
        }
        t.between(king, self.checkers.first()) | self.checkers
    }

    /// The pawns of the side to move that may legally capture en passant on `passed`.
    pub(super) fn en_passant_capturers(&self, t: &Tables<G>, passed: Square) -> G::Bitboard {
        let (us, them) = (self.turn, !self.turn);
        if G::GENERAL
            && (self.walls().has(passed)
                || t.rules.pawn.safe_passes[them.index()].has(passed)
                || t.rules.captures.mutually_immune.has(PieceType::PAWN))
        {
            return G::Bitboard::EMPTY;
        }
        let victim = G::Bitboard::of(self.en_passant_victim(t, passed));
        let near = match t.has_other_pawns() {
            true => t.other_en_passant_origins(us, passed),
            false => t.beside(G::Bitboard::of(passed.offset(t.forward(them)))),
        };
        let mut legal = G::Bitboard::EMPTY;
        for from in (near & self.pieces(us, PieceType::PAWN)).squares() {
            let after = (self.occupied() ^ G::Bitboard::of(from) ^ victim) | G::Bitboard::of(passed);
            let is_legal = match t.legality() {
                Legality::Pins if !self.has_king(us) => true,
                Legality::Pins if !G::GENERAL || (t.rules.kings_may_face && !self.needs_making(t)) => {
                    !(self.attackers(t, them, self.king(us), after) & !victim).any()
                }
                _ => self.passes_test(t, Move::new(from, passed, MoveKind::EnPassant.flags())),
            };
            if is_legal {
                legal |= G::Bitboard::of(from);
            }
        }
        legal
    }

    /// The pawn that has just passed `passed`, which is the en passant square.
    #[inline(always)]
    pub(crate) fn en_passant_victim(&self, t: &Tables<G>, passed: Square) -> Square {
        if t.keeps_en_passant_victim() {
            self.state().en_passant_victim
        } else {
            passed.offset(t.forward(!self.turn))
        }
    }

    /// The other square that a triple step has passed, if `passed` is the first.
    #[inline(always)]
    pub(crate) fn second_passed_square(&self, t: &Tables<G>, passed: Square) -> Option<Square> {
        let next = passed.offset(t.forward(!self.turn));
        (t.has_triple_step() && next != self.state().en_passant_victim).then_some(next)
    }

    /// The moves of the pieces on `origins`, also those that expose their king or that a rule forbids.
    pub(crate) fn unchecked_moves(&self, t: &Tables<G>, origins: G::Bitboard) -> Vec<Move> {
        let (none, mut moves) = (G::Bitboard::EMPTY, Vec::new());
        let board = Board { checkers: none, pinned: none, pinners: none, ..*self };
        board.generate_by_pins(t, GenType::All, origins, &mut moves);
        moves.retain(|mv| !(mv.moves_two() && self.in_check()));
        moves
    }
}
