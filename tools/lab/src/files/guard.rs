//! Keeping a job from writing over what it was given.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use super::output::{PARTIAL, folder_of, replaced_file};
use super::{GAMES, MANIFEST, POSITIONS, input, weights};
use crate::context::Context;
use crate::error::{Result, bail, ensure};

/// Loads a job's inputs and remembers their files, so that no output replaces one.
#[derive(Default)]
pub struct Inputs {
    files: Vec<PathBuf>,
    variant_files: Vec<(PathBuf, String)>,
}

/// By identity, so that no link or other spelling hides it. Opening a pipe to ask would block.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.is_file() && b.is_file() && same_file::is_same_file(a, b).unwrap_or(false)
}

impl Inputs {
    /// A built-in variant or a variant file, with any switches.
    pub fn variant(&mut self, reference: &str, context: &Context) -> Result<Variant> {
        let read = RefCell::new(Vec::new());
        let opened = |path: &Path, text: &str| read.borrow_mut().push((path.into(), text.into()));
        let variant = input::variant(reference, opened, context);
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

    /// The weights that `choice` names: a file, `default`, `network`, `linear`, `untuned` or `material`.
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

    pub(crate) fn holds(&self, path: &Path) -> bool {
        self.files.iter().any(|input| is_same_file(input, path))
    }

    /// Fails if writing to `path` would destroy an input, or the games or settings of any run.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        let Some(target) = replaced_file(path) else { return Ok(()) };
        let (shown, draft) = (path.display(), target.with_added_extension(PARTIAL));
        let is_written = |file: &Path| is_same_file(file, &target) || is_same_file(file, &draft);
        if let Some(input) = self.files.iter().find(|input| is_written(input)) {
            bail!(
                Settings,
                "writing {shown} would destroy the input {}; choose another name",
                input.display()
            );
        }
        for run in [folder_of(path), folder_of(&target)].into_iter().filter(|f| f.join(MANIFEST).exists()) {
            ensure!(
                ![MANIFEST, GAMES].iter().any(|name| is_written(&run.join(name))),
                Settings,
                "writing {shown} would destroy the run in {}; choose another name",
                run.display()
            );
        }
        let folder = folder_of(&target).canonicalize().unwrap_or_default();
        ensure!(
            !(folder.ends_with(POSITIONS) && folder.with_file_name(MANIFEST).exists()),
            Settings,
            "writing {shown} would destroy the dataset there, whose readers take every file for positions"
        );
        Ok(())
    }
}
