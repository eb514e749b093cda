//! Random numbers and hashes that are the same on every platform and in every release.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use xxhash_rust::xxh3::xxh3_64;

/// A generator that depends on nothing but its arguments.
pub fn seeded(seed: u64, purpose: std::fmt::Arguments) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(xxh3_64(format!("{seed} {purpose}").as_bytes()))
}

/// The seed of one stage of a job. Work folders record it, so a stage's `stream` never changes.
pub fn stage_seed(seed: u64, stream: u32) -> u64 {
    seed.wrapping_add(u64::from(stream) << 32)
}

/// The seed that replicate number `index`, from 0, is tuned with. Its stages share none with another's.
pub fn replicate_seed(seed: u64, index: usize) -> u64 {
    seed.wrapping_add((index as u64) << 56)
}

pub fn hash_text(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}
