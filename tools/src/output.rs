//! Writing to the terminal and to files.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::{fmt, process};

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// Marks a half-written file. It never replaces the real one until it is whole.
pub const PARTIAL: &str = "partial";

/// A fault in the command line itself, which exits with status 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

pub fn wrong_call(cause: impl ToString) -> anyhow::Error {
    WrongCall(cause.to_string()).into()
}

/// Prints a line of results.
macro_rules! say {
    ($($text:tt)*) => { $crate::output::print(format_args!("{}\n", format_args!($($text)*))) };
}

/// Prints a line on standard error, if anyone is listening.
macro_rules! note {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($text)*);
    }};
}

pub(crate) use {note, say};

pub fn print(text: fmt::Arguments) {
    let mut out = io::stdout().lock();
    match out.write_fmt(text).and_then(|()| out.flush()) {
        Ok(()) => {}
        // The reader has all that it wanted.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => process::exit(0),
        Err(error) => {
            note!("error: cannot write to standard output: {error}");
            process::exit(1);
        }
    }
}

/// A table whose first `labels` columns are text, and the rest numbers.
pub fn table(labels: usize, header: &[impl ToString], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header.iter().map(ToString::to_string)).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        column.set_cell_alignment(if index < labels { CellAlignment::Left } else { CellAlignment::Right });
    }
    table.trim_fmt()
}

/// A bar on standard error, which is drawn only on a terminal.
pub fn progress(label: &str, done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len}, {eta} left {msg}")
        .map_or(ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
    let bar = ProgressBar::new(total).with_style(style).with_prefix(label.to_owned()).with_position(done);
    bar.reset_eta();
    bar.with_finish(ProgressFinish::AndClear)
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A file that takes its name only when it is whole, so that a crash leaves the old one.
pub struct Replacement {
    path: PathBuf,
    draft: PathBuf,
    pub out: BufWriter<File>,
}

impl Replacement {
    pub fn new(path: &Path) -> Result<Replacement> {
        // Renaming over a device, a pipe or a link would replace it rather than write to it.
        let in_place = fs::symlink_metadata(path).is_ok_and(|found| !found.is_file());
        let draft = if in_place { path.into() } else { path.with_added_extension(PARTIAL) };
        let out =
            BufWriter::with_capacity(1 << 16, File::create(&draft).with_context(|| cannot_write(path))?);
        Ok(Replacement { path: path.into(), draft, out })
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.out.write_all(bytes).with_context(|| cannot_write(&self.path))
    }

    pub fn commit(mut self) -> Result<()> {
        let mut finish = || {
            self.out.flush()?;
            if self.draft != self.path {
                self.out.get_ref().sync_data()?;
                fs::rename(&self.draft, &self.path)?;
            }
            io::Result::Ok(())
        };
        finish().with_context(|| cannot_write(&self.path))
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        if self.draft != self.path {
            let _ = fs::remove_file(&self.draft);
        }
    }
}

pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    let mut file = Replacement::new(path)?;
    file.write(content.as_ref())?;
    file.commit()
}

/// Fails now, rather than after a long run, if `path` cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(|| cannot_write(path))?;
    }
    anyhow::ensure!(!path.is_dir(), "{}: it is a folder", cannot_write(path));
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return Ok(());
    }
    Replacement::new(path).map(drop)
}

/// `values.csv` and `phases.csv` give `values.phases.csv`.
pub fn sibling(path: &Path, ending: &str) -> PathBuf {
    path.with_extension(ending)
}

/// Writes `header`, which may be all that there is, and then `rows`.
pub fn write_csv<R: Serialize>(path: &Path, header: &str, rows: impl IntoIterator<Item = R>) -> Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    writer.write_record(header.split_whitespace())?;
    for row in rows {
        writer.serialize(row)?;
    }
    write_file(path, writer.into_inner()?)
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@'])
}

/// A user's text for a CSV cell, with an apostrophe in front if a spreadsheet would run it.
pub fn cell(text: &str) -> Cow<'_, str> {
    if looks_like_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`cell`].
pub fn uncell(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| looks_like_formula(rest)).unwrap_or(text)
}

/// Outside text made fit for one line of a file or a terminal.
pub fn one_line(text: &str) -> String {
    text.chars().take(300).map(|c| if c.is_control() { ' ' } else { c }).collect::<String>().trim().into()
}

/// Six decimals, which is more than any run resolves and the same on every platform.
pub fn rounded(value: f64) -> Option<f64> {
    value.is_finite().then(|| (value * 1e6).round() / 1e6 + 0.0)
}
