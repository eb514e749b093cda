//! Refitting piece values that are far wrong, from results alone.
//!
//! Search scores repeat the values that they were searched with, so a fit that leans on them would
//! need many generations to escape a bad start. Results are noisy, but enough for so few weights.

use symchess_search::Weights;

use super::dataset::{Dataset, Sample};
use super::fit::{Scope, fit};
use super::model::{Model, vector};
use crate::context::Context;
use crate::error::Result;
use crate::learn::target::Odds;
use crate::settings::FitOptions;

/// Values are far wrong if refitting them takes this share off the loss. Less may be the results' noise.
const CLEAR_GAIN: f64 = 0.03;

/// Better weights to start from, if `start` is far wrong. The scores of `data` are then moved to match.
pub fn refit(
    data: &mut Dataset,
    start: &Weights,
    options: &FitOptions,
    context: &Context,
) -> Result<Option<Weights>> {
    let by_results = FitOptions { result_weight: 1.0, epochs: options.epochs.min(10), ..*options };
    let fitted = fit(data, start, start, &by_results, Scope::Material, context)?;
    let values: Vec<[i32; 2]> =
        fitted.values.iter().map(|pair| pair.map(|weight| weight.round() as i32)).collect();
    let (old, new) = (vector(&start.values()), vector(&values));
    let model = Model { data, odds: Odds::by_results(fitted.slope) };
    let gain = 1.0 - model.loss(&new, &data.training) / fitted.curve[0][0];
    if gain < CLEAR_GAIN {
        return Ok(None);
    }
    let moved = |sample: &Sample| {
        let change = model.evaluate(&new, sample).0 - model.evaluate(&old, sample).0;
        let mut sample = *sample;
        sample.score = sample.score.map(|score| score.saturating_add(change as i16));
        sample
    };
    let [training, validation] =
        [&data.training, &data.validation].map(|samples| samples.iter().map(moved).collect());
    (data.training, data.validation) = (training, validation);
    Ok(Some(start.with_values(&values, start.recipe())))
}
