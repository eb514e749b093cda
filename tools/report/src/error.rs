//! Why a frame, a plot or a page could not be made.

use std::io;

use plotters::drawing::DrawingAreaErrorKind;
use polars_core::error::PolarsError;

pub type Result<T> = std::result::Result<T, Error>;

/// It keeps only the cause's text, so that callers compile nothing of the library that failed.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// A frame could not be made or written.
    #[error("{0}")]
    Frame(String),
    /// A plot or a page could not be drawn.
    #[error("{0}")]
    Drawing(String),
}

impl From<PolarsError> for Error {
    fn from(cause: PolarsError) -> Error {
        Error::Frame(cause.to_string())
    }
}

impl From<askama::Error> for Error {
    fn from(cause: askama::Error) -> Error {
        Error::Drawing(cause.to_string())
    }
}

impl From<DrawingAreaErrorKind<io::Error>> for Error {
    fn from(cause: DrawingAreaErrorKind<io::Error>) -> Error {
        Error::Drawing(cause.to_string())
    }
}
