//! Minimising the loss with Adam, and stopping when held-out games stop gaining.

use rand::seq::SliceRandom;
use symchess_search::Weights;

use super::dataset::Dataset;
use super::model::{Model, Vector, vector};
use crate::context::Context;
use crate::error::Result;
use crate::learn::target::{Odds, SLOPE_POSITIONS, fit_slope};
use crate::seed::seeded;
use crate::settings::FitOptions;

const BATCH: usize = 8192;
/// The fit ends when this many passes in all have brought no gain. Each halves the step.
const FRUITLESS_PASSES: u32 = 6;
/// Material may be hundreds of centipawns off, and so moves faster and is hardly held back.
const MATERIAL_FREEDOM: f32 = 8.0;
/// How far, in centipawns, a weight is expected to lie from its prior when the regularisation is 1.
const EXPECTED_CHANGE: f32 = 35.0;
/// The positions of a game are worth about this many independent ones.
const EVIDENCE_IN_A_GAME: f32 = 30.0;

/// Which weights a fit may change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Material,
    Everything,
}

pub struct Fitted {
    pub values: Vec<[f32; 2]>,
    pub curve: Vec<[f64; 2]>,
    pub slope: f32,
}

fn calibrate<'a>(data: &'a Dataset, weights: &Vector, result_weight: f32) -> Model<'a> {
    let model = Model { data, odds: Odds::by_results(0.0) };
    let some = || data.training.iter().step_by(data.training.len() / SLOPE_POSITIONS + 1);
    let by_eval: Vec<_> = some().map(|sample| (model.evaluate(weights, sample).0, sample.result)).collect();
    let by_score: Vec<_> =
        some().filter_map(|sample| Some((f32::from(sample.score?), sample.result))).collect();
    Model {
        data,
        odds: Odds { slope: fit_slope(&by_eval), score_slope: fit_slope(&by_score), result_weight },
    }
}

struct Adam {
    mean: Vec<f32>,
    square: Vec<f32>,
    steps: i32,
}

impl Adam {
    /// The step for each weight, in units of the learning rate.
    fn step(&mut self, gradient: impl Iterator<Item = f32>) -> impl Iterator<Item = f32> {
        self.steps += 1;
        let (mean_share, square_share) = (1.0 - 0.9_f32.powi(self.steps), 1.0 - 0.999_f32.powi(self.steps));
        gradient.zip(self.mean.iter_mut().zip(&mut self.square)).map(move |(slope, (mean, square))| {
            *mean += 0.1 * (slope - *mean);
            *square += 0.001 * (slope * slope - *square);
            -(*mean / mean_share) / ((*square / square_share).sqrt() + 1e-8)
        })
    }
}

pub fn fit(
    data: &Dataset,
    start: &Weights,
    prior: &Weights,
    options: &FitOptions,
    scope: Scope,
    context: &Context,
) -> Result<Fitted> {
    let terms = start.values().len();
    let (mut weights, prior) = (vector(&start.values()), vector(&prior.values()));
    let model = calibrate(data, &weights, options.result_weight as f32);
    let mut freedom = vec![1.0; 2 * terms];
    start.material_terms().iter().for_each(|(term, _)| freedom[2 * term..][..2].fill(MATERIAL_FREEDOM));
    let stiffness =
        options.regularisation as f32 / (EXPECTED_CHANGE.powi(2) * EVIDENCE_IN_A_GAME * data.games as f32);

    let mut adam = Adam { mean: vec![0.0; 2 * terms], square: vec![0.0; 2 * terms], steps: 0 };
    let (mut samples, rng) = (data.training.clone(), &mut seeded(0, format_args!("fit")));
    let mut curve = vec![[model.loss(&weights, &samples), model.loss(&weights, &data.validation)]];
    let (mut best, mut best_loss, mut fruitless) = (weights.clone(), curve[0][1], 0);
    let progress = context.progress("fitting", 0, options.epochs.into());
    while curve.len() <= options.epochs as usize && fruitless < FRUITLESS_PASSES {
        context.check()?;
        samples.shuffle(rng);
        let (rate, mut total) = (options.learning_rate as f32 / 2_f32.powi(fruitless as i32), 0.0);
        // A small set still gets enough steps in a pass to show whether it gains.
        for batch in samples.chunks(BATCH.min(samples.len() / 32 + 1)) {
            let (loss, gradient) = model.gradient(&weights, batch);
            total += loss * batch.len() as f64;
            let drift =
                |i: usize| (weights.as_flattened()[i] - prior.as_flattened()[i]) / f32::powi(freedom[i], 2);
            let steps: Vec<f32> = adam
                .step((0..2 * terms).map(|i| gradient.as_flattened()[i] + stiffness * drift(i)))
                .collect();
            for ((weight, step), freedom) in weights.as_flattened_mut().iter_mut().zip(steps).zip(&freedom) {
                if scope == Scope::Everything || *freedom == MATERIAL_FREEDOM {
                    *weight += rate * freedom * step;
                }
            }
        }
        let held_out = model.loss(&weights, &data.validation);
        curve.push([total / samples.len() as f64, held_out]);
        if held_out < best_loss {
            (best, best_loss) = (weights.clone(), held_out);
        } else {
            fruitless += 1;
        }
        progress.step(&format!("validation loss {best_loss:.5}"));
    }
    Ok(Fitted { values: best[..terms].to_vec(), curve, slope: model.odds.slope })
}

