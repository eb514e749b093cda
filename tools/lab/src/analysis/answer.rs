//! What an analysis shows and what it cannot tell, in plain words.

use std::collections::BTreeSet;

use symchess_api::words::listed;

use super::Analysis;
use super::comparison::Difference;
use super::summary::ArmSummary;
use crate::files::weights::borrowing;
use crate::settings::last_step;
use crate::settings::manifest::{Job, WeightsEntry};
use crate::store::Run;

impl Analysis {
    /// More paragraphs or warnings of one kind than this are a wall of text.
    pub(crate) const MAX_PARAGRAPHS: usize = 3;

    /// In plain words: a paragraph for each match, for each variant, and for how the variants compare.
    pub fn findings(&self) -> Vec<String> {
        let matches = self.matches.iter().map(|standings| standings.finding());
        matches
            .chain(self.verdict_paragraphs())
            .chain(self.comparison_paragraphs())
            .chain(self.repertoires())
            .collect()
    }

    /// Each arm against its baseline, in the terms of statistics. Comparisons that are too many for that get
    /// no paragraph, and the page has a table of them.
    pub(crate) fn technical_findings(&self) -> Vec<String> {
        let differences = self.differences();
        let compared =
            Vec::from_iter(differences.chunk_by(|a, b| std::ptr::eq(a.of, b.of)).map(against_baseline));
        if compared.len() <= Self::MAX_PARAGRAPHS { compared } else { Vec::new() }
    }

    /// What a reader must know before trusting the findings.
    pub(crate) fn cautions(&self) -> Vec<String> {
        let is_engines = !self.weights().is_empty();
        let scope = is_engines
            .then_some("These are one program's games. Stronger or human play may come out otherwise.");
        let warnings = self.warnings().into_iter().map(|warning| format!("Warning: {warning}."));
        scope.into_iter().chain(self.unequal_care()).map(Into::into).chain(warnings).collect()
    }

    /// How far the findings reach.
    pub fn limits(&self) -> Vec<String> {
        [self.method(), self.cautions()].concat()
    }

    /// How the figures were come by.
    pub(crate) fn method(&self) -> Vec<String> {
        let differences = self.differences();
        let mut limits = vec![
            match (differences.len(), differences.iter().filter(|d| d.is_primary).count()) {
                (0, _) => "Each interval is 95%.".into(),
                (count, 0) => format!(
                    "A difference is stated as one only if it is significant after Holm's correction for all {count} comparisons. \
                 Each interval is 95% on its own."
                ),
                (count, primary) => format!(
                    "The {primary} primary comparisons were named before the run, and Holm's correction is for those alone. \
                 The rest is exploration, stated only where it is significant after a correction for all {count} comparisons. \
                 Each interval is 95% on its own."
                ),
            },
        ];
        limits.extend(self.reach());
        limits
    }

    /// Of which engines the intervals speak.
    pub fn reach(&self) -> Vec<String> {
        let played = || self.arms.iter().filter(|arm| !arm.is_match && arm.arm.nodes > 0);
        let mut alone: Vec<String> =
            played().filter(|arm| arm.replicates.len() == 1).map(|arm| arm.label.clone()).collect();
        alone.dedup();
        let kinds: BTreeSet<String> = played().filter_map(ArmSummary::openings).collect();
        let mut lines: Vec<String> = kinds.iter().map(|kind| format!("Games opened with {kind}.")).collect();
        if played().any(|arm| arm.replicates.len() > 1) {
            lines.push("Where several replicates of the engine played, the intervals allow for the differences between them as well as for chance.".into());
        }
        if !alone.is_empty() {
            lines.push(format!(
                "With one replicate, the intervals of {} are for this engine alone.",
                listed(&alone, "and")
            ));
        }
        if played().any(|arm| {
            arm.manifest
                .job
                .opening()
                .is_some_and(|opening| opening.sampling.is_some() && !opening.from_theory)
        }) {
            lines.push("Near-best openings follow the weights' taste, which can move White's score by several points.".into());
        }
        lines
    }

    /// For each arm with prepared openings, the line that each replicate learnt.
    pub fn repertoires(&self) -> Vec<String> {
        let of_arm = |arm: &ArmSummary| {
            let chosen = arm.trees.iter().filter_map(|tree| tree.iter().rfind(|branch| branch.is_chosen));
            let lines: Vec<String> = chosen.map(|branch| branch.line.join(" ")).collect();
            (!lines.is_empty() && arm.games > 0)
                .then(|| format!("The prepared lines of {}: {}.", arm.title(), lines.join("; ")))
        };
        self.arms.iter().filter_map(of_arm).collect()
    }

