//! Fitting weights and piece values to stored games.

pub mod tune;
pub mod values;
