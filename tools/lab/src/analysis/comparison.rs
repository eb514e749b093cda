//! Each variant against the baseline, at each budget.

use super::Analysis;
use super::summary::ArmSummary;
use crate::stats::holm;
use crate::stats::interval::Estimate;

pub struct Metric {
    pub column: &'static str,
    pub label: &'static str,
    is_share: bool,
    /// The smallest difference worth planning a run for.
    resolution: f64,
    of: fn(&ArmSummary) -> Estimate,
}

impl Metric {
    /// What a difference is multiplied by to be shown, and the unit after it.
    pub fn unit(&self) -> (f64, &'static str) {
        if self.is_share { (100.0, " points") } else { (1.0, "") }
    }
}

pub static METRICS: [Metric; 5] = [
    Metric {
        column: "white_score",
        label: "score for White",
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
    /// With an allowance for all the comparisons of the analysis.
    pub adjusted_p_value: f64,
}

impl Difference<'_> {
    pub fn verdict(&self) -> &'static str {
        match self.estimate {
            estimate if !estimate.excludes_zero() => "cannot-tell",
            estimate if estimate.value > 0.0 => "higher",
            _ => "lower",
        }
    }

    /// Whether it survives the allowance for many comparisons.
    pub fn is_sure(&self) -> bool {
        self.adjusted_p_value < 0.05
    }

    pub fn text(&self) -> String {
        let (scale, unit) = self.metric.unit();
        self.estimate.scaled(scale).text(1, unit)
    }

    /// As `text`, without the sign.
    pub fn size_text(&self) -> String {
        Difference { estimate: self.estimate.scaled(self.estimate.value.signum()), ..*self }.text()
    }

    pub fn needed_text(&self) -> Option<String> {
        let ((size, games), (scale, unit)) = (self.needed()?, self.metric.unit());
        Some(format!("about {games} games each would show {:.1}{unit}", scale * size))
    }

    /// Where the run cannot tell: a size of difference, and the games of each that would show it.
    pub fn needed(&self) -> Option<(f64, u64)> {
        let size = self.estimate.value.abs().max(self.metric.resolution);
        let games = f64::from(self.of.games.min(self.baseline.games));
        let needed = self.estimate.games_to_show(size, games);
        (!self.estimate.excludes_zero() && needed.is_finite()).then_some((size, needed.max(games) as u64))
    }
}

impl Analysis {
    /// Unless one was chosen, the baseline is `chess` if there is any, and else the first variant.
    pub fn differences(&self) -> Vec<Difference<'_>> {
        let arms = || self.arms.iter().filter(|arm| !arm.is_match);
        let labels = || arms().map(|arm| arm.label.as_str());
        let base = self.baseline.as_deref().or(labels().find(|&label| label == "chess")).or(labels().next());
        let is_base = |arm: &ArmSummary| Some(arm.label.as_str()) == base;
        let mut found = Vec::new();
        for of in arms().filter(|arm| !is_base(arm)) {
            for baseline in arms().filter(|other| is_base(other) && other.arm.nodes == of.arm.nodes) {
                found.extend(METRICS.iter().map(|metric| {
                    let estimate = (metric.of)(of).minus((metric.of)(baseline));
                    Difference { of, baseline, metric, estimate, adjusted_p_value: f64::NAN }
                }));
            }
        }
        let p_values: Vec<f64> = found.iter().map(|difference| difference.estimate.p_value()).collect();
        found
            .iter_mut()
            .zip(holm::adjusted(&p_values))
            .for_each(|(difference, p)| difference.adjusted_p_value = p);
        found
    }
}
