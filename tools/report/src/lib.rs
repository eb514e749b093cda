//! The data frames, plots and page templates of `symchess-lab`. It knows nothing of chess, and opens no files.
//!
//! Polars, plotters and askama are generic, so they are compiled into whichever crate calls them. No public
//! function here is generic, which keeps them in this crate, and the workspace builds it unoptimised.

pub mod diagram;
mod error;
pub mod frame;
mod glossary;
pub mod icicle;
pub mod labels;
pub mod page;
pub mod plot;

pub use error::Error;
