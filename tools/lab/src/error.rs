//! Why a job failed.

use std::fmt::Display;
use std::io;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is at fault, and so what would help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The settings are wrong in themselves.
    Settings,
    /// A file or its games are damaged, or do not fit.
    Data,
    /// The games are too few, or too short, for what is asked.
    TooLittleData,
    /// The output would harm what is there, or another process is writing it.
    Conflict,
    /// Another engine does not start, or does not play the variant.
    Engine,
    /// The system refused to read, write or allocate.
    Io,
    /// The [`Context`](crate::Context) was cancelled. The same job continues the work.
    Cancelled,
}

/// A failure, with a message that names the file, line and cause where there are any.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Display) -> Error {
        Error { kind, message: cause.to_string() }
    }

    #[cold]
    fn placed(self, place: &dyn Display) -> Error {
        Error::new(self.kind, format_args!("{place}: {self}"))
    }

    pub(crate) fn advise(self, advice: &str) -> Error {
        Error::new(self.kind, format_args!("{self}; {advice}"))
    }

    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// An error of a kind, with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format_args!($($message)+))
    };
}

macro_rules! bail {
    ($($error:tt)+) => { return Err($crate::error::error!($($error)+)) };
}

macro_rules! ensure {
    ($condition:expr, $($error:tt)+) => {
        match $condition {
            true => {}
            false => $crate::error::bail!($($error)+),
        }
    };
}

pub(crate) use {bail, ensure, error};

pub(crate) trait At<T> {
    /// Puts where it happened in front of the cause.
    fn at<D: Display>(self, place: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at<D: Display>(self, place: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|error| error.into().placed(&place()))
    }
}

macro_rules! convert {
    ($kind:ident: $($source:ty),+) => {$(
        impl From<$source> for Error {
            fn from(cause: $source) -> Error {
                Error::new(ErrorKind::$kind, cause)
            }
        }
    )+};
}

convert!(Data: symchess_core::FenError, symchess_core::MoveError, symchess_core::VariantError, serde_json::Error);
convert!(Data: symchess_search::WeightsError);
convert!(Io: io::Error, csv::Error, rayon::ThreadPoolBuildError);
convert!(Io: symchess_search::MemoryError);

impl From<symchess_report::Error> for Error {
    fn from(cause: symchess_report::Error) -> Error {
        let is_frame = matches!(cause, symchess_report::Error::Frame(_));
        Error::new(if is_frame { ErrorKind::Io } else { ErrorKind::Data }, cause)
    }
}

impl From<symchess_endgame::Error> for Error {
    fn from(cause: symchess_endgame::Error) -> Error {
        use symchess_endgame::Error::{Foreign, Stopped, Unsupported};
        match cause {
            Unsupported(_) => Error::new(ErrorKind::Settings, cause),
            Foreign(_) => Error::new(ErrorKind::Conflict, cause),
            Stopped => {
                Error::new(ErrorKind::Cancelled, cause).advise("run the same command again to continue")
            }
            _ => Error::new(ErrorKind::Data, cause),
        }
    }
}
