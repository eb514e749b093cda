//! Insufficient material. It errs only toward playing on.

use crate::board::{Bits, Board, Geometry, Kind, Parts, Stalemate, Tables};

impl<G: Geometry> Board<G> {
    /// Whether no series of moves can win. Pieces are known by their moves, not their letters.
    #[inline(always)]
    pub fn lacks_material(&self, t: &Tables<G>) -> bool {
        !self.all_of(Kind::PAWN).any() && self.officers_cannot_win(t)
    }

    fn officers_cannot_win(&self, t: &Tables<G>) -> bool {
        let officers = self.occupied() & !self.all_of(Kind::KING);
        if !officers.any() {
            return true;
        }
        if t.rules.stalemate != Stalemate::Draw {
            return false;
        }
        if !officers.several() {
            let kind = self.kind_at(officers.first());
            let attacks_by_shift = t.rules.shift.is_some_and(|shift| shift.captures && shift.unspent == kind);
            return [Parts::BISHOP, Parts::KNIGHT].contains(&t.parts(kind)) && !attacks_by_shift;
        }
        let one_colour = !(officers & t.dark).any() || !(officers & !t.dark).any();
        one_colour
            && officers
                .squares()
                .map(|s| self.kind_at(s))
                .all(|kind| t.parts(kind) == Parts::BISHOP && !t.rules.can_shift(kind))
    }
}
