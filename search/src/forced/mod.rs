//! Whether one side wins a variant by force from its start.

mod proof;

use std::sync::Arc;

use proof::{Failure, Prover};
use symchess_core::{Color, Game, Position, Variant};

use crate::score::MATE;
use crate::{Engine, Host, Limits, Line, MemoryError, Weights};

/// For the search of one start position.
const SEARCH_NODES: u64 = 200_000;
/// For a second search, where the first finds a lead of `WINNING_LEAD` centipawns but no end yet.
const DEEPER_NODES: u64 = 2_000_000;
const WINNING_LEAD: i32 = 500;
/// A lead of this much beyond the start's static evaluation comes from play, and so earns the second search too.
const PROMISING_GAIN: i32 = 250;
/// A first search that gets this deep is in a game with few positions, which the second may well solve.
const NARROW_DEPTH: u32 = 25;
/// For a last search, where the second finds a whole `WINNING_LEAD` beyond the static evaluation.
const DEEPEST_NODES: u64 = 8_000_000;
const DEEPEST_HASH_BYTES: usize = 32 << 20;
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

/// What a search claims, and what its proof needs.
struct Claim {
    line: Line,
    /// The one that found it, whose table speeds up the proof.
    engine: Engine,
    /// What each step of the proof may take.
    step_nodes: u64,
}

/// The best line from `start`, searched for longer the more it promises.
fn search(host: &Arc<dyn Host>, weights: &Weights, start: &Position) -> Result<Option<Claim>, MemoryError> {
    let game = Game::new(start.clone());
    let best_line =
        |engine: &mut Engine, nodes| engine.search(&game, &Limits::nodes(nodes)).lines.into_iter().next();
    let standing = for_white(weights.evaluate(start), start.turn());
    // The leader's score, and how much of it the static evaluation does not explain.
    let lead = |line: &Option<Line>| {
        let score = line.as_ref().filter(|line| line.score.mate_in().is_none())?.score.centipawns();
        Some((score.abs(), score.signum() * (score - standing)))
    };
    let mut engine = Engine::on(host.clone(), weights, HASH_BYTES, 1)?;
    let first = engine.search(&game, &Limits::nodes(SEARCH_NODES));
    let mut line = first.lines.into_iter().next();
    let is_narrow = first.depth >= NARROW_DEPTH && lead(&line).is_some();
    let promises = |(lead, gain): (i32, i32)| lead >= WINNING_LEAD || lead.min(gain) >= PROMISING_GAIN;
    if is_narrow {
        engine = Engine::on(host.clone(), weights, DEEPEST_HASH_BYTES, 1)?;
    }
    if is_narrow || lead(&line).is_some_and(promises) {
        line = best_line(&mut engine, DEEPER_NODES);
        if lead(&line).is_some_and(|(lead, gain)| lead.min(gain) >= WINNING_LEAD) {
            engine = Engine::on(host.clone(), weights, DEEPEST_HASH_BYTES, 1)?;
            line = best_line(&mut engine, DEEPEST_NODES);
        }
    }
    let step_nodes = if is_narrow { DEEPER_NODES } else { SEARCH_NODES };
    Ok(line.map(|line| Claim { line, engine, step_nodes }))
}

/// Turns a score for `mover` into one for White, or back.
fn for_white(score: i32, mover: Color) -> i32 {
    if mover == Color::White { score } else { -score }
}

impl ForcedWin {
    fn check(start: Position, Claim { line: claim, mut engine, step_nodes }: Claim) -> Option<ForcedWin> {
        let (mover, game) = (start.turn(), Game::new(start));
        let winner = if claim.score.mate_in()? > 0 { mover } else { !mover };
        let claimed_plies = (MATE - claim.score.centipawns().abs()) as usize;
        let mut prover = Prover::new(&mut engine, winner, step_nodes, PROOF_NODES);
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
        self.line.line_text()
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
    /// The largest winning lead in a start where the search sees no end, in centipawns for White.
    pub lead: Option<i32>,
    /// Each start with such a win or such a lead, and the search's best line from it.
    pub lines: Vec<(Position, Line)>,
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
        let (mut leads, mut lines) = (Vec::new(), Vec::new());
        for start in (0..starts).map(|seed| variant.shuffled_start(seed)) {
            let Some(claim) = search(&host, &weights, &start)? else { continue };
            let line = claim.line.clone();
            if line.score.mate_in().is_some() {
                let Some(win) = ForcedWin::check(start.clone(), claim) else {
                    continue;
                };
                lines.push((start, Line { moves: win.line.moves().into(), ..line }));
                wins.push(win);
            } else if line.score.centipawns().abs() >= WINNING_LEAD {
                leads.push(for_white(line.score.centipawns(), start.turn()));
                lines.push((start, line));
            }
        }
        let lead = leads.into_iter().max_by_key(|lead| lead.abs());
        Ok(StartSearch { starts: starts as usize, wins, lead, lines })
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

    /// The winning lead in a sentence, if there is one.
    pub fn lead_sentence(&self, name: &str) -> Option<String> {
        let lead = self.lead?;
        Some(format!(
            "A search finds no forced win from {} start position of {name}, but it sees {} about {} pawns ahead, \
             which is usually enough to win.",
            if self.starts == 1 { "the" } else { "one" },
            side_name(if lead > 0 { Color::White } else { Color::Black }),
            (lead.abs() + 50) / 100
        ))
    }

    /// The finding in plain sentences, about a variant that goes by `name`.
    pub fn sentences(&self, name: &str) -> String {
        let Some(win) = self.longest_win() else {
            if let Some(sentence) = self.lead_sentence(name) {
                return sentence;
            }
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
