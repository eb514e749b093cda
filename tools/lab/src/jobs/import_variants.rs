//! Turning a `variants.ini` of Fairy-Stockfish into variant files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use symchess_core::{IniSection, Variant, VariantError};

use crate::context::Context;
use crate::error::{At, Result, ensure};
use crate::files::guard::Inputs;
use crate::files::input::{cannot_read, read_settings};
use crate::files::output::Output;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// The file to translate
    #[arg(value_name = "FILE.ini")]
    pub file: PathBuf,
    /// The folder for the variant files [default: the file's name without its ending]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

impl Settings {
    /// Where the variant files go.
    pub fn folder(&self) -> PathBuf {
        self.out.clone().unwrap_or_else(|| self.file.file_stem().unwrap_or_default().into())
    }
}

/// What became of each section, in the file's order.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    pub written: Vec<PathBuf>,
    /// Each names its section, and the keys to blame.
    pub refused: Vec<VariantError>,
}

/// Each section of `file`, translated.
pub fn sections(file: &Path) -> Result<Vec<IniSection>> {
    let text = read_settings(file).at(|| cannot_read(file))?;
    Ok(Variant::import_ini(&file.display().to_string(), &text)?)
}

/// A name for a file that every system allows, and that differs from those `taken` in any letter case.
fn file_name(section: &str, taken: &mut HashSet<String>) -> String {
    let safe = |c: char| if c.is_alphanumeric() || c == '-' { c } else { '_' };
    let mut stem: String = section.chars().take(50).map(safe).collect();
    while !taken.insert(stem.to_lowercase()) {
        stem = format!("{}-{}", stem.chars().take(50).collect::<String>(), taken.len());
    }
    stem + ".toml"
}

/// Writes a file for each section that can be played. It writes none if that would
/// replace a file with other contents.
pub fn run(settings: &Settings, context: &Context) -> Result<Imported> {
    let (file, out) = (&settings.file, settings.folder());
    let (mut imported, mut texts, mut taken) = (Imported::default(), Vec::new(), HashSet::new());
    let mut inputs = Inputs::default();
    inputs.add(file);
    for section in sections(file)? {
        match section.toml {
            Err(error) => imported.refused.push(error),
            Ok(text) => {
                let path = out.join(file_name(&section.name, &mut taken));
                drop(Output::open(&path, &inputs)?);
                ensure!(
                    !path.exists() || read_settings(&path).is_ok_and(|old| old == text),
                    Conflict,
                    "{} is there already, and differs; remove it, or choose another --out",
                    path.display()
                );
                imported.written.push(path);
                texts.push(text);
            }
        }
    }
    for (path, text) in imported.written.iter().zip(texts) {
        context.check()?;
        Output::open(path, &inputs)?.write(text)?;
    }
    Ok(imported)
}
