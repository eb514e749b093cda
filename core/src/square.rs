//! Sides and squares.

use std::fmt;
use std::ops::Not;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// The side that starts on the low ranks.
    White,
    /// The side that starts on the high ranks.
    Black,
}

impl Color {
    /// White, then Black.
    pub const BOTH: [Color; 2] = [Color::White, Color::Black];

    /// 0 for White and 1 for Black.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// 1 for White and -1 for Black: the way its pawns go, and the sign of a score in its favour.
    #[inline(always)]
    pub const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl Not for Color {
    type Output = Color;

    #[inline(always)]
    fn not(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["White", "Black"][self.index()])
    }
}

/// A square, numbered `rank * files + file`. Its [`Variant`](crate::Variant) knows its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub(crate) u8);

impl Square {
    /// A table with this many entries needs no bounds check.
    #[doc(hidden)]
    pub const COUNT: usize = 256;

    /// The square's number, from 0 for a1.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    #[doc(hidden)]
    pub const fn numbered(index: usize) -> Square {
        Square(index as u8)
    }

    #[inline(always)]
    #[doc(hidden)]
    pub const fn offset(self, step: i32) -> Square {
        Square((self.0 as i32 + step) as u8)
    }
}

/// The dimensions of a board. Files and ranks count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub files: u8,
    pub ranks: u8,
}

impl Size {
    pub const LARGEST: Size = Size { files: 16, ranks: 16 };
    /// Up to this size, a square's number has seven bits, and four ranks are fewer squares than a word has.
    pub const LARGEST_SMALL: Size = Size { files: 12, ranks: 10 };

    /// Whether it needs the large geometry.
    pub const fn is_large(self) -> bool {
        self.files > Size::LARGEST_SMALL.files || self.ranks > Size::LARGEST_SMALL.ranks
    }

    pub const fn area(self) -> usize {
        self.files as usize * self.ranks as usize
    }

    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.area()).map(Square::numbered)
    }

    pub fn square(self, file: i32, rank: i32) -> Option<Square> {
        let (files, ranks) = (i32::from(self.files), i32::from(self.ranks));
        ((0..files).contains(&file) && (0..ranks).contains(&rank))
            .then(|| Square((rank * files + file) as u8))
    }

    #[inline(always)]
    pub fn file(self, square: Square) -> i32 {
        i32::from(square.0 % self.files)
    }

    #[inline(always)]
    pub fn rank(self, square: Square) -> i32 {
        i32::from(square.0 / self.files)
    }

    /// The rank as `color` counts it, from its own back rank.
    #[inline(always)]
    pub fn own_rank(self, color: Color, square: Square) -> i32 {
        match color {
            Color::White => self.rank(square),
            Color::Black => i32::from(self.ranks) - 1 - self.rank(square),
        }
    }

    /// The square of the first file on the back rank of `color`.
    #[inline(always)]
    pub fn back_corner(self, color: Color) -> Square {
        Square::numbered(color.index() * (self.area() - usize::from(self.files)))
    }

    pub fn step(self, square: Square, (right, up): (i32, i32)) -> Option<Square> {
        self.square(self.file(square) + right, self.rank(square) + up)
    }

    /// The squares that repeating `step` leads to.
    pub fn walk(self, from: Square, step: (i32, i32)) -> impl Iterator<Item = Square> {
        std::iter::successors(self.step(from, step), move |&square| self.step(square, step))
    }

    pub fn is_dark(self, square: Square) -> bool {
        (self.file(square) + self.rank(square)) % 2 == 0
    }

    pub fn file_letter(self, square: Square) -> char {
        char::from(b'a' + self.file(square) as u8)
    }

    pub fn push_rank(self, square: Square, text: &mut String) {
        let rank = self.rank(square) + 1;
        if rank >= 10 {
            text.push(char::from(b'0' + (rank / 10) as u8));
        }
        text.push(char::from(b'0' + (rank % 10) as u8));
    }

    pub fn push_name(self, square: Square, text: &mut String) {
        text.push(self.file_letter(square));
        self.push_rank(square, text);
    }

    pub fn name(self, square: Square) -> String {
        let mut text = String::new();
        self.push_name(square, &mut text);
        text
    }

    pub fn parse(self, name: &str) -> Option<Square> {
        let (file, rank) = match *name.as_bytes() {
            [file, rank @ b'1'..=b'9'] => (file, rank - b'1'),
            [file, b'1', units @ b'0'..=b'9'] => (file, 9 + (units - b'0')),
            _ => return None,
        };
        self.square(i32::from(file.to_ascii_lowercase()) - i32::from(b'a'), i32::from(rank))
    }
}
