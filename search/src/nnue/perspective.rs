//! The board as each side's half of the network sees it.

use symchess_core::board::{Board, Change, Geometry, Place, Rules};
use symchess_core::{Color, Square};

use super::{Input, Shape};

pub struct Perspectives {
    /// By side, and whether left and right are exchanged: each square's number in that perspective.
    numbers: [[[u8; Square::COUNT]; 2]; 2],
    /// By the king's square: -1 left of the middle, 0 on it and 1 right of it. All are 0 in a game without kings.
    wings: [i8; Square::COUNT],
    mirror: bool,
}

impl Perspectives {
    pub fn new(rules: &Rules, mirror: bool) -> Perspectives {
        let (size, has_king) = (rules.size, rules.has_king);
        let (mut numbers, mut wings, files) =
            ([[[0; Square::COUNT]; 2]; 2], [0; Square::COUNT], i32::from(size.files));
        for square in size.squares() {
            let file = size.file(square);
            wings[square.index()] = if has_king { (2 * file + 1 - files).signum() as i8 } else { 0 };
            for color in Color::BOTH {
                for (numbers, file) in numbers[color.index()].iter_mut().zip([file, files - 1 - file]) {
                    numbers[square.index()] = (size.own_rank(color, square) * files + file) as u8;
                }
            }
        }
        Perspectives { numbers, wings, mirror }
    }

    /// Whether `color` sees left and right exchanged. Black sits across the board, and so does
    /// unless its king decides.
    #[inline(always)]
    pub fn is_mirrored<G: Geometry>(&self, board: &Board<G>, color: Color) -> bool {
        if self.is_decided(board, color) {
            self.wings[board.king(color).index()] > 0
        } else {
            color == Color::Black
        }
    }

    #[inline(always)]
    fn is_decided<G: Geometry>(&self, board: &Board<G>, color: Color) -> bool {
        self.mirror && self.wings[board.king(color).index()] != 0
    }

    /// Whether the other perspective of `color` is as good, as with a king on the middle file.
    #[inline(always)]
    pub fn is_arbitrary<G: Geometry>(&self, board: &Board<G>, color: Color) -> bool {
        self.mirror && !self.is_decided(board, color)
    }

    /// The row of the piece that `change` is about, in the perspective of `viewer`.
    #[inline(always)]
    pub fn row(&self, shape: &Shape, viewer: Color, mirrored: bool, change: Change) -> usize {
        let input = match change.place {
            Place::Square(square) => Input::Piece(
                change.piece_type,
                self.numbers[viewer.index()][usize::from(mirrored)][square.index()].into(),
            ),
            Place::Hand => Input::Hand(change.piece_type),
        };
        shape.row(input) + usize::from(change.color != viewer)
    }
}
