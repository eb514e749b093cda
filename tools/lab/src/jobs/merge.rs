//! Joining the shards of a run.

use std::path::{Path, PathBuf};

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::Result;
use crate::play::preparation;
use crate::store::merge::merge;

/// Makes of the run folders `shards` the run that one machine would have made, in `out`.
pub fn run(shards: &[PathBuf], out: &Path, context: &Context) -> Result<Reported> {
    let (run, lock) = merge(shards, out, context)?;
    // Every shard that had games to play has learnt the same repertoire.
    if let Some(learnt) = shards.iter().map(|shard| preparation::folder(shard)).find(|folder| folder.exists())
    {
        merge(&[learnt], &preparation::folder(out), context)?;
    }
    context.install(|| conclude((run, lock), context))
}
