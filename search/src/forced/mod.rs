//! Whether one side wins a variant by force from its start.

mod proof;

use std::sync::Arc;

use proof::{Failure, Prover};
use symchess_core::{Color, Game, Position, Variant};

use crate::score::MATE;
use crate::{Engine, Host, Limits, MemoryError, Weights};

/// For the search of one start position.
const SEARCH_NODES: u64 = 200_000;
/// For a second search, where the first finds a lead of `WINNING_LEAD` centipawns but no end yet.
const DEEPER_NODES: u64 = 2_000_000;
const WINNING_LEAD: i32 = 500;
/// For checking the win that it claims.
const PROOF_NODES: u64 = 4_000_000;
const HASH_BYTES: usize = 4 << 20;
/// The starts that stand for a variant that shuffles its pieces.
const SHUFFLED_STARTS: u64 = 6;

/// A win from one start position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ForcedWin {
    /// The side that wins.
    pub winner: Color,
    /// The winner's moves against the longest defence.
    pub moves_to_win: u32,
    /// That defence and the moves that beat it.
    pub line: Game,
    /// Whether every defence was played out under the rules. If they were too many, the win is the search's word.
    pub is_proved: bool,
}

fn side_name(color: Color) -> &'static str {
    if color == Color::White { "White" } else { "Black" }
}

impl ForcedWin {
    fn find(mut engine: Engine, start: Position) -> Option<ForcedWin> {
        let (mover, game) = (start.turn(), Game::new(start));
        let mut best_line = |nodes| engine.search(&game, &Limits::nodes(nodes)).lines.into_iter().next();
        let mut claim = best_line(SEARCH_NODES)?;
        if claim.score.mate_in().is_none() && claim.score.centipawns().abs() >= WINNING_LEAD {
            claim = best_line(DEEPER_NODES)?;
        }
        let winner = if claim.score.mate_in()? > 0 { mover } else { !mover };
        let claimed_plies = (MATE - claim.score.centipawns().abs()) as usize;
        let mut prover = Prover::new(&mut engine, winner, SEARCH_NODES, PROOF_NODES);
        let (plies, moves, is_proved) = match prover.prove(&mut game.clone(), claimed_plies) {
            Ok(moves) => (moves.len(), moves, true),
            Err(Failure::TooLarge) => (claimed_plies, claim.moves, false),
            Err(Failure::Refuted) => return None,
        };
        let mut line = game;
        moves.into_iter().try_for_each(|mv| line.play(mv)).ok()?;
        let moves_to_win = (plies + usize::from(winner == mover)) as u32 / 2;
        Some(ForcedWin { winner, moves_to_win, line, is_proved })
    }

    /// Such as `1. Nc3 e6 2. Ne4`.
    pub fn line_text(&self) -> String {
        let mut words: Vec<String> = Vec::new();
        self.line.replay(|position, mv| {
            match position.turn() {
                Color::White => words.push(format!("{}.", position.move_number())),
                Color::Black if words.is_empty() => words.push(format!("{}...", position.move_number())),
                Color::Black => {}
            }
            words.push(position.san(mv));
        });
        words.join(" ")
    }
}

/// What a search of a variant's start position finds. It counts nodes, and so finds the same on any machine.
///
/// ```
/// use symchess_core::{Color, Variant};
/// use symchess_search::StartSearch;
///
/// let found = StartSearch::of(&Variant::builtin("capablanca+checks.to_win=1")?);
/// assert!(found.is_forced());
/// assert_eq!((found.favoured(), found.longest_win().unwrap().moves_to_win), (Some(Color::White), 3));
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartSearch {
    /// How many start positions were searched: one, or a sample where the variant shuffles its pieces.
    pub starts: usize,
    /// For each of them that a side wins.
    pub wins: Vec<ForcedWin>,
}

impl StartSearch {
    /// Searches on the calling thread.
    ///
    /// # Panics
    /// Where [`StartSearch::on`] gives an error.
    #[cfg(not(target_family = "wasm"))]
    pub fn of(variant: &Variant) -> StartSearch {
        StartSearch::on(Arc::new(crate::System::default()), variant).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`StartSearch::of`], by engines that run on `host`.
    pub fn on(host: Arc<dyn Host>, variant: &Variant) -> Result<StartSearch, MemoryError> {
        let starts = if variant.is_shuffled() { SHUFFLED_STARTS } else { 1 };
        // Untuned weights follow from the rules alone, so the answer does too.
        let (weights, mut wins) = (Weights::untuned(variant), Vec::new());
        for seed in 0..starts {
            let engine = Engine::on(host.clone(), &weights, HASH_BYTES, 1)?;
            wins.extend(ForcedWin::find(engine, variant.shuffled_start(seed)));
        }
        Ok(StartSearch { starts: starts as usize, wins })
    }

    /// The side that has all of the wins, if there are any.
    pub fn favoured(&self) -> Option<Color> {
        let winner = self.wins.first()?.winner;
        self.wins.iter().all(|win| win.winner == winner).then_some(winner)
    }

    /// Whether one side is proved to win from every start that was searched.
    pub fn is_forced(&self) -> bool {
        self.favoured().is_some() && self.wins.iter().filter(|win| win.is_proved).count() == self.starts
    }

    /// The win that takes the most moves.
    pub fn longest_win(&self) -> Option<&ForcedWin> {
        self.wins.iter().max_by_key(|win| win.moves_to_win)
    }

    /// The finding in plain sentences, about a variant that goes by `name`.
    pub fn sentences(&self, name: &str) -> String {
        let Some(win) = self.longest_win() else {
            return match self.starts {
                1 => format!("A short search finds no forced win from the start position of {name}."),
                starts => {
                    format!("A short search finds no forced win from {starts} start positions of {name}.")
                }
            };
        };
        let (side, line) = (side_name(win.winner), win.line_text());
        let moves = format!("{} move{}", win.moves_to_win, if win.moves_to_win == 1 { "" } else { "s" });
        let certainty = if self.wins.iter().all(|win| win.is_proved) {
            "Every defence was played out, so that is certain."
        } else {
            "That is what the search finds; the defences were too many to play them all out."
        };
        if self.starts == 1 {
            let wins = if win.is_proved { "wins" } else { "appears to win" };
            return format!("In {name}, {side} {wins} by force in {moves}: {line}. {certainty}");
        }
        format!(
            "In {name}, {} wins by force from {} of the {} start positions that were searched. From {}, {side} wins \
             in {moves}: {line}. {certainty}",
            self.favoured().map_or("one side or the other", side_name),
            self.wins.len(),
            self.starts,
            win.line.start().fen()
        )
    }
}
