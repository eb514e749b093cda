//! Turning one variant's games into positions to learn from.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Position};
use symchess_search::training::{Encoder, Inputs, PlainEvaluator, RandomPlayer};

use super::samples::{Chunk, Decoder, Encoded, Label, Scratch};
use super::student::Student;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::learn::target::{self, MAX_SCORE, Odds, SLOPE_POSITIONS, fit_slope, for_each_lesson};
use crate::seed::seeded;
use crate::settings::TrainOptions;
use crate::store::record::Record;
use crate::store::sources::Sources;

const VALIDATION_SHARE: f64 = 0.05;
/// Past this many held-out positions, a tenth of that share is enough.
const AMPLE_VALIDATION: usize = 100_000;
const FEWEST_POSITIONS: usize = 100;
/// One position in this many helps to turn centipawns into chances.
const CALIBRATION_STRIDE: usize = 8;

/// The positions that are trained on, or those that are held out.
#[derive(Default)]
pub struct Split {
    pub chunks: Vec<Chunk>,
    pub positions: usize,
    window: Encoded,
}

impl Split {
    fn add(&mut self, game: Encoded, scratch: &mut Scratch, rng: &mut ChaCha8Rng) -> Result<()> {
        self.positions += game.len();
        self.window.append(game);
        if self.window.is_full() { scratch.write(&mut self.window, rng, &mut self.chunks) } else { Ok(()) }
    }

    fn finish(&mut self, scratch: &mut Scratch, rng: &mut ChaCha8Rng) -> Result<()> {
        scratch.write(&mut std::mem::take(&mut self.window), rng, &mut self.chunks)
    }
}

pub struct Dataset {
    pub training: Split,
    pub validation: Split,
    pub decoder: Decoder,
    pub games: usize,
    /// The nodes a move of those games.
    pub budgets: BTreeSet<u64>,
}

/// What one game teaches.
struct Lessons {
    /// From 0 to 1, for choosing its split.
    draw: f64,
    positions: Encoded,
    /// An evaluation, the outlook and the result, for some of its positions.
    points: Vec<(f32, Option<i16>, f32)>,
}

struct Reader<'a> {
    encoder: Encoder<'a>,
    /// The teacher if there is one, or else the start. Its centipawns are kept, since the search's margins expect them.
    judge: PlainEvaluator<'a>,
    /// For going on from a game's positions, where there is a teacher to ask.
    wanderer: Option<RandomPlayer>,
    options: &'a TrainOptions,
    seed: u64,
    walk: usize,
}

impl Reader<'_> {
    fn lessons(&self, identity: u64, record: &Record) -> Option<Lessons> {
        let rng = &mut seeded(self.seed, format_args!("game {identity}"));
        let draw = Some(rng.random::<f64>() / self.options.sample).filter(|&draw| draw < 1.0)?;
        let (mut lessons, inputs) =
            (Lessons { draw, positions: Encoded::default(), points: Vec::new() }, &mut Inputs::default());
        let (result, mut count) = (target::result(record), rng.random_range(0..CALIBRATION_STRIDE));
        let mut add = |position: &Position, outlook: Option<i16>, ply, inputs: &mut Inputs| {
            let turn = position.turn();
            let half_points = (2.0 * if turn == Color::White { result } else { 1.0 - result }) as u8;
            self.encoder.encode(position.board(), inputs);
            lessons.positions.add(
                inputs,
                Label { outlook: outlook.map(|score| turn.sign() as i16 * score), half_points, ply },
            );
        };
        for_each_lesson(record, self.options.horizon, |ply, outlook| {
            if count % CALIBRATION_STRIDE == 0 {
                lessons.points.push((
                    self.judge.evaluate(ply.position.board(), inputs) as f32,
                    outlook,
                    result,
                ));
            }
            count += 1;
            let Some(wanderer) = &self.wanderer else { return add(ply.position, outlook, ply.index, inputs) };
            wanderer.walk(
                ply.position.clone(),
                self.walk,
                &mut |choices| rng.random_range(0..choices),
                &mut |position| {
                    let score = self.judge.evaluate(position.board(), inputs);
                    if score.unsigned_abs() <= MAX_SCORE.into() {
                        add(position, Some(score as i16), ply.index, inputs);
                    }
                },
            );
        });
        Some(lessons)
    }
}

impl Dataset {
    /// The seed decides which games are used, and which of those validate.
    pub fn load(
        sources: &Sources,
        student: &Student,
        options: &TrainOptions,
        seed: u64,
        scratch: &mut Scratch,
        context: &Context,
    ) -> Result<Dataset> {
        let untrained = student.untrained();
        let reader = Reader {
            encoder: Encoder::new(&untrained).expect("a student has a network"),
            judge: PlainEvaluator::new(student.teacher.as_ref().unwrap_or(&student.start)),
            wanderer: student.teacher.as_ref().map(RandomPlayer::new),
            options,
            seed,
            walk: super::knob("WALK", 8.0) as usize,
        };
        let (mut training, mut validation, mut games) = (Split::default(), Split::default(), 0_usize);
        let (rng, mut points, mut stride) = (&mut seeded(seed, format_args!("shuffle")), Vec::new(), 1);
        sources.study_games(
            context,
            |identity, record| reader.lessons(identity, record),
            |_, _, lessons| {
                let Some(lessons) = lessons else { return Ok(()) };
                let share =
                    VALIDATION_SHARE / if validation.positions < AMPLE_VALIDATION { 1.0 } else { 10.0 };
                // The first always validates, so that a few games are enough for a trial.
                let validates = lessons.draw < share || validation.positions < FEWEST_POSITIONS;
                if games.is_multiple_of(stride) {
                    points.extend(lessons.points);
                }
                if points.len() >= 2 * SLOPE_POSITIONS {
                    (points, stride) = (points.iter().copied().step_by(2).collect(), 2 * stride);
                }
                games += 1;
                if validates { &mut validation } else { &mut training }.add(lessons.positions, scratch, rng)
            },
        )?;
        ensure!(
            training.positions >= FEWEST_POSITIONS,
            Data,
            "too little data: {games} games give {} quiet positions, and training and validation each need \
             {FEWEST_POSITIONS}",
            training.positions + validation.positions
        );
        training.finish(scratch, rng)?;
        validation.finish(scratch, rng)?;

        let slope = fit_slope(&Vec::from_iter(points.iter().map(|&(eval, _, result)| (eval, result))));
        let by_score = points.iter().filter_map(|&(_, outlook, result)| Some((f32::from(outlook?), result)));
        let odds = match student.teacher {
            Some(_) => Odds { slope, score_slope: slope, result_weight: 0.0 },
            None => Odds {
                slope,
                score_slope: fit_slope(&Vec::from_iter(by_score)),
                result_weight: options.result_weight as f32,
            },
        };
        let decoder = Decoder::new(student.prior.shape, odds);
        Ok(Dataset { training, validation, decoder, games, budgets: sources.budgets() })
    }
}
