//! Turning one variant's games into positions to learn from.

use std::collections::BTreeSet;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Variant};
use symchess_search::Weights;
use symchess_search::training::{Encoder, Inputs, PlainEvaluator, Prior, Style, choice};

use super::Training;
use super::model::steady_slope;
use super::samples::{Chunk, Decoder, Encoded, Label, Scratch};
use super::student::Student;
use crate::error::Result;
use crate::learn::target::{self, Odds, SLOPE_POSITIONS, fit_slope, for_each_lesson};
use crate::seed::seeded;
use crate::settings::TrainOptions;
use crate::store::record::Record;
use crate::store::sources::Sources;

const VALIDATION_SHARE: f64 = 0.05;
/// Past this many held-out positions, a tenth of that share is enough.
const AMPLE_VALIDATION: usize = 100_000;
pub const FEWEST_POSITIONS: usize = 100;
/// One position in this many helps to turn centipawns into chances.
const CALIBRATION_STRIDE: usize = 8;
/// The move prior learns from one position in this many, since it has few weights and its positions are large.
const CHOICE_STRIDE: usize = 3;
/// Past this score, or this many plies without progress, a search's choice says little about the move.
const MAX_CHOICE_SCORE: u16 = 700;
const MAX_CHOICE_CLOCK: u16 = 30;

/// The usual log odds of a centipawn in a general network.
const GENERAL_SLOPE: f32 = 1.0 / 220.0;
/// How much better a network tells results than the untuned weights do.
const SHARPER: f32 = 1.2;

/// How large a network's centipawns are to be.
#[derive(Clone, Copy)]
pub enum Scale {
    OfStart,
    /// Alike in all variants, so that they can share weights.
    General,
}

impl Scale {
    /// The log odds of a centipawn, given the `steady` ones of the judge.
    fn slope(self, variant: &Variant, steady: f32) -> f32 {
        let style = Style::of(variant.rules());
        match self {
            Scale::OfStart => steady,
            Scale::General if style.sheds_material || style.last_move_wins => GENERAL_SLOPE,
            // In a slow game a lead wins less often. At the usual slope, a rook would shrink to two pawns.
            Scale::General => GENERAL_SLOPE.min(SHARPER * steady),
        }
    }
}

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
    /// The same two for the move prior.
    pub choices: Split,
    pub held_out_choices: Split,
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
    choices: Encoded,
    /// An evaluation, the outlook and the result, for some of its positions.
    points: Vec<(f32, Option<i16>, f32)>,
}

struct Reader<'a> {
    encoder: Encoder<'a>,
    /// The start, if a move prior fits its rules.
    chooser: Option<&'a Weights>,
    /// What sets the size of a centipawn, which the search's margins depend on.
    judge: PlainEvaluator<'a>,
    options: &'a TrainOptions,
    seed: u64,
}

impl Reader<'_> {
    fn lessons(&self, identity: u64, record: &Record) -> Option<Lessons> {
        let rng = &mut seeded(self.seed, format_args!("game {identity}"));
        let draw = Some(rng.random::<f64>() / self.options.sample).filter(|&draw| draw < 1.0)?;
        let (positions, choices) = Default::default();
        let (mut lessons, inputs) =
            (Lessons { draw, positions, choices, points: Vec::new() }, &mut Inputs::default());
        let (result, mut count) = (target::result(record), rng.random_range(0..CALIBRATION_STRIDE));
        for_each_lesson(record, self.options.horizon, |ply, outlook| {
            let turn = ply.position.turn();
            if count % CALIBRATION_STRIDE == 0 {
                let eval = self.judge.evaluate(ply.position, inputs);
                lessons.points.push((eval as f32, outlook, result));
            }
            if count % CHOICE_STRIDE == 0
                && ply.is_chosen
                && ply.info.score.unsigned_abs() <= MAX_CHOICE_SCORE
                && ply.position.halfmove_clock() <= MAX_CHOICE_CLOCK
                && let Some(weights) = self.chooser
            {
                let last = record.game.moves()[..ply.index].last().copied();
                let moves = choice(weights, ply.position, last, ply.mv);
                if moves.len() > 1 {
                    lessons.choices.add_choice(&moves);
                }
            }
            count += 1;
            let half_points = (2.0 * if turn == Color::White { result } else { 1.0 - result }) as u8;
            let outlook = outlook.map(|score| turn.sign() as i16 * score);
            self.encoder.encode(ply.position, inputs);
            lessons.positions.add(inputs, Label { outlook, half_points });
        });
        Some(lessons)
    }
}

impl Dataset {
    pub fn positions(&self) -> usize {
        self.training.positions + self.validation.positions
    }

    /// The seed decides which games are used, and which of those validate.
    pub fn load(
        &Training { options, seed, context, .. }: &Training,
        sources: &Sources,
        student: &Student,
        scale: Scale,
        scratch: &mut Scratch,
    ) -> Result<Dataset> {
        let untrained = student.untrained();
        let judge = match scale {
            Scale::OfStart => student.start.clone(),
            Scale::General => Weights::untuned(untrained.variant()),
        };
        let reader = Reader {
            encoder: Encoder::new(&untrained).expect("a student has a network"),
            chooser: Prior::fits(untrained.variant().rules()).then_some(&untrained),
            judge: PlainEvaluator::new(&judge),
            options,
            seed,
        };
        let (mut training, mut validation, mut games) = (Split::default(), Split::default(), 0_usize);
        let (mut choices, mut held_out_choices) = (Split::default(), Split::default());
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
                if validates { &mut held_out_choices } else { &mut choices }.add(
                    lessons.choices,
                    scratch,
                    rng,
                )?;
                if validates { &mut validation } else { &mut training }.add(lessons.positions, scratch, rng)
            },
        )?;
        for split in [&mut training, &mut validation, &mut choices, &mut held_out_choices] {
            split.finish(scratch, rng)?;
        }

        let by_score = points.iter().filter_map(|&(_, outlook, result)| Some((f32::from(outlook?), result)));
        let mut odds = Odds {
            slope: 0.0,
            score_slope: fit_slope(&Vec::from_iter(by_score)),
            result_weight: options.result_weight as f32,
        };
        let targets = points.iter().map(|&(eval, outlook, result)| (eval, odds.target(outlook, result)));
        odds.slope = scale.slope(judge.variant(), steady_slope(&Vec::from_iter(targets)));
        let decoder = Decoder::new(student.prior.shape, odds);
        Ok(Dataset {
            training,
            validation,
            choices,
            held_out_choices,
            decoder,
            games,
            budgets: sources.budgets(),
        })
    }
}
