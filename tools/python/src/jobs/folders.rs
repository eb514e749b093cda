//! The jobs that read games or variants, and play none.

use std::path::PathBuf;

use pyo3::prelude::*;
use symchess_lab::jobs;

use super::games::{Played, played};
use crate::keywords::Keywords;

#[pyfunction]
pub fn merge(mut k: Keywords) -> PyResult<Played> {
    let (folders, out): (_, PathBuf) = (k.list("folders")?, k.need("out")?);
    k.run(|context| jobs::merge::run(&folders, &out, context).map(played))
}

#[pyfunction]
pub fn import_pgn(mut k: Keywords) -> PyResult<Played> {
    let out: PathBuf = k.need("out")?;
    let mut s = jobs::import::Settings::new(k.list("files")?, out);
    (s.variant, s.encoding, s.strict) = (k.get("variant")?, k.get("encoding")?, k.flag("strict")?);
    k.run(|context| jobs::import::run(&s, context).map(played))
}

#[pyfunction]
pub fn report(mut k: Keywords) -> PyResult<Played> {
    let mut s = jobs::report::Settings::default();
    (s.folders, s.baseline, s.out, s.svg) =
        (k.list("folders")?, k.get("baseline")?, k.get("out")?, k.flag("svg")?);
    k.run(|context| jobs::report::run(&s, context).map(played))
}

/// Returns how many games it wrote.
#[pyfunction]
pub fn analyse_pgn(mut k: Keywords) -> PyResult<usize> {
    let mut s = jobs::analyse::Settings::new(k.need::<PathBuf>("file")?);
    (s.variant, s.tables, s.out) = (k.get("variant")?, k.get("tables")?, Some(k.need("out")?));
    s.encoding = k.get("encoding")?;
    k.set("nodes", &mut s.nodes)?;
    k.set("weights", &mut s.weights)?;
    k.run(|context| jobs::analyse::run(&s, context, |_| ()).map(|done| done.games))
}

/// Returns the files that it wrote, and why it refused each other section.
#[pyfunction]
pub fn import_variants(mut k: Keywords) -> PyResult<(Vec<PathBuf>, Vec<String>)> {
    let (file, out): (PathBuf, PathBuf) = (k.need("file")?, k.need("out")?);
    let imported = k.run(|context| jobs::import_variants::run(&file, &out, context))?;
    Ok((imported.written, imported.refused.iter().map(ToString::to_string).collect()))
}
