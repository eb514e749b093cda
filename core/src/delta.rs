//! What a move changes, for programs that draw it.

use crate::board::{Change, Place};
use crate::moves::Move;
use crate::position::{Piece, Position};
use crate::with_board;

/// The pieces that a move removes and adds. A piece that moves is in both lists.
///
/// ```
/// use symchess_core::{Place, Variant};
///
/// let crazyhouse = Variant::builtin("crazyhouse")?;
/// let position = crazyhouse.position("4k3/8/8/3p4/4N3/8/8/4K3[] b")?;
/// let delta = position.delta(position.parse_move("dxe4")?);
/// let [d5, e4] = ["d5", "e4"].map(|name| Place::Square(crazyhouse.parse_square(name).unwrap()));
/// assert!(delta.removed().map(|(place, piece)| (place, piece.letter)).eq([(e4, 'N'), (d5, 'P')]));
/// assert!(delta.added().map(|(place, piece)| (place, piece.letter)).eq([(Place::Hand, 'N'), (e4, 'P')]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    removed: Vec<(Place, Piece)>,
    added: Vec<(Place, Piece)>,
}

impl Delta {
    /// Each piece that leaves a place, as it was before the move.
    pub fn removed(&self) -> impl Iterator<Item = (Place, Piece)> {
        self.removed.iter().copied()
    }

    /// Each piece that comes to a place, as it is after the move.
    pub fn added(&self) -> impl Iterator<Item = (Place, Piece)> {
        self.added.iter().copied()
    }
}

impl Position {
    /// What `mv` changes. A move that is not legal here changes nothing.
    pub fn delta(&self, mv: Move) -> Delta {
        let mut changes = Vec::new();
        let after = with_board!(self, |board, t| {
            let mut board = *board;
            if self.is_legal(mv) {
                board.play_noting(t, mv, &mut changes);
            }
            Position::of_board(self.variant(), board)
        });
        let mut lasting: Vec<Change> = Vec::new();
        for change in changes {
            let opposite = Change { is_added: !change.is_added, ..change };
            match lasting.iter().position(|&earlier| earlier == opposite) {
                Some(undone) => _ = lasting.remove(undone),
                None => lasting.push(change),
            }
        }
        let list = |position: &Position, is_added| {
            let entry = |&Change { place, color, piece_type, .. }: &Change| match place {
                Place::Square(square) => Some((place, position.piece_at(square)?)),
                Place::Hand => Some((place, position.piece(color, piece_type))),
            };
            lasting.iter().filter(|change| change.is_added == is_added).filter_map(entry).collect()
        };
        Delta { removed: list(self, false), added: list(&after, true) }
    }
}
