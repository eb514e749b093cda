//! A refereed match between two engines.

use std::path::PathBuf;

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::play::book::Book;
use crate::play::referee::{EngineSpec, Match, RANDOM_PLIES};
use crate::settings::limits::{GAMES, NODES, within};
use crate::settings::manifest::Manifest;
use crate::settings::{DEFAULT_SEED, EndRules, Shard, Sprt, StartSettings, TimeControl, Timeouts};
use crate::store::journal::Journal;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// A name or a file, with any switches.
    pub variant: String,
    /// Each is a UCI engine's command, or `builtin` with any `key=value` words.
    pub engines: [String; 2],
    /// `NAME=VALUE` for both engines, or with `1:` or `2:` in front for one.
    pub options: Vec<String>,
    /// An odd number is rounded up, since games come in pairs.
    pub games: u32,
    /// Exactly one of this and `nodes` must be set.
    pub time_control: Option<TimeControl>,
    pub nodes: Option<u64>,
    /// The run folder.
    pub out: PathBuf,
    /// For a built-in engine that names none.
    pub weights: String,
    /// A folder of endgame tables, likewise.
    pub tables: Option<PathBuf>,
    pub seed: u64,
    pub shard: Shard,
    pub sprt: Option<Sprt>,
    pub timeouts: Timeouts,
    pub start: StartSettings,
    pub end: EndRules,
}

impl Settings {
    /// With no limit yet, and the usual values for the rest.
    pub fn new(variant: &str, engines: [String; 2], games: u32, out: impl Into<PathBuf>) -> Settings {
        Settings {
            variant: variant.into(),
            engines,
            options: Vec::new(),
            games,
            time_control: None,
            nodes: None,
            out: out.into(),
            weights: "default".into(),
            tables: None,
            seed: DEFAULT_SEED,
            shard: Shard::WHOLE,
            sprt: None,
            timeouts: Timeouts::default(),
            start: StartSettings::default(),
            end: EndRules::USUAL,
        }
    }

    fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        ensure!(self.start.openings.is_none(), Settings, "a match opens with a book or random plies only");
        ensure!(
            self.time_control.is_some() != self.nodes.is_some(),
            Settings,
            "give one of --tc and --nodes"
        );
        self.nodes.map_or(Ok(()), |nodes| within("nodes", nodes, NODES))?;
        self.time_control.map_or(Ok(()), |control| control.validate())?;
        self.sprt.map_or(Ok(()), |sprt| sprt.validate())?;
        ensure!(
            self.sprt.is_none() || self.shard == Shard::WHOLE,
            Settings,
            "a sequential test needs every pair in order, so it cannot be sharded"
        );
        self.shard
            .validate()
            .and(self.timeouts.validate())
            .and(self.start.validate())
            .and(self.end.validate())
    }
}

/// Plays the match, or continues it.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    settings.validate()?;
    let Settings { time_control, nodes, seed, shard, sprt, timeouts, end, .. } = *settings;
    let variant = Inputs::default().variant(&settings.variant, context)?;
    let spec = |command: &str, own: &str, other: &str| {
        let ours = settings.options.iter().filter(|option| !option.starts_with(other));
        let options: Vec<&str> = ours.map(|option| option.strip_prefix(own).unwrap_or(option)).collect();
        EngineSpec::parse(&variant, command, &options, &settings.weights, settings.tables.as_deref())
    };
    let games = settings.games.next_multiple_of(2);
    if games != settings.games {
        context.note(format!("Games come in pairs, so {games} are played."));
    }
    let (book, opening) = Book::for_run(&variant, &settings.start, RANDOM_PLIES, seed, games / 2, context)?;
    let engines = [spec(&settings.engines[0], "1:", "2:")?, spec(&settings.engines[1], "2:", "1:")?];
    ensure!(
        settings.tables.is_none() || engines.iter().any(|engine| engine.weights().is_some()),
        Settings,
        "--tables is for a built-in engine; give symchess as a UCI engine --option TablesPath=DIR"
    );
    let reference = settings.variant.clone();
    let contest =
        Match { variant, reference, engines, time_control, nodes, sprt, book, opening, end, timeouts };
    let manifest = Manifest { shard, ..contest.manifest(games, seed, context)? };
    let mut journal = Journal::open(&settings.out, manifest, context)?;
    let last = contest.fill(&mut journal, "playing", context)?;
    context.install(|| conclude(journal.close(last, context)?, context))
}
