//! One writer to a folder.

use std::fs::{File, OpenOptions, TryLockError};
use std::path::Path;

use crate::error::{At, Result, bail};
use crate::files::output::{cannot_write, create_folder};

pub const LOCK: &str = ".lock";

/// The sole right to write a folder. The system takes it back however the process ends.
pub struct Lock(#[expect(dead_code, reason = "held, never read")] File);

impl Lock {
    pub fn take(folder: &Path) -> Result<Lock> {
        create_folder(folder).at(|| format!("cannot make the output folder {}", folder.display()))?;
        let path = folder.join(LOCK);
        // Windows locks only through a handle that may read or write, and appending is neither.
        let mut options = OpenOptions::new();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(&path).at(|| cannot_write(&path))?;
        match file.try_lock() {
            Ok(()) => Ok(Lock(file)),
            Err(TryLockError::WouldBlock) => {
                bail!(Conflict, "another process is writing to {}", folder.display())
            }
            Err(TryLockError::Error(error)) => bail!(Io, "cannot lock {}: {error}", path.display()),
        }
    }
}
