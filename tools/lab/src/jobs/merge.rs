//! Joining the shards of a run.

use std::path::PathBuf;

use super::{Reported, conclude};
use crate::context::Context;
use crate::error::Result;
use crate::play::preparation;
use crate::store::merge::merge;
use crate::store::networks;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// The shards' run folders
    #[arg(required = true, value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// The folder for the whole run
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

/// Makes of the shards the run that one machine would have made.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    let Settings { folders: shards, out } = settings;
    let (run, lock) = merge(shards, out, context)?;
    shards.iter().try_for_each(|shard| networks::copy(shard, out, run.manifest.variants.len()))?;
    // Every shard that had games to play has learnt the same repertoire.
    if let Some(learnt) = shards.iter().map(|shard| preparation::folder(shard)).find(|folder| folder.exists())
    {
        merge(&[learnt], &preparation::folder(out), context)?;
    }
    context.install(|| conclude((run, lock), context))
}
