//! The evaluation as a predictor of results: its loss, and the gradient of that.

use rayon::prelude::*;

use super::dataset::{Dataset, Sample};

/// As many terms as a `Feature` can name, so that indexing needs no check.
pub const TERMS: usize = 4096;
/// Work is cut into pieces of one size and summed in order, so that threads do not change the result.
const PIECE: usize = 1024;

/// A middlegame and an endgame number for each term.
pub type Vector = Box<[[f32; 2]; TERMS]>;

pub fn vector(values: &[[i32; 2]]) -> Vector {
    Box::new(std::array::from_fn(|term| {
        values.get(term).map_or([0.0; 2], |pair| pair.map(|weight| weight as f32))
    }))
}

pub fn logistic(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub data: &'a Dataset,
    /// Log odds for each centipawn of the evaluation.
    pub slope: f32,
    /// The same for the games' search scores, which may be another engine's.
    pub score_slope: f32,
    /// The share of the target that is the result. The rest is the search's score.
    pub result_weight: f32,
}

pub fn cross_entropy(log_odds: f32, target: f32) -> f64 {
    f64::from(log_odds.max(0.0) - log_odds * target + (-log_odds.abs()).exp().ln_1p())
}

impl Model<'_> {
    /// The evaluation, and the scale that applied.
    #[inline]
    pub fn evaluate(&self, weights: &Vector, sample: &Sample) -> (f32, f32) {
        let (mut middle, mut end) = (0.0, 0.0);
        for feature in self.data.features(sample) {
            middle += feature.count() * weights[feature.term()][0];
            end += feature.count() * weights[feature.term()][1];
        }
        let lead = middle * sample.phase + end * (1.0 - sample.phase);
        let scale = sample.scales[usize::from(lead < 0.0)];
        (lead * scale + sample.offset, scale)
    }

    #[inline]
    fn target(&self, sample: &Sample) -> f32 {
        let by_score =
            sample.score.map_or(sample.result, |score| logistic(self.score_slope * f32::from(score)));
        self.result_weight * sample.result + (1.0 - self.result_weight) * by_score
    }

    /// The mean logistic loss.
    pub fn loss(&self, weights: &Vector, samples: &[Sample]) -> f64 {
        let loss = |sample: &Sample| {
            cross_entropy(self.slope * self.evaluate(weights, sample).0, self.target(sample))
        };
        let pieces: Vec<f64> = samples.par_chunks(PIECE).map(|piece| piece.iter().map(loss).sum()).collect();
        pieces.iter().sum::<f64>() / samples.len() as f64
    }

    /// The mean loss and its gradient.
    pub fn gradient(&self, weights: &Vector, samples: &[Sample]) -> (f64, Vector) {
        let of_piece = |piece: &[Sample]| {
            let (mut loss, mut gradient) = (0.0, vector(&[]));
            for sample in piece {
                let ((eval, scale), target) = (self.evaluate(weights, sample), self.target(sample));
                let pull = (logistic(self.slope * eval) - target) * self.slope * scale / samples.len() as f32;
                let (middle, end) = (pull * sample.phase, pull * (1.0 - sample.phase));
                for feature in self.data.features(sample) {
                    gradient[feature.term()][0] += feature.count() * middle;
                    gradient[feature.term()][1] += feature.count() * end;
                }
                loss += cross_entropy(self.slope * eval, target);
            }
            (loss, gradient)
        };
        let (mut loss, mut gradient) = (0.0, vector(&[]));
        for (piece_loss, piece) in samples.par_chunks(PIECE).map(of_piece).collect::<Vec<_>>() {
            loss += piece_loss;
            gradient
                .as_flattened_mut()
                .iter_mut()
                .zip(piece.as_flattened())
                .for_each(|(sum, part)| *sum += part);
        }
        (loss / samples.len() as f64, gradient)
    }
}
