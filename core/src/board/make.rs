//! Changing the board: setting men up and making moves.

use super::{Bits, Board, Extra, Geometry, Kind, Tables, Tag, zobrist};
use crate::{Color, Move, Square};

impl<G: Geometry> Board<G> {
    /// Flips `squares` in every set that holds this man.
    #[inline(always)]
    fn flip(&mut self, t: &Tables<G>, color: Color, kind: Kind, squares: G::Bits, key: u64) {
        self.sides[color.index()] ^= squares;
        self.kinds[kind.index()] ^= squares;
        let masks = &t.part_masks[kind.index()];
        self.parts[0] ^= squares & masks[0];
        self.parts[1] ^= squares & masks[1];
        self.parts[2] ^= squares & masks[2];
        self.hash ^= key;
        self.pawn_hash ^= if kind == Kind::PAWN { key } else { 0 };
    }

    #[inline(always)]
    fn set_mailbox(&mut self, square: Square, kind: Kind) {
        let mailbox = self.mailbox.as_mut();
        mailbox[square.index() & (mailbox.len() - 1)] = kind;
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, t: &Tables<G>, color: Color, kind: Kind, square: Square) {
        self.flip(t, color, kind, G::Bits::of(square), zobrist::man(color, kind, square));
        self.set_mailbox(square, kind);
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, t: &Tables<G>, color: Color, kind: Kind, square: Square) {
        self.flip(t, color, kind, G::Bits::of(square), zobrist::man(color, kind, square));
        self.set_mailbox(square, Kind::NONE);
    }

    /// Completes a board that has its men, one king a side, and its plain fields.
    pub(crate) fn finish_setup(&mut self, t: &Tables<G>) {
        self.kings = Color::BOTH.map(|color| self.men(color, Kind::KING).first());
        self.hash ^= zobrist::castling(self.castling);
        if self.turn == Color::Black {
            self.hash ^= zobrist::BLACK_TO_MOVE;
        }
        if let Some(passed) = self.en_passant.take() {
            self.offer_en_passant(t, passed);
        }
        self.find_checks(t);
        self.settle(t);
    }

    fn offer_en_passant(&mut self, t: &Tables<G>, passed: Square) {
        if t.rules.pawn.en_passant && self.en_passant_capturers(t, passed).any() {
            self.en_passant = Some(passed);
            self.hash ^= zobrist::en_passant(passed);
        }
    }

    #[inline(always)]
    pub(super) fn pass_turn(&mut self) {
        if let Some(passed) = self.en_passant.take() {
            self.hash ^= zobrist::en_passant(passed);
        }
        self.turn = !self.turn;
        self.hash ^= zobrist::BLACK_TO_MOVE;
        self.ply = self.ply.saturating_add(1);
    }

    /// Passes, which no rule allows but the search needs. The side to move must not be in check.
    #[inline(always)]
    pub fn play_null(&mut self, t: &Tables<G>) {
        self.pass_turn();
        self.find_checks(t);
        self.settle(t);
    }

    /// The hash after `mv`, if it is an ordinary move. It is ready long before the move is made.
    #[inline(always)]
    pub fn likely_hash_after(&self, mv: Move) -> u64 {
        let (us, kind, victim) = (self.turn, self.kind_at(mv.from()), self.kind_at(mv.to()));
        let taken = if victim == Kind::NONE { 0 } else { zobrist::man(!us, victim, mv.to()) };
        self.hash
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::man(us, kind, mv.from())
            ^ zobrist::man(us, kind, mv.to())
            ^ taken
    }

    /// Makes a move that must be legal.
    #[inline(always)]
    pub fn play(&mut self, t: &Tables<G>, mv: Move) {
        let (kind, victim) = (self.kind_at(mv.from()), self.kind_at(mv.to()));
        self.move_men(t, mv);
        self.find_checks(t);
        if G::FAIRY && t.fairy.keeps_state {
            self.note_move(t, mv, kind, victim);
        }
    }

