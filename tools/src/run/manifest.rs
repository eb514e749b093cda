//! `run.json`: everything that decides a run's games.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use symchess_core::Variant;
use symchess_search::Weights;

use super::MANIFEST;
use crate::analysis::positions::PositionOptions;
use crate::games::ending::EndRules;
use crate::games::opening::Opening;
use crate::games::selfplay::behaviour;
use crate::input;
use crate::output::write_file;
use crate::referee::MatchRules;

const FORMAT: u64 = 1;

/// Keys that may differ between a run and its continuation.
pub const MAY_CHANGE: &[&str] = &["program", "games", "origin"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u64,
    pub program: String,
    pub seed: u64,
    /// For each variant and budget, over all shards.
    pub games: u32,
    pub shard: Shard,
    pub nodes: Vec<u64>,
    pub variants: Vec<VariantEntry>,
    #[serde(flatten)]
    pub job: Job,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "lowercase")]
pub enum Job {
    Balance { opening: Opening, end: EndRules, tuning: Option<String> },
    Selfplay { opening: Opening, end: EndRules, positions: Option<PositionOptions> },
    Match { opening: Opening, end: EndRules, rules: Box<MatchRules> },
    Odds { opening: Opening, end: EndRules, imbalances: Vec<String> },
    Import { files: Vec<String> },
}

#[derive(Clone, Serialize, Deserialize)]
pub struct VariantEntry {
    pub name: String,
    /// The resolved variant file.
    pub rules: String,
    pub weights: Option<WeightsEntry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct WeightsEntry {
    /// What `--weights` said.
    pub origin: String,
    pub recipe: String,
    pub borrowed_from: Option<String>,
    pub hash: String,
    /// A hash of how the engine plays with them.
    pub engine_behaviour: String,
}

/// Share `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        parse()
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("a shard is I/N, with I from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

pub fn hash_text(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

impl WeightsEntry {
    pub fn new(weights: &Weights, origin: &str) -> WeightsEntry {
        WeightsEntry {
            origin: origin.into(),
            recipe: weights.recipe().into(),
            borrowed_from: weights.borrowed_from().map(Into::into),
            hash: hash_text(format!("{:?}", weights.values()).as_bytes()),
            engine_behaviour: behaviour(weights),
        }
    }
}

impl VariantEntry {
    pub fn unplayed(variant: &Variant) -> VariantEntry {
        VariantEntry { name: variant.name().into(), rules: variant.to_toml(), weights: None }
    }

    pub fn played_with(weights: &Weights, origin: &str) -> VariantEntry {
        VariantEntry {
            weights: Some(WeightsEntry::new(weights, origin)),
            ..VariantEntry::unplayed(weights.variant())
        }
    }
}

impl Manifest {
    pub fn new(job: Job, variants: Vec<VariantEntry>, nodes: Vec<u64>, games: u32, seed: u64) -> Manifest {
        let program = env!("CARGO_PKG_VERSION").into();
        Manifest { format: FORMAT, program, seed, games, shard: Shard::WHOLE, nodes, variants, job }
    }

    pub fn read(folder: &Path) -> Result<Manifest> {
        let path = folder.join(MANIFEST);
        ensure!(folder.exists(), "there is no folder {}", folder.display());
        ensure!(path.exists(), "{} is not a run folder: it has no {MANIFEST}", folder.display());
        let text = input::read_settings(&path).with_context(|| input::cannot_read(&path))?;
        let damaged = |error| anyhow!("{} is damaged: {error}", path.display());
        let format = &serde_json::from_str::<Value>(&text).map_err(damaged)?["format"];
        if *format != FORMAT {
            bail!("{} has format {format}, but this version of symchess reads only {FORMAT}", path.display());
        }
        let manifest: Manifest = serde_json::from_str(&text).map_err(damaged)?;
        let Shard { index, count } = manifest.shard;
        ensure!(
            (1..=count).contains(&index),
            "{} is damaged: there is no shard {index}/{count}",
            path.display()
        );
        ensure!(
            !manifest.nodes.is_empty() && !manifest.variants.is_empty(),
            "{} is damaged: it lists no variant or no budget",
            path.display()
        );
        Ok(manifest)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_file(&folder.join(MANIFEST), serde_json::to_string_pretty(self)? + "\n")
    }

    /// The numbers of this shard's games. The two games of a pair stay together.
    pub fn game_numbers(&self) -> impl Iterator<Item = u32> + use<> {
        let (Shard { index, count }, unit) =
            (self.shard, if matches!(self.job, Job::Match { .. }) { 2 } else { 1 });
        (1..=self.games).filter(move |number| (number - 1) / unit % count == index - 1)
    }

    /// What `other` has that differs from this, apart from keys named in `ignored`.
    pub fn differences(&self, other: &Manifest, ignored: &[&str]) -> Result<Vec<String>> {
        let mut found = Vec::new();
        compare("", &serde_json::to_value(self)?, &serde_json::to_value(other)?, ignored, &mut found);
        // Other rules or weights play differently, which is no further news.
        if found.iter().any(|difference| !difference.contains("engine_behaviour")) {
            found.retain(|difference| !difference.contains("engine_behaviour"));
        }
        if let Some(command) = found.iter().find(|difference| difference.starts_with("command ")) {
            return Ok(vec![command.clone()]);
        }
        Ok(found)
    }
}

fn compare(path: &str, old: &Value, new: &Value, ignored: &[&str], found: &mut Vec<String>) {
    match (old, new) {
        _ if old == new => {}
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old.iter().filter(|(key, _)| !ignored.contains(&key.as_str())) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                compare(&path, value, new.get(key).unwrap_or(&Value::Null), ignored, found);
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() && old[0].is_object() => {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare(&format!("{path}[{}]", index + 1), old, new, ignored, found);
            }
        }
        (Value::String(old), Value::String(new)) if old.contains('\n') => {
            let only_in = |text: &str, other: &str| {
                text.lines()
                    .filter(|line| other.lines().all(|known| known != *line))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            found.push(format!("{path} had `{}`, and now `{}`", only_in(old, new), only_in(new, old)));
        }
        _ => found.push(format!("{path} was {}, and is now {}", brief(old), brief(new))),
    }
}

fn brief(value: &Value) -> String {
    match value.as_array() {
        Some(items) if items.iter().any(|item| item.get("name").is_some()) => {
            items.iter().map(|item| item["name"].to_string()).collect::<Vec<_>>().join(", ")
        }
        _ => value.to_string(),
    }
}
