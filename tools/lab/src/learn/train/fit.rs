//! The passes over the positions.

use std::f32::consts::PI;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use symchess_trainer::{Batch, Pace};

use super::dataset::Dataset;
use super::model::Model;
use super::samples::{Chunk, Scratch};
use crate::context::Context;
use crate::error::Result;
use crate::settings::TrainOptions;

const SMALL_BATCH: usize = 4096;
const LARGE_BATCH: usize = 16_384;
/// The rate grows over these steps, since full steps at once would wreck a trained network.
const WARM_UP_STEPS: f32 = 200.0;
const MAX_DECAY: f32 = 0.02;
/// Adam's damping for a small batch. The slopes of a larger one are smaller.
const DAMPING: f32 = 1e-6;

/// The training and validation loss after each pass, from before the first.
pub type Curve = Vec<[f64; 2]>;
/// A student, and some of its positions.
type Lesson = (usize, Vec<Chunk>);

/// Cuts `chunks` into batches of about `size` positions each.
pub fn batches(student: usize, chunks: &[Chunk], size: usize) -> Vec<Lesson> {
    let positions: usize = chunks.iter().map(|chunk| chunk.positions as usize).sum();
    let count = positions.div_ceil(size).min(chunks.len());
    let edge = |batch: usize| batch * chunks.len() / count;
    (0..count).map(|batch| (student, chunks[edge(batch)..edge(batch + 1)].into())).collect()
}

pub fn mean_curve(curves: &[Curve]) -> Curve {
    let mean = |pass: usize, part: usize| {
        curves.iter().map(|curve| curve[pass][part]).sum::<f64>() / curves.len() as f64
    };
    (0..curves[0].len()).map(|pass| [mean(pass, 0), mean(pass, 1)]).collect()
}

/// The first with the least validation loss. 0 is the start.
pub fn best_pass(curve: &Curve) -> usize {
    (0..curve.len()).min_by(|&one, &other| curve[one][1].total_cmp(&curve[other][1])).unwrap_or(0)
}

pub struct Trainer<'a> {
    pub model: Model<'a>,
    pub data: &'a [Dataset],
    pub scratch: Scratch,
    pub context: &'a Context,
}

impl Trainer<'_> {
    /// Each student's mean loss over `lessons`. It takes a step after each one that `pace` gives a pace for.
    fn pass(
        &mut self,
        lessons: &[Lesson],
        number: usize,
        pace: &mut (dyn FnMut() -> Option<Pace> + Send),
    ) -> Result<Vec<f64>> {
        let Trainer { model, data, scratch, context } = self;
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
        Ok(totals.into_iter().map(|(loss, positions)| loss / positions.max(1) as f64).collect())
    }

    fn mean_losses(&mut self, chunks: fn(&Dataset) -> Vec<Chunk>) -> Result<Vec<f64>> {
        let each = self.data.iter().enumerate();
        let lessons = each.flat_map(|(student, data)| batches(student, &chunks(data), LARGE_BATCH));
        self.pass(&Vec::from_iter(lessons), 0, &mut || None)
    }

    /// The priors' training and validation losses, without the random weights that wake new units.
    fn first_losses(&mut self) -> Result<Vec<[f64; 2]>> {
        let woken = Vec::from_iter(self.model.units.iter_mut().map(|units| units.rest()));
        let training = self.mean_losses(|Dataset { training, validation, .. }| {
            let stride = training.chunks.len() / validation.chunks.len().max(1) + 1;
            training.chunks.iter().copied().step_by(stride).collect()
        })?;
        let validation = self.mean_losses(|data| data.validation.chunks.clone())?;
        self.model.units.iter_mut().zip(woken).for_each(|(units, factors)| units.factors = factors);
        Ok(training.into_iter().zip(validation).map(Into::into).collect())
    }

    /// Returns each student's loss curve, and calls `keep` after each pass that is the best so far for all together.
    pub fn fit(
        mut self,
        options: &TrainOptions,
        rng: &mut ChaCha8Rng,
        keep: &mut dyn FnMut(&mut Model),
    ) -> Result<Vec<Curve>> {
        let Trainer { data, context, .. } = self;
        let positions: usize = data.iter().map(|data| data.training.positions).sum();
        // A small set still gets enough steps in a pass to gain.
        let size = (positions / 2000).clamp(SMALL_BATCH, LARGE_BATCH).min(positions / data.len() / 16 + 1);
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
            damping: DAMPING * (SMALL_BATCH as f32 / size.max(SMALL_BATCH) as f32).sqrt(),
        };

        let mut curves = Vec::from_iter(self.first_losses()?.into_iter().map(|losses| vec![losses]));
        let (progress, mut step) = (context.progress("training", 0, steps), 0.0_f64);
        for number in 0..options.epochs as usize {
            let detail = format!("validation loss {:.5}", mean_curve(&curves)[number][1]);
            let training = self.pass(&shuffled(), number, &mut || {
                let cooling = (1.0 + libm::cosf(PI * (step / steps as f64) as f32)) / 2.0;
                step += 1.0;
                progress.step(&detail);
                let share = cooling * (step as f32 / WARM_UP_STEPS.min(steps as f32 / 8.0)).min(1.0);
                Some(Pace { rate: share * full.rate, decay: share * full.decay, ..full })
            })?;
            let validation = self.mean_losses(|data| data.validation.chunks.clone())?;
            for (curve, losses) in curves.iter_mut().zip(training.into_iter().zip(validation)) {
                curve.push(losses.into());
            }
            if best_pass(&mean_curve(&curves)) == number + 1 {
                keep(&mut self.model);
            }
        }
        Ok(curves)
    }
}
