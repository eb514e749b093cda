//! The games of one variant in several run folders, as the data for a fit.

use std::collections::HashSet;
use std::path::PathBuf;

use symchess_core::text::{quote, suggest};
use symchess_core::{GameResult, Variant};
use xxhash_rust::xxh3::Xxh3;

use crate::context::Context;
use crate::error::{Result, bail, ensure, error};
use crate::store::Run;
use crate::store::record::Record;

pub struct Sources {
    runs: Vec<Run>,
    pub variant: Variant,
}

/// Every variant with its own rules that `folders` hold, or just the one named `only`.
pub fn variants_in(folders: &[PathBuf], only: Option<&str>) -> Result<Vec<Variant>> {
    ensure!(!folders.is_empty(), Settings, "no run folder is given");
    let mut variants: Vec<Variant> = Vec::new();
    for folder in folders {
        variants.extend(Run::open(folder)?.arms.into_iter().map(|arm| arm.variant));
    }
    if let Some(name) = only {
        let hint = suggest(name, variants.iter().map(Variant::name));
        variants.retain(|variant| variant.name().eq_ignore_ascii_case(name));
        if variants.is_empty() {
            return Err(error!(Settings, "the folders have no games of {}{hint}", quote(name)));
        }
    }
    let mut distinct: Vec<Variant> = Vec::new();
    for variant in variants {
        if !distinct.iter().any(|known| known.same_rules(&variant)) {
            distinct.push(variant);
        }
    }
    Ok(distinct)
}

pub fn refuse_mixture(variants: &[Variant]) -> Result<()> {
    if variants.len() > 1 {
        let names: Vec<&str> = variants.iter().map(Variant::name).collect();
        bail!(Data, "the games are of mixed variants ({}); choose one with --only", names.join(", "));
    }
    Ok(())
}

impl Sources {
    pub fn open(folders: &[PathBuf], variant: &Variant) -> Result<Sources> {
        Ok(Sources {
            runs: folders.iter().map(|folder| Run::open(folder)).collect::<Result<_>>()?,
            variant: variant.clone(),
        })
    }

    /// Calls `visit` with the number and record of each game that was decided on the board.
    /// A game that occurs twice counts once, since a copy is no new evidence.
    pub fn for_each_game(
        &self,
        context: &Context,
        mut visit: impl FnMut(u32, Record) -> Result<()>,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        for run in &self.runs {
            run.for_each_game(|key, record| {
                context.check()?;
                let mut identity = Xxh3::new();
                identity.update(&record.game.start().key().to_le_bytes());
                record.game.moves().iter().for_each(|mv| identity.update(&mv.bits().to_le_bytes()));
                let wanted = run.arms[key.arm as usize].variant.same_rules(&self.variant)
                    && record.result != GameResult::Unknown
                    && !record.termination.is_forfeit()
                    && seen.insert(identity.digest());
                if wanted { visit(key.number, record) } else { Ok(()) }
            })?;
        }
        if seen.is_empty() {
            let folders: Vec<String> = self.runs.iter().map(|run| run.folder.display().to_string()).collect();
            bail!(Data, "there are no finished games of {} in {}", self.variant.name(), folders.join(", "));
        }
        Ok(())
    }
}
