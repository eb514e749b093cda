//! The figures of each arm, and their CSV files.

use std::path::Path;

use anyhow::Result;
use polars::prelude::{ChunkCompareEq, DataFrame};

use super::facts::{Facts, uses_column};
use super::usage::SpecialRule;
use crate::output::{cell, write_csv};
use crate::run::record::Termination;
use crate::run::{Arm, Run};
use crate::stats::elo::elo;
use crate::stats::interval::Estimate;

pub struct ArmSummary {
    pub arm: Arm,
    pub games: u32,
    pub distinct_games: usize,
    pub white_wins: u32,
    pub draws: u32,
    pub black_wins: u32,
    pub plies: Estimate,
    pub branching: Estimate,
    pub depth: Estimate,
    /// The games that ended in each way.
    pub terminations: Vec<(Termination, u32)>,
    pub usage: Vec<Usage>,
}

pub struct Usage {
    pub rule: SpecialRule,
    pub games: u32,
    pub moves: u64,
    pub game_share: Estimate,
    pub move_share: Estimate,
}

impl ArmSummary {
    pub fn finished(&self) -> u32 {
        self.white_wins + self.draws + self.black_wins
    }

    pub fn white_score(&self) -> Estimate {
        Estimate::score(self.white_wins.into(), self.draws.into(), self.black_wins.into())
    }

    pub fn white_elo(&self) -> Estimate {
        self.white_score().map(elo)
    }

    pub fn draw_rate(&self) -> Estimate {
        Estimate::share(self.draws.into(), self.finished().into())
    }

    pub fn share_of_games(&self, games: u32) -> Estimate {
        Estimate::share(games.into(), self.games.into())
    }
}

pub fn summarise(run: &Run, facts: Facts) -> Result<Vec<ArmSummary>> {
    let rules = facts.rules.clone();
    let all = facts.into_frame()?;
    let of_arm = |(index, arm): (u32, &Arm)| {
        let games = all.filter(&all.column("arm")?.u32()?.equal(index))?;
        summarise_arm(arm, &rules[index as usize], &games)
    };
    (0..).zip(&run.arms).map(of_arm).collect()
}

fn summarise_arm(arm: &Arm, rules: &[SpecialRule], games: &DataFrame) -> Result<ArmSummary> {
    let total = games.height() as u32;
    let count = |column: &str, value: u32| -> Result<u32> {
        Ok(games.column(column)?.u32()?.equal(value).num_trues() as u32)
    };
    let mean = |column: &str| -> Result<Estimate> {
        let values = games.column(column)?.as_materialized_series();
        let (mean, deviation) = (values.mean().unwrap_or(f64::NAN), values.std(1).unwrap_or(f64::NAN));
        Ok(Estimate::mean(mean, deviation, (values.len() - values.null_count()) as f64))
    };
    let numbers = |column: &str| -> Result<Vec<f64>> {
        Ok(games.column(column)?.u32()?.into_no_null_iter().map(f64::from).collect())
    };
    let plies = numbers("plies")?;
    let usage = |(place, &rule): (usize, &SpecialRule)| -> Result<Usage> {
        let (uses, used_in) = (numbers(&uses_column(place))?, total - count(&uses_column(place), 0)?);
        Ok(Usage {
            rule,
            games: used_in,
            moves: uses.iter().sum::<f64>() as u64,
            game_share: Estimate::share(used_in.into(), total.into()),
            move_share: Estimate::share_of_moves(uses.iter().copied().zip(plies.iter().copied())),
        })
    };
    Ok(ArmSummary {
        arm: arm.clone(),
        games: total,
        distinct_games: games.column("identity")?.n_unique()?,
        white_wins: count("outcome", 2)?,
        draws: count("outcome", 1)?,
        black_wins: count("outcome", 0)?,
        plies: mean("plies")?,
        branching: mean("branching")?,
        depth: mean("depth")?,
        terminations: (0..)
            .zip(Termination::ALL)
            .map(|(code, way)| Ok((way, count("termination", code)?)))
            .collect::<Result<_>>()?,
        usage: rules.iter().enumerate().map(usage).collect::<Result<_>>()?,
    })
}

/// `name`, `name_low` and `name_high` for each of `names`.
fn with_bounds(names: &[&str]) -> String {
    names.iter().map(|name| format!(" {name} {name}_low {name}_high")).collect()
}

pub fn write(folder: &Path, arms: &[ArmSummary]) -> Result<()> {
    let label = |summary: &ArmSummary| (cell(summary.arm.variant.name()).into_owned(), summary.arm.nodes);
    let estimates = with_bounds(&[
        "white_score",
        "draw_rate",
        "mean_plies",
        "white_elo",
        "branching_factor",
        "mean_depth",
    ]);
    write_csv(
        &folder.join("summary.csv"),
        &format!("variant nodes games distinct_games white_wins draws black_wins unfinished {estimates}"),
        arms.iter().map(|s| {
            let counts =
                (s.games, s.distinct_games, s.white_wins, s.draws, s.black_wins, s.games - s.finished());
            (
                label(s),
                counts,
                [s.white_score(), s.draw_rate(), s.plies, s.white_elo(), s.branching, s.depth]
                    .map(Estimate::cells),
            )
        }),
    )?;
    write_csv(
        &folder.join("terminations.csv"),
        &format!("variant nodes termination games {}", with_bounds(&["share"])),
        arms.iter().flat_map(|s| {
            s.terminations
                .iter()
                .map(move |&(way, games)| (label(s), way.as_str(), games, s.share_of_games(games).cells()))
        }),
    )?;
    write_csv(
        &folder.join("rule_usage.csv"),
        &format!("variant nodes rule games moves {}", with_bounds(&["game_share", "move_share"])),
        arms.iter().flat_map(|s| {
            s.usage.iter().map(move |u| {
                (label(s), u.rule.to_string(), u.games, u.moves, u.game_share.cells(), u.move_share.cells())
            })
        }),
    )
}
