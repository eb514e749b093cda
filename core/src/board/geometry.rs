//! Slider attacks for each shape of board.
//!
//! The two fixed sizes gather a line's blockers with one multiplication and look the attacks up in
//! a small shared table. Any other size subtracts the nearest blockers, which needs no table.
//! A geometry has the code and the state only for the rules of its [`Tier`].

use super::state::{Hands, VariantState};
use crate::bitboard::{Bitboard, BySquare, SquareTable, U256};
use crate::piece::{MAX_PIECE_TYPES, PieceType};
use crate::rules::{FAST_PIECE_TYPES, Tier};
use crate::square::{Size, Square};

/// An array whose length the geometry decides.
pub trait Array<T>: Copy + Send + Sync + Default + AsRef<[T]> + AsMut<[T]> {}

impl<T, A: Copy + Send + Sync + Default + AsRef<[T]> + AsMut<[T]>> Array<T> for A {}

pub trait Geometry: Copy + Send + Sync + 'static {
    type Bitboard: Bitboard;
    /// The piece type on each square. Its length is a power of two.
    type Mailbox: Copy + Send + Sync + AsRef<[PieceType]> + AsMut<[PieceType]>;
    /// Whatever the attacks need that is not known at compile time.
    type Lines: Send + Sync;
    /// An array of one where the geometry is `FAIRY`, and else of none.
    type State: Array<VariantState>;
    /// The same where it is `GENERAL`.
    type Hands: Array<Hands<Self::Bitboard>>;
    /// So is this, which holds the squares with walls.
    type Walls: Array<Self::Bitboard>;
    /// A bitboard for each piece type.
    type ByType: Array<Self::Bitboard>;

    const EMPTY_MAILBOX: Self::Mailbox;
    const FIXED_SIZE: Option<Size>;
    const TIER: Tier = Tier::Orthodox;
    const FAIRY: bool = !matches!(Self::TIER, Tier::Orthodox);
    const GENERAL: bool = matches!(Self::TIER, Tier::General);
    /// Whether it plays the boards that no other does.
    const LARGE: bool = Self::Bitboard::SQUARES > 128;

    /// A fixed size has no holes.
    fn lines(size: Size, holes: U256) -> Self::Lines;
    fn rook(lines: &Self::Lines, square: Square, occupied: Self::Bitboard) -> Self::Bitboard;
    fn bishop(lines: &Self::Lines, square: Square, occupied: Self::Bitboard) -> Self::Bitboard;
}

/// One step along a rank, a file and the two diagonals, each toward higher square numbers.
const AXES: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// The squares from `square` to the edge, without `square`.
const fn ray(size: Size, square: usize, (right, up): (i32, i32)) -> u128 {
    let (files, ranks) = (size.files as i32, size.ranks as i32);
    let (mut file, mut rank) = (square as i32 % files + right, square as i32 / files + up);
    let mut squares = 0;
    while file >= 0 && file < files && rank >= 0 && rank < ranks {
        squares |= 1 << (rank * files + file);
        file += right;
        rank += up;
    }
    squares
}

/// `count` bits, `stride` apart.
const fn comb(count: usize, stride: usize) -> u128 {
    if count == 0 { 0 } else { comb(count - 1, stride) << stride | 1 }
}

/// The places on a line of `length` that a slider at `place` reaches, as bits `stride` apart.
/// Bit 0 of `blockers` is place 1, since a piece on the edge blocks nothing.
const fn reach(length: usize, place: usize, blockers: usize, stride: usize) -> u128 {
    let mut reached = 0;
    let mut next = place + 1;
    while next < length {
        reached |= 1 << (next * stride);
        next = if (blockers << 1) >> next & 1 == 1 { length } else { next + 1 };
    }
    next = place;
    while next > 0 {
        next -= 1;
        reached |= 1 << (next * stride);
        if (blockers << 1) >> next & 1 == 1 {
            break;
        }
    }
    reached
}

/// What one square of a fixed board needs: its four lines, and its file and rank.
#[derive(Clone, Copy)]
struct Spot<B> {
    lines: [B; 4],
    /// The two diagonals without the first rank, which makes 9x9's inner ranks fit in a word.
    inner_diagonals: [u64; 2],
    file: u8,
    rank: u8,
}

