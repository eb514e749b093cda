//! What only a man that has not moved may do: a first-move leap, or the bishop's swap.

use crate::board::{Bits, Board, Geometry, Kind, MoveSink, Tables, Tag};
use crate::{Color, Move, Square};

impl<G: Geometry> Board<G> {
    /// The men of `color` that still have a first move or a swap.
    #[inline(always)]
    pub fn unmoved_men(&self, t: &Tables<G>, color: Color) -> G::Bits {
        let files = self.extra().unmoved >> (16 * color.index()) & 0xffff;
        G::Bits::narrow(u128::from(files) << (t.rules.unmoved.first_squares[color.index()].0 & 127))
    }

    /// The empty squares that the unmoved man on `from` reaches by its first move, and by no other.
    #[inline(always)]
    pub(crate) fn first_leaps(&self, t: &Tables<G>, from: Square) -> G::Bits {
        let (us, kind, occupied) = (self.turn, self.kind_at(from), self.occupied());
        let Some((_, reach)) = t.fairy.first_leaps.iter().find(|leaps| leaps.0 == kind) else {
            return G::Bits::EMPTY;
        };
        let leaps = reach[us.index()].leaps[from.index()] & !occupied;
        if leaps.any() { leaps & !t.usual_moves(us, kind, from, occupied) } else { leaps }
    }

    #[inline(always)]
    pub(in crate::board) fn swaps(&self, t: &Tables<G>, origins: G::Bits, sink: &mut impl MoveSink<G::Bits>) {
        if self.in_check() {
            return;
        }
        let (men, king) = (self.unmoved_men(t, self.turn), self.king(self.turn));
        let is_bishop = |&at: &Square| t.fairy.home_bits[at.index()] & t.rules.unmoved.bishops != 0;
        let bishops = G::Bits::from_squares(men.squares().filter(is_bishop));
        for from in (bishops & origins).squares() {
            let mut partners = t.beside(G::Bits::of(from)) & men & !bishops;
            // The same squares stay full, so only a king that takes part can come into check.
            if partners.has(king) && self.exposes_king(t, Move::new(from, king, Tag::SWAP)) {
                partners ^= G::Bits::of(king);
            }
            sink.piece(from, partners, Tag::SWAP);
        }
    }

    /// `Extra::unmoved` once `kind` has made `mv`.
    #[inline(always)]
    pub(super) fn unmoved_after(&self, t: &Tables<G>, mv: Move, kind: Kind) -> u32 {
        let (rules, bit) = (&t.rules.unmoved, |square: Square| t.fairy.home_bits[square.index()]);
        let (mover, mut lost) = (!self.turn, bit(mv.from()) | bit(mv.to()));
        if mv.is(Tag::SWAP) {
            lost |= 0xffff << (16 * mover.index());
        } else if mv.is(Tag::CASTLING) {
            let castle = t.rules.castles[2 * mover.index() + usize::from(mv.to() < mv.from())];
            lost |= castle.map_or(0, |castle| bit(castle.rook_from));
        }
        if rules.king_loses_to >> kind.0 & 1 == 1 {
            let (size, king) = (t.size(), self.king(self.turn));
            if size.file(king) == size.file(mv.to()) || size.rank(king) == size.rank(mv.to()) {
                lost |= bit(king);
            }
        }
        rules.still_of_use(self.extra().unmoved & !lost)
    }
}

impl<G: Geometry> Tables<G> {
    /// Where a king or a piece could go if the square were empty.
    #[inline(never)]
    fn usual_moves(&self, color: Color, kind: Kind, from: Square, occupied: G::Bits) -> G::Bits {
        match self.unusual_movers.iter().chain(self.fairy.king.as_deref()).find(|man| man.kind == kind) {
            Some(man) => self.unusual_moves(man, color, from, occupied),
            None if kind == Kind::KING => self.king_steps[from.index()],
            None => self.officer_attacks(color, kind, from, occupied),
        }
    }
}
