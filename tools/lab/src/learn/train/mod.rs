//! Training networks on games. Several variants may learn together, each from all the games.

mod adam;
mod dataset;
mod direct;
mod factors;
mod model;
mod samples;
mod student;
#[cfg(test)]
mod tests;
mod units;

use std::f32::consts::PI;
use std::path::Path;
use std::time::Instant;

use adam::Pace;
use dataset::Dataset;
use model::Model;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use samples::{Batch, Chunk, Scratch};
pub use student::Student;

use super::fitted::Fit;
use crate::context::Context;
use crate::error::Result;
use crate::seed::seeded;
use crate::settings::TrainOptions;
use crate::store::sources::Sources;

const SMALL_BATCH: usize = 4096;
const LARGE_BATCH: usize = 16_384;
/// The rate grows over these steps, since full steps at once would wreck a trained network.
const WARM_UP_STEPS: f32 = 200.0;
const MAX_DECAY: f32 = 0.02;
/// Adam's damping for a small batch. The slopes of a larger one are smaller.
const DAMPING: f32 = 1e-6;

fn knob(name: &str, default: f32) -> f32 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Trains on the current thread pool. Each student has its games in `sources`. `folder` holds them meanwhile.
pub fn train(
    mut students: Vec<Student>,
    sources: &[Sources],
    options: &TrainOptions,
    seed: u64,
    folder: &Path,
    context: &Context,
) -> Result<Vec<Fit>> {
    let width = students.iter().map(|student| student.prior.width).max().unwrap_or(0);
    students.iter_mut().for_each(|student| student.widen(width));
    let mut scratch = Scratch::new(folder)?;
    let load = |(sources, student)| Dataset::load(sources, student, options, seed, &mut scratch, context);
    let data = sources.iter().zip(&students).map(load).collect::<Result<Vec<_>>>()?;
    let rng = &mut seeded(seed, format_args!("training"));
    Trainer { model: Model::new(&students, rng), students: &students, data: &data, scratch, context }
        .fit(options, rng)
}

/// A student, and some of its positions.
type Lesson = (usize, Vec<Chunk>);

/// Cuts `chunks` into batches of about `size` positions each.
fn batches(student: usize, chunks: &[Chunk], size: usize) -> Vec<Lesson> {
    let positions: usize = chunks.iter().map(|chunk| chunk.positions as usize).sum();
    let count = positions.div_ceil(size).min(chunks.len());
    let edge = |batch: usize| batch * chunks.len() / count;
    (0..count).map(|batch| (student, chunks[edge(batch)..edge(batch + 1)].into())).collect()
}

struct Trainer<'a> {
    model: Model<'a>,
    students: &'a [Student],
    data: &'a [Dataset],
    scratch: Scratch,
    context: &'a Context,
}

