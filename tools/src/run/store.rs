//! Writing a run so that no crash can lose it.
//!
//! Games are appended as they finish, in any order. Opening and closing a run rewrite `games.csv` in
//! its fixed order, through a file that takes its place only when whole.

use std::collections::BTreeMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::manifest::{MAY_CHANGE, Manifest};
use super::reader::{Notice, RowReader};
use super::record::{COLUMNS, Row};
use super::{GAMES, Key, MANIFEST, Run};
use crate::output::{PARTIAL, Replacement, cannot_write};

const LOCK: &str = ".lock";
/// Where `balance --tune` works before the run itself begins.
pub const TUNING: &str = "tuning";
/// The most work that a power cut can lose.
const SYNC_EVERY: Duration = Duration::from_secs(10);

/// The sole right to write a folder. The system takes it back however the process ends.
pub struct Lock(#[expect(dead_code, reason = "held, never read")] File);

impl Lock {
    pub fn take(folder: &Path) -> Result<Lock> {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the output folder {}", folder.display()))?;
        let path = folder.join(LOCK);
        let file =
            OpenOptions::new().append(true).create(true).open(&path).with_context(|| cannot_write(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock(file)),
            Err(TryLockError::WouldBlock) => bail!("another process is writing to {}", folder.display()),
            Err(TryLockError::Error(error)) => bail!("cannot lock {}: {error}", path.display()),
        }
    }
}

pub struct Store {
    pub run: Run,
    /// The games that were there on opening, in order.
    pub done: Vec<Key>,
    journal: File,
    synced: Instant,
    _lock: Lock,
}

/// Fails unless `folder` is new, empty, or a run that `wanted` continues in all but `ignored`.
pub fn check_continues(folder: &Path, wanted: &Manifest, ignored: &[&str]) -> Result<Option<Manifest>> {
    let shown = folder.display();
    if !folder.join(MANIFEST).exists() {
        ensure!(!folder.is_file(), "the output folder {shown} is a file");
        let ours = |path: &Path| {
            path.ends_with(LOCK) || path.ends_with(TUNING) || path.extension().is_some_and(|e| e == PARTIAL)
        };
        let foreign = fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| !ours(&entry.path()));
        ensure!(!foreign, "{shown} holds other files and is not a run folder; choose a new or empty one");
        return Ok(None);
    }
    let saved = Manifest::read(folder)?;
    let differences = saved.differences(wanted, &[MAY_CHANGE, ignored].concat())?;
    ensure!(
        differences.is_empty(),
        "{shown} holds a run with other settings, which is left as it is:\n  {}\nChoose another output folder",
        differences.join("\n  ")
    );
    Ok(Some(saved))
}

impl Store {
    /// Begins a run, or continues the one that is in `folder`.
    pub fn open(folder: &Path, wanted: Manifest) -> Result<Store> {
        Store::open_from(folder, wanted, &[])
    }

    /// As `open`, also taking in the games of `sources`.
    pub fn open_from(folder: &Path, mut wanted: Manifest, sources: &[&Path]) -> Result<Store> {
        // Checked before the lock as well, so that a refused folder gains no file.
        check_continues(folder, &wanted, &[])?;
        let lock = Lock::take(folder)?;
        let saved = check_continues(folder, &wanted, &[])?;
        wanted.games = wanted.games.max(saved.map_or(0, |saved| saved.games));
        let run = Run::new(folder, wanted)?;
        run.manifest.write(folder)?;
        let path = folder.join(GAMES);
        let own = path.exists().then_some(folder);
        let done = put_in_order(&run, if sources.is_empty() { own.as_slice() } else { sources }, u32::MAX)?;
        let file = OpenOptions::new().append(true).open(&path).with_context(|| cannot_write(&path))?;
        Ok(Store { run, done, journal: file, synced: Instant::now(), _lock: lock })
    }

    pub fn append(&mut self, row: &Row) -> Result<()> {
        let mut write = || -> Result<()> {
            // One write, and no buffer that could repeat it after a failure.
            let mut line = row_writer(Vec::new());
            row.write(&mut line)?;
            self.journal.write_all(&line.into_inner()?)?;
            if self.synced.elapsed() >= SYNC_EVERY {
                self.journal.sync_data()?;
                self.synced = Instant::now();
            }
            Ok(())
        };
        write().with_context(|| {
            format!(
                "the games so far are kept, and the same command continues them, but {}",
                cannot_write(&self.run.folder.join(GAMES))
            )
        })
    }

    /// Puts the games up to number `last` in order. The lock stays, for the files that derive from them.
    pub fn close(self, last: u32) -> Result<(Run, Lock)> {
        drop(self.journal);
        put_in_order(&self.run, &[&self.run.folder], last)?;
        Ok((self.run, self._lock))
    }
}

pub fn row_writer<W: Write>(out: W) -> csv::Writer<W> {
    csv::WriterBuilder::new().has_headers(false).buffer_capacity(1 << 16).from_writer(out)
}

/// Writes the games of the `sources` folders as `run`'s `games.csv`, and returns their keys.
fn put_in_order(run: &Run, sources: &[&Path], last: u32) -> Result<Vec<Key>> {
    let open = |folder: &Path, notice| {
        RowReader::open(&folder.join(GAMES)).map(|rows| rows.dropping_cut_record(notice))
    };
    let mut index: Vec<(Key, u32)> = Vec::new();
    for (source, folder) in (0..).zip(sources) {
        let mut rows = open(folder, Notice::Given)?;
        while let Some(row) = rows.next_row()? {
            index.push((run.key(&row).with_context(|| rows.place())?, source));
        }
    }
    index.retain(|(key, _)| key.number <= last);
    index.sort_unstable();
    run.refuse_repeats(index.iter().map(|&(key, _)| key))?;

    let path = run.folder.join(GAMES);
    let mut file = Replacement::new(&path)?;
    let mut out = row_writer(&mut file.out);
    out.write_record(COLUMNS).with_context(|| cannot_write(&path))?;
    let mut readers =
        sources.iter().map(|folder| open(folder, Notice::Withheld)).collect::<Result<Vec<_>>>()?;
    // Only rows that come before their turn wait here, and threads finish nearly in order.
    let mut early: BTreeMap<Key, Row> = BTreeMap::new();
    for &(key, source) in &index {
        let row = loop {
            if let Some(row) = early.remove(&key) {
                break row;
            }
            let row =
                readers[source as usize].next_row()?.context("a games.csv changed while it was read")?;
            early.insert(run.key(&row)?, row);
        };
        row.write(&mut out).with_context(|| cannot_write(&path))?;
    }
    out.flush().with_context(|| cannot_write(&path))?;
    drop((out, readers));
    file.commit()?;
    Ok(index.into_iter().map(|(key, _)| key).collect())
}
