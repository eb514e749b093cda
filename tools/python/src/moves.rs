//! A move that needs no board, as in python-chess.

use std::hash::{Hash, Hasher};

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use symchess_core::board::Bitboard;
use symchess_core::text::quote;
use symchess_core::{self as core, Position, Square, Variant};

use crate::errors::{Checked, IllegalMoveError, InvalidMoveError, bad_move, bad_value};
use crate::squares::{Place, letter_of, piece_type_of};

/// Two squares, any promotion and any wall, as UCI writes a move. A drop has its target twice, and the piece.
#[pyclass(module = "symchess", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy)]
pub struct Move {
    from: Place,
    to: Place,
    /// The capital letter of the new piece, or of the one that leaves the hand.
    letter: Option<char>,
    /// `+` turns a piece to its promoted side, and `-` back.
    sign: Option<char>,
    wall: Option<Place>,
    is_drop: bool,
    is_null: bool,
}

impl PartialEq for Move {
    fn eq(&self, other: &Move) -> bool {
        self.written() == other.written()
    }
}

impl Eq for Move {}

impl Hash for Move {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.written().hash(state);
    }
}

type Coordinates = (Square, Square, Option<char>);

pub const NULL_SAN: &str = "--";
const NULL_UCI: &str = "0000";

/// Whether it is one of the ways in which programs write a null move.
pub fn is_null_text(text: &str) -> bool {
    [NULL_SAN, NULL_UCI, "Z0", "@@@@"].contains(&text)
}

/// The legal pass, which a null move stands for wherever there is one.
pub fn pass_in(position: &Position) -> Option<core::Move> {
    position.variant().has_passes().then(|| position.parse_move(NULL_SAN).ok()).flatten()
}

pub fn after_null_move(position: &Position) -> PyResult<Position> {
    let why = if position.in_check() { "the side to move is in check" } else { "the game is over" };
    position.after_null_move().ok_or_else(|| IllegalMoveError::new_err(format!("illegal null move: {why}")))
}

impl Move {
    pub const NULL: Move = {
        let a1 = Place { file: 0, rank: 0 };
        Move { is_null: true, ..Move::plain(a1, a1) }
    };

    const fn plain(from: Place, to: Place) -> Move {
        Move { from, to, letter: None, sign: None, wall: None, is_drop: false, is_null: false }
    }

    /// What its text has. `c6c7+` does not name the new piece.
    fn written(self) -> impl Eq + Hash {
        let letter = self.letter.filter(|_| self.is_drop || self.sign.is_none());
        (self.from, self.to, letter, self.sign, self.wall, self.is_drop, self.is_null)
    }

    fn with(variant: &Variant, (from, to, letter): Coordinates, wall: Option<Square>, is_drop: bool) -> Move {
        let (place, base) =
            (|square| Place::of(variant, square), letter.and_then(|own| variant.unpromoted_side(own)));
        let turns_back = !is_drop
            && variant.rules().promotion.reversible
            && letter.is_some_and(|own| variant.promoted_side(own).is_some());
        Move {
            letter: base.filter(|_| is_drop).or(letter),
            sign: base.map(|_| '+').or(turns_back.then_some('-')),
            wall: wall.map(place),
            is_drop,
            ..Move::plain(place(from), place(to))
        }
    }

    /// A promotion in place has the coordinates of a drop. They are taken for the drop wherever that can be.
    pub fn at(variant: &Variant, mv @ (from, to, letter): Coordinates, wall: Option<Square>) -> Move {
        let rules = variant.rules();
        let may_drop = |own| rules.piece(own).drop_region.iter().any(|region| region.has(to));
        let promotes =
            rules.promotion.in_place && !letter.and_then(|own| rules.type_of(own)).is_some_and(may_drop);
        Move::with(variant, mv, wall, from == to && letter.is_some() && !promotes)
    }

    pub fn of(position: &Position, mv: core::Move) -> Move {
        Move::with(position.variant(), position.coordinates(mv), mv.wall(), mv.dropped().is_some())
    }

    pub fn lacks_its_piece(self) -> bool {
        self.sign.is_some() && self.letter.is_none()
    }

    pub fn wall(self, variant: &Variant) -> Option<Square> {
        self.wall.and_then(|place| variant.square(place.file, place.rank))
    }

    /// None if it leaves the board, or has a sign that does not say its new piece.
    pub fn coordinates(self, variant: &Variant) -> Option<Coordinates> {
        let square = |place: Place| variant.square(place.file, place.rank);
        let letter = match self.sign {
            Some(_) if self.is_drop => Some(variant.promoted_side(self.letter?)?),
            Some(_) => Some(self.letter?),
            None => self.letter,
        };
        Some((square(self.from)?, square(self.to)?, letter))
    }

