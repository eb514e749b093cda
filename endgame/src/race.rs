//! Whether a win comes before the move rule, against every defence.

use std::collections::HashMap;

use symchess_core::board::{Bitboard, Board, GenType, General};

use crate::{Tablebase, Value};

/// The positions whose moves are tried before it gives up, which takes some hundredths of a second.
const BUDGET: u32 = 30_000;

/// A search among the won positions. A win that resets the clock counts as in time.
pub struct Race<'a> {
    tables: &'a Tablebase,
    /// For each position, the clocks below the first number are won, and those from the second are not.
    known: HashMap<u64, (u16, u16)>,
    budget: u32,
    pub is_out_of_time: &'a dyn Fn() -> bool,
}

impl<'a> Race<'a> {
    pub fn new(tables: &'a Tablebase, is_out_of_time: &'a dyn Fn() -> bool) -> Self {
        Race { tables, known: HashMap::new(), budget: BUDGET, is_out_of_time }
    }

    /// Whether the side that the tables give the win keeps it. `None` if that would take too long to tell.
    pub fn is_won(&mut self, board: &Board<General>) -> Option<bool> {
        self.solve(board, self.tables.value(self.tables.variant().general_tables(), board)?, 0)
    }

    fn solve(&mut self, board: &Board<General>, value: Value, depth: u16) -> Option<bool> {
        let t = self.tables.variant().general_tables();
        let (clock, limit) = (board.clock(), t.rules.clock_limit);
        let (won_below, drawn_from) = self.known.get(&board.hash()).copied().unwrap_or((1, limit));
        if value == Value::Draw {
            return Some(false);
        } else if clock < won_below || value.ends_by(clock, limit) {
            return Some(true);
        } else if clock >= drawn_from {
            return Some(false);
        }
        // A long move rule must not exhaust the stack.
        self.budget = self.budget.checked_sub(1).filter(|_| depth < 200 && !(self.is_out_of_time)())?;
        let mut moves = Vec::new();
        board.generate(t, GenType::All, u128::FULL, &mut moves);
        let child = |mv| {
            let mut child = *board;
            child.play(t, mv);
            self.tables.value(t, &child).map(|value| (child, value))
        };
        let mut children = moves.into_iter().map(child).collect::<Option<Vec<_>>>()?;
        let is_winner = value > Value::Draw;
        children.retain(|child| !is_winner || child.1 < Value::Draw);
        children.sort_by_key(|(child, value)| (child.clock() > 0, *value));
        let mut is_won = !is_winner;
        for (child, value) in &children {
            if self.solve(child, *value, depth + 1)? == is_winner {
                is_won = is_winner;
                break;
            }
        }
        let bounds = self.known.entry(board.hash()).or_insert((1, limit));
        *bounds = if is_won { (bounds.0.max(clock + 1), bounds.1) } else { (bounds.0, bounds.1.min(clock)) };
        Some(is_won)
    }
}
