//! The files that `tune`, `train` and `values` put beside their output. They are named after its stem, so
//! `w.toml` and `w.csv` would share them. Each says whose it is, and another's are refused.

use std::fs;
use std::path::{Path, PathBuf};

use super::guard::Inputs;
use super::output::{check_writable, create_folder, folder_of, write_file};
use super::{PAGE, input};
use crate::error::{At, Result, bail, ensure};
use crate::seed::hash_text;

/// In a work folder.
const OWNER_FILE: &str = "owner.txt";
const MARK: &str = "symchess side file, format 1, of ";
const WORK: &str = "work";
/// What a work folder was begun with.
pub const TUNING_SETTINGS: &str = "settings.txt";
pub const TRAINING_SETTINGS: &str = "training.txt";

/// A job that has side files.
pub struct Kind {
    pub command: &'static str,
    /// The endings of its page, its work folder and its further tables.
    page: &'static str,
    work: &'static str,
    tables: &'static [&'static str],
    /// What its work folder holds from the start, and what its page's title starts with. Side files
    /// of the first release have no mark, and only these tell whose they are.
    first_work: &'static [&'static str],
    title: &'static str,
}

pub static TUNE: Kind = Kind {
    command: "tune",
    page: PAGE,
    work: WORK,
    tables: &["loss.csv"],
    first_work: &[TUNING_SETTINGS],
    title: "<title>Weights for",
};
pub static VALUES: Kind = Kind {
    command: "values",
    page: PAGE,
    work: WORK,
    tables: &["phases.csv", "odds.csv"],
    first_work: &["odds", "pilot"],
    title: "<title>Piece values in",
};
/// Its endings are its own, because `v.safetensors` is so often made beside a `v.toml`.
pub static TRAIN: Kind = Kind {
    command: "train",
    page: "train.html",
    work: "train.work",
    tables: &["train.loss.csv"],
    first_work: &[TRAINING_SETTINGS],
    title: "<title>A network for",
};
static KINDS: [&Kind; 3] = [&TUNE, &TRAIN, &VALUES];

pub struct SideFiles {
    kind: &'static Kind,
    out: PathBuf,
    pub page: PathBuf,
    pub tables: Vec<PathBuf>,
}

impl SideFiles {
    /// Fails, before any work, unless `out` and the files beside it are free to write.
    pub fn claim(kind: &'static Kind, out: &Path, inputs: &Inputs) -> Result<SideFiles> {
        let tables = kind.tables.iter().map(|ending| out.with_extension(ending)).collect();
        let side = SideFiles { kind, out: out.into(), page: out.with_extension(kind.page), tables };
        [&side.out, &side.page]
            .into_iter()
            .chain(&side.tables)
            .try_for_each(|path| inputs.check_output(path))?;
        for other in KINDS {
            ensure!(
                !side.is_side_file_of_another(other),
                Conflict,
                "{} belongs to an earlier `{}`; choose another name",
                out.display(),
                other.command
            );
        }
        if let Ok(page) = input::read_settings(&side.page) {
            side.check_owner(&side.page, &page, inputs, |kind| page.contains(kind.title))?;
        }
        // An earlier job of ours left its page, or at least its output.
        let has_page = input::read_settings(&side.page).is_ok_and(|page| page.contains(kind.title));
        let unclaimed = side.tables.iter().filter(|_| !out.exists()).chain([&side.page]);
        if let Some(file) = unclaimed.filter(|_| !has_page).find(|file| file.is_file()) {
            bail!(
                Conflict,
                "{} is not from an earlier `{}`; choose another name",
                file.display(),
                kind.command
            );
        }
        check_writable(out)?;
        Ok(side)
    }

    /// Such as `--out v.phases.csv` after `--out v.csv`.
    fn is_side_file_of_another(&self, other: &Kind) -> bool {
        let name = self.out.to_string_lossy();
        other
            .tables
            .iter()
            .chain([&other.page])
            .filter_map(|ending| name.strip_suffix(&format!(".{ending}")))
            .any(|stem| {
                input::read_settings(Path::new(&format!("{stem}.{}", other.page)))
                    .is_ok_and(|page| page.contains(other.title))
            })
    }

    /// What marks a side file as this output's. The name is hashed so that it needs no escaping.
    pub fn mark(&self) -> String {
        let name = self.out.file_name().unwrap_or_default();
        format!("{MARK}{} {}", self.kind.command, hash_text(name.as_encoded_bytes()))
    }

    /// The work folder, marked as ours. One that the user chose may serve any output of this command.
    pub fn work_folder(&self, chosen: Option<&Path>, inputs: &Inputs) -> Result<PathBuf> {
        let folder = chosen.map_or_else(|| self.out.with_extension(self.kind.work), Into::into);
        ensure!(folder != self.out, Settings, "{} cannot be the work folder too", folder.display());
        let was_begun_by = |kind: &Kind| kind.first_work.iter().any(|name| folder.join(name).exists());
        if chosen.is_some() {
            self.check_kind(&folder, was_begun_by)?;
        } else {
            let path = folder.join(OWNER_FILE);
            if folder.exists() {
                let text = input::read_settings(&path).unwrap_or_default();
                self.check_owner(&folder, &text, inputs, was_begun_by)?;
            }
            create_folder(&folder).at(|| format!("cannot make the work folder {}", folder.display()))?;
            write_file(&path, self.mark() + "\n")?;
        }
        Ok(folder)
    }

    fn check_kind(&self, side: &Path, is_of: impl Fn(&Kind) -> bool) -> Result<()> {
        if let Some(other) = KINDS.iter().find(|other| other.command != self.kind.command && is_of(other)) {
            bail!(
                Conflict,
                "{} belongs to an earlier `{}`; choose another name",
                side.display(),
                other.command
            );
        }
        Ok(())
    }

    /// `text` holds the mark of the side file `side`, if it has one.
    fn check_owner(
        &self,
        side: &Path,
        text: &str,
        inputs: &Inputs,
        is_of: impl Fn(&Kind) -> bool,
    ) -> Result<()> {
        self.check_kind(side, is_of)?;
        let namesake = || {
            let files = fs::read_dir(folder_of(&self.out)).ok()?.flatten().map(|entry| entry.path());
            files.filter(|file| file.is_file() && !inputs.holds(file)).find(|file| {
                file.file_stem() == self.out.file_stem() && file.file_name() != self.out.file_name()
            })
        };
        let is_ours = if text.contains(MARK) {
            text.contains(&self.mark())
        } else {
            self.out.exists() || namesake().is_none()
        };
        ensure!(
            is_ours,
            Conflict,
            "{} belongs to {}, whose name differs from {} only in its ending; choose another name",
            side.display(),
            namesake().map_or("another output".into(), |file| file.display().to_string()),
            self.out.display()
        );
        Ok(())
    }
}
