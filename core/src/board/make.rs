//! Changing the board: setting pieces up and making moves.

use super::delta::{Change, DeltaSink, Place};
use super::geometry::Geometry;
use super::state::{Recent, VariantState};
use super::tables::Tables;
use super::{Board, zobrist};
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    /// Takes a piece off one square, puts it on another, or both. No piece on the board changes in any other
    /// way, so the bitboards, the hash and `delta` always agree.
    #[inline(always)]
    fn change(
        &mut self,
        t: &Tables<G>,
        (color, piece_type): (Color, PieceType),
        [from, to]: [Option<Square>; 2],
        delta: &mut impl DeltaSink,
    ) {
        let (mut squares, mut key) = (G::Bitboard::EMPTY, 0);
        let mut note = |square, is_added| {
            squares |= G::Bitboard::of(square);
            key ^= zobrist::piece::<G::Bitboard>(color, piece_type, square);
            delta.note(Change { place: Place::Square(square), color, piece_type, is_added });
        };
        if let Some(from) = from {
            note(from, false);
            self.set_mailbox(from, PieceType::NONE);
        }
        if let Some(to) = to {
            note(to, true);
            self.set_mailbox(to, piece_type);
        }
        self.sides[color.index()] ^= squares;
        self.by_type.as_mut()[piece_type.index()] ^= squares;
        let masks = &t.part_masks[piece_type.index()];
        self.parts[0] ^= squares & masks[0];
        self.parts[1] ^= squares & masks[1];
        self.parts[2] ^= squares & masks[2];
        self.hash ^= key;
        self.pawn_hash ^= if piece_type == PieceType::PAWN { key } else { 0 };
    }

    #[inline(always)]
    fn set_mailbox(&mut self, square: Square, piece_type: PieceType) {
        let mailbox = self.mailbox.as_mut();
        mailbox[square.index() & (mailbox.len() - 1)] = piece_type;
    }

    #[inline(always)]
    pub(crate) fn put(
        &mut self,
        t: &Tables<G>,
        color: Color,
        piece_type: PieceType,
        square: Square,
        delta: &mut impl DeltaSink,
    ) {
        self.change(t, (color, piece_type), [None, Some(square)], delta);
    }

    #[inline(always)]
    pub(super) fn lift(&mut self, t: &Tables<G>, color: Color, square: Square, delta: &mut impl DeltaSink) {
        self.change(t, (color, self.type_at(square)), [Some(square), None], delta);
    }

    /// Takes a piece off, with its rights and its mark of promotion.
    #[inline(always)]
    pub(super) fn remove(&mut self, t: &Tables<G>, square: Square, delta: &mut impl DeltaSink) {
        let owner = self.color_at(square);
        self.mark_promoted(square, false);
        self.lift(t, owner, square, delta);
        self.drop_rights(t, owner, square, square);
        let state = self.state();
        self.set_state(VariantState { unmoved: state.unmoved & !t.fairy.home_bits[square.index()], ..state });
    }

    pub(crate) fn find_kings(&mut self, t: &Tables<G>) {
        let (size, piece_type) = (t.size(), t.general.followed_king.unwrap_or(PieceType::KING));
        for color in Color::BOTH {
            let kings = self.pieces(color, piece_type);
            self.kings[color.index()] = match kings.several() {
                false if kings.any() => kings.first(),
                _ => (kings.squares().min_by_key(|&king| size.own_rank(color, king)))
                    .unwrap_or(size.back_corner(color).offset(i32::from(size.files / 2))),
            };
        }
    }

    /// Completes a board that has its pieces and its plain fields.
    pub(crate) fn finish_setup(&mut self, t: &Tables<G>) {
        self.find_kings(t);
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

    pub(super) fn offer_en_passant(&mut self, t: &Tables<G>, passed: Square) {
        let is_open =
            |&passed: &Square| t.rules.pawn.en_passant && self.en_passant_capturers(t, passed).any();
        if let Some(passed) =
            Some(passed).filter(is_open).or_else(|| self.second_passed_square(t, passed).filter(is_open))
        {
            self.en_passant = Some(passed);
            self.hash ^= zobrist::en_passant(passed);
        }
    }

    #[inline(always)]
    pub(super) fn withdraw_en_passant(&mut self) {
        if let Some(passed) = self.en_passant.take() {
            self.hash ^= zobrist::en_passant(passed);
        }
    }

    #[inline(always)]
    pub(super) fn pass_turn(&mut self) {
        self.withdraw_en_passant();
        self.turn = !self.turn;
        self.hash ^= zobrist::BLACK_TO_MOVE;
        self.ply = self.ply.saturating_add(1);
    }

    /// Gives the turn away, as the search needs to whatever the rules say. The side to move must not be in check.
    #[inline(always)]
    pub fn play_null(&mut self, t: &Tables<G>) {
        self.pass_turn();
        self.find_checks(t);
        if G::GENERAL && t.fairy.keeps_state {
            let turn = self.next_turn(t);
            self.set_state(VariantState { recent: Recent::NONE, last_move: 0, turn, ..self.state() });
        }
        self.settle(t);
    }

    /// The hash after `mv`, if it is an ordinary move. It is ready long before the move is made.
    #[inline(always)]
    pub fn likely_hash_after(&self, mv: Move) -> u64 {
        let (us, piece_type, victim) = (self.turn, self.type_at(mv.from()), self.type_at(mv.to()));
        let taken =
            if victim == PieceType::NONE { 0 } else { zobrist::piece::<G::Bitboard>(!us, victim, mv.to()) };
        self.hash
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::piece::<G::Bitboard>(us, piece_type, mv.from())
            ^ zobrist::piece::<G::Bitboard>(us, piece_type, mv.to())
            ^ taken
    }

    /// Makes a move that must be legal.
    #[inline(always)]
    pub fn play(&mut self, t: &Tables<G>, mv: Move) {
        self.play_noting(t, mv, &mut ());
    }

    /// As `play`, and tells `delta` what the move changes.
    #[inline(always)]
    pub fn play_noting(&mut self, t: &Tables<G>, whole: Move, delta: &mut impl DeltaSink) {
        let mv = if G::GENERAL { whole.base() } else { whole };
        let (piece_type, victim) = (self.moved_type(mv), self.type_at(mv.to()));
        self.move_pieces(t, mv, delta);
        if mv != whole {
            self.make_addition(t, whole, delta);
        }
        self.find_checks(t);
        if G::FAIRY && t.fairy.keeps_state {
            self.note_move(t, mv, piece_type, victim);
        }
    }

    /// The part of a move that changes the pieces, the rights, the clock and the turn.
    #[inline(always)]
    pub(super) fn move_pieces(&mut self, t: &Tables<G>, mv: Move, delta: &mut impl DeltaSink) {
        if G::FAIRY && mv.moves_two() {
            return self.move_two(t, mv, delta);
        }
        if t.has_drops() {
            match mv.dropped() {
                Some(piece_type) => return self.make_drop(t, piece_type, mv.to(), delta),
                None => self.update_hands(t, mv, delta),
            }
        }
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        if G::GENERAL && from == to {
            self.pass_turn();
            return self.finish_special(t, mv, delta);
        }
        let (piece_type, victim) = (self.type_at(from), self.type_at(to));
        let changes_rank = if t.has_other_pawns() && piece_type == PieceType::PAWN {
            t.size().rank(from) != t.size().rank(to)
        } else {
            from.0.abs_diff(to.0) > 1
        };
        let advances = (piece_type == PieceType::PAWN) & changes_rank & t.rules.pawn.resets_clock;
        self.clock = if advances | (victim != PieceType::NONE) { 0 } else { self.clock.saturating_add(1) };
        self.pass_turn();
        if victim != PieceType::NONE {
            self.lift(t, self.color_at(to), to, delta);
        }
        if G::GENERAL && victim != PieceType::NONE && t.general.shooters.has(piece_type) {
            self.drop_rights(t, us, to, to);
            return self.finish_general(t, mv, (piece_type, victim), delta);
        }
        self.change(t, (us, piece_type), [Some(from), Some(to)], delta);
        self.kings[us.index()] = if piece_type == PieceType::KING { to } else { self.king(us) };

        self.drop_rights(t, us, from, to);

        let near_enemy_pawn = t.keeps_en_passant_victim()
            || (G::GENERAL && t.rules.pawn.double_step_resets_clock)
            || (t.beside(G::Bitboard::of(to)) & self.pieces(!us, PieceType::PAWN)).any();
        if G::FAIRY && t.fairy.converting.has(piece_type) {
            self.convert_bishops(t, mv, delta);
        } else if !mv.is_plain()
            & (near_enemy_pawn | (mv != Move::new(from, to, MoveKind::DoubleStep.flags())))
        {
            self.finish_special(t, mv, delta);
        }
        if G::GENERAL && t.general.has_aftermath {
            self.finish_general(t, mv, (piece_type, victim), delta);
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
        self.set_castling(rights);
    }

    #[inline(always)]
    pub(super) fn set_castling(&mut self, rights: u8) {
        self.hash ^= zobrist::castling(self.castling) ^ zobrist::castling(rights);
        self.castling = rights;
    }

    /// Changes the type of the pieces of `color` on `squares`.
    #[inline(always)]
    pub(super) fn transform(
        &mut self,
        t: &Tables<G>,
        color: Color,
        squares: G::Bitboard,
        piece_type: PieceType,
        delta: &mut impl DeltaSink,
    ) {
        for square in squares.squares() {
            self.lift(t, color, square, delta);
            self.put(t, color, piece_type, square, delta);
        }
    }

    /// Does the rest of a move, once its piece has landed and the turn has passed.
    #[inline(never)]
    fn finish_special(&mut self, t: &Tables<G>, mv: Move, delta: &mut impl DeltaSink) {
        let (us, to) = (!self.turn, mv.to());
        let behind = to.offset(-t.forward(us));
        if mv.is(MoveKind::EnPassant) {
            self.lift(
                t,
                !us,
                if t.keeps_en_passant_victim() { self.state().en_passant_victim } else { behind },
                delta,
            );
            self.clock = 0;
        }
        if let Some(piece_type) = mv.promotion() {
            self.transform(t, us, G::Bitboard::of(to), piece_type, delta);
            self.clock = 0;
        } else if let Some(other_side) = mv.new_type().filter(|_| G::GENERAL) {
            self.transform(t, us, G::Bitboard::of(to), other_side, delta);
        } else if mv.is(MoveKind::DoubleStep) {
            self.set_state(VariantState { en_passant_victim: to, ..self.state() });
            let first = if t.has_triple_step() {
                mv.from().offset(t.forward(us))
            } else {
                Square(mv.from().0.midpoint(to.0))
            };
            self.offer_en_passant(t, first);
            if G::GENERAL && t.rules.pawn.double_step_resets_clock {
                self.clock = 0;
            }
        } else if mv.is(MoveKind::Castling) {
            if let Some(castle) = &t.castles[2 * us.index() + usize::from(to < mv.from())] {
                let rook = self.type_at(castle.rook_from);
                self.change(t, (us, rook), [Some(castle.rook_from), Some(castle.rook_to)], delta);
            }
        } else if let Some(shift) = t.rules.shift.filter(|_| mv.is(MoveKind::Shift)) {
            let spent = if shift.shared { self.pieces(us, shift.unspent) } else { G::Bitboard::of(to) };
            self.transform(t, us, spent, shift.spent, delta);
        }
    }

    /// A hash of all that decides the moves to come, which a ban on early castling ties to the ply.
    #[inline(always)]
    pub(crate) fn future_hash(&self, t: &Tables<G>) -> u64 {
        self.hash ^ zobrist::scramble(50_000 + u64::from(self.ply.min(t.rules.castling_banned_plies)))
    }
}
