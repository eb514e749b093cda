//! Joining shards into the run that one machine would have made.

use std::path::{Path, PathBuf};

use super::Run;
use super::compare::Differences;
use super::journal::{Journal, check_continues};
use crate::context::Context;
use crate::error::{Result, bail, ensure};
use crate::files::lock::Lock;
use crate::settings::Shard;
use crate::settings::manifest::Manifest;

pub fn merge(folders: &[PathBuf], out: &Path, context: &Context) -> Result<(Run, Lock)> {
    ensure!(!folders.is_empty(), Settings, "no shard is given");
    let mut shards = folders.iter().map(|folder| Run::open(folder)).collect::<Result<Vec<Run>>>()?;
    shards.sort_by_key(|run| run.manifest.shard.index);
    check_belong_together(&shards)?;
    shards.iter().try_for_each(check_finished)?;

    let whole = Manifest { shard: Shard::WHOLE, ..shards[0].manifest.clone() };
    if let Some(saved) = check_continues(out, &whole, &[])? {
        ensure!(
            saved.manifest.games <= whole.games,
            Conflict,
            "{} already holds a longer run of {} games",
            out.display(),
            saved.manifest.games
        );
    }
    let sources: Vec<&Path> = shards.iter().map(|run| run.folder.as_path()).collect();
    Journal::open_from(out, whole, &sources, context)?.close(u32::MAX, context)
}

fn check_belong_together(shards: &[Run]) -> Result<()> {
    let first = &shards[0];
    for pair in shards.windows(2) {
        let (earlier, later, shard) =
            (pair[0].folder.display(), pair[1].folder.display(), pair[1].manifest.shard);
        let differences = Differences::between(
            &first.manifest,
            &pair[1].manifest,
            &["program", "ancestor", "origin", "index"],
        )?;
        let differences = differences.worth_naming();
        ensure!(
            differences.is_empty(),
            Data,
            "shard {shard} in {later} does not match {}:\n  {}",
            first.folder.display(),
            differences.join("\n  ")
        );
        ensure!(
            pair[0].manifest.shard != shard,
            Data,
            "shard {shard} is repeated: in {earlier} and in {later}"
        );
    }
    let count = first.manifest.shard.count;
    let absent = |&index: &u32| shards.iter().all(|run| run.manifest.shard.index != index);
    let missing: Vec<String> =
        (1..=count).filter(absent).take(20).map(|index| Shard { index, count }.to_string()).collect();
    if !missing.is_empty() {
        bail!(Data, "missing shard {}", missing.join(", "));
    }
    Ok(())
}

fn check_finished(shard: &Run) -> Result<()> {
    let (played, wanted) = (shard.played_games()?, shard.wanted_games());
    ensure!(
        played == wanted,
        Data,
        "shard {} in {} is unfinished, with {played} of its {wanted} games; run its command again",
        shard.manifest.shard,
        shard.folder.display()
    );
    Ok(())
}
