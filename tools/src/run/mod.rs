//! Run folders. `run.json` says what is played, `games.csv` holds what has been, and every other
//! file derives from those two.

pub mod manifest;
pub mod merge;
pub mod reader;
pub mod record;
pub mod schedule;
pub mod store;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use manifest::Manifest;
use reader::RowReader;
use record::{Record, Row};
use symchess_core::Variant;

pub const MANIFEST: &str = "run.json";
pub const GAMES: &str = "games.csv";

/// A game's place in its run. Games are ordered by number first, so that a longer run only appends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub number: u32,
    pub arm: u32,
}

/// One variant at one budget.
#[derive(Clone)]
pub struct Arm {
    pub variant: Variant,
    /// 0 where the games had no budget of nodes.
    pub nodes: u64,
}

pub struct Run {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub arms: Vec<Arm>,
}

impl Run {
    fn new(folder: &Path, manifest: Manifest) -> Result<Run> {
        let mut arms = Vec::new();
        for entry in &manifest.variants {
            let variant = Variant::from_toml("its rules", &entry.rules)
                .with_context(|| folder.join(MANIFEST).display().to_string())?;
            arms.extend(manifest.nodes.iter().map(|&nodes| Arm { variant: variant.clone(), nodes }));
        }
        Ok(Run { folder: folder.into(), manifest, arms })
    }

    /// Opens a run to read it.
    pub fn open(folder: &Path) -> Result<Run> {
        Run::new(folder, Manifest::read(folder)?)
    }

    pub fn rows(&self) -> Result<RowReader> {
        RowReader::open(&self.folder.join(GAMES))
    }

    fn key(&self, row: &Row) -> Result<Key> {
        let arm =
            self.arms.iter().position(|arm| arm.variant.name() == row.variant && arm.nodes == row.nodes);
        let arm = arm.with_context(|| format!("{MANIFEST} has no {} at {} nodes", row.variant, row.nodes))?;
        anyhow::ensure!(
            (1..=self.manifest.games).contains(&row.game),
            "game {} is not among the run's {} games",
            row.game,
            self.manifest.games
        );
        Ok(Key { number: row.game, arm: arm as u32 })
    }

    /// Calls `visit` with each game, once its moves and result have been checked against the rules.
    pub fn for_each_game(&self, mut visit: impl FnMut(Key, Record) -> Result<()>) -> Result<()> {
        let (mut rows, mut keys) = (self.rows()?, Vec::new());
        while let Some(row) = rows.next_row()? {
            let key = self.key(&row).with_context(|| rows.place())?;
            keys.push(key);
            visit(key, row.replay(&self.arms[key.arm as usize].variant).with_context(|| rows.place())?)?;
        }
        keys.sort_unstable();
        self.refuse_repeats(keys.into_iter())
    }

    fn refuse_repeats(&self, sorted: impl Iterator<Item = Key> + Clone) -> Result<()> {
        if let Some((key, _)) = sorted.clone().zip(sorted.skip(1)).find(|(a, b)| a == b) {
            let name = self.arms[key.arm as usize].variant.name();
            anyhow::bail!(
                "{}: game {} of {name} is there twice",
                self.folder.join(GAMES).display(),
                key.number
            );
        }
        Ok(())
    }
}

/// Whether a game is held out from training. One in ten is, by its number alone.
pub fn is_validation(number: u32) -> bool {
    number.is_multiple_of(10)
}
