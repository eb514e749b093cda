//! A move, packed into one word.
//!
//! | bits | field |
//! | --- | --- |
//! | 0-7, 8-15 | the origin and the target, each with room for 256 squares |
//! | 16-20 | the payload: the piece type that a promotion or a drop puts on the board |
//! | 21-23 | the kind |
//! | 24-31 | the addition: 1 more than the square of a wall, or with the top bit, a piece that is gated |
//!
//! A pass is a swap of a piece with itself.

use crate::piece::PieceType;
use crate::square::Square;

const PAYLOAD_SHIFT: u32 = 16;
const KIND_SHIFT: u32 = 21;
const ADDITION_SHIFT: u32 = 24;
/// In an addition, this marks a gated piece, whose type is in the low five bits.
const GATED: u32 = 0x80;
const AT_ROOK: u32 = 0x20;

/// A move. It has a meaning only beside the [`Position`](crate::Position) that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Normal = 0,
    DoubleStep = 1,
    EnPassant = 2,
    /// A bishop's step to the other colour.
    Shift = 3,
    Castling = 4,
    /// A bishop changes places with its neighbour.
    Swap = 5,
    /// The piece turns over as it lands, in a game where it can turn back. That gains nothing for good, so
    /// it is no promotion.
    Turn = 6,
    /// A piece comes from the hand. The move's origin is its target.
    Drop = 7,
}

/// A move's kind and payload, which the moves of one batch share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveFlags(u32);

impl MoveKind {
    #[inline(always)]
    pub const fn flags(self) -> MoveFlags {
        MoveFlags((self as u32) << KIND_SHIFT)
    }
}

impl MoveFlags {
    pub const NORMAL: MoveFlags = MoveKind::Normal.flags();

    /// With the piece type that is promoted to, or dropped.
    #[inline(always)]
    pub const fn with(self, piece_type: PieceType) -> MoveFlags {
        MoveFlags(self.0 | (piece_type.0 as u32) << PAYLOAD_SHIFT)
    }

    #[inline(always)]
    pub const fn is(self, kind: MoveKind) -> bool {
        self.0 >> KIND_SHIFT & 7 == kind as u32
    }

    /// With a piece that enters on the origin, or in castling on the rook's square.
    #[inline(always)]
    pub const fn gating(self, piece_type: PieceType, at_rook: bool) -> MoveFlags {
        MoveFlags(self.0 | (GATED | (at_rook as u32 * AT_ROOK) | piece_type.0 as u32) << ADDITION_SHIFT)
    }

    #[inline(always)]
    pub const fn with_wall(self, square: Square) -> MoveFlags {
        MoveFlags(self.0 | (square.0 as u32 + 1) << ADDITION_SHIFT)
    }

    /// The piece type that comes from the hand as a move of its own.
    #[inline(always)]
    pub const fn dropped(self) -> Option<PieceType> {
        if self.is(MoveKind::Drop) { Some(self.payload()) } else { None }
    }

    /// Whether it is castling, a swap or a pass, which capture nothing whatever stands on the target.
    #[inline(always)]
    pub const fn moves_two(self) -> bool {
        self.is(MoveKind::Castling) | self.is(MoveKind::Swap)
    }

    #[inline(always)]
    const fn payload(self) -> PieceType {
        PieceType((self.0 >> PAYLOAD_SHIFT & 31) as u8)
    }

    /// Nothing promotes to a pawn, so a payload of 0 is no promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceType> {
        let is_turn_or_drop = self.0 >> KIND_SHIFT & 6 == 6;
        if self.payload().0 != 0 && !is_turn_or_drop { Some(self.payload()) } else { None }
    }

    /// The type that the piece has after a promotion, or after it has turned over.
    #[inline(always)]
    pub const fn new_type(self) -> Option<PieceType> {
        if self.is(MoveKind::Turn) { Some(self.payload()) } else { self.promotion() }
    }
}

impl Move {
    /// The square that the piece leaves. In castling that is the king's, and in a drop it is the target.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square(self.0 as u8)
    }

    /// The square that the piece lands on, or the rook's where castling is written as taking it.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square((self.0 >> 8) as u8)
    }

    /// Whether it is a pass, which is written as a move of the king to its own square.
    #[inline(always)]
    pub const fn is_pass(self) -> bool {
        self.is(MoveKind::Swap) && self.from().0 == self.to().0
    }

    /// Where it places a wall, an arrow or the duck.
    #[inline(always)]
    pub const fn wall(self) -> Option<Square> {
        match self.0 >> ADDITION_SHIFT {
            addition @ 1..GATED => Some(Square(addition as u8 - 1)),
            _ => None,
        }
    }

    /// A number, never 0, that differs between the moves of a position. It serves to hash moves, but
    /// not to store them: another version may number them otherwise.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }
}

#[doc(hidden)]
impl Move {
    pub const NONE: Move = Move(0);
    /// How many of the low bits a move without an addition uses.
    pub const BASE_BITS: u32 = ADDITION_SHIFT;

    /// Without its wall or gated piece.
    #[inline(always)]
    pub const fn base(self) -> Move {
        Move(self.0 & ((1 << ADDITION_SHIFT) - 1))
    }

    /// What tells it apart from other moves, if the place of its duck or wall does not count.
    pub const fn without_wall(self) -> Move {
        if self.wall().is_some() { self.base() } else { self }
    }

    /// The same move with its wall elsewhere.
    #[inline(always)]
    pub const fn with_wall(self, square: Square) -> Move {
        Move::new(self.from(), self.to(), self.flags().with_wall(square))
    }

    /// The piece that enters, and whether it does so on the square of the castling rook.
    #[inline(always)]
    pub const fn gated(self) -> Option<(PieceType, bool)> {
        let addition = self.0 >> ADDITION_SHIFT;
        if addition & GATED != 0 {
            Some((PieceType(addition as u8 & 31), addition & AT_ROOK != 0))
        } else {
            None
        }
    }

    #[inline(always)]
    pub const fn new(from: Square, to: Square, flags: MoveFlags) -> Move {
        Move(from.0 as u32 | (to.0 as u32) << 8 | flags.0)
    }

    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Move {
        Move(bits)
    }

    /// Without the addition.
    #[inline(always)]
    pub const fn flags(self) -> MoveFlags {
        MoveFlags(self.0 & 0xff << PAYLOAD_SHIFT)
    }

    #[inline(always)]
    pub const fn is(self, kind: MoveKind) -> bool {
        self.flags().is(kind)
    }

    #[inline(always)]
    pub const fn moves_two(self) -> bool {
        self.flags().moves_two()
    }

    /// Whether it is of the normal kind, with no promotion and no addition.
    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.0 >> PAYLOAD_SHIFT == 0
    }

    #[inline(always)]
    pub const fn promotion(self) -> Option<PieceType> {
        self.flags().promotion()
    }

    #[inline(always)]
    pub const fn new_type(self) -> Option<PieceType> {
        self.flags().new_type()
    }

    #[inline(always)]
    pub const fn dropped(self) -> Option<PieceType> {
        self.flags().dropped()
    }
}