    /// The legal move that it stands for. Castling may also be written as taking the rook.
    pub fn legal(self, position: &Position) -> PyResult<core::Move> {
        let variant = position.variant();
        let (wanted, wall) = (self.coordinates(variant), self.wall.map(|_| self.wall(variant)));
        let is_it = |&mv: &core::Move| {
            Move::of(position, mv) == self
                || (self.letter.is_some()
                    && (wanted, wall) == (Some(position.coordinates(mv)), mv.wall().map(Some)))
        };
        if let Some(mv) = position.legal_moves().into_iter().find(is_it) {
            return Ok(mv);
        }
        let illegal = |why: &str| IllegalMoveError::new_err(format!("illegal move {}: {why}", self.uci()));
        if self == Move::NULL {
            return pass_in(position).ok_or_else(|| illegal("no rule allows a null move"));
        }
        Move::plain(self.from, self.to).coordinates(variant).ok_or_else(|| illegal("it leaves the board"))?;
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

/// A move without a wall.
fn read_leg(uci: &str) -> Option<Move> {
    if uci == NULL_UCI {
        return Some(Move::NULL);
    }
    let (sign, unsigned) = uci.strip_prefix('+').map_or((None, uci), |rest| (Some('+'), rest));
    if let [letter @ b'A'..=b'Z', b'@', ..] = *unsigned.as_bytes() {
        let (to, _) = split_place(&unsigned[2..]).filter(|(_, rest)| rest.is_empty())?;
        return Some(Move { letter: Some(letter.into()), sign, is_drop: true, ..Move::plain(to, to) });
    }
    let (from, rest) = split_place(uci)?;
    let (to, rest) = split_place(rest)?;
    let (letter, sign) = match rest.as_bytes() {
        [] => (None, None),
        [letter @ b'a'..=b'z'] => (Some(letter.to_ascii_uppercase().into()), None),
        [sign @ (b'+' | b'-')] => (None, Some(char::from(*sign))),
        _ => return None,
    };
    Some(Move { letter, sign, ..Move::plain(from, to) })
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (from_square, to_square, promotion = None, drop = None, wall = None, sign = None))]
    fn new(
        from_square: Place,
        to_square: Place,
        promotion: Option<Checked<usize>>,
        drop: Option<Checked<usize>>,
        wall: Option<Place>,
        sign: Option<char>,
    ) -> PyResult<Move> {
        if sign.is_some_and(|sign| !"+-".contains(sign)) {
            return Err(bad_value("sign is \"+\", \"-\" or None"));
        }
        Ok(Move {
            is_drop: from_square == to_square && drop.is_some(),
            letter: promotion.or(drop).map(|kind| letter_of(kind.0)).transpose()?,
            wall,
            sign,
            ..Move::plain(from_square, to_square)
        })
    }

    /// Reads a move such as `e2e4`, `a9a10q`, `N@f3`, `c6c7+` or `e2e4,e4d5`.
    #[staticmethod]
    pub fn from_uci(uci: &str) -> PyResult<Move> {
        let read = || {
            let Some((first, second)) = uci.split_once(',') else { return read_leg(uci) };
            let (mv, (from, rest)) = (read_leg(first).filter(|mv| !mv.is_null)?, split_place(second)?);
            let (wall, _) = split_place(rest).filter(|(_, rest)| rest.is_empty() && from == mv.to)?;
            Some(Move { wall: Some(wall), ..mv })
        };
        read().ok_or_else(|| InvalidMoveError::new_err(format!("{} is not a move such as e2e4", quote(uci))))
    }

    /// The move that only passes the turn.
    #[staticmethod]
    fn null() -> Move {
        Move::NULL
    }

    fn __bool__(&self) -> bool {
        *self != Move::NULL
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
        self.letter.filter(|_| !self.is_drop).map(piece_type_of).transpose()
    }

    #[getter(drop)]
    fn dropped(&self) -> PyResult<Option<usize>> {
        self.letter.filter(|_| self.is_drop).map(piece_type_of).transpose()
    }

    /// The square of the duck, the arrow or the wall that it places.
    #[getter(wall)]
    fn wall_number(&self) -> Option<u8> {
        self.wall.map(|wall| wall.number())
    }

    /// `+` if the piece turns to its promoted side or is dropped with that up, and `-` if it turns back.
    #[getter]
    fn sign(&self) -> Option<char> {
        self.sign
    }

    pub fn uci(&self) -> String {
        if *self == Move::NULL {
            return NULL_UCI.into();
        }
        let wall = self.wall.map(|wall| format!(",{}{}", self.to.name(), wall.name())).unwrap_or_default();
        if let Some(letter) = self.letter.filter(|_| self.is_drop) {
            return format!("{}{letter}@{}{wall}", String::from_iter(self.sign), self.to.name());
        }
        let mut text = self.from.name() + &self.to.name();
        text.extend(self.sign.or(self.letter.map(|letter| letter.to_ascii_lowercase())));
        text + &wall
    }

    fn __str__(&self) -> String {
        self.uci()
    }

    fn __repr__(&self) -> String {
        format!("Move.from_uci('{}')", self.uci())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let class = py.get_type::<Move>().into_any();
        if self.is_null {
            return Ok((class.getattr("null")?, PyTuple::empty(py)));
        }
        let parts =
            (self.origin(), self.target(), self.promotion()?, self.dropped()?, self.wall_number(), self.sign);
        Ok((class, parts.into_pyobject(py)?))
    }
}
