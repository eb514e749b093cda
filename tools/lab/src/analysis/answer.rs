//! What an analysis shows and what it cannot tell, in plain words.

use std::collections::BTreeSet;

use super::Analysis;
use super::comparison::Difference;
use super::summary::ArmSummary;
use crate::settings::manifest::WeightsEntry;

impl Analysis {
    /// A paragraph for each match, and for each arm against its baseline or else alone.
    pub fn findings(&self) -> Vec<String> {
        let differences = self.differences();
        let is_compared = |arm: &ArmSummary| {
            differences.iter().any(|d| std::ptr::eq(d.of, arm) || std::ptr::eq(d.baseline, arm))
        };
        let compared = differences.chunk_by(|a, b| std::ptr::eq(a.of, b.of)).map(against_baseline);
        let alone = self.arms.iter().filter(|arm| !arm.is_match && !is_compared(arm)).map(on_its_own);
        self.matches.iter().map(|standings| standings.finding()).chain(compared).chain(alone).collect()
    }

    /// How far the findings reach.
    pub fn limits(&self) -> Vec<String> {
        let mut limits = vec![match self.differences().len() {
            0 => "Each interval is 95%.".into(),
            count => format!(
                "A difference is stated as one only if it survives Holm's allowance for all {count} comparisons. \
                 Each interval is 95% on its own."
            ),
        }];
        if !self.weights().is_empty() {
            limits
                .push("These are one engine's games. Stronger or human play may come out otherwise.".into());
        }
        limits.extend(self.unequal_care().map(Into::into));
        limits.extend(self.warnings().into_iter().map(|warning| format!("Warning: {warning}.")));
        limits
    }

    fn weights(&self) -> Vec<(&str, &WeightsEntry)> {
        let variants = self.runs.iter().flat_map(|run| &run.manifest.variants);
        variants.filter_map(|variant| Some((variant.name.as_str(), variant.weights.as_ref()?))).collect()
    }

    /// A line for each variant's weights.
    pub fn weight_origins(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, weights) in self.weights() {
            let owner = weights
                .borrowed_from
                .as_ref()
                .map_or(String::new(), |other| format!("borrowed from {other}; "));
            let line = format!("Weights of {name}: {owner}{}", weights.recipe);
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines
    }

    pub fn unequal_care(&self) -> Option<&'static str> {
        let weights = self.weights();
        let recipes: BTreeSet<_> = weights.iter().map(|(_, weights)| &weights.recipe).collect();
        let borrows = weights.iter().any(|(_, weights)| weights.borrowed_from.is_some());
        (weights.len() > 1 && (recipes.len() > 1 || borrows)).then_some(
            "The variants' weights did not have equal care, which can bias the comparison. --tune gives them that.",
        )
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for summary in &self.arms {
            let (name, games, distinct) = (summary.title(), summary.games, summary.distinct_games);
            if distinct as f64 <= 0.99 * f64::from(games) && games > 0 {
                warnings.push(format!(
                    "only {distinct} of the {games} games of {name} are distinct, so its intervals are too narrow; \
                     vary the openings more"
                ));
            }
            let unfinished = games - summary.finished();
            if unfinished > games / 100 {
                warnings.push(format!(
                    "{unfinished} of the {games} games of {name} have no result, and the scores leave them out"
                ));
            }
        }
        warnings
    }
}

fn on_its_own(arm: &ArmSummary) -> String {
    if arm.finished() == 0 {
        return format!(
            "No game of {} has a result, so this run can tell nothing of its balance.",
            arm.title()
        );
    }
    let lead = arm.white_score().map(|score| score - 0.5);
    let verdict = match (lead.excludes_zero(), lead.value > 0.0) {
        (false, _) => "This run cannot tell whether either side is better off",
        (true, true) => "White is better off",
        (true, false) => "Black is better off",
    };
    format!(
        "In {} games of {}, White scored {} and {} were drawn. {verdict}.",
        arm.finished(),
        arm.title(),
        arm.white_score().percent(1),
        arm.draw_rate().percent(1)
    )
}

fn against_baseline(differences: &[Difference]) -> String {
    let Difference { of, baseline, .. } = differences[0];
    let known = || differences.iter().filter(|d| d.estimate.value.is_finite());
    let stated = |d: &Difference| format!("a {} {} (by {})", d.verdict(), d.metric.label, d.size_text());
    let open = |d: &Difference| {
        let needed = d.needed_text().map_or(String::new(), |needed| format!("; {needed}"));
        format!("{} ({}{needed})", d.metric.label, d.text())
    };
    let sure: Vec<String> = known().filter(|d| d.is_sure()).map(stated).collect();
    let unsure: Vec<String> =
        known().filter(|d| d.estimate.excludes_zero() && !d.is_sure()).map(stated).collect();
    let unknown: Vec<String> = known().filter(|d| !d.estimate.excludes_zero()).map(open).collect();

    let mut text = format!("Against {}, {} ", baseline.label, of.title());
    text +=
        &if sure.is_empty() { "shows no sure difference.".into() } else { format!("has {}.", listed(&sure)) };
    if !unsure.is_empty() {
        text += &format!(
            " It seems to have {}, but among so many comparisons that may be chance.",
            listed(&unsure)
        );
    }
    if !unknown.is_empty() {
        text += &format!(" This run cannot tell whether they differ in {}.", listed(&unknown));
    }
    text
}

fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}
