//! The engine: what it keeps between moves, and the threads that search.

use std::collections::TryReserveError;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use symchess_core::Game;
use symchess_core::board::{Cpu, Geometry, GeometryTask, Tables};

use crate::host::{Helper, Host, Stopwatch};
use crate::parameters::{ParameterError, Parameters};
use crate::see::See;
use crate::tables::{EndgameTables, Root, as_draw};
use crate::tree::{Shared, ThreadData, Worker};
use crate::tt::TranspositionTable;
use crate::{Limits, Report, Signals, Weights};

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
    host: Arc<dyn Host>,
    weights: Weights,
    see: See,
    tt: TranspositionTable,
    parameters: Parameters,
    thread_data: Vec<ThreadData>,
}

impl Engine {
    /// An engine for the variant of `weights`, with the system's clock and threads.
    ///
    /// # Panics
    /// Where [`Engine::try_new`] gives an error.
    #[cfg(not(target_family = "wasm"))]
    pub fn new(weights: &Weights, hash_bytes: usize, threads: usize) -> Engine {
        Engine::try_new(weights, hash_bytes, threads).unwrap_or_else(|error| panic!("{error}"))
    }

    /// As [`Engine::new`], with an error if the system refuses the memory.
    #[cfg(not(target_family = "wasm"))]
    pub fn try_new(weights: &Weights, hash_bytes: usize, threads: usize) -> Result<Engine, MemoryError> {
        Engine::on(Arc::new(crate::host::System::default()), weights, hash_bytes, threads)
    }

    /// An engine that takes its clock and threads from `host`.
    pub fn on(
        host: Arc<dyn Host>,
        weights: &Weights,
        hash_bytes: usize,
        threads: usize,
    ) -> Result<Engine, MemoryError> {
        let threads = threads.max(1);
        Engine::allocate(host, weights, hash_bytes, threads).map_err(|_| MemoryError { hash_bytes, threads })
    }

    fn allocate(
        host: Arc<dyn Host>,
        weights: &Weights,
        hash_bytes: usize,
        threads: usize,
    ) -> Result<Engine, TryReserveError> {
        let (weights, see) = (weights.clone(), weights.see());
        let (tt, mut thread_data) = (TranspositionTable::new(hash_bytes)?, Vec::new());
        thread_data.try_reserve_exact(threads)?;
        for _ in 0..threads {
            thread_data.push(ThreadData::new(&weights)?);
        }
        Ok(Engine { host, weights, see, tt, parameters: Parameters::DEFAULT, thread_data })
    }

    /// The value of one of [`Parameter::ALL`](crate::Parameter::ALL).
    pub fn parameter(&self, name: &str) -> Option<i32> {
        self.parameters.get(name)
    }

    /// Sets one of [`Parameter::ALL`](crate::Parameter::ALL) for every later search, also in new games.
    ///
    /// ```
    /// use symchess_core::Variant;
    /// use symchess_search::{Engine, Weights};
    ///
    /// let mut engine = Engine::new(&Weights::starting(&Variant::builtin("chess")?), 1 << 20, 1);
    /// engine.set_parameter("probcut_margin", 220)?;
    /// assert!(engine.set_parameter("probcut_margin", -1).is_err());
    /// assert_eq!(engine.parameter("probcut_margin"), Some(220));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_parameter(&mut self, name: &str, value: i32) -> Result<(), ParameterError> {
        self.parameters.set(name, value)
    }

    /// Forgets everything that earlier searches learnt.
    pub fn new_game(&mut self) {
        self.tt.clear();
        self.thread_data.iter_mut().for_each(ThreadData::clear);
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
        let (host, weights) = (self.host.clone(), self.weights.clone());
        let started = Stopwatch::start(&*host);
        let time = limits.soft_time().into_iter().chain(limits.hard_time()).min();
        let is_out_of_time = || {
            signals.is_stopped()
                || (!signals.is_pondering() && time.is_some_and(|time| started.elapsed() >= time))
        };
        match weights.tables().and_then(|tables| Root::of(tables, game, limits, &is_out_of_time)) {
            None => self.search_tree(game, limits, weights.tables(), started, signals, progress),
            Some(Root::Decided(report)) => {
                let report = Report { elapsed: started.elapsed(), ..report };
                progress(&report);
                report
            }
            Some(Root::Drawn(only_moves)) => {
                let limits = Limits { only_moves, ..limits.clone() };
                let mut progress = |report: &Report| progress(&as_draw(report.clone()));
                as_draw(self.search_tree(game, &limits, None, started, signals, &mut progress))
            }
        }
    }

    fn search_tree(
        &mut self,
        game: &Game,
        limits: &Limits,
        endgame: Option<&dyn EndgameTables>,
        started: Stopwatch,
        signals: &Signals,
        progress: &mut dyn FnMut(&Report),
    ) -> Report {
        self.tt.begin_search();
        let shared = Shared {
            game,
            limits,
            signals,
            weights: &self.weights,
            endgame: endgame.map(|tables| (tables, tables.max_pieces())),
            see: &self.see,
            prior: self.weights.prior(),
            tt: &self.tt,
            parameters: self.parameters,
            started,
            threads: self.thread_data.len() as u64,
            helper_nodes: AtomicU64::new(0),
            finished: AtomicBool::new(false),
        };
        self.weights.variant().run(Search {
            host: &*self.host,
            shared: &shared,
            thread_data: &mut self.thread_data,
            progress,
        })
    }
}

struct Search<'a> {
    host: &'a dyn Host,
    shared: &'a Shared<'a>,
    thread_data: &'a mut [ThreadData],
    progress: &'a mut dyn FnMut(&Report),
}

impl GeometryTask for Search<'_> {
    type Output = Report;

    /// Lazy SMP: helpers search the same position, and help only through the table.
    fn run<G: Geometry, C: Cpu>(self, cpu: C, tables: &Tables<G>) -> Report {
        let Search { host, shared, thread_data, progress } = self;
        let (main, helpers) = thread_data.split_at_mut(1);
        let helpers = helpers.iter_mut().map(|data| -> Helper {
            Box::new(move || {
                drop(Worker::new(cpu, tables, shared, data, false).iterative_deepening(&mut |_| ()))
            })
        });
        let (mut report, mut main_nodes) = (Report::default(), 0);
        host.run(helpers.collect(), &mut || {
            let mut worker = Worker::new(cpu, tables, shared, &mut main[0], true);
            report = worker.iterative_deepening(progress);
            shared.finished.store(true, Relaxed);
            main_nodes = worker.nodes();
        });
        report.nodes = main_nodes + shared.helper_nodes.load(Relaxed);
        report
    }
}
