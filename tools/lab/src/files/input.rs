//! Reading users' files, in whatever encoding they were saved.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use crate::context::Context;
use crate::error::{At, Result, ensure, error};
use encoding_rs_io::DecodeReaderBytesBuilder;
use symchess_core::text::decode;
use symchess_core::{Epd, Variant};
use symchess_search::Weights;

const LARGEST_SETTINGS_FILE: u64 = 4 << 20;
const LARGEST_POSITION_FILE: u64 = 256 << 20;

/// The weights that need no file.
pub const NAMED_WEIGHTS: [&str; 3] = ["default", "untuned", "material"];

pub type Text = BufReader<Box<dyn Read>>;

/// Opens a file without its BOM, and with UTF-16 turned into UTF-8.
pub fn open_text(path: &Path) -> io::Result<Text> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::Error::other("it is a folder"));
    }
    let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    Ok(BufReader::with_capacity(1 << 16, Box::new(decoder)))
}

fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    let (mut input, mut bytes) = (open_text(path)?, Vec::new());
    for limit in [4096, most_bytes] {
        input.by_ref().take(limit).read_to_end(&mut bytes)?;
        if bytes.contains(&0) {
            return Err(io::Error::other("it is not a text file"));
        }
    }
    if bytes.len() as u64 > most_bytes {
        return Err(io::Error::other(format!("it is larger than {} MiB", most_bytes >> 20)));
    }
    Ok(decode(&bytes).replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn read_settings(path: &Path) -> io::Result<String> {
    read_text(path, LARGEST_SETTINGS_FILE)
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// A built-in variant or a variant file, with any switches. `opened` is told of each file.
pub fn variant(reference: &str, opened: impl Fn(&Path), _context: &Context) -> Result<Variant> {
    Variant::load(reference, |path| read_settings(path).inspect(|_| opened(path))).map_err(|cause| {
        let names_a_file = reference.to_lowercase().contains(".toml");
        if names_a_file { cause.into() } else { error!(Settings, "{cause}") }
    })
}

/// `variant` with one more switch.
pub fn switched(variant: &Variant, switch: &str) -> Result<Variant> {
    Ok(Variant::load(&format!("resolved.toml+{switch}"), |_| Ok(variant.to_toml()))?)
}

/// The weights that `choice` names: a file, `default`, `untuned` or `material`.
pub fn weights(variant: &Variant, choice: &str) -> Result<Weights> {
    Ok(match choice {
        "default" => Weights::starting(variant),
        "untuned" => Weights::untuned(variant),
        "material" => Weights::material(variant),
        path => {
            let text = read_settings(Path::new(path)).at(|| cannot_read(Path::new(path)))?;
            Weights::from_toml(variant, &text).map_err(|error| error!(Data, "{path}, {error}"))?
        }
    })
}

/// Calls `visit` with the line number and content of each position of an EPD file.
pub fn for_each_epd(
    variant: &Variant,
    path: &Path,
    mut visit: impl FnMut(usize, Epd) -> Result<()>,
) -> Result<()> {
    let text = read_text(path, LARGEST_POSITION_FILE).at(|| cannot_read(path))?;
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
