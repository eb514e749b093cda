//! Exact endgame tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use symchess_lab::jobs::endgame::{self, Answer, Value};

use crate::keywords::Keywords;
use crate::moves::Move;

/// Returns the page.
#[pyfunction]
pub fn build_tables(mut k: Keywords) -> PyResult<PathBuf> {
    let settings = k.settings()?;
    k.run(|context| Ok(endgame::build(&settings, context)?.page))
}

/// Returns each position's result, its moves to the end, and a best move.
#[pyfunction]
pub fn probe_tables(mut k: Keywords) -> PyResult<Vec<(&'static str, u16, Option<Move>)>> {
    let settings = k.settings()?;
    let answer = |found: &Answer| {
        let result = match found.value {
            Value::Win(_) => "win",
            Value::Draw => "draw",
            Value::Loss(_) => "loss",
        };
        (result, found.value.moves(), found.best_move.map(|mv| Move::of(&found.position, mv)))
    };
    Ok(k.run(|context| endgame::probe(&settings, context))?.iter().map(answer).collect())
}

/// Returns each table's material, and how many entries were checked.
#[pyfunction]
pub fn verify_tables(mut k: Keywords) -> PyResult<Vec<(String, u64)>> {
    let settings = k.settings()?;
    let verified = k.run(|context| endgame::verify(&settings, context))?;
    Ok(verified.into_iter().map(|table| (table.material.to_string(), table.entries)).collect())
}
