//! Training move priors on the moves that the games' searches chose.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use symchess_search::training::{ENTRIES, General, PRIOR_STEPS, Prior, STAGES};
use symchess_trainer::{Choices, Chooser, Factor, Factors, Pace, Wiring};

use super::dataset::{Dataset, FEWEST_POSITIONS};
use super::factors::families;
use super::fit::batches;
use super::samples::Scratch;
use super::student::Student;
use crate::context::Context;
use crate::error::Result;

const BATCH: usize = 256;
/// There is one pass, over which the rate falls to zero.
const PACE: Pace = Pace { rate: 0.01, decay: 0.0, damping: 2e-3 };

/// Whose rows are trained.
#[derive(Clone, Copy)]
pub enum Scope<'a> {
    /// Each student's own, besides those that they share.
    Each,
    General,
    /// Those that this general network lacks.
    NewTo(&'a General),
}

/// The priors of all students in training.
pub struct Priors {
    starts: Vec<Prior>,
    /// The factor of each general row.
    names: BTreeMap<String, u32>,
    factors: Factors,
    chooser: Chooser,
    /// The mean log loss of the held-out moves, before training and after it.
    losses: [f64; 2],
}

impl Priors {
    pub fn new(students: &[Student], scope: Scope) -> Priors {
        let (mut names, mut factors) = (BTreeMap::new(), Factors::default());
        for (student, family) in students.iter().zip(families(students)) {
            let rows = General::prior_rows(&student.start).into_iter().enumerate().map(|(row, mut parts)| {
                if matches!(scope, Scope::Each) {
                    parts.push((format!("{family} piece {}", row / STAGES), 1.0));
                    parts.push((format!("{family} row {row}"), 1.0));
                }
                let factor = |(name, amount): (String, f32)| {
                    let is_frozen = matches!(scope, Scope::NewTo(known) if known.prior.contains_key(&name));
                    let new = || {
                        factors.all.push(Factor { rate: if is_frozen { 0.0 } else { 1.0 }, seed: None });
                        factors.all.len() as u32 - 1
                    };
                    (*names.entry(name).or_insert_with(new), amount)
                };
                Vec::from_iter(parts.into_iter().map(factor))
            });
            let wiring = Wiring::new(rows.collect());
            factors.wirings.push(wiring);
        }
        let start = |student: &Student| match (&student.prior.moves, scope) {
            (Some(own), _) => own.clone(),
            (None, Scope::Each) => General::shipped().prior_for(&student.start),
            (None, _) => General::default().prior_for(&student.start),
        };
        let (starts, chooser) = (students.iter().map(start).collect(), Chooser::new(&factors));
        Priors { starts, names, factors, chooser, losses: [0.0; 2] }
    }

    fn loss(&mut self, data: &[Dataset], scratch: &mut Scratch) -> Result<f64> {
        let (mut choices, mut loss, mut count) = (Choices::default(), 0.0, 0);
        for ((data, start), wiring) in data.iter().zip(&self.starts).zip(&self.factors.wirings) {
            for chunk in data.held_out_choices.chunks.chunks(1) {
                scratch.read_choices(chunk, &mut choices)?;
                let chances = self.chooser.judge(start, wiring, &choices);
                loss -= chances.iter().map(|&chance| libm::log(chance.into())).sum::<f64>();
                count += chances.len();
            }
        }
        Ok(loss / count.max(1) as f64)
    }

    pub fn fit(
        &mut self,
        data: &[Dataset],
        scratch: &mut Scratch,
        rng: &mut ChaCha8Rng,
        context: &Context,
    ) -> Result<()> {
        if data.iter().map(|data| data.held_out_choices.positions).sum::<usize>() < FEWEST_POSITIONS {
            return Ok(());
        }
        let each = data.iter().enumerate();
        let mut lessons =
            Vec::from_iter(each.flat_map(|(student, data)| batches(student, &data.choices.chunks, BATCH)));
        lessons.shuffle(rng);
        let (before, mut choices) = (self.loss(data, scratch)?, Choices::default());
        let progress = context.progress("training the move prior", 0, lessons.len() as u64);
        for (done, (student, chunks)) in lessons.iter().enumerate() {
            context.check()?;
            scratch.read_choices(chunks, &mut choices)?;
            let wiring = &self.factors.wirings[*student];
            self.chooser.judge(&self.starts[*student], wiring, &choices);
            self.chooser.step(&self.factors, wiring, PACE.times(1.0 - done as f32 / lessons.len() as f32));
            progress.step("");
        }
        self.losses = [before, self.loss(data, scratch)?];
        Ok(())
    }

    pub fn has_gained(&self) -> bool {
        self.losses[1] < self.losses[0]
    }

    pub fn summary(&self) -> String {
        match self.has_gained() {
            true => format!("; loss of the move prior {:.3} -> {:.3}", self.losses[0], self.losses[1]),
            false => String::new(),
        }
    }

    /// What one student has learnt, if that is any better than its start.
    pub fn learnt(&mut self, student: usize) -> Option<Prior> {
        self.has_gained()
            .then(|| self.chooser.quantised(&self.starts[student], &self.factors.wirings[student]))
    }

    /// Adds what was learnt to the general network that the students started from.
    pub fn add_to(&self, general: &mut General) {
        for (name, &factor) in self.names.iter().filter(|_| self.has_gained()) {
            let row = general.prior.entry(name.clone()).or_insert([0; ENTRIES]);
            super::general::add(row, &self.chooser.factors[factor as usize].values, PRIOR_STEPS);
        }
    }
}
