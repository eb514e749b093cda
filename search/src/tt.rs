//! The transposition table, which threads share without locks.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use symchess_core::Move;

use crate::memory::{HugeSlice, prefetch};
use crate::score::{NO_EVAL, WON};

/// What a stored score says about the true one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    None,
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub mv: Move,
    pub score: i32,
    pub eval: i32,
    pub depth: i32,
    pub bound: Bound,
    /// Whether the position has been on a principal variation.
    pub was_pv: bool,
}

impl Entry {
    /// Whether the true score is known to be on the same side of `value` as the stored one.
    #[inline(always)]
    pub fn bound_holds(&self, value: i32) -> bool {
        self.bound as u8 & (if self.score >= value { Bound::Lower } else { Bound::Upper }) as u8 != 0
    }
}

/// `check` is the key XORed with `data`, so a torn write matches no position. Its low byte holds
/// the bound, the PV mark and the age instead.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

#[derive(Default)]
#[repr(align(64))]
struct Bucket([Slot; 4]);

/// An entry has this many bits for its move.
const MOVE_MASK: u32 = (1 << 24) - 1;
const _: () = assert!(MOVE_MASK.count_ones() == Move::BASE_BITS);
/// No origin on a small board has this bit. It says that the move's wall or gated piece is kept in place of the evaluation.
const HAS_ADDITION: u32 = 1 << 7;
const FLAGS: u64 = 0xff;
const AGES: u64 = 32;

pub struct TranspositionTable {
    buckets: HugeSlice<Bucket>,
    age: u64,
}

/// Moves a forced win's score between counting from the root and counting from the position.
#[inline(always)]
fn rebase(score: i32, plies: i32) -> i32 {
    if score.abs() >= WON { score + score.signum() * plies } else { score }
}

/// An entry's move and evaluation. Without `additions`, no move can have one.
#[inline(always)]
fn move_and_eval(data: u64, additions: bool) -> (Move, i32) {
    let (bits, last) = ((data >> 8) as u32 & MOVE_MASK, (data >> 48) as i16);
    if additions && bits & HAS_ADDITION != 0 {
        (Move::from_bits(bits ^ HAS_ADDITION | (last as u32) << Move::BASE_BITS), NO_EVAL)
    } else {
        (Move::from_bits(bits), last.into())
    }
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> Result<TranspositionTable, TryReserveError> {
        Ok(TranspositionTable { buckets: HugeSlice::new((bytes / size_of::<Bucket>()).max(1))?, age: 0 })
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// Thousandths of the table that this search has written, from a sample.
    pub fn permille_full(&self) -> u32 {
        let sample = &self.buckets[..self.buckets.len().min(250)];
        let current = |slot: &&Slot| {
            slot.data.load(Relaxed) != 0 && (slot.check.load(Relaxed) & FLAGS) >> 3 == self.age
        };
        (sample.iter().flat_map(|bucket| &bucket.0).filter(current).count() * 250 / sample.len()) as u32
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &Bucket {
        &self.buckets[((u128::from(key) * self.buckets.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, ply: usize, additions: bool) -> Option<Entry> {
        for slot in &self.bucket(key).0 {
            let (check, data) = (slot.check.load(Relaxed), slot.data.load(Relaxed));
            if check ^ data ^ key <= FLAGS {
                let (mv, eval) = move_and_eval(data, additions);
                return Some(Entry {
                    depth: i32::from(data as u8),
                    mv,
                    score: rebase(i32::from((data >> 32) as i16), -(ply as i32)),
                    eval,
                    bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][check as usize & 3],
                    was_pv: check & 4 != 0,
                });
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry, additions: bool) {
        let slots = &self.bucket(key).0;
        let (mut victim, mut least_worth) = (&slots[0], i32::MAX);
        for slot in slots {
            let (check, data) = (slot.check.load(Relaxed), slot.data.load(Relaxed));
            let (depth, searches_ago) =
                (i32::from(data as u8), (self.age + AGES - ((check & FLAGS) >> 3)) % AGES);
            if check ^ data ^ key <= FLAGS {
                if entry.bound != Bound::Exact && searches_ago == 0 && entry.depth + 4 <= depth {
                    return;
                }
                if entry.mv == Move::NONE {
                    entry.mv = move_and_eval(data, additions).0;
                }
                victim = slot;
                break;
            }
            let worth = if data == 0 { i32::MIN } else { depth - 4 * searches_ago as i32 };
            if worth < least_worth {
                (victim, least_worth) = (slot, worth);
            }
        }
        let (mut bits, mut last) = (entry.mv.bits(), entry.eval as u16);
        if additions && bits > MOVE_MASK {
            (bits, last) = (bits & MOVE_MASK | HAS_ADDITION, (bits >> Move::BASE_BITS) as u16);
        }
        let data = u64::from(entry.depth as u8)
            | u64::from(bits) << 8
            | u64::from(rebase(entry.score, ply as i32) as u16) << 32
            | u64::from(last) << 48;
        let flags = entry.bound as u64 | u64::from(entry.was_pv) << 2 | self.age << 3;
        victim.check.store((key ^ data) & !FLAGS | flags, Relaxed);
        victim.data.store(data, Relaxed);
    }
}
