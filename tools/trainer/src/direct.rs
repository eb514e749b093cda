//! What training adds to the linear weights of a network's terms, past the hidden layer.

use symchess_search::training::{Input, Layers};

use crate::adam::{Adam, Pace};
use crate::batch::Batch;
use crate::factors::{Factors, Wiring, add};
use crate::units::OUTPUT_UNIT;

/// In centipawns.
const MAX_WEIGHT: f32 = 4000.0;

/// Each pair is for the middlegame and the endgame.
pub struct Direct {
    pub factors: Vec<Adam<2>>,
    /// For each position of the batch, what has been learnt adds to the mover's lead. The prior's part is in
    /// the positions' linear leads.
    pub leads: Vec<f32>,
}

impl Direct {
    pub fn new(factors: &Factors) -> Direct {
        Direct { factors: vec![Adam::ZERO; factors.all.len()], leads: Vec::new() }
    }

    /// In centipawns, for each term.
    fn learnt(&self, wiring: &Wiring) -> impl Iterator<Item = [f32; 2]> {
        wiring.of_rows.iter().map(|parts| {
            let mut sum = [0.0; 2];
            for &(factor, times) in parts {
                add(&mut sum, &self.factors[factor as usize].values, times * OUTPUT_UNIT);
            }
            sum
        })
    }

    pub fn quantised(&self, prior: &Layers, wiring: &Wiring) -> Vec<[i16; 2]> {
        let mut pairs = prior.direct.clone();
        for (pair, learnt) in pairs.iter_mut().zip(self.learnt(wiring)) {
            let sum = |half: usize| f32::from(pair[half]) + learnt[half];
            *pair = [0, 1].map(|half| sum(half).clamp(-MAX_WEIGHT, MAX_WEIGHT).round() as i16);
        }
        pairs
    }

    pub fn forward(&mut self, prior: &Layers, wiring: &Wiring, batch: &Batch) {
        let mut weights = vec![[0.0; 2]; prior.shape.row(Input::Term(0))];
        weights.extend(self.learnt(wiring).flat_map(|pair| [pair, pair.map(|weight| -weight)]));
        let leads = batch.cases.iter().map(|case| {
            let mut halves = [0.0; 2];
            for rows in &batch.once[case.once.clone()] {
                add(&mut halves, &weights[usize::from(rows[0])], 1.0);
            }
            for &(rows, times) in &batch.several[case.several.clone()] {
                add(&mut halves, &weights[usize::from(rows[0])], times.into());
            }
            case.phase * halves[0] + (1.0 - case.phase) * halves[1]
        });
        self.leads = if prior.stands_alone() { vec![0.0; batch.cases.len()] } else { leads.collect() };
    }

    /// The slope of the loss by each factor.
    pub fn gradient(&self, prior: &Layers, wiring: &Wiring, batch: &Batch, pulls: &[f32]) -> Vec<[f32; 2]> {
        let mut by_rows = vec![[0.0; 2]; prior.shape.rows()];
        for (case, pull) in batch.cases.iter().zip(pulls).filter(|_| !prior.stands_alone()) {
            let pulls = [case.phase, 1.0 - case.phase].map(|share| share * pull * OUTPUT_UNIT);
            for rows in &batch.once[case.once.clone()] {
                add(&mut by_rows[usize::from(rows[0])], &pulls, 1.0);
            }
            for &(rows, times) in &batch.several[case.several.clone()] {
                add(&mut by_rows[usize::from(rows[0])], &pulls, times.into());
            }
        }
        let mut gradient = vec![[0.0; 2]; self.factors.len()];
        let by_terms = by_rows[prior.shape.row(Input::Term(0))..].as_chunks().0;
        for (parts, &[own, enemy]) in wiring.of_rows.iter().zip(by_terms) {
            for &(factor, times) in parts {
                add(&mut gradient[factor as usize], &[own[0] - enemy[0], own[1] - enemy[1]], times);
            }
        }
        gradient
    }

    pub fn step(&mut self, factors: &Factors, wiring: &Wiring, gradient: &[[f32; 2]], pace: Pace) {
        for factor in wiring.used.iter().map(|&factor| factor as usize) {
            self.factors[factor].step(&gradient[factor], pace.times(factors.all[factor].rate));
        }
    }
}
