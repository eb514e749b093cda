//! Reading PGN files into a run folder.

use std::path::{Path, PathBuf};

use symchess_core::pgn::{self, PgnGame};
use symchess_core::{GameResult, Status, Variant};

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::{At, Result, bail, ensure};
use crate::files::cells::one_line;
use crate::files::guard::Inputs;
use crate::files::input;
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::store::Key;
use crate::store::journal::Journal;
use crate::store::record::{Record, Termination};

/// After this many, bad games are only counted.
const MOST_COMPLAINTS: usize = 1000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    pub files: Vec<PathBuf>,
    /// A name or a file, with any switches.
    pub variant: String,
    /// The run folder.
    pub out: PathBuf,
    /// Fail, and import nothing, if any game is bad.
    pub strict: bool,
}

impl Settings {
    /// Not strict.
    pub fn new(files: Vec<PathBuf>, variant: &str, out: impl Into<PathBuf>) -> Settings {
        Settings { files, variant: variant.into(), out: out.into(), strict: false }
    }
}

/// Imports the games, or continues to.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    let variant = Inputs::default().variant(&settings.variant, context)?;
    // The first pass only checks, so that a failed import leaves no folder behind.
    let (mut good, mut bad, mut files) = (0, 0, Vec::new());
    for path in &settings.files {
        let mut content = xxhash_rust::xxh3::Xxh3::new();
        for game in games(&variant, path)? {
            context.check()?;
            match game {
                Ok(game) => {
                    good += 1;
                    content.update(
                        format!("{:?} {} {}", game.tags, game.game.position().key(), game.result).as_bytes(),
                    );
                }
                Err(error) => {
                    bad += 1;
                    if bad <= MOST_COMPLAINTS {
                        context.note(format!("{}, {error}", path.display()));
                    }
                }
            }
        }
        files.push(format!("{} {:016x}", file_name(path), content.digest()));
    }
    ensure!(bad == 0 || !settings.strict, Data, "{bad} bad games, so with --strict nothing is imported");
    if good == 0 {
        let names: Vec<_> = settings.files.iter().map(|path| path.to_string_lossy()).collect();
        bail!(Data, "there is no game of {} in {}", variant.name(), names.join(", "));
    }

    let manifest =
        Manifest::new(Job::Import { files }, vec![VariantEntry::unplayed(&variant)], vec![0], good, 0);
    let mut journal = Journal::open(&settings.out, manifest, context)?;
    let mut numbers = 1..=good;
    for path in &settings.files {
        for (game, number) in
            games(&variant, path)?.flatten().zip(numbers.by_ref()).take_while(|_| !context.is_cancelled())
        {
            if journal.done.binary_search(&Key { number, arm: 0 }).is_err() {
                journal.append(&record(path, game).into_row(&journal.run.arms[0], number))?;
            }
        }
    }
    if bad > 0 {
        context.warn(format!("{bad} bad games were left out"));
    }
    context.install(|| conclude(journal.close(u32::MAX, context)?, context))
}

fn games(variant: &Variant, path: &Path) -> Result<pgn::Reader<input::Text>> {
    let is_pipe = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    ensure!(!is_pipe, Data, "{} is read twice, so it must be a file, not a pipe", path.display());
    Ok(pgn::Reader::new(variant, input::open_text(path).at(|| input::cannot_read(path))?))
}

fn file_name(path: &Path) -> String {
    one_line(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn record(path: &Path, read: PgnGame) -> Record {
    let (status, by_rules) = (read.game.status(), read.game.result());
    // Mate speaks for itself, but a game without a result is never made a draw.
    let result = if read.result == GameResult::Unknown && status == Status::Checkmate {
        by_rules
    } else {
        read.result
    };
    let termination = match read.tag("Termination").unwrap_or("").to_lowercase().as_str() {
        _ if status != Status::Ongoing && result == by_rules => Termination::Rules(status),
        "time forfeit" => Termination::Time,
        "adjudication" => Termination::Adjudication,
        "rules infraction" | "illegal move" => Termination::IllegalMove,
        _ => Termination::Unknown,
    };
    Record {
        players: ["White", "Black"].map(|side| one_line(read.tag(side).unwrap_or("?"))),
        note: format!("{}, line {}", file_name(path), read.line),
        game: read.game,
        infos: Vec::new(),
        result,
        termination,
    }
}
