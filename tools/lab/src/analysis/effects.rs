//! What each key of a sweep did.

use symchess_api::words::listed;

use super::metric::Metric;
use super::tally::Tally;
use super::words::percent;
use crate::stats::holm;

const SHOWN: [(Metric, &str); 2] =
    [(Metric::WhiteScore, "White's score"), (Metric::DrawRate, "the share of draws")];
/// Of a key with more values than this, only those that make a difference get a sentence.
const FEW_VALUES: usize = 4;
const MAX_SENTENCES: usize = 12;

/// The pooled games of the candidates in which a key has one value.
pub struct Effect {
    pub key: String,
    pub value: String,
    /// Whether the base has that value.
    pub is_base: bool,
    pub candidates: usize,
    pub tally: Tally,
}

impl Effect {
    pub fn label(&self) -> String {
        self.value.clone() + if self.is_base { " (the base's)" } else { "" }
    }
}

/// Each value against the base's, or else against the key's first. Those that make a difference come first.
pub fn sentences(effects: &[Effect]) -> Vec<String> {
    let mut pairs = Vec::new();
    for values in effects.chunk_by(|a, b| a.key == b.key) {
        // Only --starts has keys with spaces, and it has many.
        let is_few = values.len() <= FEW_VALUES && !values[0].key.contains(' ');
        let usual = values.iter().find(|own| own.is_base).unwrap_or(&values[0]);
        let others = values
            .iter()
            .filter(|own| own.value != usual.value && own.tally.games.min(usual.tally.games) > 0);
        pairs.extend(others.map(|own| (own, usual, is_few)));
    }
    let p_values = pairs.iter().flat_map(|(own, usual, _)| {
        SHOWN.map(|(metric, _)| own.tally.estimate(metric).minus(usual.tally.estimate(metric)).p_value())
    });
    let p_values = holm::adjusted(&Vec::from_iter(p_values));
    let mut found = Vec::new();
    for ((own, usual, is_few), p_values) in pairs.into_iter().zip(p_values.chunks(SHOWN.len())) {
        let changes = SHOWN.map(|(metric, name)| {
            let [before, after] = [usual, own].map(|effect| percent(effect.tally.estimate(metric).value));
            if before == after {
                format!("{name} stays at {after}")
            } else {
                format!("{name} goes from {before} to {after}")
            }
        });
        let shown = Vec::from_iter(
            SHOWN.iter().zip(p_values).filter(|(_, p)| **p < 0.05).map(|(own, _)| own.1.to_owned()),
        );
        let certainty = match shown.len() {
            0 if !is_few => continue,
            0 => "Chance could explain that.".into(),
            1 => format!("The change in {} is more than chance explains.", shown[0]),
            _ => "Both changes are more than chance explains.".into(),
        };
        let text = format!(
            "With {} at {} in place of {}, {}. {certainty}",
            own.key,
            own.value,
            usual.label(),
            listed(&changes, "and")
        );
        found.push((shown.is_empty(), text));
    }
    found.sort_by_key(|sentence| sentence.0);
    found.into_iter().take(MAX_SENTENCES).map(|sentence| sentence.1).collect()
}
