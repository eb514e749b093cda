//! A few numbers about each game, as a polars frame. Memory grows with games, not with moves.

use anyhow::Result;
use polars::prelude::{Column, DataFrame};
use symchess_core::Color;
use xxhash_rust::xxh3::Xxh3;

use super::usage::SpecialRule;
use crate::run::record::{Record, Termination};
use crate::run::{Key, Run};

#[derive(Default)]
pub struct Facts {
    /// By arm.
    pub rules: Vec<Vec<SpecialRule>>,
    arm: Vec<u32>,
    /// White's half points, or none for an unfinished game.
    outcome: Vec<Option<u32>>,
    termination: Vec<u32>,
    plies: Vec<u32>,
    identity: Vec<u64>,
    branching: Vec<Option<f64>>,
    depth: Vec<Option<f64>>,
    /// A column for each place in an arm's list of rules.
    uses: Vec<Vec<u32>>,
}

pub fn uses_column(place: usize) -> String {
    format!("uses_{place}")
}

impl Facts {
    pub fn new(run: &Run) -> Facts {
        let rules: Vec<_> = run.arms.iter().map(|arm| SpecialRule::all_of(&arm.variant)).collect();
        Facts {
            uses: vec![Vec::new(); rules.iter().map(Vec::len).max().unwrap_or(0)],
            rules,
            ..Facts::default()
        }
    }

    pub fn add(&mut self, key: Key, record: &Record) {
        let rules = &self.rules[key.arm as usize];
        let (mut uses, mut choices, mut identity) = (vec![0; self.uses.len()], 0, Xxh3::new());
        let last = record.game.replay(|position, mv| {
            choices += position.legal_move_count();
            identity.update(&position.key().to_le_bytes());
            if let Some(facts) = position.facts(mv) {
                for (count, rule) in uses.iter_mut().zip(rules) {
                    *count += u32::from(rule.is_used(position, mv, &facts));
                }
            }
        });
        identity.update(&last.key().to_le_bytes());
        let plies = record.game.moves().len() as u32;
        // A forced mate is searched to the greatest depth in a few nodes, which says nothing of strength.
        let searched = record
            .thoughts
            .iter()
            .filter(|thought| thought.depth > 0 && thought.score.unsigned_abs() < 30_000);
        let mut depths: Vec<u8> = searched.map(|thought| thought.depth).collect();
        depths.retain(|&depth| depth < 100);
        let mean = |sum: u32, count: u32| (count > 0).then(|| f64::from(sum) / f64::from(count));

        self.arm.push(key.arm);
        self.outcome.push(record.result.score(Color::White).map(|score| (2.0 * score) as u32));
        self.termination
            .push(Termination::ALL.iter().take_while(|&&known| known != record.termination).count() as u32);
        self.plies.push(plies);
        self.identity.push(identity.digest());
        self.branching.push(mean(choices, plies));
        self.depth.push(mean(depths.iter().map(|&depth| u32::from(depth)).sum(), depths.len() as u32));
        self.uses.iter_mut().zip(uses).for_each(|(column, count)| column.push(count));
    }

    pub fn into_frame(self) -> Result<DataFrame> {
        let height = self.arm.len();
        let mut columns = vec![
            Column::new("arm".into(), self.arm),
            Column::new("outcome".into(), self.outcome),
            Column::new("termination".into(), self.termination),
            Column::new("plies".into(), self.plies),
            Column::new("identity".into(), self.identity),
            Column::new("branching".into(), self.branching),
            Column::new("depth".into(), self.depth),
        ];
        columns.extend(
            self.uses
                .into_iter()
                .enumerate()
                .map(|(place, uses)| Column::new(uses_column(place).into(), uses)),
        );
        Ok(DataFrame::new(height, columns)?)
    }
}
