//! Playing single games: how they open, and how they end.

pub mod book;
pub mod ending;
pub mod opening;
pub mod precision;
pub mod selfplay;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use symchess_core::Game;

use crate::run::record::Thought;

/// A generator that depends on nothing but its arguments, on any platform.
pub fn seeded(seed: u64, purpose: std::fmt::Arguments) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(xxhash_rust::xxh3::xxh3_64(format!("{seed} {purpose}").as_bytes()))
}

/// A game in progress, with a thought for each move.
pub struct Ongoing {
    pub game: Game,
    pub thoughts: Vec<Thought>,
}

impl From<Game> for Ongoing {
    fn from(game: Game) -> Ongoing {
        Ongoing { thoughts: vec![Thought::default(); game.moves().len()], game }
    }
}
