//! What in the games or their design may mislead.

use std::collections::BTreeSet;

use super::Analysis;
use super::metric::Metric;
use super::summary::ArmSummary;
use crate::settings::manifest::Job;

/// A prepared line that was tried in fewer finished games than this is little more than a guess.
const MIN_TRIALS: u32 = 10;

impl Analysis {
    /// One warning stands for all arms that have copies, and one for all that have unfinished games.
    pub fn warnings(&self) -> Vec<String> {
        let repeated = self.warn_of(|arm| {
            let is_repetitive = arm.distinct_games as f64 <= 0.99 * f64::from(arm.games) && arm.games > 0;
            // Games that follow a forced win are bound to repeat, and more of them would change nothing.
            let is_won = arm.start_search.as_ref().is_some_and(|search| search.is_forced());
            (is_repetitive && !is_won).then_some(arm.distinct_games as u32)
        });
        let repeated = repeated.into_iter().map(|(games, arm)| {
            format!(
                "only {games} are distinct. A repeated game is no new evidence, so the intervals are as wide as they would be with {}{:.0}% of the games{}",
                if self.arms.len() > 1 { "as few as " } else { "" },
                100.0 / arm.mean_copies,
                arm.how_to_vary()
            )
        });
        let unfinished = self
            .warn_of(|arm| Some(arm.games - arm.finished()).filter(|&games| games > arm.games / 100))
            .into_iter()
            .map(|(games, _)| format!("{games} have no result, and the scores leave them out"));
        let doubts = [
            ArmSummary::missing_theory,
            ArmSummary::divided_replicates,
            ArmSummary::equal_replicates,
            ArmSummary::thin_preparation,
        ]
        .into_iter()
        .flat_map(|doubt| self.arms.iter().filter_map(doubt).take(Self::MAX_PARAGRAPHS));
        repeated.chain(unfinished).chain(doubts).chain(self.unlike_openings()).collect()
    }

    /// Such as `3 of the 40 games of chess`, for the arms that `count` picks. Several arms are summed, and
    /// the most repetitive stands for them.
    fn warn_of(&self, count: impl Fn(&ArmSummary) -> Option<u32>) -> Vec<(String, &ArmSummary)> {
        let picked: Vec<_> = self.arms.iter().filter_map(|arm| Some((count(arm)?, arm))).collect();
        if picked.len() == 1 {
            let phrase =
                |count, arm: &ArmSummary| format!("{count} of the {} games of {}", arm.games, arm.title());
            return picked.into_iter().map(|(count, arm)| (phrase(count, arm), arm)).collect();
        }
        let (count, games) =
            picked.iter().fold((0, 0), |sum, (count, arm)| (sum.0 + count, sum.1 + arm.games));
        let all = format!("{count} of the {games} games of {} arms (summary.csv has each)", picked.len());
        let worst =
            picked.into_iter().map(|(_, arm)| arm).max_by(|a, b| a.mean_copies.total_cmp(&b.mean_copies));
        worst.map(|arm| (all, arm)).into_iter().collect()
    }

    fn unlike_openings(&self) -> Option<String> {
        let unlike = self.differences().into_iter().find(|d| d.of.openings() != d.baseline.openings())?;
        Some(format!(
            "{} and {} had different kinds of openings, which alone can make them differ",
            unlike.of.label, unlike.baseline.label
        ))
    }
}

impl ArmSummary {
    /// How its games began, such as `4 neutral plies`.
    pub(super) fn openings(&self) -> Option<String> {
        let opening = self.manifest.job.opening()?;
        let plies = [
            (opening.prepared.map_or(0, |prepared| prepared.plies), "prepared"),
            (opening.neutral.map_or(0, |neutral| neutral.plies), "neutral"),
            (opening.random_plies, "random"),
            (opening.sampling.map_or(0, |sampling| sampling.plies), "near-best"),
        ];
        let drawn = plies.into_iter().filter(|&(plies, _)| plies > 0);
        let drawn =
            drawn.map(|(plies, kind)| format!("{plies} {kind} {}", if plies == 1 { "ply" } else { "plies" }));
        let first =
            opening.book.as_ref().map(|_| "a book").or(opening.from_theory.then_some("lines of theory"));
        let parts: Vec<String> = first.into_iter().map(Into::into).chain(drawn).collect();
        Some(if parts.is_empty() { "the start position".into() } else { parts.join(", then ") })
    }

    fn how_to_vary(&self) -> &'static str {
        match self.manifest.job.opening() {
            None => "",
            Some(opening) if opening.neutral.is_some() || opening.sampling.is_some() => {
                ". Draw more --opening-plies, or allow a wider --opening-margin"
            }
            Some(_) => ". Draw more --random-plies, or give a longer --book",
        }
    }

    fn missing_theory(&self) -> Option<String> {
        let is_last = self.manifest.nodes.last() == Some(&self.arm.nodes);
        (is_last && self.manifest.theory.is_some() && self.guide.is_none() && self.games > 0).then(|| {
            format!(
                "the opening theory of {} is missing from theory/, so its verdict rests on the games alone",
                self.label
            )
        })
    }

    fn divided_replicates(&self) -> Option<String> {
        (self.linearised(Metric::WhiteScore).homogeneity() < 0.01).then(|| {
            format!(
                "the replicates of {} differ in White's score by more than chance, so it takes more --replicates, and \
                 not only more games, to narrow its intervals",
                self.title()
            )
        })
    }

    fn equal_replicates(&self) -> Option<String> {
        let is_balance = matches!(self.manifest.job, Job::Balance { .. });
        (is_balance && BTreeSet::from_iter(&self.weights).len() < self.weights.len()).then(|| {
            let (work, flag) = if self.manifest.learning.is_some() { ("learning", "--learning") } else { ("tuning", "--tune-games") };
            format!(
                "some replicates of {} have the same weights, since {work} gained nothing, so its intervals do not \
                 cover the choice of weights; give more {flag}",
                self.title()
            )
        })
    }

    fn thin_preparation(&self) -> Option<String> {
        self.manifest.job.opening()?.prepared.filter(|_| self.games > 0)?;
        let chosen = self.trees.iter().filter_map(|tree| tree.iter().rfind(|branch| branch.is_chosen));
        match chosen.map(|branch| branch.results.iter().sum::<u32>()).min() {
            None => Some(format!(
                "the games in preparation/ are missing, so the tree of {} is not shown",
                self.title()
            )),
            Some(games) => (games < MIN_TRIALS).then(|| {
                format!(
                    "a prepared line of {} rests on only {games} finished games; give more --prepared-games",
                    self.title()
                )
            }),
        }
    }
}
