//! The engine against itself.

use rand_chacha::ChaCha8Rng;
use symchess_core::{Game, Status};
use symchess_search::{Engine, Limits, Weights};

use super::ending::Turn;
use super::schedule::{Watch, play_missing};
use crate::context::Context;
use crate::error::{Result, error};
use crate::seed::{hash_text, seeded};
use crate::settings::manifest::{VariantEntry, WeightsEntry};
use crate::settings::{EndRules, Opening};
use crate::store::Key;
use crate::store::journal::Journal;
use crate::store::record::{Record, SearchInfo};

/// What the games of a dataset open with, unless they have a book.
pub const RANDOM_PLIES: u32 = 8;
const PLAYER: &str = "symchess";
/// Building an engine costs more than clearing one, but memory must not grow with the number of arms.
const ENGINES_A_THREAD: usize = 3;

/// A table that holds a few moves' nodes. Clearing a larger one would cost more than a short game.
pub fn hash_bytes(nodes: u64) -> usize {
    nodes.saturating_mul(64).clamp(16 << 10, 64 << 20) as usize
}

pub fn engine_turn(engine: &mut Engine, game: &Game, limits: &Limits) -> Result<Turn> {
    let report = engine.search(game, limits);
    let line = report
        .lines
        .first()
        .ok_or_else(|| error!(Data, "the engine was asked to move in a finished game"))?;
    Ok(Turn::Plays(line.moves[0], SearchInfo::of_line(game, line, report.depth)))
}

/// A hash of a short game. Nearly any change to the search or the evaluation changes it.
fn behaviour(weights: &Weights) -> String {
    let mut engine = Engine::new(weights, hash_bytes(1000), 1);
    let (mut game, mut seen) = (Game::new(weights.variant().start()), String::new());
    while game.status() == Status::Ongoing && game.moves().len() < 200 {
        // The uneven budgets lead to a decided game, and the large one reaches the deep heuristics.
        let nodes =
            if game.moves().len() == 20 { 30_000 } else { 60 + 240 * (game.moves().len() as u64 % 2) };
        let Ok(Turn::Plays(mv, info)) = engine_turn(&mut engine, &game, &Limits::nodes(nodes)) else {
            break;
        };
        seen += &format!("{} {} {} ", game.position().uci(mv), info.score, info.depth);
        if game.play(mv).is_err() {
            break;
        }
    }
    hash_text(seen.as_bytes())
}

impl WeightsEntry {
    pub fn new(weights: &Weights, origin: &str) -> WeightsEntry {
        WeightsEntry {
            origin: origin.into(),
            recipe: weights.recipe().into(),
            borrowed_from: weights.borrowed_from().map(Into::into),
            hash: hash_text(format!("{:?}", weights.values()).as_bytes()),
            engine_behaviour: behaviour(weights),
        }
    }
}

impl VariantEntry {
    pub fn played_with(weights: &Weights, origin: &str) -> VariantEntry {
        VariantEntry {
            weights: Some(WeightsEntry::new(weights, origin)),
            ..VariantEntry::unplayed(weights.variant())
        }
    }
}

/// How a run's games are played.
pub struct SelfPlay<'a> {
    pub label: &'a str,
    /// For each variant of the run.
    pub weights: &'a [Weights],
    pub opening: &'a Opening,
    pub end: EndRules,
}

impl SelfPlay<'_> {
    /// Plays the games that `journal` lacks, each from what `start` gives for its variant and number.
    pub fn fill(
        &self,
        journal: &mut Journal,
        context: &Context,
        start: impl Fn(usize, u32, &mut ChaCha8Rng) -> Result<Game> + Sync,
    ) -> Result<()> {
        let (seed, budgets) = (journal.run.manifest.seed, journal.run.manifest.nodes.clone());
        let (budgets, start) = (&budgets, &start);
        let new_player = || {
            let mut held: Vec<(u32, Engine)> = Vec::new();
            move |Key { number, arm }| {
                let (variant, nodes) = (arm as usize / budgets.len(), budgets[arm as usize % budgets.len()]);
                let weights = &self.weights[variant];
                let place = held.iter().position(|entry| entry.0 == arm).unwrap_or_else(|| {
                    held.truncate(ENGINES_A_THREAD - 1);
                    held.push((arm, Engine::new(weights, hash_bytes(nodes), 1)));
                    held.len() - 1
                });
                let rng = &mut seeded(seed, format_args!("{} {nodes} {number}", weights.variant().name()));
                self.play(&mut held[place].1, &start(variant, number, rng)?, nodes, rng, context)
            }
        };
        play_missing(journal, self.label, context, new_player, |_| Watch::Continue)
    }

    fn play(
        &self,
        engine: &mut Engine,
        start: &Game,
        nodes: u64,
        rng: &mut ChaCha8Rng,
        context: &Context,
    ) -> Result<Option<Record>> {
        engine.new_game();
        let mut ongoing = self.opening.randomise(start, rng)?;
        if let Some(sampling) = &self.opening.sampling {
            sampling.play(&mut ongoing, engine, nodes, self.end.max_plies, rng, context)?;
        }
        let limits = Limits::nodes(nodes);
        self.end.play_out(ongoing, [PLAYER.into(), PLAYER.into()], context, |game| {
            engine_turn(engine, game, &limits)
        })
    }
}
