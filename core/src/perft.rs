//! Counting the move paths from a position, to check and time the move generator.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::board::{Bitboard, Board, Cpu, GenType, Geometry, GeometryTask, Tables};
use crate::{Move, Position};

/// A counter of move paths. As is usual, draws by rule do not end a path.
///
/// ```
/// use symchess_core::{Perft, Variant};
///
/// let start = Variant::builtin("russian")?.start();
/// assert_eq!(Perft::new().count(&start, 3), 12_316);
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Perft {
    hash_bytes: usize,
    parallel: bool,
}

impl Perft {
    /// Counts on the calling thread, with no hash table.
    pub fn new() -> Perft {
        Perft::default()
    }

    /// Remembers counts in a table of this size.
    pub fn hash_megabytes(self, megabytes: usize) -> Perft {
        Perft { hash_bytes: megabytes.saturating_mul(1 << 20), ..self }
    }

    /// Shares the first moves among the threads of the current rayon pool.
    pub fn parallel(self) -> Perft {
        Perft { parallel: true, ..self }
    }

    /// The number of paths of exactly `depth` plies.
    ///
    /// # Panics
    /// If there is no memory for the hash table.
    pub fn count(self, position: &Position, depth: u8) -> u64 {
        if depth == 0 { 1 } else { self.divide(position, depth).iter().map(|&(_, paths)| paths).sum() }
    }

    /// Each legal move, with the number of paths of `depth` plies that start with it.
    ///
    /// # Panics
    /// If there is no memory for the hash table.
    pub fn divide(self, position: &Position, depth: u8) -> Vec<(Move, u64)> {
        let divided = self.try_divide(position, depth, &AtomicBool::new(false));
        divided.expect("there is no memory for the perft table").unwrap_or_default()
    }

    /// As [`Perft::divide`], but `None` once another thread sets `stop`, and an error if there is
    /// no memory for the hash table.
    pub fn try_divide(
        self,
        position: &Position,
        depth: u8,
        stop: &AtomicBool,
    ) -> Result<Option<Vec<(Move, u64)>>, TryReserveError> {
        if depth == 0 {
            return Ok(Some(Vec::new()));
        }
        let (mut table, slots) = (Vec::new(), self.hash_bytes / size_of::<Slot>());
        table.try_reserve_exact(slots)?;
        table.resize_with(slots, Slot::default);
        let below = |mv: Move| {
            let mut child = position.clone();
            child.play_legal(mv);
            let paths = match depth - 1 {
                0 => 1,
                1 => child.legal_move_count().into(),
                depth => position.variant().run(Count { position: &child, depth, table: &table, stop }),
            };
            (mv, paths)
        };
        let moves = position.legal_moves();
        let counts = if self.parallel {
            moves.into_par_iter().map(below).collect()
        } else {
            moves.into_iter().map(below).collect()
        };
        Ok((!stop.load(Relaxed)).then_some(counts))
    }
}

struct Count<'a> {
    position: &'a Position,
    depth: u8,
    table: &'a [Slot],
    stop: &'a AtomicBool,
}

impl GeometryTask for Count<'_> {
    type Output = u64;

    fn run<G: Geometry, C: Cpu>(self, cpu: C, tables: &Tables<G>) -> u64 {
        let Count { position, depth, table, stop } = self;
        Walk { cpu, tables, table, stop, moves: Vec::new() }.count(&position.board_for(tables), depth)
    }
}

/// The key is stored XORed with the count, so that a torn write never matches.
#[derive(Default)]
struct Slot {
    check: AtomicU64,
    paths: AtomicU64,
}

struct Walk<'a, G: Geometry, C> {
    cpu: C,
    tables: &'a Tables<G>,
    table: &'a [Slot],
    stop: &'a AtomicBool,
    /// The moves of every ply on the current path, end to end.
    moves: Vec<Move>,
}

impl<G: Geometry, C: Cpu> Walk<'_, G, C> {
    fn count(&mut self, board: &Board<G>, depth: u8) -> u64 {
        // The last two plies take microseconds, and are nearly all of the calls.
        if depth > 2 && self.stop.load(Relaxed) {
            return 0;
        }
        if self.table.is_empty() {
            return self.expand(board, depth);
        }
        let key = board.future_hash(self.tables) ^ u64::from(depth).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let slot = &self.table[((u128::from(key) * self.table.len() as u128) >> 64) as usize];
        let mut paths = slot.paths.load(Relaxed);
        if slot.check.load(Relaxed) ^ paths != key {
            paths = self.expand(board, depth);
            slot.check.store(key ^ paths, Relaxed);
            slot.paths.store(paths, Relaxed);
        }
        paths
    }

    /// `depth` is at least 2.
    fn expand(&mut self, board: &Board<G>, depth: u8) -> u64 {
        self.cpu.run(
            #[inline(always)]
            || {
                let (tables, first) = (self.tables, self.moves.len());
                board.generate(tables, GenType::All, G::Bitboard::FULL, &mut self.moves);
                let mut paths = 0;
                for index in first..self.moves.len() {
                    let mut child = *board;
                    child.play(tables, self.moves[index]);
                    paths += if depth == 2 {
                        u64::from(child.count_moves(tables))
                    } else {
                        self.count(&child, depth - 1)
                    };
                }
                self.moves.truncate(first);
                paths
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Variant;

    #[test]
    fn another_thread_stops_a_count_that_would_take_years() {
        let start = Variant::builtin("chess").unwrap().start();
        for perft in [Perft::new(), Perft::new().hash_megabytes(1).parallel()] {
            let stop = AtomicBool::new(false);
            std::thread::scope(|scope| {
                let counter = scope.spawn(|| perft.try_divide(&start, 13, &stop));
                std::thread::sleep(std::time::Duration::from_millis(20));
                stop.store(true, Relaxed);
                assert_eq!(counter.join().unwrap(), Ok(None));
            });
        }
    }

    #[test]
    fn a_table_beyond_the_memory_is_an_error() {
        let start = Variant::builtin("chess").unwrap().start();
        for megabytes in [usize::MAX >> 22, usize::MAX] {
            assert!(
                Perft::new()
                    .hash_megabytes(megabytes)
                    .try_divide(&start, 2, &AtomicBool::new(false))
                    .is_err()
            );
        }
    }
}
