//! Endgame tables in the form that the search is handed them.

use std::any::Any;

use symchess_core::board::{Board, General};
use symchess_core::{Game, Move, Position, Variant};
use symchess_endgame::{Tablebase, Value};
use symchess_search::{EndgameTables, Exact, Weights};

pub struct Probe(pub Tablebase);

/// The tables that [`with_tables`](crate::with_tables) gave these weights.
pub fn tables_of(weights: &Weights) -> Option<&Tablebase> {
    let tables: &dyn Any = weights.tables()?;
    tables.downcast_ref::<Probe>().map(|probe| &probe.0)
}

fn exact(value: Value) -> Exact {
    match value {
        Value::Win(plies) => Exact::Win(plies),
        Value::Draw => Exact::Draw,
        Value::Loss(plies) => Exact::Loss(plies),
    }
}

impl EndgameTables for Probe {
    fn variant(&self) -> &Variant {
        self.0.variant()
    }

    fn max_pieces(&self) -> usize {
        self.0.pieces()
    }

    fn probe(&self, board: &Board<General>) -> Option<Exact> {
        self.0.value(self.0.variant().general_tables(), board).map(exact)
    }

    fn moves(&self, position: &Position) -> Option<Vec<(Move, Exact)>> {
        Some(self.0.moves(position).ok()?.into_iter().map(|(mv, value)| (mv, exact(value))).collect())
    }

    fn best_lines(
        &self,
        game: &Game,
        allowed: &[Move],
        count: usize,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Option<Vec<(Exact, Vec<Move>)>> {
        let lines = self.0.best_lines(game, allowed, count, is_out_of_time).ok()?;
        Some(lines.into_iter().map(|line| (exact(line.result()), line.moves)).collect())
    }
}
