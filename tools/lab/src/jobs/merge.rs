//! Joining the shards of a run.

use std::path::{Path, PathBuf};

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::Result;
use crate::store::merge::merge;

/// Makes of the run folders `shards` the run that one machine would have made, in `out`.
pub fn run(shards: &[PathBuf], out: &Path, context: &Context) -> Result<Reported> {
    context.install(|| conclude(merge(shards, out, context)?, context))
}
