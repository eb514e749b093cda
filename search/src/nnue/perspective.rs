//! The board as each side's half of the network sees it.

use symchess_core::board::{Board, Geometry, Size};
use symchess_core::{Color, Square};

pub struct Perspectives {
    /// By side, and whether left and right are exchanged: each square's number in that perspective.
    numbers: [[[u8; 128]; 2]; 2],
    /// By the king's square: -1 left of the middle, 0 on it and 1 right of it.
    wings: [i8; 128],
    mirror: bool,
}

impl Perspectives {
    pub fn new(size: Size, mirror: bool) -> Perspectives {
        let (mut numbers, mut wings, files) = ([[[0; 128]; 2]; 2], [0; 128], i32::from(size.files));
        for square in size.squares() {
            let file = size.file(square);
            wings[square.index()] = (2 * file + 1 - files).signum() as i8;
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

    #[inline(always)]
    pub fn number(&self, color: Color, mirrored: bool, square: Square) -> usize {
        self.numbers[color.index()][usize::from(mirrored)][square.index()].into()
    }
}
