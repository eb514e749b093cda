//! Insufficient material. It errs only toward playing on.

use crate::Color;
use crate::board::{BareKing, Bits, Board, Geometry, Kind, Outcome, Parts, Tables};

/// What is known of mates holds for the king of chess, on a board without holes.
fn has_usual_corners<G: Geometry>(t: &Tables<G>) -> bool {
    t.rules.holes == 0 && !t.rules.has_other_king
}

/// Any man but the king can give a check, or be the last one left.
fn any_man_can_win<G: Geometry>(t: &Tables<G>) -> bool {
    t.rules.end.checks_to_win > 0 || t.rules.end.bare_king != BareKing::PlaysOn
}

impl<G: Geometry> Board<G> {
    /// Whether no series of moves can win. Pieces are known by their moves, not their letters.
    #[inline(always)]
    pub fn lacks_material(&self, t: &Tables<G>) -> bool {
        !self.all_of(Kind::PAWN).any() && self.officers_cannot_win(t)
    }

    /// Whether some series of moves could still win for `color`.
    pub(crate) fn can_win(&self, t: &Tables<G>, color: Color) -> bool {
        if t.draw_winner() == Some(color) {
            return true;
        }
        if self.lacks_material(t) {
            return false;
        }
        // Even a bare king can give stalemate, or suffer it.
        if t.rules.stalemate != Outcome::Draw || self.may_reach_goal(t, color) {
            return true;
        }
        let by_mate = match t.rules.end.checkmate {
            Outcome::Win => self.can_mate(t, color),
            Outcome::Loss => self.can_mate(t, !color),
            Outcome::Draw => false,
        };
        by_mate || (any_man_can_win(t) && self.side(color).several())
    }

    fn may_reach_goal(&self, t: &Tables<G>, color: Color) -> bool {
        let by_promotion =
            t.rules.end.goals[color.index()].kinds & t.rules.promotion.by_side[color.index()] != 0;
        self.runners(t, color).any() || (by_promotion && self.men(color, Kind::PAWN).any())
    }

    fn can_mate(&self, t: &Tables<G>, color: Color) -> bool {
        if !self.side(color).several() || !t.rules.checks_allowed {
            return false;
        }
        if self.all_of(Kind::PAWN).any() || !has_usual_corners(t) || self.extra().unmoved != 0 {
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
        if G::FAIRY && t.rules.is_fairy {
            return self.fairy_officers_cannot_win(t, officers);
        }
        if !officers.any() {
            return true;
        }
        t.rules.stalemate == Outcome::Draw && self.cannot_mate(t, officers)
    }

    fn fairy_officers_cannot_win(&self, t: &Tables<G>, officers: G::Bits) -> bool {
        let stalemate_draws = t.rules.stalemate == Outcome::Draw;
        if Color::BOTH.into_iter().any(|color| self.may_reach_goal(t, color)) {
            return false;
        }
        if !officers.any() {
            return stalemate_draws || has_usual_corners(t);
        }
        if !stalemate_draws || any_man_can_win(t) {
            return false;
        }
        if !t.rules.checks_allowed || t.rules.end.checkmate == Outcome::Draw {
            return true;
        }
        // A king in check has two neighbours of the other colour, which the other king cannot both guard.
        let keeps_colour = |at| {
            let kind = self.kind_at(at);
            t.is_colour_bound(kind) && !t.rules.can_shift(kind)
        };
        let one_colour = !(officers & t.dark).any() || !(officers & !t.dark).any();
        has_usual_corners(t)
            && self.extra().unmoved == 0
            && (self.cannot_mate(t, officers) || (one_colour && officers.squares().all(keeps_colour)))
    }

    fn cannot_mate(&self, t: &Tables<G>, officers: G::Bits) -> bool {
        if !officers.several() {
            let kind = self.kind_at(officers.first());
            let attacks_by_shift =
                t.rules.shift.is_some_and(|shift| shift.captures && t.rules.can_shift(kind));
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
            // The rows of the next two games are python-chess's too.
            ("kingofthehill", "K7", "k7", [true, true]),
            ("3check", "KB6", "k7", [true, false]),
            ("3check", "K7", "k7", [false, false]),
            ("armageddon", "K7", "k7", [false, true]),
            ("misere", "KR6", "k7", [false, true]),
            ("misere", "KN6", "k7", [false, false]),
            ("shatranj", "KB6", "kb6", [true, true]),
            ("shatranj", "K7", "k7", [false, false]),
            ("makruk", "KM1M4", "k7", [false, false]),
            ("makruk", "KMM5", "k7", [true, false]),
            ("chess+goal.squares=*8+goal.pieces=N", "KN6", "k7", [true, false]),
            // A knight-king in a corner has only two squares to go to.
            ("knightmate", "KB6", "k7", [true, false]),
        ] {
            let variant = Variant::builtin(variant).unwrap();
            let empty = format!("{}/", variant.files()).repeat(usize::from(variant.ranks()) - 2);
            let position = variant.position(&format!("{black}/{empty}{white} w")).unwrap();
            assert_eq!(Color::BOTH.map(|color| position.can_win(color)), expected, "{position:?}");
        }
    }
}
