//! The bitboard machinery under [`Position`](crate::Position), generic over the board's geometry.
//!
//! It is public for `symchess-search` alone, and may change in any release.

mod attacks;
mod bits;
mod cpu;
mod ending;
mod fairy;
mod geometry;
mod make;
mod movegen;
mod packed;
mod setup;
mod sink;
mod tables;
mod zobrist;

pub use bits::Bits;
pub use cpu::{Cpu, CpuTask, with_best_cpu};
pub use ending::{Ending, Past, Status};
pub use fairy::Extra;
pub use geometry::{AnySize, Eight, Fairy, Geometry, Nine, OtherSize};
pub use movegen::Wanted;
pub use sink::MoveSink;
pub use tables::{Tables, Tuned};
pub(crate) use zobrist::scramble;

pub use crate::betza::{Movement, Parts};
pub use crate::moves::Tag;
pub use crate::square::Size;
use crate::variant::rules::Shift;
pub use crate::variant::rules::{BareKing, CastleSquares, Counting, Outcome, Rules, Stalemate};
use crate::{Color, Square};

/// Kinds of man in one variant, counting the pawn, the king and the bishop that can still shift.
pub const MAX_KINDS: usize = 12;

/// A kind of man: an index into the variant's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kind(pub u8);

impl Kind {
    pub const PAWN: Kind = Kind(0);
    pub const KING: Kind = Kind(1);
    /// What an empty square holds.
    pub const NONE: Kind = Kind(15);

    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & 15) as usize
    }
}

/// One state of the board. A move makes a changed copy.
#[derive(Clone, Copy)]
pub struct Board<G: Geometry> {
    sides: [G::Bits; 2],
    kinds: [G::Bits; MAX_KINDS],
    /// The men that move as a rook, as a bishop and as a knight. A compound is in several.
    parts: [G::Bits; 3],
    checkers: G::Bits,
    pinned: G::Bits,
    pinners: G::Bits,
    mailbox: G::Mailbox,
    hash: u64,
    pawn_hash: u64,
    /// Plies since the start of the game.
    pub(crate) ply: u32,
    /// Plies that count toward the move rule.
    pub(crate) clock: u16,
    kings: [Square; 2],
    pub(crate) turn: Color,
    /// Bit `2 * color + wing`, where wing 0 is toward the last file.
    pub(crate) castling: u8,
    /// Set only while the capture is legal.
    pub(crate) en_passant: Option<Square>,
    extra: G::Extra,
}

const ROOK_LIKE: usize = 0;
const BISHOP_LIKE: usize = 1;
const KNIGHT_LIKE: usize = 2;

impl<G: Geometry> Board<G> {
    pub(crate) fn empty() -> Self {
        let none = G::Bits::EMPTY;
        Board {
            sides: [none; 2],
            kinds: [none; MAX_KINDS],
            parts: [none; 3],
            checkers: none,
            pinned: none,
            pinners: none,
            mailbox: G::EMPTY_MAILBOX,
            hash: 0,
            pawn_hash: 0,
            ply: 0,
            clock: 0,
            kings: [Square(0); 2],
            turn: Color::White,
            castling: 0,
            en_passant: None,
            extra: Default::default(),
        }
    }

    /// The same position on another geometry of the same size.
    pub fn convert<H: Geometry>(&self, tables: &Tables<H>) -> Board<H> {
        let mut board = Board {
            ply: self.ply,
            clock: self.clock,
            turn: self.turn,
            castling: self.castling,
            en_passant: self.en_passant,
            ..Board::empty()
        };
        board.set_extra(self.extra().unsettled());
        for color in Color::BOTH {
            for square in self.side(color).squares() {
                board.put(tables, color, self.kind_at(square), square);
            }
        }
        board.finish_setup(tables);
        board
    }

    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub fn clock(&self) -> u16 {
        self.clock
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    pub fn pawn_hash(&self) -> u64 {
        self.pawn_hash
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> G::Bits {
        self.sides[color.index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> G::Bits {
        self.sides[0] | self.sides[1]
    }

    #[inline(always)]
    pub fn all_of(&self, kind: Kind) -> G::Bits {
        self.kinds[kind.index()]
    }

    #[inline(always)]
    pub fn men(&self, color: Color, kind: Kind) -> G::Bits {
        self.side(color) & self.all_of(kind)
    }

    /// The men of `color` other than its pawns and king.
    #[inline(always)]
    pub fn officers(&self, color: Color) -> G::Bits {
        self.side(color) & !(self.all_of(Kind::PAWN) | self.all_of(Kind::KING))
    }

    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        self.kings[color.index()]
    }

    #[inline(always)]
    pub fn kind_at(&self, square: Square) -> Kind {
        let mailbox = self.mailbox.as_ref();
        mailbox[square.index() & (mailbox.len() - 1)]
    }

    #[inline(always)]
    pub fn color_at(&self, square: Square) -> Color {
        if self.sides[1].has(square) { Color::Black } else { Color::White }
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// On how many wings `color` may still castle.
    #[inline(always)]
    pub fn castling_wings(&self, color: Color) -> u32 {
        (self.castling >> (2 * color.index()) & 3).count_ones()
    }

    /// The bishops that can still shift.
    #[inline(always)]
    pub fn shifters(&self, shift: &Shift) -> G::Bits {
        match shift.bound {
            Some(bound) if G::FAIRY => self.all_of(shift.unspent) | self.all_of(bound),
            _ => self.all_of(shift.unspent),
        }
    }

    /// How many of a piece `color` has, with or without the shift.
    #[inline(always)]
    pub fn count_with_shifters(&self, tables: &Tables<G>, color: Color, kind: Kind) -> u32 {
        let twins = match tables.rules.shift {
            Some(shift) if shift.spent == kind => (self.side(color) & self.shifters(&shift)).count(),
            _ => 0,
        };
        self.men(color, kind).count() + twins
    }

    /// What a pawn of `color` could promote to now, with a bit for each kind.
    #[inline(always)]
    pub fn promotion_choices(&self, tables: &Tables<G>, color: Color) -> u16 {
        let allowed = tables.rules.promotion.by_side[if G::FAIRY { color.index() } else { 0 }];
        if !tables.rules.promotion.lost_only {
            return allowed;
        }
        let mut choices = 0;
        for &kind in &tables.rules.promotion.pieces {
            let at_start = u32::from(tables.rules.start_counts[color.index()][kind.index()]);
            choices |= u16::from(self.count_with_shifters(tables, color, kind) < at_start) << kind.0;
        }
        if G::FAIRY { choices & allowed } else { choices }
    }
}
