//! Users' text in CSV files.

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;

use super::output::write_file;
use crate::error::Result;

/// Writes a table in a folder whose lock the caller holds.
pub fn write_csv<R: Serialize>(path: &Path, header: &str, rows: impl IntoIterator<Item = R>) -> Result<()> {
    write_file(path, to_csv(header, rows)?)
}

/// `header`, which may be all that there is, and then `rows`.
pub fn to_csv<R: Serialize>(header: &str, rows: impl IntoIterator<Item = R>) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(&mut text);
    writer.write_record(header.split_whitespace())?;
    rows.into_iter().try_for_each(|row| writer.serialize(row))?;
    drop(writer);
    Ok(text)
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
