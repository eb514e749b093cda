//! Quiet positions, packed. Their inputs would take ten times the memory, and are made anew in each pass.

use std::collections::BTreeSet;

use rand::RngExt;
use symchess_core::{Color, Position};
use symchess_search::training::pack;

use crate::context::Context;
use crate::error::{Result, ensure};
use crate::learn::target::{self, for_each_lesson};
use crate::seed::seeded;
use crate::settings::TrainOptions;
use crate::store::sources::Sources;

const VALIDATION_SHARE: f64 = 0.05;
const FEWEST_POSITIONS: usize = 100;
/// About 10 GB.
const MAX_POSITIONS: usize = 200_000_000;
const NO_OUTLOOK: i16 = i16::MIN;

/// Where a position's bytes begin: its outlook, its result in half points, and its board.
#[derive(Clone, Copy)]
pub struct Sample(usize);

/// For the side to move.
pub struct Lesson<'a> {
    pub board: &'a [u8],
    pub outlook: Option<i16>,
    pub result: f32,
}

#[derive(Default)]
pub struct Boards(Vec<u8>);

impl Boards {
    /// `outlook` and `result` are White's.
    pub fn add(&mut self, position: &Position, outlook: Option<i16>, result: f32) -> Sample {
        let (sample, turn) = (Sample(self.0.len()), position.turn());
        self.0.extend(outlook.map_or(NO_OUTLOOK, |score| turn.sign() as i16 * score).to_le_bytes());
        self.0.push((2.0 * if turn == Color::White { result } else { 1.0 - result }) as u8);
        pack(position, &mut self.0);
        sample
    }

    #[inline(always)]
    pub fn lesson(&self, Sample(first): Sample) -> Lesson<'_> {
        let (label, board) = self.0[first..].split_at(3);
        let outlook = i16::from_le_bytes([label[0], label[1]]);
        Lesson {
            board,
            outlook: (outlook != NO_OUTLOOK).then_some(outlook),
            result: f32::from(label[2]) / 2.0,
        }
    }
}

#[derive(Default)]
pub struct Dataset {
    pub boards: Boards,
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
    pub games: usize,
    /// The nodes a move of those games.
    pub budgets: BTreeSet<u64>,
}

impl Dataset {
    /// The seed decides which games are used, and which of those validate.
    pub fn load(sources: &Sources, options: &TrainOptions, seed: u64, context: &Context) -> Result<Dataset> {
        let mut data = Dataset { budgets: sources.budgets(), ..Dataset::default() };
        let rng = &mut seeded(seed, format_args!("sample of games"));
        sources.for_each_game(context, |_, record| {
            let draw = rng.random::<f64>() / options.sample;
            if draw < 1.0 {
                // The first always validates, so that a few games are enough for a trial.
                let validates = draw < VALIDATION_SHARE || data.validation.len() < FEWEST_POSITIONS;
                let samples = if validates { &mut data.validation } else { &mut data.training };
                for_each_lesson(&record, options.horizon, |position, outlook| {
                    samples.push(data.boards.add(position, outlook, target::result(&record)));
                });
                data.games += 1;
            }
            ensure!(
                data.len() <= MAX_POSITIONS,
                Data,
                "the games hold more than {MAX_POSITIONS} quiet positions; use fewer, or --sample"
            );
            Ok(())
        })?;
        ensure!(
            data.training.len() >= FEWEST_POSITIONS,
            Data,
            "too little data: {} games give {} quiet positions, and training and validation each need \
             {FEWEST_POSITIONS}",
            data.games,
            data.len()
        );
        Ok(data)
    }

    pub fn len(&self) -> usize {
        self.training.len() + self.validation.len()
    }

    pub fn bytes(&self) -> usize {
        self.boards.0.len() + self.len() * size_of::<Sample>()
    }
}
