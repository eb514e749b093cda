//! An analysis as tables for the terminal.

use super::Analysis;
use super::comparison::Difference;
use super::summary::ArmSummary;
use super::usage::SpecialRule;
use crate::output::{note, say, table};
use crate::run::manifest::Shard;
use crate::run::record::Termination;

/// More arms than this go in a further table, to fit a terminal.
const ARMS_ACROSS: usize = 3;

impl Analysis {
    pub fn print(&self) {
        self.matches.iter().for_each(|standings| say!("{standings}"));
        let arms: Vec<&ArmSummary> = self.arms.iter().filter(|arm| !arm.is_match).collect();
        arms.chunks(ARMS_ACROSS).for_each(|arms| say!("{}\n", arms_table(arms)));
        for group in self.differences().chunk_by(|a, b| std::ptr::eq(a.of, b.of)) {
            let Difference { of, baseline, .. } = group[0];
            let header = [
                format!("{} minus {}", of.label, baseline.label),
                format!("at {} nodes", of.arm.nodes),
                String::new(),
            ];
            say!("{}\n", table(3, &header, group.iter().map(Difference::row)));
        }
        for doubling in &self.doublings {
            say!(
                "In {}, doubling {} nodes is worth {} Elo",
                doubling.variant,
                doubling.nodes,
                doubling.elo.text(0, "")
            );
        }
        self.weight_origins()
            .iter()
            .map(String::as_str)
            .chain(self.unequal_care())
            .for_each(|line| say!("{line}"));
        self.warnings().iter().for_each(|warning| note!("warning: {warning}"));

        let played: u32 = self.arms.iter().map(|summary| summary.games).sum();
        let positions = self.positions.map_or(String::new(), |count| format!(" and {count} positions"));
        say!("Intervals are 95%. {played} games{positions} are in {}", self.places());
    }

    /// The folders of the games.
    pub fn places(&self) -> String {
        let places = self.runs.iter().map(|run| match run.manifest.shard {
            Shard::WHOLE => run.folder.display().to_string(),
            shard => format!("{} (shard {shard})", run.folder.display()),
        });
        places.collect::<Vec<_>>().join(", ")
    }
}

impl Difference<'_> {
    /// The metric, the difference, and the verdict.
    fn row(&self) -> Vec<String> {
        let verdict = match self.needed_text() {
            Some(needed) => format!("this run cannot tell; {needed}"),
            None if !self.estimate.excludes_zero() => "this run cannot tell".into(),
            None if self.is_sure() => self.verdict().into(),
            None => format!("{}, but among so many comparisons that may be chance", self.verdict()),
        };
        vec![self.metric.label.into(), self.text(), verdict]
    }
}

fn arms_table(arms: &[&ArmSummary]) -> String {
    let mut rows = Vec::new();
    let mut row = |label: &str, cell: &dyn Fn(&ArmSummary) -> String| {
        rows.push(std::iter::once(label.to_owned()).chain(arms.iter().map(|arm| cell(arm))).collect());
    };
    if arms.iter().any(|s| s.arm.nodes > 0) {
        row("nodes a move", &|s| s.arm.nodes.to_string());
    }
    row("games (distinct)", &|s| format!("{} ({})", s.games, s.distinct_games));
    row("White / draw / Black", &|s| s.results.map(|games| games.to_string()).join(" / "));
    row("unfinished", &|s| (s.games - s.finished()).to_string());
    row("White's score", &|s| s.white_score().percent(1));
    row("White's Elo", &|s| s.white_elo().text(0, ""));
    row("draw rate", &|s| s.draw_rate().percent(1));
    row("length in plies", &|s| s.plies.text(1, ""));
    row("branching factor", &|s| s.branching.text(1, ""));
    row("mean depth", &|s| s.depth.text(1, ""));

    row("\nTerminations", &|_| "\nof games".into());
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
    let header: Vec<&str> = std::iter::once("").chain(arms.iter().map(|s| s.label.as_str())).collect();
    table(1, &header, rows)
}
