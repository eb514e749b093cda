//! The variants that a client can choose from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use symchess_core::Variant;
use symchess_lab::{Context, Inputs};

use super::notes::warn;
use crate::terminal::print::say;

/// A GUI offers a game that it knows only if the engine lists its name for it.
const OTHER_PROGRAMS_NAMES: [&str; 2] = ["losalamos", "nocastle"];

/// The built-in variants, and those of `VariantPath`: a folder of variant files, or one such file.
#[derive(Default)]
pub struct Shelf {
    path: Option<PathBuf>,
}

/// Its warnings are for [`describe`] to give, where the client sees them.
pub fn load(reference: &str) -> Result<Variant> {
    Ok(Inputs::default().variant(reference, &Context::default())?)
}

/// In the words that Fairy-Stockfish uses, from which a GUI learns a board that it does not know.
pub fn describe(name: &str, variant: &Variant) {
    let (files, ranks, start) = (variant.files(), variant.ranks(), variant.start().fen());
    say!("info string variant {name} files {files} ranks {ranks} pocket 0 template fairy startpos {start}");
    variant.warnings().iter().for_each(|warning| warn(warning));
}

fn load_file(file: &Path) -> Result<Variant> {
    load(&file.to_string_lossy())
}

impl Shelf {
    pub fn open(path: &str) -> Result<Shelf> {
        ensure!(path.is_empty() || Path::new(path).exists(), "VariantPath {path} does not exist");
        let shelf = Shelf { path: (!path.is_empty()).then(|| path.into()) };
        for error in shelf.files().iter().filter_map(|file| load_file(file).err()) {
            warn(&format!("not offered as a variant: {error:#}"));
        }
        Ok(shelf)
    }

    fn files(&self) -> Vec<PathBuf> {
        let entries = self.path.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let mut files: Vec<PathBuf> = entries.map(|entry| entry.path()).chain(self.path.clone()).collect();
        files.retain(|file| {
            file.is_file() && file.extension().is_some_and(|e| e.eq_ignore_ascii_case("toml"))
        });
        files.sort();
        files
    }

    /// The choices of the combo, which must include its default.
    pub fn names(&self, current: &Variant) -> Vec<String> {
        let mut names: Vec<String> =
            Variant::builtin_names().chain(OTHER_PROGRAMS_NAMES).map(Into::into).collect();
        for variant in self.files().iter().flat_map(|file| load_file(file)).chain([current.clone()]) {
            if !names.iter().any(|name| name == variant.name()) {
                names.push(variant.name().into());
            }
        }
        names
    }

    /// A built-in name comes first, then a file on the path, and then another program's name.
    pub fn find(&self, reference: &str) -> Result<Variant> {
        let (base, switches) = reference.split_at(reference.find('+').unwrap_or(reference.len()));
        let is_built_in = Variant::builtin_names().any(|name| name.eq_ignore_ascii_case(base));
        let file = self.path.as_ref().filter(|_| !is_built_in).and_then(|path| {
            let is_named = |file: &PathBuf| load_file(file).is_ok_and(|variant| variant.name() == base);
            let by_file_name = [path.join(base), path.join(format!("{base}.toml"))];
            by_file_name
                .into_iter()
                .find(|file| file.is_file())
                .or_else(|| self.files().into_iter().find(is_named))
        });
        load(&file.map_or(reference.into(), |file| format!("{}{switches}", file.display())))
    }
}
