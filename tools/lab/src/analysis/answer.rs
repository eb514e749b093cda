//! What an analysis shows and what it cannot tell, in plain words.

use std::collections::BTreeSet;

use super::Analysis;
use super::comparison::Difference;
use super::summary::ArmSummary;
use crate::settings::manifest::WeightsEntry;

impl Analysis {
    /// More paragraphs or warnings of one kind than this are a wall of text.
    pub(crate) const MOST_PARAGRAPHS: usize = 3;

    /// A paragraph for each match, and for each arm against its baseline or else alone. Arms that are
    /// too many for that get none, and the page has a table of them.
    pub fn findings(&self) -> Vec<String> {
        let differences = self.differences();
        let compared = differences.chunk_by(|a, b| std::ptr::eq(a.of, b.of)).map(against_baseline).collect();
        let alone = self.uncompared().into_iter().map(on_its_own).collect();
        let few = [compared, alone].into_iter().filter(|kind: &Vec<_>| kind.len() <= Self::MOST_PARAGRAPHS);
        self.matches.iter().map(|standings| standings.finding()).chain(few.flatten()).collect()
    }

    /// The arms of self-play that are in no comparison.
    pub(crate) fn uncompared(&self) -> Vec<&ArmSummary> {
        let differences = self.differences();
        let is_compared = |arm: &ArmSummary| {
            differences.iter().any(|d| std::ptr::eq(d.of, arm) || std::ptr::eq(d.baseline, arm))
        };
        self.arms.iter().filter(|arm| !arm.is_match && !is_compared(arm)).collect()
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

    /// A warning for each arm that needs one, or one for all where many need the same.
    pub fn warnings(&self) -> Vec<String> {
        let repeated = self.warn_of(|arm| {
            let is_repetitive = arm.distinct_games as f64 <= 0.99 * f64::from(arm.games) && arm.games > 0;
            is_repetitive.then_some(arm.distinct_games as u32)
        });
        let unfinished =
            self.warn_of(|arm| Some(arm.games - arm.finished()).filter(|&games| games > arm.games / 100));
        let repeated = repeated.into_iter().map(|games| {
            format!("only {games} are distinct, so the intervals are too narrow; vary the openings more")
        });
        let unfinished = unfinished
            .into_iter()
            .map(|games| format!("{games} have no result, and the scores leave them out"));
        repeated.chain(unfinished).collect()
    }

    /// Such as `3 of the 40 games of chess`, for the arms that `count` picks.
    fn warn_of(&self, count: impl Fn(&ArmSummary) -> Option<u32>) -> Vec<String> {
        let picked: Vec<_> = self.arms.iter().filter_map(|arm| Some((count(arm)?, arm))).collect();
        let phrase = |&(count, arm): &(u32, &ArmSummary)| {
            format!("{count} of the {} games of {}", arm.games, arm.title())
        };
        if picked.len() <= Self::MOST_PARAGRAPHS {
            return picked.iter().map(phrase).collect();
        }
        let (count, games) =
            picked.iter().fold((0, 0), |sum, (count, arm)| (sum.0 + count, sum.1 + arm.games));
        vec![format!("{count} of the {games} games of {} arms (summary.csv has each)", picked.len())]
    }
}

impl ArmSummary {
    /// The side whose advantage the games show, if they show one.
    pub(crate) fn better_side(&self) -> Option<&'static str> {
        let lead = self.white_score().map(|score| score - 0.5);
        lead.excludes_zero().then_some(if lead.value > 0.0 { "White" } else { "Black" })
    }
}

fn on_its_own(arm: &ArmSummary) -> String {
    if arm.finished() == 0 {
        return format!(
            "No game of {} has a result, so this run can tell nothing of its balance.",
            arm.title()
        );
    }
    let verdict =
        arm.better_side().map_or("This run cannot tell whether either side is better off".into(), |side| {
            format!("{side} is better off")
        });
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
