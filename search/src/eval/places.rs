//! Where squares lie for the evaluation: in their owner's tables, and relative to a king.

use symchess_core::board::{Bitboard, Size, U256};
use symchess_core::{Color, Square};

/// Squares near a king: 0 to 4 files to either side, by 4 ranks behind to 4 ahead.
pub const NEAR_FILES: usize = 5;
pub const NEAR_RANKS: usize = 9;

/// Files and ranks are told apart up to this far from either edge, where that must mean the same on any board.
pub const FROM_EDGE: usize = 4;
pub const LINES: usize = 2 * FROM_EDGE + 1;
pub const BY_EDGES: usize = LINES * (FROM_EDGE + 1);

type BySquare<T> = [T; Square::COUNT];
/// For each square, its entry in a table relative to one other.
pub type Distances = BySquare<u8>;

/// The squares around a king.
#[derive(Clone, Copy, Default)]
pub struct Zones {
    /// Three files, from a rank behind it to two ahead.
    pub inner: U256,
    /// Five files, from a rank behind it to three ahead.
    pub camp: U256,
}

pub struct Places {
    files: BySquare<u8>,
    ranks: BySquare<u8>,
    entries: [BySquare<u8>; 2],
    by_edges: [BySquare<u8>; 2],
    near: [Box<BySquare<BySquare<u8>>>; 2],
    zones: [BySquare<Zones>; 2],
}

pub fn half_files(size: Size) -> usize {
    usize::from(size.files).div_ceil(2)
}

/// A file or rank by its distance from the nearer of 0 and `last`.
pub fn line(at: usize, last: usize) -> usize {
    let to_go = last.saturating_sub(at);
    if at <= to_go { at.min(FROM_EDGE) } else { LINES - 1 - to_go.min(FROM_EDGE) }
}

fn by_square<T: Copy>(size: Size, blank: T, value: impl Fn(Square) -> T) -> BySquare<T> {
    let mut table = [blank; _];
    for square in size.squares() {
        table[square.index()] = value(square);
    }
    table
}

/// A zone keeps its width at the edge, by moving inward.
fn zone(size: Size, color: Color, king: Square, aside: i32, ahead: i32) -> U256 {
    let middle = size.file(king).max(aside).min(i32::from(size.files) - 1 - aside);
    U256::from_squares(size.squares().filter(|&square| {
        (size.file(square) - middle).abs() <= aside
            && (-1..=ahead).contains(&(size.own_rank(color, square) - size.own_rank(color, king)))
    }))
}

impl Places {
    pub fn new(size: Size) -> Places {
        let entry = |color, square| {
            let from_edge = size.file(square).min(i32::from(size.files) - 1 - size.file(square));
            (size.own_rank(color, square) * half_files(size) as i32 + from_edge) as u8
        };
        let by_edges = |color, square| {
            let (entry, width) = (usize::from(entry(color, square)), half_files(size));
            let rank = line(entry / width, usize::from(size.ranks) - 1);
            (rank * (FROM_EDGE + 1) + (entry % width).min(FROM_EDGE)) as u8
        };
        let near = |color, king, square| {
            let ahead = (size.own_rank(color, square) - size.own_rank(color, king)).clamp(-4, 4);
            ((ahead + 4) * NEAR_FILES as i32 + (size.file(square) - size.file(king)).abs().min(4)) as u8
        };
        let zones =
            |color, king| Zones { inner: zone(size, color, king, 1, 2), camp: zone(size, color, king, 2, 3) };
        let around = |color, king| by_square(size, 0, |square| near(color, king, square));
        Places {
            files: by_square(size, 0, |square| size.file(square) as u8),
            ranks: by_square(size, 0, |square| size.rank(square) as u8),
            entries: Color::BOTH.map(|color| by_square(size, 0, |square| entry(color, square))),
            by_edges: Color::BOTH.map(|color| by_square(size, 0, |square| by_edges(color, square))),
            near: Color::BOTH.map(|color| Box::new(by_square(size, [0; _], |king| around(color, king)))),
            zones: Color::BOTH.map(|color| by_square(size, Zones::default(), |king| zones(color, king))),
        }
    }

    /// Less than 16.
    #[inline(always)]
    pub fn file(&self, square: Square) -> usize {
        usize::from(self.files[square.index()] % 16)
    }

    /// The entry of a piece of `color` in a table by square.
    #[inline(always)]
    pub fn square(&self, color: Color, square: Square) -> usize {
        self.entries[color.index()][square.index()].into()
    }

    /// The same in a table of `BY_EDGES`, which fits any board.
    #[inline(always)]
    pub fn by_edges(&self, color: Color, square: Square) -> usize {
        self.by_edges[color.index()][square.index()].into()
    }

    /// For each square, the entry of a piece of `color` there in a table relative to `king`.
    #[inline(always)]
    pub fn near(&self, color: Color, king: Square) -> &Distances {
        &self.near[color.index()][king.index()]
    }

    #[inline(always)]
    pub fn zones(&self, owner: Color, king: Square) -> &Zones {
        &self.zones[owner.index()][king.index()]
    }

    /// King steps between two squares.
    #[inline(always)]
    pub fn distance(&self, a: Square, b: Square) -> usize {
        let apart = |lines: &BySquare<u8>| lines[a.index()].abs_diff(lines[b.index()]);
        apart(&self.files).max(apart(&self.ranks)).into()
    }
}
