//! The networks that played a run, kept in its folder.

use std::fs;
use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_search::Weights;

use crate::error::{At, Result};
use crate::files::NETWORKS;
use crate::files::input::cannot_read;
use crate::files::output::{create_once, write_file};
use crate::files::weights::{self, NETWORK_ENDING};

/// The folder of one variant's replicates, which `--weights` takes. Variants count from 0.
pub fn folder(run: &Path, variant: usize) -> PathBuf {
    run.join(NETWORKS).join((variant + 1).to_string())
}

/// Two digits, so that the files' names have the replicates' order.
pub fn file(run: &Path, variant: usize, replicate: usize) -> PathBuf {
    folder(run, variant).join(format!("{:02}.{NETWORK_ENDING}", replicate + 1))
}

/// Writes those that are not there yet. Several shards may do so at once.
pub fn keep(run: &Path, variant: usize, networks: impl IntoIterator<Item = Vec<u8>>) -> Result<()> {
    let mut each = networks.into_iter().enumerate();
    each.try_for_each(|(replicate, network)| create_once(&file(run, variant, replicate), network))
}

/// Makes `network` a variant's first, in place of any that is there.
pub fn replace(run: &Path, variant: usize, network: &[u8]) -> Result<()> {
    let file = file(run, variant, 0);
    if file.exists() { write_file(&file, network) } else { create_once(&file, network) }
}

/// The first `count`, if all of them are there.
pub fn kept(run: &Path, (index, variant): (usize, &Variant), count: usize) -> Result<Option<Vec<Weights>>> {
    let files = Vec::from_iter((0..count).map(|replicate| file(run, index, replicate)));
    let read = || {
        files
            .iter()
            .map(|file| {
                weights::read(variant, file)
                    .map_err(|error| error.advise("without that file, it is learnt again"))
            })
            .collect()
    };
    files.iter().all(|file| file.exists()).then(read).transpose()
}

/// Gives the run in `to` those of a shard with this many variants.
pub fn copy(shard: &Path, to: &Path, variants: usize) -> Result<()> {
    for variant in 0..variants {
        let files = (0..).map(|replicate| file(shard, variant, replicate)).take_while(|file| file.exists());
        let networks = files.map(|file| fs::read(&file).at(|| cannot_read(&file)));
        keep(to, variant, networks.collect::<Result<Vec<_>>>()?)?;
    }
    Ok(())
}
