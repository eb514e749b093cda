//! A match within this process, as one step of a larger job.

use std::path::Path;

use anyhow::{Context, Result};
use symchess_core::Variant;

use super::{EngineSpec, Match, Patience};
use crate::analysis::pairs::Standings;
use crate::analysis::{Analysis, OldPositions};
use crate::games::book::Book;
use crate::games::ending::EndRules;
use crate::games::opening::Opening;
use crate::interrupt;
use crate::run::store::Store;

impl Match {
    /// Two built-in engines, from the usual random openings.
    pub fn trial(variant: &Variant, engines: [EngineSpec; 2], nodes: u64, end: EndRules) -> Match {
        Match {
            variant: variant.clone(),
            reference: variant.name().into(),
            engines,
            time_control: None,
            nodes: Some(nodes),
            sprt: None,
            book: Book::none(variant),
            opening: Opening::random(4),
            end,
            patience: Patience::default(),
        }
    }

    /// Plays, or continues, the whole match in a run folder of its own.
    pub fn play_in(
        &self,
        folder: &Path,
        games: u32,
        seed: u64,
        label: &str,
        threads: usize,
    ) -> Result<Standings> {
        let mut store = Store::open(folder, self.manifest(games, seed)?)?;
        let last = self.fill(&mut store, label, threads)?;
        let (run, _lock) = store.close(last)?;
        interrupt::check()?;
        Analysis::write(run, OldPositions::Replaced)?.matches.pop().context("the trial is not a match")
    }
}
