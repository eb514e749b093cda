//! Reading users' files, in whatever encoding they were saved.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use symchess_core::pgn::{self, PgnError, PgnGame};
use symchess_core::text::decode_naming;
use symchess_core::{Epd, Variant};

use crate::context::Context;
use crate::error::{At, Result, bail, ensure, error};

const LARGEST_SETTINGS_FILE: u64 = 4 << 20;
const LARGEST_POSITION_FILE: u64 = 256 << 20;
/// Different warnings about one PGN file. Further ones are only counted.
const MOST_WARNINGS: usize = 100;

pub type Text = BufReader<Box<dyn Read + Send>>;

/// The names of the encodings that a file was read in.
pub struct Encodings(BTreeSet<&'static str>);

impl Encodings {
    /// Names any but UTF-8, since a code page is only a guess.
    pub fn tell(mut self, path: &Path, context: &Context) {
        self.0.remove("UTF-8");
        if !self.0.is_empty() {
            let names = Vec::from_iter(self.0).join(" and ");
            context.note(format!("{} has text that is not UTF-8, which was read as {names}", path.display()));
        }
    }
}

/// Opens a file without its BOM, and with UTF-16 turned into UTF-8.
pub fn open_text(path: &Path) -> io::Result<Text> {
    Ok(open(path)?.0)
}

fn open(path: &Path) -> io::Result<(Text, Encodings)> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    let mut file = BufReader::new(file);
    let marked = Encoding::for_bom(file.fill_buf()?).map(|(encoding, _)| encoding.name());
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    Ok((BufReader::with_capacity(1 << 16, Box::new(decoder)), Encodings(marked.into_iter().collect())))
}

fn read_text(path: &Path, most_bytes: u64) -> io::Result<(String, Encodings)> {
    let ((mut input, mut encodings), mut bytes) = (open(path)?, Vec::new());
    for limit in [4096, most_bytes] {
        input.by_ref().take(limit).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            return Err(io::Error::other("it is not a text file"));
        }
    }
    if bytes.len() as u64 > most_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB", most_bytes >> 20)));
    }
    let mut text = String::with_capacity(bytes.len());
    for (line, encoding) in bytes.split_inclusive(|&byte| byte == b'\n').map(decode_naming) {
        text.push_str(&line);
        encodings.0.insert(encoding);
    }
    Ok((text.replace("\r\n", "\n").replace('\r', "\n"), encodings))
}

pub fn read_settings(path: &Path) -> io::Result<String> {
    Ok(read_text(path, LARGEST_SETTINGS_FILE)?.0)
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// A built-in variant or a variant file, with any switches. `opened` is told of each file and its text.
pub fn variant(reference: &str, opened: impl Fn(&Path, &str), context: &Context) -> Result<Variant> {
    let read = |path: &Path| {
        let (text, encodings) = read_text(path, LARGEST_SETTINGS_FILE)?;
        encodings.tell(path, context);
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
) -> Result<Encodings> {
    let (text, encodings) = read_text(path, LARGEST_POSITION_FILE).at(|| cannot_read(path))?;
    let mut found = false;
    for (number, line) in (1..).zip(text.lines().map(str::trim)) {
        if !line.trim_matches([';', ',']).is_empty() && !line.starts_with('#') {
            found = true;
            (Epd::parse(variant, line).map_err(Into::into).and_then(|epd| visit(number, epd)))
                .at(|| format!("{}, line {number}", path.display()))?;
        }
    }
    ensure!(found, Data, "{} holds no positions", path.display());
    Ok(encodings)
}

/// What the games of a PGN file are wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Games,
    Openings,
    /// To be written again with their notes, and perhaps each as the variant that its tag names.
    Review {
        follows_tags: bool,
    },
}

/// Calls `visit` with each game of a PGN file, good or bad. Each kind of warning is told once.
pub fn for_each_pgn(
    variant: &Variant,
    path: &Path,
    purpose: Purpose,
    context: &Context,
    mut visit: impl FnMut(Result<PgnGame, PgnError>) -> Result<()>,
) -> Result<()> {
    let (text, mut encodings) = open(path).at(|| cannot_read(path))?;
    let reader = pgn::Reader::new(variant, text);
    let mut reader = match purpose {
        Purpose::Games => reader,
        Purpose::Openings => reader.for_openings(),
        Purpose::Review { follows_tags: true } => reader.keeping_notes().following_tags(),
        Purpose::Review { .. } => reader.keeping_notes(),
    };
    // The first of each kind, and how many more there are.
    let (mut warnings, mut untold): (Vec<(PgnError, usize)>, usize) = (Vec::new(), 0);
    for game in reader.by_ref() {
        if let Some(error) = game.as_ref().err().filter(|error| error.is_fatal()) {
            bail!(Data, "{}, {error}", path.display());
        }
        for warning in game.iter().flat_map(|game| &game.warnings) {
            match warnings.iter().position(|(first, _)| first.cause() == warning.cause()) {
                Some(kind) => warnings[kind].1 += 1,
                None if warnings.len() < MOST_WARNINGS => warnings.push((warning.clone(), 0)),
                None => untold += 1,
            }
        }
        visit(game)?;
    }
    for (first, more) in warnings {
        let more = if more > 0 { format!("; likewise in {more} more") } else { String::new() };
        context.warn(format!("{}, {first}{more}", path.display()));
    }
    if untold > 0 {
        context.warn(format!("{}: {untold} more warnings are not shown", path.display()));
    }
    encodings.0.extend(reader.encodings());
    encodings.tell(path, context);
    Ok(())
}
