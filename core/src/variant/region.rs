//! A set of squares as a file writes it: `d4 e4`, `*8` for a rank and `a*` for a file.

use toml::de::DeValue;

use super::value::{Raw, Read, Value};
use crate::bitboard::{Bitboard, U256};
use crate::square::{Color, Size, Square};
use crate::text::quote;

/// The largest board, on which a region is kept until the variant's is known.
const GRID: Size = Size::LARGEST;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region {
    squares: U256,
    ranks: u32,
    files: u32,
}

impl Region {
    pub fn parse(text: &str) -> Read<Region> {
        let mut region = Region::default();
        let text = text.to_lowercase();
        for word in text.split([' ', '\t', ',']).filter(|word| !["", "-", "none"].contains(word)) {
            let fail = || {
                format!(
                    "squares such as \"d4 e4\", with *8 for a rank and a* for a file, not {}",
                    quote(word)
                )
            };
            let square = |name: String| GRID.parse(&name).ok_or_else(fail);
            if let Some(rank) = word.strip_prefix('*') {
                region.ranks |= 1 << GRID.rank(square(format!("a{rank}"))?);
            } else if let Some(file) = word.strip_suffix('*').filter(|file| file.len() == 1) {
                region.files |= 1 << GRID.file(square(format!("{file}1"))?);
            } else {
                region.squares |= U256::of(square(word.into())?);
            }
        }
        Ok(region)
    }

    /// These squares of a board of `size`, with each whole rank named as one.
    pub fn of(size: Size, squares: U256) -> Region {
        let mut region = Region::default();
        for square in squares.squares() {
            let (file, rank) = (size.file(square), size.rank(square));
            if size.squares().all(|other| size.rank(other) != rank || squares.has(other)) {
                region.ranks |= 1 << rank;
            } else {
                region.squares |= GRID.square(file, rank).map_or(U256::EMPTY, U256::of);
            }
        }
        region
    }

    /// The part of it that is on a board of `size`.
    pub fn within(self, size: Size) -> U256 {
        U256::from_squares(size.squares().filter(|&square| {
            let (file, rank) = (size.file(square), size.rank(square));
            (self.ranks >> rank | self.files >> file) & 1 == 1
                || GRID.square(file, rank).is_some_and(|square| self.squares.has(square))
        }))
    }

    /// Its squares on a board of `size`. The error names what is off that board.
    pub fn on(self, size: Size) -> Result<U256, String> {
        let is_off = |&square: &Square| size.square(GRID.file(square), GRID.rank(square)).is_none();
        let off = Region {
            squares: U256::from_squares(self.squares.squares().filter(is_off)),
            ranks: self.ranks >> size.ranks << size.ranks,
            files: self.files >> size.files << size.files,
        };
        if off == Region::default() {
            return Ok(self.within(size));
        }
        Err(format!("has {}, which is off the {}x{} board", off.text(), size.files, size.ranks))
    }

    pub fn text(self) -> String {
        let ranks =
            (0..GRID.ranks).filter(|rank| self.ranks >> rank & 1 == 1).map(|rank| format!("*{}", rank + 1));
        let files = (0..GRID.files).filter(|file| self.files >> file & 1 == 1);
        let words: Vec<String> = ranks
            .chain(files.map(|file| format!("{}*", char::from(b'a' + file))))
            .chain(self.squares.squares().map(|square| GRID.name(square)))
            .collect();
        if words.is_empty() { "none".into() } else { words.join(" ") }
    }
}

/// White's `squares`, as they lie for `color`: Black's are reflected from the first rank to the last.
pub fn for_side(size: Size, color: Color, squares: U256) -> U256 {
    U256::from_squares(
        squares.squares().filter_map(|at| size.square(size.file(at), size.own_rank(color, at))),
    )
}

/// The squares on the ranks that `wanted` picks, counted from 1 on the side of `color`.
pub fn own_ranks(size: Size, color: Color, wanted: impl Fn(u8) -> bool) -> U256 {
    U256::from_squares(size.squares().filter(|&square| wanted(size.own_rank(color, square) as u8 + 1)))
}

impl Value for Region {
    fn to_toml(&self) -> String {
        self.text().to_toml()
    }
}

/// Text, or a list of such texts.
pub fn region(raw: Raw) -> Read<Region> {
    let words = match raw {
        Raw::File(DeValue::Array(items)) => items.iter().map(|item| item.get_ref().as_str()).collect(),
        Raw::File(value) => value.as_str().map(|text| vec![text]),
        Raw::Switch(text) => Some(vec![text]),
    };
    Region::parse(&words.ok_or("squares in quotes, such as \"d4 e4\"")?.join(" "))
}
