//! Files that a job names itself, in a folder that the user may keep other things in.
//!
//! The user never asked for such a name, so a file that has it is replaced only if an earlier job wrote it.

use std::fs;
use std::path::{Path, PathBuf};

use super::guard::Inputs;
use super::input::{cannot_read, open_text};
use super::lock::{LOCK, Lock};
use super::output::{DRAFT_PREFIX, Output};
use super::owners::Owner;
use super::paths::{cannot_write, create_folder};
use crate::error::{At, Result, bail};

/// A file to write, and for a table the names of its columns, with spaces between.
pub type Companion<'a> = (PathBuf, Option<&'a str>);

/// The columns of a CSV file, with spaces between.
fn columns_of(path: &Path) -> Option<String> {
    let mut reader = csv::Reader::from_reader(open_text(path).ok()?);
    Some(Vec::from_iter(reader.headers().ok()?).join(" "))
}

/// Later releases add columns, so an earlier table has some of `columns` and no others.
pub fn is_our_table(path: &Path, columns: &str) -> bool {
    let is_ours = |name: &str| columns.split_whitespace().any(|known| known == name);
    path.is_file()
        && columns_of(path).is_some_and(|found| found.contains(' ') && found.split(' ').all(is_ours))
}

pub fn refuse_foreign(path: &Path, command: &str) -> Result<()> {
    if path.is_file() {
        bail!(
            Conflict,
            "{} is not from an earlier `{command}`; move it, or choose another name",
            path.display()
        );
    }
    Ok(())
}

/// Opens `files` for `command`. A table shows by its columns whose it is, and vouches for the pages beside it.
pub fn open_all(files: &[Companion], owner: Owner, command: &str, inputs: &Inputs) -> Result<Vec<Output>> {
    let outputs =
        files.iter().map(|(path, _)| Output::open_for(Some(owner), path, inputs)).collect::<Result<_>>()?;
    let is_ours = |(path, columns): &Companion| columns.map(|columns| is_our_table(path, columns));
    let was_here = files.iter().any(|file| is_ours(file) == Some(true));
    for file in files.iter().filter(|file| !is_ours(file).unwrap_or(was_here)) {
        refuse_foreign(&file.0, command)?;
    }
    Ok(outputs)
}

/// Lets `write` fill a scratch folder with a report, and moves all its files into `folder`, or else none of them.
pub fn publish(
    folder: &Path,
    command: &str,
    inputs: &Inputs,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let scratch =
        create_folder(folder).and_then(|()| tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(folder));
    let scratch = scratch.at(|| cannot_write(folder))?;
    let _lock = Lock::take(scratch.path())?;
    write(scratch.path())?;
    let entries = fs::read_dir(scratch.path()).at(|| cannot_read(folder))?.flatten();
    let mut names: Vec<PathBuf> = entries.map(|entry| entry.file_name().into()).collect();
    names.retain(|name| !name.ends_with(LOCK));
    names.sort();
    let is_table = |name: &Path| name.extension().is_some_and(|ending| ending == "csv");
    let columns = |name: &PathBuf| is_table(name).then(|| columns_of(&scratch.path().join(name))).flatten();
    let columns: Vec<Option<String>> = names.iter().map(columns).collect();
    let files =
        Vec::from_iter(names.iter().zip(&columns).map(|(name, own)| (folder.join(name), own.as_deref())));
    for (output, name) in open_all(&files, Owner::Report, command, inputs)?.iter().zip(&names) {
        output.write(fs::read(scratch.path().join(name)).at(|| cannot_write(output.path()))?)?;
    }
    Ok(())
}
