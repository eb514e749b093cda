//! Each variant against the baseline, at each budget.

use std::path::Path;

use anyhow::Result;

use super::summary::ArmSummary;
use crate::output::{cell, write_csv};
use crate::stats::interval::Estimate;

pub struct Metric {
    pub column: &'static str,
    pub label: &'static str,
    pub is_share: bool,
    /// The smallest difference worth planning a run for.
    resolution: f64,
    of: fn(&ArmSummary) -> Estimate,
}

static METRICS: [Metric; 5] = [
    Metric {
        column: "white_score",
        label: "White's score",
        is_share: true,
        resolution: 0.01,
        of: ArmSummary::white_score,
    },
    Metric {
        column: "draw_rate",
        label: "draw rate",
        is_share: true,
        resolution: 0.01,
        of: ArmSummary::draw_rate,
    },
    Metric {
        column: "mean_plies",
        label: "length in plies",
        is_share: false,
        resolution: 1.0,
        of: |s| s.plies,
    },
    Metric {
        column: "branching_factor",
        label: "branching factor",
        is_share: false,
        resolution: 0.1,
        of: |s| s.branching,
    },
    Metric { column: "mean_depth", label: "mean depth", is_share: false, resolution: 0.1, of: |s| s.depth },
];

pub struct Difference<'a> {
    pub of: &'a ArmSummary,
    pub baseline: &'a ArmSummary,
    pub metric: &'static Metric,
    pub estimate: Estimate,
}

impl Difference<'_> {
    pub fn verdict(&self) -> &'static str {
        match self.estimate {
            estimate if !estimate.excludes_zero() => "cannot-tell",
            estimate if estimate.value > 0.0 => "higher",
            _ => "lower",
        }
    }

    /// Where the run cannot tell: a size of difference, and the games of each that would show it.
    pub fn needed(&self) -> Option<(f64, u64)> {
        let size = self.estimate.value.abs().max(self.metric.resolution);
        let games = f64::from(self.of.games.min(self.baseline.games));
        let needed = self.estimate.games_to_show(size, games);
        (!self.estimate.excludes_zero() && needed.is_finite()).then_some((size, needed.max(games) as u64))
    }
}

/// The baseline is `chess` if the run has it, and else the first variant.
pub fn differences(arms: &[ArmSummary]) -> Vec<Difference<'_>> {
    let name = |summary: &ArmSummary| summary.arm.variant.name().to_owned();
    let Some(base) = arms.iter().map(name).find(|name| name == "chess").or(arms.first().map(name)) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for of in arms.iter().filter(|summary| name(summary) != base) {
        for baseline in arms.iter().filter(|other| name(other) == base && other.arm.nodes == of.arm.nodes) {
            let differ = |metric: &'static Metric| Difference {
                of,
                baseline,
                metric,
                estimate: (metric.of)(of).minus((metric.of)(baseline)),
            };
            found.extend(METRICS.iter().map(differ));
        }
    }
    found
}

pub fn write(folder: &Path, arms: &[ArmSummary]) -> Result<()> {
    let rows = differences(arms).into_iter().map(|d| {
        let names = (cell(d.of.arm.variant.name()), cell(d.baseline.arm.variant.name()));
        (
            names,
            d.of.arm.nodes,
            d.metric.column,
            d.estimate.cells(),
            d.verdict(),
            d.needed().map(|needed| needed.1),
        )
    });
    write_csv(
        &folder.join("comparison.csv"),
        "variant baseline nodes metric difference low high verdict games_needed",
        rows,
    )
}
