//! Boards made from a list of men, for the endgame tables.

use super::{AnySize, Bits, Board, Extra, Geometry, Kind, Rules, Tables};
use crate::{Color, Position, Square, Variant, fen};

impl Rules {
    /// Whether a FEN may have this man on this square.
    pub fn may_stand(&self, color: Color, kind: Kind, square: Square) -> bool {
        fen::check_square(self, square, color, kind).is_ok()
    }
}

impl<G: Geometry> Board<G> {
    /// The men must be on different squares, with one king a side. `None` if a king is in a check that
    /// no game could bring about.
    #[inline(always)]
    pub fn with_men(t: &Tables<G>, turn: Color, men: impl Iterator<Item = fen::Man>) -> Option<Board<G>> {
        let mut board = Board { turn, ply: turn.index() as u32, ..Board::empty() };
        for (square, color, kind) in men {
            board.put(t, color, kind, square);
        }
        if board.attackers(t, turn, board.men(!turn, Kind::KING).first(), board.occupied()).any() {
            return None;
        }
        board.finish_setup(t);
        (t.rules.checks_allowed || !board.in_check()).then_some(board)
    }

    #[inline(always)]
    pub fn has_en_passant(&self) -> bool {
        self.en_passant.is_some()
    }

    /// Whether a side may still castle, swap or make a first-move leap.
    #[inline(always)]
    pub fn has_rights(&self) -> bool {
        self.castling != 0 || self.extra().unmoved != 0
    }
}

impl Square {
    #[inline(always)]
    #[doc(hidden)]
    pub const fn numbered(index: usize) -> Square {
        Square(index as u8)
    }
}

impl Position {
    /// Whether a side may still castle, swap or make a first-move leap.
    pub fn has_rights(&self) -> bool {
        self.board().has_rights()
    }

    /// Whether the plies since the last capture or pawn move are enough for a draw.
    pub fn has_reached_move_rule(&self) -> bool {
        self.board().clock() >= self.variant().rules().clock_limit
    }
}

#[doc(hidden)]
impl Position {
    pub fn of_board(variant: &Variant, board: Board<AnySize>) -> Position {
        Position::new(variant.clone(), board)
    }

    pub fn without_rights(&self) -> Position {
        let mut board = Board { castling: 0, ..*self.board() };
        board.set_extra(Extra { unmoved: 0, ..board.extra() });
        Position::of_board(self.variant(), board.convert(self.tables()))
    }
}
