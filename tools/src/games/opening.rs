//! The first plies of a game, which make games differ.

use anyhow::{Result, bail};
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use symchess_core::{Game, Status};
use symchess_search::{Engine, Limits, Line};

use super::Ongoing;
use super::book::BookEntry;
use crate::run::record::Thought;

const TRIES: usize = 1000;

/// A book line if there is a book, then random plies, then plies sampled among near-best moves.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Opening {
    pub book: Option<BookEntry>,
    pub random_plies: u32,
    pub sampling: Option<Sampling>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sampling {
    pub plies: u32,
    /// How many of the best moves are candidates.
    pub moves: u32,
    /// How many centipawns worse than the best a candidate may be.
    pub margin: i32,
}

impl Sampling {
    pub const USUAL: Sampling = Sampling { plies: 10, moves: 4, margin: 30 };

    /// Each candidate gets the search of an ordinary move, so that it is judged as well.
    pub fn play(
        &self,
        ongoing: &mut Ongoing,
        engine: &mut Engine,
        nodes: u64,
        max_plies: u32,
        rng: &mut ChaCha8Rng,
    ) -> Result<()> {
        let mut limits = Limits::nodes(nodes.saturating_mul(self.moves.into()));
        limits.lines = self.moves as usize;
        for _ in 0..self.plies.min(max_plies) {
            if ongoing.game.status() != Status::Ongoing || crate::interrupt::requested() {
                break;
            }
            let report = engine.search(&ongoing.game, &limits);
            let Some(line) = near_best(&report.lines, self.margin, rng) else { break };
            ongoing.thoughts.push(Thought::of_line(&ongoing.game, line, report.depth));
            ongoing.game.play(line.moves[0])?;
        }
        Ok(())
    }
}

/// A random line within `margin` of the best. A slower mate is not near a faster one.
pub fn near_best<'a>(lines: &'a [Line], margin: i32, rng: &mut ChaCha8Rng) -> Option<&'a Line> {
    let best = lines.iter().map(|line| line.score).max()?;
    let least = best.centipawns() - if best.mate_in().is_some() { 0 } else { margin };
    lines.iter().filter(|line| line.score.centipawns() >= least).collect::<Vec<_>>().choose(rng).copied()
}

impl Opening {
    pub fn random(plies: u32) -> Opening {
        Opening { book: None, random_plies: plies, sampling: None }
    }

    pub fn sampled(sampling: Sampling) -> Opening {
        Opening { book: None, random_plies: 0, sampling: Some(sampling) }
    }

    /// `start` and then the random plies, which never end the game.
    pub fn randomise(&self, start: &Game, rng: &mut ChaCha8Rng) -> Result<Ongoing> {
        for _ in 0..TRIES {
            let mut game = start.clone();
            for _ in 0..self.random_plies {
                // In the order of their names, which no change to the generator can alter.
                let mut moves = game.position().legal_moves();
                moves.sort_by_cached_key(|&mv| game.position().uci(mv));
                let Some(&mv) = moves.choose(rng).filter(|_| game.status() == Status::Ongoing) else { break };
                game.play(mv)?;
            }
            if game.status() == Status::Ongoing {
                return Ok(game.into());
            }
        }
        bail!(
            "{} random plies ended the game in each of {TRIES} tries from {}",
            self.random_plies,
            start.position().fen()
        )
    }
}
