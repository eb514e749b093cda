//! What only a piece that has not moved may do: a first-move leap, the bishop's swap, or gating.

use crate::bitboard::Bitboard;
use crate::board::Board;
use crate::board::geometry::Geometry;
use crate::board::sink::MoveSink;
use crate::board::tables::Tables;
use crate::moves::{Move, MoveKind};
use crate::piece::PieceType;
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    /// The pieces of `color` that still have a first move, a swap or a gate.
    #[inline(always)]
    pub fn unmoved_pieces(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        let files = self.state().unmoved >> (16 * color.index()) & 0xffff;
        if G::GENERAL && t.rules.unmoved.follows_king {
            return if files == 0 { G::Bitboard::EMPTY } else { G::Bitboard::of(self.king(color)) };
        }
        let (first, files) = (t.rules.unmoved.first_squares[color.index()], u128::from(files));
        match G::LARGE {
            true => G::Bitboard::from_squares(files.squares().map(|file| first.offset(file.0.into()))),
            false => G::Bitboard::narrow((files << (first.0 & 127)).widen()),
        }
    }

    /// The empty squares that the unmoved piece on `from` reaches by its first move, and by no other.
    #[inline(always)]
    pub(crate) fn first_leaps(&self, t: &Tables<G>, from: Square) -> G::Bitboard {
        let (us, piece_type, occupied) = (self.turn, self.type_at(from), self.obstacles());
        let Some((_, reach)) = t.fairy.first_leaps.iter().find(|leaps| leaps.0 == piece_type) else {
            return G::Bitboard::EMPTY;
        };
        let leaps = reach[us.index()].leaps[from.index()] & !occupied;
        if leaps.any() { leaps & !t.usual_moves(us, piece_type, from, occupied) } else { leaps }
    }

    /// The king's first leaps that pass a square where it would not be in check. A knight's leap has two to choose from.
    #[inline(never)]
    pub(super) fn leaps_past_safe_squares(&self, t: &Tables<G>) -> G::Bitboard {
        let king = self.king(self.turn);
        let (near, lifted) = (t.neighbours(king), self.obstacles() ^ G::Bitboard::of(king));
        let is_attacked = |&at: &Square| self.attackers(t, !self.turn, at, lifted).any();
        let safe = near ^ G::Bitboard::from_squares((near & t.all).squares().filter(is_attacked));
        let has_a_way = |&to: &Square| {
            let straight = t.between(king, to);
            near.has(to) || (safe & if straight.any() { straight } else { t.neighbours(to) }).any()
        };
        G::Bitboard::from_squares(self.first_leaps(t, king).squares().filter(has_a_way))
    }

    #[inline(always)]
    pub(in crate::board) fn swaps(
        &self,
        t: &Tables<G>,
        origins: G::Bitboard,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        if self.in_check() {
            return;
        }
        let (pieces, king) = (self.unmoved_pieces(t, self.turn), self.king(self.turn));
        let is_bishop = |&at: &Square| t.fairy.home_bits[at.index()] & t.rules.unmoved.bishops != 0;
        let bishops = G::Bitboard::from_squares(pieces.squares().filter(is_bishop));
        for from in (bishops & origins).squares() {
            let mut partners = t.beside(G::Bitboard::of(from)) & pieces & !bishops;
            // The same squares stay full, so only a king that takes part can come into check.
            if partners.has(king) && self.exposers(t, Move::new(from, king, MoveKind::Swap.flags())).any() {
                partners ^= G::Bitboard::of(king);
            }
            sink.piece(from, partners, MoveKind::Swap.flags());
        }
    }

    /// All the bits of `VariantState::unmoved`, but for those of a side that will never have a piece to gate.
    #[inline(always)]
    pub(crate) fn useful_gates(&self, t: &Tables<G>) -> u32 {
        if !G::GENERAL || !t.rules.drops.is_some_and(|drops| drops.gating && !drops.captured) {
            return u32::MAX;
        }
        let bits =
            |color: Color| if self.held_types(color).any() { 0xffff << (16 * color.index()) } else { 0 };
        bits(Color::White) | bits(Color::Black)
    }

    /// `VariantState::unmoved` once `piece_type` has made `mv`.
    #[inline(always)]
    pub(super) fn unmoved_after(&self, t: &Tables<G>, mv: Move, piece_type: PieceType) -> u32 {
        let (rules, bit) = (&t.rules.unmoved, |square: Square| t.fairy.home_bits[square.index()]);
        let (mover, mut lost) = (!self.turn, bit(mv.from()) | bit(mv.to()));
        if mv.is(MoveKind::Swap) {
            lost |= 0xffff << (16 * mover.index());
        } else if mv.is(MoveKind::Castling) {
            let castle = t.rules.castles[2 * mover.index() + usize::from(mv.to() < mv.from())];
            lost |= castle.map_or(0, |castle| bit(castle.rook_from));
        }
        if rules.king_loses_to.has(piece_type) {
            let (size, king) = (t.size(), self.king(self.turn));
            if size.file(king) == size.file(mv.to()) || size.rank(king) == size.rank(mv.to()) {
                lost |= bit(king);
            }
        }
        rules.still_of_use(self.state().unmoved & !lost)
    }
}

impl<G: Geometry> Tables<G> {
    /// Where a king or a piece could go if the square were empty.
    #[inline(never)]
    pub(in crate::board) fn usual_moves(
        &self,
        color: Color,
        piece_type: PieceType,
        from: Square,
        occupied: G::Bitboard,
    ) -> G::Bitboard {
        match self
            .unusual_movers
            .iter()
            .chain(self.fairy.king.as_deref())
            .find(|piece| piece.piece_type == piece_type)
        {
            Some(piece) => self.unusual_moves(piece, color, from, occupied),
            None if piece_type == PieceType::KING => self.king_steps[from.index()],
            None => self.piece_attacks(color, piece_type, from, occupied),
        }
    }
}
