//! An analysis as tables for the terminal.

use std::collections::BTreeSet;

use super::Analysis;
use super::comparison::{Difference, differences};
use super::summary::ArmSummary;
use super::usage::SpecialRule;
use crate::output::{note, say, table};
use crate::run::manifest::Shard;
use crate::run::record::Termination;

/// More arms than this go in a further table, to fit a terminal.
const ARMS_ACROSS: usize = 3;

impl Analysis<'_> {
    pub fn print(&self) {
        match &self.standings {
            Some(standings) => say!("{standings}"),
            None => {
                self.arms.chunks(ARMS_ACROSS).for_each(|arms| say!("{}\n", arms_table(arms)));
                self.print_differences();
                self.print_weights();
            }
        }
        self.warn();
        let manifest = &self.run.manifest;
        let played: u32 = self.arms.iter().map(|summary| summary.games).sum();
        let shard = if manifest.shard == Shard::WHOLE {
            String::new()
        } else {
            format!(" of shard {}", manifest.shard)
        };
        let positions = self.positions.map_or(String::new(), |count| format!(" and {count} positions"));
        say!("Intervals are 95%. {played} games{positions}{shard} are in {}", self.run.folder.display());
    }

    fn print_differences(&self) {
        for group in differences(&self.arms).chunk_by(|a, b| std::ptr::eq(a.of, b.of)) {
            let Difference { of, baseline, .. } = group[0];
            let title = format!("{} minus {}", of.arm.variant.name(), baseline.arm.variant.name());
            say!(
                "{}\n",
                table(
                    3,
                    &[title, format!("at {} nodes", of.arm.nodes), String::new()],
                    group.iter().map(difference_row)
                )
            );
        }
    }

    fn print_weights(&self) {
        let weighed: Vec<_> =
            self.run.manifest.variants.iter().filter_map(|v| Some((&v.name, v.weights.as_ref()?))).collect();
        for (name, weights) in &weighed {
            let owner = weights
                .borrowed_from
                .as_ref()
                .map_or(String::new(), |other| format!("borrowed from {other}; "));
            say!("Weights of {name}: {owner}{}", weights.recipe);
        }
        let recipes: BTreeSet<_> = weighed.iter().map(|(_, weights)| &weights.recipe).collect();
        if weighed.len() > 1
            && (recipes.len() > 1 || weighed.iter().any(|(_, weights)| weights.borrowed_from.is_some()))
        {
            say!(
                "The variants' weights did not have equal care, which can bias the comparison. --tune gives them that."
            );
        }
    }

    fn warn(&self) {
        for summary in &self.arms {
            let (arm, games, distinct) = (&summary.arm, summary.games, summary.distinct_games);
            let budget = if arm.nodes > 0 { format!(" at {} nodes", arm.nodes) } else { String::new() };
            let name = format!("{}{budget}", arm.variant.name());
            if distinct as f64 <= 0.99 * f64::from(games) && games > 0 {
                note!(
                    "warning: only {distinct} of the {games} games of {name} are distinct, so its intervals are too \
                     narrow; vary the openings more"
                );
            }
            let unfinished = games - summary.finished();
            if unfinished > games / 100 {
                note!(
                    "warning: {unfinished} of the {games} games of {name} have no result, and the scores leave them out"
                );
            }
        }
    }
}

fn difference_row(difference: &Difference) -> Vec<String> {
    let Difference { metric, estimate, .. } = *difference;
    let (scale, unit) = if metric.is_share { (100.0, " points") } else { (1.0, "") };
    let verdict = match difference.needed() {
        Some((size, games)) => {
            format!("this run cannot tell; about {games} games each would show {:.1}{unit}", scale * size)
        }
        None => difference.verdict().replace("cannot-tell", "this run cannot tell"),
    };
    vec![metric.label.into(), estimate.map(|value| scale * value).text(1, unit), verdict]
}

fn arms_table(arms: &[ArmSummary]) -> String {
    let mut rows = Vec::new();
    let mut row = |label: &str, cell: &dyn Fn(&ArmSummary) -> String| {
        rows.push(std::iter::once(label.to_owned()).chain(arms.iter().map(cell)).collect());
    };
    if arms.iter().any(|s| s.arm.nodes > 0) {
        row("nodes a move", &|s| s.arm.nodes.to_string());
    }
    row("games (distinct)", &|s| format!("{} ({})", s.games, s.distinct_games));
    row("White / draw / Black", &|s| format!("{} / {} / {}", s.white_wins, s.draws, s.black_wins));
    row("unfinished", &|s| (s.games - s.finished()).to_string());
    row("White's score", &|s| s.white_score().percent(1));
    row("White's Elo", &|s| s.white_elo().text(0, ""));
    row("draw rate", &|s| s.draw_rate().percent(1));
    row("length in plies", &|s| s.plies.text(1, ""));
    row("branching factor", &|s| s.branching.text(1, ""));
    row("mean depth", &|s| s.depth.text(1, ""));

    row("\nEndings", &|_| "\nof games".into());
    for (place, way) in Termination::ALL.into_iter().enumerate() {
        if arms.iter().any(|s| s.terminations[place].1 > 0) {
            row(way.as_str(), &|s| s.share_of_games(s.terminations[place].1).percent(1));
        }
    }
    row("\nSpecial rules", &|_| "\nof games, of moves".into());
    let mut shown: Vec<SpecialRule> = Vec::new();
    for rule in arms.iter().flat_map(|s| &s.usage).map(|usage| usage.rule) {
        if !shown.contains(&rule) {
            shown.push(rule);
            row(&rule.to_string(), &|s| match s.usage.iter().find(|usage| usage.rule == rule) {
                Some(usage) if usage.move_share.value.is_finite() => {
                    format!("{:.1}%, {:7.2}%", 100.0 * usage.game_share.value, 100.0 * usage.move_share.value)
                }
                _ => "-".into(),
            });
        }
    }
    let header: Vec<&str> = std::iter::once("").chain(arms.iter().map(|s| s.arm.variant.name())).collect();
    table(1, &header, rows)
}
