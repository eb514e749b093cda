//! One search on its own thread, and what it prints.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, JoinHandle};

use symchess_core::{Game, Move, Position, xboard};
use symchess_search::{Engine, Limits, Report, Signals};

use crate::equipment::SEARCH_STACK_BYTES;
use crate::terminal::print::say;

/// Added to the moves of a mate.
const MATE_SCORE: i32 = 100_000;

pub struct Thinker {
    signals: Arc<Signals>,
    thread: JoinHandle<(Box<Engine>, Option<Move>)>,
}

fn post(position: &Position, report: &Report) {
    let Report { depth, nodes, elapsed, .. } = report;
    // XBoard takes the last line for the best.
    for line in report.lines.iter().rev() {
        let score =
            line.score.mate_in().map_or(line.score.centipawns(), |moves| moves + moves.signum() * MATE_SCORE);
        let mut now = position.clone();
        let write = |&mv: &Move| Some(xboard::write_san(&now, mv)).filter(|_| now.play(mv).is_ok());
        let moves: Vec<String> = line.moves.iter().map_while(write).collect();
        say!("{depth} {score} {} {nodes} {}", elapsed.as_millis() / 10, moves.join(" "));
    }
}

impl Thinker {
    /// `done` is called when [`Thinker::finish`] no longer has to wait.
    pub fn start(
        mut engine: Box<Engine>,
        game: Game,
        limits: Limits,
        posts: Arc<AtomicBool>,
        done: impl FnOnce() + Send + 'static,
    ) -> io::Result<Thinker> {
        let signals = Arc::<Signals>::default();
        let own_signals = signals.clone();
        let think = move || {
            let mut progress = |report: &Report| {
                if posts.load(Relaxed) {
                    post(game.position(), report);
                }
            };
            let report = engine.search_with(&game, &limits, &own_signals, &mut progress);
            progress(&report);
            done();
            (engine, report.best_move())
        };
        Ok(Thinker { signals, thread: thread::Builder::new().stack_size(SEARCH_STACK_BYTES).spawn(think)? })
    }

    /// Stops the search, and gives the engine back with the best move so far.
    pub fn finish(self) -> Option<(Box<Engine>, Option<Move>)> {
        self.signals.stop();
        self.thread.join().ok()
    }
}
