//! Following a variant reference through its parents and switches.

use std::io;
use std::path::{Path, PathBuf};

use super::VariantError;
use super::settings::Settings;
use crate::text::{quote, suggest};

const DEEPEST_ANCESTRY: usize = 16;
const LARGEST_FILE: usize = 64 * 1024;
const LONGEST_NAME: usize = 400;

pub type ReadFile<'a> = &'a dyn Fn(&Path) -> io::Result<String>;

/// A variant's settings with every layer applied.
pub struct Loaded {
    pub name: String,
    pub description: String,
    /// The built-in variants that it descends from, nearest first.
    pub ancestors: Vec<&'static str>,
    pub settings: Settings,
}

pub struct Loader<'a> {
    read: ReadFile<'a>,
    open_files: Vec<PathBuf>,
}

impl<'a> Loader<'a> {
    pub fn new(read: ReadFile<'a>) -> Self {
        Loader { read, open_files: Vec::new() }
    }

    /// Loads `reference`, which was written at `place`.
    pub fn reference(&mut self, reference: &str, place: &str) -> Result<Loaded, VariantError> {
        // A folder's name may hold a plus sign.
        let path_end = reference.to_ascii_lowercase().find(".toml").unwrap_or(0);
        let base_end = reference[path_end..].find('+').map_or(reference.len(), |at| path_end + at);
        let (base, switches) = reference.split_at(base_end);
        let mut loaded = self.base(base.trim(), place)?;
        for switch in switches.split('+').skip(1).map(str::trim) {
            let mut layer = Settings::from_switch(switch)?;
            loaded.name = match layer.take("name") {
                Some((name, place)) => checked_name(name, &place)?,
                None => checked_name(format!("{}+{switch}", loaded.name), place)?,
            };
            loaded.description = layer.take("description").unwrap_or_default().0;
            loaded.settings.overlay(layer);
        }
        Ok(loaded)
    }

    fn base(&mut self, base: &str, place: &str) -> Result<Loaded, VariantError> {
        let builtins = symchess_data::VARIANTS;
        if let Some(&(name, text)) = builtins.iter().find(|(name, _)| name.eq_ignore_ascii_case(base)) {
            let mut loaded = self.text(&format!("built-in {name}"), name, text)?;
            loaded.ancestors.insert(0, name);
            return Ok(loaded);
        }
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
        let text = (self.read)(&path).map_err(|error| {
            let cause = if base.contains(['.', '/', '\\']) {
                format!("cannot read the variant file {label}: {error}")
            } else {
                format!("unknown variant {}{}", quote(base), suggest(base, builtins.iter().map(|v| v.0)))
            };
            VariantError::new(place, cause)
        })?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.open_files.push(path);
        let loaded = self.text(&label, &stem, &text);
        self.open_files.pop();
        loaded
    }

    pub fn text(&mut self, label: &str, default_name: &str, text: &str) -> Result<Loaded, VariantError> {
        if text.len() > LARGEST_FILE {
            return Err(VariantError::new(label, "a variant file may hold at most 64 KiB"));
        }
        let mut layer = Settings::from_file(label, text)?;
        let (name, name_place) = layer.take("name").unwrap_or_else(|| (default_name.into(), label.into()));
        let description = layer.take("description").unwrap_or_default().0;
        let (ancestors, mut settings) = match layer.take("parent") {
            Some((parent, place)) => self.reference(&parent, &place).map(|p| (p.ancestors, p.settings))?,
            None => {
                check_stands_alone(&layer, label)?;
                (Vec::new(), Settings::defaults())
            }
        };
        settings.overlay(layer);
        Ok(Loaded { name: checked_name(name, &name_place)?, description, ancestors, settings })
    }
}

fn check_stands_alone(layer: &Settings, label: &str) -> Result<(), VariantError> {
    let required = ["board.files", "board.ranks", "start", "promotion.pieces"];
    let mut missing: Vec<&str> = required.into_iter().filter(|key| !layer.has(key)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    if layer.piece_letters().is_empty() {
        missing.push("pieces");
    }
    let cause = format!("the file names no parent, so it must set {}", missing.join(", "));
    Err(VariantError::new(&format!("{label}, line 1"), cause))
}

fn checked_name(name: String, place: &str) -> Result<String, VariantError> {
    let name = name.trim();
    if name.is_empty() || name.len() > LONGEST_NAME || name.contains(char::is_control) {
        let cause = format!("a name, with its switches, is one line of 1 to {LONGEST_NAME} bytes");
        return Err(VariantError::new(place, cause));
    }
    Ok(name.into())
}
