//! Why a move was refused.

use crate::text::quote;

/// Text that names no single legal move. The message says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault} move {text}: {reason}")]
pub struct MoveError {
    fault: &'static str,
    text: String,
    reason: String,
}

impl MoveError {
    pub(crate) fn new(fault: &'static str, text: &str, reason: impl Into<String>) -> MoveError {
        MoveError { fault, text: quote(text), reason: reason.into() }
    }

    /// `illegal`, `ambiguous` or `unreadable`.
    pub fn fault(&self) -> &str {
        self.fault
    }
}
