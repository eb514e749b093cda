//! Why a move was refused.

use crate::text::quote;

/// The kinds of [`MoveError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveFault {
    /// The text is no move at all.
    #[error("unreadable")]
    Unreadable,
    /// The move breaks a rule.
    #[error("illegal")]
    Illegal,
    /// The text fits several legal moves.
    #[error("ambiguous")]
    Ambiguous,
}

/// Text that names no single legal move. The message says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault} move {text}: {reason}")]
pub struct MoveError {
    fault: MoveFault,
    text: String,
    reason: String,
}

impl MoveError {
    pub(crate) fn new(fault: MoveFault, text: &str, reason: impl Into<String>) -> MoveError {
        MoveError { fault, text: quote(text), reason: reason.into() }
    }

    /// What is wrong with the move.
    pub fn fault(&self) -> MoveFault {
        self.fault
    }
}
