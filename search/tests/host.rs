//! An engine that is handed its clock and threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use symchess_core::{Game, Variant};
use symchess_search::{Engine, Host, Limits, Weights};

/// It has no threads, and an hour passes whenever its clock is read.
#[derive(Default)]
struct Hasty(AtomicU64);

impl Host for Hasty {
    fn now(&self) -> Duration {
        Duration::from_secs(3600 * self.0.fetch_add(1, Relaxed))
    }
}

#[test]
fn the_search_keeps_the_time_of_its_host_and_needs_no_threads() {
    let chess = Variant::builtin("chess").unwrap();
    let mut engine = Engine::on(Arc::new(Hasty::default()), &Weights::starting(&chess), 1 << 16, 4).unwrap();
    let mut limits = Limits::nodes(4_000_000);
    limits.move_time = Some(Duration::from_secs(60));
    let report = engine.search(&Game::new(chess.start()), &limits);
    assert!(report.best_move().is_some());
    assert!(report.nodes < 5000, "{}", report.nodes);
    assert!(report.elapsed >= Duration::from_secs(3600));
}
