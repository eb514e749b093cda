//! Openings in which no weights take part: any move that loses no material, with equal chances.
//!
//! The search here is not the engine's, so that no change to the engine changes the openings. It prunes
//! only by alpha-beta, so its values favour no colour and no wing. It places no walls, since each ply
//! that did would multiply the tree by the number of empty squares.

use symchess_core::{Color, Game, Move, Position, Status, Variant};
use symchess_search::Weights;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::error::Result;
use crate::settings::Neutral;

const DEPTH: i32 = 2;
/// Captures are played out for this many more plies.
const QUIESCENCE_PLIES: i32 = 6;
/// With more captures than this, as where every move is one, playing them out would take hours and tell nothing.
const MAX_CAPTURES: usize = 16;
const WON: i32 = 1_000_000;
/// Bounds an opening in which few plies count.
const MAX_PLIES_FOR_ONE: u32 = 4;

/// Which plies count toward an opening's number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counted {
    All,
    /// Captures and answers to a check are mostly forced. A learnt line that leads to them would have a
    /// handful of games, and be chosen for how those few happen to end.
    Quiet,
}

pub struct MaterialSearch {
    /// Each piece's value by its mobility, by its letter.
    values: [i32; 26],
    /// Whether a game can be lost with no check before it.
    ends_unannounced: bool,
}

impl MaterialSearch {
    pub fn new(variant: &Variant) -> MaterialSearch {
        let weights = Weights::material(variant);
        let value = |index| weights.piece_value(char::from(b'A' + index as u8)).unwrap_or(0);
        MaterialSearch {
            values: std::array::from_fn(value),
            ends_unannounced: variant.has_explosions() || variant.has_ending(Status::Extinction),
        }
    }

    fn value(&self, letter: char) -> i32 {
        self.values[letter as usize - 'A' as usize]
    }

    /// What `color` has on the board, less what the other side has.
    fn lead(&self, position: &Position, color: Color) -> i32 {
        let owned = |side| position.men(side).map(|(_, piece)| self.value(piece.letter)).sum::<i32>();
        owned(color) - owned(!color)
    }

    /// The material that `mv` wins at once.
    fn gain(&self, position: &Position, mv: Move) -> i32 {
        let Some(facts) = position.facts(mv) else { return 0 };
        let us = facts.mover.color;
        let promoted = facts.promotion.map_or(0, |letter| self.value(letter) - self.value('P'));
        let Some(victim) = facts.captured else { return promoted };
        if self.ends_unannounced
            && let Some(after) = position.after_without_wall(mv)
        {
            // An explosion takes more than its victim, and a capture that ends the game must not be passed over.
            let gain = self.lead(&after, us) - self.lead(position, us);
            return if after.legal_move_count() == 0 { gain.max(1) } else { gain };
        }
        promoted + if victim.color == us { -1 } else { 1 } * self.value(victim.letter)
    }

    /// What `mv` wins in all, held within `alpha..=beta`.
    fn after(&self, position: &Position, mv: Move, gain: i32, depth: i32, (alpha, beta): (i32, i32)) -> i32 {
        let child = position.after_without_wall(mv);
        child.map_or(alpha, |child| gain - self.best(&child, depth - 1, (gain - beta, gain - alpha)))
    }

