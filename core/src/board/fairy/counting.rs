//! The counting rules of Makruk, Ouk Chatrang and ASEAN chess, which give the stronger side a limited
//! number of moves to mate in. A count starts as soon as it may, as in Fairy-Stockfish.

use crate::bitboard::Bitboard;
use crate::board::Board;
use crate::board::geometry::Geometry;
use crate::board::tables::Tables;
use crate::piece::PieceType;
use crate::rules::Counting;
use crate::square::Color;

/// The board's honour: the moves that a side with more than its king may count to.
const LONGEST_COUNT: u16 = 64;

impl<G: Geometry> Board<G> {
    /// The plies that can still be played before a running count draws.
    #[inline(always)]
    pub fn count_left(&self) -> Option<u16> {
        let state = self.state();
        (state.count_limit > 0).then(|| (state.count_limit + 1).saturating_sub(state.count))
    }

    #[inline(always)]
    pub(super) fn advance_count(&mut self, t: &Tables<G>, taken: PieceType, promoted: bool) {
        let is_running = self.state().count_limit > 0;
        self.state_mut().count = self.state().count.saturating_add(is_running.into());
        let may_count = !self.all_of(PieceType::PAWN).any()
            || (t.rules.end.counting == Counting::Cambodian && self.side(self.turn).count() <= 3);
        if may_count && (!is_running || taken != PieceType::NONE || promoted) {
            self.start_count(t, taken);
        }
    }

    /// A bare king counts from the number of pieces on the board, and any other side from nothing.
    #[inline(never)]
    fn start_count(&mut self, t: &Tables<G>, taken: PieceType) {
        let (mover, is_asean) = (!self.turn, t.rules.end.counting == Counting::Asean);
        let (pieces, is_bare) = (self.occupied().count() as u16, |color| !self.side(color).several());
        let (side, count) = if taken == PieceType::PAWN && is_bare(mover) && !is_asean {
            (mover, 2 * pieces - 1)
        } else if is_bare(self.turn) {
            (self.turn, if is_asean { 0 } else { 2 * pieces })
        } else if self.state().count_limit == 0 {
            (self.turn, 0)
        } else {
            return;
        };
        if let Some(moves) = self.moves_to_count(t, side) {
            (self.state_mut().count_limit, self.state_mut().count) = (2 * moves, count);
        }
    }

    /// What `side` counts to, if it may count.
    fn moves_to_count(&self, t: &Tables<G>, side: Color) -> Option<u16> {
        let (pieces, has_pawns) = (self.side(side).count(), self.all_of(PieceType::PAWN).any());
        let [rooks, khons, knights] = t.rules.end.counted_types.map(|piece_types| {
            self.side(!side).squares().filter(|&at| piece_types.has(self.type_at(at))).count()
        });
        let first = |limits: &[(bool, u16)]| limits.iter().find(|limit| limit.0).map(|limit| limit.1);
        let thai = match pieces {
            1 => {
                first(&[(rooks > 1, 8), (rooks > 0, 16), (khons > 1, 22), (knights > 1, 32), (khons > 0, 44)])
            }
            _ => None,
        };
        let thai = thai.unwrap_or(LONGEST_COUNT);
        match t.rules.end.counting {
            _ if !self.side(!side).several() => None,
            Counting::Makruk if !has_pawns => Some(thai),
            Counting::Cambodian if pieces <= 3 && (pieces > 1 || !has_pawns) => Some(thai - 1),
            Counting::Asean if pieces == 1 && !has_pawns => {
                first(&[(rooks > 0, 16), (khons > 0, 44), (knights > 0, LONGEST_COUNT)])
            }
            _ => None,
        }
    }
}
