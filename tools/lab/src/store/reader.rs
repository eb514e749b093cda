//! Reading `games.csv`, also after a spreadsheet has saved it or a crash has cut it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use csv::ByteRecord;
use symchess_core::GameResult;
use symchess_core::text::quote;

use super::policy;
use super::record::{COLUMNS, Row, Termination};
use crate::error::{At, Result, bail, ensure, error};
use crate::files::cells::{one_line, uncell};
use crate::files::input::{self, Text};

const LONGEST_LINE: usize = 1 << 20;
/// Only a quote that is never closed makes one longer.
const LONGEST_RECORD: usize = 4 * LONGEST_LINE;
const LINES_BEFORE_HEADER: u64 = 20;
/// `note` and `check` may be missing.
const REQUIRED_COLUMNS: usize = 12;

/// Ends every line with LF so that lines count right, refuses an endless one, and knows whether the
/// input ended in the middle of one.
struct Lines<R> {
    input: R,
    open_line: usize,
    /// What was read for the current record.
    record_bytes: usize,
    after_return: bool,
}

impl<R: Read> Read for Lines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut kept = self.input.read(buffer)?;
        if kept > 0 && (self.after_return || buffer[..kept].contains(&b'\r')) {
            for index in 0..std::mem::take(&mut kept) {
                let byte = buffer[index];
                if !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept == 0 {
                return self.read(buffer);
            }
        }
        let last_break = buffer[..kept].iter().rposition(|&byte| byte == b'\n');
        self.open_line = last_break.map_or(self.open_line + kept, |at| kept - at - 1);
        if self.open_line > LONGEST_LINE {
            return Err(io::Error::other("the line is longer than 1 MiB"));
        }
        self.record_bytes += kept;
        if self.record_bytes > LONGEST_RECORD {
            return Err(io::Error::other("the record does not end"));
        }
        Ok(kept)
    }
}

pub struct RowReader {
    path: PathBuf,
    reader: csv::Reader<Lines<Text>>,
    /// Where each of `COLUMNS` is.
    columns: [Option<usize>; COLUMNS.len()],
    /// Where the policies are, in a run that has them.
    policy: Option<usize>,
    fields: ByteRecord,
    records: usize,
    /// The header, for the columns that the user added.
    names: Vec<Vec<u8>>,
    delimiter: u8,
    /// Drop a cut last record, which is what a crash leaves, rather than fail on it.
    drop_cut: bool,
    dropped: Option<String>,
}

impl RowReader {
    pub fn open(path: &Path, has_policy: bool) -> Result<RowReader> {
        let mut input = input::open_text(path).at(|| input::cannot_read(path))?;
        // The first bytes may come alone, while the decoder looks for a BOM.
        let mut start = Vec::new();
        input.by_ref().take(8192).read_to_end(&mut start).at(|| input::cannot_read(path))?;
        let header = start
            .split(|byte| b"\r\n".contains(byte))
            .map(|line| line.to_ascii_lowercase())
            .find(|line| String::from_utf8_lossy(line).contains("termination"));
        let header = header.unwrap_or_default();
        let delimiter =
            b",;\t|".iter().find(|mark| header.iter().take(200).filter(|byte| byte == mark).count() > 4);
        let delimiter = *delimiter.unwrap_or(&b',');
        let input: Text = io::BufReader::new(Box::new(io::Cursor::new(start).chain(input)));
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(Lines { input, open_line: 0, record_bytes: 0, after_return: false });
        let mut rows = RowReader {
            path: path.into(),
            reader,
            columns: [None; _],
            policy: None,
            fields: ByteRecord::new(),
            records: 0,
            names: Vec::new(),
            delimiter,
            drop_cut: false,
            dropped: None,
        };
        rows.find_header().at(|| path.display().to_string())?;
        if has_policy {
            rows.policy =
                rows.names.iter().position(|name| name.eq_ignore_ascii_case(policy::COLUMN.as_bytes()));
            let (path, line) = (path.display(), rows.line());
            ensure!(
                rows.policy.is_some(),
                Data,
                "{path}: line {line}: there is no column {}",
                policy::COLUMN
            );
        }
        Ok(rows)
    }

