//! A move that needs no board, as in python-chess.

use pyo3::prelude::*;
use pyo3::types::PyType;
use symchess_core::text::quote;
use symchess_core::{self as core, Position, Square, Variant};

use crate::errors::{Checked, IllegalMoveError, InvalidMoveError, bad_move};
use crate::squares::{Place, letter_of, piece_type_of};

/// Two squares and any promotion, as UCI writes a move. A drop has its target twice, and the piece.
#[pyclass(module = "symchess", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move {
    from: Place,
    to: Place,
    /// A capital letter.
    letter: Option<char>,
}

impl Move {
    pub fn at(variant: &Variant, (from, to, letter): (Square, Square, Option<char>)) -> Move {
        Move { from: Place::of(variant, from), to: Place::of(variant, to), letter }
    }

    fn is_drop(self) -> bool {
        self.from == self.to
    }

    pub fn of(position: &Position, mv: core::Move) -> Move {
        Move::at(position.variant(), position.coordinates(mv))
    }

    pub fn coordinates(self, variant: &Variant) -> Option<(Square, Square, Option<char>)> {
        let square = |place: Place| variant.square(place.file, place.rank);
        Some((square(self.from)?, square(self.to)?, self.letter))
    }

    /// The legal move that it stands for. Castling may also be written as taking the rook.
    pub fn legal(self, position: &Position) -> PyResult<core::Move> {
        let wanted = self.coordinates(position.variant());
        if let Some(mv) =
            position.legal_moves().into_iter().find(|&mv| Some(position.coordinates(mv)) == wanted)
        {
            return Ok(mv);
        }
        let illegal = |why: &str| IllegalMoveError::new_err(format!("illegal move {}: {why}", self.uci()));
        wanted.ok_or_else(|| illegal("it leaves the board"))?;
        let read = position.parse_move(&self.uci()).map_err(bad_move)?;
        let castles = self.letter.is_none() && position.facts(read).is_some_and(|facts| facts.castling);
        castles.then_some(read).ok_or_else(|| illegal(&format!("write it as {}", position.uci(read))))
    }
}

fn split_place(text: &str) -> Option<(Place, &str)> {
    let file = text.bytes().next().filter(u8::is_ascii_lowercase)? - b'a';
    let rest = text[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let rank: u8 = text[1..text.len() - rest.len()].parse().ok()?;
    Some((Place::new(file, rank.checked_sub(1)?)?, rest))
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (from_square, to_square, promotion = None, drop = None))]
    fn new(
        from_square: Place,
        to_square: Place,
        promotion: Option<Checked<usize>>,
        drop: Option<Checked<usize>>,
    ) -> PyResult<Move> {
        Ok(Move {
            from: from_square,
            to: to_square,
            letter: promotion.or(drop).map(|kind| letter_of(kind.0)).transpose()?,
        })
    }

    /// Reads a move such as `e2e4`, `a9a10q` or `N@f3`.
    #[staticmethod]
    pub fn from_uci(uci: &str) -> PyResult<Move> {
        let read = || {
            if let [letter @ b'A'..=b'Z', b'@', ..] = *uci.as_bytes() {
                let (to, _) = split_place(&uci[2..]).filter(|(_, rest)| rest.is_empty())?;
                return Some(Move { from: to, to, letter: Some(letter.into()) });
            }
            let (from, rest) = split_place(uci)?;
            let (to, rest) = split_place(rest).filter(|(to, _)| *to != from)?;
            match rest.as_bytes() {
                [] => Some(Move { from, to, letter: None }),
                [letter @ b'a'..=b'z'] => {
                    Some(Move { from, to, letter: Some(letter.to_ascii_uppercase().into()) })
                }
                _ => None,
            }
        };
        read().ok_or_else(|| InvalidMoveError::new_err(format!("{} is not a move such as e2e4", quote(uci))))
    }

    #[getter(from_square)]
    fn origin(&self) -> u8 {
        self.from.number()
    }

    #[getter(to_square)]
    fn target(&self) -> u8 {
        self.to.number()
    }

    #[getter]
    fn promotion(&self) -> PyResult<Option<usize>> {
        self.letter.filter(|_| !self.is_drop()).map(piece_type_of).transpose()
    }

    #[getter(drop)]
    fn dropped(&self) -> PyResult<Option<usize>> {
        self.letter.filter(|_| self.is_drop()).map(piece_type_of).transpose()
    }

    pub fn uci(&self) -> String {
        if let Some(letter) = self.letter.filter(|_| self.is_drop()) {
            return format!("{letter}@{}", self.to.name());
        }
        let mut text = self.from.name() + &self.to.name();
        text.extend(self.letter.map(|letter| letter.to_ascii_lowercase()));
        text
    }

    fn __str__(&self) -> String {
        self.uci()
    }

    fn __repr__(&self) -> String {
        format!("Move.from_uci('{}')", self.uci())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Parts)> {
        Ok((py.get_type::<Move>(), (self.origin(), self.target(), self.promotion()?, self.dropped()?)))
    }
}

type Parts = (u8, u8, Option<usize>, Option<usize>);
