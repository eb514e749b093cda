//! Squares and kinds of piece as numbers, which are those of python-chess wherever it has one.
//!
//! A number means the same on every board, so the squares beyond h8 come after those of 8x8. Then come the
//! other squares of the first 12 files, and last the files beyond those.

use pyo3::prelude::*;
use symchess_core::{Square, Variant};

use crate::errors::{Checked, bad_value};

const FILES: u8 = 16;
const RANKS: u8 = 16;
/// A kind's number is its place here, from 1.
const LETTERS: &str = "PNBRQKACDEFGHIJLMOSTUVWXYZ";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u8,
    pub rank: u8,
}

impl Place {
    pub fn new(file: u8, rank: u8) -> Option<Place> {
        (file < FILES && rank < RANKS).then_some(Place { file, rank })
    }

    pub fn of(variant: &Variant, square: Square) -> Place {
        Place { file: variant.file_of(square), rank: variant.rank_of(square) }
    }

    pub fn number(self) -> u8 {
        match self {
            Place { file: file @ ..8, rank: rank @ ..8 } => 8 * rank + file,
            Place { file: file @ ..12, rank: rank @ ..8 } => 64 + 4 * rank + (file - 8),
            Place { file: file @ ..12, rank } => 12 * rank + file,
            Place { file, rank } => 192 + 4 * rank + (file - 12),
        }
    }

    pub fn name(self) -> String {
        format!("{}{}", char::from(b'a' + self.file), self.rank + 1)
    }

    pub fn on(self, variant: &Variant) -> PyResult<Square> {
        let square = variant.square(self.file, self.rank);
        square.ok_or_else(|| bad_value(format_args!("{} is not a square of this board", self.name())))
    }
}

impl FromPyObject<'_, '_> for Place {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Place> {
        let Checked::<u8>(number) = value.extract()?;
        let (file, rank) = match number {
            ..64 => (number % 8, number / 8),
            64..96 => (8 + number % 4, (number - 64) / 4),
            96..192 => (number % 12, number / 12),
            _ => (12 + number % 4, (number - 192) / 4),
        };
        Ok(Place { file, rank })
    }
}

pub fn letter_of(piece_type: usize) -> PyResult<char> {
    let letter = piece_type.checked_sub(1).and_then(|index| LETTERS.chars().nth(index));
    letter.ok_or_else(|| bad_value(format_args!("no piece type has the number {piece_type}")))
}

/// The type of the piece with this letter, in either case.
#[pyfunction]
pub fn piece_type_of(symbol: char) -> PyResult<usize> {
    let index = LETTERS.find(symbol.to_ascii_uppercase());
    index.map(|index| index + 1).ok_or_else(|| bad_value(format_args!("{symbol:?} is not a piece's letter")))
}

/// A piece type's letter, in lower case.
#[pyfunction]
pub fn piece_symbol(piece_type: Checked<usize>) -> PyResult<char> {
    Ok(letter_of(piece_type.0)?.to_ascii_lowercase())
}

/// The square on a file and rank, both counted from 0.
#[pyfunction]
pub fn square(file_index: Checked<u8>, rank_index: Checked<u8>) -> PyResult<u8> {
    let place = Place::new(file_index.0, rank_index.0);
    place.map(Place::number).ok_or_else(|| bad_value(format_args!("no board is larger than {FILES}x{RANKS}")))
}

/// A square's file, from 0.
#[pyfunction]
pub fn square_file(square: Place) -> u8 {
    square.file
}

/// A square's rank, from 0.
#[pyfunction]
pub fn square_rank(square: Place) -> u8 {
    square.rank
}
