//! Pictures of positions.

pub mod board;
