//! Adam with decoupled weight decay, toward where the training began.

use std::ops::Range;

use symchess_search::training::vectorised;

use super::model::{MAX_WEIGHT, Model};

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// Keeps the step of an input that is seldom seen from being as large as the others'.
const DAMPING: f32 = 1e-6;
/// Smaller moments count for nothing, and subnormal ones are slow.
const NEGLIGIBLE: f32 = 1e-25;

pub struct Adam {
    prior: Model,
    mean: Model,
    square: Model,
    steps: i32,
    /// Terms whose direct weights stay as they are.
    frozen: Vec<Range<usize>>,
}

impl Adam {
    pub fn new(prior: Model, frozen: Vec<Range<usize>>) -> Adam {
        Adam { mean: prior.zeroed(), square: prior.zeroed(), prior, steps: 0, frozen }
    }

    /// `gradients` sum to that of `samples` positions, and are left at zero. `decay` is the share of its
    /// way from the prior that a weight gives up.
    pub fn step(
        &mut self,
        model: &mut Model,
        gradients: &mut [Model],
        samples: usize,
        rate: f32,
        decay: f32,
    ) {
        self.steps += 1;
        let [mean_share, square_share] =
            [MEAN_MEMORY, SQUARE_MEMORY].map(|memory| 1.0 - memory.powi(self.steps));
        let step = rate * square_share.sqrt() / mean_share;
        let Some((total, others)) = gradients.split_first_mut() else { return };
        vectorised(
            #[inline(always)]
            || {
                for other in others {
                    for (sums, parts) in total.runs().zip(other.runs()) {
                        for (sum, part) in sums.iter_mut().zip(parts) {
                            *sum += std::mem::take(part);
                        }
                    }
                }
                self.frozen.iter().for_each(|terms| total.direct[terms.clone()].fill([0.0; 2]));
                let moments = self.mean.runs().zip(self.square.runs()).zip(self.prior.runs());
                for ((weights, slopes), ((means, squares), priors)) in
                    model.runs().zip(total.runs()).zip(moments)
                {
                    let moments = means.iter_mut().zip(squares).zip(priors);
                    for ((weight, slope), ((mean, square), prior)) in
                        weights.iter_mut().zip(slopes).zip(moments)
                    {
                        let slope = std::mem::take(slope) / samples as f32;
                        *mean = flushed(MEAN_MEMORY * *mean + (1.0 - MEAN_MEMORY) * slope);
                        *square = flushed(SQUARE_MEMORY * *square + (1.0 - SQUARE_MEMORY) * slope * slope);
                        let moved =
                            *weight - decay * (*weight - *prior) - step * *mean / (square.sqrt() + DAMPING);
                        *weight = flushed(moved.clamp(-MAX_WEIGHT, MAX_WEIGHT));
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn flushed(value: f32) -> f32 {
    if value.abs() < NEGLIGIBLE { 0.0 } else { value }
}
