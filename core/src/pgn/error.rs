//! Why a game was refused.

/// What is wrong with a game, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PgnError {
    pub(super) line: usize,
    pub(super) cause: String,
    pub(super) fatal: bool,
}

impl PgnError {
    pub(super) fn new(line: usize, cause: String) -> PgnError {
        PgnError { line, cause, fatal: false }
    }

    /// The line of the file, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The message without its line.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// Whether the stream could not be read to its end, so that more than one game may be lost.
    pub fn is_fatal(&self) -> bool {
        self.fatal
    }
}
