//! Stopping cleanly on Ctrl-C or SIGTERM.

use std::sync::atomic::Ordering::Relaxed;

use signal_hook::consts::SIGTERM;
use signal_hook::flag;
use symchess_lab::Context;

/// From now on the first signal cancels `context`, and the second ends the process.
///
/// SIGHUP is left as it is, and so is an ignored SIGINT, so that `nohup` and `&` protect a run. Without
/// a handler a signal ends the process at once, which also loses nothing.
pub fn catch(context: &Context) {
    let cancelled = context.cancel_flag();
    let _ = flag::register_conditional_shutdown(SIGTERM, 1, cancelled.clone());
    let _ = flag::register(SIGTERM, cancelled.clone());
    let _ = ctrlc::try_set_handler(move || {
        if cancelled.swap(true, Relaxed) {
            std::process::exit(1);
        }
    });
}
