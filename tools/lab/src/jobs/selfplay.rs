//! A dataset of self-play positions.

use std::path::PathBuf;

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::tables::with_tables;
use crate::play::opener::Opener;
use crate::play::preparation;
use crate::play::selfplay::{Players, RANDOM_PLIES, SelfPlay};
use crate::settings::limits::{GAMES, NODES, within};
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::settings::{DEFAULT_SEED, EndRules, PositionOptions, Shard, StartSettings};
use crate::store::journal::Journal;
use crate::store::policy::MOST_IN_A_GAME;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// A name or a file, with any switches.
    pub variant: String,
    /// Over all shards.
    pub games: u32,
    pub nodes: u64,
    /// The run folder.
    pub out: PathBuf,
    /// A file, `default`, `untuned` or `material`.
    pub weights: String,
    /// A folder of endgame tables for the built-in engine.
    pub tables: Option<PathBuf>,
    pub seed: u64,
    pub shard: Shard,
    pub start: StartSettings,
    pub positions: PositionOptions,
    pub end: EndRules,
}

impl Settings {
    /// With the usual values for the rest.
    pub fn new(variant: &str, games: u32, nodes: u64, out: impl Into<PathBuf>) -> Settings {
        Settings {
            variant: variant.into(),
            games,
            nodes,
            out: out.into(),
            weights: "default".into(),
            tables: None,
            seed: DEFAULT_SEED,
            shard: Shard::WHOLE,
            start: StartSettings::default(),
            positions: PositionOptions::default(),
            end: EndRules::USUAL,
        }
    }

    fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        within("nodes", self.nodes, NODES)?;
        if let Some(moves) = self.positions.policy {
            within("policy", moves, 1..=32)?;
            ensure!(
                moves.saturating_mul(self.end.max_plies) <= MOST_IN_A_GAME,
                Settings,
                "--policy times --max-plies must be at most {MOST_IN_A_GAME}"
            );
        }
        self.shard.validate().and(self.start.validate()).and(self.end.validate())
    }
}

/// Plays the run, or continues it.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    settings.validate()?;
    let Settings { games, nodes, seed, shard, end, .. } = *settings;
    let mut inputs = Inputs::default();
    let variant = inputs.variant(&settings.variant, context)?;
    let weights =
        [vec![with_tables(inputs.weights(&variant, &settings.weights)?, settings.tables.as_deref())?]];
    let openers = [Opener::new(&variant, &settings.start, RANDOM_PLIES, seed, games, context)?];
    let opening = &openers[0].opening;
    let first_ply = settings.positions.min_ply.max(opening.random_plies);
    ensure!(
        first_ply < end.max_plies,
        Settings,
        "no position can pass the filter: none before ply {first_ply} is kept, and games stop at {}",
        end.max_plies
    );
    let job = Job::Selfplay { opening: opening.clone(), end, positions: Some(settings.positions.clone()) };
    let variants = vec![VariantEntry::played_with(&weights[0], &settings.weights)];
    let manifest = Manifest { shard, ..Manifest::new(job, variants, vec![nodes], games, seed) };
    let mut journal = Journal::open(&settings.out, manifest, context)?;
    let selfplay = SelfPlay { label: "playing", players: Players::Builtin(&weights), opening, end };
    preparation::fill(&mut journal, &selfplay, &openers, context)?;
    let reported = context.install(|| conclude(journal.close(u32::MAX, context)?, context))?;
    // A shard may be empty by chance, and its merge will tell.
    ensure!(
        reported.analysis.positions != Some(0) || shard != Shard::WHOLE || context.is_cancelled(),
        Data,
        "no position passed the filter; only finished games give positions"
    );
    Ok(reported)
}
