//! Openings, players and the referee: settings in, game records out.

pub mod book;
pub mod ending;
pub mod opening;
pub mod opponent;
pub mod referee;
pub mod schedule;
pub mod selfplay;
pub mod standings;
