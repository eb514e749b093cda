//! What the pieces are worth, in pawns.
//!
//! Both methods fit results to differences in material. *Regression* takes the differences that arose
//! in play, and *odds* those that were dealt at random before the first move.

mod features;
mod imbalance;
pub mod odds;
mod solve;

use std::path::Path;

use features::{Asset, Counts, Features};
use solve::{Observations, Solution, Worth};
use symchess_core::{Color, Variant};

use crate::context::Context;
use crate::error::Result;
use crate::files::cells::{cell, write_csv};
use crate::files::input;
use crate::stats::interval::Estimate;
use crate::store::record::Record;
use crate::store::sources::Sources;

const PHASES: [&str; 3] = ["opening", "middlegame", "endgame"];

/// One row of the results.
pub struct Value {
    pub piece: String,
    pub worth: Worth,
}

/// `variant` without its veterans, if it has any.
pub fn without_veterans(variant: &Variant) -> Result<Option<Variant>> {
    (variant.rules().pawn.veteran_rank != 0)
        .then(|| input::switched(variant, "pawn.veteran_rank=0"))
        .transpose()
}

/// The values in `solution`. `control` is the same fit to games without veterans.
fn list(features: &Features, solution: &Solution, control: Option<&Solution>) -> Vec<Value> {
    let mut values = Vec::new();
    for (index, asset) in features.assets.iter().enumerate() {
        let mut add = |piece: &str, worth| values.push(Value { piece: piece.into(), worth });
        match asset {
            Asset::Piece(letter) => add(&letter.to_string(), solution.worth(index)),
            Asset::Shift => add("shift", solution.worth(index)),
            Asset::BishopPair => add("bishop-pair", solution.worth(index)),
            Asset::AdvancedPawn => {
                add("advanced-pawn-rule-on", solution.worth(index));
                let missing =
                    || Err("it needs games of the variant with +pawn.veteran_rank=0 as well".into());
                add("advanced-pawn-rule-off", control.map_or_else(missing, |control| control.worth(index)));
                add("veteran", control.map_or_else(missing, |control| solution.worth_over(control, index)));
            }
            Asset::White | Asset::Move => {}
        }
    }
    values
}

/// The differences in each quiet position of a game, by phase.
fn quiet_counts(features: &Features, record: &Record) -> [Vec<Counts>; 3] {
    let (mut by_phase, mut settled) = (<[Vec<_>; 3]>::default(), true);
    let has_scores = record.infos.iter().any(|info| info.depth > 0);
    record.for_each_ply(|ply| {
        // After a capture the count is often about to change back, and a random move means nothing.
        if std::mem::replace(&mut settled, ply.is_quiet())
            && ply.is_quiet()
            && (ply.info.depth > 0) == has_scores
        {
            by_phase[features.phase(ply.position)].push(features.count(ply.position));
        }
    });
    by_phase
}

/// A regression on few enough games to be part of every report.
pub struct QuickRegression {
    features: Features,
    observations: Observations,
    games: usize,
}

impl QuickRegression {
    pub const FEWEST_GAMES: usize = 300;
    pub const MOST_GAMES: usize = 2000;
    const RESAMPLES: usize = 119;

    pub fn new(variant: &Variant) -> QuickRegression {
        QuickRegression { features: Features::of(variant), observations: Observations::default(), games: 0 }
    }

    pub fn add(&mut self, record: &Record) {
        if let Some(result) = record.result.score(Color::White).filter(|_| self.games < Self::MOST_GAMES) {
            self.observations.add_game(result, quiet_counts(&self.features, record).iter().flatten());
            self.games += 1;
        }
    }

    pub fn values(&self) -> Vec<Value> {
        if self.games < Self::FEWEST_GAMES {
            return Vec::new();
        }
        list(&self.features, &self.observations.solve(self.features.assets.len(), Self::RESAMPLES, 0), None)
    }
}

/// The values over whole games, and then for each phase.
pub fn regression(
    sources: &Sources,
    control: Option<&Sources>,
    resamples: usize,
    seed: u64,
    context: &Context,
) -> Result<Vec<(&'static str, Vec<Value>)>> {
    let features = Features::of(&sources.variant);
    let solve = |sources: &Sources, seed: u64| -> Result<Vec<Solution>> {
        let mut observations: [Observations; 4] = Default::default();
        sources.for_each_game(context, |_, record| {
            let by_phase = quiet_counts(&features, &record);
            let result = record.result.score(Color::White).unwrap_or(0.5);
            observations[0].add_game(result, by_phase.iter().flatten());
            observations[1..]
                .iter_mut()
                .zip(&by_phase)
                .for_each(|(observations, counts)| observations.add_game(result, counts));
            Ok(())
        })?;
        Ok(observations
            .iter()
            .map(|observations| observations.solve(features.assets.len(), resamples, seed))
            .collect())
    };
    let (main, control) = (solve(sources, seed)?, control.map(|control| solve(control, !seed)).transpose()?);
    let of_phase = |(index, phase)| {
        (phase, list(&features, &main[index], control.as_ref().map(|control| &control[index])))
    };
    Ok(std::iter::once("all").chain(PHASES).enumerate().map(of_phase).collect())
}

impl Value {
    pub(crate) fn cells(&self) -> ([Option<f64>; 3], &str) {
        (
            self.worth.as_ref().unwrap_or(&Estimate::UNKNOWN).cells(),
            self.worth.as_ref().err().map_or("", String::as_str),
        )
    }
}

pub fn write(path: &Path, variant: &Variant, method: &str, values: &[Value]) -> Result<()> {
    let rows = values.iter().map(|value| (cell(variant.name()), method, &value.piece, value.cells()));
    write_csv(path, "variant method piece value low high note", rows)
}

pub fn write_phases(path: &Path, variant: &Variant, phases: &[(&str, Vec<Value>)]) -> Result<()> {
    let rows = phases.iter().flat_map(|(phase, values)| {
        values
            .iter()
            .map(move |value| (cell(variant.name()), "regression", phase, &value.piece, value.cells()))
    });
    write_csv(path, "variant method phase piece value low high note", rows)
}
