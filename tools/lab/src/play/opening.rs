//! The first plies of a game, which make games differ.

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use symchess_core::{Game, Status};
use symchess_search::{Engine, Limits};

use super::ending::GameInProgress;
use crate::context::Context;
use crate::error::{Result, bail};
use crate::settings::{Opening, Sampling};
use crate::store::record::SearchInfo;

const TRIES: usize = 1000;

impl Sampling {
    /// Each candidate gets the search of an ordinary move, so that it is judged as well.
    pub(crate) fn play(
        &self,
        ongoing: &mut GameInProgress,
        engine: &mut Engine,
        nodes: u64,
        max_plies: u32,
        rng: &mut ChaCha8Rng,
        context: &Context,
    ) -> Result<()> {
        let mut limits = Limits::nodes(nodes.saturating_mul(self.moves.into()));
        limits.lines = self.moves as usize;
        for _ in 0..self.plies.min(max_plies) {
            if ongoing.game.status() != Status::Ongoing || context.is_cancelled() {
                break;
            }
            let report = engine.search(&ongoing.game, &limits);
            let Some(&line) = report.near_best(self.margin).choose(rng) else { break };
            ongoing.infos.push(SearchInfo::of_line(&ongoing.game, line, report.depth));
            ongoing.game.play(line.moves[0])?;
        }
        Ok(())
    }
}

impl Opening {
    /// `start` and then the random plies, which never end the game.
    pub fn randomise(&self, start: &Game, rng: &mut ChaCha8Rng) -> Result<GameInProgress> {
        if self.random_plies == 0 {
            return Ok(start.clone().into());
        }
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
            TooLittleData,
            "{} random plies ended the game in each of {TRIES} tries from {}",
            self.random_plies,
            start.position().fen()
        )
    }
}
