//! The engine's UCI options.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use symchess_core::Variant;
use symchess_core::text::{quote, suggest};
use symchess_lab::{Inputs, check_hash_fits};
use symchess_search::Weights;

use crate::terminal::print::say;

/// Each number's name, default and range.
const SPINS: [(&str, usize, usize, usize); 4] = [
    ("Hash", 16, 1, 65_536),
    ("Threads", 1, 1, 1024),
    ("MultiPV", 1, 1, 500),
    ("Move Overhead", 10, 0, 10_000),
];
const OTHERS: [&str; 5] = ["EvalFile", "VariantPath", "UCI_Variant", "Ponder", "Clear Hash"];

pub struct Options {
    spins: [usize; SPINS.len()],
    eval_file: String,
    variant_path: PathBuf,
    pub weights: Weights,
}

/// What must be made anew after an option is set.
#[derive(PartialEq, Eq)]
pub enum Stale {
    Nothing,
    Engine,
    EngineAndGame,
}

pub fn complain(cause: &str) {
    say!("info string error: {}", cause.replace('\n', " "));
}

pub fn load_variant(reference: &str) -> Result<Variant> {
    Ok(Inputs::default().variant(reference, &crate::terminal::context())?)
}

impl Options {
    pub fn new(variant: &Variant, eval_file: &str) -> Result<Options> {
        let weights = Inputs::default().weights(variant, eval_file)?;
        Ok(Options {
            spins: SPINS.map(|spin| spin.1),
            eval_file: eval_file.into(),
            variant_path: PathBuf::new(),
            weights,
        })
    }

    pub fn hash_bytes(&self) -> usize {
        self.spins[0] << 20
    }

    pub fn threads(&self) -> usize {
        self.spins[1]
    }

    pub fn lines(&self) -> usize {
        self.spins[2]
    }

    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.spins[3] as u64)
    }

    pub fn announce(&self) {
        for (name, default, low, high) in SPINS {
            say!("option name {name} type spin default {default} min {low} max {high}");
        }
        say!("option name Ponder type check default false\noption name Clear Hash type button");
        say!(
            "option name EvalFile type string default <empty>\noption name VariantPath type string default <empty>"
        );
        let names: String = Variant::builtin_names().map(|name| format!(" var {name}")).collect();
        say!("option name UCI_Variant type combo default {}{names}", self.weights.variant().name());
    }

    /// A refused value changes nothing.
    pub fn set(&mut self, name: &str, value: &str) -> Result<Stale> {
        if let Some(index) = SPINS.iter().position(|spin| spin.0.eq_ignore_ascii_case(name)) {
            let (name, _, low, high) = SPINS[index];
            let number = (value.parse().ok().filter(|number| (low..=high).contains(number)))
                .with_context(|| format!("{name} must be from {low} to {high}, not {}", quote(value)))?;
            if name == "Hash" {
                check_hash_fits(number)?;
            }
            self.spins[index] = number;
            return Ok(if ["Hash", "Threads"].contains(&name) { Stale::Engine } else { Stale::Nothing });
        }
        let value = if value == "<empty>" { "" } else { value };
        Ok(match name.to_lowercase().as_str() {
            "ponder" => Stale::Nothing,
            "clear hash" => Stale::Engine,
            "variantpath" => {
                anyhow::ensure!(
                    value.is_empty() || PathBuf::from(value).exists(),
                    "VariantPath {value} does not exist"
                );
                self.variant_path = value.into();
                Stale::Nothing
            }
            "evalfile" => {
                // Kept even if it does not fit, as a client may set the variant next.
                self.eval_file = if value.is_empty() { "default" } else { value }.into();
                self.weights = Inputs::default().weights(self.weights.variant(), &self.eval_file)?;
                Stale::Engine
            }
            "uci_variant" => {
                let variant = self.find_variant(value)?;
                self.weights = Inputs::default().weights(&variant, &self.eval_file).unwrap_or_else(|error| {
                    complain(&format!("{error:#}; the default weights are used"));
                    Weights::starting(&variant)
                });
                Stale::EngineAndGame
            }
            _ => bail!(
                "there is no option {}{}",
                quote(name),
                suggest(name, SPINS.iter().map(|spin| spin.0).chain(OTHERS))
            ),
        })
    }

    /// `VariantPath` is a folder of variant files, or one such file.
    fn find_variant(&self, reference: &str) -> Result<Variant> {
        let (base, switches) = reference.split_at(reference.find('+').unwrap_or(reference.len()));
        let path = &self.variant_path;
        let named = |file: &PathBuf| {
            load_variant(&file.to_string_lossy()).is_ok_and(|variant| variant.name() == base)
        };
        let in_folder =
            [path.join(base), path.join(format!("{base}.toml"))].into_iter().find(|file| file.is_file());
        let found = in_folder.or_else(|| {
            let siblings = std::fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
            siblings
                .chain([path.clone()])
                .filter(|file| file.extension().is_some_and(|e| e == "toml"))
                .find(named)
        });
        match found.filter(|_| !path.as_os_str().is_empty() && Variant::builtin(base).is_err()) {
            Some(file) => load_variant(&format!("{}{switches}", file.display())),
            None => load_variant(reference),
        }
    }
}
