//! The networks of all students in training: their loss on a batch, and a step against it.

use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use symchess_search::training::Layers;
use symchess_trainer::{Batch, Direct, Pace, Units};

use super::factors::Sharing;
use super::student::Student;
use crate::learn::target::{cross_entropy, logistic};

/// A position that is further from its target pulls no harder. Such errors are mostly tactics, which no evaluation sees.
pub const MAX_ERROR: f32 = 0.08;

pub struct Model<'a> {
    students: &'a [Student],
    pub sharing: Sharing,
    pub units: Vec<Units>,
    pub direct: Direct,
}

impl<'a> Model<'a> {
    /// The students must be equally wide.
    pub fn new(students: &'a [Student], sharing: Sharing, rng: &mut ChaCha8Rng) -> Model<'a> {
        let priors = || students.iter().map(|student| &student.prior);
        let units =
            (0..students[0].prior.width).map(|index| Units::new(index, &sharing.hidden, priors(), rng));
        Model { students, units: units.collect(), direct: Direct::new(&sharing.direct), sharing }
    }

    /// The mover's evaluation of each position, and its slope by the lead.
    pub fn evaluate(&mut self, student: usize, batch: &Batch) -> Vec<(f32, f32)> {
        let (prior, wiring) = (&self.students[student].prior, &self.sharing.hidden.wirings[student]);
        let forward = |units: &mut Units| {
            units.bake(prior, wiring);
            units.forward(batch);
        };
        let (direct, terms) = (&mut self.direct, &self.sharing.direct.wirings[student]);
        rayon::join(|| self.units.par_iter_mut().for_each(forward), || direct.forward(prior, terms, batch));
        let lead = |place: usize| {
            direct.leads[place] + self.units.iter().map(|units| units.leads[place]).sum::<f32>()
        };
        batch.cases.iter().enumerate().map(|(place, case)| case.scaled(case.linear + lead(place))).collect()
    }

    /// The summed loss, and the slope of its mean by each position's lead. `slope` is the log odds of a centipawn.
    pub fn loss(&mut self, student: usize, batch: &Batch, slope: f32) -> (f64, Vec<f32>) {
        let (mut loss, share) = (0.0, slope / batch.cases.len() as f32);
        let pulls = batch.cases.iter().zip(self.evaluate(student, batch)).map(|(case, (eval, scale))| {
            loss += cross_entropy(slope * eval, case.target);
            (logistic(slope * eval) - case.target).clamp(-MAX_ERROR, MAX_ERROR) * scale * share
        });
        let pulls = pulls.collect();
        (loss, pulls)
    }

    /// `pulls` are from the last call of `loss`.
    pub fn step(&mut self, student: usize, batch: &Batch, pulls: &[f32], pace: Pace) {
        let (Sharing { hidden, direct }, prior) = (&self.sharing, &self.students[student].prior);
        let step = |units: &mut Units| {
            units.backward(batch, pulls);
            units.step(hidden, &hidden.wirings[student], pace);
        };
        let step_direct = || {
            let gradient = self.direct.gradient(prior, &direct.wirings[student], batch, pulls);
            self.direct.step(direct, &direct.wirings[student], &gradient, pace);
        };
        rayon::join(|| self.units.par_iter_mut().for_each(step), step_direct);
    }

    pub fn layers(&mut self, student: usize) -> Layers {
        let prior = &self.students[student].prior;
        self.units.iter_mut().for_each(|units| units.bake(prior, &self.sharing.hidden.wirings[student]));
        let row = |row| self.units.iter().map(move |units| units.weights[row]);
        Layers {
            blocks: (0..prior.shape.rows()).flat_map(row).collect(),
            direct: self.direct.quantised(prior, &self.sharing.direct.wirings[student]),
            moves: prior.moves.clone(),
            ..*prior
        }
    }
}
