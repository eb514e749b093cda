//! Pictures of positions and pieces.

pub mod board;
pub mod diagram;
pub mod svg;

/// The filled chess symbol for a letter, where the piece with that letter is the orthodox one.
pub fn symbol(variant: &symchess_core::Variant, letter: char) -> Option<char> {
    let orthodox = letter == 'P'
        || variant.pieces().any(|piece| piece.letter == letter && piece.moves == letter.to_string());
    "KQRBNP".find(letter).filter(|_| orthodox).and_then(|index| "♚♛♜♝♞♟".chars().nth(index))
}
