//! A board in a few dozen bytes, for a trainer that holds millions. It is never stored.

use super::{Bits, Board, Geometry, Kind, Tables};
use crate::Color;

impl<G: Geometry> Board<G> {
    /// Appends all that an evaluation reads, which leaves out the clocks and en passant.
    pub fn pack(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.castling << 1 | self.turn.index() as u8);
        bytes.extend(self.occupied().widen().to_le_bytes());
        let man = |square| self.kind_at(square).0 << 1 | self.color_at(square).index() as u8;
        bytes.extend(self.occupied().squares().map(man));
    }

    /// The board that [`Board::pack`] wrote at the start of `bytes`.
    #[inline(always)]
    pub fn unpack(t: &Tables<G>, bytes: &[u8]) -> Board<G> {
        let color = |byte: u8| Color::BOTH[usize::from(byte & 1)];
        let mut board = Board { turn: color(bytes[0]), castling: bytes[0] >> 1, ..Board::empty() };
        let (occupied, men) = bytes[1..].split_first_chunk().expect("a packed board has its squares");
        for (square, &man) in u128::from_le_bytes(*occupied).squares().zip(men) {
            board.put(t, color(man), Kind(man >> 1), square);
        }
        board.finish_setup(t);
        board
    }
}
