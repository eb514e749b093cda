//! Showing jobs' progress and results to a person.

pub mod analysis;
pub mod perft;
pub mod print;
pub mod signals;
pub mod values;

use std::sync::Mutex;

use indicatif::{ProgressBar, ProgressStyle};
use print::{harmless, note, say};
use symchess_lab::jobs::Reported;
use symchess_lab::{Context, Event};

/// Prints what a run's games show, and fails if it was stopped before its end.
pub fn conclude(reported: &Reported, context: &Context) -> anyhow::Result<()> {
    analysis::print(&reported.analysis);
    say!("The report is {}", reported.page.display());
    Ok(context.check()?)
}

/// A context whose news goes to standard error. Its bar is drawn only on a terminal.
pub fn context() -> Context {
    let current = Mutex::new(ProgressBar::hidden());
    Context::default().with_users_cache(std::env::var_os("SYMCHESS_CACHE")).with_listener(move |event| {
        let Ok(mut bar) = current.lock() else { return };
        match event {
            Event::Note(text) => bar.suspend(|| note!("{text}")),
            Event::Warning(text) => bar.suspend(|| note!("warning: {text}")),
            Event::Started { label, done, total } => {
                let style = ProgressStyle::with_template("{prefix} [{bar:30}] {pos}/{len}, {eta} left {msg}")
                    .map_or(ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
                *bar = ProgressBar::new(total)
                    .with_style(style)
                    .with_prefix(harmless(label))
                    .with_position(done);
                bar.reset_eta();
            }
            Event::Stepped { detail } => {
                if !detail.is_empty() {
                    bar.set_message(harmless(detail));
                }
                bar.inc(1);
            }
            Event::Finished => std::mem::replace(&mut *bar, ProgressBar::hidden()).finish_and_clear(),
            _ => {}
        }
    })
}
