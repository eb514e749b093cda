//! The bootstrap.

use super::interval::{Estimate, Z95};

/// A value, and what it came to in each resampling of the data.
#[derive(Clone, Debug)]
pub struct Resampled {
    pub value: f64,
    pub draws: Vec<f64>,
}

impl Resampled {
    pub fn exact(value: f64, draws: usize) -> Resampled {
        Resampled { value, draws: vec![value; draws] }
    }

    /// A function of two values, draw by draw.
    pub fn with(&self, other: &Resampled, function: impl Fn(f64, f64) -> f64) -> Resampled {
        let draws =
            self.draws.iter().zip(&other.draws).map(|(&ours, &theirs)| function(ours, theirs)).collect();
        Resampled { value: function(self.value, other.value), draws }
    }

    /// With the percentile interval.
    pub fn estimate(&self) -> Estimate {
        let mut sorted = self.draws.clone();
        sorted.sort_by(f64::total_cmp);
        let tail = ((sorted.len() + 1) / 40).saturating_sub(1);
        Estimate { value: self.value, low: sorted[tail], high: sorted[sorted.len() - 1 - tail] }
    }

    /// From the interval, which a few wild draws do not move.
    pub fn standard_error(&self) -> f64 {
        let Estimate { low, high, .. } = self.estimate();
        (high - low) / (2.0 * Z95)
    }
}