/// Moves each table's average into its piece's material, and makes the pawn worth 100. Neither
/// changes which position is preferred, but the search's margins and exchanges rely on both.
pub fn tidy(mut values: Vec<[f32; 2]>, data: &Dataset, weights: &Weights) -> Vec<[i32; 2]> {
    let mut uses = vec![[0.0_f64; 2]; values.len()];
    for sample in &data.training {
        for feature in data.features(sample)[0] {
            uses[feature.term()][0] += f64::from(feature.count().abs() * sample.phase);
            uses[feature.term()][1] += f64::from(feature.count().abs() * (1.0 - sample.phase));
        }
    }
    let materials = weights.material_terms();
    for (material, table) in
        materials.iter().flat_map(|(material, tables)| tables.iter().map(move |table| (*material, table)))
    {
        for half in 0..2 {
            let total: f64 = table.clone().map(|term| uses[term][half]).sum();
            let weighted: f64 =
                table.clone().map(|term| uses[term][half] * f64::from(values[term][half])).sum();
            let average = (weighted / total.max(1.0)) as f32;
            table.clone().for_each(|term| values[term][half] -= average);
            values[material][half] += average;
        }
    }
    // In a variant without pawns, or with worthless ones, the scale stays near what it was.
    let scale = (200.0 / values[materials[0].0].iter().sum::<f32>().max(1.0)).clamp(0.5, 2.0);
    // These count by their square.
    weights.danger_terms().for_each(|term| values[term] = values[term].map(|weight| weight / scale.sqrt()));
    values.iter().map(|pair| pair.map(|weight| (scale * weight).round() as i32)).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;
    use symchess_core::{Position, Variant};

    use super::*;
    use crate::learn::target::logistic;

    /// Positions of random games, with results drawn as if `truth` were the whole truth.
    fn synthetic(truth: &Weights, games: usize) -> (Dataset, Vec<Position>) {
        let (mut data, mut positions, rng) =
            (Dataset::default(), Vec::new(), &mut seeded(3, format_args!("test")));
        data.games = 20 * games;
        for game in 0..games {
            let mut position = truth.variant().start();
            for ply in 0..200 {
                let Some(&mv) = position.legal_moves().choose(rng) else { break };
                position.play(mv).unwrap();
                if ply % 10 == 0 {
                    let (trace, chance) =
                        (truth.trace(&position), logistic(truth.evaluate(&position) as f32 / 400.0));
                    let wins = (0..50).filter(|_| rng.random::<f32>() < chance).count();
                    data.add(&trace, None, wins as f32 / 50.0, game % 10 == 0);
                    positions.extend((game % 10 != 0).then(|| position.clone()));
                }
            }
        }
        (data, positions)
    }

    #[test]
    fn the_packed_score_equals_the_engines() {
        let weights = Weights::starting(&Variant::builtin("russian").unwrap());
        let (data, positions) = synthetic(&weights, 30);
        let (model, values) = (Model { data: &data, odds: Odds::by_results(0.0) }, vector(&weights.values()));
        for (sample, position) in data.training.iter().zip(&positions) {
            assert!(
                (model.evaluate(&values, sample).0 - weights.evaluate(position) as f32).abs() <= 2.0,
                "{position:?}"
            );
        }
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let russian = Variant::builtin("russian").unwrap();
        let (data, _) = synthetic(&Weights::material(&russian), 20);
        let model = Model { data: &data, odds: Odds::by_results(1.0 / 300.0) };
        let weights = vector(&Weights::untuned(&russian).values());
        let (_, gradient) = model.gradient(&weights, &data.training);
        let steep: Vec<usize> =
            (0..2 * gradient.len()).filter(|&i| gradient.as_flattened()[i].abs() > 1e-5).collect();
        assert!(
            steep.len() > 50
                && Weights::untuned(&russian).danger_terms().any(|term| steep.contains(&(2 * term)))
        );
        for index in steep {
            let loss_at = |change: f32| {
                let mut moved = weights.clone();
                moved.as_flattened_mut()[index] += change;
                model.loss(&moved, &data.training)
            };
            let (expected, found) =
                ((loss_at(1.0) - loss_at(-1.0)) / 2.0, f64::from(gradient.as_flattened()[index]));
            assert!((found / expected - 1.0).abs() < 0.02, "{found} against {expected} for weight {index}");
        }
    }

    #[test]
    fn known_weights_are_recovered() {
        let truth = Weights::material(&Variant::builtin("chess").unwrap());
        let (mut data, _) = synthetic(&truth, 1000);
        let mut flat = truth.values();
        truth.material_terms().iter().skip(1).for_each(|(term, _)| flat[*term] = [300, 300]);
        let wrong = truth.with_values(&flat, "flat");
        let fitted = fit(
            &data,
            &wrong,
            &wrong,
            &FitOptions { epochs: 25, ..FitOptions::DEFAULT },
            Scope::Everything,
            &Context::default(),
        )
        .unwrap();
        let found = truth.with_values(&tidy(fitted.values, &data, &truth), "fitted");
        for letter in "NBRQ".chars() {
            let ratio =
                f64::from(found.piece_value(letter).unwrap()) / f64::from(truth.piece_value(letter).unwrap());
            assert!((ratio - 1.0).abs() < 0.08, "{letter} is {ratio} of the truth");
        }
        let mut refit = |start| {
            crate::learn::tune::material::refit(&mut data, start, &FitOptions::DEFAULT, &Context::default())
                .unwrap()
        };
        assert!(refit(&truth).is_none());
        let refitted = refit(&wrong).unwrap();
        assert!(refitted.piece_value('Q').unwrap() > 2 * refitted.piece_value('N').unwrap());
    }
}
