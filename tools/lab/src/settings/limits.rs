//! The ranges that settings must lie in. A setting is named as the command's flag is.

use std::fmt::Display;
use std::ops::RangeInclusive;

use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::error::{Result, bail, ensure};

pub const GAMES: RangeInclusive<u32> = 1..=100_000_000;
pub const NODES: RangeInclusive<u64> = 1..=1_000_000_000_000;
pub const REPLICATES: RangeInclusive<u32> = 1..=64;
pub const OPENING_PLIES: RangeInclusive<u32> = 0..=200;

pub fn within<T: PartialOrd + Display>(flag: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    ensure!(range.contains(&value), Settings, "--{flag} must be from {} to {}", range.start(), range.end());
    Ok(())
}

pub fn refuse_repeats<T: PartialEq + Display>(what: &str, items: &[T]) -> Result<()> {
    ensure!(!items.is_empty(), Settings, "no {what} is given");
    if let Some((_, item)) = items.iter().enumerate().find(|&(index, item)| items[..index].contains(item)) {
        bail!(Settings, "the {what} {item} is given twice");
    }
    Ok(())
}

/// The memory of the machine, or this process's share of it, if the system tells.
pub fn machine_megabytes() -> Option<u64> {
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::everything()));
    let total = system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) >> 20;
    (total > 0).then_some(total)
}

/// Refuses hash tables of this total size where the machine, or this process's share of it, is smaller.
pub fn check_hash_fits(megabytes: usize) -> Result<()> {
    let Some(total) = (megabytes > 0).then(machine_megabytes).flatten() else { return Ok(()) };
    ensure!(
        (megabytes as u64) < total,
        Settings,
        "{megabytes} MB for hash tables do not fit in this machine's {total} MB"
    );
    Ok(())
}
