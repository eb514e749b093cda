//! Quiet positions as coefficients of the evaluation, packed small.

use anyhow::{Result, ensure};
use rayon::prelude::*;
use symchess_core::Color;
use symchess_search::{Trace, Weights};

use crate::interrupt;
use crate::run::is_validation;
use crate::run::record::Record;
use crate::sources::Sources;

/// A position that a search scores beyond this teaches nothing about small differences.
const LARGEST_SCORE: u16 = 2000;
const GAMES_AT_ONCE: usize = 256;
const FEWEST_POSITIONS: usize = 100;

/// A term in the high 12 bits, and a count from -8 to 7 in the low 4.
#[derive(Clone, Copy)]
pub struct Feature(u16);

impl Feature {
    #[inline]
    pub fn term(self) -> usize {
        usize::from(self.0 >> 4)
    }

    #[inline]
    pub fn count(self) -> f32 {
        f32::from((self.0 << 12) as i16 >> 12)
    }
}

#[derive(Clone, Copy)]
pub struct Sample {
    first: usize,
    len: u16,
    /// The search's score for White, if there was a search.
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
    pub fn load(sources: &Sources, weights: &Weights) -> Result<Dataset> {
        let (mut data, mut games) = (Dataset::default(), Vec::new());
        sources.for_each_game(|number, record| {
            games.push((number, record));
            if games.len() == GAMES_AT_ONCE {
                data.add_games(&std::mem::take(&mut games), weights);
            }
            interrupt::check()
        })?;
        data.add_games(&games, weights);
        ensure!(
            data.training.len().min(data.validation.len()) >= FEWEST_POSITIONS,
            "too little data: {} games give {} quiet positions to fit and {} to validate on, and each needs \
             {FEWEST_POSITIONS}; every tenth game validates",
            data.games,
            data.training.len(),
            data.validation.len()
        );
        Ok(data)
    }

    fn add_games(&mut self, games: &[(u32, Record)], weights: &Weights) {
        let traces = |(_, record): &(u32, Record)| {
            let (mut traces, has_scores) =
                (Vec::new(), record.thoughts.iter().any(|thought| thought.depth > 0));
            record.for_each_ply(|ply| {
                // Where there are scores, a move without one was a random or a book move.
                let searched = ply.thought.depth > 0;
                if ply.is_quiet()
                    && searched == has_scores
                    && ply.thought.score.unsigned_abs() <= LARGEST_SCORE
                {
                    traces.push((weights.trace(ply.position), searched.then_some(ply.thought.score)));
                }
            });
            traces
        };
        for ((number, record), traces) in games.iter().zip(games.par_iter().map(traces).collect::<Vec<_>>()) {
            let result = record.result.score(Color::White).unwrap_or(0.5) as f32;
            traces.iter().for_each(|(trace, score)| self.add(trace, *score, result, is_validation(*number)));
        }
        self.games += games.len();
    }

    pub fn add(&mut self, trace: &Trace, score: Option<i16>, result: f32, validates: bool) {
        let Trace { phase, scales, offset, .. } = *trace;
        let first = self.features.len();
        for &(term, mut count) in &trace.counts {
            while count != 0 {
                let part = count.clamp(-8, 7);
                self.features.push(Feature(term << 4 | (part & 15) as u16));
                count -= part;
            }
        }
        let sample =
            Sample { first, len: (self.features.len() - first) as u16, score, phase, scales, offset, result };
        if validates { &mut self.validation } else { &mut self.training }.push(sample);
    }

    #[inline]
    pub fn features(&self, sample: &Sample) -> &[Feature] {
        &self.features[sample.first..][..sample.len.into()]
    }

    pub fn len(&self) -> usize {
        self.training.len() + self.validation.len()
    }

    /// With the shuffled copy of the samples that a fit makes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.features[..]) + 2 * self.len() * size_of::<Sample>()
    }
}
