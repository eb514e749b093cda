//! The networks that the engine has learnt, kept so that no variant is learnt twice.
//!
//! Each entry is a folder. It is whole once it has its `entry.json`, and until then holds the work so far.
//! Anything here can be made again, so what is damaged counts as absent.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::error::{At, ErrorKind, Result};
use crate::files::lock::{FileLock, Lock};
use crate::files::output::{scratch_file, touch, write_file};
use crate::files::paths::create_folder;
use crate::files::weights::{NETWORK_ENDING, read_network};
use crate::seed::hash_text;

/// Past this, the entries that were used longest ago are removed.
pub const MAX_CACHE_BYTES: u64 = 500_000_000;
const FORMAT: u32 = 1;
const ENTRIES: &str = "networks";
const ABOUT: &str = "entry.json";
const WORK: &str = "work";
const POLL: Duration = Duration::from_millis(200);

/// All that decides what is learnt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// Hashes, of the variants' rules and of the engine.
    pub rules: u128,
    pub engine: u64,
    pub plies: u64,
    pub networks: u32,
}

impl Key {
    fn name(&self) -> String {
        format!("{:032x}-{:016x}-{}-{}", self.rules, self.engine, self.plies, self.networks)
    }

    /// Only a name that `name` gives, since a folder with any other is not ours to remove.
    fn parse(name: &str) -> Option<Key> {
        let [rules, engine, plies, networks] = Vec::from_iter(name.split('-')).try_into().ok()?;
        let (rules, engine) = (u128::from_str_radix(rules, 16).ok()?, u64::from_str_radix(engine, 16).ok()?);
        Some(Key { rules, engine, plies: plies.parse().ok()?, networks: networks.parse().ok()? })
            .filter(|key| key.name() == name)
    }
}

/// One of the variants of a learning, by the hashes that it would have in a [`Key`] of its own.
#[derive(Serialize, Deserialize)]
pub struct Learner {
    pub rules: u128,
    pub engine: u64,
}

#[derive(Serialize, Deserialize)]
struct About {
    format: u32,
    /// What it was called when it was learnt.
    variant: String,
    #[serde(default)]
    learners: Vec<Learner>,
    /// Of each network's file.
    hashes: Vec<String>,
}

/// What the cache holds of one learning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cached {
    /// None if it is unfinished or damaged.
    pub variant: Option<String>,
    pub plies: u64,
    pub bytes: u64,
    pub last_used: SystemTime,
    pub folder: PathBuf,
}

pub struct Cache(PathBuf);

/// The sole right to make or remove an entry.
pub struct Claim {
    folder: PathBuf,
    _lock: FileLock,
}

fn network_file(entry: &Path, index: usize) -> PathBuf {
    entry.join(format!("{}.{NETWORK_ENDING}", index + 1))
}

fn read_about(entry: &Path) -> Option<About> {
    serde_json::from_slice(&fs::read(entry.join(ABOUT)).ok()?)
        .ok()
        .filter(|about: &About| about.format == FORMAT)
}

fn read_entry(entry: &Path) -> Option<Vec<Vec<u8>>> {
    let read = |(index, hash): (usize, &String)| {
        read_network(&network_file(entry, index)).ok().filter(|bytes| hash_text(bytes) == *hash)
    };
    read_about(entry)?.hashes.iter().enumerate().map(read).collect()
}

