//! Training networks on games. Several variants may learn together, each from all the games.

mod dataset;
mod factors;
mod fit;
mod general;
mod model;
mod prior;
mod samples;
mod student;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::time::Instant;

use dataset::{Dataset, FEWEST_POSITIONS, Scale};
use factors::Sharing;
use fit::{Curve, Trainer, best_pass, mean_curve};
use general::Copies;
use model::Model;
use prior::{Priors, Scope};
use samples::Scratch;
pub use student::Student;
use symchess_search::training::{General, Layers};

use super::fitted::Fit;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::seed::seeded;
use crate::settings::TrainOptions;
use crate::store::sources::Sources;

/// A training on the current thread pool.
pub struct Training<'a> {
    /// The games of each student.
    pub sources: &'a [Sources],
    pub options: &'a TrainOptions,
    pub seed: u64,
    /// Where the positions are kept meanwhile.
    pub folder: &'a Path,
    pub context: &'a Context,
}

struct Passes {
    data: Vec<Dataset>,
    curves: Vec<Curve>,
    priors: Priors,
    seconds_a_pass: f64,
}

impl Training<'_> {
    fn passes(
        &self,
        students: &[Student],
        (sharing, scale): (Sharing, Scale),
        scope: Scope,
        keep: &mut dyn FnMut(&mut Model),
    ) -> Result<Passes> {
        let Training { sources, options, seed, folder, context } = *self;
        let mut scratch = Scratch::new(folder)?;
        let load = |(sources, student)| Dataset::load(self, sources, student, scale, &mut scratch);
        let data = sources.iter().zip(students).map(load).collect::<Result<Vec<_>>>()?;
        ensure!(
            data.iter().any(|data| data.training.positions >= FEWEST_POSITIONS),
            TooLittleData,
            "too little data: {} finished games of {} give {} quiet positions, and training and validation each \
             need {FEWEST_POSITIONS}",
            data[0].games,
            sources[0].variant.name(),
            data[0].positions()
        );
        let mut priors = Priors::new(students, scope);
        priors.fit(&data, &mut scratch, &mut seeded(seed, format_args!("move prior")), context)?;
        let (rng, started) = (&mut seeded(seed, format_args!("training")), Instant::now());
        let trainer = Trainer { model: Model::new(students, sharing, rng), data: &data, scratch, context };
        let curves = trainer.fit(options, rng, keep)?;
        Ok(Passes {
            data,
            curves,
            priors,
            seconds_a_pass: started.elapsed().as_secs_f64() / f64::from(options.epochs),
        })
    }

    fn summary(&self, positions: usize, games: usize, curve: &Curve, best: usize) -> String {
        format!(
            "{positions} positions of {games} games; {} pass{}; validation loss {:.5} -> {:.5}",
            self.options.epochs,
            if self.options.epochs == 1 { "" } else { "es" },
            curve[0][1],
            curve[best][1]
        )
    }

    /// A network for each student.
    pub fn each(&self, mut students: Vec<Student>) -> Result<Vec<Fit>> {
        let width = students.iter().map(|student| student.prior.width).max().unwrap_or(0);
        students.iter_mut().for_each(|student| student.widen(width));
        let mut best: Vec<Option<Layers>> = vec![None; students.len()];
        let Passes { data, curves, mut priors, seconds_a_pass } = self.passes(
            &students,
            (Copies::new(&students).1.with_own_rows(&students), Scale::OfStart),
            Scope::Each,
            &mut |model| {
                best = Vec::from_iter((0..students.len()).map(|student| Some(model.layers(student))));
            },
        )?;
        // Each has learnt from the games of all.
        let (pass, games) = (best_pass(&mean_curve(&curves)), data.iter().map(|data| data.games).sum());
        let fits = data.iter().zip(curves).zip(best).enumerate().map(|(place, ((data, curve), best))| {
            let student = &students[place];
            let summary = format!(
                "{}; a lead of {:.0} centipawns scores 73%{}",
                self.summary(data.positions(), data.games, &curve, pass),
                1.0 / data.decoder.odds.slope,
                priors.summary()
            );
            let recipe = self.options.recipe(games, &data.budgets, student.start.recipe());
            let moves = priors.learnt(place);
            let weights = match (best, student.unchanged()) {
                (Some(best), _) => {
                    student.with_layers(Layers { moves: moves.or(best.moves), ..best }).with_recipe(&recipe)
                }
                // Without a gain it is no more trained than its start, but may still order its moves better.
                (None, start) => match (moves, start.layers(), start.borrowed_from()) {
                    (moves @ Some(_), Some(layers), None) => {
                        start.with_layers(Layers { moves, ..layers.clone() })
                    }
                    _ => start,
                },
            };
            Fit { weights, has_gained: pass > 0, curve, summary, seconds_a_pass }
        });
        Ok(fits.collect())
    }

    /// One general network, trained on from `start`. The fit's weights are those of the first variant.
    pub fn general(&self, start: &General, keeps_known: bool) -> Result<(General, Fit)> {
        let student = |sources: &Sources| Student::new(&start.bake(&sources.variant), self.options);
        let students = Vec::from_iter(self.sources.iter().map(student));
        let (copies, mut sharing) = Copies::new(&students);
        if keeps_known {
            copies.freeze(start, &mut sharing);
        }
        let mut best = None;
        let scope = if keeps_known { Scope::NewTo(start) } else { Scope::General };
        let Passes { data, curves, priors, seconds_a_pass } =
            self.passes(&students, (sharing, Scale::General), scope, &mut |model| {
                best = Some(copies.added_to(start, model))
            })?;
        let (games, curve) = (data.iter().map(|data| data.games).sum(), mean_curve(&curves));
        let earlier = if start.hidden.is_empty() {
            String::new()
        } else {
            format!(", starting from: {}", start.recipe)
        };
        let recipe = format!("general, from {games} games of {} variants{earlier}", data.len());
        let (has_gained, mut general) =
            (best.is_some() || priors.has_gained(), best.unwrap_or(start.clone()));
        if has_gained {
            general.recipe = recipe;
        }
        if priors.has_gained() {
            priors.add_to(&mut general);
        }
        let summary =
            self.summary(data.iter().map(Dataset::positions).sum(), games, &curve, best_pass(&curve))
                + &priors.summary();
        let weights = general.bake(&self.sources[0].variant);
        Ok((general, Fit { weights, has_gained, curve, summary, seconds_a_pass }))
    }
}
