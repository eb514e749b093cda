//! Which positions of its games a dataset keeps.

use crate::settings::PositionOptions;
use crate::store::record::Ply;

/// 128 MiB of keys, taken from the system only as they are touched.
const REMEMBERED_POSITIONS: usize = 1 << 24;

/// The keys seen so far, in fixed memory. Once crowded it lets a late repeat through, but it never
/// takes a new position for an old one.
struct Seen(Vec<u64>);

impl Seen {
    fn is_new(&mut self, key: u64) -> bool {
        for slot in self.0.iter_mut().skip((key >> 40) as usize).take(64) {
            if *slot == key {
                return false;
            }
            if *slot == 0 {
                *slot = key;
                break;
            }
        }
        true
    }
}

/// Remembers the positions that have passed, for as long as it lives.
#[derive(Default)]
pub struct Filter(Option<Seen>);

impl Filter {
    pub fn keeps(&mut self, options: &PositionOptions, ply: &Ply) -> bool {
        let unseen = || Seen(vec![0; REMEMBERED_POSITIONS]);
        ply.index >= options.min_ply as usize
            && (!options.quiet || ply.is_quiet())
            && (!options.dedup || self.0.get_or_insert_with(unseen).is_new(ply.position.key()))
    }
}
