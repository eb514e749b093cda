//! The `symchess` command: games, run folders and statistics.
//!
//! Programs that want the rules or the engine should use `symchess-core` and `symchess-search`.

mod analysis;
mod cli;
mod games;
mod input;
mod interrupt;
mod output;
mod referee;
mod report;
mod run;
mod sources;
mod stats;
mod tune;
mod uci;
mod values;
mod view;

#[doc(hidden)]
pub use cli::main;
