//! Correction history: how far search results have been from the evaluation, in like positions.

use std::collections::TryReserveError;

use symchess_core::Color;
use symchess_core::board::{Bitboard, Board, Geometry, PieceType};

use crate::history::{LIMIT, PieceTo, apply_gravity};
use crate::memory::filled;

const SLOT_BITS: u32 = 13;
const SLOTS: usize = 1 << SLOT_BITS;

/// For each side to move: by the pawns, by each side's other pieces, and by the last move.
pub struct CorrectionHistory(Box<[[[i16; 2]; SLOTS]; 4]>);

#[inline(always)]
fn slots<G: Geometry>(board: &Board<G>, last: PieceTo) -> [usize; 4] {
    let of_pieces = |color| {
        let [low, high] = (board.side(color) & !board.all_of(PieceType::PAWN)).widen().halves();
        let pieces = low ^ high.wrapping_mul(0x94d0_49bb_1331_11eb);
        let folded = pieces as u64 ^ ((pieces >> 64) as u64).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (folded ^ folded >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let slot = |key: u64| (key >> (64 - SLOT_BITS)) as usize;
    [slot(board.pawn_hash()), slot(of_pieces(Color::White)), slot(of_pieces(Color::Black)), last % SLOTS]
}

impl CorrectionHistory {
    pub fn new() -> Result<CorrectionHistory, TryReserveError> {
        let tables = filled([[0; 2]; SLOTS], 4)?;
        Ok(CorrectionHistory(tables.try_into().unwrap_or_else(|_| unreachable!("there are four tables"))))
    }

    pub fn clear(&mut self) {
        self.0.as_flattened_mut().fill([0; 2]);
    }

    /// Centipawns to add for the side to move.
    #[inline(always)]
    pub fn of<G: Geometry>(&self, board: &Board<G>, last: PieceTo) -> i32 {
        let slots = slots(board, last);
        let error = |table: usize| i32::from(self.0[table][slots[table]][board.turn().index()]);
        (4 * error(0) + 3 * (error(1) + error(2)) + 2 * error(3)) / 1024
    }

    #[inline(always)]
    pub fn learn<G: Geometry>(&mut self, board: &Board<G>, last: PieceTo, error: i32, depth: i32) {
        let bonus = (2 * error * depth).clamp(-LIMIT / 4, LIMIT / 4);
        for (table, slot) in self.0.iter_mut().zip(slots(board, last)) {
            apply_gravity(&mut table[slot][board.turn().index()], bonus);
        }
    }
}
