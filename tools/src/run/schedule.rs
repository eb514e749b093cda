//! Playing a run's missing games on several threads.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow};

use super::Key;
use super::record::{Record, Row};
use super::store::Store;
use crate::{interrupt, output};

/// A search recurses deeply, with a board in each frame.
pub const SEARCH_STACK_BYTES: usize = 16 << 20;

pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(SEARCH_STACK_BYTES);
    builder.build().with_context(|| format!("cannot start {threads} threads"))
}

/// What a watcher of finished games wants.
pub enum Watch {
    Continue,
    /// Go on, with this beside the progress bar.
    Show(String),
    Stop,
}

/// Plays every game that `store` lacks, until done, interrupted or stopped by `watch`.
///
/// Each thread gets its own player from `hire`. A player returns no record for a game that it gave
/// up because of an interrupt.
pub fn play_missing<P: FnMut(Key) -> Result<Option<Record>>>(
    store: &mut Store,
    label: &str,
    threads: usize,
    hire: impl Fn() -> P + Sync,
    watch: impl FnMut(&Row) -> Watch + Send,
) -> Result<()> {
    interrupt::catch();
    let (arms, done) = (store.run.arms.clone(), std::mem::take(&mut store.done));
    let arm_count = arms.len() as u32;
    let total = store.run.manifest.game_numbers().count() as u64 * u64::from(arm_count);
    let keys = store
        .run
        .manifest
        .game_numbers()
        .flat_map(|number| (0..arm_count).map(move |arm| Key { number, arm }));
    let missing = Mutex::new(keys.filter(|key| done.binary_search(key).is_err()));
    let bar = output::progress(label, done.len() as u64, total);
    let (shared, halted) = (Mutex::new((store, watch)), AtomicBool::new(false));

    let work = || -> Result<()> {
        let mut play = hire();
        while !halted.load(Relaxed) && !interrupt::requested() {
            let Some(key) = missing.lock().ok().and_then(|mut missing| missing.next()) else { break };
            let Some(record) = play(key)? else { break };
            let row = record.into_row(&arms[key.arm as usize], key.number);
            let mut guard = shared.lock().map_err(|_| anyhow!("another thread failed"))?;
            // After a failed write the file ends in a cut record, and nothing may follow it.
            if halted.load(Relaxed) {
                break;
            }
            let (store, watch) = &mut *guard;
            store.append(&row).inspect_err(|_| halted.store(true, Relaxed))?;
            bar.inc(1);
            match watch(&row) {
                Watch::Continue => {}
                Watch::Show(message) => bar.set_message(message),
                Watch::Stop => halted.store(true, Relaxed),
            }
        }
        Ok(())
    };
    thread_pool(threads)?
        .broadcast(|_| work().inspect_err(|_| halted.store(true, Relaxed)))
        .into_iter()
        .collect()
}
