//! The `symchess` command: its flags, its terminal, its engine protocols and its web server.
//!
//! Programs should use `symchess-lab` for the jobs, `symchess-search` for the engine and
//! `symchess-core` for the rules.

mod cli;
mod equipment;
mod server;
mod terminal;
mod uci;
mod view;
mod xboard;

#[doc(hidden)]
pub use cli::main;
