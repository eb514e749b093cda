//! The endings that come while there are still moves: extinction, a bare king, a goal, counted checks, a row and passes.

use crate::bitboard::Bitboard;
use crate::board::Board;
use crate::board::geometry::Geometry;
use crate::board::status::{Ending, Status};
use crate::board::tables::Tables;
use crate::rules::BareKing;
use crate::square::Color;

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub(super) fn sudden_ending(&self, t: &Tables<G>) -> Option<Ending> {
        let (end, mover) = (&t.rules.end, !self.turn);
        let ending = |status, winner| Some(Ending { status, winner: Some(winner) });
        if G::GENERAL
            && let Some(winner) = self.winner_by_extinction(t)
        {
            return ending(Status::Extinction, winner);
        }
        if matches!(end.bare_king, BareKing::Draws | BareKing::Wins) {
            if let Some(bare) = [self.turn, mover].into_iter().find(|&color| !self.side(color).several()) {
                let winner = if end.bare_king == BareKing::Wins { Some(bare) } else { self.draw_winner(t) };
                return Some(Ending { status: Status::BareKing, winner });
            }
        } else if end.bare_king != BareKing::PlaysOn {
            for loser in [mover, self.turn] {
                // One capture cannot bare a king that has two pieces left.
                let may_reply = end.bare_king == BareKing::LosesAfterReply && loser == self.turn;
                if !self.side(loser).several() && self.side(!loser).count() > 1 + u32::from(may_reply) {
                    return ending(Status::BareKing, !loser);
                }
            }
        }
        let must_be_safe = G::GENERAL && end.verdicts.goal_must_be_safe;
        let may_win = |color| match must_be_safe {
            true => (end.goal_survives && color == self.turn) || self.is_safe_in_goal(t, color),
            false => !(G::GENERAL && end.goal_survives && color == mover),
        };
        match (
            self.is_in_goal(t, mover) && may_win(mover),
            self.is_in_goal(t, self.turn) && may_win(self.turn),
        ) {
            (true, true) if must_be_safe => {
                let winner = if end.goal_survives { Some(self.turn) } else { self.draw_winner(t) };
                return Some(Ending { status: Status::Goal, winner });
            }
            (true, true) if end.goal_reply && mover == Color::Black => {
                return Some(Ending { status: Status::Goal, winner: self.draw_winner(t) });
            }
            (true, false) if end.goal_reply && mover == Color::White && self.king_can_reach_goal(t) => {}
            (true, _) => return ending(Status::Goal, mover),
            (false, true) => return ending(Status::Goal, self.turn),
            (false, false) => {}
        }
        let checks = self.state().checks;
        let has_checked = |color: &Color| end.checks_to_win > 0 && checks[color.index()] >= end.checks_to_win;
        match [mover, self.turn].into_iter().find(has_checked) {
            Some(winner) => ending(Status::Checks, winner),
            None if G::GENERAL && end.verdicts.connect > 0 && self.has_row(t, mover) => {
                ending(Status::Row, mover)
            }
            None => self.ending_by_pass(t),
        }
    }

    #[inline(always)]
    fn winner_by_extinction(&self, t: &Tables<G>) -> Option<Color> {
        let (rule, mover) = (&t.rules.end.extinction, !self.turn);
        for color in [self.turn, mover] {
            if self.is_blown_up(t, color) {
                return Some(!color);
            }
        }
        for color in if rule.spares_mover { [self.turn, mover] } else { [mover, self.turn] } {
            let has_too_few = || {
                self.side(color).count() <= rule.count.into()
                    && self.side(color).count() as usize + self.held(color).count() <= rule.count.into()
            };
            if (rule.of_all && has_too_few())
                || self.lacks_any(t, color, rule.types[color.index()], rule.count)
            {
                return Some(if rule.wins { color } else { !color });
            }
        }
        None
    }

    #[inline(never)]
    fn has_row(&self, t: &Tables<G>, color: Color) -> bool {
        let (verdicts, up, pieces) = (&t.rules.end.verdicts, t.forward(Color::White), self.side(color));
        let ways = [(1, t.has_right), (up, t.all), (up + 1, t.has_right), (up - 1, t.has_left)];
        ways.into_iter().take(if verdicts.connect_diagonally { 4 } else { 2 }).any(|(step, origins)| {
            (1..verdicts.connect).fold(pieces, |ends, _| (ends & origins).shift(step) & pieces).any()
        })
    }

    /// The pieces of `color` that win by reaching its goal.
    #[inline(always)]
    pub fn runners(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        self.all_of_any(t.rules.end.goals[color.index()].piece_types) & self.side(color)
    }

    #[inline(always)]
    fn is_in_goal(&self, t: &Tables<G>, color: Color) -> bool {
        let (goal, verdicts) =
            (G::Bitboard::narrow(t.rules.end.goals[color.index()].squares), &t.rules.end.verdicts);
        let inside = self.side(color) & goal;
        inside.any()
            && (inside & self.runners(t, color)).any()
            && (!G::GENERAL
                || verdicts.goal_count == 1
                || (inside & self.runners(t, color)).count() >= verdicts.goal_count.into()
                || (verdicts.goal_may_be_blocked && !(goal & !self.obstacles()).any()))
    }

    /// Whether no one capture could leave `color` with too few pieces in its goal.
    #[inline(never)]
    fn is_safe_in_goal(&self, t: &Tables<G>, color: Color) -> bool {
        let inside = self.runners(t, color) & G::Bitboard::narrow(t.rules.end.goals[color.index()].squares);
        inside.count() > t.rules.end.verdicts.goal_count.into()
            || inside.squares().all(|at| !self.attackers(t, !color, at, self.obstacles()).any())
    }

    #[inline(never)]
    fn king_can_reach_goal(&self, t: &Tables<G>) -> bool {
        let goal = G::Bitboard::narrow(t.rules.end.goals[self.turn.index()].squares) & self.king_reach(t);
        goal.any() && (goal & self.legal_landings(t, G::Bitboard::of(self.king(self.turn)))).any()
    }
}
