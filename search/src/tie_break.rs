//! The squares as each side sees them. Ties are broken in this order, so that they favour no colour.

use symchess_core::board::{Bitboard, Geometry, Rules};
use symchess_core::{Color, Move, Square, Variant, with_board};

/// The bits that [`TieBreak::of_move`] fills.
#[inline(always)]
pub fn move_bits<G: Geometry>() -> u32 {
    if G::LARGE { 16 } else { 14 }
}

#[derive(Clone)]
pub struct TieBreak([[u8; Square::COUNT]; 2]);

/// Whether some piece moves differently to its left and right. Black's are White's turned half round.
fn has_handed_piece(rules: &Rules) -> bool {
    !rules.piece_types.iter().all(|piece_type| piece_type.movement.is_symmetrical())
}

impl TieBreak {
    /// Black sees the board mirrored, or turned half round where only that makes its army White's.
    pub fn new(variant: &Variant) -> TieBreak {
        let (size, start) = (variant.rules().size, variant.start());
        let image = |square: Square, turned: bool| {
            let file = if turned { i32::from(size.files) - 1 - size.file(square) } else { size.file(square) };
            size.square(file, size.own_rank(Color::Black, square)).unwrap_or(square)
        };
        let swaps_armies = |turned| {
            with_board!(start, |board| board.side(Color::White).squares().all(|square| {
                let image = image(square, turned);
                board.side(Color::Black).has(image) && board.type_at(image) == board.type_at(square)
            }))
        };
        let turned = has_handed_piece(variant.rules()) || (swaps_armies(true) && !swaps_armies(false));
        let mut numbers = [[0; Square::COUNT]; 2];
        for square in size.squares() {
            numbers[Color::White.index()][square.index()] = square.index() as u8;
            numbers[Color::Black.index()][square.index()] = image(square, turned).index() as u8;
        }
        TieBreak(numbers)
    }

    /// The square's number, counted from `color`'s own corner.
    #[inline(always)]
    pub fn of_square(&self, color: Color, square: Square) -> i32 {
        self.0[color.index()][square.index()].into()
    }

    /// Higher for a move that lands further forward.
    #[inline(always)]
    pub fn of_move<G: Geometry>(&self, color: Color, mv: Move) -> i32 {
        self.of_arrival::<G>(color, mv.to()) | self.of_square(color, mv.from())
    }

    /// The part of [`TieBreak::of_move`] that the target square gives.
    #[inline(always)]
    pub fn of_arrival<G: Geometry>(&self, color: Color, to: Square) -> i32 {
        self.of_square(color, to) << (move_bits::<G>() / 2)
    }
}
