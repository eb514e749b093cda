//! Values from the differences in material that arose in play, and a test of that model.

use std::collections::HashSet;

use symchess_core::{Color, Variant};

use super::features::{Asset, Counts, Features};
use super::solve::{Observations, Solution};
use super::value::{Valuation, Value};
use crate::context::Context;
use crate::error::Result;
use crate::store::record::Record;
use crate::store::sources::Sources;

/// The fits over all positions and over each phase. Each has its name, and how a note calls it.
const PHASES: [(&str, &str); 4] = [
    ("all", "overall"),
    ("opening", "in the opening"),
    ("middlegame", "in the middlegame"),
    ("endgame", "in the endgame"),
];

/// The games of one variant, ready to be fitted.
pub struct Regression {
    features: Features,
    /// For each of `PHASES`, and last with a term for the pawns of a lead beyond its first.
    observations: [Observations; 5],
    /// The identity and the result of each game so far. A copy is no new evidence, and is left out.
    games: HashSet<(u64, &'static str)>,
}

/// What each fit of a regression gives.
pub struct Fits(Vec<Valuation>);

impl Regression {
    fn new(features: Features) -> Regression {
        Regression { features, observations: Default::default(), games: HashSet::new() }
    }

    fn add(&mut self, record: &Record) {
        let Some(result) = record.result.score(Color::White) else { return };
        if !self.games.insert((record.identity(), record.result.as_str())) {
            return;
        }
        let (mut by_phase, mut settled) = (<[Vec<Counts>; 3]>::default(), true);
        let has_scores = record.infos.iter().any(|info| info.depth > 0);
        record.for_each_ply(|ply| {
            // After a capture the count is often about to change back, and a random move means nothing.
            if std::mem::replace(&mut settled, ply.is_quiet())
                && ply.is_quiet()
                && (ply.info.depth > 0) == has_scores
            {
                by_phase[self.features.phase(ply.position)].push(self.features.count(ply.position));
            }
        });
        let curved = |counts: &Counts| [&counts[..], &[counts[0] - counts[0].signum()]].concat();
        let [all, phases @ .., with_curve] = &mut self.observations;
        all.add_game(result, by_phase.iter().flatten());
        phases.iter_mut().zip(&by_phase).for_each(|(phase, counts)| phase.add_game(result, counts));
        with_curve.add_game(result, &by_phase.iter().flatten().map(curved).collect::<Vec<_>>());
    }

    /// One seed resamples the same games in each fit, so that their differences have intervals too.
    fn solve(&self, resamples: usize, seed: u64) -> Vec<Solution> {
        let solve = |(index, observations): (usize, &Observations)| {
            observations.solve(
                self.features.assets.len() + usize::from(index == PHASES.len()),
                resamples,
                seed,
            )
        };
        self.observations.iter().enumerate().map(solve).collect()
    }

    fn fits(&self, control: Option<&Regression>, resamples: usize, seed: u64) -> Fits {
        let control = control.map(|control| control.solve(resamples, !seed));
        let place = |asset| self.features.assets.iter().take_while(|&&known| known != asset).count();
        let valuation = |(index, solution): (usize, &Solution)| {
            let advanced = control.as_ref().map(|control| control[index].worth(place(Asset::AdvancedPawn)));
            Valuation::new(&self.features, |asset| solution.worth(place(asset)), advanced)
        };
        Fits(self.solve(resamples, seed).iter().enumerate().map(valuation).collect())
    }
}

impl Fits {
    /// `control` has games of the same variant without veterans.
    pub fn of(
        sources: &Sources,
        control: Option<&Sources>,
        resamples: usize,
        seed: u64,
        context: &Context,
    ) -> Result<Fits> {
        let read = |games: &Sources| {
            let mut regression = Regression::new(Features::of(&sources.variant));
            let add = |_, record| {
                regression.add(&record);
                Ok(())
            };
            games.for_each_game(context, add).map(|()| regression)
        };
        Ok(read(sources)?.fits(control.map(read).transpose()?.as_ref(), resamples, seed))
    }

    pub fn overall(&self) -> &Valuation {
        &self.0[0]
    }

    /// The model says that a thing has one value, whatever the phase and however many pawns there are
    /// in a lead. Where the other fits say otherwise, the value says so.
    fn tested(&self) -> Vec<Value> {
        let names =
            PHASES[1..].iter().map(|phase| phase.1).chain(["if only a lead's first pawn is the unit"]);
        self.overall().values("no one value fits", &names.zip(&self.0[1..]).collect::<Vec<_>>())
    }

    /// The values over whole games, and then for each phase.
    pub fn by_phase(&self) -> Vec<(&'static str, Vec<Value>)> {
        let phases = PHASES.iter().zip(&self.0).skip(1).map(|(phase, fit)| (phase.0, fit.values("", &[])));
        std::iter::once((PHASES[0].0, self.tested())).chain(phases).collect()
    }
}

/// A regression on few enough games to be part of every report.
pub struct QuickRegression {
    regression: Regression,
}

impl QuickRegression {
    const FEWEST_GAMES: usize = 300;
    const MAX_GAMES: usize = 2000;
    const RESAMPLES: usize = 119;

    pub fn new(variant: &Variant) -> QuickRegression {
        QuickRegression { regression: Regression::new(Features::of(variant)) }
    }

    pub fn add(&mut self, record: &Record) {
        if self.regression.games.len() < Self::MAX_GAMES {
            self.regression.add(record);
        }
    }

    pub fn values(&self) -> Vec<Value> {
        if self.regression.games.len() < Self::FEWEST_GAMES {
            Vec::new()
        } else {
            self.regression.fits(None, Self::RESAMPLES, 0).tested()
        }
    }
}
