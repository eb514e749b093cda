//! A board in a few dozen bytes, for a trainer that holds millions. It is never stored.

use super::Board;
use super::geometry::Geometry;
use super::state::VariantState;
use super::tables::Tables;
use crate::bitboard::Bitboard;
use crate::piece::PieceType;
use crate::square::Color;

/// Set in the first byte where counted checks and first moves follow the pieces.
const HAS_STATE: u8 = 0x80;

/// What the counts after the pieces stand for. There are none without drops.
#[inline(always)]
fn hand_slots<G: Geometry>(t: &Tables<G>) -> impl Iterator<Item = (Color, PieceType)> {
    let types = if t.has_drops() { t.rules.piece_types.len() as u8 } else { 0 };
    (0..2 * types).map(|slot| (Color::BOTH[usize::from(slot & 1)], PieceType(slot >> 1)))
}

impl<G: Geometry> Board<G> {
    /// Appends all that an evaluation reads, which leaves out the clocks and en passant.
    pub fn pack(&self, t: &Tables<G>, bytes: &mut Vec<u8>) {
        let VariantState { unmoved, checks, .. } = self.state();
        let has_state = unmoved != 0 || checks != [0; 2];
        bytes.push(self.castling << 1 | self.turn.index() as u8 | if has_state { HAS_STATE } else { 0 });
        bytes.extend(self.occupied().widen().to_le_bytes());
        let piece = |square| self.type_at(square).0 << 1 | self.color_at(square).index() as u8;
        bytes.extend(self.occupied().squares().map(piece));
        for (color, piece_type) in hand_slots(t) {
            bytes.push(self.in_hand(color, piece_type));
        }
        if has_state {
            bytes.extend(checks.into_iter().chain(unmoved.to_le_bytes()));
        }
    }

    /// The board that [`Board::pack`] wrote at the start of `bytes`.
    #[inline(always)]
    pub fn unpack(t: &Tables<G>, bytes: &[u8]) -> Board<G> {
        let color = |byte: u8| Color::BOTH[usize::from(byte & 1)];
        let mut board = Board { turn: color(bytes[0]), castling: bytes[0] >> 1 & 15, ..Board::empty() };
        let (occupied, pieces) = bytes[1..].split_first_chunk().expect("a packed board has its squares");
        for (square, &piece) in u128::from_le_bytes(*occupied).squares().zip(pieces) {
            board.put(t, color(piece), PieceType(piece >> 1), square, &mut ());
        }
        let mut rest = &pieces[board.occupied().count() as usize..];
        for (color, piece_type) in hand_slots(t) {
            (0..rest[0]).for_each(|_| board.add_to_hand(color, piece_type, &mut ()));
            rest = &rest[1..];
        }
        if let [white, black, a, b, c, d, ..] = *rest
            && bytes[0] & HAS_STATE != 0
        {
            let (checks, unmoved) = ([white, black], u32::from_le_bytes([a, b, c, d]));
            board.set_state(VariantState { checks, unmoved, ..VariantState::default() });
        }
        board.finish_setup(t);
        board
    }
}
