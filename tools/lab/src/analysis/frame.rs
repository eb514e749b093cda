//! A few numbers about each game of one arm, as a polars frame. Memory grows with games, not with moves.

use polars::prelude::{ChunkCompareEq, Column, DataFrame};
use symchess_core::Color;

use super::digest::{Digest, OPENING_PLIES};
use crate::error::Result;
use crate::stats::interval::Estimate;
use crate::store::record::{Record, Termination};

#[derive(Default)]
pub struct GameColumns {
    /// White's half points, or none for an unfinished game.
    outcome: Vec<Option<u32>>,
    termination: Vec<u32>,
    plies: Vec<u32>,
    identity: Vec<u64>,
    branching: Vec<Option<f64>>,
    depth: Vec<Option<f64>>,
    first_move: Vec<Option<String>>,
    ending: Vec<Option<String>>,
    /// The half points of the side that the ending names first.
    ending_outcome: Vec<Option<u32>>,
    lead_changes: Vec<Option<f64>>,
    comeback: Vec<Option<u32>>,
    decided_ply: Vec<Option<f64>>,
    decided_share: Vec<Option<f64>>,
    openings: [Vec<u64>; OPENING_PLIES],
    /// A column for each special rule.
    uses: Vec<Vec<u32>>,
}

pub fn uses_column(rule: usize) -> String {
    format!("uses_{rule}")
}

pub fn opening_column(plies: usize) -> String {
    format!("opening_{plies}")
}

impl GameColumns {
    pub fn new(rules: usize) -> GameColumns {
        GameColumns { uses: vec![Vec::new(); rules], ..GameColumns::default() }
    }

    pub fn add(&mut self, record: &Record, digest: Digest) {
        let half_points = |color| record.result.score(color).map(|score| (2.0 * score) as u32);
        let (plies, leads) = (record.game.moves().len() as u32, digest.leads.as_ref());
        let decided_ply = leads.and_then(|leads| leads.decided_at).map(f64::from);
        self.outcome.push(half_points(Color::White));
        self.termination
            .push(Termination::ALL.iter().take_while(|&&known| known != record.termination).count() as u32);
        self.plies.push(plies);
        self.identity.push(digest.identity);
        self.branching.push(digest.branching);
        self.depth.push(digest.depth);
        self.lead_changes.push(leads.map(|leads| leads.lead_changes.into()));
        self.comeback.push(leads.and_then(|leads| leads.comeback).map(u32::from));
        self.decided_ply.push(decided_ply);
        self.decided_share.push(decided_ply.map(|ply| ply / f64::from(plies)));
        self.openings.iter_mut().zip(digest.openings).for_each(|(column, line)| column.push(line));
        for (rule, column) in self.uses.iter_mut().enumerate() {
            column.push(digest.uses.iter().filter(|used| used.rule == rule).count() as u32);
        }
        self.first_move.push(digest.first_move);
        self.ending_outcome.push(digest.ending.as_ref().and_then(|ending| half_points(ending.1)));
        self.ending.push(digest.ending.map(|ending| ending.0));
    }

    pub fn into_games(self) -> Result<Games> {
        let height = self.plies.len();
        let mut columns = vec![
            Column::new("outcome".into(), self.outcome),
            Column::new("termination".into(), self.termination),
            Column::new("plies".into(), self.plies),
            Column::new("identity".into(), self.identity),
            Column::new("branching".into(), self.branching),
            Column::new("depth".into(), self.depth),
            Column::new("first_move".into(), self.first_move),
            Column::new("ending".into(), self.ending),
            Column::new("ending_outcome".into(), self.ending_outcome),
            Column::new("lead_changes".into(), self.lead_changes),
            Column::new("comeback".into(), self.comeback),
            Column::new("decided_ply".into(), self.decided_ply),
            Column::new("decided_share".into(), self.decided_share),
        ];
        columns.extend(
            (1..).zip(self.openings).map(|(plies, lines)| Column::new(opening_column(plies).into(), lines)),
        );
        columns.extend((0..).zip(self.uses).map(|(rule, uses)| Column::new(uses_column(rule).into(), uses)));
        Ok(Games(DataFrame::new(height, columns)?))
    }
}

/// A row for each game.
pub struct Games(DataFrame);

/// The results of the games that have something in common.
pub struct Group {
    pub name: String,
    pub games: u32,
    /// Wins, draws and losses.
    pub results: [u32; 3],
}

impl Group {
    pub fn score(&self) -> Estimate {
        let [wins, draws, losses] = self.results.map(f64::from);
        Estimate::score(wins, draws, losses)
    }
}

impl Games {
    pub fn total(&self) -> u32 {
        self.0.height() as u32
    }

    pub fn count(&self, column: &str, value: u32) -> Result<u32> {
        Ok(self.0.column(column)?.u32()?.equal(value).num_trues() as u32)
    }

    /// The wins, draws and losses in a column of half points.
    pub fn results(&self, column: &str) -> Result<[u32; 3]> {
        Ok([self.count(column, 2)?, self.count(column, 1)?, self.count(column, 0)?])
    }

    pub fn mean(&self, column: &str) -> Result<Estimate> {
        let values = self.0.column(column)?.as_materialized_series();
        let (mean, deviation) = (values.mean().unwrap_or(f64::NAN), values.std(1).unwrap_or(f64::NAN));
        Ok(Estimate::mean(mean, deviation, (values.len() - values.null_count()) as f64))
    }

    pub fn numbers(&self, column: &str) -> Result<Vec<f64>> {
        Ok(self.0.column(column)?.u32()?.into_no_null_iter().map(f64::from).collect())
    }

    /// How often each value of `column` occurs, rarest first.
    pub fn frequencies(&self, column: &str) -> Result<Vec<u32>> {
        if self.total() == 0 {
            return Ok(Vec::new());
        }
        let mut counts: Vec<u32> =
            self.0.group_by([column])?.get_groups().iter().map(|group| group.len() as u32).collect();
        counts.sort_unstable();
        Ok(counts)
    }

    /// The `outcome`s for each text in `column`, commonest first.
    pub fn groups(&self, column: &str, outcome: &str) -> Result<Vec<Group>> {
        let mut groups = Vec::new();
        if self.total() > 0 {
            for games in
                self.0.select([column, outcome])?.partition_by([column], true)?.into_iter().map(Games)
            {
                if let Some(name) = games.0.column(column)?.str()?.get(0) {
                    groups.push(Group {
                        name: name.into(),
                        games: games.total(),
                        results: games.results(outcome)?,
                    });
                }
            }
        }
        groups.sort_by(|a, b| b.games.cmp(&a.games).then_with(|| a.name.cmp(&b.name)));
        Ok(groups)
    }
}
