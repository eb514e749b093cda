//! Positions and moves as numbers, for training models.
//!
//! Models that users have trained rely on both orders, so neither may ever change.

mod move_index;
mod planes;

pub use move_index::MoveIndex;
pub use planes::Planes;
