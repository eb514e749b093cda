//! Pieces in hand, and their drops.

use std::cmp::Ordering;

use super::delta::{Change, DeltaSink, Place};
use super::geometry::Geometry;
use super::sink::{Count, GenType, MoveSink};
use super::state::Hands;
use super::tables::Tables;
use super::{Board, zobrist};
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveKind};
use crate::piece::{PieceType, TypeSet};
use crate::rules::Legality;
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub fn in_hand(&self, color: Color, piece_type: PieceType) -> u8 {
        self.hands.as_ref().first().map_or(0, |hands| hands.counts[color.index()][piece_type.index()])
    }

    /// The types that `color` has in hand.
    #[inline(always)]
    pub fn held_types(&self, color: Color) -> TypeSet {
        self.hands.as_ref().first().map_or(TypeSet::EMPTY, |hands| hands.types[color.index()])
    }

    /// Each piece in a hand, as often as it is there.
    pub(crate) fn held(&self, color: Color) -> impl Iterator<Item = PieceType> {
        let counts = self.hands.as_ref().iter().flat_map(move |hands| hands.counts[color.index()]);
        (0..).zip(counts).flat_map(|(index, count)| std::iter::repeat_n(PieceType(index), count.into()))
    }

    /// The pieces that go to a hand as pawns.
    #[inline(always)]
    pub(crate) fn promoted(&self) -> G::Bitboard {
        self.hands.as_ref().first().map_or(G::Bitboard::EMPTY, |hands| hands.promoted)
    }

    /// Only where the geometry is `GENERAL`.
    #[inline(always)]
    fn hands_mut(&mut self) -> &mut Hands<G::Bitboard> {
        &mut self.hands.as_mut()[0]
    }

    #[inline(always)]
    pub(crate) fn add_to_hand(&mut self, color: Color, piece_type: PieceType, delta: &mut impl DeltaSink) {
        self.hands_mut().counts[color.index()][piece_type.index()] += 1;
        self.hands_mut().types[color.index()] = self.held_types(color) | TypeSet::of(piece_type);
        self.hash ^= zobrist::in_hand(color, piece_type, self.in_hand(color, piece_type));
        delta.note(Change { place: Place::Hand, color, piece_type, is_added: true });
    }

    #[inline(always)]
    pub(super) fn take_from_hand(&mut self, color: Color, piece_type: PieceType, delta: &mut impl DeltaSink) {
        self.hash ^= zobrist::in_hand(color, piece_type, self.in_hand(color, piece_type));
        self.hands_mut().counts[color.index()][piece_type.index()] -= 1;
        if self.in_hand(color, piece_type) == 0 {
            self.hands_mut().types[color.index()] = self.held_types(color).without(TypeSet::of(piece_type));
        }
        delta.note(Change { place: Place::Hand, color, piece_type, is_added: false });
    }

    #[inline(always)]
    pub(crate) fn mark_promoted(&mut self, square: Square, is_promoted: bool) {
        if self.promoted().has(square) != is_promoted {
            self.hands_mut().promoted ^= G::Bitboard::of(square);
            self.hash ^= zobrist::promoted(square);
        }
    }

    /// Fills the empty hands of this board with what `other` holds.
    pub(crate) fn copy_hands<H: Geometry>(&mut self, other: &Board<H>) {
        for color in Color::BOTH {
            other.held(color).for_each(|piece_type| self.add_to_hand(color, piece_type, &mut ()));
        }
    }

    /// Gives `sink` the drops onto the empty squares `open`.
    #[inline(always)]
    pub(super) fn drops(&self, t: &Tables<G>, open: G::Bitboard, sink: &mut impl MoveSink<G::Bitboard>) {
        let Some(drops) = t.rules.drops.filter(|drops| drops.as_move) else { return };
        let mut held = self.held_types(self.turn);
        if drops.promoted {
            held = held | held.types().filter_map(|own| t.rules.piece(own).promoted).collect();
        }
        for piece_type in held.types() {
            let region = t.rules.piece(t.rules.hand_type(piece_type)).drop_region[self.turn.index()];
            let mut targets = open & G::Bitboard::narrow(region);
            if drops.opposite_bishops {
                targets &= self.drops_that_suit_bishops(t, piece_type);
            }
            if t.royals.has(piece_type) {
                targets = self.safe_drops(t, piece_type, targets);
            }
            if t.general.limits_drops && targets.any() {
                targets = self.drops_within_limits(t, piece_type, targets);
            }
            sink.by_step(0, targets, MoveKind::Drop.flags().with(piece_type));
        }
    }

    /// The files on which the side to move has as many of `piece_type` as a drop may bring it to.
    #[inline(always)]
    pub(crate) fn full_files(&self, t: &Tables<G>, piece_type: PieceType) -> G::Bitboard {
        let (limit, pieces) = (t.rules.piece(piece_type).drops_per_file, self.pieces(self.turn, piece_type));
        let is_full = |file: G::Bitboard| match limit {
            1 => (file & pieces).any(),
            _ => (file & pieces).count() >= limit.into(),
        };
        let files = t.general.files.iter().filter(|&&file| limit > 0 && is_full(file));
        files.fold(G::Bitboard::EMPTY, |all, &file| all | file)
    }

    #[inline(never)]
    fn drops_within_limits(
        &self,
        t: &Tables<G>,
        piece_type: PieceType,
        mut targets: G::Bitboard,
    ) -> G::Bitboard {
        let (us, piece) = (self.turn, t.rules.piece(piece_type));
        let may_check = t.rules.drops.is_some_and(|drops| drops.may_check);
        if piece.drops_per_file > 0 {
            targets &= !self.full_files(t, piece_type);
        }
        if piece.unpromoted.is_some() {
            targets &= t.region(us, piece_type) & !G::Bitboard::narrow(piece.dead_squares[us.index()]);
        }
        if may_check && !piece.drop_may_not_mate {
            return targets;
        }
        let king = self.king(!us);
        let may_attack = match t.legality() == Legality::Pins && t.fairy.exotic.is_empty() {
            true => t.checking_squares(!us, piece_type, king, &t.sightlines(king, self.obstacles())),
            false => targets,
        };
        let is_barred = |&to: &Square| {
            let mv = Move::new(to, to, MoveKind::Drop.flags().with(piece_type));
            // A drop that leaves its own king attacked is removed later. The replies to it would never end.
            self.gives_check(t, mv) && (!may_check || (!self.exposers(t, mv).any() && self.mates(t, mv)))
        };
        targets ^ G::Bitboard::from_squares((targets & may_attack).squares().filter(is_barred))
    }

    /// Whether the check `mv` leaves the other side without a move, in a game that has not ended otherwise.
    #[inline(never)]
    pub(crate) fn mates(&self, t: &Tables<G>, mv: Move) -> bool {
        if self.state().checks[self.turn.index()] + 1 == t.rules.end.checks_to_win {
            return false;
        }
        let (mut after, mut replies) = (self.after(t, mv), Count(0));
        after.find_checks(t);
        after.generate_special(t, GenType::All, G::Bitboard::FULL, false, &mut replies);
        replies.0 == 0
    }

    #[inline(never)]
    fn safe_drops(&self, t: &Tables<G>, piece_type: PieceType, targets: G::Bitboard) -> G::Bitboard {
        let is_alone = t.general.has_few_suspects && !(self.royals(t) & self.side(self.turn)).any();
        G::Bitboard::from_squares(targets.squares().filter(|&to| match is_alone {
            true => !self.threats_to(t, (self.turn, piece_type), to, self.shields(t)).any(),
            false => self.passes_test(t, Move::new(to, to, MoveKind::Drop.flags().with(piece_type))),
        }))
    }

    /// Where a drop of `piece_type` leaves the side to move able to have half its bishops on each colour.
    #[inline(never)]
    pub(crate) fn drops_that_suit_bishops(&self, t: &Tables<G>, piece_type: PieceType) -> G::Bitboard {
        let (us, mut squares) = (self.turn, G::Bitboard::FULL);
        let Some(bishop) = t.general.bishop else { return squares };
        let placed = self.lettered_like(t, bishop) & self.side(us);
        let total = placed.count() + u32::from(self.in_hand(us, bishop));
        let room = G::Bitboard::narrow(t.rules.piece(bishop).drop_region[us.index()]) & !self.obstacles();
        for colour in [t.dark, !t.dark] {
            if piece_type == bishop {
                squares &= if (placed & colour).count() < total.div_ceil(2) { squares } else { !colour };
                continue;
            }
            match ((placed | room) & colour).count().cmp(&(total / 2)) {
                Ordering::Less => return G::Bitboard::EMPTY,
                Ordering::Equal => squares &= !(room & colour),
                Ordering::Greater => {}
            }
        }
        squares
    }

    #[inline(always)]
    pub(super) fn make_drop(
        &mut self,
        t: &Tables<G>,
        piece_type: PieceType,
        to: Square,
        delta: &mut impl DeltaSink,
    ) {
        self.take_from_hand(self.turn, t.rules.hand_type(piece_type), delta);
        self.put(t, self.turn, piece_type, to, delta);
        self.clock = 0;
        if t.rules.castling_by_drop || t.rules.royal.are_dropped || t.general.followed_king.is_some() {
            self.settle_in(t, to);
        }
        self.pass_turn();
    }

    /// Notes a king that was dropped on `square`, and the castling that a drop there makes possible.
    #[inline(never)]
    fn settle_in(&mut self, t: &Tables<G>, square: Square) {
        self.find_kings(t);
        let ours = self.side(self.turn) & !self.promoted();
        for right in (2 * self.turn.index()..2 * self.turn.index() + 2).filter(|_| t.rules.castling_by_drop) {
            let Some(castle) = t.rules.castles[right] else { continue };
            if [castle.king_from, castle.rook_from].contains(&square)
                && ours.has(castle.king_from)
                && t.rules.letter(self.type_at(castle.king_from)) == 'K'
                && (ours & self.all_of_any(t.rules.partners)).has(castle.rook_from)
            {
                self.set_castling(self.castling | 1 << right);
            }
        }
    }

    /// Gives `captor` the piece on `square` for its hand. The piece has yet to be lifted.
    #[inline(always)]
    pub(super) fn pocket(
        &mut self,
        t: &Tables<G>,
        captor: Color,
        square: Square,
        delta: &mut impl DeltaSink,
    ) {
        let piece_type = match (self.type_at(square), t.rules.shift) {
            _ if self.promoted().has(square) => PieceType::PAWN,
            (piece_type, Some(shift)) if t.rules.can_shift(piece_type) => shift.spent,
            (piece_type, _) => piece_type,
        };
        let piece_type = t.rules.hand_type(piece_type);
        if t.rules.is_pocketed(piece_type) {
            self.add_to_hand(captor, piece_type, delta);
        }
    }

    /// Before one piece makes `mv`, pockets its victim and carries the mark of a promoted piece along.
    #[inline(always)]
    pub(super) fn update_hands(&mut self, t: &Tables<G>, mv: Move, delta: &mut impl DeltaSink) {
        let Some(drops) = t.rules.drops.filter(|drops| drops.captured) else { return };
        let (from, to) = (mv.from(), mv.to());
        if mv.is(MoveKind::EnPassant) {
            self.pocket(t, self.turn, self.en_passant_victim(t, to), delta);
        } else if self.type_at(to) != PieceType::NONE {
            self.pocket(t, self.turn, to, delta);
        }
        let is_marked = match mv.new_type() {
            Some(new) => drops.demote && mv.promotion().is_some() && t.rules.piece(new).unpromoted.is_none(),
            None => self.promoted().has(from),
        };
        self.mark_promoted(to, is_marked);
        self.mark_promoted(from, false);
    }
}
