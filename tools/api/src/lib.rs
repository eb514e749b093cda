//! What the browser app may ask, and what it is answered.
//!
//! [`routes`] pairs each request with its answer, and `tools/web/answers.d.ts` is generated from it. The
//! answers that need only the rules and the engine are functions here, of an [`Environment`] and a request.
//! Nothing here knows a transport or opens a file, so run folders have only their types in [`runs`].

// From the top. Each imports only those below it.
#[cfg(all(test, feature = "typescript"))]
mod typescript;

pub mod routes;

pub mod site;

pub mod runs;
pub mod sheet;
pub mod thinking;

pub mod records;

mod salvage;

pub mod position;

pub mod variant;

mod environment;

pub mod betza;
pub mod diagram;
mod error;
pub mod figure;
pub mod looks;
mod opponent;
pub mod words;

pub use environment::{Environment, Exact, ExactMove, Probed};
pub use error::{Error, Failure, Result};
pub use opponent::Opponent;
