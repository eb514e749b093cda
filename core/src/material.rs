//! Insufficient material. It errs only toward playing on.

use crate::Color;
use crate::board::{Bits, Board, Geometry, Kind, Parts, Stalemate, Tables};

impl<G: Geometry> Board<G> {
    /// Whether no series of moves can win. Pieces are known by their moves, not their letters.
    #[inline(always)]
    pub fn lacks_material(&self, t: &Tables<G>) -> bool {
        !self.all_of(Kind::PAWN).any() && self.officers_cannot_win(t)
    }

    /// Whether some series of moves could still win for `color`.
    pub(crate) fn can_win(&self, t: &Tables<G>, color: Color) -> bool {
        if self.lacks_material(t) {
            return false;
        }
        // Even a bare king can give stalemate, or suffer it.
        if t.rules.stalemate != Stalemate::Draw {
            return true;
        }
        if !self.side(color).several() {
            return false;
        }
        if self.all_of(Kind::PAWN).any() {
            return true;
        }
        // These mates need enemy men beside their king, which must be unable to answer the check.
        let parts = |square| t.parts(self.kind_at(square));
        let (ours, theirs) = (self.officers(color), self.officers(!color));
        if !ours.several()
            && parts(ours.first()) == Parts::KNIGHT
            && !t.rules.can_shift(self.kind_at(ours.first()))
        {
            return !theirs.squares().map(parts).all(|parts| parts.rook && parts.bishop);
        }
        let blockers = G::Bits::from_squares(theirs.squares().filter(|&square| !parts(square).rook));
        !self.are_bishops_of_one_colour(t, ours | blockers)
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
        self.are_bishops_of_one_colour(t, officers)
    }

    fn are_bishops_of_one_colour(&self, t: &Tables<G>, officers: G::Bits) -> bool {
        let one_colour = !(officers & t.dark).any() || !(officers & !t.dark).any();
        one_colour
            && officers
                .squares()
                .map(|s| self.kind_at(s))
                .all(|kind| t.parts(kind) == Parts::BISHOP && !t.rules.can_shift(kind))
    }
}

#[cfg(test)]
mod tests {
    use crate::{Color, Variant};

    #[test]
    fn a_side_can_win_only_where_some_mate_exists() {
        // The rows of chess are python-chess's `has_insufficient_material`, negated.
        for (variant, white, black, expected) in [
            ("chess", "K7", "kq6", [false, true]),
            ("chess", "KN6", "k7", [false, false]),
            ("chess", "KNN5", "k7", [true, false]),
            ("chess", "KN6", "kq6", [false, true]),
            ("chess", "KN6", "kr6", [true, true]),
            ("chess", "KN6", "kb6", [true, true]),
            ("chess", "KB6", "k1b5", [false, false]),
            ("chess", "KB6", "kb6", [true, true]),
            ("chess", "KB1B4", "k1b1rq2", [false, true]),
            ("chess", "KBB5", "k7", [true, false]),
            ("stalemate-win", "K7", "kq6", [true, true]),
            ("stalemate-win", "K7", "k7", [false, false]),
            // Black's piece can stand beside its king and leave a bishop's check unanswered.
            ("chess+pieces.Q=BN", "KB6", "kq6", [true, true]),
            ("chess+pieces.Q=RN", "KB6", "kq6", [false, true]),
            ("chess+pieces.Q=RN", "KN6", "kq6", [true, true]),
            // A bishop that can still shift may come to either colour.
            ("russian", "KB~7", "kb~7", [false, false]),
            ("russian", "KB~7", "kb7", [true, true]),
        ] {
            let variant = Variant::builtin(variant).unwrap();
            let empty = format!("{}/", variant.files()).repeat(usize::from(variant.ranks()) - 2);
            let position = variant.position(&format!("{black}/{empty}{white} w")).unwrap();
            assert_eq!(Color::BOTH.map(|color| position.can_win(color)), expected, "{position:?}");
        }
    }
}
