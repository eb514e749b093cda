//! What one thread has learnt about moves in this game, for ordering and pruning them.

use symchess_core::board::{Board, Geometry, Kind, Rules};
use symchess_core::{Color, Move};

use crate::memory::HugeSlice;

const LIMIT: i32 = 16_384;
const CORRECTION_SLOTS: usize = 8192;

/// A man and its destination, numbered densely. 0 stands for no move.
pub type Arrival = usize;

pub struct History {
    area: usize,
    arrivals: usize,
    /// By side, origin and destination.
    quiet: Vec<i16>,
    /// By an earlier move's arrival and this one's.
    follow_up: HugeSlice<i16>,
    /// By arrival and victim.
    capture: Vec<i16>,
    /// How far search results have been from the evaluation, by side and pawn structure.
    correction: Vec<i16>,
}

/// Moves `value` by `bonus`, and by less as it nears its limit.
#[inline(always)]
fn nudge(value: &mut i16, bonus: i32) {
    *value += (bonus - i32::from(*value) * bonus.abs() / LIMIT) as i16;
}

impl History {
    pub fn new(rules: &Rules) -> History {
        let area = rules.size.area();
        let arrivals = 1 + 2 * rules.kinds.len() * area;
        History {
            area,
            arrivals,
            quiet: vec![0; 2 * 128 * 128],
            follow_up: HugeSlice::new(arrivals * arrivals),
            capture: vec![0; arrivals * 16],
            correction: vec![0; 2 * CORRECTION_SLOTS],
        }
    }

    pub fn clear(&mut self) {
        for table in [&mut self.quiet[..], &mut self.follow_up, &mut self.capture, &mut self.correction] {
            table.fill(0);
        }
    }

    #[inline(always)]
    pub fn arrival<G: Geometry>(&self, board: &Board<G>, mv: Move) -> Arrival {
        1 + (board.kind_at(mv.from()).index() * 2 + board.turn().index()) * self.area + mv.to().index()
    }

    #[inline(always)]
    fn quiet_index(turn: Color, mv: Move) -> usize {
        (turn.index() * 128 + mv.from().index()) * 128 + mv.to().index()
    }

    /// `earlier` holds the arrivals of the last two plies.
    #[inline(always)]
    pub fn quiet_score<G: Geometry>(&self, board: &Board<G>, mv: Move, earlier: [Arrival; 2]) -> i32 {
        let arrival = self.arrival(board, mv);
        i32::from(self.quiet[Self::quiet_index(board.turn(), mv)])
            + i32::from(self.follow_up[earlier[0] * self.arrivals + arrival])
            + i32::from(self.follow_up[earlier[1] * self.arrivals + arrival])
    }

    #[inline(always)]
    pub fn reward_quiet<G: Geometry>(
        &mut self,
        board: &Board<G>,
        mv: Move,
        earlier: [Arrival; 2],
        bonus: i32,
    ) {
        let arrival = self.arrival(board, mv);
        nudge(&mut self.quiet[Self::quiet_index(board.turn(), mv)], bonus);
        for before in earlier {
            nudge(&mut self.follow_up[before * self.arrivals + arrival], bonus);
        }
    }

    #[inline(always)]
    fn capture_index<G: Geometry>(&self, board: &Board<G>, mv: Move) -> usize {
        self.arrival(board, mv) * 16 + Kind::index(board.kind_at(mv.to()))
    }

    #[inline(always)]
    pub fn capture_score<G: Geometry>(&self, board: &Board<G>, mv: Move) -> i32 {
        i32::from(self.capture[self.capture_index(board, mv)])
    }

    #[inline(always)]
    pub fn reward_capture<G: Geometry>(&mut self, board: &Board<G>, mv: Move, bonus: i32) {
        let index = self.capture_index(board, mv);
        nudge(&mut self.capture[index], bonus);
    }

    #[inline(always)]
    fn correction_index<G: Geometry>(board: &Board<G>) -> usize {
        // The remainder is taken in 64 bits so that every platform plays the same game.
        (board.pawn_hash() % CORRECTION_SLOTS as u64) as usize * 2 + board.turn().index()
    }

    #[inline(always)]
    pub fn correction<G: Geometry>(&self, board: &Board<G>) -> i32 {
        i32::from(self.correction[Self::correction_index(board)]) / 256
    }

    #[inline(always)]
    pub fn learn_error<G: Geometry>(&mut self, board: &Board<G>, error: i32, depth: i32) {
        nudge(
            &mut self.correction[Self::correction_index(board)],
            (2 * error * depth).clamp(-LIMIT / 4, LIMIT / 4),
        );
    }
}
