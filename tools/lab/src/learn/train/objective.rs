//! The loss of a network over positions, and its gradient.

use rayon::prelude::*;
use symchess_search::training::{Encoder, Inputs, vectorised};

use super::dataset::{Boards, Sample};
use super::model::{Hidden, Model};
use crate::learn::target::{Odds, SLOPE_POSITIONS, cross_entropy, fit_slope, logistic};

/// Work is cut into chunks of one size and summed in order, so that threads do not change the result.
pub const CHUNK: usize = 512;

pub struct Objective<'a> {
    pub boards: &'a Boards,
    pub encoder: &'a Encoder<'a>,
    pub odds: Odds,
}

impl<'a> Objective<'a> {
    /// The slope is that of the linear part, so that centipawns keep the size that the search's margins expect.
    pub fn calibrated(
        boards: &'a Boards,
        samples: &[Sample],
        encoder: &'a Encoder<'a>,
        result_weight: f32,
    ) -> Objective<'a> {
        let (mut by_eval, mut by_score, inputs) = (Vec::new(), Vec::new(), &mut Inputs::default());
        for &sample in samples.iter().step_by(samples.len() / SLOPE_POSITIONS + 1) {
            let lesson = boards.lesson(sample);
            encoder.encode(lesson.board, false, inputs);
            let lead =
                inputs.shares().iter().zip(inputs.linear).map(|(share, lead)| share * lead as f32).sum();
            by_eval.push((inputs.scaled(lead).0, lesson.result));
            by_score.extend(lesson.outlook.map(|score| (f32::from(score), lesson.result)));
        }
        let odds = Odds { slope: fit_slope(&by_eval), score_slope: fit_slope(&by_score), result_weight };
        Objective { boards, encoder, odds }
    }

    /// The summed loss. With a `gradient`, it adds to that the loss's own.
    pub fn chunk(&self, model: &Model, samples: &[Sample], mut gradient: Option<&mut Model>) -> f64 {
        vectorised(
            #[inline(always)]
            || {
                let (inputs, hidden, mut loss) = (&mut Inputs::default(), &mut Hidden::new(), 0.0);
                for (place, &sample) in samples.iter().enumerate() {
                    let lesson = self.boards.lesson(sample);
                    self.encoder.encode(lesson.board, place % 2 == 1, inputs);
                    let (eval, scale) = inputs.scaled(model.forward(inputs, hidden));
                    let (log_odds, target) =
                        (self.odds.slope * eval, self.odds.target(lesson.outlook, lesson.result));
                    loss += cross_entropy(log_odds, target);
                    if let Some(gradient) = &mut gradient {
                        let pull = (logistic(log_odds) - target) * self.odds.slope * scale;
                        model.backward(inputs, hidden, pull, gradient);
                    }
                }
                loss
            },
        )
    }

    pub fn mean_loss(&self, model: &Model, samples: &[Sample]) -> f64 {
        let chunks: Vec<f64> =
            samples.par_chunks(CHUNK).map(|chunk| self.chunk(model, chunk, None)).collect();
        chunks.iter().sum::<f64>() / samples.len() as f64
    }
}
