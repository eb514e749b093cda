//! Following a variant reference through its parents and switches.

use std::io;
use std::path::{Path, PathBuf};

use super::error::VariantError;
use super::names;
use super::settings::Settings;
use crate::betza::Format;
use crate::text::{quote, suggest};

const DEEPEST_ANCESTRY: usize = 16;
const LARGEST_FILE: usize = 64 * 1024;
const LONGEST_NAME: usize = 400;

pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<String>;
/// Translates a section of a `variants.ini`, given the file's label and text and the section's name.
pub type ReadSection = fn(&str, &str, &str) -> Result<Loaded, VariantError>;

/// A variant's settings with every layer applied.
#[derive(Clone)]
pub struct Loaded {
    pub name: String,
    pub description: String,
    /// The built-in variants that it descends from, nearest first.
    pub ancestors: Vec<&'static str>,
    pub settings: Settings,
}

impl Loaded {
    /// With `switches`, which were written at `place` in `format`, if that is stated.
    pub fn switched<'s>(
        mut self,
        switches: impl Iterator<Item = &'s str>,
        place: &str,
        format: Option<Format>,
    ) -> Result<Loaded, VariantError> {
        let (mut name, mut description) = (None, None);
        for switch in switches.map(str::trim) {
            let layer = Settings::from_switch(switch, format)?;
            if layer.name.is_set() {
                name = Some(checked_name(&layer.name.value, &layer.name.origin.place)?);
            } else if layer.description.is_set() {
                description = Some(layer.description.value);
            } else {
                self.name = format!("{}+{switch}", self.name);
                self.description.clear();
                self.settings.overlay(layer);
            }
        }
        // A name or a description is that of the whole, wherever it stands among the switches.
        self.name = name.map_or_else(|| checked_name(&self.name, place), Ok)?;
        self.description = description.unwrap_or(self.description);
        Ok(self)
    }
}

pub struct Loader<'a> {
    /// `None` where only built-in variants can be named.
    files: Option<(ReadFile<'a>, ReadSection)>,
    open_files: Vec<PathBuf>,
}

impl<'a> Loader<'a> {
    pub fn new(read: ReadFile<'a>, read_section: ReadSection) -> Self {
        Loader { files: Some((read, read_section)), open_files: Vec::new() }
    }

    pub fn builtins_only() -> Self {
        Loader { files: None, open_files: Vec::new() }
    }

    /// Loads `reference`, which was written at `place` in `format`, if that is stated.
    pub fn reference(
        &mut self,
        reference: &str,
        place: &str,
        format: Option<Format>,
    ) -> Result<Loaded, VariantError> {
        // A folder's name may hold a plus sign.
        let lower = reference.to_ascii_lowercase();
        let path_end = lower.find(".toml").or(lower.find(".ini:")).unwrap_or(0);
        let base_end = reference[path_end..].find('+').map_or(reference.len(), |at| path_end + at);
        let (base, switches) = reference.split_at(base_end);
        self.base(base.trim(), place)?.switched(switches.split('+').skip(1), place, format)
    }

