//! Pieces in hand, and their drops.

use super::delta::{Change, DeltaSink, Place};
use super::geometry::Geometry;
use super::sink::MoveSink;
use super::state::Hands;
use super::tables::Tables;
use super::{Board, zobrist};
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub fn in_hand(&self, color: Color, piece_type: PieceType) -> u8 {
        self.hands.as_ref().first().map_or(0, |hands| hands.counts[color.index()][piece_type.index()])
    }

    /// Each piece in a hand, as often as it is there.
    pub(crate) fn held(&self, color: Color) -> impl Iterator<Item = PieceType> {
        let counts = self.hands.as_ref().iter().flat_map(move |hands| hands.counts[color.index()]);
        (0..).zip(counts).flat_map(|(index, count)| std::iter::repeat_n(PieceType(index), count.into()))
    }

    /// The pieces that go to a hand as pawns.
    #[inline(always)]
    pub(crate) fn promoted(&self) -> u128 {
        self.hands.as_ref().first().map_or(0, |hands| hands.promoted)
    }

    /// Only where the geometry is `GENERAL`.
    #[inline(always)]
    fn hands_mut(&mut self) -> &mut Hands {
        &mut self.hands.as_mut()[0]
    }

    #[inline(always)]
    pub(crate) fn add_to_hand(&mut self, color: Color, piece_type: PieceType, delta: &mut impl DeltaSink) {
        self.hands_mut().counts[color.index()][piece_type.index()] += 1;
        self.hash ^= zobrist::in_hand(color, piece_type, self.in_hand(color, piece_type));
        delta.note(Change { place: Place::Hand, color, piece_type, is_added: true });
    }

    #[inline(always)]
    fn take_from_hand(&mut self, color: Color, piece_type: PieceType, delta: &mut impl DeltaSink) {
        self.hash ^= zobrist::in_hand(color, piece_type, self.in_hand(color, piece_type));
        self.hands_mut().counts[color.index()][piece_type.index()] -= 1;
        delta.note(Change { place: Place::Hand, color, piece_type, is_added: false });
    }

    #[inline(always)]
    pub(crate) fn mark_promoted(&mut self, square: Square, is_promoted: bool) {
        if self.promoted().has(square) != is_promoted {
            self.hands_mut().promoted ^= u128::of(square);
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
        for (piece_type, piece) in (0..).map(PieceType).zip(&t.rules.piece_types) {
            if self.in_hand(self.turn, piece_type) > 0 {
                let region = G::Bitboard::narrow(piece.drop_region[self.turn.index()]);
                sink.by_step(0, open & region, MoveKind::Drop.flags().with(piece_type));
            }
        }
    }

    #[inline(always)]
    pub(super) fn make_drop(
        &mut self,
        t: &Tables<G>,
        piece_type: PieceType,
        to: Square,
        delta: &mut impl DeltaSink,
    ) {
        self.take_from_hand(self.turn, piece_type, delta);
        self.put(t, self.turn, piece_type, to, delta);
        self.clock = 0;
        self.pass_turn();
    }

    /// Before one piece makes `mv`, pockets its victim and carries the mark of a promoted piece along.
    #[inline(always)]
    pub(super) fn update_hands(&mut self, t: &Tables<G>, mv: Move, delta: &mut impl DeltaSink) {
        let Some(drops) = t.rules.drops.filter(|drops| drops.captured) else { return };
        let (from, to) = (mv.from(), mv.to());
        let victim = match (self.type_at(to), t.rules.shift) {
            _ if mv.is(MoveKind::EnPassant) || self.promoted().has(to) => PieceType::PAWN,
            (victim, Some(shift)) if t.rules.can_shift(victim) => shift.spent,
            (victim, _) => victim,
        };
        if victim != PieceType::NONE {
            self.add_to_hand(self.turn, victim, delta);
        }
        self.mark_promoted(to, self.promoted().has(from) || (drops.demote && mv.promotion().is_some()));
        self.mark_promoted(from, false);
    }
}
