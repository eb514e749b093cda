//! Stopping cleanly on Ctrl-C or SIGTERM.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first signal asks for a stop, and the second ends the process.
pub fn catch() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // Without the handler a signal ends the process at once, which also loses nothing.
        let _ = ctrlc::set_handler(|| {
            if REQUESTED.swap(true, Relaxed) {
                std::process::exit(1);
            }
        });
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}

pub fn check() -> Result<()> {
    ensure!(!requested(), "interrupted; run the same command again to continue");
    Ok(())
}