macro_rules! fixed_geometry {
    ($name:ident, $n:literal, $word:ty, $slots:literal) => {
        #[derive(Clone, Copy)]
        pub struct $name;

        const _: () = {
            const N: usize = $n;
            const SIZE: Size = Size { files: $n, ranks: $n };
            const INNER: usize = N - 2;
            const PATTERNS: usize = 1 << INNER;
            const INNER_FILE: u64 = comb(INNER, N) as u64;
            /// Stacks the inner ranks so that a diagonal's blockers fill the word's top bits.
            const GATHER_DIAGONAL: u64 = INNER_FILE << (64 - INNER - ((INNER - 1) * N + 1));
            const GATHER_FILE: u64 = (comb(INNER, N - 1) as u64) << (64 - INNER - (INNER - 1) * (N - 1));

            /// The attacks along one line, copied onto every line parallel to it.
            const fn attack_table(along: usize, across: usize) -> [[$word; PATTERNS]; 16] {
                let mut table = [[0; PATTERNS]; 16];
                let mut entry = 0;
                while entry < N * PATTERNS {
                    let (place, blockers) = (entry / PATTERNS, entry % PATTERNS);
                    table[place][blockers] = (reach(N, place, blockers, along) * comb(N, across)) as $word;
                    entry += 1;
                }
                table
            }

            static BY_FILE: [[$word; PATTERNS]; 16] = attack_table(1, N);
            static BY_RANK: [[$word; PATTERNS]; 16] = attack_table(N, 1);
            static SPOTS: [Spot<$word>; 128] = {
                let mut spots = [Spot { lines: [0; 4], inner_diagonals: [0; 2], file: 0, rank: 0 }; 128];
                let inner = INNER_FILE * (comb(INNER, 1) as u64) << 1;
                let mut entry = 0;
                while entry < N * N * 4 {
                    let (square, axis) = (entry / 4, entry % 4);
                    let (right, up) = AXES[axis];
                    let line = ray(SIZE, square, (right, up)) | ray(SIZE, square, (-right, -up));
                    let spot = &mut spots[square];
                    spot.lines[axis] = line as $word;
                    if axis >= 2 {
                        spot.inner_diagonals[axis - 2] = (line >> N) as u64 & inner;
                    }
                    spot.file = (square % N) as u8;
                    spot.rank = (square / N) as u8;
                    entry += 1;
                }
                spots
            };

            impl Geometry for $name {
                type Bitboard = $word;
                type Mailbox = [PieceType; $slots];
                type Lines = ();
                type State = [VariantState; 0];
                type Hands = [Hands<Self::Bitboard>; 0];
                type Walls = [Self::Bitboard; 0];
                type ByType = [Self::Bitboard; FAST_PIECE_TYPES];

                const EMPTY_MAILBOX: Self::Mailbox = [PieceType::NONE; $slots];
                const FIXED_SIZE: Option<Size> = Some(SIZE);

                fn lines(_: Size, _: U256) {}

                #[inline(always)]
                fn rook(_: &(), square: Square, occupied: $word) -> $word {
                    let spot = &SPOTS[square.index() % 128];
                    let on_rank = (occupied >> (square.0 - spot.file + 1)) as usize % PATTERNS;
                    let on_file = ((occupied >> N) as u64 >> spot.file) & INNER_FILE;
                    let on_file = (on_file.wrapping_mul(GATHER_FILE) >> (64 - INNER)) as usize;
                    BY_FILE[usize::from(spot.file & 15)][on_rank] & spot.lines[0]
                        | BY_RANK[usize::from(spot.rank & 15)][on_file] & spot.lines[1]
                }

                #[inline(always)]
                fn bishop(_: &(), square: Square, occupied: $word) -> $word {
                    let spot = &SPOTS[square.index() % 128];
                    let attacks = &BY_FILE[usize::from(spot.file & 15)];
                    let inner = (occupied >> N) as u64;
                    let rising = (inner & spot.inner_diagonals[0]).wrapping_mul(GATHER_DIAGONAL);
                    let falling = (inner & spot.inner_diagonals[1]).wrapping_mul(GATHER_DIAGONAL);
                    attacks[(rising >> (64 - INNER)) as usize] & spot.lines[2]
                        | attacks[(falling >> (64 - INNER)) as usize] & spot.lines[3]
                }
            }
        };
    };
}

fixed_geometry!(Eight, 8, u64, 64);
fixed_geometry!(Nine, 9, u128, 128);

/// The two halves of a line through a square.
#[derive(Clone, Copy)]
pub struct Line<B> {
    below: B,
    above: B,
}

impl<B: Bitboard> Line<B> {
    #[inline(always)]
    fn attacks(&self, occupied: B) -> B {
        let nearest_below = B::of(((occupied & self.below) | B::of(Square(0))).last());
        let above = occupied & self.above;
        (above ^ above.minus(nearest_below)) & (self.below | self.above)
    }
}

