//! The engine: its memory between moves, and the threads that search.

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use symchess_core::board::{Cpu, CpuTask, Geometry, Tables, Tuned, with_best_cpu};
use symchess_core::{Game, Move};

use crate::exchange::Exchange;
use crate::table::Table;
use crate::tree::{Memory, Shared, Worker};
use crate::{Limits, Score, Signals, Weights};

const HELPER_STACK_BYTES: usize = 16 << 20;

/// One line of play that a search expects.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its score for the side to move.
    pub score: Score,
    /// Its moves. There is at least one.
    pub moves: Vec<Move>,
}

/// What a search has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// The best lines, best first. Empty only where there is no legal move.
    pub lines: Vec<Line>,
    /// The last depth that was searched in full.
    pub depth: u32,
    /// The longest line that was looked at.
    pub selective_depth: u32,
    /// The positions visited by all threads.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// How full the hash table is, in thousandths.
    pub hash_permille: u32,
}

impl Report {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first().map(|line| line.moves[0])
    }
}

/// The system refused the memory for an [`Engine`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there is not enough memory for a hash table of {} MB and {threads} search thread{}",
    hash_bytes.div_ceil(1 << 20),
    if *threads == 1 { "" } else { "s" }
)]
pub struct MemoryError {
    hash_bytes: usize,
    threads: usize,
}

/// A player of one variant. With one thread and no time limit, the moves that it finds depend only
/// on the searches since [`Engine::new_game`].
pub struct Engine {
    weights: Weights,
    exchange: Exchange,
    table: Table,
    /// One for each thread.
    memories: Vec<Memory>,
}

impl Engine {
    /// An engine for the variant of `weights`.
    ///
    /// # Panics
    /// Where [`Engine::try_new`] gives an error.
    pub fn new(weights: &Weights, hash_bytes: usize, threads: usize) -> Engine {
        Engine::try_new(weights, hash_bytes, threads).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`Engine::new`], with an error if the system refuses the memory.
    pub fn try_new(weights: &Weights, hash_bytes: usize, threads: usize) -> Result<Engine, MemoryError> {
        let threads = threads.max(1);
        Engine::allocate(weights, hash_bytes, threads).map_err(|_| MemoryError { hash_bytes, threads })
    }

    fn allocate(weights: &Weights, hash_bytes: usize, threads: usize) -> Result<Engine, TryReserveError> {
        let (weights, exchange) = (weights.clone(), weights.exchange());
        let (table, mut memories) = (Table::new(hash_bytes)?, Vec::new());
        memories.try_reserve_exact(threads)?;
        for _ in 0..threads {
            memories.push(Memory::new(weights.variant().rules())?);
        }
        Ok(Engine { weights, exchange, table, memories })
    }

    /// Forgets everything that earlier searches learnt.
    pub fn new_game(&mut self) {
        self.table.clear();
        self.memories.iter_mut().for_each(Memory::clear);
    }

    /// Searches the last position of `game`.
    ///
    /// # Panics
    /// If the game is of a variant with other rules.
    pub fn search(&mut self, game: &Game, limits: &Limits) -> Report {
        self.search_with(game, limits, &Signals::default(), &mut |_| ())
    }

    /// As [`Engine::search`], obeying `signals` and calling `progress` after each depth.
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        signals: &Signals,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        assert!(
            game.position().variant().same_rules(self.weights.variant()),
            "the game is of another variant"
        );
        self.table.begin_search();
        let shared = Shared {
            game,
            limits,
            signals,
            weights: &self.weights,
            exchange: &self.exchange,
            table: &self.table,
            started: Instant::now(),
            threads: self.memories.len() as u64,
            helper_nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        with_best_cpu(Search { shared: &shared, memories: &mut self.memories, progress })
    }
}

struct Search<'a> {
    shared: &'a Shared<'a>,
    memories: &'a mut [Memory],
    progress: &'a mut dyn FnMut(&Report),
}

impl CpuTask for Search<'_> {
    type Output = Report;

    fn run<C: Cpu>(self, cpu: C) -> Report {
        match self.shared.weights.variant().tuned() {
            Tuned::Eight(tables) => self.on(cpu, tables),
            Tuned::Nine(tables) => self.on(cpu, tables),
            Tuned::AnySize(tables) => self.on(cpu, tables),
        }
    }
}

impl Search<'_> {
    /// Lazy SMP: helpers search the same position, and help only through the table.
    fn on<G: Geometry, C: Cpu>(self, cpu: C, tables: &Tables<G>) -> Report {
        let Search { shared, memories, progress } = self;
        let (main, helpers) = memories.split_at_mut(1);
        let (mut report, main_nodes) = std::thread::scope(|scope| {
            for memory in helpers {
                let help = move || Worker::new(cpu, tables, shared, memory, false).deepen(&mut |_| ());
                // A helper that the system will not start only makes the search slower.
                let _ = std::thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn_scoped(scope, help);
            }
            let mut worker = Worker::new(cpu, tables, shared, &mut main[0], true);
            let report = worker.deepen(progress);
            shared.finished.store(true, Relaxed);
            (report, worker.nodes())
        });
        report.nodes = main_nodes + shared.helper_nodes.load(Relaxed);
        report
    }
}