    fn builtin(&mut self, (name, text): (&'static str, &str)) -> Result<Loaded, VariantError> {
        let mut loaded = self.text(&format!("built-in {name}"), name, text)?;
        loaded.ancestors.insert(0, name);
        Ok(loaded)
    }

    fn base(&mut self, base: &str, place: &str) -> Result<Loaded, VariantError> {
        let builtins = symchess_data::VARIANTS;
        if let Some(&builtin) = builtins.iter().find(|(name, _)| name.eq_ignore_ascii_case(base)) {
            return self.builtin(builtin);
        }
        let ini_end = format!("{}:", base.to_ascii_lowercase()).rfind(".ini:").map(|at| at + ".ini".len());
        let (base, section) = base.split_at(ini_end.unwrap_or(base.len()));
        let folder = self.open_files.last().and_then(|file| file.parent()).unwrap_or(Path::new(""));
        let path: PathBuf = folder.join(base.trim_start_matches("./")).components().collect();
        let label = path.display().to_string();
        if self.open_files.contains(&path) {
            let chain: Vec<String> = self.open_files.iter().map(|file| file.display().to_string()).collect();
            let cause = format!("the parents form a cycle: {} -> {label}", chain.join(" -> "));
            return Err(VariantError::new(place, cause));
        }
        if self.open_files.len() >= DEEPEST_ANCESTRY {
            let cause = format!("the parents form a cycle, or are more than {DEEPEST_ANCESTRY} deep");
            return Err(VariantError::new(place, cause));
        }
        let files = self.files.ok_or_else(|| io::Error::other("only built-in variants can be named here"));
        let (text, read_section) =
            match files.and_then(|(read, read_section)| Ok((read(&path)?, read_section))) {
                Ok(found) => found,
                Err(error) if base.contains(['.', '/', '\\']) => {
                    return Err(VariantError::new(
                        place,
                        format!("cannot read the variant file {label}: {error}"),
                    ));
                }
                // A file comes before another program's name for a built-in variant.
                Err(_) => {
                    let near =
                        builtins.iter().map(|builtin| builtin.0).filter(|_| !names::is_known_elsewhere(base));
                    let hint = || match names::out_of_reach(base) {
                        Some(need) => format!(": that game needs {need}, which symchess does not support"),
                        None => suggest(base, near),
                    };
                    let unknown =
                        || VariantError::new(place, format!("unknown variant {}{}", quote(base), hint()));
                    return self.builtin(names::builtin(base).ok_or_else(unknown)?);
                }
            };
        if ini_end.is_some() {
            return read_section(&label, &text, section.trim_start_matches(':').trim());
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.open_files.push(path);
        let loaded = self.text(&label, &stem, &text);
        self.open_files.pop();
        loaded
    }

    pub fn text(&mut self, label: &str, default_name: &str, text: &str) -> Result<Loaded, VariantError> {
        self.placed_text(label, default_name, text, &|line| format!("{label}, line {line}"))
    }

    /// `place` names each line of `text` in messages.
    pub fn placed_text(
        &mut self,
        label: &str,
        default_name: &str,
        text: &str,
        place: &dyn Fn(usize) -> String,
    ) -> Result<Loaded, VariantError> {
        if text.len() > LARGEST_FILE {
            return Err(VariantError::new(label, "a variant file may hold at most 64 KiB"));
        }
        let layer = Settings::from_file(text, place)?;
        let (ancestors, mut settings) = if layer.parent.is_set() {
            let parent = self.reference(&layer.parent.value, &layer.parent.origin.place, layer.format)?;
            (parent.ancestors, parent.settings)
        } else {
            check_stands_alone(&layer, label)?;
            (Vec::new(), Settings::defaults(layer.format))
        };
        let name = if layer.name.is_set() {
            checked_name(&layer.name.value, &layer.name.origin.place)?
        } else {
            checked_name(default_name, label)?
        };
        let description = layer.description.value.clone();
        settings.overlay(layer);
        Ok(Loaded { name, description, ancestors, settings })
    }
}

fn check_stands_alone(layer: &Settings, label: &str) -> Result<(), VariantError> {
    let required = [
        ("board.files", layer.files.is_set()),
        ("board.ranks", layer.ranks.is_set()),
        ("start", layer.start.is_set()),
        ("promotion.pieces", layer.promotion_pieces.is_set()),
    ];
    let mut missing: Vec<&str> = required.into_iter().filter(|key| !key.1).map(|key| key.0).collect();
    if missing.is_empty() {
        return Ok(());
    }
    if layer.pieces.is_empty() {
        missing.push("pieces");
    }
    let cause = format!("the file names no parent, so it must set {}", missing.join(", "));
    Err(VariantError::new(&format!("{label}, line 1"), cause))
}

fn checked_name(name: &str, place: &str) -> Result<String, VariantError> {
    let name = name.trim();
    if name.is_empty() || name.len() > LONGEST_NAME || name.contains(char::is_control) {
        let cause = format!("a name, with its switches, is one line of 1 to {LONGEST_NAME} bytes");
        return Err(VariantError::new(place, cause));
    }
    Ok(name.into())
}
