//! Reading users' files. Text is UTF-8, unless a BOM or the user names another encoding.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use symchess_core::pgn::{self, PgnError, PgnGame};
use symchess_core::text::{line_at, quote};
use symchess_core::{Epd, Variant};

use super::braces::SafeBraces;
use super::variant_spec::VariantSpec;
use crate::context::Context;
use crate::error::{At, Result, bail, ensure, error};

const MAX_SETTINGS_BYTES: u64 = 4 << 20;
const MAX_POSITION_BYTES: u64 = 256 << 20;
/// Different warnings about one PGN file. Further ones are only counted.
const MAX_WARNINGS: usize = 100;

pub type Text = BufReader<Box<dyn Read + Send>>;

/// The encoding that a user names, such as `windows-1252`.
pub fn encoding(name: Option<&str>) -> Result<Option<&'static Encoding>> {
    let find = |name: &str| {
        // Python's names, such as latin-1 and euc_kr, differ from the web's in their hyphens.
        let spellings = [name.replace('_', "-"), name.replace(['-', '_'], ""), name.replace("-sig", "")];
        spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes())).ok_or_else(
            || {
                error!(
                    Settings,
                    "the encoding {} is unknown; give one such as utf-8, windows-1252 or gbk",
                    quote(name)
                )
            },
        )
    };
    name.map(find).transpose()
}

/// Opens a file without its BOM, and with UTF-16 turned into UTF-8. Any other bytes are left as they are.
pub fn open_text(path: &Path) -> io::Result<Text> {
    Ok(buffered(decoded(path, None)?))
}

/// As [`open_text`], for a PGN file that is in `encoding` unless a BOM says otherwise.
pub fn open_in(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Text> {
    Ok(buffered(SafeBraces::new(decoded(path, encoding)?)))
}

fn buffered(input: impl Read + Send + 'static) -> Text {
    BufReader::with_capacity(1 << 16, Box::new(input))
}

fn decoded(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<impl Read + Send + use<>> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    Ok(DecodeReaderBytesBuilder::new().encoding(encoding).bom_override(true).strip_bom(true).build(file))
}

fn read_text(path: &Path, max_bytes: u64) -> io::Result<String> {
    let (mut input, mut bytes) = (open_text(path)?, Vec::new());
    for limit in [4096, max_bytes] {
        input.by_ref().take(limit).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            return Err(io::Error::other("it is not a text file"));
        }
    }
    if bytes.len() as u64 > max_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB", max_bytes >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn read_settings(path: &Path) -> io::Result<String> {
    read_text(path, MAX_SETTINGS_BYTES)
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

fn not_utf8(path: &Path, line: usize) -> String {
    format!("{}, line {line}: the text is not UTF-8, so some letters are read as \u{fffd}", path.display())
}

/// What to tell of a PGN file that was read as UTF-8 and has other bytes on `line`.
pub fn ask_for_encoding(path: &Path, line: usize) -> String {
    format!(
        "{}; name the file's encoding, such as windows-1252, with --encoding or encoding=",
        not_utf8(path, line)
    )
}

/// A built-in variant or a variant file, with any switches. `opened` is told of each file and its text.
pub fn variant(spec: &VariantSpec, opened: impl Fn(&Path, &str), context: &Context) -> Result<Variant> {
    let reference = spec.reference();
    let read = |path: &Path| {
        let text = spec.text_of(path).map_or_else(|| read_settings(path), |text| Ok(text.into()))?;
        if let Some(at) = text.find(char::REPLACEMENT_CHARACTER) {
            context.warn(format!("{}; save the file as UTF-8", not_utf8(path, line_at(&text, at))));
        }
        opened(path, &text);
        Ok(text)
    };
    let variant = Variant::load(reference, read).map_err(|cause| {
        let names_a_file = [".toml", ".ini"].iter().any(|ending| reference.to_lowercase().contains(ending));
        if names_a_file { cause.into() } else { error!(Settings, "{cause}") }
    })?;
    variant.warnings().iter().for_each(|warning| context.warn(warning));
    Ok(variant)
}

/// `variant` with one more switch.
pub fn switched(variant: &Variant, switch: &str) -> Result<Variant> {
    Ok(Variant::load(&format!("resolved.toml+{switch}"), |_| Ok(variant.to_toml()))?)
}

/// Calls `visit` with the line number and content of each position of an EPD file.
pub fn for_each_epd(
    variant: &Variant,
    path: &Path,
    mut visit: impl FnMut(usize, Epd) -> Result<()>,
) -> Result<()> {
    let text = read_text(path, MAX_POSITION_BYTES).at(|| cannot_read(path))?;
    let mut found = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if !line.trim_matches([';', ',']).is_empty() && !line.starts_with('#') {
            found = true;
            (Epd::parse(variant, line).map_err(Into::into).and_then(|epd| visit(number, epd)))
                .at(|| format!("{}, line {number}", path.display()))?;
        }
    }
    ensure!(found, Data, "{} holds no positions", path.display());
    Ok(())
}

