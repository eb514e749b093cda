//! `symchess import`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use symchess_core::pgn::{self, PgnGame};
use symchess_core::{GameResult, Status, Variant};

use super::args::VariantArg;
use crate::output::{note, one_line};
use crate::run::Key;
use crate::run::manifest::{Job, Manifest, VariantEntry};
use crate::run::record::{Record, Termination};
use crate::run::store::Store;
use crate::{input, interrupt};

/// After this many, bad games are only counted.
const MOST_COMPLAINTS: usize = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// PGN files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: VariantArg,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fail, and import nothing, if any game is bad
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<()> {
    let variant = input::variant(&args.variant.variant)?;
    // The first pass only checks, so that a failed import leaves no folder behind.
    let (mut good, mut bad, mut files) = (0, 0, Vec::new());
    for path in &args.files {
        let mut content = xxhash_rust::xxh3::Xxh3::new();
        for game in games(&variant, path)? {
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
                        note!("{}, {error}", path.display());
                    }
                }
            }
        }
        files.push(format!("{} {:016x}", file_name(path), content.digest()));
    }
    ensure!(bad == 0 || !args.strict, "{bad} bad games, so with --strict nothing is imported");
    if good == 0 {
        let names: Vec<_> = args.files.iter().map(|path| path.to_string_lossy()).collect();
        bail!("there is no game of {} in {}", variant.name(), names.join(", "));
    }

    let manifest =
        Manifest::new(Job::Import { files }, vec![VariantEntry::unplayed(&variant)], vec![0], good, 0);
    let mut store = Store::open(&args.out, manifest)?;
    interrupt::catch();
    let mut numbers = 1..=good;
    for path in &args.files {
        for (game, number) in
            games(&variant, path)?.flatten().zip(numbers.by_ref()).take_while(|_| !interrupt::requested())
        {
            if store.done.binary_search(&Key { number, arm: 0 }).is_err() {
                store.append(&record(path, game).into_row(&store.run.arms[0], number))?;
            }
        }
    }
    if bad > 0 {
        note!("warning: {bad} bad games were left out");
    }
    super::conclude(store.close(u32::MAX)?).map(drop)
}

fn games(variant: &Variant, path: &Path) -> Result<pgn::Reader<input::Text>> {
    let is_pipe = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
    ensure!(!is_pipe, "{} is read twice, so it must be a file, not a pipe", path.display());
    Ok(pgn::Reader::new(variant, input::open_text(path).with_context(|| input::cannot_read(path))?))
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
        thoughts: Vec::new(),
        result,
        termination,
    }
}
