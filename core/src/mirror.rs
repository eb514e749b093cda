//! Exchanging left and right.

use crate::{Color, Move, Position, Square, Variant};

impl Variant {
    fn mirror_square(&self, square: Square) -> Square {
        self.square(self.files() - 1 - self.file_of(square), self.rank_of(square)).unwrap_or(square)
    }

    /// The same move on the other wing. It is legal in the mirror image of its position if the rules
    /// [do not tell left from right](Position::is_own_mirror_image).
    pub fn mirror_move(&self, mv: Move) -> Move {
        let [from, to] = [mv.from(), mv.to()].map(|square| self.mirror_square(square).index() as u32);
        Move::from_bits(mv.bits() & !0xffff | to << 8 | from)
    }
}

impl Position {
    /// Whether left and right are alike here, in the men and in all that the rules let them do.
    ///
    /// ```
    /// use symchess_core::Variant;
    ///
    /// let is_symmetrical = |name| Variant::builtin(name).map(|variant| variant.start().is_own_mirror_image());
    /// assert!(is_symmetrical("russian")? && !is_symmetrical("modern")?);
    /// assert!(!is_symmetrical("russian+pieces.N=NlW")?);
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn is_own_mirror_image(&self) -> bool {
        let (variant, board) = (self.variant(), self.board());
        let moves_alike = variant.pieces().map(|piece| piece.directions()).all(|all| {
            let ways = || all.iter().map(|way| (way.step, way.move_range, way.capture_range));
            ways().all(|((x, y), moves, captures)| ways().any(|other| other == ((-x, y), moves, captures)))
        });
        let castles_alike = Color::BOTH.into_iter().all(|color| {
            let wing = |wing: usize| {
                let right = 2 * color.index() + wing;
                variant.rules().castles[right]
                    .filter(|_| board.castling >> right & 1 == 1)
                    .map(|c| [c.king_to, c.rook_from])
            };
            wing(0) == wing(1).map(|squares| squares.map(|square| variant.mirror_square(square)))
        });
        moves_alike
            && castles_alike
            && board.en_passant.is_none_or(|passed| passed == variant.mirror_square(passed))
            && variant
                .squares()
                .all(|square| self.piece_at(square) == self.piece_at(variant.mirror_square(square)))
    }
}