    pub fn dropping_cut_record(self) -> RowReader {
        RowReader { drop_cut: true, ..self }
    }

    /// Which record was cut and dropped, if any was.
    pub fn dropped(&self) -> Option<&str> {
        self.dropped.as_deref()
    }

    /// The name and text of each cell of the last record in a column that the user added.
    /// They stay bytes, since a spreadsheet may have saved them in any encoding.
    pub fn user_cells(&self) -> Vec<(Vec<u8>, Vec<u8>)> {
        let theirs = (0..self.fields.len().max(self.names.len())).filter(|&place| !self.is_ours(place));
        let cell = |place: usize| {
            let text = self.fields.get(place).unwrap_or_default().to_vec();
            match self.names.get(place).filter(|name| !name.is_empty()) {
                Some(name) if !self.names[..place].contains(name) => Some((name.clone(), text)),
                _ => (!text.is_empty()).then(|| (format!("column_{}", place + 1).into_bytes(), text)),
            }
        };
        theirs.filter_map(cell).collect()
    }

    /// Whether our own cells of the last record are UTF-8, so that writing it again changes no name.
    pub fn is_utf8(&self) -> bool {
        self.fields
            .iter()
            .enumerate()
            .all(|(place, field)| !self.is_ours(place) || str::from_utf8(field).is_ok())
    }

    fn is_ours(&self, place: usize) -> bool {
        self.columns.contains(&Some(place)) || self.policy == Some(place)
    }

    fn find_header(&mut self) -> Result<()> {
        while self.reader.position().record() < LINES_BEFORE_HEADER
            && self.reader.read_byte_record(&mut self.fields)?
        {
            self.names = self.fields.iter().map(|name| name.trim_ascii().into()).collect();
            let names: Vec<String> = self
                .names
                .iter()
                .map(|name| String::from_utf8_lossy(name).to_lowercase().replace([' ', '-'], "_"))
                .collect();
            self.columns = COLUMNS.map(|column| names.iter().position(|name| name == column));
            if self.columns.iter().flatten().count() > 4 {
                return match self.columns[..REQUIRED_COLUMNS].iter().position(Option::is_none) {
                    Some(missing) => {
                        Err(error!(Data, "line {}: there is no column {}", self.line(), COLUMNS[missing]))
                    }
                    None => Ok(()),
                };
            }
        }
        bail!(Data, "line 1: there is no header with the columns {}", COLUMNS[..REQUIRED_COLUMNS].join(", "))
    }

    fn line(&self) -> u64 {
        // A record's own position lies before any blank lines above it.
        let breaks = self.fields.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.fields
            .position()
            .map_or(1, csv::Position::line)
            .max(self.reader.position().line().saturating_sub(breaks + 1))
    }

    /// The file, line and number of the last record read.
    pub fn place(&self) -> String {
        format!("{}, line {}, record {}", self.path.display(), self.line(), self.records)
    }

    pub fn next_row(&mut self) -> Result<Option<Row>> {
        self.records += 1;
        loop {
            self.reader.get_mut().record_bytes = 0;
            let read = self.reader.read_byte_record(&mut self.fields);
            ensure!(
                !self.has_stray_quote() && self.reader.get_ref().record_bytes <= LONGEST_RECORD,
                Data,
                "{}: a quote (\") opens on this line and does not close on it. Remove it",
                self.place()
            );
            if !read.at(|| self.place())? {
                return Ok(None);
            }
            if !self.fields.as_slice().trim_ascii().is_empty() {
                break;
            }
        }
        let error = match self.parse() {
            Ok(row) => return Ok(Some(row)),
            Err(error) => error,
        };
        let (place, offset) = (self.place(), self.fields.position().map_or(0, csv::Position::byte));
        let is_last = matches!(self.reader.read_byte_record(&mut ByteRecord::new()), Ok(false));
        if !is_last || self.reader.get_ref().open_line == 0 {
            bail!(
                Data,
                "{place}: {error}. Mend that line, or delete it and continue the run to play its game again"
            );
        }
        let cut = format!("{place}: the record at byte offset {offset} is cut short");
        ensure!(self.drop_cut, Data, "{cut}. Continue the run to drop it and play its game again");
        self.dropped = Some(cut);
        Ok(None)
    }

