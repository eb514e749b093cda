//! The lab's jobs. Each turns keywords into its settings, as the command does with flags.

pub mod counting;
pub mod endgame;
pub mod folders;
pub mod games;
pub mod learning;
