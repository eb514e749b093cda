//! What a board keeps beyond the state of chess.

use super::status::Ending;
use crate::piece::{MAX_PIECE_TYPES, TypeSet};
use crate::square::{Color, Square};

/// What the last moves have left behind that no FEN holds, and that makes no difference to a repetition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Recent(u8);

impl Recent {
    pub const NONE: Recent = Recent(0);
    pub const PASS: Recent = Recent(1);
    pub const SECOND_PASS: Recent = Recent(2);

    /// The series of checks against `color` has had one that allows a mate.
    #[inline(always)]
    pub fn may_be_mated(color: Color) -> Recent {
        Recent(4 << color.index())
    }

    #[inline(always)]
    pub fn has(self, fact: Recent) -> bool {
        self.0 & fact.0 != 0
    }

    #[inline(always)]
    pub fn with(self, fact: Recent, is_true: bool) -> Recent {
        Recent(if is_true { self.0 | fact.0 } else { self.0 & !fact.0 })
    }

    /// What it adds to the board's hash.
    #[inline(always)]
    pub fn key(self) -> u64 {
        u64::from(self.0).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

/// How far a turn of several moves has come. It is nothing where each turn has one move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Turn {
    /// The moves made in it, and in the top bit whether the other side has to pass first.
    made: u8,
    length: u8,
    /// A bit for each file on which a pawn may be taken en passant, and the top bit if those pawns are Black's.
    double_steps: u16,
}

impl Turn {
    pub const NONE: Turn = Turn { made: 0, length: 0, double_steps: 0 };
    const WAITING: u8 = 1 << 7;

    #[inline(always)]
    pub fn new(made: u8, length: u8, is_waiting: bool) -> Turn {
        Turn { made: made | if is_waiting { Turn::WAITING } else { 0 }, length, double_steps: 0 }
    }

    #[inline(always)]
    pub fn made(self) -> u8 {
        self.made & !Turn::WAITING
    }

    #[inline(always)]
    pub fn length(self) -> u8 {
        self.length
    }

    #[inline(always)]
    pub fn is_waiting(self) -> bool {
        self.made & Turn::WAITING != 0
    }

    /// After the other side's pass.
    pub fn resumed(self) -> Turn {
        Turn { made: self.made(), ..self }
    }

    /// Whose pawns may be taken en passant, and a bit for the file of each.
    pub fn double_steps(self) -> Option<(Color, u16)> {
        (self.double_steps != 0)
            .then(|| (Color::BOTH[usize::from(self.double_steps >> 15)], self.double_steps & 0x7fff))
    }

    pub fn with_double_steps(self, color: Color, files: u16) -> Turn {
        Turn { double_steps: if files == 0 { 0 } else { files | (color.index() as u16) << 15 }, ..self }
    }

    /// What it adds to the board's hash.
    #[inline(always)]
    pub fn key(self) -> u64 {
        let bits = u64::from(self.made) | u64::from(self.length) << 8 | u64::from(self.double_steps) << 16;
        bits.wrapping_mul(0xd6e8_feb8_6659_fd93)
    }
}

/// What a board keeps for the fairy rules. All of it is nothing where a variant has none of them.
#[derive(Clone, Copy)]
pub struct VariantState {
    /// What the rest adds to the board's hash.
    pub(super) key: u64,
    /// The pieces that still have a first move, a swap or a gate: bit `16 * color + file`.
    pub(crate) unmoved: u32,
    /// The plies of a counting rule so far, and the most that it allows, or 0 if no count runs.
    pub(crate) count: u16,
    pub(crate) count_limit: u16,
    /// The checks that each side has given, where they are counted.
    pub checks: [u8; 2],
    /// For each castling right of Chess960, its rook.
    pub(crate) rooks: [Square; 4],
    /// The pawn that made the last double step.
    pub(crate) en_passant_victim: Square,
    pub(crate) recent: Recent,
    pub(crate) turn: Turn,
    /// The last move as a `Visit` holds it, where an ending depends on that.
    pub(super) last_move: u16,
    /// An ending that needs no list of moves, and leaves none.
    pub(crate) decided: Option<Ending>,
}

impl Default for VariantState {
    #[inline(always)]
    fn default() -> VariantState {
        let (rooks, en_passant_victim) = ([Square(0); 4], Square(0));
        VariantState {
            key: 0,
            unmoved: 0,
            count: 0,
            count_limit: 0,
            checks: [0; 2],
            rooks,
            en_passant_victim,
            recent: Recent::NONE,
            turn: Turn::NONE,
            last_move: 0,
            decided: None,
        }
    }
}

impl VariantState {
    /// For a board whose hash does not hold it yet.
    pub(super) fn unsettled(self) -> VariantState {
        VariantState { key: 0, ..self }
    }
}

/// What a board keeps for drops.
#[derive(Clone, Copy, Default)]
pub struct Hands<B> {
    /// By side and piece type.
    pub(super) counts: [[u8; MAX_PIECE_TYPES]; 2],
    /// The types that each side has any of.
    pub(super) types: [TypeSet; 2],
    /// The pieces on the board that go to a hand as pawns.
    pub(super) promoted: B,
}