/// What the games of a PGN file are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Games,
    Openings,
    /// To be written again with their notes.
    Review,
}

/// How a PGN file is read.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub variant: &'a Variant,
    /// Whether `variant` is only that of the games whose tags name none.
    pub follows_tags: bool,
    pub encoding: Option<&'static Encoding>,
    pub purpose: Purpose,
}

/// Calls `visit` with each game of a PGN file, good or bad. Each kind of warning is told once.
pub fn for_each_pgn(
    reading: Reading,
    path: &Path,
    context: &Context,
    mut visit: impl FnMut(Result<PgnGame, PgnError>) -> Result<()>,
) -> Result<()> {
    let reader = pgn::Reader::new(reading.variant, open_in(path, reading.encoding).at(|| cannot_read(path))?);
    let reader = if reading.follows_tags { reader.following_tags() } else { reader };
    let mut reader = match reading.purpose {
        Purpose::Games => reader,
        Purpose::Openings => reader.for_openings(),
        Purpose::Review => reader.keeping_notes(),
    };
    // The first of each kind, and how many more there are.
    let (mut warnings, mut untold): (Vec<(PgnError, usize)>, usize) = (Vec::new(), 0);
    while let Some(game) = reader.next() {
        if let Some(error) = game.as_ref().err().filter(|error| error.is_fatal()) {
            bail!(Data, "{}, {error}", path.display());
        }
        for warning in game.iter().flat_map(|game| &game.warnings) {
            match warnings.iter().position(|(first, _)| first.cause() == warning.cause()) {
                Some(kind) => warnings[kind].1 += 1,
                None if warnings.len() < MAX_WARNINGS => warnings.push((warning.clone(), 0)),
                None => untold += 1,
            }
        }
        let garbled = reader.garbled_line().filter(|_| game.is_err() && reading.purpose == Purpose::Openings);
        visit(game).map_err(|error| match garbled {
            Some(line) => error.advise(&format!("line {line} is not UTF-8, so save the file as that")),
            None => error,
        })?;
    }
    for (first, more) in warnings {
        let more = if more > 0 { format!("; likewise in {more} more") } else { String::new() };
        context.warn(format!("{}, {first}{more}", path.display()));
    }
    if untold > 0 {
        context.warn(format!("{}: {untold} more warnings are not shown", path.display()));
    }
    // Of a book, only the moves are used.
    match (reader.garbled_line().filter(|_| reading.purpose != Purpose::Openings), reading.encoding) {
        (Some(line), None) => context.warn(ask_for_encoding(path, line)),
        (Some(line), Some(encoding)) => {
            context.warn(format!("{}, line {line}: some text is not {}", path.display(), encoding.name()));
        }
        (None, _) => {}
    }
    Ok(())
}
