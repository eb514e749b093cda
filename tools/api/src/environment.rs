//! What the answers are handed by the program that serves them.

use std::sync::Arc;

use serde::Serialize;
use symchess_core::{Position, Variant};
use symchess_search::{Host, Weights};

pub trait Environment {
    /// The variant that a page gets when it names none.
    fn variant(&self) -> &Variant;

    /// With any endgame tables that the variant has.
    fn weights(&self, variant: &Variant) -> Weights;

    /// The clock and the threads of a search.
    fn host(&self) -> Arc<dyn Host>;

    /// A different number at each call, so that casual games differ.
    fn seed(&self) -> u64;

    /// What the tables of `weights` say. It is `None` where nobody would expect a table.
    fn probe(&self, weights: &Weights, position: &Position) -> Option<Probed>;
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Probed {
    Exact(Exact),
    Missing { cause: String },
}

/// The result of best play for the side to move.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Exact {
    /// Such as `win 3`.
    pub value: String,
    /// Whether the end comes before the move rule does.
    pub in_time: bool,
    pub moves: Vec<ExactMove>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ExactMove {
    pub uci: String,
    pub san: String,
    pub value: String,
}
