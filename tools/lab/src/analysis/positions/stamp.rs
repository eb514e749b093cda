//! `positions.json`: which games the dataset was made from, and which files make it whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::context::Context;
use crate::error::{At, Result};
use crate::files::output::write_file;
use crate::files::{GAMES, POSITIONS, input};
use crate::store::Run;

pub const FOLDER: &str = POSITIONS;
/// Beside the folder, since some readers take every file within it for data.
const FILE: &str = "positions.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Stamp {
    format: u32,
    /// A hash of `games.csv`.
    games: String,
    positions: u64,
    /// Each file's hash.
    files: BTreeMap<String, String>,
}

fn hash_file(path: &Path) -> io::Result<String> {
    let mut hash = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hash)?;
    Ok(format!("{:016x}", hash.digest()))
}

/// The names of the dataset's files. Any others in its folder are the user's.
pub fn parts(folder: &Path) -> io::Result<Vec<String>> {
    let names = fs::read_dir(folder)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let is_part = |name: &String| {
        let number = name.strip_prefix("part-").and_then(|rest| rest.split_once('.'));
        number.is_some_and(|(number, ending)| {
            number.parse::<u32>().is_ok()
                && ["parquet", "csv", "parquet.partial", "csv.partial"].contains(&ending)
        })
    };
    Ok(names.filter(is_part).collect())
}

fn hash_parts(folder: &Path) -> io::Result<BTreeMap<String, String>> {
    parts(folder)?.into_iter().map(|name| hash_file(&folder.join(&name)).map(|hash| (name, hash))).collect()
}

impl Stamp {
    /// With no files yet.
    pub fn of_games(run: &Run) -> Result<Stamp> {
        let path = run.folder.join(GAMES);
        let games = hash_file(&path).at(|| input::cannot_read(&path))?;
        Ok(Stamp { format: FORMAT, games, positions: 0, files: BTreeMap::new() })
    }

    /// How many positions the run's dataset has, if it is whole and of these games.
    pub fn positions_if_whole(&self, run_folder: &Path, context: &Context) -> Option<u64> {
        let saved: Stamp = serde_json::from_str(&input::read_settings(&run_folder.join(FILE)).ok()?).ok()?;
        if (saved.format, &saved.games) != (FORMAT, &self.games) {
            return None;
        }
        let folder = run_folder.join(FOLDER);
        if hash_parts(&folder).ok() != Some(saved.files) {
            context.warn(format!("{} was not whole, and is made again from {GAMES}", folder.display()));
            return None;
        }
        Some(saved.positions)
    }

    pub fn write(self, run_folder: &Path, positions: u64) -> Result<()> {
        let folder = run_folder.join(FOLDER);
        let files = hash_parts(&folder).at(|| input::cannot_read(&folder))?;
        write_file(
            &run_folder.join(FILE),
            serde_json::to_string_pretty(&Stamp { positions, files, ..self })? + "\n",
        )
    }
}