    /// Only a cell of the user's may go on over lines, and not over one that looks like a game.
    fn has_stray_quote(&self) -> bool {
        let is_game =
            |line: &[u8]| line.iter().filter(|&&byte| byte == self.delimiter).count() + 1 >= REQUIRED_COLUMNS;
        self.fields.iter().enumerate().filter(|(_, field)| field.contains(&b'\n')).any(|(place, field)| {
            self.is_ours(place) || field.split(|&byte| byte == b'\n').skip(1).any(is_game)
        })
    }

    fn parse(&self) -> Result<Row> {
        ensure!(!self.fields.as_slice().contains(&0), Data, "it is damaged, and holds zero bytes");
        let cell = |place: usize, name: &str| -> Result<String> {
            let field =
                self.fields.get(place).ok_or_else(|| error!(Data, "it ends before its {name} column"))?;
            Ok(String::from_utf8_lossy(field).trim().into())
        };
        let mut texts = [const { String::new() }; COLUMNS.len()];
        for ((text, place), name) in texts.iter_mut().zip(self.columns).zip(COLUMNS) {
            if let Some(place) = place {
                *text = cell(place, name)?;
            }
        }
        let [
            variant,
            nodes,
            game,
            white,
            black,
            result,
            termination,
            plies,
            start_fen,
            moves,
            scores,
            depths,
            note,
            check,
        ] = texts;
        let row = Row {
            variant: uncell(&variant).into(),
            nodes: whole_number("nodes", &nodes)?,
            game: whole_number("game", &game)?,
            white: one_line(uncell(&white)),
            black: one_line(uncell(&black)),
            result: GameResult::parse(result.trim_start_matches('\'')).ok_or_else(|| {
                error!(Data,
                    "result is {}, not 1-0, 0-1, 1/2-1/2 or *; a spreadsheet may have turned it into a date or a \
                     number, so import that column as text",
                    quote(&result)
                )
            })?,
            termination: Termination::parse(&termination).ok_or_else(|| error!(Data, "termination {} is unknown", quote(&termination)))?,
            plies: whole_number("plies", &plies)?,
            start_fen,
            moves: as_written(&moves),
            scores,
            depths,
            note: one_line(uncell(&note)),
            policy: self.policy.map(|place| cell(place, policy::COLUMN)).transpose()?.map(|text| as_written(&text)),
        };
        let lists = [("moves", &row.moves), ("scores", &row.scores), ("depths", &row.depths)];
        for (name, list) in lists.into_iter().chain(row.policy.as_ref().map(|list| (policy::COLUMN, list))) {
            let found = list.split_ascii_whitespace().count();
            ensure!(
                found == row.plies || (found == 0 && name != "moves"),
                Data,
                "{name} is {}, which has {found} entries for {} plies; a spreadsheet may have cut it or run it as a formula",
                quote(list),
                row.plies
            );
        }
        let unchecked = self.columns[COLUMNS.len() - 1].is_none();
        ensure!(
            unchecked || check.eq_ignore_ascii_case(&row.check()),
            Data,
            "its check column does not match, so the game was changed"
        );
        Ok(row)
    }
}

/// Moves in the letter case that we write: small, but for the piece of a drop.
fn as_written(moves: &str) -> String {
    let mut text = moves.to_lowercase();
    for (at, _) in text.clone().match_indices('@') {
        text.get_mut(at.saturating_sub(1)..at).into_iter().for_each(str::make_ascii_uppercase);
    }
    text
}

/// Reads `3000` also as `3,000`, `3 000`, `3000.0` or `3E+03`.
fn whole_number<T: TryFrom<u64>>(column: &str, text: &str) -> Result<T> {
    let groups: Vec<&str> = text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']).collect();
    let grouped = groups[0].len() <= 3 && groups[1..].iter().all(|group| group.len() == 3);
    let digits = if grouped { groups.concat() } else { text.replace(',', ".") };
    let as_float = || digits.parse::<f64>().ok().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
    (digits.parse::<u64>().ok().or_else(as_float).and_then(|number| T::try_from(number).ok()))
        .ok_or_else(|| error!(Data, "{column} is {}, not a whole number", quote(text)))
}
