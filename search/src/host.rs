//! The clock and the threads that an engine is handed.

use std::time::Duration;

/// The work of one helper thread.
pub type Helper<'a> = Box<dyn FnOnce() + Send + 'a>;

/// What an engine needs from the machine that it runs on.
pub trait Host: Send + Sync {
    /// The time since any fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// Runs `main` on this thread and each helper beside it, and waits for them all.
    ///
    /// Helpers only make the search faster, so a host without threads leaves them out.
    fn run(&self, helpers: Vec<Helper<'_>>, main: &mut dyn FnMut()) {
        drop(helpers);
        main();
    }
}

/// The time since a search began.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch<'a> {
    host: &'a dyn Host,
    started: Duration,
}

impl<'a> Stopwatch<'a> {
    pub fn start(host: &'a dyn Host) -> Stopwatch<'a> {
        Stopwatch { host, started: host.now() }
    }

    pub fn elapsed(self) -> Duration {
        self.host.now().saturating_sub(self.started)
    }
}

/// The operating system's clock and threads. WebAssembly has neither.
#[cfg(not(target_family = "wasm"))]
pub struct System(std::time::Instant);

#[cfg(not(target_family = "wasm"))]
impl Default for System {
    fn default() -> System {
        System(std::time::Instant::now())
    }
}

#[cfg(not(target_family = "wasm"))]
impl Host for System {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn run(&self, helpers: Vec<Helper<'_>>, main: &mut dyn FnMut()) {
        const HELPER_STACK_BYTES: usize = 16 << 20;
        std::thread::scope(|scope| {
            for helper in helpers {
                // A helper that the system will not start only makes the search slower.
                let _ =
                    std::thread::Builder::new().stack_size(HELPER_STACK_BYTES).spawn_scoped(scope, helper);
            }
            main();
        });
    }
}
