//! What the other side threatens: null moves and pins.

use crate::board::{Bitboard, Board, Geometry, Tables};
use crate::{Color, Position, Square, with_board};

impl Position {
    /// The position after a null move. There is none in check, or once the game is won or lost on the board.
    ///
    /// ```
    /// let chess = symchess_core::Variant::builtin("chess")?;
    /// assert!(chess.start().after_null_move().unwrap().fen().ends_with(" b KQkq - 1 1"));
    /// assert!(chess.position("k7/8/8/8/8/8/8/R6K b")?.after_null_move().is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn after_null_move(&self) -> Option<Position> {
        with_board!(self, |board, t| {
            let mut board = *board;
            if self.in_check() || board.state().decided.is_some() {
                return None;
            }
            board.clock = board.clock.saturating_add(1);
            board.play_null(t);
            Some(Position::of_board(self.variant(), board))
        })
    }

    /// Each royal piece of `color` that only a piece on `square` shields, and the attacker that it is shielded from.
    pub fn pins(&self, color: Color, square: Square) -> Vec<(Square, Square)> {
        with_board!(self, |board, t| pins(board, t, color, square))
    }
}

fn pins<G: Geometry>(board: &Board<G>, t: &Tables<G>, color: Color, square: Square) -> Vec<(Square, Square)> {
    let (here, mut pins) = (G::Bitboard::of(square), Vec::new());
    for royal in board.current_royals(t, color).squares().filter(|&royal| royal != square) {
        let [open, shielded] = [board.obstacles() & !here, board.obstacles() | here]
            .map(|obstacles| board.attackers(t, !color, royal, obstacles));
        pins.extend((open & !shielded & !here).squares().map(|attacker| (royal, attacker)));
    }
    pins
}
