//! Joining shards into the run that one machine would have made.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::Run;
use super::manifest::{Manifest, Shard};
use super::store::{Lock, Store, check_continues};

pub fn merge(folders: &[PathBuf], out: &Path) -> Result<(Run, Lock)> {
    let mut shards = folders.iter().map(|folder| Run::open(folder)).collect::<Result<Vec<Run>>>()?;
    shards.sort_by_key(|run| run.manifest.shard.index);
    check_belong_together(&shards)?;
    shards.iter().try_for_each(check_finished)?;

    let whole = Manifest { shard: Shard::WHOLE, ..shards[0].manifest.clone() };
    if let Some(saved) = check_continues(out, &whole, &[])? {
        ensure!(
            saved.games <= whole.games,
            "{} already holds a longer run of {} games",
            out.display(),
            saved.games
        );
    }
    let sources: Vec<&Path> = shards.iter().map(|run| run.folder.as_path()).collect();
    Store::open_from(out, whole, &sources)?.close(u32::MAX)
}

fn check_belong_together(shards: &[Run]) -> Result<()> {
    let first = &shards[0];
    for pair in shards.windows(2) {
        let (earlier, later, shard) =
            (pair[0].folder.display(), pair[1].folder.display(), pair[1].manifest.shard);
        let differences = first.manifest.differences(&pair[1].manifest, &["program", "origin", "index"])?;
        ensure!(
            differences.is_empty(),
            "shard {shard} in {later} does not match {}:\n  {}",
            first.folder.display(),
            differences.join("\n  ")
        );
        ensure!(pair[0].manifest.shard != shard, "shard {shard} is repeated: in {earlier} and in {later}");
    }
    let count = first.manifest.shard.count;
    let absent = |&index: &u32| shards.iter().all(|run| run.manifest.shard.index != index);
    let missing: Vec<String> =
        (1..=count).filter(absent).take(20).map(|index| Shard { index, count }.to_string()).collect();
    if !missing.is_empty() {
        bail!("missing shard {}", missing.join(", "));
    }
    Ok(())
}

fn check_finished(shard: &Run) -> Result<()> {
    let (mut rows, mut played) = (shard.rows()?, 0);
    while rows.next_row()?.is_some() {
        played += 1;
    }
    let wanted = shard.manifest.game_numbers().count() * shard.arms.len();
    ensure!(
        played == wanted,
        "shard {} in {} is unfinished, with {played} of its {wanted} games; run its command again",
        shard.manifest.shard,
        shard.folder.display()
    );
    Ok(())
}
