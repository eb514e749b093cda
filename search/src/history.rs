//! What one thread has learnt about moves in this game, for ordering and pruning them.

use std::collections::TryReserveError;

use symchess_core::board::{Bitboard, Board, Geometry, MoveFlags, PieceType, Rules};
use symchess_core::{Color, Move, Square};

use crate::memory::{HugeSlice, filled};

pub const LIMIT: i32 = 16_384;
/// A row with a place for any square needs no bounds check.
const ROW: usize = Square::COUNT;
/// How far apart the rows of the butterfly history begin on a small board. They overlap where no square is.
const SMALL_STRIDE: usize = 128;
/// On a large board, earlier moves share about this many rows of the continuation history, or it would take hundreds of megabytes.
const LARGE_CONTINUATIONS: usize = 2048;

/// A piece and its destination, numbered densely. 0 stands for no move.
pub type PieceTo = usize;
/// A quiet move's side and squares, and which of those the enemy attacks. 0 stands for no such move.
pub type FromTo = usize;

pub struct History {
    area: usize,
    piece_to_count: usize,
    piece_types: usize,
    /// The rows that earlier moves share on a large board. Moves of one row have the same side and destination.
    shared_rows: usize,
    /// Butterfly history, by `FromTo`.
    butterfly: Vec<i16>,
    /// Continuation history, by an earlier move's `PieceTo` and this one's.
    continuation: HugeSlice<i16>,
    /// Capture history, by `PieceTo` and victim.
    capture: Vec<i16>,
}

/// The scores of one piece's quiet moves, by destination.
pub struct Rows<'a> {
    /// To a square that is safe, and to one that is attacked.
    butterfly: [&'a [i16; ROW]; 2],
    continuation: [&'a [i16; ROW]; 2],
}

impl Rows<'_> {
    #[inline(always)]
    pub fn score(&self, to: Square, attacked: bool) -> i32 {
        let at = |row: &[i16; ROW]| i32::from(row[to.index()]);
        at(self.butterfly[usize::from(attacked)]) + at(self.continuation[0]) + at(self.continuation[1])
    }
}

#[inline(always)]
fn row(table: &[i16], first: usize) -> &[i16; ROW] {
    table[first..].first_chunk().unwrap_or(&[0; ROW])
}

/// History gravity: moves `value` by `bonus`, and by less as it nears its limit.
#[inline(always)]
pub fn apply_gravity(value: &mut i16, bonus: i32) {
    *value += (bonus - i32::from(*value) * bonus.abs() / LIMIT) as i16;
}

#[inline(always)]
fn stride<B: Bitboard>() -> usize {
    B::SQUARES.max(SMALL_STRIDE)
}

#[inline(always)]
fn first_from_to<B: Bitboard>(turn: Color, from: Square, attacked: bool) -> FromTo {
    ((turn.index() * 2 + usize::from(attacked)) * stride::<B>() + from.index()) * 2 * stride::<B>()
}

/// `threats` is what the enemy attacks.
#[inline(always)]
pub fn from_to<B: Bitboard>(turn: Color, mv: Move, threats: B) -> FromTo {
    first_from_to::<B>(turn, mv.from(), threats.has(mv.from()))
        + usize::from(threats.has(mv.to())) * stride::<B>()
        + mv.to().index()
}

/// Where the butterfly history keeps a wall on `square`: as a move that goes nowhere. No large board has one.
#[inline(always)]
pub fn wall_at(turn: Color, square: Square) -> FromTo {
    from_to(turn, Move::new(square, square, MoveFlags::NORMAL), 0_u128)
}

impl History {
    pub fn new(rules: &Rules) -> Result<History, TryReserveError> {
        let area = rules.size.area();
        let piece_to_count = 1 + 2 * rules.piece_types.len() * area;
        let shared_rows = LARGE_CONTINUATIONS - LARGE_CONTINUATIONS % (2 * area);
        let (stride, rows) = match rules.size.is_large() {
            true => (ROW, piece_to_count.min(1 + shared_rows)),
            false => (SMALL_STRIDE, piece_to_count),
        };
        Ok(History {
            area,
            piece_to_count,
            piece_types: rules.piece_types.len(),
            shared_rows,
            butterfly: filled(0, 8 * stride * stride + ROW)?,
            continuation: HugeSlice::new(rows * piece_to_count + ROW)?,
            capture: filled(0, piece_to_count * (rules.piece_types.len() + 1))?,
        })
    }

