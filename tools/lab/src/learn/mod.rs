//! Fitting weights, networks and piece values to stored games.

pub mod fitted;
mod target;
pub mod train;
pub mod tune;
pub mod values;
