//! The engine's UCI options.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use symchess_core::text::{quote, suggest};
use symchess_core::{Dialect, Variant};
use symchess_lab::jobs::learning::{best_weights, describe, weights_to_play};
use symchess_lab::{Inputs, check_hash_fits, tables_of, with_tables};
use symchess_search::{Engine, Weights};

use super::dialects;
use super::notes::{complain, warn};
use super::variants::{self, Shelf};
use crate::terminal::{self, print::say};

/// Each number's name, default and range.
const SPINS: [(&str, usize, usize, usize); 4] = [
    ("Hash", 16, 1, 65_536),
    ("Threads", 1, 1, 1024),
    ("MultiPV", 1, 1, 500),
    ("Move Overhead", 10, 0, 10_000),
];
const OTHERS: [&str; 7] =
    ["EvalFile", "TablesPath", "VariantPath", "UCI_Variant", "UCI_Chess960", "Ponder", "Clear Hash"];

pub struct Options {
    spins: [usize; SPINS.len()],
    eval_file: String,
    tables_path: Option<PathBuf>,
    shelf: Shelf,
    /// As it was chosen, without what `UCI_Chess960` does to it.
    variant: Variant,
    chess960: bool,
    pub weights: Weights,
}

/// What must be made anew after an option is set.
#[derive(PartialEq, Eq)]
pub enum Stale {
    Nothing,
    Engine,
    /// At once, since there may be no memory for it. This is the option, and the value to go back to.
    EngineSize(usize, usize),
    EngineAndGame,
}

fn load(variant: &Variant, eval_file: &str) -> Result<Weights> {
    Ok(weights_to_play(variant, eval_file, &mut Inputs::default(), &terminal::context())?)
}

impl Options {
    pub fn new(variant: &Variant, eval_file: &str, tables_path: Option<PathBuf>) -> Result<Options> {
        let weights = with_tables(load(variant, eval_file)?, tables_path.as_deref())?;
        Ok(Options {
            spins: SPINS.map(|spin| spin.1),
            eval_file: eval_file.into(),
            tables_path,
            shelf: Shelf::default(),
            variant: variant.clone(),
            chess960: false,
            weights,
        })
    }

    pub fn new_engine(&self) -> Result<Box<Engine>> {
        Ok(Box::new(Engine::try_new(&self.weights, self.spins[0] << 20, self.spins[1])?))
    }

    pub fn restore(&mut self, spin: usize, value: usize) {
        self.spins[spin] = value;
    }

    pub fn lines(&self) -> usize {
        self.spins[2]
    }

    pub fn overhead(&self) -> Duration {
        Duration::from_millis(self.spins[3] as u64)
    }

    /// Takes up the game that a protocol was made for, unless another than chess has been chosen.
    pub fn greeted_in(&mut self, dialect: Dialect) -> Result<Stale> {
        match dialect != Dialect::Uci && self.variant.name() == Dialect::Uci.native_variant() {
            true => self.play(Variant::builtin(dialect.native_variant())?, false),
            false => Ok(Stale::Nothing),
        }
    }

    pub fn announce(&self, dialect: Dialect) {
        let offer = |name| dialects::offer(dialect, name);
        if dialect == Dialect::Ucci {
            say!("option usemillisec type check default true");
        }
        for (name, default, low, high) in SPINS {
            say!("{} type spin default {default} min {low} max {high}", offer(name));
        }
        say!("{} type check default false\n{} type button", offer("Ponder"), offer("Clear Hash"));
        for name in ["EvalFile", "TablesPath", "VariantPath"] {
            say!("{} type string default <empty>", offer(name));
        }
        say!("{} type check default false", offer("UCI_Chess960"));
        let variant = &self.variant;
        let names = self.shelf.names(variant).join(" var ");
        say!("{} type combo default {} var {names}", offer("UCI_Variant"), variant.name());
        say!("info string {}", describe(&self.weights));
        variant.warnings().iter().for_each(|warning| warn(warning));
    }

    fn play(&mut self, chosen: Variant, chess960: bool) -> Result<Stale> {
        let must_switch = chess960 && chosen.has_castling() && !chosen.is_chess960();
        let switched =
            must_switch.then(|| chosen.with_switch("castling.chess960=true")).and_then(|switched| {
                switched
                    .inspect_err(|_| warn(&format!("UCI_Chess960 has no effect in {}", chosen.name())))
                    .ok()
            });
        let variant = switched.unwrap_or_else(|| chosen.clone());
        self.evaluate_by(self.weights_for(&variant));
        (self.variant, self.chess960) = (chosen, chess960);
        Ok(Stale::EngineAndGame)
    }

    fn weights_for(&self, variant: &Variant) -> Weights {
        load(variant, &self.eval_file).unwrap_or_else(|error| {
            complain(&format!("{error:#}; the default weights are used"));
            best_weights(variant, &terminal::context())
        })
    }

    fn evaluate_by(&mut self, weights: Weights) {
        self.weights = with_tables(weights.clone(), self.tables_path.as_deref()).unwrap_or_else(|error| {
            complain(&format!("{error:#}; no tables are used"));
            weights
        });
        say!("info string {}", describe(&self.weights));
        if let Some(tables) = tables_of(&self.weights) {
            say!("info string {} endgame tables of up to {} pieces", tables.tables().len(), tables.pieces());
        }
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
            let old = std::mem::replace(&mut self.spins[index], number);
            let resizes = ["Hash", "Threads"].contains(&name);
            return Ok(if resizes { Stale::EngineSize(index, old) } else { Stale::Nothing });
        }
        let value = if value == "<empty>" { "" } else { value };
        Ok(match name.to_lowercase().as_str() {
            "ponder" => Stale::Nothing,
            "clear hash" => Stale::Engine,
            "variantpath" => {
                self.shelf = Shelf::open(value)?;
                Stale::Nothing
            }
            "evalfile" => {
                // Kept even if it does not fit, as a client may set the variant next.
                self.eval_file = if value.is_empty() { "default" } else { value }.into();
                let weights = load(self.weights.variant(), &self.eval_file);
                self.evaluate_by(
                    weights.map_err(|error| anyhow!("{error:#}; it is tried again if UCI_Variant is set"))?,
                );
                Stale::Engine
            }
            "tablespath" => {
                // Kept in any case, for the same reason.
                self.tables_path = (!value.is_empty()).then(|| value.into());
                self.evaluate_by(self.weights_for(self.weights.variant()));
                Stale::Engine
            }
            "uci_variant" => {
                let variant = self.shelf.find(value)?;
                // A client knows a built-in variant by the name that it gave.
                let is_built_in = Variant::builtin(value).is_ok_and(|named| named.same_rules(&variant));
                variants::describe(if is_built_in { value } else { variant.name() }, &variant);
                self.play(variant, self.chess960)?
            }
            "uci_chess960" => {
                let on = (value.to_lowercase().parse().ok())
                    .with_context(|| format!("UCI_Chess960 must be true or false, not {}", quote(value)))?;
                if on == self.chess960 { Stale::Nothing } else { self.play(self.variant.clone(), on)? }
            }
            _ => bail!(
                "there is no option {}{}",
                quote(name),
                suggest(name, SPINS.iter().map(|spin| spin.0).chain(OTHERS))
            ),
        })
    }
}
