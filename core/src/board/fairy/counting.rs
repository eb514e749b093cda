//! The counting rules of Makruk, Ouk Chatrang and ASEAN chess, which give the stronger side a limited
//! number of moves to mate in. A count starts as soon as it may, as in Fairy-Stockfish.

use crate::Color;
use crate::board::{Bits, Board, Counting, Geometry, Kind, Tables};

/// The board's honour: the moves that a side with more than its king may count to.
const LONGEST_COUNT: u16 = 64;

impl<G: Geometry> Board<G> {
    /// The plies that can still be played before a running count draws.
    #[inline(always)]
    pub fn count_left(&self) -> Option<u16> {
        let extra = self.extra();
        (extra.count_limit > 0).then(|| (extra.count_limit + 1).saturating_sub(extra.count))
    }

    #[inline(always)]
    pub(super) fn advance_count(&mut self, t: &Tables<G>, taken: Kind, promoted: bool) {
        let is_running = self.extra().count_limit > 0;
        self.extra_mut().count = self.extra().count.saturating_add(is_running.into());
        let may_count = !self.all_of(Kind::PAWN).any()
            || (t.rules.end.counting == Counting::Cambodian && self.side(self.turn).count() <= 3);
        if may_count && (!is_running || taken != Kind::NONE || promoted) {
            self.start_count(t, taken);
        }
    }

    /// A bare king counts from the number of men on the board, and any other side from nothing.
    #[inline(never)]
    fn start_count(&mut self, t: &Tables<G>, taken: Kind) {
        let (mover, is_asean) = (!self.turn, t.rules.end.counting == Counting::Asean);
        let (men, is_bare) = (self.occupied().count() as u16, |color| !self.side(color).several());
        let (side, count) = if taken == Kind::PAWN && is_bare(mover) && !is_asean {
            (mover, 2 * men - 1)
        } else if is_bare(self.turn) {
            (self.turn, if is_asean { 0 } else { 2 * men })
        } else if self.extra().count_limit == 0 {
            (self.turn, 0)
        } else {
            return;
        };
        if let Some(moves) = self.moves_to_count(t, side) {
            (self.extra_mut().count_limit, self.extra_mut().count) = (2 * moves, count);
        }
    }

    /// What `side` counts to, if it may count.
    fn moves_to_count(&self, t: &Tables<G>, side: Color) -> Option<u16> {
        let (men, has_pawns) = (self.side(side).count(), self.all_of(Kind::PAWN).any());
        let [rooks, khons, knights] = t.rules.end.counted_kinds.map(|kinds| {
            self.side(!side).squares().filter(|&at| kinds >> self.kind_at(at).0 & 1 == 1).count()
        });
        let first = |limits: &[(bool, u16)]| limits.iter().find(|limit| limit.0).map(|limit| limit.1);
        let thai = match men {
            1 => {
                first(&[(rooks > 1, 8), (rooks > 0, 16), (khons > 1, 22), (knights > 1, 32), (khons > 0, 44)])
            }
            _ => None,
        };
        let thai = thai.unwrap_or(LONGEST_COUNT);
        match t.rules.end.counting {
            _ if !self.side(!side).several() => None,
            Counting::Makruk if !has_pawns => Some(thai),
            Counting::Cambodian if men <= 3 && (men > 1 || !has_pawns) => Some(thai - 1),
            Counting::Asean if men == 1 && !has_pawns => {
                first(&[(rooks > 0, 16), (khons > 0, 44), (knights > 0, LONGEST_COUNT)])
            }
            _ => None,
        }
    }
}
