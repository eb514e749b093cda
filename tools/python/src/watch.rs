//! Long calls, which leave the GIL to other threads, show progress and stop on Ctrl-C.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use symchess_lab::{Context, Event};

use crate::errors::failed;

/// A search recurses deeply, with a board in each frame.
const STACK_BYTES: usize = 16 << 20;
const SIGNALS_EVERY: Duration = Duration::from_millis(50);

/// The arguments of `symchess._progress.Listener.__call__`.
type News = (&'static str, String, u64, u64);

enum Message {
    News(News),
    Over,
}

/// Ends the wait even if the work panics.
struct Finish(Sender<Message>);

impl Drop for Finish {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Over);
    }
}

fn reporting(sender: Sender<Message>) -> Context {
    Context::default().with_users_cache(std::env::var_os("SYMCHESS_CACHE")).with_listener(move |event| {
        let news = match event {
            Event::Note(text) => ("note", text.into(), 0, 0),
            Event::Warning(text) => ("warning", text.into(), 0, 0),
            Event::Started { label, done, total } => ("started", label.into(), done, total),
            Event::Stepped { detail } => ("stepped", detail.into(), 0, 0),
            Event::Finished => ("finished", String::new(), 0, 0),
            _ => return,
        };
        let _ = sender.send(Message::News(news));
    })
}

pub fn silent_listener(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    py.import("symchess._progress")?.getattr("Listener")?.call1((false,))
}

/// Runs `work` on this thread, and then passes on its warnings.
pub fn briefly<T>(py: Python, work: impl FnOnce(&Context) -> symchess_lab::Result<T>) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    let result = work(&reporting(sender));
    while let Ok(Message::News(news)) = receiver.try_recv() {
        silent_listener(py)?.call1(news)?;
    }
    result.map_err(failed)
}

/// Runs `work` on another thread. An exception from a signal or from `listener` calls `stop`, and is
/// raised once the work has ended.
fn watch<T: Send>(
    py: Python,
    (sender, mut receiver): (Sender<Message>, Receiver<Message>),
    listener: Option<&Bound<PyAny>>,
    stop: impl Fn(),
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
            let _finish = Finish(sender);
            work()
        })?;
        let mut raised = None;
        loop {
            let waiting = &mut receiver;
            let heard = match (py.detach(move || waiting.recv_timeout(SIGNALS_EVERY)), listener) {
                (Ok(Message::Over), _) => break,
                (Ok(Message::News(news)), Some(listener)) => listener.call1(news).map(drop),
                _ => Ok(()),
            };
            if let Err(error) = heard.and_then(|()| py.check_signals()) {
                stop();
                raised.get_or_insert(error);
            }
        }
        let result = worker.join().map_err(|_| PyRuntimeError::new_err("symchess failed, which is a bug"));
        raised.map_or(result, Err)
    })
}

pub fn stoppably<T: Send>(py: Python, stop: impl Fn(), work: impl FnOnce() -> T + Send) -> PyResult<T> {
    watch(py, mpsc::channel(), None, stop, work)
}

/// Runs a job of the lab.
pub fn job<T: Send>(
    listener: &Bound<PyAny>,
    threads: Option<usize>,
    work: impl FnOnce(&Context) -> symchess_lab::Result<T> + Send,
) -> PyResult<T> {
    let channel = mpsc::channel();
    let context = reporting(channel.0.clone());
    let context = threads.map_or(context.clone(), |threads| context.with_threads(threads));
    let stop = || context.cancel_flag().store(true, Relaxed);
    watch(listener.py(), channel, Some(listener), stop, || work(&context))?.map_err(failed)
}
