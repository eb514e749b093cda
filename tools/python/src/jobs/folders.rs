//! The jobs that read games or variants, and play none.

use std::path::PathBuf;

use pyo3::prelude::*;
use symchess_lab::jobs;

use super::games::{Played, played};
use crate::keywords::Keywords;

#[pyfunction]
pub fn merge(mut k: Keywords) -> PyResult<Played> {
    let settings = k.settings()?;
    k.run(|context| jobs::merge::run(&settings, context).map(played))
}

#[pyfunction]
pub fn import_pgn(mut k: Keywords) -> PyResult<Played> {
    let settings = k.settings()?;
    k.run(|context| jobs::import::run(&settings, context).map(played))
}

#[pyfunction]
pub fn report(mut k: Keywords) -> PyResult<Played> {
    let settings = k.settings()?;
    k.run(|context| jobs::report::run(&settings, context).map(played))
}

/// Returns how many games it wrote.
#[pyfunction]
pub fn analyse_pgn(mut k: Keywords) -> PyResult<usize> {
    let settings = k.settings()?;
    k.run(|context| jobs::analyse::run(&settings, context, |_| ()).map(|done| done.games))
}

/// Returns the files that it wrote, and why it refused each other section.
#[pyfunction]
pub fn import_variants(mut k: Keywords) -> PyResult<(Vec<PathBuf>, Vec<String>)> {
    let settings = k.settings()?;
    let imported = k.run(|context| jobs::import_variants::run(&settings, context))?;
    Ok((imported.written, imported.refused.iter().map(ToString::to_string).collect()))
}
