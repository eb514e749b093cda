//! Which of several candidates are nearest to their goals.

use serde::Serialize;

use super::holm;
use super::interval::Estimate;

/// What is wanted of a figure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Aim {
    Min,
    Max,
    Target(f64),
}

/// How a candidate stands against the base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    CannotTell,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Verdict::Better => "better",
            Verdict::Worse => "worse",
            Verdict::CannotTell => "cannot-tell",
        }
    }
}

impl Aim {
    /// Less is better, and what is not known is worst.
    fn miss(self, value: f64) -> f64 {
        match self {
            _ if value.is_nan() => f64::INFINITY,
            Aim::Min => value,
            Aim::Max => -value,
            Aim::Target(target) => (value - target).abs(),
        }
    }

    /// Whether all of the interval of `own` is nearer than all of the other's.
    pub(crate) fn is_clearly_ahead(self, own: Estimate, other: Estimate) -> bool {
        let nearest = match self {
            _ if other.low.is_nan() => return false,
            Aim::Target(target) if (other.low..=other.high).contains(&target) => 0.0,
            _ => self.miss(other.low).min(self.miss(other.high)),
        };
        self.miss(own.low).max(self.miss(own.high)) < nearest
    }

    /// The p-value of their being equally near.
    fn p_value(self, own: Estimate, other: Estimate) -> f64 {
        let apart = own.minus(other).p_value();
        let Aim::Target(target) = self else { return apart };
        // They are also equally near on opposite sides, so both must be ruled out.
        let opposite = own.minus(other.scaled(-1.0).map(|value| value + 2.0 * target)).p_value();
        if apart.is_nan() || opposite.is_nan() { f64::NAN } else { apart.max(opposite) }
    }

    /// For each of `rivals`, with a correction for their number.
    pub(crate) fn verdicts(self, rivals: &[Estimate], base: Estimate) -> Vec<Verdict> {
        let p_values: Vec<f64> = rivals.iter().map(|&rival| self.p_value(rival, base)).collect();
        let verdict = |(rival, p_value): (&Estimate, f64)| match (
            p_value < 0.05,
            self.miss(rival.value) < self.miss(base.value),
        ) {
            (false, _) => Verdict::CannotTell,
            (true, true) => Verdict::Better,
            (true, false) => Verdict::Worse,
        };
        rivals.iter().zip(holm::adjusted(&p_values)).map(verdict).collect()
    }
}

/// The places in `figures`, which has one for each aim. The first layer holds those that no other beats
/// on all aims, the second those that only the first does, and so on. Each is ordered by the first aim.
pub fn layers(aims: &[Aim], figures: &[Vec<Estimate>]) -> Vec<Vec<usize>> {
    let miss =
        |own: &Vec<Estimate>| aims.iter().zip(own).map(|(aim, figure)| aim.miss(figure.value)).collect();
    let misses: Vec<Vec<f64>> = figures.iter().map(miss).collect();
    let mut order: Vec<usize> = (0..figures.len()).collect();
    order.sort_by(|&a, &b| misses[a].partial_cmp(&misses[b]).unwrap_or(std::cmp::Ordering::Equal));
    let beats =
        |a: usize, b: usize| misses[a] != misses[b] && misses[a].iter().zip(&misses[b]).all(|(a, b)| a <= b);
    let mut layers: Vec<Vec<usize>> = Vec::new();
    for place in order {
        let depth = layers.partition_point(|layer| layer.iter().rev().any(|&other| beats(other, place)));
        layers.resize(layers.len().max(depth + 1), Vec::new());
        layers[depth].push(place);
    }
    layers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pareto_front_comes_first_in_the_order_of_the_first_aim() {
        let figures = [[0.56, 0.1], [0.52, 0.4], [0.49, 0.3], [0.57, 0.5], [f64::NAN, 0.2]];
        let figures = figures.map(|own| own.map(Estimate::exact).to_vec());
        assert_eq!(layers(&[Aim::Target(0.5), Aim::Min], &figures), [vec![2, 0], vec![1, 4], vec![3]]);
    }

    #[test]
    fn as_far_on_the_other_side_of_the_target_is_no_better() {
        let near = |value: f64| Estimate { value, low: value - 0.01, high: value + 0.01 };
        let verdicts = Aim::Target(0.5).verdicts(&[0.445, 0.51, 0.4].map(near), near(0.56));
        assert_eq!(verdicts, [Verdict::CannotTell, Verdict::Better, Verdict::Worse]);
    }
}
