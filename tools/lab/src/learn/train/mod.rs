//! Training a network on games.

mod adam;
mod dataset;
mod model;
mod objective;
#[cfg(test)]
mod tests;

use std::f32::consts::PI;
use std::time::Instant;

use adam::Adam;
use dataset::Dataset;
use model::Model;
use objective::{CHUNK, Objective};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use symchess_search::Weights;
use symchess_search::training::Encoder;

use super::fitted::Fit;
use crate::context::Context;
use crate::error::Result;
use crate::seed::seeded;
use crate::settings::TrainOptions;
use crate::store::sources::Sources;

const CHUNKS_IN_A_BATCH: usize = 8;
/// The rate grows over these steps, since full steps at once would wreck a trained network.
const WARM_UP_STEPS: f32 = 200.0;
const MAX_DECAY: f32 = 0.02;

/// Trains on the current thread pool, from the network of `start` if it has one.
pub fn train(
    sources: &Sources,
    start: &Weights,
    options: &TrainOptions,
    seed: u64,
    context: &Context,
) -> Result<Fit> {
    fit(Dataset::load(sources, options, seed, context)?, start, options, seed, context)
}

/// `linear` with a network that adds nothing.
pub fn with_idle_network(linear: &Weights, options: &TrainOptions) -> Weights {
    let encoder = Encoder::new(linear);
    linear.with_layers(Model::new(encoder.shape, None, options.units as usize).quantised(encoder.mirror))
}

fn fit(
    mut data: Dataset,
    start: &Weights,
    options: &TrainOptions,
    seed: u64,
    context: &Context,
) -> Result<Fit> {
    let (encoder, rng) = (&Encoder::new(start), &mut seeded(seed, format_args!("training")));
    let objective =
        Objective::calibrated(&data.boards, &data.training, encoder, options.result_weight as f32);
    let mut best = Model::new(encoder.shape, start.layers(), options.units as usize);
    let mut model = best.woken(rng);
    // Danger counts by its square, which a direct weight does not.
    let mut adam = Adam::new(best.clone(), start.danger_terms().map(|term| term..term + 1).collect());
    let mut gradients = vec![model.zeroed(); CHUNKS_IN_A_BATCH];

    data.training.shuffle(rng);
    let some = &data.training[..data.validation.len().min(data.training.len())];
    let mut curve = vec![[objective.mean_loss(&best, some), objective.mean_loss(&best, &data.validation)]];
    let mut least_loss = curve[0][1];

    // A small set still gets enough steps in a pass to gain.
    let batch_size = (CHUNK * CHUNKS_IN_A_BATCH).min(data.training.len() / 16 + 1);
    let steps_in_a_pass = data.training.len().div_ceil(batch_size);
    let steps = u64::from(options.epochs) * steps_in_a_pass as u64;
    // So more games weaken it, as they would a prior.
    let decay = (options.weight_decay as f32 / steps_in_a_pass as f32).min(MAX_DECAY);
    let (progress, started, mut step) = (context.progress("training", 0, steps), Instant::now(), 0.0_f64);
    for _ in 0..options.epochs {
        let (mut total, detail) = (0.0, format!("validation loss {least_loss:.5}"));
        for batch in data.training.chunks(batch_size) {
            context.check()?;
            let chunks = batch.par_chunks(CHUNK).zip(&mut gradients);
            let losses: Vec<f64> =
                chunks.map(|(chunk, sum)| objective.chunk(&model, chunk, Some(sum))).collect();
            total += losses.iter().sum::<f64>();
            let cooling = (1.0 + (PI * (step / steps as f64) as f32).cos()) / 2.0;
            step += 1.0;
            let pace = cooling * (step as f32 / WARM_UP_STEPS.min(steps as f32 / 8.0)).min(1.0);
            let rate = pace * options.learning_rate as f32;
            adam.step(&mut model, &mut gradients[..losses.len()], batch.len(), rate, pace * decay);
            progress.step(&detail);
        }
        let held_out = objective.mean_loss(&model, &data.validation);
        curve.push([total / data.training.len() as f64, held_out]);
        if held_out < least_loss {
            (best, least_loss) = (model.clone(), held_out);
        }
        data.training.shuffle(rng);
    }
    let summary = format!(
        "{} positions of {} games, {} bytes each; {} passes; validation loss {:.5} -> {least_loss:.5}; \
         {:.0} centipawns to a unit of log odds",
        data.len(),
        data.games,
        data.bytes() / data.len(),
        options.epochs,
        curve[0][1],
        1.0 / objective.odds.slope
    );
    // Without a gain it evaluates as its start does, and is no more trained than that.
    let has_gained = least_loss < curve[0][1];
    let recipe =
        if has_gained { options.recipe(data.games, &data.budgets, start) } else { start.recipe().into() };
    Ok(Fit {
        weights: start.with_layers(best.quantised(encoder.mirror)).with_recipe(&recipe),
        curve,
        summary,
        seconds_a_pass: started.elapsed().as_secs_f64() / f64::from(options.epochs),
    })
}
