//! Quiet positions as coefficients of the evaluation, packed small.

use rayon::prelude::*;
use symchess_search::training::MAX_TERMS;
use symchess_search::{Trace, Weights};

use crate::context::Context;
use crate::error::{Result, ensure};
use crate::learn::target::{self, for_each_lesson};
use crate::store::is_validation;
use crate::store::record::{Ply, Record};
use crate::store::sources::Sources;

const GAMES_AT_ONCE: usize = 256;
const FEWEST_POSITIONS: usize = 100;

/// A term, and how often it counts.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub struct Feature(u16, i8);

impl Feature {
    #[inline]
    pub fn term(self) -> usize {
        usize::from(self.0) % MAX_TERMS
    }

    #[inline]
    pub fn count(self) -> f32 {
        self.1.into()
    }
}

#[derive(Clone, Copy)]
pub struct Sample {
    first: usize,
    /// How many features it has that count for the lead, for White's attack on the king, and for Black's.
    lengths: (u16, u8, u8),
    /// The outlook for White, if there was a search.
    pub score: Option<i16>,
    pub phase: f32,
    pub scales: [f32; 2],
    pub offset: f32,
    /// 1, 0.5 or 0 for White.
    pub result: f32,
}

#[derive(Default)]
pub struct Dataset {
    features: Vec<Feature>,
    pub training: Vec<Sample>,
    pub validation: Vec<Sample>,
    pub games: usize,
}

impl Dataset {
    pub fn load(sources: &Sources, weights: &Weights, horizon: u32, context: &Context) -> Result<Dataset> {
        let (mut data, mut games) = (Dataset::default(), Vec::new());
        sources.for_each_game(context, |number, record| {
            games.push((number, record));
            if games.len() == GAMES_AT_ONCE {
                data.add_games(&std::mem::take(&mut games), weights, horizon);
            }
            Ok(())
        })?;
        data.add_games(&games, weights, horizon);
        ensure!(
            data.training.len().min(data.validation.len()) >= FEWEST_POSITIONS,
            Data,
            "too little data: {} games give {} quiet positions to fit and {} to validate on, and each needs \
             {FEWEST_POSITIONS}; every tenth game validates",
            data.games,
            data.training.len(),
            data.validation.len()
        );
        Ok(data)
    }

    fn add_games(&mut self, games: &[(u32, Record)], weights: &Weights, horizon: u32) {
        let traces = |(_, record): &(u32, Record)| {
            let mut traces = Vec::new();
            for_each_lesson(record, horizon, |&Ply { position, .. }, outlook| {
                traces.push((weights.trace(position), outlook))
            });
            traces
        };
        for ((number, record), traces) in games.iter().zip(games.par_iter().map(traces).collect::<Vec<_>>()) {
            let result = target::result(record);
            traces.iter().for_each(|(trace, score)| self.add(trace, *score, result, is_validation(*number)));
        }
        self.games += games.len();
    }

    pub fn add(&mut self, trace: &Trace, score: Option<i16>, result: f32, validates: bool) {
        let Trace { phase, scales, offset, .. } = *trace;
        let first = self.features.len();
        let lengths = (
            self.pack(&trace.counts) as u16,
            self.pack(&trace.king_danger[0]) as u8,
            self.pack(&trace.king_danger[1]) as u8,
        );
        let sample = Sample { first, lengths, score, phase, scales, offset, result };
        if validates { &mut self.validation } else { &mut self.training }.push(sample);
    }

    /// Returns how many features the counts took.
    fn pack(&mut self, counts: &[(u16, i32)]) -> usize {
        let before = self.features.len();
        for &(term, mut count) in counts {
            while count != 0 {
                let part = count.clamp(-8, 7);
                self.features.push(Feature(term, part as i8));
                count -= part;
            }
        }
        self.features.len() - before
    }

    /// Those of the lead, of White's attack on the king and of Black's.
    #[inline]
    pub fn features(&self, sample: &Sample) -> [&[Feature]; 3] {
        let (lead, rest) = self.features[sample.first..].split_at(sample.lengths.0.into());
        let (white, rest) = rest.split_at(sample.lengths.1.into());
        [lead, white, &rest[..sample.lengths.2.into()]]
    }

    pub fn len(&self) -> usize {
        self.training.len() + self.validation.len()
    }

    /// With the shuffled copy of the samples that a fit makes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.features[..]) + 2 * self.len() * size_of::<Sample>()
    }
}
