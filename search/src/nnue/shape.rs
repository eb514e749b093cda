//! A network's inputs, and which row of weights belongs to each.

use symchess_core::Color;
use symchess_core::board::{Board, Geometry, PieceType, Rules, Size};

use crate::eval::WHOLE;

/// The most checks from a win that a network can tell apart.
pub const CHECK_STAGES: usize = 4;

/// What a row of weights stands for, apart from whose it is. The row after each is the enemy's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// It has no enemy's row, so the next one is zero.
    Bias,
    /// A piece on the square of this number.
    Piece(PieceType, usize),
    /// A piece in hand. It counts once for each.
    Hand(PieceType),
    /// The right to castle toward the last file (0) or the first (1), and 2 more in a mirrored perspective.
    Castling(usize),
    /// A side that wins by one check more than this many.
    Checks(usize),
    /// An entry of the linear evaluation's tables.
    Term(usize),
    /// No input, but the output weights of this bucket. The side to move has the first row.
    Output(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub size: Size,
    pub piece_types: usize,
    /// 0 for a network that stands alone.
    pub terms: usize,
    /// The sets of output weights, which are spread evenly from the start of a game to its end.
    pub buckets: usize,
}

impl Shape {
    /// Each piece type has a place for each square, and a last one for the hand.
    #[inline(always)]
    fn places(&self) -> usize {
        self.size.area() + 1
    }

    #[inline(always)]
    pub fn row(&self, input: Input) -> usize {
        let castling = 1 + self.piece_types * self.places();
        let first_term = castling + 4 + CHECK_STAGES;
        2 * match input {
            Input::Bias => 0,
            Input::Piece(piece_type, number) => 1 + piece_type.index() * self.places() + number,
            Input::Hand(piece_type) => (piece_type.index() + 1) * self.places(),
            Input::Castling(right) => castling + right,
            Input::Checks(stage) => castling + 4 + stage,
            Input::Term(term) => first_term + term,
            Input::Output(bucket) => first_term + self.terms + bucket,
        }
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.row(Input::Output(self.buckets))
    }

    /// In the order of their rows.
    pub fn inputs(&self) -> impl Iterator<Item = Input> + use<> {
        let squares = self.size.area();
        let places = move |piece_type| {
            (0..squares).map(move |number| Input::Piece(piece_type, number)).chain([Input::Hand(piece_type)])
        };
        std::iter::once(Input::Bias)
            .chain((0..self.piece_types as u8).map(PieceType).flat_map(places))
            .chain((0..4).map(Input::Castling))
            .chain((0..CHECK_STAGES).map(Input::Checks))
            .chain((0..self.terms).map(Input::Term))
            .chain((0..self.buckets).map(Input::Output))
    }

    /// For each row of the mover's unmirrored perspective, the row that a side really sees. The indices are 0
    /// for the mover or 1 for the other side, and then 1 if that side's perspective is mirrored.
    pub fn views(&self) -> [[Vec<u16>; 2]; 2] {
        [false, true].map(|is_other| [false, true].map(|is_mirrored| self.view(is_other, is_mirrored)))
    }

    fn view(&self, is_other: bool, is_mirrored: bool) -> Vec<u16> {
        let [files, ranks] = [self.size.files, self.size.ranks].map(usize::from);
        let flip = |wanted, at: usize, length: usize| if wanted { length - 1 - at } else { at };
        let seen = |input| match input {
            Input::Piece(piece_type, at) => Input::Piece(
                piece_type,
                flip(is_other, at / files, ranks) * files + flip(is_mirrored, at % files, files),
            ),
            Input::Castling(right) if is_mirrored => Input::Castling(right ^ 2),
            same => same,
        };
        let pair = |row| [row + usize::from(is_other), row + usize::from(!is_other)];
        self.inputs().flat_map(|input| pair(self.row(seen(input)))).map(|row| row as u16).collect()
    }

    /// The first of the two buckets that `phase` lies between, and the second one's share out of `WHOLE`.
    #[inline(always)]
    pub fn bucket(&self, phase: i32) -> (usize, i32) {
        let progress = (WHOLE - phase) * (self.buckets as i32 - 1);
        let first = (progress / WHOLE).min(self.buckets as i32 - 2);
        (first as usize, progress - first * WHOLE)
    }
}

/// What a network knows of a position besides its pieces.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct State {
    castling: u8,
    /// The checks that each side still needs, or 0 where none are counted.
    checks: [u8; 2],
}

impl State {
    #[inline(always)]
    pub fn of<G: Geometry>(rules: &Rules, board: &Board<G>) -> State {
        let needed = |side: usize| rules.end.checks_to_win.saturating_sub(board.state().checks[side]);
        let checks = if G::FAIRY { [needed(0), needed(1)] } else { [0; 2] };
        State { castling: board.castling_rights(), checks }
    }

    /// Calls `visit` with each of its rows in the perspective of `viewer`.
    #[inline(always)]
    pub fn for_each_row(self, shape: &Shape, viewer: Color, is_mirrored: bool, mut visit: impl FnMut(usize)) {
        for color in Color::BOTH {
            let mut note = |input| visit(shape.row(input) + usize::from(color != viewer));
            for wing in 0..2 {
                if self.castling >> (2 * color.index() + wing) & 1 != 0 {
                    note(Input::Castling(wing + 2 * usize::from(is_mirrored)));
                }
            }
            if let needed @ 1..=CHECK_STAGES = usize::from(self.checks[color.index()]) {
                note(Input::Checks(needed - 1));
            }
        }
    }
}
