//! The random keys that positions are hashed with.

use crate::bitboard::Bitboard;
use crate::piece::{MAX_PIECE_TYPES, PieceType};
use crate::square::{Color, Square};

/// The SplitMix64 finaliser. Keys are fixed at compile time so that games repeat on any machine.
pub const fn scramble(seed: u64) -> u64 {
    let mut z = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

const fn keys<const N: usize>(first_seed: u64) -> [u64; N] {
    let mut keys = [0; N];
    let mut index = 0;
    while index < N {
        keys[index] = scramble(first_seed + index as u64);
        index += 1;
    }
    keys
}

/// For the squares below 128, and for the others.
static PIECES: [[u64; 2 * MAX_PIECE_TYPES * 128]; 2] = [keys(0), keys(200_000)];
static CASTLING: [u64; 16] = keys(10_000);
static EN_PASSANT: [u64; Square::COUNT] = keys(20_000);
pub const BLACK_TO_MOVE: u64 = scramble(30_000);

#[inline(always)]
pub fn piece<B: Bitboard>(color: Color, piece_type: PieceType, square: Square) -> u64 {
    let at = square.index() % B::SQUARES;
    PIECES[at / 128][(piece_type.index() % MAX_PIECE_TYPES * 2 + color.index()) * 128 + at % 128]
}

#[inline(always)]
pub fn castling(rights: u8) -> u64 {
    CASTLING[usize::from(rights & 15)]
}

#[inline(always)]
pub fn en_passant(square: Square) -> u64 {
    EN_PASSANT[square.index()]
}

/// The key of the `count`th piece of its type in a hand.
#[inline(always)]
pub fn in_hand(color: Color, piece_type: PieceType, count: u8) -> u64 {
    scramble(100_000 + ((piece_type.index() * 2 + color.index()) * 256 + usize::from(count)) as u64)
}

#[inline(always)]
pub fn promoted(square: Square) -> u64 {
    scramble(60_000 + square.index() as u64)
}

#[inline(always)]
pub fn wall(square: Square) -> u64 {
    scramble(70_000 + square.index() as u64)
}
