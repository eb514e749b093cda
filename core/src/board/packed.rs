//! A board in a few dozen bytes, for a trainer that holds millions. It is never stored.

use super::{Bits, Board, Extra, Geometry, Kind, Tables};
use crate::Color;

/// Set in the first byte where counted checks and first moves follow the men.
const HAS_EXTRA: u8 = 0x80;

impl<G: Geometry> Board<G> {
    /// Appends all that an evaluation reads, which leaves out the clocks and en passant.
    pub fn pack(&self, bytes: &mut Vec<u8>) {
        let Extra { unmoved, checks, .. } = self.extra();
        let has_extra = unmoved != 0 || checks != [0; 2];
        bytes.push(self.castling << 1 | self.turn.index() as u8 | if has_extra { HAS_EXTRA } else { 0 });
        bytes.extend(self.occupied().widen().to_le_bytes());
        let man = |square| self.kind_at(square).0 << 1 | self.color_at(square).index() as u8;
        bytes.extend(self.occupied().squares().map(man));
        if has_extra {
            bytes.extend(checks.into_iter().chain(unmoved.to_le_bytes()));
        }
    }

    /// The board that [`Board::pack`] wrote at the start of `bytes`.
    #[inline(always)]
    pub fn unpack(t: &Tables<G>, bytes: &[u8]) -> Board<G> {
        let color = |byte: u8| Color::BOTH[usize::from(byte & 1)];
        let mut board = Board { turn: color(bytes[0]), castling: bytes[0] >> 1 & 15, ..Board::empty() };
        let (occupied, men) = bytes[1..].split_first_chunk().expect("a packed board has its squares");
        for (square, &man) in u128::from_le_bytes(*occupied).squares().zip(men) {
            board.put(t, color(man), Kind(man >> 1), square);
        }
        if let [white, black, a, b, c, d, ..] = men[board.occupied().count() as usize..]
            && bytes[0] & HAS_EXTRA != 0
        {
            let (checks, unmoved) = ([white, black], u32::from_le_bytes([a, b, c, d]));
            board.set_extra(Extra { checks, unmoved, ..Extra::default() });
        }
        board.finish_setup(t);
        board
    }
}
