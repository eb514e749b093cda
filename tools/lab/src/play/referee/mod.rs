//! Matches between two engines, with the rules as referee.

mod builtin;
mod external;
mod group;
mod handshake;
mod player;
mod process;
mod protocol;
mod spec;
mod uci;
mod verify;
mod words;
mod xboard;

use std::time::Instant;

use builtin::{Builtin, check_memory};
pub use external::External;
use player::Clocks;
pub use player::{Player, Terms};
pub use spec::EngineSpec;
use symchess_core::{Color, Variant};

use super::book::Book;
use super::ending::Turn;
use super::schedule::{Watch, play_missing};
use super::standings::{Standings, first_engines_color};
use crate::context::Context;
use crate::error::{At, Result, error};
use crate::seed::seeded;
use crate::settings::manifest::{Job, Manifest, MatchRules, VariantEntry};
use crate::settings::{EndRules, Opening, Sprt, TimeControl, Timeouts};
use crate::store::Key;
use crate::store::journal::Journal;
use crate::store::record::{Record, Termination};

/// What a match's games open with, unless they have a book.
pub const RANDOM_PLIES: u32 = 4;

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
    pub timeouts: Timeouts,
}

impl Match {
    /// Starts each engine once, to learn its name and make sure that it plays the variant.
    pub fn manifest(&self, games: u32, seed: u64, context: &Context) -> Result<Manifest> {
        self.check_memory(context.threads().min(games as usize))?;
        let starts = || (0..games.div_ceil(2)).map(|pair| Ok(self.book.line(pair)?.start().clone()));
        let describe = |spec: &EngineSpec| match spec.weights() {
            Some(_) => Ok(spec.entry("")),
            None => self.external(spec, context).probe(starts()).map(|id| spec.entry(&id)),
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

    /// Plays the games that `journal` lacks, and returns the number of the last one that counts.
    pub fn fill(&self, journal: &mut Journal, label: &str, context: &Context) -> Result<u32> {
        let mut standings =
            Standings::read(&journal.run)?.ok_or_else(|| error!(Data, "the run is not a match"))?;
        let (seed, names) = (journal.run.manifest.seed, standings.names.clone());
        let new_player = || {
            // A thread that gets no game needs no hash tables.
            let (names, mut seated) = (&names, None);
            move |key: Key| {
                let players = match &mut seated {
                    Some(players) => players,
                    None => {
                        let [first, second] = &self.engines;
                        seated.insert([self.player(first, context)?, self.player(second, context)?])
                    }
                };
                self.play(players, names, seed, key.number, context)
            }
        };
        if standings.decided_at().is_none() {
            play_missing(journal, label, context, new_player, |row| {
                standings.add(row.game, row.identity(), row.result, row.termination);
                if standings.decided_at().is_some() { Watch::Stop } else { Watch::Show(standings.brief()) }
            })?;
        }
        Ok(standings.decided_at().unwrap_or(u32::MAX))
    }

    fn external<'a>(&'a self, spec: &'a EngineSpec, context: &'a Context) -> External<'a> {
        let Match { variant, reference, timeouts, .. } = self;
        External::new(
            spec,
            Terms { variant, reference, nodes: spec.nodes.or(self.nodes), timeouts: *timeouts },
            context,
        )
    }

    fn check_memory(&self, games_at_once: usize) -> Result<()> {
        let one_game = self.engines.iter().filter_map(|spec| spec.hash_megabytes).sum();
        check_memory(one_game)?;
        check_memory(one_game * games_at_once).at(|| format!("--threads plays {games_at_once} games at once"))
    }

    fn player<'a>(&'a self, spec: &'a EngineSpec, context: &'a Context) -> Result<Box<dyn Player + 'a>> {
        Ok(match spec.weights() {
            Some(weights) => Box::new(Builtin::new(weights, spec, spec.nodes.or(self.nodes), context)?),
            None => Box::new(self.external(spec, context)),
        })
    }

    fn play(
        &self,
        players: &mut [Box<dyn Player + '_>; 2],
        names: &[String; 2],
        seed: u64,
        number: u32,
        context: &Context,
    ) -> Result<Option<Record>> {
        let pair = (number - 1) / 2;
        let rng = &mut seeded(seed, format_args!("{} pair {pair}", self.variant.name()));
        let ongoing = self.opening.randomise(&self.book.line(pair)?, rng)?;
        players.iter_mut().try_for_each(|player| player.new_game())?;
        let seat = |color: Color| usize::from(color != first_engines_color(number));
        let mut clocks = self.time_control.map(Clocks::new);
        self.end.play_out(ongoing, Color::BOTH.map(|color| names[seat(color)].clone()), context, |game| {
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
