//! How a game ends. Games and the search both ask [`Board::ending`], so a new ending goes here alone.

use std::cmp::Ordering;

use super::Board;
use super::geometry::Geometry;
use super::state::Recent;
use super::status::{Ending, Status};
use super::tables::Tables;
use super::visit::{Past, Visit};
use crate::bitboard::Bitboard;
use crate::piece::PieceType;
use crate::rules::{Outcome, RepetitionLoser};
use crate::square::Color;

/// The pieces besides its king that a side needs in the enemy's camp to win an impasse.
const IMPASSE_PIECES: u32 = 10;

impl<G: Geometry> Tables<G> {
    /// The side that has draw odds.
    #[inline(always)]
    pub fn draw_winner(&self) -> Option<Color> {
        if G::FAIRY { self.rules.end.draw_odds } else { None }
    }
}

impl<G: Geometry> Board<G> {
    /// How the game has ended, if it has. Where several rules apply, the first here counts.
    ///
    /// `is_stuck` says whether there is no legal move. Its argument is whether the answer is needed
    /// now. If not, a caller that is about to list the moves may say `false`, and turn to
    /// [`Board::ending_without_moves`] if it finds none.
    #[inline(always)]
    pub fn ending(&self, t: &Tables<G>, past: Past, is_stuck: impl FnOnce(bool) -> bool) -> Option<Ending> {
        let state = self.state();
        if state.decided.is_some() {
            return state.decided;
        }
        let draw = |status| Some(Ending { status, winner: self.draw_winner(t) });
        // While a count runs, it takes the place of the move rule.
        let (clock_is_out, limit) = match state.count_limit {
            0 => (
                self.clock >= t.rules.clock_limit && !self.clock_is_padded(t, past.visits),
                Status::FiftyMoves,
            ),
            limit => (state.count > limit, Status::Counting),
        };
        // A mate on the last move beats the move rule.
        if is_stuck(clock_is_out) {
            Some(self.ending_without_moves(t))
        } else if self.lacks_material(t) {
            draw(Status::InsufficientMaterial)
        } else if let Some(cycle) = self.repetition(t, past) {
            let winner = self.repetition_loser(t, cycle).map(|loser| !loser).or(self.draw_winner(t));
            Some(Ending { status: Status::Repetition, winner })
        } else if let Some(ending) = self.rare_ending(t, past.visits) {
            Some(ending)
        } else if clock_is_out {
            draw(limit)
        } else {
            None
        }
    }

    /// The side that wins where the game would be drawn: by draw odds, or on points.
    #[inline(always)]
    pub fn draw_winner(&self, t: &Tables<G>) -> Option<Color> {
        let verdicts = &t.rules.end.verdicts;
        if !(G::GENERAL && verdicts.by_points) {
            return t.draw_winner();
        }
        let [white, black] = Color::BOTH.map(|color| self.points(t, color, G::Bitboard::FULL));
        match white.cmp(&(black + u32::from(verdicts.white_lead))) {
            Ordering::Equal if verdicts.white_lead == 0 => t.draw_winner(),
            Ordering::Less => Some(Color::Black),
            _ => Some(Color::White),
        }
    }

    /// What the pieces of `color` on `squares` count for.
    #[inline(never)]
    pub fn points(&self, t: &Tables<G>, color: Color, squares: G::Bitboard) -> u32 {
        (self.side(color) & squares)
            .squares()
            .map(|at| u32::from(t.rules.piece(self.type_at(at)).points))
            .sum()
    }

    /// The endings that leave the side to move its moves, and that few games have.
    #[inline(always)]
    fn rare_ending(&self, t: &Tables<G>, visits: &[Visit]) -> Option<Ending> {
        let (us, verdicts) = (self.turn, &t.rules.end.verdicts);
        let (status, winner) = match () {
            _ if !G::GENERAL => return None,
            _ if verdicts.impasse_points > 0 && self.wins_impasse(t) => (Status::Impasse, Some(us)),
            _ if verdicts.shuttling_loses && self.has_shuttled(t, visits) => (Status::Repetition, Some(us)),
            _ if t.rules.promotion.in_place && self.can_only_promote(t) => {
                (Status::Stalemate, self.draw_winner(t))
            }
            _ => return None,
        };
        Some(Ending { status, winner })
    }

    #[inline(always)]
    fn wins_impasse(&self, t: &Tables<G>) -> bool {
        let (us, camp) = (self.turn, G::Bitboard::narrow(t.rules.promotion.squares[self.turn.index()]));
        let in_hand = || self.held(us).map(|held| u32::from(t.rules.piece(held).points)).sum::<u32>();
        camp.has(self.king(us))
            && !self.in_check()
            && (self.side(us) & camp).count() > IMPASSE_PIECES
            && self.points(t, us, camp) + in_hand() + us.index() as u32
                >= t.rules.end.verdicts.impasse_points.into()
    }