    pub fn clear(&mut self) {
        for table in [&mut self.butterfly[..], &mut self.continuation, &mut self.capture] {
            table.fill(0);
        }
    }

    /// Lets the butterfly history forget a quarter, since what it has learnt is about earlier positions.
    #[inline(always)]
    pub fn fade(&mut self) {
        self.butterfly.iter_mut().for_each(|value| *value -= *value / 4);
    }

    #[inline(always)]
    fn first_piece_to(&self, turn: Color, piece_type: PieceType) -> PieceTo {
        1 + (piece_type.index() * 2 + turn.index()) * self.area
    }

    #[inline(always)]
    pub fn piece_to<G: Geometry>(&self, board: &Board<G>, mv: Move) -> PieceTo {
        self.first_piece_to(board.turn(), board.moved_type(mv)) + mv.to().index()
    }

    /// The row of the continuation history for the moves that follow `piece_to`.
    #[inline(always)]
    pub fn continuation_row<G: Geometry>(&self, piece_to: PieceTo) -> PieceTo {
        if G::LARGE && piece_to > 0 { 1 + (piece_to - 1) % self.shared_rows } else { piece_to }
    }

    /// Where the move of `piece_to` ended.
    #[inline(always)]
    pub fn target(&self, piece_to: PieceTo) -> Option<Square> {
        Some(Square::numbered((piece_to.checked_sub(1)? as u32 % self.area as u32) as usize))
    }

    /// `earlier` holds the rows for the moves of the last two plies.
    #[inline(always)]
    pub fn rows<B: Bitboard>(
        &self,
        turn: Color,
        piece_type: PieceType,
        from: Square,
        attacked: bool,
        earlier: [PieceTo; 2],
    ) -> Rows<'_> {
        let (from_to, piece_to) =
            (first_from_to::<B>(turn, from, attacked), self.first_piece_to(turn, piece_type));
        Rows {
            butterfly: [row(&self.butterfly, from_to), row(&self.butterfly, from_to + stride::<B>())],
            continuation: [
                row(&self.continuation, earlier[0] * self.piece_to_count + piece_to),
                row(&self.continuation, earlier[1] * self.piece_to_count + piece_to),
            ],
        }
    }

    #[inline(always)]
    pub fn quiet_score(&self, from_to: FromTo, piece_to: PieceTo, earlier: [PieceTo; 2]) -> i32 {
        i32::from(self.butterfly[from_to])
            + i32::from(self.continuation[earlier[0] * self.piece_to_count + piece_to])
            + i32::from(self.continuation[earlier[1] * self.piece_to_count + piece_to])
    }

    #[inline(always)]
    pub fn butterfly_score(&self, from_to: FromTo) -> i32 {
        self.butterfly[from_to].into()
    }

    #[inline(always)]
    pub fn reward_butterfly(&mut self, from_to: FromTo, bonus: i32) {
        apply_gravity(&mut self.butterfly[from_to], bonus);
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, from_to: FromTo, piece_to: PieceTo, earlier: [PieceTo; 2], bonus: i32) {
        self.reward_butterfly(from_to, bonus);
        for before in earlier {
            apply_gravity(&mut self.continuation[before * self.piece_to_count + piece_to], bonus);
        }
    }

    #[inline(always)]
    fn capture_index<G: Geometry>(&self, board: &Board<G>, mv: Move) -> usize {
        self.piece_to(board, mv) * (self.piece_types + 1)
            + board.type_at(mv.to()).index().min(self.piece_types)
    }

    #[inline(always)]
    pub fn capture_score<G: Geometry>(&self, board: &Board<G>, mv: Move) -> i32 {
        i32::from(self.capture[self.capture_index(board, mv)])
    }

    #[inline(always)]
    pub fn reward_capture<G: Geometry>(&mut self, board: &Board<G>, mv: Move, bonus: i32) {
        let index = self.capture_index(board, mv);
        apply_gravity(&mut self.capture[index], bonus);
    }
}
