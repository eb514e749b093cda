//! The `symchess` command: its flags, its terminal and its engine protocols.
//!
//! Programs should use `symchess-lab` for the jobs, `symchess-search` for the engine and
//! `symchess-core` for the rules.

mod cli;
mod terminal;
mod uci;
mod view;

#[doc(hidden)]
pub use cli::main;
