//! Keeping a job from writing over what it was given.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use super::owners::Owner;
use super::paths::is_same_file;
use super::records::harmed_by;
use super::variant_spec::VariantSpec;
use super::{GAMES, MANIFEST, input, weights};
use crate::context::Context;
use crate::error::{Result, bail};

/// Loads a job's inputs and remembers their files, so that no output replaces one.
#[derive(Default)]
pub struct Inputs {
    files: Vec<PathBuf>,
    variant_files: Vec<(PathBuf, String)>,
}

impl Inputs {
    /// A built-in variant or a variant file, with any switches.
    pub fn variant(&mut self, spec: impl Into<VariantSpec>, context: &Context) -> Result<Variant> {
        let read = RefCell::new(Vec::new());
        let opened = |path: &Path, text: &str| read.borrow_mut().push((path.into(), text.into()));
        let variant = input::variant(&spec.into(), opened, context);
        for (path, text) in read.into_inner() {
            self.add(PathBuf::as_path(&path));
            self.variant_files.push((path, text));
        }
        variant
    }

    /// The variant files that were read, each with its text.
    pub fn variant_files(&self) -> &[(PathBuf, String)] {
        &self.variant_files
    }

    /// The weights that `choice` names: a file, `default`, `network`, `general`, `linear`, `untuned` or `material`.
    pub fn weights(&mut self, variant: &Variant, choice: &str) -> Result<Weights> {
        if !weights::is_named(choice) {
            self.add(Path::new(choice));
        }
        weights::load(variant, choice)
    }

    /// Remembers a file that was read elsewhere.
    pub fn add(&mut self, file: &Path) {
        self.files.push(file.into());
    }

    pub(crate) fn add_runs(&mut self, folders: &[PathBuf]) {
        self.files.extend(folders.iter().flat_map(|folder| [folder.join(MANIFEST), folder.join(GAMES)]));
    }

    /// Fails if writing to `path`, which leads to `target`, would destroy an input or any job's records,
    /// or results that are not those of `writer`.
    pub(super) fn check_output(&self, path: &Path, target: &Path, writer: Option<Owner>) -> Result<()> {
        let input = self.files.iter().find(|input| is_same_file(input, target));
        let input = input.map(|input| format!("the input {}", input.display()));
        let results =
            |file| Owner::of(file).filter(|&owner| Some(owner) != writer).map(|owner| owner.results().into());
        let stored = || {
            harmed_by(path)
                .or_else(|| harmed_by(target))
                .or_else(|| results(path))
                .or_else(|| results(target))
        };
        if let Some(harmed) = input.or_else(stored) {
            bail!(Settings, "writing {} would destroy {harmed}; choose another name", path.display());
        }
        Ok(())
    }
}
