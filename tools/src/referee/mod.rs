//! Matches between two engines, with the rules as referee.

mod builtin;
mod external;
mod process;
pub mod reaper;
mod spec;
mod trial;
mod verify;

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use builtin::Builtin;
use external::External;
use serde::{Deserialize, Serialize};
pub use spec::{EngineEntry, EngineSpec, TimeControl};
use symchess_core::{Color, Game, Variant};

use crate::analysis::pairs::{Standings, first_engines_color};
use crate::games::book::Book;
use crate::games::ending::{EndRules, Turn};
use crate::games::opening::Opening;
use crate::games::seeded;
use crate::run::Key;
use crate::run::manifest::{Job, Manifest, VariantEntry};
use crate::run::record::{Record, Termination};
use crate::run::schedule::{Watch, play_missing};
use crate::run::store::Store;
use crate::stats::sprt::Sprt;

/// What `run.json` keeps of a match.
#[derive(Clone, Serialize, Deserialize)]
pub struct MatchRules {
    pub engines: [EngineEntry; 2],
    pub time_control: Option<TimeControl>,
    pub sprt: Option<Sprt>,
}

/// How long an engine may stay silent.
#[derive(Clone, Copy)]
pub struct Patience {
    pub start: Duration,
    /// For a move without a clock.
    pub per_move: Duration,
}

impl Default for Patience {
    fn default() -> Patience {
        Patience { start: Duration::from_secs(10), per_move: Duration::from_secs(60) }
    }
}

/// Both players' clocks.
#[derive(Clone, Copy)]
struct Clocks {
    control: TimeControl,
    remaining: [Duration; 2],
    moves_made: [u32; 2],
}

impl Clocks {
    fn moves_to_go(&self, color: Color) -> Option<u32> {
        self.control.moves.map(|moves| moves - self.moves_made[color.index()] % moves)
    }

    /// How long `color` may think before it loses.
    fn allowance(&self, color: Color) -> Duration {
        self.remaining[color.index()] + self.control.margin()
    }

    fn charge(&mut self, color: Color, spent: Duration) {
        let new_period = self.moves_to_go(color) == Some(1);
        let remaining = &mut self.remaining[color.index()];
        *remaining = remaining.saturating_sub(spent) + self.control.increment();
        *remaining += if new_period { self.control.base() } else { Duration::ZERO };
        self.moves_made[color.index()] += 1;
    }
}

trait Player {
    /// Gets ready, off the clock. An error ends the match, not just the game.
    fn new_game(&mut self) -> Result<()>;
    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn>;
}

pub struct Match {
    pub variant: Variant,
    /// The variant as the user wrote it, which is how another symchess must be told.
    pub reference: String,
    pub engines: [EngineSpec; 2],
    pub time_control: Option<TimeControl>,
    pub nodes: Option<u64>,
    pub sprt: Option<Sprt>,
    pub book: Book,
    pub opening: Opening,
    pub end: EndRules,
    pub patience: Patience,
}

impl Match {
    /// Starts each engine once, to learn its name and make sure that it plays the variant.
    pub fn manifest(&self, games: u32, seed: u64) -> Result<Manifest> {
        let describe = |spec: &EngineSpec| match spec.weights() {
            Some(_) => Ok(spec.entry("")),
            None => External::new(self, spec).examine().map(|id| spec.entry(&id)),
        };
        let mut engines = [describe(&self.engines[0])?, describe(&self.engines[1])?];
        if engines[0].name == engines[1].name {
            (1..).zip(&mut engines).for_each(|(number, engine)| engine.name += &format!(" ({number})"));
        }
        let rules = MatchRules { engines, time_control: self.time_control, sprt: self.sprt };
        let job = Job::Match { opening: self.opening.clone(), end: self.end, rules: Box::new(rules) };
        Ok(Manifest::new(
            job,
            vec![VariantEntry::unplayed(&self.variant)],
            vec![self.nodes.unwrap_or(0)],
            games,
            seed,
        ))
    }

    /// Plays the games that `store` lacks, and returns the number of the last one that counts.
    pub fn fill(&self, store: &mut Store, label: &str, threads: usize) -> Result<u32> {
        let mut standings = Standings::read(&store.run)?.context("the run is not a match")?;
        let (seed, names) = (store.run.manifest.seed, standings.names.clone());
        let hire = || {
            let (names, mut players) = (&names, self.engines.each_ref().map(|spec| self.player(spec)));
            move |key: Key| self.play(&mut players, names, seed, key.number)
        };
        if standings.decided_at().is_none() {
            play_missing(store, label, threads, hire, |row| {
                standings.add(row);
                if standings.decided_at().is_some() { Watch::Stop } else { Watch::Show(standings.brief()) }
            })?;
        }
        Ok(standings.decided_at().unwrap_or(u32::MAX))
    }

    fn player<'a>(&'a self, spec: &'a EngineSpec) -> Box<dyn Player + 'a> {
        match spec.weights() {
            Some(weights) => Box::new(Builtin::new(weights, spec, spec.nodes.or(self.nodes))),
            None => Box::new(External::new(self, spec)),
        }
    }

    fn play(
        &self,
        players: &mut [Box<dyn Player + '_>; 2],
        names: &[String; 2],
        seed: u64,
        number: u32,
    ) -> Result<Option<Record>> {
        let pair = (number - 1) / 2;
        let rng = &mut seeded(seed, format_args!("{} pair {pair}", self.variant.name()));
        let ongoing = self.opening.randomise(&self.book.line(pair)?, rng)?;
        players.iter_mut().try_for_each(|player| player.new_game())?;
        let seat = |color: Color| usize::from(color != first_engines_color(number));
        let mut clocks = self.time_control.map(|control| Clocks {
            control,
            remaining: [control.base(); 2],
            moves_made: [0; 2],
        });
        self.end.play_out(ongoing, Color::BOTH.map(|color| names[seat(color)].clone()), |game| {
            let (color, started) = (game.position().turn(), Instant::now());
            let turn = players[seat(color)].turn(game, clocks.as_ref())?;
            let spent = started.elapsed();
            if let (Some(clocks), Turn::Plays(..)) = (&mut clocks, &turn) {
                if let Some(over) = spent.checked_sub(clocks.allowance(color)) {
                    return Ok(Turn::Forfeits(
                        Termination::Time,
                        format!("overstepped by {} ms", over.as_millis()),
                    ));
                }
                clocks.charge(color, spent);
            }
            Ok(turn)
        })
    }
}
