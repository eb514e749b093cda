//! What one thread has learnt about moves in this game, for ordering and pruning them.

use std::collections::TryReserveError;

use symchess_core::board::{Bits, Board, Geometry, Kind, Rules};
use symchess_core::{Color, Move, Square};

use crate::memory::{HugeSlice, filled};

pub const LIMIT: i32 = 16_384;
/// A row with a place for any square needs no bounds check.
const ROW: usize = 128;

/// A man and its destination, numbered densely. 0 stands for no move.
pub type Arrival = usize;
/// A quiet move's side and squares, and which of those the enemy attacks. 0 stands for no such move.
pub type Route = usize;

pub struct History {
    area: usize,
    arrivals: usize,
    /// By route.
    quiet: Vec<i16>,
    /// By an earlier move's arrival and this one's.
    follow_up: HugeSlice<i16>,
    /// By arrival and victim.
    capture: Vec<i16>,
}

/// The scores of one man's quiet moves, by destination.
pub struct Rows<'a> {
    /// To a square that is safe, and to one that is attacked.
    quiet: [&'a [i16; ROW]; 2],
    follow_up: [&'a [i16; ROW]; 2],
}

impl Rows<'_> {
    #[inline(always)]
    pub fn score(&self, to: Square, attacked: bool) -> i32 {
        let at = |row: &[i16; ROW]| i32::from(row[to.index()]);
        at(self.quiet[usize::from(attacked)]) + at(self.follow_up[0]) + at(self.follow_up[1])
    }
}

#[inline(always)]
fn row(table: &[i16], first: usize) -> &[i16; ROW] {
    table[first..].first_chunk().unwrap_or(&[0; ROW])
}

/// Moves `value` by `bonus`, and by less as it nears its limit.
#[inline(always)]
pub fn nudge(value: &mut i16, bonus: i32) {
    *value += (bonus - i32::from(*value) * bonus.abs() / LIMIT) as i16;
}

#[inline(always)]
fn first_route(turn: Color, from: Square, attacked: bool) -> Route {
    ((turn.index() * 2 + usize::from(attacked)) * ROW + from.index()) * 2 * ROW
}

/// `threats` is what the enemy attacks.
#[inline(always)]
pub fn route(turn: Color, mv: Move, threats: impl Bits) -> Route {
    first_route(turn, mv.from(), threats.has(mv.from()))
        + usize::from(threats.has(mv.to())) * ROW
        + mv.to().index()
}

impl History {
    pub fn new(rules: &Rules) -> Result<History, TryReserveError> {
        let area = rules.size.area();
        let arrivals = 1 + 2 * rules.kinds.len() * area;
        Ok(History {
            area,
            arrivals,
            quiet: filled(0, 8 * ROW * ROW)?,
            follow_up: HugeSlice::new(arrivals * arrivals + ROW)?,
            capture: filled(0, arrivals * 16)?,
        })
    }

    pub fn clear(&mut self) {
        for table in [&mut self.quiet[..], &mut self.follow_up, &mut self.capture] {
            table.fill(0);
        }
    }

    #[inline(always)]
    fn first_arrival(&self, turn: Color, kind: Kind) -> Arrival {
        1 + (kind.index() * 2 + turn.index()) * self.area
    }

    #[inline(always)]
    pub fn arrival<G: Geometry>(&self, board: &Board<G>, mv: Move) -> Arrival {
        self.first_arrival(board.turn(), board.kind_at(mv.from())) + mv.to().index()
    }

    /// `earlier` holds the arrivals of the last two plies.
    #[inline(always)]
    pub fn rows(
        &self,
        turn: Color,
        kind: Kind,
        from: Square,
        attacked: bool,
        earlier: [Arrival; 2],
    ) -> Rows<'_> {
        let (route, arrival) = (first_route(turn, from, attacked), self.first_arrival(turn, kind));
        Rows {
            quiet: [row(&self.quiet, route), row(&self.quiet, route + ROW)],
            follow_up: [
                row(&self.follow_up, earlier[0] * self.arrivals + arrival),
                row(&self.follow_up, earlier[1] * self.arrivals + arrival),
            ],
        }
    }

    #[inline(always)]
    pub fn quiet_score(&self, route: Route, arrival: Arrival, earlier: [Arrival; 2]) -> i32 {
        i32::from(self.quiet[route])
            + i32::from(self.follow_up[earlier[0] * self.arrivals + arrival])
            + i32::from(self.follow_up[earlier[1] * self.arrivals + arrival])
    }

    #[inline(always)]
    pub fn reward_route(&mut self, route: Route, bonus: i32) {
        nudge(&mut self.quiet[route], bonus);
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, route: Route, arrival: Arrival, earlier: [Arrival; 2], bonus: i32) {
        self.reward_route(route, bonus);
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
}
