//! The jobs that count nodes.

use pyo3::prelude::*;
use symchess_lab::{Inputs, jobs};

use crate::board::Board;
use crate::keywords::Keywords;

/// The columns `fen`, `depth`, `move`, `nodes` and `expected`.
type Count = (String, u8, String, u64, Option<u64>);

#[pyfunction]
pub fn perft(mut k: Keywords) -> PyResult<Vec<Count>> {
    let board = k.need::<Bound<Board>>("board")?.try_borrow()?.clone();
    let (mut s, mut inputs) = (jobs::perft::Settings::default(), Inputs::default());
    (s.depth, s.divide, s.suite, s.out) =
        (k.get("depth")?, k.flag("divide")?, k.get("suite")?, k.get("out")?);
    k.set("hash", &mut s.hash_megabytes)?;
    board.variant.0.files.iter().for_each(|file| inputs.add(&file.0));
    let counts = k.run(|context| jobs::perft::run(board.game.position(), &s, inputs, context))?;
    Ok(counts.into_iter().map(|c| (c.fen, c.depth, c.first_move, c.nodes, c.expected)).collect())
}

/// Returns the nodes and the seconds.
#[pyfunction]
pub fn bench(mut k: Keywords) -> PyResult<(u64, f64)> {
    let (variants, depth) = (k.list::<String>("variants")?, k.need("depth")?);
    let weights: String = k.need("weights")?;
    k.run(|context| {
        variants.iter().try_fold((0, 0.0), |(all_nodes, seconds), reference| {
            let mut inputs = Inputs::default();
            let variant = inputs.variant(reference, context)?;
            let (nodes, time) = jobs::bench::run(&inputs.weights(&variant, &weights)?, depth, context)?;
            Ok((all_nodes + nodes, seconds + time.as_secs_f64()))
        })
    })
}
