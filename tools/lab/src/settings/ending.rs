//! When a game is not played out.

use serde::{Deserialize, Serialize};

use super::limits::within;
use crate::error::Result;

/// How games end, besides by the rules.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EndRules {
    /// A game this long is left unfinished.
    pub max_plies: u32,
    pub adjudication: Option<Adjudication>,
}

/// A game is won, or drawn, when every score of its last plies says so.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Adjudication {
    pub win_score: i16,
    pub win_plies: usize,
    pub draw_score: i16,
    pub draw_plies: usize,
    pub draw_after_ply: usize,
}

impl Adjudication {
    pub const USUAL: Adjudication =
        Adjudication { win_score: 1000, win_plies: 6, draw_score: 10, draw_plies: 16, draw_after_ply: 80 };
}

impl EndRules {
    /// Only the rules decide a game.
    pub const USUAL: EndRules = EndRules { max_plies: 1000, adjudication: None };

    pub(crate) fn validate(&self) -> Result<()> {
        within("max-plies", self.max_plies, 1..=20_000)?;
        let Some(rule) = self.adjudication else { return Ok(()) };
        within("win-score", rule.win_score, 1..=i16::MAX)?;
        within("draw-score", rule.draw_score, 0..=i16::MAX)?;
        within("adjudicate's plies", rule.win_plies.min(rule.draw_plies), 1..=20_000)
    }
}
