//! Exchanging left and right.

use crate::board::{Bits, Rules};
use crate::{Color, Move, Position, Square, Variant};

impl Rules {
    /// Whether every man and every region is alike to left and right. Castling may differ.
    pub fn is_symmetrical(&self) -> bool {
        let (size, goals) = (self.size, self.end.goals.map(|goal| goal.squares));
        let image = |square| size.square(i32::from(size.files) - 1 - size.file(square), size.rank(square));
        let regions = [self.pawn.double_step_squares, self.promotion.squares, goals, [self.holes; 2]];
        self.kinds.iter().all(|kind| kind.movement.is_symmetrical() && kind.first_move.is_symmetrical())
            && (regions.as_flattened().iter())
                .all(|region| region.squares().filter_map(image).all(|square| region.has(square)))
    }
}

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
    /// The same for its mirror image, if the rules let that be the same game.
    pub(crate) fn text_of_either_image(&self) -> String {
        let (variant, board, fen) = (self.variant(), self.board(), self.fen());
        let text = |image: &dyn Fn(Square) -> Square| {
            let men: Vec<_> = variant.squares().map(|square| self.piece_at(image(square))).collect();
            let rights = (0..4).filter(|right| board.castling >> right & 1 == 1);
            let castles = rights.filter_map(|right| board.castle(self.tables(), right));
            let mut castles: Vec<_> =
                castles.map(|c| [c.king_from, c.king_to, c.rook_from].map(image)).collect();
            castles.sort();
            let counts: Vec<&str> = fen.split(' ').skip(4).collect();
            format!("{men:?}{castles:?}{}{:?}{counts:?}", self.turn(), board.en_passant.map(image))
        };
        let mirrored =
            variant.rules().is_symmetrical().then(|| text(&|square| variant.mirror_square(square)));
        mirrored.into_iter().fold(text(&|square| square), Ord::min)
    }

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
        let rules = variant.rules();
        let castles_alike = Color::BOTH.into_iter().all(|color| {
            let wing = |wing: usize| {
                let right = 2 * color.index() + wing;
                board
                    .castle(self.tables(), right)
                    .filter(|_| board.castling >> right & 1 == 1)
                    .map(|c| [c.king_to, c.rook_from])
            };
            wing(0) == wing(1).map(|squares| squares.map(|square| variant.mirror_square(square)))
        });
        rules.is_symmetrical()
            && castles_alike
            && !rules.shuffle
            && (board.en_passant.is_none() || !rules.has_other_pawns)
            && board.en_passant.is_none_or(|passed| passed == variant.mirror_square(passed))
            && variant
                .squares()
                .all(|square| self.piece_at(square) == self.piece_at(variant.mirror_square(square)))
    }
}
