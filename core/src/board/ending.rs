//! How a game ends. Games and the search both ask [`Board::ending`], so a new ending goes here alone.

use std::fmt;

use super::{Board, Geometry, Outcome, Tables};
use crate::Color;

/// How a game stands under the rules. Draws need no claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// The game goes on.
    Ongoing,
    /// The side to move is in check and has no move.
    Checkmate,
    /// The side to move has no move, and is not in check.
    Stalemate,
    /// No series of moves can win.
    InsufficientMaterial,
    /// The position has occurred as often as the variant allows.
    Repetition,
    /// The variant's limit of moves without progress is reached.
    FiftyMoves,
    /// A man has reached its side's goal squares, or in a race both kings have.
    Goal,
    /// A side has given the checks that win.
    Checks,
    /// A side has nothing left but its king, where that loses.
    BareKing,
    /// The count of a counting rule has run out.
    Counting,
}

impl Status {
    /// The name that files and JSON use, such as `fifty-moves`.
    pub fn as_str(self) -> &'static str {
        match self {
            Status::Ongoing => "ongoing",
            Status::Checkmate => "checkmate",
            Status::Stalemate => "stalemate",
            Status::InsufficientMaterial => "insufficient-material",
            Status::Repetition => "repetition",
            Status::FiftyMoves => "fifty-moves",
            Status::Goal => "goal",
            Status::Checks => "checks",
            Status::BareKing => "bare-king",
            Status::Counting => "counting",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Why a game is over, and who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub status: Status,
    pub winner: Option<Color>,
}

/// The positions that led to a board.
#[derive(Clone, Copy, Default)]
pub struct Past<'a> {
    /// Their hashes, oldest first.
    pub keys: &'a [u64],
    /// How many of the last are only imagined by a search. A circle among those can be repeated at
    /// will, so it draws at once.
    pub searched: usize,
}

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
        let extra = self.extra();
        if extra.decided.is_some() {
            return extra.decided;
        }
        let draw = |status| Some(Ending { status, winner: t.draw_winner() });
        // While a count runs, it takes the place of the move rule.
        let (clock_is_out, limit) = match extra.count_limit {
            0 => (self.clock >= t.rules.clock_limit, Status::FiftyMoves),
            limit => (extra.count > limit, Status::Counting),
        };
        // A mate on the last move beats the move rule.
        if is_stuck(clock_is_out) {
            Some(self.ending_without_moves(t))
        } else if self.lacks_material(t) {
            draw(Status::InsufficientMaterial)
        } else if self.repeats(t, past) {
            draw(Status::Repetition)
        } else if clock_is_out {
            draw(limit)
        } else {
            None
        }
    }

    /// The ending of a position that has no legal move.
    #[inline(always)]
    pub fn ending_without_moves(&self, t: &Tables<G>) -> Ending {
        let (status, outcome) = match self.in_check() {
            true => (Status::Checkmate, if G::FAIRY { t.rules.end.checkmate } else { Outcome::Win }),
            false => (Status::Stalemate, t.rules.stalemate),
        };
        let winner = match outcome {
            Outcome::Win => Some(!self.turn),
            Outcome::Loss => Some(self.turn),
            Outcome::Draw => t.draw_winner(),
        };
        Ending { status, winner }
    }

    #[inline(always)]
    fn repeats(&self, t: &Tables<G>, Past { keys, searched }: Past) -> bool {
        // Whatever resets the clock cannot be undone.
        let reach = usize::from(self.clock).min(keys.len());
        let (mut occurrences, mut back) = (1, 4);
        while back <= reach {
            if keys[keys.len() - back] == self.hash {
                occurrences += 1;
                if back < searched || occurrences == u32::from(t.rules.repetitions) {
                    return true;
                }
            }
            back += 2;
        }
        false
    }
}
