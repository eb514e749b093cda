//! Exchanging left and right.

use crate::moves::Move;
use crate::position::Position;
use crate::rules::{CastleSquares, Tier};
use crate::square::{Color, Square};
use crate::variant::Variant;
use crate::with_board;

impl Variant {
    /// A text that two variants share if they are one game, or mirror images of one. It is for
    /// comparing many at once, and may differ in another version.
    ///
    /// ```
    /// let game = |start: &str| symchess_core::Variant::builtin(&format!("chess+start={start}")).map(|v| v.identity());
    /// let usual = game("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")?;
    /// assert_eq!(usual, game("rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBKQBNR")?);
    /// assert_ne!(usual, game("rnbkqbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR")?);
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn identity(&self) -> String {
        // The start's own text has the squares that these keys lead to.
        let placing = ["start", "castling.kingside", "castling.queenside", "castling.king_steps"];
        let (start, promotions) = (self.start(), self.promotion_pieces());
        let is_general = self.rules().tier() == Tier::General;
        let appears = |letter| {
            promotions.contains(&letter)
                || is_general
                || Color::BOTH.iter().any(|&side| start.count(side, letter) > 0)
        };
        let counts = |key: &str| match key.strip_prefix("pieces.") {
            Some(rest) => rest.starts_with(appears),
            None => self.is_shuffled() || !placing.contains(&key),
        };
        let rules = self.meanings().filter(|(key, _)| counts(key));
        format!("{:?}{}", Vec::from_iter(rules), start.text_of_either_image())
    }

    fn mirror_square(&self, square: Square) -> Square {
        self.square(self.files() - 1 - self.file_of(square), self.rank_of(square)).unwrap_or(square)
    }

    /// The same move on the other wing. It is legal in the mirror image of its position if the rules
    /// [do not tell left from right](Position::is_own_mirror_image).
    pub fn mirror_move(&self, mv: Move) -> Move {
        let flags = match (mv.wall(), mv.gated()) {
            (Some(wall), _) => mv.flags().with_wall(self.mirror_square(wall)),
            (_, Some((piece_type, at_rook))) => mv.flags().gating(piece_type, at_rook),
            _ => mv.flags(),
        };
        Move::new(self.mirror_square(mv.from()), self.mirror_square(mv.to()), flags)
    }
}

impl Position {
    /// The squares of a castling right that is still held.
    fn held_castle(&self, right: usize) -> Option<CastleSquares> {
        with_board!(self, |board, t| board.castle(t, right).filter(|_| board.castling >> right & 1 == 1))
    }

    /// The same for its mirror image, if the rules let that be the same game.
    fn text_of_either_image(&self) -> String {
        let (variant, fen) = (self.variant(), self.fen());
        let text = |image: &dyn Fn(Square) -> Square| {
            let pieces: Vec<_> = variant.squares().map(|square| self.piece_at(image(square))).collect();
            let castles = (0..4).filter_map(|right| self.held_castle(right));
            let mut castles: Vec<_> =
                castles.map(|c| [c.king_from, c.king_to, c.rook_from].map(image)).collect();
            castles.sort();
            let counts: Vec<&str> = fen.split(' ').skip(4).collect();
            let hands = Color::BOTH.map(|color| Vec::from_iter(self.hand(color)));
            let duck = String::from_iter(self.walls().map(|wall| variant.square_name(image(wall))));
            format!(
                "{pieces:?}{hands:?}{castles:?}{}{:?}{counts:?}{duck}",
                self.turn(),
                self.en_passant().map(image)
            )
        };
        let mirrored =
            variant.rules().is_symmetrical().then(|| text(&|square| variant.mirror_square(square)));
        mirrored.into_iter().fold(text(&|square| square), Ord::min)
    }

    /// Whether left and right are alike here, in the pieces and in all that the rules let them do.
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
        let variant = self.variant();
        let rules = variant.rules();
        let castles_alike = Color::BOTH.into_iter().all(|color| {
            let wing =
                |wing: usize| self.held_castle(2 * color.index() + wing).map(|c| [c.king_to, c.rook_from]);
            wing(0) == wing(1).map(|squares| squares.map(|square| variant.mirror_square(square)))
        });
        rules.is_symmetrical()
            && castles_alike
            && !rules.shuffle
            && self.walls().all(|wall| self.is_wall(variant.mirror_square(wall)))
            && (self.en_passant().is_none() || !rules.has_other_pawns)
            && self.en_passant().is_none_or(|passed| passed == variant.mirror_square(passed))
            && variant
                .squares()
                .all(|square| self.piece_at(square) == self.piece_at(variant.mirror_square(square)))
    }
}