    /// What the side to move can win from here, held within `alpha..=beta`.
    fn best(&self, position: &Position, depth: i32, (mut alpha, beta): (i32, i32)) -> i32 {
        let is_over = || self.ends_unannounced && position.legal_move_count() == 0;
        let may_stand = depth <= 0 && (!position.in_check() || depth <= -QUIESCENCE_PLIES) && !is_over();
        if may_stand {
            alpha = alpha.max(0);
            if alpha >= beta || depth <= -QUIESCENCE_PLIES {
                return alpha.min(beta);
            }
        }
        let mut moves = position.legal_moves();
        moves.dedup_by_key(|mv| mv.without_wall());
        let mut moves = Vec::from_iter(moves.into_iter().map(|mv| (self.gain(position, mv), mv)));
        if moves.is_empty() && !may_stand {
            let score = Game::new(position.clone()).result().score(position.turn()).unwrap_or(0.5);
            return ((2.0 * score - 1.0) as i32 * WON).clamp(alpha, beta);
        }
        moves.retain(|&(gain, _)| !may_stand || gain > 0);
        if may_stand && moves.len() > MAX_CAPTURES {
            return alpha;
        }
        moves.sort_by_key(|&(gain, _)| -gain);
        for (gain, mv) in moves {
            alpha = alpha.max(self.after(position, mv, gain, depth, (alpha, beta)));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }

    /// Whether the side to move neither wins nor loses material by force.
    pub fn is_settled(&self, position: &Position) -> bool {
        let margin = Neutral::DEFAULT.margin;
        self.best(position, DEPTH, (-margin, margin)).abs() < margin
    }

    /// The first of `moves` that is within `margin` of the best move.
    fn first_sound(&self, position: &Position, moves: Vec<Move>, margin: i32) -> Option<Move> {
        let bar = self.best(position, DEPTH, (-2 * WON, 2 * WON)) - margin;
        moves
            .into_iter()
            .find(|&mv| self.after(position, mv, self.gain(position, mv), DEPTH, (bar - 1, bar)) >= bar)
    }
}

/// The legal moves in a random order that depends only on `seed` and their names. So two variants
/// put the moves that they share in the same order.
pub fn shuffled_moves(position: &Position, seed: u64) -> Vec<Move> {
    let mut moves = position.legal_moves();
    moves.sort_by_cached_key(|&mv| xxh3_64_with_seed(position.uci(mv).as_bytes(), seed));
    moves
}

impl Neutral {
    /// Plays the neutral plies that `draw` stands for.
    pub(crate) fn extend(
        &self,
        game: &mut Game,
        search: &MaterialSearch,
        draw: u64,
        counted: Counted,
    ) -> Result<()> {
        let mut left = self.plies;
        for ply in 0..MAX_PLIES_FOR_ONE * self.plies {
            if left == 0 {
                break;
            }
            let moves = shuffled_moves(game.position(), xxh3_64_with_seed(&ply.to_le_bytes(), draw));
            match search.first_sound(game.position(), moves, self.margin) {
                Some(mv) if game.status() == Status::Ongoing => {
                    let is_quiet = !game.position().in_check() && search.gain(game.position(), mv) == 0;
                    left -= u32::from(is_quiet || counted == Counted::All);
                    game.play(mv)?;
                }
                _ => break,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    /// How often each move is drawn.
    fn drawn(variant: &str, moves: &str, draws: u64) -> BTreeMap<String, u32> {
        let variant = Variant::builtin(variant).unwrap();
        let (mut start, search, mut counts) =
            (Game::new(variant.start()), MaterialSearch::new(&variant), BTreeMap::new());
        for text in moves.split_whitespace() {
            start.play_text(text).unwrap();
        }
        for draw in 0..draws {
            let mut game = start.clone();
            Neutral { plies: 1, ..Neutral::DEFAULT }.extend(&mut game, &search, draw, Counted::All).unwrap();
            *counts.entry(start.position().san(*game.moves().last().unwrap())).or_default() += 1;
        }
        counts
    }

    #[test]
    fn every_first_move_has_the_same_chance() {
        let counts = drawn("russian", "", 2200);
        let chi_square: f64 = counts.values().map(|&count| (f64::from(count) - 100.0).powi(2) / 100.0).sum();
        // The 99.9th percentile for 21 degrees of freedom.
        assert!(counts.len() == 22 && chi_square < 46.8, "{counts:?}");
    }

    #[test]
    fn forced_plies_can_be_left_uncounted() {
        let chess = Variant::builtin("chess").unwrap();
        for (counted, plies) in [(Counted::All, 3), (Counted::Quiet, 4)] {
            let mut game = Game::new(chess.start());
            for text in ["d4", "g5"] {
                game.play_text(text).unwrap();
            }
            Neutral { plies: 1, ..Neutral::DEFAULT }
                .extend(&mut game, &MaterialSearch::new(&chess), 0, counted)
                .unwrap();
            assert_eq!(game.moves().len(), plies);
        }
    }

    #[test]
    fn a_king_is_not_left_to_be_taken_or_blown_up() {
        // The bishop attacks the king, and no check says so.
        let replies = drawn("extinction", "e4 d6 Bb5", 100);
        assert!(replies.keys().all(|mv| mv.ends_with("c6") || mv.ends_with("d7")), "{replies:?}");
        // The knight threatens to take on d7 or f7, beside the king.
        let replies = drawn("atomic", "Nf3 f6 Ne5", 20);
        assert_eq!(Vec::from_iter(replies.into_keys()), ["fxe5"]);
    }

    #[test]
    fn a_capture_comes_with_any_square_for_the_duck() {
        let replies = drawn("duck", "d2d4,d4a3 g7g5,g5a6", 200);
        assert!(replies.len() > 20 && replies.keys().all(|mv| mv.starts_with("Bxg5,")), "{replies:?}");
    }

    #[test]
    fn where_every_move_captures_any_may_be_drawn() {
        // One for each pair of neighbours on its five files and six ranks.
        assert_eq!(drawn("clobber", "", 500).len(), 4 * 6 + 5 * 5);
    }

    #[test]
    fn material_is_neither_given_nor_left() {
        let replies = drawn("chess", "e4", 300);
        // These two drop a pawn, while the queen guards one on d5.
        assert!(
            replies.len() == 18 && ["b5", "f5"].iter().all(|mv| !replies.contains_key(*mv)),
            "{replies:?}"
        );
        assert_eq!(Vec::from_iter(drawn("chess", "d4 g5", 20).into_keys()), ["Bxg5"]);
        assert_eq!(Vec::from_iter(drawn("chess", "f3 e5 g4", 20).into_keys()), ["Qh4#"]);
    }
}