impl Trainer<'_> {
    /// Each student's mean loss over `lessons`. It takes a step after each one that `pace` gives a pace for.
    fn pass(
        &mut self,
        lessons: &[Lesson],
        number: usize,
        pace: &mut (dyn FnMut() -> Option<Pace> + Send),
    ) -> Result<Vec<f64>> {
        let Trainer { model, data, scratch, context, .. } = self;
        let mut read = |lesson: Option<&Lesson>, batch: &mut Batch| {
            lesson.map_or(Ok(()), |(student, chunks)| {
                scratch.read(chunks, &data[*student].decoder, number, batch)
            })
        };
        let (mut batch, mut next, mut totals) =
            (Batch::default(), Batch::default(), vec![(0.0, 0); data.len()]);
        read(lessons.first(), &mut batch)?;
        for (place, &(student, _)) in lessons.iter().enumerate() {
            context.check()?;
            let learn = || {
                let (loss, pulls) = model.loss(student, &batch, data[student].decoder.odds.slope);
                if let Some(pace) = pace() {
                    model.step(student, &batch, &pulls, pace);
                }
                totals[student] = (totals[student].0 + loss, totals[student].1 + batch.cases.len());
            };
            rayon::join(learn, || read(lessons.get(place + 1), &mut next)).1?;
            std::mem::swap(&mut batch, &mut next);
        }
        Ok(totals.into_iter().map(|(loss, positions)| loss / positions as f64).collect())
    }

    fn mean_losses(&mut self, chunks: impl Fn(&Dataset) -> Vec<Chunk>) -> Result<Vec<f64>> {
        let lessons = self
            .data
            .iter()
            .enumerate()
            .flat_map(|(student, data)| batches(student, &chunks(data), LARGE_BATCH));
        self.pass(&Vec::from_iter(lessons), 0, &mut || None)
    }

    fn fit(mut self, options: &TrainOptions, rng: &mut ChaCha8Rng) -> Result<Vec<Fit>> {
        let Trainer { students, data, context, .. } = self;
        let positions: usize = data.iter().map(|data| data.training.positions).sum();
        // A small set still gets enough steps in a pass to gain.
        let size = (positions / 2000).clamp(SMALL_BATCH, LARGE_BATCH).min(positions / 16 + 1);
        let size = knob("BATCH", size as f32) as usize;
        let mut shuffled = || {
            let mut lessons = Vec::new();
            for (student, data) in data.iter().enumerate() {
                let mut chunks = data.training.chunks.clone();
                chunks.shuffle(rng);
                lessons.extend(batches(student, &chunks, size));
            }
            lessons.shuffle(rng);
            lessons
        };
        let steps_in_a_pass = shuffled().len();
        let steps = u64::from(options.epochs) * steps_in_a_pass as u64;
        let full = Pace {
            rate: options.learning_rate as f32,
            // So more games weaken it, as they would a prior.
            decay: (options.weight_decay as f32 / steps_in_a_pass as f32).min(MAX_DECAY),
            damping: knob("DAMPING", DAMPING) * (SMALL_BATCH as f32 / size.max(SMALL_BATCH) as f32).sqrt(),
        };

        // The priors are judged without the random weights that wake new units.
        let woken = Vec::from_iter(self.model.units.iter_mut().map(|units| units.rest()));
        let held_out = |data: &Dataset| data.validation.chunks.clone();
        let as_many = |data: &Dataset| {
            data.training
                .chunks
                .iter()
                .copied()
                .step_by(data.training.chunks.len() / data.validation.chunks.len() + 1)
                .collect()
        };
        let first = self.mean_losses(as_many)?.into_iter().zip(self.mean_losses(held_out)?);
        let mut curves = Vec::from_iter(first.map(|(training, validation)| vec![[training, validation]]));
        self.model.units.iter_mut().zip(woken).for_each(|(units, factors)| units.factors = factors);
        let mut best = Vec::from_iter(
            students.iter().zip(&curves).map(|(student, curve)| (student.prior.clone(), curve[0][1])),
        );

        let (progress, started, mut step) = (context.progress("training", 0, steps), Instant::now(), 0.0_f64);
        for number in 0..options.epochs as usize {
            let detail = format!("validation loss {:.5}", best[0].1);
            let training = self.pass(&shuffled(), number, &mut || {
                let cooling = (1.0 + (PI * (step / steps as f64) as f32).cos()) / 2.0;
                step += 1.0;
                progress.step(&detail);
                let share = cooling * (step as f32 / WARM_UP_STEPS.min(steps as f32 / 8.0)).min(1.0);
                Some(Pace { rate: share * full.rate, decay: share * full.decay, ..full })
            })?;
            for (student, validation) in self.mean_losses(held_out)?.into_iter().enumerate() {
                curves[student].push([training[student], validation]);
                if validation < best[student].1 {
                    best[student] = (self.model.layers(student), validation);
                }
            }
        }
        let seconds_a_pass = started.elapsed().as_secs_f64() / f64::from(options.epochs);

        let fits = students.iter().zip(data).zip(curves).zip(best).map(|(((student, data), curve), (layers, loss))| {
            let summary = format!(
                "{} positions of {} games; {} passes; validation loss {:.5} -> {loss:.5}; {:.0} centipawns to a unit of log odds",
                data.training.positions + data.validation.positions,
                data.games,
                options.epochs,
                curve[0][1],
                1.0 / data.decoder.odds.slope
            );
            let mut weights = student.with_layers(layers);
            // Without a gain it is no more trained than its start.
            if loss < curve[0][1] {
                weights = weights.with_recipe(&options.recipe(data.games, &data.budgets, &student.start, student.teacher.as_ref()));
            }
            Fit { weights, curve, summary, seconds_a_pass }
        });
        Ok(fits.collect())
    }
}
