//! Exact endgame tables.

use std::path::PathBuf;

use pyo3::prelude::*;
use symchess_lab::jobs::endgame::{self, Answer, Positions, Settings, Value};

use crate::keywords::Keywords;
use crate::moves::Move;

fn settings(k: &mut Keywords) -> PyResult<Settings> {
    Ok(Settings::new(&k.need::<String>("variant")?, k.need::<PathBuf>("tables")?))
}

/// Returns the page.
#[pyfunction]
pub fn build_tables(mut k: Keywords) -> PyResult<PathBuf> {
    let (s, materials, men) = (settings(&mut k)?, k.list("materials")?, k.get("men")?);
    k.run(|context| Ok(endgame::build(&s, &materials, men, context)?.page))
}

/// Returns each position's result, its moves to the end, and a best move.
#[pyfunction]
pub fn probe_tables(mut k: Keywords) -> PyResult<Vec<(&'static str, u16, Option<Move>)>> {
    let (s, fen, epd): (_, Option<String>, Option<PathBuf>) =
        (settings(&mut k)?, k.get("fen")?, k.get("epd")?);
    let positions = epd.as_deref().map_or(Positions::Fen(fen.as_deref().unwrap_or_default()), Positions::Epd);
    let answer = |found: &Answer| {
        let result = match found.value {
            Value::Win(_) => "win",
            Value::Draw => "draw",
            Value::Loss(_) => "loss",
        };
        (result, found.value.moves(), found.best_move.map(|mv| Move::of(&found.position, mv)))
    };
    Ok(k.run(|context| endgame::probe(&s, positions, context))?.iter().map(answer).collect())
}

/// Returns each table's material, and how many entries were checked.
#[pyfunction]
pub fn verify_tables(mut k: Keywords) -> PyResult<Vec<(String, u64)>> {
    let (s, materials) = (settings(&mut k)?, k.list("materials")?);
    let verified = k.run(|context| endgame::verify(&s, &materials, context))?;
    Ok(verified.into_iter().map(|table| (table.material.to_string(), table.entries)).collect())
}
