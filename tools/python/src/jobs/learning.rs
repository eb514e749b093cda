//! The jobs that learn from games. Each returns its page.

use std::path::PathBuf;

use pyo3::prelude::*;
use symchess_lab::jobs;

use crate::keywords::Keywords;

#[pyfunction]
pub fn tune(mut k: Keywords) -> PyResult<PathBuf> {
    let settings = k.settings()?;
    k.run(|context| Ok(jobs::tune::run(&settings, context)?.page))
}

#[pyfunction]
pub fn train(mut k: Keywords) -> PyResult<PathBuf> {
    let settings = k.settings()?;
    k.run(|context| Ok(jobs::train::run(&settings, context)?.page))
}

#[pyfunction]
pub fn values(mut k: Keywords) -> PyResult<PathBuf> {
    let settings = k.settings()?;
    k.run(|context| Ok(jobs::values::run(&settings, context)?.page))
}
