//! One writer to a folder or a file. The system takes a lock back however the process ends.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::paths::{cannot_write, create_folder};
use crate::error::{At, Result, bail};

pub const LOCK: &str = ".lock";

/// Locks the file at `path`, on behalf of the output `owner`.
fn lock(path: &Path, owner: &Path) -> Result<File> {
    // Windows locks only through a handle that may read or write, and appending is neither.
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    let file = options.open(path).at(|| cannot_write(owner))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => bail!(Conflict, "another process is writing to {}", owner.display()),
        Err(TryLockError::Error(error)) => bail!(Io, "cannot lock {}: {error}", owner.display()),
    }
}

/// The sole right to write a folder.
pub struct Lock(#[expect(dead_code, reason = "held, never read")] File);

impl Lock {
    pub fn take(folder: &Path) -> Result<Lock> {
        create_folder(folder).at(|| format!("cannot make the output folder {}", folder.display()))?;
        lock(&folder.join(LOCK), folder).map(Lock)
    }

    /// Whether a job is writing `folder` just now.
    pub fn is_held(folder: &Path) -> bool {
        File::open(folder.join(LOCK))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// The sole right to write one file. Its lock file lies among the user's own, so it is removed afterwards.
pub struct FileLock {
    path: PathBuf,
    _held: Handle,
}

impl FileLock {
    pub fn take(path: PathBuf, owner: &Path) -> Result<FileLock> {
        loop {
            let held = Handle::from_file(lock(&path, owner)?).at(|| cannot_write(owner))?;
            // The last holder may have removed the file between our opening and our locking it.
            if Handle::from_path(&path).is_ok_and(|named| named == held) {
                return Ok(FileLock { path, _held: held });
            }
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
