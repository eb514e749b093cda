//! Insufficient material. It errs only toward playing on.

use super::Board;
use super::geometry::Geometry;
use super::tables::Tables;
use crate::betza::Parts;
use crate::bitboard::Bitboard;
use crate::piece::{PieceType, TypeSet};
use crate::rules::{BareKing, Outcome, Tier, Verdicts};
use crate::square::Color;

/// What is known of mates holds for the king of chess, on a board without holes.
fn has_usual_corners<G: Geometry>(t: &Tables<G>) -> bool {
    !t.rules.holes.any() && !t.rules.has_other_king
}

/// Any piece but the king can give a check, or be the last one left.
fn any_piece_can_win<G: Geometry>(t: &Tables<G>) -> bool {
    t.rules.end.checks_to_win > 0 || t.rules.end.bare_king != BareKing::PlaysOn
}

/// Whether only mate and the explosion of a king win, with kings that cannot capture and shield each other.
fn is_like_atomic_chess<G: Geometry>(t: &Tables<G>) -> bool {
    let (rules, end) = (&t.rules, &t.rules.end);
    t.explodes()
        && rules.has_royal_kings()
        && t.royals == TypeSet::of(PieceType::KING)
        && !rules.captures.spared.has(PieceType::KING)
        && has_usual_corners(t)
        && (rules.stalemate, end.checkmate) == (Outcome::Draw, Outcome::Win)
        && !(any_piece_can_win(t) || end.has_goal() || end.extinction.exists())
        && !(rules.drops.is_some() || rules.has_walls() || rules.self_capture || rules.shift.is_some())
        && !(t.general.regional | t.promoting_pieces).any()
        && end.verdicts == Verdicts::NONE
        && rules.kings_may_face
}

impl<G: Geometry> Board<G> {
    /// Whether no series of moves can win. Pieces are known by their moves, not their letters.
    #[inline(always)]
    pub fn lacks_material(&self, t: &Tables<G>) -> bool {
        !self.all_of(PieceType::PAWN).any() && self.pieces_cannot_win(t)
    }

    /// Whether some series of moves could still win for `color`.
    pub(crate) fn can_win(&self, t: &Tables<G>, color: Color) -> bool {
        if t.draw_winner() == Some(color) || t.rules.end.verdicts.can_replace_a_draw() {
            return true;
        }
        if self.lacks_material(t) || (is_like_atomic_chess(t) && !self.side(color).several()) {
            return false;
        }
        // Even a bare king can give stalemate, or suffer it.
        if !t.rules.mates_follow_from_material()
            || t.rules.stalemate != Outcome::Draw
            || self.may_reach_goal(t, color)
        {
            return true;
        }
        let by_mate = match t.rules.end.checkmate {
            Outcome::Win => self.can_mate(t, color),
            Outcome::Loss => self.can_mate(t, !color),
            Outcome::Draw => false,
        };
        by_mate || (any_piece_can_win(t) && self.side(color).several())
    }

    fn may_reach_goal(&self, t: &Tables<G>, color: Color) -> bool {
        let by_promotion =
            (t.rules.end.goals[color.index()].piece_types & t.rules.pawn_promotions(color)).any();
        self.runners(t, color).any() || (by_promotion && self.pieces(color, PieceType::PAWN).any())
    }

    fn can_mate(&self, t: &Tables<G>, color: Color) -> bool {
        if !self.side(color).several() || !t.rules.checks_allowed {
            return false;
        }
        if self.all_of(PieceType::PAWN).any() || !has_usual_corners(t) || self.state().unmoved != 0 {
            return true;
        }
        // These mates need enemy pieces beside their king, which must be unable to answer the check.
        let parts = |square| t.parts(self.type_at(square));
        let (ours, theirs) = (self.non_pawns(color), self.non_pawns(!color));
        if !ours.several()
            && parts(ours.first()) == Parts::KNIGHT
            && !t.rules.can_shift(self.type_at(ours.first()))
        {
            return !theirs.squares().map(parts).all(|parts| parts.rook && parts.bishop);
        }
        let blockers = G::Bitboard::from_squares(theirs.squares().filter(|&square| !parts(square).rook));
        !self.are_bishops_of_one_colour(t, ours | blockers)
    }

