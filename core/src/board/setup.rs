//! Boards that no move has made, for the endgame tables and for material odds.

use super::{Board, Geometry, Tables, VariantState};
use crate::bitboard::Bitboard;
use crate::piece::Placed;
use crate::square::{Color, Square};

impl<G: Geometry> Board<G> {
    /// The pieces must be on different squares, with the kings that the variant has.
    /// `None` if a king is in a check that
    /// no game could bring about.
    #[inline(always)]
    pub fn with_pieces(t: &Tables<G>, turn: Color, pieces: impl Iterator<Item = Placed>) -> Option<Board<G>> {
        let mut board = Board { turn, ply: turn.index() as u32, ..Board::empty() };
        for (square, color, piece_type) in pieces {
            board.put(t, color, piece_type, square, &mut ());
        }
        if board.royal_attackers(t, !turn).any() {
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
        self.castling != 0 || self.state().unmoved != 0
    }

    /// Each of `squares` must hold a piece.
    pub(crate) fn without_pieces(&self, t: &Tables<G>, squares: &[Square]) -> Board<G> {
        let mut board = Board { en_passant: None, ..*self };
        squares.iter().for_each(|&square| board.remove(t, square, &mut ()));
        board.convert(t)
    }

    pub fn without_rights(&self, t: &Tables<G>) -> Board<G> {
        let mut board = Board { castling: 0, ..*self };
        board.set_state(VariantState { unmoved: 0, ..board.state() });
        board.convert(t)
    }
}
