//! The games of one variant in several run folders, as the data for a fit.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use symchess_core::text::{quote, suggest};
use symchess_core::{GameResult, Variant};
use xxhash_rust::xxh3::Xxh3;

use crate::context::Context;
use crate::error::{Result, bail, ensure, error};
use crate::settings::manifest::Manifest;
use crate::store::record::Record;
use crate::store::{Key, Run};

pub struct Sources {
    runs: Vec<Run>,
    pub variant: Variant,
}

fn open_all(folders: &[PathBuf]) -> Result<Vec<Run>> {
    ensure!(!folders.is_empty(), Settings, "no run folder is given");
    folders.iter().map(|folder| Run::open(folder)).collect()
}

/// Every variant with its own rules that `folders` hold, or just the one named `only`.
pub fn variants_in(folders: &[PathBuf], only: Option<&str>) -> Result<Vec<Variant>> {
    variants_of(&open_all(folders)?, only)
}

fn variants_of(runs: &[Run], only: Option<&str>) -> Result<Vec<Variant>> {
    let mut variants: Vec<Variant> = Vec::new();
    for run in runs {
        variants.extend(run.arms.iter().map(|arm| with_ancestors(&arm.variant, &run.manifest)));
    }
    if let Some(name) = only {
        let hint = suggest(name, variants.iter().map(Variant::name));
        let built_in = Variant::builtin(name).ok();
        let names = [name, built_in.as_ref().map_or(name, Variant::name)];
        variants.retain(|variant| names.iter().any(|name| variant.name().eq_ignore_ascii_case(name)));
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

/// A run's rules name no parent, yet the weights that a fit starts from are found by it. A run of an older
/// format tells it only by its lender.
fn with_ancestors(variant: &Variant, manifest: &Manifest) -> Variant {
    let entry = manifest.variants.iter().find(|entry| entry.name == variant.name());
    let lender = entry.and_then(|entry| {
        entry
            .ancestor
            .as_ref()
            .or_else(|| entry.replicates().find_map(|weights| weights.borrowed_from.as_ref()))
    });
    let namesake = Variant::builtin(variant.name()).ok().filter(|named| named.same_rules(variant));
    let parent = namesake.or_else(|| Variant::builtin(lender?).ok());
    parent.and_then(|parent| variant.adopted_by(&parent).ok()).unwrap_or_else(|| variant.clone())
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
        Ok(Sources { runs: open_all(folders)?, variant: variant.clone() })
    }

    /// Those of each variant that `variants_in` gives.
    pub fn of_each(folders: &[PathBuf], only: Option<&str>) -> Result<Vec<Sources>> {
        let runs = open_all(folders)?;
        let of = |variant: Variant| {
            let has_it = |run: &&Run| run.arms.iter().any(|arm| arm.variant.same_rules(&variant));
            Sources { runs: runs.iter().filter(has_it).cloned().collect(), variant }
        };
        Ok(variants_of(&runs, only)?.into_iter().map(of).collect())
    }

    /// The nodes a move that they were played with, where that is known.
    pub fn budgets(&self) -> BTreeSet<u64> {
        let arms = self.runs.iter().flat_map(|run| &run.arms);
        arms.filter(|arm| arm.nodes > 0 && arm.variant.same_rules(&self.variant))
            .map(|arm| arm.nodes)
            .collect()
    }

    /// Calls `visit` with the number and record of each game that was decided on the board.
    /// A game that occurs twice counts once, since a copy is no new evidence.
    pub fn for_each_game(
        &self,
        context: &Context,
        mut visit: impl FnMut(u32, Record) -> Result<()>,
    ) -> Result<()> {
        let mut games = 0;
        self.study_games(
            context,
            |_, _| (),
            |number, record, ()| {
                games += 1;
                visit(number, record)
            },
        )?;
        let folders = Vec::from_iter(self.runs.iter().map(|run| run.folder.display().to_string())).join(", ");
        ensure!(
            games > 0,
            TooLittleData,
            "there are no finished games of {} in {folders}",
            self.variant.name()
        );
        Ok(())
    }

    /// As `for_each_game`, with what `study` made of the game and a hash of it, on any thread. There may be none.
    pub fn study_games<T: Send>(
        &self,
        context: &Context,
        study: impl Fn(u64, &Record) -> T + Sync,
        mut visit: impl FnMut(u32, Record, T) -> Result<()>,
    ) -> Result<()> {
        let mut seen = HashSet::new();
        for run in &self.runs {
            let is_ours = Vec::from_iter(run.arms.iter().map(|arm| arm.variant.same_rules(&self.variant)));
            if !is_ours.contains(&true) {
                continue;
            }
            let study = |key: Key, record: &Record| {
                let mut identity = Xxh3::new();
                identity.update(&record.game.start().key().to_le_bytes());
                record.game.moves().iter().for_each(|mv| identity.update(&mv.bits().to_le_bytes()));
                let is_wanted = is_ours[key.arm as usize]
                    && record.result != GameResult::Unknown
                    && !record.termination.is_forfeit();
                is_wanted.then(|| (identity.digest(), study(identity.digest(), record)))
            };
            run.study_games(study, |key, record, studied| {
                context.check()?;
                match studied {
                    Some((identity, studied)) if seen.insert(identity) => visit(key.number, record, studied),
                    _ => Ok(()),
                }
            })?;
        }
        Ok(())
    }
}