    fn pieces_cannot_win(&self, t: &Tables<G>) -> bool {
        let non_pawns = self.occupied() & !self.all_of(PieceType::KING);
        if G::GENERAL && t.tier == Tier::General && !t.rules.mates_follow_from_material() {
            return if t.rules.end.verdicts.can_replace_a_draw() {
                false
            } else if non_pawns.any() {
                (t.explodes() && non_pawns.count() <= 2 && self.cannot_explode_a_king(t))
                    || self.are_bishops_that_never_meet(t)
            } else {
                self.bare_kings_cannot_win(t)
            };
        }
        if G::FAIRY && t.tier != Tier::Orthodox {
            return self.fairy_pieces_cannot_win(t, non_pawns);
        }
        if !non_pawns.any() {
            return true;
        }
        t.rules.stalemate == Outcome::Draw && self.cannot_mate(t, non_pawns)
    }

    /// For one or two pieces besides the kings. A king guards no square, so even a rook cannot mate.
    fn cannot_explode_a_king(&self, t: &Tables<G>) -> bool {
        let [white, black] = Color::BOTH.map(|color| self.non_pawns(color));
        let all_move_as = |parts| (white | black).squares().all(|at| t.parts(self.type_at(at)) == parts);
        let is_too_little = match (white.any() && black.any(), (white | black).several()) {
            (true, _) => all_move_as(Parts::BISHOP) && t.dark.has(white.first()) != t.dark.has(black.first()),
            (false, true) => all_move_as(Parts::KNIGHT),
            (false, false) => [Parts::KNIGHT, Parts::BISHOP, Parts::ROOK].into_iter().any(all_move_as),
        };
        is_too_little && is_like_atomic_chess(t) && self.state().unmoved == 0
    }

    /// Without royal pieces, only a capture or a blocked piece can bring the end nearer.
    fn are_bishops_that_never_meet(&self, t: &Tables<G>) -> bool {
        let rules = &t.rules;
        let has_other_ways = rules.drops.is_some()
            || rules.self_capture
            || rules.end.has_goal()
            || rules.holes.any()
            || rules.has_walls();
        let [white, black] = Color::BOTH.map(|color| self.side(color));
        !(has_other_ways || (t.royals | t.general.regional | t.promoting_pieces).any())
            && [white, black].into_iter().all(|side| side.any() && self.are_bishops_of_one_colour(t, side))
            && t.dark.has(white.first()) != t.dark.has(black.first())
    }

    fn bare_kings_cannot_win(&self, t: &Tables<G>) -> bool {
        let may_win = |color| self.held(color).next().is_some() || self.may_reach_goal(t, color);
        // A king in a region may attack the other without being attacked.
        t.rules.stalemate == Outcome::Draw
            && !t.general.regional.any()
            && (t.royals.has(PieceType::KING) || !t.has_king())
            && !Color::BOTH.into_iter().any(may_win)
    }

    fn fairy_pieces_cannot_win(&self, t: &Tables<G>, non_pawns: G::Bitboard) -> bool {
        let stalemate_draws = t.rules.stalemate == Outcome::Draw;
        if Color::BOTH.into_iter().any(|color| self.may_reach_goal(t, color)) {
            return false;
        }
        if !non_pawns.any() {
            return stalemate_draws || has_usual_corners(t);
        }
        if !stalemate_draws || any_piece_can_win(t) {
            return false;
        }
        if !t.rules.checks_allowed || t.rules.end.checkmate == Outcome::Draw {
            return true;
        }
        // A king in check has two neighbours of the other colour, which the other king cannot both guard.
        let keeps_colour = |at| {
            let piece_type = self.type_at(at);
            t.fairy.colour_bound.has(piece_type) && !t.rules.can_shift(piece_type)
        };
        let one_colour = !(non_pawns & t.dark).any() || !(non_pawns & !t.dark).any();
        has_usual_corners(t)
            && self.state().unmoved == 0
            && (self.cannot_mate(t, non_pawns) || (one_colour && non_pawns.squares().all(keeps_colour)))
    }

    fn cannot_mate(&self, t: &Tables<G>, non_pawns: G::Bitboard) -> bool {
        if !non_pawns.several() {
            let piece_type = self.type_at(non_pawns.first());
            let attacks_by_shift =
                t.rules.shift.is_some_and(|shift| shift.captures && t.rules.can_shift(piece_type));
            return [Parts::BISHOP, Parts::KNIGHT].contains(&t.parts(piece_type)) && !attacks_by_shift;
        }
        self.are_bishops_of_one_colour(t, non_pawns)
    }

    fn are_bishops_of_one_colour(&self, t: &Tables<G>, non_pawns: G::Bitboard) -> bool {
        let one_colour = !(non_pawns & t.dark).any() || !(non_pawns & !t.dark).any();
        one_colour
            && non_pawns
                .squares()
                .map(|s| self.type_at(s))
                .all(|piece_type| t.parts(piece_type) == Parts::BISHOP && !t.rules.can_shift(piece_type))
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
