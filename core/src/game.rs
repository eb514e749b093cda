//! A series of moves, and how it ends.

use std::fmt;

pub use crate::board::Status;
use crate::board::{Ending, Visit};
use crate::{Color, Move, MoveError, Position};

/// Who won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// `1-0` or `0-1`.
    Win(Color),
    /// `1/2-1/2`.
    Draw,
    /// `*`: unfinished or not recorded, and never counted as a draw.
    Unknown,
}

impl GameResult {
    /// The result as PGN writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            GameResult::Win(Color::White) => "1-0",
            GameResult::Win(Color::Black) => "0-1",
            GameResult::Draw => "1/2-1/2",
            GameResult::Unknown => "*",
        }
    }

    /// Reads a result, also with typographic dashes and halves.
    pub fn parse(text: &str) -> Option<GameResult> {
        match text.trim() {
            "1-0" | "1–0" | "1:0" => Some(GameResult::Win(Color::White)),
            "0-1" | "0–1" | "0:1" => Some(GameResult::Win(Color::Black)),
            "1/2-1/2" | "1/2–1/2" | "½-½" | "½–½" | "1/2" | "0.5-0.5" => Some(GameResult::Draw),
            // What is left of ½-½ in a file that was not decoded in its own encoding.
            "\u{fffd}-\u{fffd}" => Some(GameResult::Draw),
            "*" => Some(GameResult::Unknown),
            _ => None,
        }
    }

    /// 1, 0.5 or 0 for `color`, if the result is known.
    pub fn score(self, color: Color) -> Option<f64> {
        match self {
            GameResult::Win(winner) => Some(f64::from(u8::from(winner == color))),
            GameResult::Draw => Some(0.5),
            GameResult::Unknown => None,
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A start position and the legal moves played from it.
///
/// ```
/// use symchess_core::{Color, Game, GameResult, Status, Variant};
///
/// let mut game = Game::new(Variant::builtin("chess")?.start());
/// for text in "f3 e5 g4 Qh4#".split(' ') {
///     game.play_text(text)?;
/// }
/// assert_eq!((game.status(), game.result()), (Status::Checkmate, GameResult::Win(Color::Black)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    start: Position,
    position: Position,
    moves: Vec<Move>,
    /// The position before each move, as far as a repetition needs it.
    visits: Vec<Visit>,
    /// The position before each move, kept only from the first [`Game::undo`] on.
    earlier: Option<Vec<Position>>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Game {
        Game { position: start.clone(), start, moves: Vec::new(), visits: Vec::new(), earlier: None }
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    #[doc(hidden)]
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    /// Makes a legal move. It may follow a draw by rule, as in games where draws must be claimed.
    pub fn play(&mut self, mv: Move) -> Result<(), MoveError> {
        let (visit, before) = (self.position.visit(), self.earlier.as_ref().map(|_| self.position.clone()));
        self.position.play(mv)?;
        if let Some(earlier) = &mut self.earlier {
            earlier.extend(before);
        }
        self.visits.push(visit);
        self.moves.push(mv);
        Ok(())
    }

    /// Reads a move in either notation and makes it.
    pub fn play_text(&mut self, text: &str) -> Result<Move, MoveError> {
        let mv = self.position.parse_move(text)?;
        self.play(mv).map(|()| mv)
    }

    /// Takes the last move back.
    pub fn undo(&mut self) -> Option<Move> {
        if self.earlier.is_none() {
            let mut earlier = Vec::with_capacity(self.moves.len());
            self.replay(|position, _| earlier.push(position.clone()));
            self.earlier = Some(earlier);
        }
        self.position = self.earlier.as_mut()?.pop()?;
        self.visits.pop();
        self.moves.pop()
    }

    /// How often the last position has occurred, counting this time.
    pub fn occurrences(&self) -> usize {
        1 + self.visits.iter().filter(|visit| visit.repeats(self.position.visit())).count()
    }

    /// Calls `visit` with each move and the position before it, and returns the last position.
    pub fn replay(&self, mut visit: impl FnMut(&Position, Move)) -> Position {
        let mut position = self.start.clone();
        for &mv in &self.moves {
            visit(&position, mv);
            position.play_legal(mv);
        }
        position
    }

    fn ending(&self) -> Option<Ending> {
        self.position.ending(&self.visits)
    }

    /// Its moves in SAN with their numbers, such as `1. Nc3 e6 2. Ne4`.
    pub fn line_text(&self) -> String {
        let mut words: Vec<String> = Vec::new();
        self.replay(|position, mv| {
            match position.turn() {
                Color::White => words.push(format!("{}.", position.move_number())),
                Color::Black if words.is_empty() => words.push(format!("{}...", position.move_number())),
                Color::Black => {}
            }
            words.push(position.san(mv));
        });
        words.join(" ")
    }

    /// How the game stands.
    pub fn status(&self) -> Status {
        self.ending().map_or(Status::Ongoing, |ending| ending.status)
    }

    /// The result under the rules, which is unknown while the game goes on.
    pub fn result(&self) -> GameResult {
        self.ending()
            .map_or(GameResult::Unknown, |ending| ending.winner.map_or(GameResult::Draw, GameResult::Win))
    }
}
