//! How a variant's board and pieces are usually drawn.

use crate::board::{Bitboard, PieceType, U256};
use crate::inspect::{Direction, directions};
use crate::rules::PieceRules;
use crate::{Color, Square, Variant};

/// Each piece is named by its capital letter, the pawn too.
///
/// ```
/// use symchess_core::{Color, Variant};
///
/// let shogi = Variant::builtin("shogi")?;
/// assert_eq!((shogi.promoted_side('P'), shogi.unpromoted_side('T')), (Some('T'), Some('P')));
/// assert_eq!((shogi.fen_symbol('T'), shogi.character(Color::White, 'T')), ("+P".into(), Some('と')));
///
/// let xiangqi = Variant::builtin("xiangqi")?;
/// assert!(xiangqi.is_played_on_points());
/// assert_eq!((xiangqi.river(), xiangqi.palace_lines().len()), (Some(5), 4));
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
impl Variant {
    fn record(&self, letter: char) -> Option<&PieceRules> {
        self.rules().type_of(letter).map(|own| self.rules().piece(own))
    }

    /// The letter of what a piece turns over to when it promotes, as in shogi.
    pub fn promoted_side(&self, letter: char) -> Option<char> {
        self.record(letter)?.promoted.map(|own| self.rules().letter(own))
    }

    /// The letter of the piece whose promoted side this is.
    pub fn unpromoted_side(&self, letter: char) -> Option<char> {
        self.record(letter)?.unpromoted.map(|own| self.rules().letter(own))
    }

    /// How FEN writes White's piece: as its letter, or a promoted side as `+P`.
    pub fn fen_symbol(&self, letter: char) -> String {
        self.unpromoted_side(letter).map_or(letter.into(), |base| format!("+{base}"))
    }

    /// The character that is written on a piece, where the game has such.
    pub fn character(&self, color: Color, letter: char) -> Option<char> {
        self.record(letter)?.characters.chars().take(1 + color.index()).last()
    }

    /// Whether any piece has a character.
    pub fn has_characters(&self) -> bool {
        self.rules().piece_types.iter().any(|piece| !piece.characters.is_empty())
    }

    /// The squares that a piece keeps to, if it does.
    pub fn region(&self, color: Color, letter: char) -> Option<Vec<Square>> {
        Some(self.record(letter)?.region?[color.index()].squares().collect())
    }

    /// The further moves that a piece has between some squares, and those squares.
    pub fn local_moves(&self, color: Color, letter: char) -> Option<(Vec<Direction>, Vec<Square>)> {
        let piece = self.record(letter).filter(|piece| piece.has_local_moves())?;
        Some((directions(&piece.local_moves), piece.local_squares[color.index()].squares().collect()))
    }

    /// Whether the pieces stand where lines cross, which they do in a game with palaces.
    pub fn is_played_on_points(&self) -> bool {
        !self.palace_lines().is_empty()
    }

    /// The ends of the diagonals of each palace, which is a king's region of three squares by three.
    pub fn palace_lines(&self) -> Vec<[Square; 2]> {
        let size = self.rules().size;
        let diagonals = |palace: U256| {
            let at = |step| size.step(palace.first(), step).filter(|&square| palace.has(square));
            let is_whole = palace.count() == 9 && (0..9).all(|n| at((n % 3, n / 3)).is_some());
            is_whole.then(|| Some([[at((0, 0))?, at((2, 2))?], [at((2, 0))?, at((0, 2))?]]))?
        };
        self.rules()
            .piece(PieceType::KING)
            .region
            .into_iter()
            .flatten()
            .filter_map(diagonals)
            .flatten()
            .collect()
    }

    /// The ranks on White's side of the river, if the pawns gain moves as they cross the middle of the board.
    pub fn river(&self) -> Option<u8> {
        let (half, crossed) = (self.ranks() / 2, self.rules().piece(PieceType::PAWN).local_squares[0]);
        let is_bank = self.squares().all(|square| crossed.has(square) == (self.rank_of(square) >= half));
        (is_bank && 2 * half == self.ranks()).then_some(half)
    }
}
