//! The record of a piece type, and the rules that turn one type into another.

use crate::betza::Movement;
use crate::bitboard::{Bitboard, U256};
use crate::piece::{PieceType, TypeSet};

/// What a piece type is. Each pair is White's and Black's.
#[derive(Clone, Debug, Default)]
pub struct PieceRules {
    pub letter: char,
    /// Its letter in SAN, which other types may share.
    pub san_letter: char,
    pub name: String,
    /// The character on it: none, one for both sides, or White's and Black's.
    pub characters: String,
    /// In the standard notation.
    pub betza: String,
    /// Empty for the pawn of chess, whose moves depend on where it stands.
    pub movement: Movement,
    /// What it may also do to an empty square until it has moved. For a pawn, its double step.
    pub first_move: Movement,
    /// In the standard notation.
    pub first_betza: String,
    /// Whether its side may not leave it attacked.
    pub is_royal: bool,
    /// Whether it is a further kind of pawn, whose first move belongs to the squares of the double step.
    pub is_pawn: bool,
    /// Nothing promotes to it while its side has this many, unless that is 0.
    pub promotion_limit: u8,
    /// What it becomes in the promotion zone.
    pub promotes_to: [TypeSet; 2],
    /// The squares that it keeps to, if it does.
    pub region: Option<[U256; 2]>,
    /// Where it may be dropped. Empty without drops.
    pub drop_region: [U256; 2],
    /// Its promoted side, as in shogi. FEN writes that as `+` and the letter of this type.
    pub promoted: Option<PieceType>,
    /// The type whose promoted side it is.
    pub unpromoted: Option<PieceType>,
    /// The further moves that it has from one of `local_squares` to another.
    pub local_moves: Movement,
    pub local_squares: [U256; 2],
    /// Where it could never move again, if it may therefore not go there.
    pub dead_squares: [U256; 2],
    /// It is not dropped on a file where its side has this many, unless that is 0.
    pub drops_per_file: u8,
    pub drop_may_not_mate: bool,
    /// Whether it neither hops over a piece of its type nor captures one.
    pub shuns_own_kind: bool,
    /// What it counts for in the rules that weigh pieces.
    pub points: u8,
}

impl PieceRules {
    pub fn has_first_move(&self) -> bool {
        self.first_move != Movement::default()
    }

    pub fn has_local_moves(&self) -> bool {
        self.local_squares != [U256::EMPTY; 2]
    }

    /// Whether its moves depend on where it stands, and not only on the edges of the board.
    pub fn is_regional(&self) -> bool {
        self.region.is_some() || self.has_local_moves()
    }

    pub fn is_exotic(&self) -> bool {
        self.movement.is_exotic() || self.local_moves.is_exotic()
    }
}

/// The bishop's shift. A bishop that still has it is a piece type of its own.
#[derive(Clone, Copy, Debug)]
pub struct Shift {
    pub unspent: PieceType,
    pub spent: PieceType,
    /// In the conversion, the bishop whose first move must be the shift.
    pub bound: Option<PieceType>,
    /// One shift spends the right of every bishop of its side.
    pub shared: bool,
    pub captures: bool,
}

/// How pieces come into a hand, from which they are dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DropRules {
    /// Whether a captured piece goes to its captor's hand.
    pub captured: bool,
    /// Whether a promoted pawn goes there as a pawn, so that a position must mark it.
    pub demote: bool,
    /// Whether a move may be a drop.
    pub as_move: bool,
    /// Whether a piece may enter where one of the first rank leaves for the first time.
    pub gating: bool,
    /// Whether a side that can drop must.
    pub compulsory: bool,
    /// Whether drops must share a side's bishops between the colours.
    pub opposite_bishops: bool,
    /// Whether a piece may be dropped with its promoted side up.
    pub promoted: bool,
    pub may_check: bool,
}
