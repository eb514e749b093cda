//! A board and its tables in whichever of the two geometries that have every rule fits the board's size.

use super::Board;
use super::geometry::{General, Large};
use super::tables::Tables;
use crate::rules::Rules;

pub enum AnyTables {
    General(Box<Tables<General>>),
    Large(Box<Tables<Large>>),
}

#[derive(Clone)]
#[allow(
    clippy::large_enum_variant,
    reason = "a small board is copied without allocating, and at its own size"
)]
pub enum AnyBoard {
    General(Board<General>),
    Large(Box<Board<Large>>),
}

impl AnyTables {
    pub(crate) fn new(rules: &Rules) -> AnyTables {
        match rules.size.is_large() {
            false => AnyTables::General(Tables::new(rules)),
            true => AnyTables::Large(Tables::new(rules)),
        }
    }
}

impl From<Board<General>> for AnyBoard {
    #[inline(always)]
    fn from(board: Board<General>) -> AnyBoard {
        AnyBoard::General(board)
    }
}

impl From<Board<Large>> for AnyBoard {
    fn from(board: Board<Large>) -> AnyBoard {
        AnyBoard::Large(Box::new(board))
    }
}

/// Evaluates `$body` with the tables that a reference to [`AnyTables`] holds.
#[doc(hidden)]
#[macro_export]
macro_rules! with_tables {
    ($tables:expr, |$t:ident| $body:expr) => {
        match $tables {
            $crate::board::AnyTables::General(tables) => {
                let $t = &**tables;
                $body
            }
            $crate::board::AnyTables::Large(tables) => {
                let $t = &**tables;
                $body
            }
        }
    };
}

/// Evaluates `$body` with the board of a position, and the tables of its variant.
#[doc(hidden)]
#[macro_export]
macro_rules! with_board {
    ($position:expr, |$board:ident| $body:expr) => {
        match $position.any_board() {
            $crate::board::AnyBoard::General($board) => $body,
            $crate::board::AnyBoard::Large(board) => {
                let $board = &**board;
                $body
            }
        }
    };
    ($position:expr, |$board:ident, $t:ident| $body:expr) => {
        match $position.any_board() {
            $crate::board::AnyBoard::General($board) => {
                let $t = $position.variant().general_tables();
                $body
            }
            $crate::board::AnyBoard::Large(board) => {
                let ($board, $t) = (&**board, $position.variant().large_tables());
                $body
            }
        }
    };
}