fn bytes_in(folder: &Path) -> u64 {
    let size = |entry: fs::DirEntry| {
        entry.metadata().map_or(0, |own| if own.is_dir() { bytes_in(&entry.path()) } else { own.len() })
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(size).sum()
}

impl Cache {
    pub fn new(folder: &Path) -> Cache {
        Cache(folder.join(ENTRIES))
    }

    /// Each whole entry, with the variants that shared its plies.
    pub fn learners(&self) -> impl Iterator<Item = (Key, Vec<Learner>)> {
        self.keys().filter_map(|key| read_about(&self.0.join(key.name())).map(|about| (key, about.learners)))
    }

    fn keys(&self) -> impl Iterator<Item = Key> + use<> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.filter_map(|entry| Key::parse(entry.file_name().to_str()?))
    }

    /// The latest used come first.
    fn list(&self) -> Vec<Cached> {
        let describe = |key: Key| {
            let folder = self.0.join(key.name());
            let stamped = fs::metadata(folder.join(ABOUT)).or_else(|_| fs::metadata(&folder));
            Some(Cached {
                variant: read_about(&folder).map(|about| about.variant),
                plies: key.plies,
                bytes: bytes_in(&folder),
                last_used: stamped.and_then(|file| file.modified()).ok()?,
                folder,
            })
        };
        let mut entries = Vec::from_iter(self.keys().filter_map(describe));
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
        entries
    }

    /// As `list`, but it reads every file to find the damaged entries.
    pub fn checked_list(&self) -> Vec<Cached> {
        let check = |entry: Cached| Cached { variant: read_entry(&entry.folder).and(entry.variant), ..entry };
        self.list().into_iter().map(check).collect()
    }

    /// The files of an entry, if it is whole.
    pub fn read(&self, key: &Key) -> Option<Vec<Vec<u8>>> {
        let folder = self.0.join(key.name());
        let networks = read_entry(&folder).filter(|networks| networks.len() == key.networks as usize)?;
        touch(&folder.join(ABOUT));
        Some(networks)
    }

    pub fn check_writable(&self) -> Result<()> {
        create_folder(&self.0).at(|| format!("cannot make the cache folder {}", self.0.display()))?;
        scratch_file(&self.0).map(drop)
    }

    /// Waits while another process has the entry, and calls `waiting` when it begins to.
    pub fn claim(&self, key: &Key, context: &Context, waiting: impl FnOnce()) -> Result<Claim> {
        self.check_writable()?;
        let mut waiting = Some(waiting);
        loop {
            match Claim::take(self.0.join(key.name())) {
                Err(error) if error.kind() == ErrorKind::Conflict => {
                    waiting.take().into_iter().for_each(|tell| tell())
                }
                claim => return claim,
            }
            context.check()?;
            std::thread::sleep(POLL);
        }
    }

    /// Removes the entries that were used longest ago, until `bytes` are left. It returns those that it removed, and
    /// leaves any that a process is making.
    pub fn trim(&self, bytes: u64) -> Result<Vec<Cached>> {
        let (mut total, mut removed) = (0, Vec::new());
        for entry in self.list() {
            total += entry.bytes;
            if total <= bytes && bytes > 0 {
                continue;
            }
            match Claim::take(entry.folder.clone()) {
                Err(error) if error.kind() == ErrorKind::Conflict => continue,
                claim => claim?.empty()?,
            }
            removed.push(entry);
        }
        Ok(removed)
    }
}

impl Claim {
    fn take(folder: PathBuf) -> Result<Claim> {
        Ok(Claim { _lock: FileLock::take(folder.with_extension("lock"), &folder)?, folder })
    }

    pub fn work_folder(&self) -> PathBuf {
        self.folder.join(WORK)
    }

    pub fn empty(&self) -> Result<()> {
        let removed = if self.folder.exists() { fs::remove_dir_all(&self.folder) } else { Ok(()) };
        removed.at(|| format!("cannot remove {}", self.folder.display()))
    }

    /// Makes the entry whole, and drops its work.
    pub fn finish(&self, variant: &str, learners: Vec<Learner>, networks: &[Vec<u8>]) -> Result<()> {
        let _lock = Lock::take(&self.folder)?;
        for (index, network) in networks.iter().enumerate() {
            write_file(&network_file(&self.folder, index), network)?;
        }
        let hashes = networks.iter().map(|network| hash_text(network)).collect();
        let about = About { format: FORMAT, variant: variant.into(), learners, hashes };
        write_file(&self.folder.join(ABOUT), serde_json::to_string_pretty(&about)? + "\n")?;
        let _ = fs::remove_dir_all(self.work_folder());
        Ok(())
    }
}
