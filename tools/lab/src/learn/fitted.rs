//! What fitting an evaluation gives, whether it is linear or a network.

use std::path::Path;

use symchess_search::Weights;

use crate::error::{At, Result};
use crate::files::cells::to_csv;
use crate::files::input::{cannot_read, open_text};
use crate::files::side::LOSS_COLUMNS;
use crate::stats::interval::Estimate;
use crate::stats::rounded;

/// Fitted weights, and how the fit went.
pub struct Fit {
    pub weights: Weights,
    /// Whether they fit the games better than those that it started from.
    pub has_gained: bool,
    /// The training and validation loss after each pass, from before the first.
    pub curve: Vec<[f64; 2]>,
    /// It goes into the page, which must repeat, and so holds no time.
    pub summary: String,
    pub seconds_a_pass: f64,
}

impl Fit {
    pub fn timed_summary(&self) -> String {
        format!("{}; {:.2} s a pass", self.summary, self.seconds_a_pass)
    }
}

/// The warning for a loop that ends where it began.
pub const NO_GENERATION_KEPT: &str = "No generation won its test, so the result is no better than the weights that it \
                                      started from. Give more --generations, or more --games and another --out.";

/// The warning for a fit that has not gained. `fresh` names weights that have seen no games.
pub fn no_gain(what: &str, fresh: &str) -> String {
    format!(
        "No pass lowered the validation loss, so {what} is as it was at the start. It needs more games, or a lower \
         --learning-rate. If its start was trained on some of these games, add --weights {fresh}."
    )
}

/// How one generation's candidate did against the weights before it.
pub struct Verdict {
    pub elo: Estimate,
    pub superiority: f64,
    pub kept: bool,
}

pub fn curve_csv(curve: &[[f64; 2]]) -> Result<Vec<u8>> {
    let rows = curve.iter().enumerate().map(|(epoch, losses)| (epoch, losses.map(rounded)));
    to_csv(LOSS_COLUMNS, rows)
}

pub fn read_curve(path: &Path) -> Result<Vec<[f64; 2]>> {
    let read = || -> Result<_> {
        let rows = csv::Reader::from_reader(open_text(path)?).into_deserialize::<(u32, f64, f64)>();
        rows.map(|row| Ok(row.map(|(_, training, validation)| [training, validation])?)).collect()
    };
    read().at(|| cannot_read(path))
}
