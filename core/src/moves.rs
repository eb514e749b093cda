//! A move, packed into one word.

use crate::Square;
use crate::board::Kind;

/// A move. It has a meaning only beside the [`Position`](crate::Position) that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(u32);

/// Everything about a move but its two squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(u32);

impl Tag {
    pub const PLAIN: Tag = Tag(0);
    pub const DOUBLE_STEP: Tag = Tag(1 << 20);
    pub const EN_PASSANT: Tag = Tag(1 << 21);
    pub const CASTLING: Tag = Tag(1 << 22);
    pub const SHIFT: Tag = Tag(1 << 23);
    /// A move has no bit to spare, so a swap has that of castling, which also moves two men.
    pub const SWAP: Tag = Tag(Tag::CASTLING.0 | Tag::SHIFT.0);

    #[inline(always)]
    pub const fn promotion(self, kind: Kind) -> Tag {
        Tag(self.0 | (kind.0 as u32) << 16)
    }
}

impl Move {
    /// The square that the man leaves. In castling, that is the king.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square(self.0 as u8)
    }

    /// The square that the man lands on, or the rook's where castling is written as taking it.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square((self.0 >> 8) as u8)
    }

    /// A number of 24 bits, never 0, that differs between the moves of a position. It serves to
    /// hash moves, but not to store them: another version may number them otherwise.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }
}

#[doc(hidden)]
impl Move {
    pub const NONE: Move = Move(0);

    #[inline(always)]
    pub const fn new(from: Square, to: Square, tag: Tag) -> Move {
        Move(from.0 as u32 | (to.0 as u32) << 8 | tag.0)
    }

    #[inline(always)]
    pub const fn has(self, tag: Tag) -> bool {
        self.0 & tag.0 != 0
    }

    /// Whether it has this tag and no other.
    #[inline(always)]
    pub const fn is(self, tag: Tag) -> bool {
        self.0 >> 20 == tag.0 >> 20
    }

    /// Whether it is castling or a swap, which capture nothing whoever stands on `to`.
    #[inline(always)]
    pub const fn moves_two(self) -> bool {
        self.has(Tag::CASTLING)
    }

    #[inline(always)]
    pub const fn is_plain(self) -> bool {
        self.0 >> 16 == 0
    }

    #[inline(always)]
    pub const fn promotion(self) -> Option<Kind> {
        match (self.0 >> 16) & 15 {
            0 => None,
            kind => Some(Kind(kind as u8)),
        }
    }

    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Move {
        Move(bits & 0xff_ffff)
    }
}
