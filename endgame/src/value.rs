//! The result of best play, and how a table stores it.

use std::cmp::Ordering;
use std::fmt;

use symchess_core::Position;
use symchess_core::board::{Board, Geometry, Past, Tables};

/// The result of best play for the side to move, with the plies to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Win(u16),
    Draw,
    Loss(u16),
}

impl Value {
    /// The moves that the side to move has still to make. A draw has none.
    pub fn moves(self) -> u16 {
        self.plies().unwrap_or(0).div_ceil(2)
    }

    /// Whether the end comes before the move rule does in `position`, even if nothing resets the clock.
    pub fn is_in_time(self, position: &Position) -> bool {
        self.ends_by(position.halfmove_clock(), position.variant().rules().clock_limit)
    }

    #[doc(hidden)]
    pub fn ends_by(self, clock: u16, limit: u16) -> bool {
        self.plies().is_none_or(|plies| clock.saturating_add(plies) <= limit)
    }

    #[inline(always)]
    pub(crate) fn plies(self) -> Option<u16> {
        match self {
            Value::Win(plies) | Value::Loss(plies) => Some(plies),
            Value::Draw => None,
        }
    }

    /// What a move that leads here is worth to the side that makes it.
    #[inline(always)]
    pub(crate) fn before(self) -> Value {
        match self {
            Value::Win(plies) => Value::Loss(plies + 1),
            Value::Draw => Value::Draw,
            Value::Loss(plies) => Value::Win(plies + 1),
        }
    }

    pub(crate) fn without_moves<G: Geometry>(t: &Tables<G>, board: &Board<G>) -> Value {
        match board.ending(t, Past::default(), |_| true).and_then(|ending| ending.winner) {
            None => Value::Draw,
            Some(winner) if winner == board.turn() => Value::Win(0),
            Some(_) => Value::Loss(0),
        }
    }

    /// The plies do not tell who wins, since a variant may reward being mated or stalemated.
    #[inline(always)]
    pub(crate) fn code(self) -> u16 {
        match self {
            Value::Win(plies) => 2 * plies + 3,
            Value::Draw => 0,
            Value::Loss(plies) => 2 * plies + 2,
        }
    }

    #[inline(always)]
    pub(crate) fn from_code(code: u16) -> Value {
        match code {
            0 | ILLEGAL => Value::Draw,
            _ if code & 1 == 1 => Value::Win(code / 2 - 1),
            _ => Value::Loss(code / 2 - 1),
        }
    }
}

/// The code of an entry that is no position, while a table is being built.
pub const ILLEGAL: u16 = 1;

/// The greater is the better for the side to move.
impl Ord for Value {
    #[inline(always)]
    fn cmp(&self, other: &Value) -> Ordering {
        let rank = |value: &Value| match *value {
            Value::Win(plies) => (1 << 16) - i32::from(plies),
            Value::Draw => 0,
            Value::Loss(plies) => i32::from(plies) - (1 << 16),
        };
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Value {
    #[inline(always)]
    fn partial_cmp(&self, other: &Value) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// `win 3`, `draw` or `loss 0`, in moves.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Win(_) => write!(f, "win {}", self.moves()),
            Value::Draw => f.write_str("draw"),
            Value::Loss(_) => write!(f, "loss {}", self.moves()),
        }
    }
}