/// The part of a geometry that fits any size with no more squares than `$word` has bits.
macro_rules! any_size {
    ($word:ty) => {
        type Bitboard = $word;
        type Mailbox = [PieceType; <$word>::SQUARES];
        type Lines = BySquare<$word, [Line<$word>; 4]>;

        const EMPTY_MAILBOX: Self::Mailbox = [PieceType::NONE; <$word>::SQUARES];
        const FIXED_SIZE: Option<Size> = None;

        fn lines(size: Size, holes: U256) -> Self::Lines {
            let open_ray = |square: usize, step| {
                let is_open = |&at: &Square| square < size.area() && !holes.has(at);
                <$word>::from_squares(size.walk(Square::numbered(square), step).take_while(is_open))
            };
            SquareTable::from_fn(|square| {
                AXES.map(|(right, up)| Line {
                    below: open_ray(square, (-right, -up)),
                    above: open_ray(square, (right, up)),
                })
            })
        }

        #[inline(always)]
        fn rook(lines: &Self::Lines, square: Square, occupied: $word) -> $word {
            let lines = &lines[square.index()];
            lines[0].attacks(occupied) | lines[1].attacks(occupied)
        }

        #[inline(always)]
        fn bishop(lines: &Self::Lines, square: Square, occupied: $word) -> $word {
            let lines = &lines[square.index()];
            lines[2].attacks(occupied) | lines[3].attacks(occupied)
        }
    };
}

/// A small board whose size is known only at run time.
#[derive(Clone, Copy)]
pub struct OtherSize;

impl Geometry for OtherSize {
    any_size!(u128);

    type State = [VariantState; 0];
    type Hands = [Hands<u128>; 0];
    type Walls = [u128; 0];
    type ByType = [u128; FAST_PIECE_TYPES];
}

/// Every variant whose board [is large](Size::is_large), whatever its rules.
#[derive(Clone, Copy)]
pub struct Large;

impl Geometry for Large {
    any_size!(U256);

    type State = [VariantState; 1];
    type Hands = [Hands<U256>; 1];
    type Walls = [U256; 1];
    type ByType = [U256; MAX_PIECE_TYPES];

    const TIER: Tier = Tier::General;
}

/// `G` with the rules of [`Tier::Fairy`].
#[derive(Clone, Copy)]
pub struct Fairy<G>(G);

/// The geometry that fits every variant on a small board.
#[derive(Clone, Copy)]
pub struct General;

/// The rules of [`Tier::General`] on 8x8 without holes, where most variants that need them are played.
#[derive(Clone, Copy)]
pub struct GeneralEight;

impl GeneralEight {
    pub const PIECE_TYPES: usize = 16;
}

/// The part of a geometry that its tier does not change.
macro_rules! shaped_like {
    ($shape:ty) => {
        type Bitboard = <$shape as Geometry>::Bitboard;
        type Mailbox = <$shape as Geometry>::Mailbox;
        type Lines = <$shape as Geometry>::Lines;

        const EMPTY_MAILBOX: Self::Mailbox = <$shape>::EMPTY_MAILBOX;
        const FIXED_SIZE: Option<Size> = <$shape>::FIXED_SIZE;

        fn lines(size: Size, holes: U256) -> Self::Lines {
            <$shape>::lines(size, holes)
        }

        #[inline(always)]
        fn rook(lines: &Self::Lines, square: Square, occupied: Self::Bitboard) -> Self::Bitboard {
            <$shape>::rook(lines, square, occupied)
        }

        #[inline(always)]
        fn bishop(lines: &Self::Lines, square: Square, occupied: Self::Bitboard) -> Self::Bitboard {
            <$shape>::bishop(lines, square, occupied)
        }
    };
}

impl<G: Geometry> Geometry for Fairy<G> {
    shaped_like!(G);

    type State = [VariantState; 1];
    type Hands = [Hands<Self::Bitboard>; 0];
    type Walls = [Self::Bitboard; 0];
    type ByType = G::ByType;

    const TIER: Tier = Tier::Fairy;
}

impl Geometry for General {
    shaped_like!(OtherSize);

    type State = [VariantState; 1];
    type Hands = [Hands<Self::Bitboard>; 1];
    type Walls = [u128; 1];
    type ByType = [u128; MAX_PIECE_TYPES];

    const TIER: Tier = Tier::General;
}

impl Geometry for GeneralEight {
    shaped_like!(Eight);

    type State = [VariantState; 1];
    type Hands = [Hands<Self::Bitboard>; 1];
    type Walls = [u64; 1];
    type ByType = [u64; GeneralEight::PIECE_TYPES];

    const TIER: Tier = Tier::General;
}
