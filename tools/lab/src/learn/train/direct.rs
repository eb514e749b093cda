//! What training adds to the linear weights of a network's terms, past the hidden layer.

use symchess_search::training::Input;

use super::adam::{Adam, Pace};
use super::samples::{Batch, Case};
use super::student::Student;
use super::units::{MAX_WEIGHT, OUTPUT_UNIT};

pub struct Direct {
    /// In centipawns, for the middlegame and the endgame.
    prior: Vec<[i16; 2]>,
    first_row: usize,
    /// One for each term that the network has. Danger counts by its square, so its terms have none.
    pub learnt: Vec<Option<Adam<2>>>,
    pub leads: Vec<f32>,
}

impl Direct {
    pub fn new(student: &Student) -> Direct {
        let shape = student.prior.shape;
        let mut learnt = vec![Some(Adam::ZERO); shape.terms];
        student.start.danger_terms().filter(|&term| term < shape.terms).for_each(|term| learnt[term] = None);
        Direct {
            prior: student.prior.direct.clone(),
            first_row: shape.row(Input::Term(0)),
            learnt,
            leads: Vec::new(),
        }
    }

    pub fn quantised(&self) -> Vec<[i16; 2]> {
        let (mut pairs, limit) = (self.prior.clone(), MAX_WEIGHT * OUTPUT_UNIT);
        for (pair, learnt) in pairs.iter_mut().zip(&self.learnt) {
            let learnt = learnt.map_or([0.0; 2], |adam| adam.values);
            *pair = [0, 1]
                .map(|half| pair[half] + (learnt[half] * OUTPUT_UNIT).clamp(-limit, limit).round() as i16);
        }
        pairs
    }

    /// Calls `visit` with each term of a position, and how often it counts for the mover.
    #[inline(always)]
    fn for_each_term(&self, batch: &Batch, case: &Case, mut visit: impl FnMut(usize, f32)) {
        let once = batch.once[case.once.clone()].iter().map(|rows| (rows[0], 1));
        for (row, times) in
            once.chain(batch.several[case.several.clone()].iter().map(|&(rows, times)| (rows[0], times)))
        {
            if let Some(place) = usize::from(row).checked_sub(self.first_row) {
                visit(place / 2, f32::from(if place % 2 == 0 { times } else { -times }));
            }
        }
    }

    /// Finds what has been learnt adds to each lead. The prior's part is in the positions' linear leads.
    pub fn forward(&mut self, batch: &Batch) {
        let weights =
            Vec::from_iter(self.learnt.iter().map(|adam| adam.map_or([0.0; 2], |adam| adam.values)));
        let lead = |case: &Case| {
            let mut halves = [0.0; 2];
            if !weights.is_empty() {
                self.for_each_term(batch, case, |term, times| {
                    halves = [halves[0] + times * weights[term][0], halves[1] + times * weights[term][1]];
                });
            }
            OUTPUT_UNIT * (case.phase * halves[0] + (1.0 - case.phase) * halves[1])
        };
        self.leads = batch.cases.iter().map(lead).collect();
    }

    pub fn gradient(&self, batch: &Batch, pulls: &[f32]) -> Vec<[f32; 2]> {
        let mut gradient = vec![[0.0; 2]; self.learnt.len()];
        for (case, pull) in batch.cases.iter().zip(pulls).filter(|_| !self.learnt.is_empty()) {
            let pulls = [case.phase, 1.0 - case.phase].map(|share| share * pull * OUTPUT_UNIT);
            self.for_each_term(batch, case, |term, times| {
                gradient[term] = [gradient[term][0] + times * pulls[0], gradient[term][1] + times * pulls[1]];
            });
        }
        gradient
    }

    pub fn step(&mut self, gradient: &[[f32; 2]], pace: Pace) {
        for (adam, slopes) in self.learnt.iter_mut().zip(gradient) {
            adam.iter_mut().for_each(|adam| adam.step(slopes, pace));
        }
    }
}
