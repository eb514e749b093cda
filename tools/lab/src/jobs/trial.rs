//! A match within this process, as one step of a larger job.

use std::path::Path;

use symchess_core::Variant;

use crate::analysis::Analysis;
use crate::context::Context;
use crate::error::{Result, error};
use crate::play::book::Book;
use crate::play::referee::{EngineSpec, Match, RANDOM_PLIES};
use crate::play::standings::Standings;
use crate::settings::{EndRules, Opening, Timeouts};
use crate::store::journal::Journal;

/// Two built-in engines, from the usual random openings.
pub struct Trial {
    pub engines: [EngineSpec; 2],
    pub nodes: u64,
    pub end: EndRules,
    pub games: u32,
    pub seed: u64,
}

impl Trial {
    /// Plays, or continues, the whole match in a run folder of its own.
    pub fn play(self, variant: &Variant, folder: &Path, label: &str, context: &Context) -> Result<Standings> {
        let contest = Match {
            variant: variant.clone(),
            reference: variant.name().into(),
            engines: self.engines,
            time_control: None,
            nodes: Some(self.nodes),
            sprt: None,
            book: Book::none(variant),
            opening: Opening::random(RANDOM_PLIES),
            end: self.end,
            timeouts: Timeouts::default(),
        };
        let mut journal = Journal::open(folder, contest.manifest(self.games, self.seed, context)?, context)?;
        let last = contest.fill(&mut journal, label, context)?;
        let (run, _lock) = journal.close(last, context)?;
        context.check()?;
        Analysis::write(run, &mut Default::default(), context)?
            .matches
            .pop()
            .ok_or_else(|| error!(Data, "the trial is not a match"))
    }
}
