//! The evaluation as a predictor of results: its loss, and the gradient of that.

use rayon::prelude::*;
use symchess_search::Trace;
use symchess_search::training::MAX_TERMS;

use super::dataset::{Dataset, Feature, Sample};
use crate::learn::target::{Odds, cross_entropy, logistic};

/// Work is cut into chunks of one size and summed in order, so that threads do not change the result.
const CHUNK: usize = 1024;

/// A middlegame and an endgame number for each term.
pub type Vector = Box<[[f32; 2]; MAX_TERMS]>;

pub fn vector(values: &[[i32; 2]]) -> Vector {
    Box::new(std::array::from_fn(|term| {
        values.get(term).map_or([0.0; 2], |pair| pair.map(|weight| weight as f32))
    }))
}

#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub data: &'a Dataset,
    pub odds: Odds,
}

#[inline]
fn sum(weights: &Vector, features: &[Feature]) -> [f32; 2] {
    features.iter().fold([0.0; 2], |[middle, end], feature| {
        let (pair, count) = (weights[feature.term()], feature.count());
        [middle + count * pair[0], end + count * pair[1]]
    })
}

impl Model<'_> {
    /// The evaluation, and for each of the sample's three lists of features, how fast it grows with
    /// their middlegame and their endgame sum.
    #[inline]
    pub fn evaluate(&self, weights: &Vector, sample: &Sample) -> (f32, [[f32; 2]; 3]) {
        let [plain, white, black] = self.data.features(sample).map(|features| sum(weights, features));
        let (white, black) = (white.map(Trace::attack), black.map(Trace::attack));
        let shares = [sample.phase, 1.0 - sample.phase];
        let lead: f32 = (0..2).map(|half| shares[half] * (plain[half] + white[half].0 - black[half].0)).sum();
        let scale = sample.scales[usize::from(lead < 0.0)];
        let slopes = [[1.0; 2], white.map(|attack| attack.1), black.map(|attack| -attack.1)];
        (
            lead * scale + sample.offset,
            slopes.map(|pair| [0, 1].map(|half| scale * shares[half] * pair[half])),
        )
    }

    /// The mean logistic loss.
    pub fn loss(&self, weights: &Vector, samples: &[Sample]) -> f64 {
        let loss = |sample: &Sample| {
            cross_entropy(
                self.odds.slope * self.evaluate(weights, sample).0,
                self.odds.target(sample.score, sample.result),
            )
        };
        let chunks: Vec<f64> = samples.par_chunks(CHUNK).map(|chunk| chunk.iter().map(loss).sum()).collect();
        chunks.iter().sum::<f64>() / samples.len() as f64
    }

    /// The mean loss and its gradient.
    pub fn gradient(&self, weights: &Vector, samples: &[Sample]) -> (f64, Vector) {
        let of_chunk = |chunk: &[Sample]| {
            let (mut loss, mut gradient) = (0.0, vector(&[]));
            for sample in chunk {
                let ((eval, slopes), target) =
                    (self.evaluate(weights, sample), self.odds.target(sample.score, sample.result));
                let pull =
                    (logistic(self.odds.slope * eval) - target) * self.odds.slope / samples.len() as f32;
                for (features, slopes) in self.data.features(sample).into_iter().zip(slopes) {
                    let [middle, end] = slopes.map(|slope| pull * slope);
                    for feature in features {
                        gradient[feature.term()][0] += feature.count() * middle;
                        gradient[feature.term()][1] += feature.count() * end;
                    }
                }
                loss += cross_entropy(self.odds.slope * eval, target);
            }
            (loss, gradient)
        };
        let (mut loss, mut gradient) = (0.0, vector(&[]));
        for (chunk_loss, chunk) in samples.par_chunks(CHUNK).map(of_chunk).collect::<Vec<_>>() {
            loss += chunk_loss;
            gradient
                .as_flattened_mut()
                .iter_mut()
                .zip(chunk.as_flattened())
                .for_each(|(sum, part)| *sum += part);
        }
        (loss / samples.len() as f64, gradient)
    }
}
