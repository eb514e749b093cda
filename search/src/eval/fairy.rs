//! The terms of rules that chess lacks.

use symchess_core::Color;
use symchess_core::board::{Bitboard, Geometry, PieceType};

use super::fairy_layout::{CHECK_STAGES, DISTANCES, FEW_PIECES};
use super::pieces::Attacks;
use super::{Evaluator, Sink};

impl<G: Geometry> Evaluator<'_, G> {
    #[inline(always)]
    pub(super) fn fairy_terms(
        &self,
        us: Color,
        ours: &Attacks<G>,
        theirs: &Attacks<G>,
        sink: &mut impl Sink,
    ) {
        let Evaluator { t, layout, board } = *self;
        let terms = &layout.fairy;
        if let Some(first) = terms.goal_distance {
            let steps =
                board.runners(t, us).squares().map(|at| terms.steps_to_goal(us, board.type_at(at), at));
            sink.add(us, first + steps.min().unwrap_or(DISTANCES) - 1, 1);
        }
        if let Some(first) = terms.goal_path.filter(|_| board.runners(t, us).has(board.king(us))) {
            sink.add(
                us,
                first + DISTANCES * usize::from(board.turn() == us) + self.goal_path(us, theirs.all) - 1,
                1,
            );
        }
        if let (Some(left), Some(danger), Some(open)) =
            (terms.checks_left, terms.danger_checks_left, terms.checks_open)
        {
            let needed = t.rules.end.checks_to_win - board.state().checks[us.index()];
            let stage = usize::from(needed).clamp(1, CHECK_STAGES) - 1;
            let (checks, row) = (self.checking_squares(us, ours), 2 * usize::from(board.turn() == us));
            sink.add(us, left + stage, 1);
            sink.king_danger(us, danger + stage, 1);
            sink.add(us, open + row * CHECK_STAGES + stage, checks.any().into());
            sink.add(us, open + (row + 1) * CHECK_STAGES + stage, (checks & !theirs.all).any().into());
        }
        if let Some(first) = terms.pieces_left {
            sink.add(us, first + (board.side(us).count() as usize).saturating_sub(1).min(FEW_PIECES - 1), 1);
        }
        if let Some(term) = terms.draw_odds {
            sink.add(us, term, (t.draw_winner() == Some(us)).into());
        }
        if let Some(term) = terms.unmoved {
            sink.add(us, term, board.unmoved_pieces(t, us).count() as i32);
        }
        if let Some((term, bound)) = terms.shift_required.zip(t.rules.shift.and_then(|shift| shift.bound)) {
            sink.add(us, term, board.pieces(us, bound).count() as i32);
        }
        if let Some(first) = terms.promotion_distance {
            for pawn in board.pieces(us, PieceType::PAWN).squares() {
                sink.add(us, first + usize::from(terms.steps_to_promotion[us.index()][pawn.index()]) - 1, 1);
            }
        }
    }

    /// The king's steps to its goal around its own pieces and what is `guarded`, from 1 to `DISTANCES`.
    #[inline(always)]
    fn goal_path(&self, us: Color, guarded: G::Bitboard) -> usize {
        let Evaluator { t, board, .. } = *self;
        let (goal, up) =
            (G::Bitboard::narrow(t.rules.end.goals[us.index()].squares), t.forward(Color::White));
        let (open, mut reached) = (t.all & !guarded & !board.side(us), G::Bitboard::of(board.king(us)));
        for steps in 1..DISTANCES {
            let wide = reached | t.beside(reached);
            let next = reached | ((wide | wide.shift(up) | wide.shift(-up)) & open);
            if (next & goal).any() {
                return steps;
            } else if next == reached {
                break;
            }
            reached = next;
        }
        DISTANCES
    }

    /// Where a piece of `us` could go to give check.
    #[inline(always)]
    fn checking_squares(&self, us: Color, ours: &Attacks<G>) -> G::Bitboard {
        let Evaluator { t, layout, board } = *self;
        let (king, mut squares) = (board.king(!us), G::Bitboard::EMPTY);
        let lines = t.sightlines(king, board.occupied());
        for (non_pawn, &reached) in layout.non_pawns.iter().zip(ours.by_type.as_ref()) {
            squares |= reached & t.attacks_along(!us, non_pawn.piece_type, king, &lines);
        }
        squares & !board.side(us)
    }
}
