//! Reading PGN files into a run folder.

use std::path::{Path, PathBuf};

use symchess_core::pgn::PgnGame;
use symchess_core::{GameResult, Status, Variant};
use xxhash_rust::xxh3::Xxh3;

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::{ErrorKind, Result, bail, ensure};
use crate::files::cells::one_line;
use crate::files::guard::Inputs;
use crate::files::input::{self, Purpose, Reading};
use crate::files::variant_spec::VariantSpec;
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::store::Key;
use crate::store::journal::Journal;
use crate::store::record::{Record, Termination};

/// After this many, bad games are only counted.
const MAX_COMPLAINTS: usize = 1000;
/// Marks the hashes of [`add_to_hash`] in `run.json`.
const HASH_VERSION: &str = "v2:";

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// PGN files
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A built-in name, a TOML file or FILE.ini:NAME, with any +key=value switches [default: what the tags say, or chess]
    #[arg(long, value_name = "V")]
    pub variant: Option<VariantSpec>,
    /// The encoding of the PGN, such as windows-1252 [default: UTF-8, or what a BOM says]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Fail, and import nothing, if any game is bad
    #[arg(long)]
    pub strict: bool,
}

/// Imports the games, or continues to.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    ensure!(!settings.files.is_empty(), Settings, "no file is given");
    let variant = Inputs::default().variant(settings.variant.clone().unwrap_or("chess".into()), context)?;
    let reading = Reading {
        variant: &variant,
        follows_tags: settings.variant.is_none(),
        encoding: input::encoding(settings.encoding.as_deref())?,
        purpose: Purpose::Games,
    };
    // The first pass only checks, so that a failed import leaves no folder behind.
    let (mut good, mut bad, mut files) = (0, 0, Vec::new());
    let mut first = None::<(Variant, String)>;
    for path in &settings.files {
        let is_pipe = path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir());
        ensure!(!is_pipe, Data, "{} is read twice, so it must be a file, not a pipe", path.display());
        let mut hash = Xxh3::new();
        input::for_each_pgn(reading, path, context, |game| {
            match game {
                Ok(game) => {
                    check_one_variant(&mut first, path, &game)?;
                    good += 1;
                    add_to_hash(&mut hash, &game);
                }
                Err(error) => {
                    bad += 1;
                    if bad <= MAX_COMPLAINTS {
                        context.note(format!("{}, {error}", path.display()));
                    }
                }
            }
            context.check()
        })?;
        files.push(format!("{} {HASH_VERSION}{:016x}", file_name(path), hash.digest()));
    }
    ensure!(bad == 0 || !settings.strict, Data, "{bad} bad games, so with --strict nothing is imported");
    let Some((variant, _)) = first else {
        let names: Vec<_> = settings.files.iter().map(|path| path.to_string_lossy()).collect();
        ensure!(
            bad == 0,
            Data,
            "there is no good game in {}; if no tag names the variant, give --variant",
            names.join(", ")
        );
        bail!(
            Data,
            "there is no game of {} in {}; for another variant, give --variant",
            reading.variant.name(),
            names.join(", ")
        );
    };

    let manifest =
        Manifest::new(Job::Import { files }, vec![VariantEntry::unplayed(&variant)], vec![0], good, 0);
    let mut journal = Journal::open(&settings.out, manifest, context)?;
    let imported = for_each_record(settings, reading, context, |number, record| {
        // A file that has grown since it was checked gives only the games that were counted.
        if number > good || journal.done.binary_search(&Key { number, arm: 0 }).is_ok() {
            return Ok(());
        }
        journal.append(&record.into_row(&journal.run.arms[0], number))
    });
    imported.or_else(|error| if error.kind() == ErrorKind::Cancelled { Ok(()) } else { Err(error) })?;
    if bad > 0 {
        context.warn(format!("{bad} bad games were left out"));
    }
    context.install(|| conclude(journal.close(u32::MAX, context)?, context))
}

/// `first` is the variant and the place of the first game.
fn check_one_variant(first: &mut Option<(Variant, String)>, path: &Path, read: &PgnGame) -> Result<()> {
    let (variant, place) =
        (read.game.start().variant(), || format!("{}, line {}", path.display(), read.line));
    let (known, known_place) = first.get_or_insert_with(|| (variant.clone(), place()));
    ensure!(
        known.same_rules(variant),
        Data,
        "{known_place} has a game of {}, and {} one of {}. An import is of one variant, so choose it with --variant",
        known.name(),
        place(),
        variant.name()
    );
    Ok(())
}

/// Hashes only text, so that no change in how positions or moves are held can change a stored hash.
fn add_to_hash(hash: &mut Xxh3, read: &PgnGame) {
    let tags = read.tags.iter().flat_map(|(name, value)| [name, value]).cloned();
    let moves = read.game.moves().iter().map(|&mv| read.game.start().uci(mv));
    for text in tags.chain(moves).chain([read.result.as_str().into()]) {
        hash.update(text.as_bytes());
        hash.update(b"\n");
    }
}

/// Reads the files again, without repeating their warnings.
fn for_each_record(
    settings: &Settings,
    reading: Reading,
    context: &Context,
    mut visit: impl FnMut(u32, Record) -> Result<()>,
) -> Result<()> {
    let mut number = 0;
    for path in &settings.files {
        input::for_each_pgn(reading, path, &Context::default(), |game| {
            context.check()?;
            let Ok(game) = game else { return Ok(()) };
            number += 1;
            visit(number, record(path, game))
        })?;
    }
    Ok(())
}

fn file_name(path: &Path) -> String {
    one_line(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn record(path: &Path, read: PgnGame) -> Record {
    let (status, by_rules) = (read.game.status(), read.game.result());
    let is_final = [Status::Checkmate, Status::Goal, Status::Checks, Status::BareKing, Status::Extinction]
        .contains(&status);
    // Mate and its like speak for themselves, but a game without a result is never made a draw.
    let result = if read.result == GameResult::Unknown && is_final { by_rules } else { read.result };
    let termination = match read.tag("Termination").unwrap_or("").trim().to_lowercase().as_str() {
        _ if status != Status::Ongoing && result == by_rules => Termination::Rules(status),
        "time forfeit" | "time" | "timeout" => Termination::Time,
        // Chess.com writes a sentence, which may begin with a player's name.
        tag if tag.ends_with(" on time") || tag.ends_with("timeout vs insufficient material") => {
            Termination::Time
        }
        "adjudication" => Termination::Adjudication,
        "rules infraction" | "illegal move" => Termination::IllegalMove,
        _ => Termination::Unknown,
    };
    Record {
        players: ["White", "Black"].map(|side| one_line(read.tag(side).unwrap_or("?"))),
        note: format!("{}, line {}", file_name(path), read.line),
        game: read.game,
        infos: Vec::new(),
        unscored_from: None,
        policies: None,
        result,
        termination,
    }
}
