//! Pictures of positions and pieces.

pub mod board;
pub mod diagram;
pub mod figure;
pub mod words;
