//! Each variant against the baseline, at each budget.

use super::Analysis;
use super::metric::Metric;
use super::summary::ArmSummary;
use crate::settings::manifest::Job;
use crate::stats::design::{Contrast, Figure, Pairing};
use crate::stats::interval::Estimate;
use crate::stats::{holm, roughly};

/// One figure of an arm, less that of the baseline at the same budget.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Difference<'a> {
    pub of: &'a ArmSummary,
    pub baseline: &'a ArmSummary,
    pub metric: Metric,
    pub contrast: Contrast,
    /// Whether the runs named it before they were played.
    pub is_primary: bool,
    /// Corrected for the number of primary comparisons if it is one, and else for the number of all.
    pub adjusted_p_value: f64,
}

/// An interval this many times as wide as that for chance is set by the replicates.
const SPREAD_MATTERS: f64 = 1.2;

/// `higher`, `lower` or `cannot-tell`.
pub fn verdict(difference: Estimate) -> &'static str {
    match (difference.excludes_zero(), difference.value > 0.0) {
        (false, _) => "cannot-tell",
        (true, true) => "higher",
        (true, false) => "lower",
    }
}

impl Metric {
    /// Such as `-3.1 points [-5.0, -1.2]`.
    pub fn difference_text(self, difference: Estimate) -> String {
        let (scale, unit) = self.unit();
        difference.scaled(scale).text(self.decimals(), unit)
    }
}

impl Difference<'_> {
    pub fn estimate(&self) -> Estimate {
        self.contrast.figure.estimate
    }

    pub fn verdict(&self) -> &'static str {
        verdict(self.estimate())
    }

    /// Whether it is statistically significant after the correction for multiple comparisons.
    pub fn is_significant(&self) -> bool {
        self.adjusted_p_value < 0.05
    }

    pub fn text(&self) -> String {
        self.metric.difference_text(self.estimate())
    }

    /// As `text`, without the sign.
    pub(crate) fn size_text(&self) -> String {
        self.metric.difference_text(self.estimate().scaled(self.estimate().value.signum()))
    }

    pub fn needed_text(&self) -> Option<String> {
        let ((size, games), (scale, unit)) = (self.needed()?, self.metric.unit());
        let Figure { estimate, chance } = self.contrast.figure;
        let is_spread = estimate.high - estimate.low > SPREAD_MATTERS * (chance.high - chance.low);
        let more = if is_spread { ", perhaps only with more replicates" } else { "" };
        Some(format!(
            "about {} games of each would detect a difference of {:.*}{unit}{more}",
            roughly(games),
            self.metric.decimals(),
            scale * size
        ))
    }

    /// Where the run cannot tell: a size of difference, and the games of each that would show it.
    pub fn needed(&self) -> Option<(f64, u64)> {
        let size = self.estimate().value.abs().max(self.metric.resolution());
        let games = f64::from(self.of.games.min(self.baseline.games));
        let needed = self.estimate().games_to_show(size, games);
        (!self.estimate().excludes_zero() && needed.is_finite() && needed > games)
            .then_some((size, needed as u64))
    }
}

impl ArmSummary {
    /// Games of one number open alike wherever the rules let them, if their openings come from one seed
    /// and not from the engine.
    pub(crate) fn pairing(&self, other: &ArmSummary) -> Pairing {
        let is_shared = |arm: &ArmSummary| {
            arm.manifest.job.opening().is_some_and(|opening| {
                opening.neutral.is_some() || opening.book.is_some() || opening.from_theory
            })
        };
        Pairing {
            blocks: is_shared(self) && is_shared(other) && self.manifest.seed == other.manifest.seed,
            replicates: self.weights == other.weights,
        }
    }

    fn names_as_primary(&self, metric: Metric) -> bool {
        let Job::Balance { primary, .. } = &self.manifest.job else { return false };
        primary
            .iter()
            .any(|name| name == metric.column() || *name == format!("{}@{}", metric.column(), self.arm.nodes))
    }
}

impl Analysis {
    /// Unless one was chosen, it is `chess` if there is any, and else the first variant.
    pub(crate) fn baseline(&self) -> Option<&str> {
        let labels = || self.arms.iter().filter(|arm| !arm.is_match).map(|arm| arm.label.as_str());
        self.baseline.as_deref().or(labels().find(|&label| label == "chess")).or(labels().next())
    }

    pub fn differences(&self) -> Vec<Difference<'_>> {
        let arms = || self.arms.iter().filter(|arm| !arm.is_match);
        let is_base = |arm: &ArmSummary| Some(arm.label.as_str()) == self.baseline();
        let mut found = Vec::new();
        for of in arms().filter(|arm| !is_base(arm)) {
            for baseline in arms().filter(|other| is_base(other) && other.arm.nodes == of.arm.nodes) {
                found.extend(Metric::ALL.iter().map(|&metric| Difference {
                    of,
                    baseline,
                    metric,
                    contrast: of.linearised(metric).minus(baseline.linearised(metric), of.pairing(baseline)),
                    is_primary: of.names_as_primary(metric) && baseline.names_as_primary(metric),
                    adjusted_p_value: f64::NAN,
                }));
            }
        }
        let adjusted = |only_primary: bool| {
            let p_value =
                |d: &Difference| if d.is_primary || !only_primary { d.contrast.p_value } else { f64::NAN };
            holm::adjusted(&found.iter().map(p_value).collect::<Vec<_>>())
        };
        let (among_all, among_primary) = (adjusted(false), adjusted(true));
        for (index, difference) in found.iter_mut().enumerate() {
            difference.adjusted_p_value =
                if difference.is_primary { among_primary[index] } else { among_all[index] };
        }
        found
    }
}