    /// A side with just a king and a pawn need not promote to escape stalemate.
    #[inline(always)]
    fn can_only_promote(&self, t: &Tables<G>) -> bool {
        self.side(self.turn).count() == 2
            && self.pieces(self.turn, PieceType::PAWN).any()
            && !self.in_check()
            && !self.legal_landings(t, G::Bitboard::FULL).any()
    }

    /// Whether a check in the series that ends here allows a mate.
    #[inline(always)]
    pub(super) fn may_be_mated(&self, t: &Tables<G>) -> bool {
        self.state().recent.has(Recent::may_be_mated(self.turn))
            || (self.checkers & self.all_of_any(t.rules.end.verdicts.mate_needs)).any()
    }

    /// What a mate is for the side that gives it.
    #[inline(always)]
    pub fn mate_outcome(&self, t: &Tables<G>) -> Outcome {
        let verdicts = &t.rules.end.verdicts;
        match () {
            _ if !G::FAIRY => Outcome::Win,
            _ if G::GENERAL && !(self.checkers & !self.all_of_any(verdicts.mate_never_by)).any() => {
                Outcome::Loss
            }
            _ if G::GENERAL && verdicts.mate_needs.any() && !self.may_be_mated(t) => Outcome::Draw,
            _ => t.rules.end.checkmate,
        }
    }

    /// The ending of a position that has no legal move.
    #[inline(always)]
    pub fn ending_without_moves(&self, t: &Tables<G>) -> Ending {
        let (status, outcome) = match self.in_check() {
            true => (Status::Checkmate, self.mate_outcome(t)),
            false => (Status::Stalemate, t.rules.stalemate),
        };
        let mut stuck = self.turn;
        if G::GENERAL && t.rules.end.stalemate_by_count && status == Status::Stalemate {
            match self.side(stuck).count().cmp(&self.side(!stuck).count()) {
                Ordering::Less => {}
                Ordering::Equal => return Ending { status, winner: self.draw_winner(t) },
                Ordering::Greater => stuck = !stuck,
            }
        }
        let winner = match outcome {
            Outcome::Win => Some(!stuck),
            Outcome::Loss => Some(stuck),
            Outcome::Draw => self.draw_winner(t),
        };
        Ending { status, winner }
    }

    /// How far back this position can have occurred. Whatever resets the clock cannot be undone, unless
    /// captured pieces return.
    #[inline(always)]
    pub fn reversible_plies(&self, t: &Tables<G>) -> usize {
        if t.has_drops() { usize::MAX } else { self.clock.into() }
    }

    /// The positions from the first occurrence of this one, if it has occurred often enough to end the game.
    #[inline(always)]
    fn repetition<'a>(&self, t: &Tables<G>, Past { visits, searched }: Past<'a>) -> Option<&'a [Visit]> {
        let (now, reach) = (self.visit(), self.reversible_plies(t).min(visits.len()));
        if G::GENERAL && self.state().turn.made() > 0 {
            return None;
        }
        let (mut occurrences, mut back) = (1, 4);
        while back <= reach {
            let earlier = visits[visits.len() - back];
            if if G::GENERAL { earlier.repeats(now) } else { earlier == now } {
                occurrences += 1;
                if back < searched || occurrences == u32::from(t.rules.repetitions) {
                    return Some(&visits[visits.len() - back..]);
                }
            }
            back += 2;
        }
        None
    }

    /// The side that loses by `cycle`. Checks count before chases, and it is a draw if both sides are as guilty.
    #[inline(always)]
    fn repetition_loser(&self, t: &Tables<G>, cycle: &[Visit]) -> Option<Color> {
        let (us, verdicts) = (self.turn, &t.rules.end.verdicts);
        let always_in_check = |first: usize| cycle[first..].iter().step_by(2).all(|visit| visit.was_check());
        let mut hounded = [false; 2];
        if G::FAIRY && t.rules.end.perpetual_check_loses {
            hounded = [always_in_check(0), always_in_check(1)];
        }
        if G::GENERAL && verdicts.perpetual_chase_loses && hounded == [false; 2] {
            let chased = self.always_chased(t, cycle);
            hounded = [us, !us].map(|color| chased[color.index()].any());
        }
        match (hounded, if G::GENERAL { verdicts.repetition_loser } else { RepetitionLoser::None }) {
            ([true, true], _) | ([false, false], RepetitionLoser::None) => None,
            ([true, _], _) | ([false, false], RepetitionLoser::Mover) => Some(!us),
            ([_, true], _) | (_, RepetitionLoser::Opponent) => Some(us),
            (_, RepetitionLoser::White) => Some(Color::White),
            (_, RepetitionLoser::Black) => Some(Color::Black),
        }
    }
}
