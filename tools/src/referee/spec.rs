//! What a user says about a match: its engines and its time control.

use std::str::FromStr;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use symchess_core::Variant;
use symchess_core::text::{quote, suggest};
use symchess_search::Weights;

use crate::input;
use crate::output::{one_line, wrong_call};
use crate::run::manifest::WeightsEntry;

const BUILTIN: &str = "builtin";
const BUILTIN_KEYS: [&str; 5] = ["weights", "nodes", "threads", "hash", "name"];

/// `[moves/]seconds[+increment]`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TimeControl {
    pub moves: Option<u32>,
    pub base_ms: u64,
    pub increment_ms: u64,
    /// How far a move may overstep before it loses.
    pub margin_ms: u64,
}

impl TimeControl {
    pub fn base(&self) -> Duration {
        Duration::from_millis(self.base_ms)
    }

    pub fn increment(&self) -> Duration {
        Duration::from_millis(self.increment_ms)
    }

    pub fn margin(&self) -> Duration {
        Duration::from_millis(self.margin_ms)
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let millis = |text: &str| {
            text.trim()
                .parse::<f64>()
                .ok()
                .filter(|s| (0.0..1e6).contains(s))
                .map(|s| (s * 1e3).round() as u64)
        };
        let parse = || {
            let (moves, rest) = match text.split_once('/') {
                Some((moves, rest)) => (Some(moves.parse().ok().filter(|&moves| moves > 0)?), rest),
                None => (None, text),
            };
            let (base, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            Some(TimeControl {
                moves,
                base_ms: millis(base).filter(|&ms| ms > 0)?,
                increment_ms: millis(increment)?,
                margin_ms: 0,
            })
        };
        parse().ok_or(
            "a time control is seconds plus increment, such as 10+0.1, or 40/60 for 40 moves in a minute",
        )
    }
}

/// What `run.json` keeps of an engine.
#[derive(Clone, Serialize, Deserialize)]
pub struct EngineEntry {
    pub name: String,
    pub command: String,
    /// What an external engine calls itself.
    pub id: String,
    pub nodes: Option<u64>,
    pub options: Vec<(String, String)>,
    pub weights: Option<WeightsEntry>,
}

pub struct EngineSpec {
    pub command: String,
    /// The program and its arguments. Empty for the built-in engine.
    pub words: Vec<String>,
    pub name: Option<String>,
    /// A budget that replaces the match's.
    pub nodes: Option<u64>,
    /// UCI options, in order.
    pub options: Vec<(String, String)>,
    pub threads: usize,
    pub hash_megabytes: Option<usize>,
    /// For the built-in engine: its weights and what named them.
    weights: Option<(Weights, String)>,
}

impl EngineSpec {
    pub fn builtin(weights: &Weights, origin: &str) -> EngineSpec {
        EngineSpec {
            name: Some(origin.into()),
            weights: Some((weights.clone(), origin.into())),
            ..EngineSpec::bare(BUILTIN)
        }
    }

    fn bare(command: &str) -> EngineSpec {
        let (words, options) = (Vec::new(), Vec::new());
        EngineSpec {
            command: command.into(),
            words,
            name: None,
            nodes: None,
            options,
            threads: 1,
            hash_megabytes: None,
            weights: None,
        }
    }

    /// `settings` are this engine's `NAME=VALUE` options. `weights` is for a built-in one that names none.
    pub fn parse(variant: &Variant, command: &str, settings: &[&str], weights: &str) -> Result<EngineSpec> {
        let words = shell_words::split(command)
            .map_err(|error| wrong_call(format!("--engine {}: {error}", quote(command))))?;
        let (program, arguments) = words.split_first().ok_or_else(|| wrong_call("--engine is empty"))?;
        let is_builtin = program == BUILTIN;
        let inline = arguments.iter().map(String::as_str).filter(|_| is_builtin);
        let (mut spec, mut weights) = (EngineSpec::bare(command), weights);
        for setting in settings.iter().copied().chain(inline) {
            let (key, value) = (setting.split_once('=').filter(|_| !setting.contains(char::is_control)))
                .ok_or_else(|| {
                    wrong_call(format!("the option {} is not NAME=VALUE on one line", quote(setting)))
                })?;
            let (key, value) = (key.trim(), value.trim());
            let number = |most: u64| {
                let number = value.parse::<u64>().ok().filter(|number| (1..=most).contains(number));
                number.ok_or_else(|| {
                    wrong_call(format!("{key} must be from 1 to {most}, not {}", quote(value)))
                })
            };
            match key.to_lowercase().as_str() {
                "name" => spec.name = Some(one_line(value)),
                "nodes" => spec.nodes = Some(number(1 << 50)?),
                _ if !is_builtin => spec.options.push((key.into(), value.into())),
                "weights" | "evalfile" => weights = value,
                "threads" => spec.threads = number(1024)? as usize,
                "hash" => spec.hash_megabytes = Some(number(65_536)? as usize),
                _ => {
                    let hint = suggest(key, BUILTIN_KEYS);
                    return Err(wrong_call(format!(
                        "the built-in engine has no option {}{hint}",
                        quote(key)
                    )));
                }
            }
        }
        if is_builtin {
            input::check_fits_in_memory(spec.hash_megabytes.unwrap_or(0))?;
            spec.weights = Some((input::weights(variant, weights)?, weights.into()));
            spec.options.push(("threads".into(), spec.threads.to_string()));
            spec.options.extend(spec.hash_megabytes.map(|size| ("hash".into(), size.to_string())));
        } else {
            spec.words = words;
        }
        Ok(spec)
    }

    pub fn weights(&self) -> Option<&Weights> {
        self.weights.as_ref().map(|(weights, _)| weights)
    }

    pub fn entry(&self, id: &str) -> EngineEntry {
        EngineEntry {
            name: self
                .name
                .clone()
                .unwrap_or_else(|| one_line(if id.is_empty() { &self.command } else { id })),
            command: self.command.clone(),
            id: id.into(),
            nodes: self.nodes,
            options: self.options.clone(),
            weights: self.weights.as_ref().map(|(weights, origin)| WeightsEntry::new(weights, origin)),
        }
    }
}
