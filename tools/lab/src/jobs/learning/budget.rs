//! How many plies of self-play the engine learns a variant from.

use std::ops::RangeInclusive;

use crate::error::{Result, ensure};

/// Those of a default `balance`, and the games times the nodes of each of its variants.
pub const DEFAULT_PLIES: u64 = 1 << 20;
const DEFAULT_SIZE: u64 = 800_000;
/// Fewer teach the general network nothing.
pub const FEWEST_PLIES: u64 = DEFAULT_PLIES / 8;
const MOST_UNASKED: u64 = DEFAULT_PLIES * 16;
const ALLOWED: RangeInclusive<u64> = 1000..=1_000_000_000;

/// For a run whose games times their nodes are `size`. It is a power of two, so that runs of about one size
/// share a learning. Learning gains less and less, so past the default it doubles only as the run grows fourfold.
pub fn for_run(size: u64) -> u64 {
    let plies = match size.checked_div(DEFAULT_SIZE).and_then(u64::checked_ilog2) {
        Some(doublings) => DEFAULT_PLIES << (doublings / 2).min(MOST_UNASKED.ilog2()),
        None => DEFAULT_PLIES >> DEFAULT_SIZE.div_ceil(size.max(1)).next_power_of_two().ilog2(),
    };
    if plies < FEWEST_PLIES { 0 } else { plies.min(MOST_UNASKED) }
}

pub fn validate(asked: Option<u64>, weights_are_default: bool) -> Result<()> {
    let Some(plies) = asked else { return Ok(()) };
    ensure!(weights_are_default, Settings, "--learning is for the default weights, and others are given");
    ensure!(
        plies == 0 || ALLOWED.contains(&plies),
        Settings,
        "--learning must be 0, or from {} to {}",
        ALLOWED.start(),
        ALLOWED.end()
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_budget_follows_the_size_of_the_run() {
        let sizes = [0, 99_999, 100_000, 799_999, 800_000, 3_199_999, 3_200_000, 12_800_000, u64::MAX];
        assert_eq!(sizes.map(|size| for_run(size) >> 17), [0, 0, 1, 4, 8, 8, 16, 32, 128]);
    }
}
