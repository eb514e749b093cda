//! Writing a file so that a crash leaves either the old one or the new.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{At, Result, ensure};

/// Marks a half-written file. It never replaces the real one until it is whole.
pub const PARTIAL: &str = "partial";

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that writing to `path` replaces, behind any links. None for what can only be written
/// in place: a device, a pipe, an open stream such as `/dev/stdout`, or a link to nothing yet.
pub fn replaced_file(path: &Path) -> Option<PathBuf> {
    if !path.is_symlink() {
        return (path.is_file() || !path.exists()).then(|| path.into());
    }
    let is_stream = path.starts_with("/dev") || path.starts_with("/proc");
    path.canonicalize().ok().filter(|target| target.is_file() && !is_stream)
}

/// Makes the names in `folder` survive a power cut.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows cannot open a folder so, and some network file systems cannot sync one.
    match File::open(folder).map(|folder| folder.sync_all()) {
        Ok(Err(error))
            if !matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) =>
        {
            Err(error)
        }
        _ => Ok(()),
    }
}

/// Makes a folder and any above it, durably.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    let new: Vec<&Path> =
        folder.ancestors().take_while(|f| !f.as_os_str().is_empty() && !f.exists()).collect();
    // Once made, such a path names a file that no check has looked at.
    if new.iter().any(|folder| folder.ends_with("..")) {
        return Err(io::Error::other("its path leaves a folder that does not exist by `..`"));
    }
    fs::create_dir_all(folder)?;
    new.into_iter().try_for_each(|made| sync_folder(folder_of(made)))
}

/// A file that takes its name only when it is whole.
pub struct Replacement {
    path: PathBuf,
    /// The draft, and the file that it becomes.
    rename: Option<(PathBuf, PathBuf)>,
    pub out: BufWriter<File>,
}

impl Replacement {
    pub fn new(path: &Path) -> Result<Replacement> {
        let rename = replaced_file(path).map(|target| (target.with_added_extension(PARTIAL), target));
        let file =
            File::create(rename.as_ref().map_or(path, |(draft, _)| draft)).at(|| cannot_write(path))?;
        Ok(Replacement { path: path.into(), rename, out: BufWriter::with_capacity(1 << 16, file) })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).at(|| cannot_write(&self.path))
    }

    pub fn commit(mut self) -> Result<()> {
        let mut finish = || {
            self.out.flush()?;
            if let Some((draft, target)) = &self.rename {
                self.out.get_ref().sync_data()?;
                fs::rename(draft, target)?;
                sync_folder(folder_of(target))?;
            }
            io::Result::Ok(())
        };
        finish().at(|| cannot_write(&self.path))
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if let Some((draft, _)) = &self.rename {
            let _ = fs::remove_file(draft);
        }
    }
}

/// Replaces the file at `path`, or behind it if it is a link. A crash leaves the old one or the new.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = Replacement::new(path)?;
    file.write(content.as_ref())?;
    file.commit()
}

/// Fails now, rather than after a long run, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    create_folder(folder_of(path)).at(|| cannot_write(path))?;
    ensure!(!path.is_dir(), Conflict, "{}: it is a folder", cannot_write(path));
    replaced_file(path).map_or(Ok(()), |_| Replacement::new(path).map(drop))
}
