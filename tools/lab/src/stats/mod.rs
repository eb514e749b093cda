//! Statistics, as pure functions of counts.

pub mod design;
pub mod elo;
pub mod holm;
pub mod interval;
pub mod race;
pub mod ranking;
pub mod ratings;
pub mod resampled;
pub mod sprt;
pub mod strong;

/// The root of `decreasing` between `low` and `high`, or the end that is nearest to one.
fn bisect(mut low: f64, mut high: f64, decreasing: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..80 {
        let middle = (low + high) / 2.0;
        *(if decreasing(middle) > 0.0 { &mut low } else { &mut high }) = middle;
    }
    (low + high) / 2.0
}

/// A count to two significant figures.
pub fn roughly(count: u64) -> u64 {
    let unit = 10_u64.pow(count.max(10).ilog10() - 1);
    count.saturating_add(unit / 2) / unit * unit
}

/// Six decimals, which is more than any run resolves and the same on every platform.
pub fn rounded(value: f64) -> Option<f64> {
    value.is_finite().then(|| (value * 1e6).round() / 1e6 + 0.0)
}
