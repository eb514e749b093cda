//! The files that `tune`, `train` and `values` put beside their output. They are named after its stem, so
//! `w.toml` and `w.csv` would share them. Each says whose it is, and another's are refused.

use std::path::{Path, PathBuf};

use super::companions::{is_our_table, refuse_foreign};
use super::guard::Inputs;
use super::input::read_settings;
use super::lock::Lock;
use super::output::{Output, write_file};
use super::owners::{Owner, SIDE_MARK};
use super::{ODDS_RUNS, PAGE, TRAINING_SETTINGS, TUNING_SETTINGS, WORK_OWNER};
use crate::error::{Result, bail, ensure};
use crate::seed::hash_text;

const WORK: &str = "work";

pub const LOSS_COLUMNS: &str = "epoch training_loss validation_loss";
pub const PHASE_COLUMNS: &str =
    "variant method phase piece value low high note knights knights_low knights_high";
pub const ODDS_COLUMNS: &str = "variant imbalance wins draws losses score score_low score_high";

/// A job that has side files.
pub struct Kind {
    command: &'static str,
    /// The endings of its page and its work folder.
    page: &'static str,
    work: &'static str,
    /// The ending and the columns of each further table.
    tables: &'static [(&'static str, &'static str)],
    /// What its work folder holds from the start.
    first_work: &'static [&'static str],
}

pub static TUNE: Kind = Kind {
    command: "tune",
    page: PAGE,
    work: WORK,
    tables: &[("loss.csv", LOSS_COLUMNS)],
    first_work: &[TUNING_SETTINGS],
};
pub static VALUES: Kind = Kind {
    command: "values",
    page: PAGE,
    work: WORK,
    tables: &[("phases.csv", PHASE_COLUMNS), ("odds.csv", ODDS_COLUMNS)],
    first_work: &[ODDS_RUNS, "odds", "pilot"],
};
/// Its endings are its own, because `v.safetensors` is so often made beside a `v.toml`.
pub static TRAIN: Kind = Kind {
    command: "train",
    page: "train.html",
    work: "train.work",
    tables: &[("train.loss.csv", LOSS_COLUMNS)],
    first_work: &[TRAINING_SETTINGS],
};
static KINDS: [&Kind; 3] = [&TUNE, &TRAIN, &VALUES];

impl Kind {
    pub fn has_begun(&self, folder: &Path) -> bool {
        self.first_work.iter().any(|name| folder.join(name).exists())
    }

    /// What marks a side file as that of `out`. The name is hashed so that it needs no escaping.
    fn mark(&self, out: &Path) -> String {
        let name = out.file_name().unwrap_or_default();
        format!("{SIDE_MARK}{} {}", self.command, hash_text(name.as_encoded_bytes()))
    }

    /// Whether `text` has a mark of this job, for any output.
    fn has_marked(&self, text: &str) -> bool {
        text.contains(&format!("{SIDE_MARK}{} ", self.command))
    }

    /// Fails if `is_of` holds for another job.
    fn refuse_others(&self, side: &Path, is_of: impl Fn(&Kind) -> bool) -> Result<()> {
        let other = KINDS.iter().find(|other| other.command != self.command && is_of(other));
        other.map_or(Ok(()), |other| other.refuse(side))
    }

    fn refuse(&self, side: &Path) -> Result<()> {
        bail!(Conflict, "{} belongs to an earlier `{}`; choose another name", side.display(), self.command)
    }

    /// Whether `side`, whose mark would be in the file `marked`, has one. It fails if that is another output's.
    fn check_mark(&self, side: &Path, marked: &Path, out: &Path) -> Result<bool> {
        let text = if marked.is_file() { read_settings(marked).unwrap_or_default() } else { String::new() };
        self.refuse_others(side, |other| other.has_marked(&text))?;
        ensure!(
            !self.has_marked(&text) || text.contains(&self.mark(out)),
            Conflict,
            "{} belongs to another output, whose name differs from {} only in its ending; choose another name",
            side.display(),
            out.display()
        );
        Ok(self.has_marked(&text))
    }

    /// Such as `--out v.phases.csv` after `--out v.csv`.
    fn has_as_side_file(&self, path: &Path) -> bool {
        let (name, endings) = (path.to_string_lossy(), self.tables.iter().map(|table| table.0));
        let mut stems =
            endings.chain([self.page]).filter_map(|ending| name.strip_suffix(&format!(".{ending}")));
        stems.any(|stem| {
            read_settings(Path::new(&format!("{stem}.{}", self.page)))
                .is_ok_and(|page| self.has_marked(&page))
        })
    }
}

/// A job's output and the files beside it, all open.
pub struct SideFiles {
    kind: &'static Kind,
    pub out: Output,
    pub page: Output,
    pub tables: Vec<Output>,
}

impl SideFiles {
    /// Fails, before any work, unless `out` and the files beside it are free to write.
    pub fn claim(kind: &'static Kind, out: &Path, inputs: &Inputs) -> Result<SideFiles> {
        KINDS.iter().find(|other| other.has_as_side_file(out)).map_or(Ok(()), |other| other.refuse(out))?;
        let output = Output::open(out, inputs)?;
        let open = |ending| Output::open_for(Some(Owner::Fit), &out.with_extension(ending), inputs);
        let (page, tables) = (open(kind.page)?, kind.tables.iter().map(|table| open(table.0)));
        let side = SideFiles { kind, out: output, page, tables: tables.collect::<Result<_>>()? };

        let is_marked = kind.check_mark(side.page.path(), side.page.path(), out)?;
        let mut was_here = kind.has_begun(&out.with_extension(kind.work));
        for (table, (_, columns)) in side.tables.iter().zip(kind.tables) {
            // Such as `n.train.loss.csv`, for `tune --out n.train.toml`.
            kind.refuse_others(table.path(), |other| other.has_as_side_file(table.path()))?;
            match (is_marked || was_here || out.exists()) && is_our_table(table.path(), columns) {
                true => was_here = true,
                false => refuse_foreign(table.path(), kind.command)?,
            }
        }
        // A page without a mark is ours only beside the rest of what the job leaves.
        if !(is_marked || (was_here && out.exists())) {
            refuse_foreign(side.page.path(), kind.command)?;
        }
        Ok(side)
    }

    /// What the page must hold.
    pub fn mark(&self) -> String {
        self.kind.mark(self.out.path())
    }

    /// The work folder, marked as ours. One that the user chose may serve any output of this command.
    pub fn work_folder(&self, chosen: Option<&Path>) -> Result<PathBuf> {
        let (kind, out) = (self.kind, self.out.path());
        let folder = chosen.map_or_else(|| out.with_extension(kind.work), Into::into);
        ensure!(folder != out, Settings, "{} cannot be the work folder too", folder.display());
        kind.refuse_others(&folder, |other| other.has_begun(&folder))?;
        let owner = folder.join(WORK_OWNER);
        if chosen.is_none() && !kind.check_mark(&folder, &owner, out)? {
            refuse_foreign(&owner, kind.command)?;
            let _lock = Lock::take(&folder)?;
            write_file(&owner, self.mark() + "\n")?;
        }
        Ok(folder)
    }
}
