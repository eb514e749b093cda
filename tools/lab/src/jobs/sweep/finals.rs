//! The final: the base and the best candidates, on fresh games.

use super::settings::Settings;
use crate::analysis::metric::Metric;
use crate::analysis::summary::ArmSummary;
use crate::analysis::sweep::{Findings, Goal, Standing};
use crate::context::Context;
use crate::error::Result;
use crate::files::MANIFEST;
use crate::jobs::{Reported, balance, merge};
use crate::settings::Shard;
use crate::stats::ranking::{Verdict, layers};
use crate::store::rounds::Rounds;

/// A `balance` run of the base and then the finalists.
pub fn play(
    settings: &Settings,
    references: &[String],
    games: u32,
    rounds: &Rounds,
    context: &Context,
) -> Result<Reported> {
    let (folder, shards) = (rounds.final_folder(), rounds.shards_of_final());
    if settings.shard == Shard::WHOLE && !shards.is_empty() && !folder.join(MANIFEST).exists() {
        merge::run(&shards, &folder, context)?;
    }
    let mut last = balance::Settings::default();
    (last.variants, last.games, last.nodes) = (references.into(), games, vec![settings.nodes]);
    (last.weights, last.out) = (vec![settings.weights.clone()], Some(folder));
    (last.seed, last.shard, last.end) = (settings.seed, settings.shard, settings.end);
    last.start = settings.start();
    last.primary = settings.goals.iter().map(|goal| goal.metric.column().into()).collect();
    let reported = balance::run(&last, context)?;
    context.check().map(|()| reported)
}

/// Of each arm after the first, against that one. Copies of a game count once.
fn verdicts(arms: &[ArmSummary], goal: &Goal) -> Vec<Verdict> {
    let widened = |arm: &ArmSummary| {
        let (own, factor) = (arm.estimate(goal.metric), arm.repeat_factor.max(1.0));
        own.map(|end| own.value + factor * (end - own.value))
    };
    goal.aim.verdicts(&Vec::from_iter(arms[1..].iter().map(widened)), widened(&arms[0]))
}

pub fn judge(settings: &Settings, references: Vec<String>, reported: &Reported) -> Findings {
    let (arms, goals) = (&reported.analysis.arms, settings.goals.clone());
    let figures = Vec::from_iter(
        arms.iter().map(|arm| Vec::from_iter(goals.iter().map(|goal| arm.estimate(goal.metric)))),
    );
    let verdicts: Vec<Vec<Verdict>> = goals.iter().map(|goal| verdicts(arms, goal)).collect();
    let layers = layers(&Vec::from_iter(goals.iter().map(|goal| goal.aim)), &figures);
    let standing = |&place: &usize| Standing {
        variant: references[place].clone(),
        dropped_in: None,
        games: arms[place].games,
        figures: Metric::ALL.iter().map(|&metric| arms[place].estimate(metric)).collect(),
        is_unbeaten: layers[0].contains(&place),
        verdicts: place
            .checked_sub(1)
            .map_or(Vec::new(), |rival| verdicts.iter().map(|all| all[rival]).collect()),
    };
    Findings {
        standings: layers.iter().flatten().map(standing).collect(),
        finalists: layers.iter().flatten().map(|&place| arms[place].arm.variant.clone()).collect(),
        effects: Vec::new(),
        by_networks: reported.analysis.weights().iter().any(|(_, weights)| weights.network),
        // A sweep has one kind of openings, which need not be named.
        warnings: reported
            .analysis
            .warnings()
            .iter()
            .map(|text| text.replace("Name the --openings, and draw", "Draw"))
            .collect(),
        goals,
    }
}
