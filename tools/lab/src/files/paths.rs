//! Where a path leads, and making folders.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// By identity, so that no link or other spelling hides it. Opening a pipe to ask would block.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

/// The file that writing to `path` replaces or makes, behind any links. None for what can only be
/// written in place: a device, a pipe, or an open stream such as `/dev/stdout`.
pub fn replaced_file(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(next) = path.read_link() else { return (path.is_file() || !path.exists()).then_some(path) };
        if path.starts_with("/dev") || path.starts_with("/proc") {
            break;
        }
        path = folder_of(&path).join(next);
    }
    None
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

/// `name` with a hyphen for each sign that could mean something in a path.
pub fn file_name(name: &str) -> String {
    name.replace(|sign: char| !sign.is_alphanumeric() && !"+=_.".contains(sign), "-")
}
