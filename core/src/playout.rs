//! Playing moves that are known to be legal, for programs that have listed them already and play millions.

use crate::board::{Past, Visit};
use crate::{GameResult, Move, Position, with_board};

#[doc(hidden)]
impl Position {
    /// `mv` must be one of [`Position::legal_moves`]. Returns what the history keeps of the position before it.
    pub fn play_listed(&mut self, mv: Move) -> Visit {
        let before = self.visit();
        self.play_legal(mv);
        before
    }

    pub fn visit(&self) -> Visit {
        with_board!(self, |board| board.visit())
    }

    /// The result of a game that has come here by `visits`.
    pub fn result_after(&self, visits: &[Visit], has_moves: bool) -> GameResult {
        let ending =
            with_board!(self, |board, t| board.ending(t, Past { visits, searched: 0 }, |_| !has_moves));
        ending.map_or(GameResult::Unknown, |ending| ending.winner.map_or(GameResult::Draw, GameResult::Win))
    }
}
