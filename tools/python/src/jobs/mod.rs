//! The lab's jobs. Their keywords are the fields of their settings, so only their results are translated here.

pub mod counting;
pub mod endgame;
pub mod folders;
pub mod games;
pub mod learning;
