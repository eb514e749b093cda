//! Level positions from ordinary games, in which a trade of material can be dealt.
//!
//! The start would not do. Pawns that are taken from a full board free the pieces behind them, so the
//! fifth costs next to nothing, and every piece seems to be worth far too many.

use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Position, Status};

use super::features::{Counts, Features};
use super::imbalance::Dealt;
use crate::context::Context;
use crate::error::Result;
use crate::play::neutral::MaterialSearch;
use crate::seed::seeded;
use crate::store::sources::Sources;

/// The games that the positions come from. It is fixed, so that asking for more games changes no earlier one.
pub const GAMES: u32 = 400;
/// For each phase of a game, so that long draws do not fill the pool.
const POSITIONS_A_GAME: usize = 4;
/// The largest score of a level position, in centipawns.
const LEVEL: i16 = 100;
const TRIES_A_PHASE: usize = 200;

pub struct Pool {
    features: Features,
    search: MaterialSearch,
    by_phase: [Vec<Position>; 3],
}

impl Pool {
    pub fn of(sources: &Sources, context: &Context) -> Result<Pool> {
        let (features, search) = (Features::of(&sources.variant), MaterialSearch::new(&sources.variant));
        let mut pool = Pool { features, search, by_phase: Default::default() };
        sources.for_each_game(context, |number, record| {
            if number > GAMES {
                return Ok(());
            }
            let mut level = <[Vec<Position>; 3]>::default();
            record.for_each_ply(|ply| {
                let is_even = || pool.material(ply.position).iter().all(|&count| count == 0);
                if ply.is_chosen && ply.is_quiet() && (-LEVEL..=LEVEL).contains(&ply.info.score) && is_even()
                {
                    level[pool.features.phase(ply.position)].push(ply.position.clone());
                }
            });
            let rng = &mut seeded(u64::from(number), format_args!("pool"));
            for (kept, found) in pool.by_phase.iter_mut().zip(level) {
                kept.extend(found.sample(rng, POSITIONS_A_GAME).cloned());
            }
            Ok(())
        })?;
        Ok(pool)
    }

    /// White's counts less Black's, without those of the colour and the move.
    fn material(&self, position: &Position) -> Counts {
        let counts = self.features.assets.iter().zip(self.features.count(position));
        counts.filter(|(asset, _)| asset.is_material()).map(|(_, count)| count).collect()
    }

    /// A position with the trade `odds` in favour of `color`, whose sides differ exactly as those of `start` do.
    /// Each phase that has the pieces for it is equally likely.
    pub fn deal(
        &self,
        odds: &Dealt,
        start: &Position,
        color: Color,
        rng: &mut ChaCha8Rng,
    ) -> Option<Position> {
        let losses = odds.losses(color);
        let (wanted, mut phases) = (self.material(start), self.by_phase.each_ref());
        phases.shuffle(rng);
        let mut tries = phases.into_iter().flat_map(|phase| [phase; TRIES_A_PHASE]);
        tries.find_map(|phase| {
            // A piece that left may have been shielding or guarding another, which would change the odds.
            without(phase.choose(rng)?, &losses, rng).filter(|dealt| {
                dealt.status() == Status::Ongoing
                    && !dealt.in_check()
                    && self.material(dealt) == wanted
                    && self.search.is_settled(dealt)
            })
        })
    }
}

/// `position` without one random piece for each of `losses`.
fn without(position: &Position, losses: &[(Color, char)], rng: &mut ChaCha8Rng) -> Option<Position> {
    let mut squares = Vec::new();
    for &(color, letter) in losses {
        let left = position.men(color).filter(|(at, piece)| piece.letter == letter && !squares.contains(at));
        squares.push(left.choose(rng)?.0);
    }
    position.without_pieces(&squares)
}

#[cfg(test)]
mod tests {
    use symchess_core::Variant;

    use super::super::imbalance::Imbalance;
    use super::*;

    /// Every position in which White gets a knight for a pawn, from this one position of chess.
    fn dealt_from(fen: &str) -> Vec<String> {
        let chess = Variant::builtin("chess").unwrap();
        let by_phase = [Vec::new(), Vec::new(), vec![chess.position(fen).unwrap()]];
        let pool = Pool { features: Features::of(&chess), search: MaterialSearch::new(&chess), by_phase };
        let odds = Dealt { imbalance: Imbalance::Trade(vec!['N'], Vec::new()), pawns: 1 };
        let rng = &mut seeded(1, format_args!("test"));
        let start = odds.deal(&chess, Color::White, rng).unwrap();
        let dealt = (0..20).filter_map(|_| pool.deal(&odds, &start, Color::White, rng));
        Vec::from_iter(std::collections::BTreeSet::from_iter(dealt.map(|position| position.fen())))
    }

    #[test]
    fn a_trade_leaves_nothing_hanging() {
        // Only the pawn on b2 guards the knight against the rook.
        assert_eq!(
            dealt_from("n1r4k/6pp/8/8/8/2N5/1P5P/6RK b - - 0 30"),
            ["2r4k/6pp/8/8/8/2N5/1P6/6RK b - - 0 30"]
        );
    }

    #[test]
    fn a_position_without_the_pieces_gives_no_trade() {
        assert!(dealt_from("7k/6pp/8/8/8/8/6PP/7K w - - 0 30").is_empty());
    }
}
