//! The engine as an analyst of positions and games.

use std::fmt;
use std::sync::Arc;

use symchess_core::{Color, Game, GameResult, Move, Position};

use crate::{Engine, Host, Limits, MemoryError, Report, Score, Signals, Weights};

const HASH_BYTES: usize = 32 << 20;
/// The centipawns that raise the odds of a win by a factor of e.
const SCALE: f64 = 250.0;

/// A position's worth for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Eval {
    /// A forced win in `n` plies is `32000 - n`.
    pub centipawns: i32,
    /// The moves to a forced win, negative if it is Black's, and 0 once the game is won.
    pub mate: Option<i32>,
}

impl Eval {
    /// From White's centipawns, which may stand for a forced win.
    pub fn new(centipawns: i32) -> Eval {
        let (won, sign) = (Score::from_mate(0).centipawns().abs(), centipawns.signum());
        let plies =
            Some(won - centipawns.abs()).filter(|_| centipawns.abs() >= Score::from_mate(500).centipawns());
        Eval { centipawns, mate: plies.map(|plies| sign * ((plies + 1) / 2)) }
    }

    fn of_result(result: GameResult) -> Eval {
        match result {
            GameResult::Win(winner) => Eval::new(-winner.sign() * Score::from_mate(0).centipawns()),
            _ => Eval::new(0),
        }
    }

    /// What the search that chose a move says of the position after it. Its `score` is for White.
    pub fn after(score: i32, depth: u32) -> Option<Eval> {
        let before = Eval::new(score);
        let nearer = i32::from(before.mate.is_some_and(|moves| moves != 0)) * before.centipawns.signum();
        (depth > 0).then(|| Eval::new(before.centipawns + nearer))
    }

    /// White's share of the point, from 0 to 1, by a fixed curve.
    pub fn expected_score(self) -> f64 {
        1.0 / (1.0 + (-f64::from(self.centipawns) / SCALE).exp())
    }

    /// As a PGN comment. A game that is already won has none.
    pub fn command(self) -> Option<String> {
        (self.mate != Some(0)).then(|| format!("[%eval {}]", self.to_string().trim_start_matches('+')))
    }
}

/// In pawns, such as `+0.25`, or as `#-3`.
impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate {
            Some(moves) => write!(f, "#{moves}"),
            None if self.centipawns == 0 => f.write_str("0.00"),
            None => write!(f, "{:+.2}", f64::from(self.centipawns) / 100.0),
        }
    }
}

/// One of the best lines of a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestLine {
    pub eval: Eval,
    pub depth: u32,
    pub uci: Vec<String>,
    pub san: Vec<String>,
}

impl BestLine {
    fn all(position: &Position, report: &Report) -> Vec<BestLine> {
        let written = |moves: &[Move]| {
            let mut now = position.clone();
            let write = |&mv: &Move| {
                let texts = (now.uci(mv), now.san(mv));
                now.play(mv).ok().map(|()| texts)
            };
            moves.iter().map_while(write).unzip()
        };
        let lines = report.lines.iter().map(|line| {
            let (uci, san) = written(&line.moves);
            let eval = Eval::new(position.turn().sign() * line.score.centipawns());
            BestLine { eval, depth: report.depth, uci, san }
        });
        lines.collect()
    }
}

/// How bad a move is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    fn of(mover: Color, before: Eval, after: Eval) -> Option<Mark> {
        let lost = f64::from(mover.sign()) * (before.expected_score() - after.expected_score());
        let limits = [(0.15, Mark::Blunder), (0.10, Mark::Mistake), (0.05, Mark::Inaccuracy)];
        limits.into_iter().find(|&(least, _)| lost >= least).map(|(_, mark)| mark)
    }

    /// PGN's number for its sign.
    pub fn glyph(self) -> u8 {
        match self {
            Mark::Inaccuracy => 6,
            Mark::Mistake => 2,
            Mark::Blunder => 4,
        }
    }
}

/// What a review finds at one position of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// The moves before the position.
    pub ply: usize,
    pub eval: Eval,
    /// What is wrong with the move that was played here, and the line that was better.
    pub fault: Option<(Mark, BestLine)>,
}

/// An engine on one thread. Under a limit of nodes, the same question gets the same answer.
pub struct Analyst {
    engine: Engine,
    signals: Arc<Signals>,
}

impl Analyst {
    /// `signals` lets another thread stop it.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(weights: &Weights, signals: Arc<Signals>) -> Result<Analyst, MemoryError> {
        Analyst::on(Arc::new(crate::System::default()), weights, signals)
    }

    /// An analyst that takes its clock from `host`.
    pub fn on(host: Arc<dyn Host>, weights: &Weights, signals: Arc<Signals>) -> Result<Analyst, MemoryError> {
        Ok(Analyst { engine: Engine::on(host, weights, HASH_BYTES, 1)?, signals })
    }

    /// The best lines after the last move, also told to `progress` at each depth. A finished game has none.
    pub fn lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut progress: impl FnMut(Vec<BestLine>),
    ) -> Vec<BestLine> {
        if game.result() != GameResult::Unknown {
            return Vec::new();
        }
        self.engine.new_game();
        let mut tell = |report: &Report| progress(BestLine::all(game.position(), report));
        BestLine::all(game.position(), &self.engine.search_with(game, limits, &self.signals, &mut tell))
    }

    /// Judges every position, from the last to the first, so that each search knows what came of the move.
    pub fn review(&mut self, game: &Game, nodes: u64, mut visit: impl FnMut(Finding)) {
        self.engine.new_game();
        let (mut game, mut played) = (game.clone(), None::<(Move, Eval)>);
        loop {
            let position = game.position();
            // A game may go on past a draw that nobody claimed.
            let is_over = played.is_none() && game.result() != GameResult::Unknown;
            let mut search =
                || self.engine.search_with(&game, &Limits::nodes(nodes), &self.signals, &mut |_| ());
            let best = if is_over { None } else { BestLine::all(position, &search()).into_iter().next() };
            if self.signals.is_stopped() {
                return;
            }
            let eval = best.as_ref().map_or_else(|| Eval::of_result(game.result()), |best| best.eval);
            let fault = played.zip(best).and_then(|((mv, after), best)| {
                let differs = best.uci.first() != Some(&position.uci(mv));
                Mark::of(position.turn(), eval, after).filter(|_| differs).map(|mark| (mark, best))
            });
            visit(Finding { ply: game.moves().len(), eval, fault });
            let Some(mv) = game.undo() else { return };
            played = Some((mv, eval));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_score_becomes_that_of_the_position_after_its_move() {
        let after = |score, depth| Eval::after(score, depth).and_then(Eval::command);
        assert_eq!(after(-25, 7).as_deref(), Some("[%eval -0.25]"));
        // White mates in two, and then Black, to move, is mated after one more move of each.
        assert_eq!(after(31_997, 7).as_deref(), Some("[%eval #1]"));
        assert_eq!(after(-31_996, 7).as_deref(), Some("[%eval #-2]"));
        assert_eq!((after(31_999, 7), after(40, 0)), (None, None));
    }
}