    /// The part of a move that changes the men, the rights, the clock and the turn.
    #[inline(always)]
    pub(super) fn move_men(&mut self, t: &Tables<G>, mv: Move) {
        if G::FAIRY && mv.moves_two() {
            return self.move_two(t, mv);
        }
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        let (kind, victim) = (self.kind_at(from), self.kind_at(to));
        let advances = if t.has_other_pawns() {
            kind == Kind::PAWN && t.other_pawn_advances(from, to)
        } else {
            (kind == Kind::PAWN) & (from.0.abs_diff(to.0) > 1) & !t.rules.pawn.backward
        };
        self.clock = if advances | (victim != Kind::NONE) { 0 } else { self.clock.saturating_add(1) };
        self.pass_turn();
        if victim != Kind::NONE {
            self.flip(
                t,
                self.color_at(to),
                victim,
                G::Bits::of(to),
                zobrist::man(self.color_at(to), victim, to),
            );
        }
        let key = zobrist::man(us, kind, from) ^ zobrist::man(us, kind, to);
        self.flip(t, us, kind, G::Bits::of(from) | G::Bits::of(to), key);
        self.set_mailbox(from, Kind::NONE);
        self.set_mailbox(to, kind);
        self.kings[us.index()] = if kind == Kind::KING { to } else { self.king(us) };

        self.drop_rights(t, us, from, to);

        let near_enemy_pawn =
            t.has_other_pawns() || (t.beside(G::Bits::of(to)) & self.men(!us, Kind::PAWN)).any();
        if G::FAIRY && t.fairy.converting >> kind.0 & 1 == 1 {
            self.convert_bishops(t, mv);
        } else if !mv.is_plain() & (near_enemy_pawn | (mv != Move::new(from, to, Tag::DOUBLE_STEP))) {
            self.finish_special(t, mv);
        }
    }

    /// Ends the castling rights that a move of `us` between two squares has spoilt.
    #[inline(always)]
    pub(super) fn drop_rights(&mut self, t: &Tables<G>, us: Color, from: Square, to: Square) {
        let rights = if G::FAIRY && t.rules.chess960 {
            self.castling & self.free_rights_kept(us, from, to)
        } else {
            self.castling & t.rights_kept[from.index()] & t.rights_kept[to.index()]
        };
        self.hash ^= zobrist::castling(self.castling) ^ zobrist::castling(rights);
        self.castling = rights;
    }

    /// Changes the kind of the men of `color` on `squares`.
    #[inline(always)]
    pub(super) fn transform(&mut self, t: &Tables<G>, color: Color, squares: G::Bits, kind: Kind) {
        for square in squares.squares() {
            self.lift(t, color, self.kind_at(square), square);
            self.put(t, color, kind, square);
        }
    }

    /// Does the rest of a move, once its man has landed and the turn has passed.
    #[inline(never)]
    fn finish_special(&mut self, t: &Tables<G>, mv: Move) {
        let (us, to) = (!self.turn, mv.to());
        let behind = to.offset(-t.forward(us));
        if mv.has(Tag::EN_PASSANT) {
            self.lift(t, !us, Kind::PAWN, if t.has_other_pawns() { self.extra().passer } else { behind });
            self.clock = 0;
        }
        if let Some(kind) = mv.promotion() {
            self.lift(t, us, Kind::PAWN, to);
            self.put(t, us, kind, to);
            self.clock = 0;
        } else if mv.has(Tag::DOUBLE_STEP) {
            self.set_extra(Extra { passer: to, ..self.extra() });
            self.offer_en_passant(t, Square(mv.from().0.midpoint(to.0)));
        } else if mv.has(Tag::CASTLING) {
            if let Some(castle) = &t.castles[2 * us.index() + usize::from(to < mv.from())] {
                let rook = self.kind_at(castle.rook_from);
                self.lift(t, us, rook, castle.rook_from);
                self.put(t, us, rook, castle.rook_to);
            }
        } else if let Some(shift) = t.rules.shift.filter(|_| mv.has(Tag::SHIFT)) {
            let spent = if shift.shared { self.men(us, shift.unspent) } else { G::Bits::of(to) };
            self.transform(t, us, spent, shift.spent);
        }
    }

    /// A hash of all that decides the moves to come, which a ban on early castling ties to the ply.
    #[inline(always)]
    pub(crate) fn future_hash(&self, t: &Tables<G>) -> u64 {
        self.hash ^ zobrist::scramble(50_000 + u64::from(self.ply.min(t.rules.castling_banned_plies)))
    }
}