    pub(crate) fn weights(&self) -> Vec<(&str, &WeightsEntry)> {
        let variants = self.runs.iter().flat_map(|run| &run.manifest.variants);
        variants
            .flat_map(|variant| variant.replicates().map(|weights| (variant.name.as_str(), weights)))
            .collect()
    }

    /// A line for each variant's weights.
    pub fn weight_origins(&self) -> Vec<String> {
        let engines = self.runs.iter().filter_map(|run| match &run.manifest.job {
            Job::Balance { engine: Some(engine), .. } => {
                Some(format!("{} played the games in {}", engine.name, run.folder.display()))
            }
            _ => None,
        });
        let mut lines: Vec<String> = engines.collect();
        let is_equal_care = self.unequal_care().is_none();
        for (name, weights) in self.weights() {
            let owner =
                weights.borrowed_from.as_ref().map_or(String::new(), |other| borrowing(other, name) + "; ");
            let kind = if weights.network { "a network" } else { "linear" };
            let tables = weights.tables.as_ref().map_or(String::new(), |tables| {
                format!(", with {} endgame tables of up to {} pieces", tables.count, tables.men)
            });
            // The earlier steps matter only where they may be what differs.
            let recipe = if is_equal_care { last_step(&weights.recipe) } else { &weights.recipe };
            let line = format!("Weights of {name}: {owner}{recipe} ({kind}){tables}");
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    pub fn unequal_care(&self) -> Option<&'static str> {
        let weights = self.weights();
        if weights.iter().any(|(_, ours)| ours.network != weights[0].1.network) {
            return Some(
                "Only some of the variants were played by a network, which can fake a difference. With the default weights, one run gives them equal care.",
            );
        }
        let sizes: BTreeSet<_> =
            weights.iter().map(|(_, ours)| ours.tables.as_ref().map(|tables| tables.men)).collect();
        if sizes.len() > 1 {
            return Some(
                "The variants did not have endgame tables of as many pieces, which can bias the comparison.",
            );
        }
        let recipes: BTreeSet<_> = weights.iter().map(|(_, weights)| &weights.recipe).collect();
        let borrows = weights.iter().any(|(_, weights)| weights.borrowed_from.is_some());
        let names: BTreeSet<_> = weights.iter().map(|(name, _)| name).collect();
        let has_tuned = |run: &Run| matches!(run.manifest.job, Job::Balance { tuning: Some(_), .. });
        (recipes.len() > 1 || (borrows && names.len() > 1)).then_some(if self.runs.iter().all(has_tuned) {
            "The variants' weights did not have equal care, since some tuning kept no fit or had another budget. \
             That can bias the comparison. More --tune-games make a gain likelier."
        } else {
            "The variants' weights did not have equal care, which can bias the comparison. With the default weights, one run gives them that."
        })
    }
}

fn against_baseline(differences: &[Difference]) -> String {
    let Difference { of, baseline, .. } = differences[0];
    let known = differences.iter().filter(|d| d.estimate().value.is_finite());
    let (primary, others): (Vec<&Difference>, Vec<&Difference>) = known.partition(|d| d.is_primary);
    let (main, explored) = if primary.is_empty() { (others, primary) } else { (primary, others) };
    let stated = |d: &&Difference| format!("a {} {} (by {})", d.verdict(), d.metric.label(), d.size_text());
    let open = |d: &&Difference| {
        let needed = d.needed_text().map_or(String::new(), |needed| format!("; {needed}"));
        format!("{} ({}{needed})", d.metric.label(), d.text())
    };
    let significant: Vec<String> =
        main.iter().chain(&explored).filter(|d| d.is_significant()).map(stated).collect();
    let doubtful: Vec<String> =
        main.iter().filter(|d| d.estimate().excludes_zero() && !d.is_significant()).map(stated).collect();
    let unknown: Vec<String> = main.iter().filter(|d| !d.estimate().excludes_zero()).map(open).collect();

    let mut text = format!("Against {}, {} ", baseline.label, of.title());
    text += &match significant.is_empty() {
        true => "differs by no more than chance could explain in so few games.".into(),
        false => format!("has {}. That is more than chance explains.", listed(&significant, "and")),
    };
    if !doubtful.is_empty() {
        text += &format!(
            " It seems to have {}, but among so many comparisons that may be chance.",
            listed(&doubtful, "and")
        );
    }
    if !unknown.is_empty() {
        text += &format!(" This run cannot tell whether they differ in {}.", listed(&unknown, "and"));
    }
    text
}
