//! Writing `games.csv` in its fixed order.
//!
//! The sources are read one at a time into a nameless file, so neither memory nor the limit on open
//! files bounds how many games or shards there can be.

use std::io::{BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::reader::RowReader;
use super::record::{COLUMNS, csv_line};
use super::{Key, Run, policy};
use crate::context::Context;
use crate::error::{At, Result, ensure};
use crate::files::GAMES;
use crate::files::output::Replacement;
use crate::files::paths::cannot_write;

/// Where a game's line waits.
struct Spooled {
    key: Key,
    offset: u64,
    length: usize,
    /// How many of the user's columns were known when it was read.
    user_columns: usize,
}

/// Writes the games of the `sources` folders, up to number `last`, as `run`'s `games.csv`. Columns that
/// the user added are kept, after ours. Returns the games' keys, and how many such columns there are.
pub fn put_in_order(run: &Run, sources: &[&Path], last: u32, context: &Context) -> Result<(Vec<Key>, usize)> {
    let path = run.folder.join(GAMES);
    let failed = || cannot_write(&path);
    let mut spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile_in(&run.folder).at(failed)?);
    let (mut index, mut names, mut offset) = (Vec::new(), Vec::<Vec<u8>>::new(), 0);
    let has_policy = run.manifest.job.policy().is_some();
    for folder in sources {
        let mut rows = RowReader::open(&folder.join(GAMES), has_policy)?.dropping_cut_record();
        while let Some(row) = rows.next_row()? {
            let (key, cells) = (run.key(&row).at(|| rows.place())?, rows.user_cells());
            for (name, _) in &cells {
                if !names.contains(name) {
                    names.push(name.clone());
                }
            }
            ensure!(
                rows.is_utf8(),
                Data,
                "{}: the text is not UTF-8; save the file as CSV UTF-8",
                rows.place()
            );
            let cell =
                |name: &Vec<u8>| cells.iter().find(|cell| cell.0 == *name).map_or(&[][..], |cell| &cell.1);
            let line = with_user_cells(row.line(&[])?, &names.iter().map(cell).collect::<Vec<_>>())?;
            spool.write_all(&line).at(failed)?;
            index.push(Spooled { key, offset, length: line.len(), user_columns: names.len() });
            offset += line.len() as u64;
        }
        if let Some(cut) = rows.dropped() {
            context.note(format!("{cut}, so its game will be played again"));
        }
    }
    index.retain(|game| game.key.number <= last);
    index.sort_unstable_by_key(|game| game.key);
    run.refuse_repeats(index.iter().map(|game| game.key))?;

    let mut spool = spool.into_inner().map_err(std::io::Error::from).at(failed)?;
    let (mut file, mut line) = (Replacement::new(&path)?, Vec::new());
    file.write(&with_user_cells(
        csv_line((COLUMNS, has_policy.then_some(policy::COLUMN).as_slice()))?,
        &names,
    )?)?;
    for game in &index {
        line.resize(game.length - 1, 0);
        spool.seek(SeekFrom::Start(game.offset)).and_then(|_| spool.read_exact(&mut line)).at(failed)?;
        line.extend(std::iter::repeat_n(b',', names.len() - game.user_columns).chain([b'\n']));
        file.write(&line)?;
    }
    file.commit()?;
    Ok((index.into_iter().map(|game| game.key).collect(), names.len()))
}

fn with_user_cells(mut line: Vec<u8>, cells: &[impl AsRef<[u8]>]) -> Result<Vec<u8>> {
    if !cells.is_empty() {
        line.pop();
        let mut writer = csv::Writer::from_writer(&mut line);
        // The empty cell stands for ours, and gives the comma after them.
        writer.write_record([&[][..]].into_iter().chain(cells.iter().map(AsRef::as_ref)))?;
        writer.flush()?;
    }
    Ok(line)
}
