//! What the pieces are worth, in pawns.
//!
//! Both methods fit results to differences in material. *Regression* takes the differences that arose
//! in play, and *odds* those that were dealt at random before the first move.

mod features;
mod imbalance;
pub mod odds;
mod solve;

use std::path::Path;

use anyhow::Result;
use features::{Asset, Counts, Features};
use solve::{Evidence, Solution, Worth};
use symchess_core::{Color, Variant};

use crate::input;
use crate::output::{cell, table, write_csv};
use crate::run::record::Record;
use crate::sources::Sources;
use crate::stats::interval::Estimate;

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
    let has_scores = record.thoughts.iter().any(|thought| thought.depth > 0);
    record.for_each_ply(|ply| {
        // After a capture the count is often about to change back, and a random move means nothing.
        if std::mem::replace(&mut settled, ply.is_quiet())
            && ply.is_quiet()
            && (ply.thought.depth > 0) == has_scores
        {
            by_phase[features.phase(ply.position)].push(features.count(ply.position));
        }
    });
    by_phase
}

/// A regression on few enough games to be part of every report.
pub struct QuickRegression {
    features: Features,
    evidence: Evidence,
    games: usize,
}

impl QuickRegression {
    pub const FEWEST_GAMES: usize = 300;
    pub const MOST_GAMES: usize = 2000;
    const RESAMPLES: usize = 119;

    pub fn new(variant: &Variant) -> QuickRegression {
        QuickRegression { features: Features::of(variant), evidence: Evidence::default(), games: 0 }
    }

    pub fn add(&mut self, record: &Record) {
        if let Some(result) = record.result.score(Color::White).filter(|_| self.games < Self::MOST_GAMES) {
            self.evidence.add_game(result, quiet_counts(&self.features, record).iter().flatten());
            self.games += 1;
        }
    }

    pub fn values(&self) -> Vec<Value> {
        if self.games < Self::FEWEST_GAMES {
            return Vec::new();
        }
        list(&self.features, &self.evidence.solve(self.features.assets.len(), Self::RESAMPLES, 0), None)
    }
}

/// The values over whole games, and then for each phase.
pub fn regression(
    sources: &Sources,
    control: Option<&Sources>,
    resamples: usize,
    seed: u64,
) -> Result<Vec<(&'static str, Vec<Value>)>> {
    let features = Features::of(&sources.variant);
    let solve = |sources: &Sources, seed: u64| -> Result<Vec<Solution>> {
        let mut evidence: [Evidence; 4] = Default::default();
        sources.for_each_game(|_, record| {
            let by_phase = quiet_counts(&features, &record);
            let result = record.result.score(Color::White).unwrap_or(0.5);
            evidence[0].add_game(result, by_phase.iter().flatten());
            evidence[1..]
                .iter_mut()
                .zip(&by_phase)
                .for_each(|(evidence, counts)| evidence.add_game(result, counts));
            Ok(())
        })?;
        Ok(evidence.iter().map(|evidence| evidence.solve(features.assets.len(), resamples, seed)).collect())
    };
    let (main, control) = (solve(sources, seed)?, control.map(|control| solve(control, !seed)).transpose()?);
    let of_phase = |(index, phase)| {
        (phase, list(&features, &main[index], control.as_ref().map(|control| &control[index])))
    };
    Ok(std::iter::once("all").chain(PHASES).enumerate().map(of_phase).collect())
}

impl Value {
    pub fn cells(&self) -> ([Option<f64>; 3], &str) {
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

/// A column for each fit, and below them why the first has gaps.
pub fn text(columns: &[(&str, Vec<Value>)]) -> String {
    let first = &columns[0].1;
    let rows = first.iter().enumerate().map(|(row, value)| {
        let cells = columns
            .iter()
            .map(|(_, values)| values[row].worth.as_ref().map_or("?".into(), |worth| worth.text(2, "")));
        std::iter::once(value.piece.clone()).chain(cells).collect()
    });
    let header: Vec<&str> =
        std::iter::once("in pawns").chain(columns.iter().map(|column| column.0)).collect();
    let gaps = first.iter().filter_map(|value| {
        Some(format!("\nThe data cannot identify {}: {}.", value.piece, value.worth.as_ref().err()?))
    });
    table(1, &header, rows) + &gaps.collect::<String>()
}
