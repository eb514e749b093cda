//! The figures by which variants are compared.

use std::ops::RangeInclusive;

use super::frame::{ANY, Games, SHARES, SIZES};
use crate::error::Result;
use crate::stats::design::Linearised;
use crate::stats::interval::{Estimate, Z95};

/// A figure by which variants are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    WhiteScore,
    DrawRate,
    Plies,
    Branching,
    Depth,
    /// The logarithm of White's wins over Black's, which draws do not move.
    Edge,
    /// The draws over the root of wins times losses, which the edge does not move (Davidson's model).
    Drawishness,
    /// The share of clear leads whose side went on to lose: a rate of errors.
    LostLeads,
}

use Metric::*;

/// Of the legal moves in a position, and the depth of a search.
pub(super) const AT_LEAST_ONE: RangeInclusive<f64> = 1.0..=f64::INFINITY;

impl Metric {
    /// In the order of their rows and columns.
    pub const ALL: &[Metric] = &[WhiteScore, DrawRate, Plies, Branching, Depth, Edge, Drawishness, LostLeads];
    /// The columns of the games that they need.
    pub(crate) const SOURCES: &[&str] =
        &["outcome", "plies", "branching", "depth", "comeback", "clear_leads"];

    /// Its name in files and flags.
    pub fn column(self) -> &'static str {
        match self {
            WhiteScore => "white_score",
            DrawRate => "draw_rate",
            Plies => "mean_plies",
            Branching => "branching_factor",
            Depth => "mean_depth",
            Edge => "edge",
            Drawishness => "drawishness",
            LostLeads => "lost_leads",
        }
    }

    /// Its name in a sentence.
    pub fn label(self) -> &'static str {
        match self {
            WhiteScore => "score for White",
            DrawRate => "draw rate",
            Plies => "length in plies",
            Branching => "branching factor",
            Depth => "mean depth",
            Edge => "edge for White",
            Drawishness => "drawishness",
            LostLeads => "share of lost leads",
        }
    }

    pub(crate) fn is_share(self) -> bool {
        matches!(self, WhiteScore | DrawRate | LostLeads)
    }

    /// What a difference is multiplied by to be shown, and the unit after it.
    pub(crate) fn unit(self) -> (f64, &'static str) {
        if self.is_share() { (100.0, " points") } else { (1.0, "") }
    }

    pub(crate) fn decimals(self) -> usize {
        if matches!(self, Edge | Drawishness) { 2 } else { 1 }
    }

    /// Such as `51.2% [48.0, 54.4]`.
    pub fn text(self, estimate: Estimate) -> String {
        if self.is_share() { estimate.percent(1) } else { estimate.text(self.decimals(), "") }
    }

    /// The smallest difference worth planning a run for.
    pub(crate) fn resolution(self) -> f64 {
        match self {
            WhiteScore | DrawRate | LostLeads => 0.01,
            Edge | Drawishness => 0.05,
            Branching | Depth => 0.1,
            Plies => 1.0,
        }
    }

    pub(super) fn of(self, games: &Games) -> Result<Linearised> {
        let [wins, draws, losses] = games.results("outcome")?.map(f64::from);
        let distinct = games.evidence("outcome")?;
        // The figure whose influences are these for a loss, a draw and a win.
        let by_outcome = |independent, influences: [f64; 3], range| {
            let outcomes = games.numbers("outcome")?.into_iter();
            Ok(games.figure(
                independent,
                outcomes.map(|points| points.map(|points| influences[points as usize])),
                range,
            ))
        };
        match self {
            WhiteScore => games.score("outcome"),
            DrawRate => Ok(games.share("outcome", |points| points == 1.0)?.1),
            Plies => games.mean("plies", games.lengths.clone()),
            Branching => games.mean("branching", AT_LEAST_ONE),
            Depth => games.mean("depth", AT_LEAST_ONE),
            Edge => by_outcome(edge(distinct[0], distinct[2]), [-1.0 / losses, 0.0, 1.0 / wins], ANY),
            Drawishness => {
                let estimate = drawishness(distinct[0], distinct[1], distinct[2]);
                by_outcome(
                    estimate,
                    [-0.5 / losses, 1.0 / draws, -0.5 / wins].map(|log| log * estimate.value),
                    SIZES,
                )
            }
            LostLeads => {
                let (lost, held) = (games.numbers("comeback")?, games.numbers("clear_leads")?);
                let parts =
                    lost.iter().zip(&held).map(|(lost, held)| held.map(|held| (lost.unwrap_or(0.0), held)));
                let (hits, trials) =
                    parts.clone().flatten().fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
                Ok(games.ratio(
                    Estimate::share(hits / games.mean_copies, trials / games.mean_copies),
                    parts,
                    SHARES,
                ))
            }
        }
    }
}

/// Both need a win for each side.
pub(super) fn edge(wins: f64, losses: f64) -> Estimate {
    if wins * losses == 0.0 {
        return Estimate::UNKNOWN;
    }
    Estimate::share(wins, wins + losses).map(|share| (share / (1.0 - share)).ln())
}

pub(super) fn drawishness(wins: f64, draws: f64, losses: f64) -> Estimate {
    if wins * losses == 0.0 {
        return Estimate::UNKNOWN;
    }
    let scale = (wins * losses).sqrt();
    if draws == 0.0 {
        return Estimate::share(0.0, wins + losses)
            .map(|share| share / (1.0 - share) * (wins + losses) / scale);
    }
    let factor = (Z95 * (1.0 / draws + 0.25 / wins + 0.25 / losses).sqrt()).exp();
    Estimate { value: draws / scale, low: draws / scale / factor, high: draws / scale * factor }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edge_and_drawishness_do_not_move_each_other() {
        // In both, the draws are half the geometric mean of the wins and the losses.
        let (level, lopsided) = (drawishness(300.0, 150.0, 300.0), drawishness(900.0, 150.0, 100.0));
        assert!((level.value - 0.5).abs() < 1e-12 && (lopsided.value - 0.5).abs() < 1e-12);
        // Wilson's interval for 56 of 70 is 0.6918 to 0.8770.
        assert_eq!(edge(56.0, 14.0).text(2, ""), "1.39 [0.81, 1.96]");
        assert!(edge(5.0, 0.0).value.is_nan() && drawishness(5.0, 0.0, 5.0).high > 0.0);
    }
}
