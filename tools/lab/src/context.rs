//! What a job gets from its caller besides its settings. None of it changes a result.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use etcetera::BaseStrategy;

use crate::error::{At, Result, ensure};

/// A search recurses deeply, with a board in each frame.
const SEARCH_STACK_BYTES: usize = 16 << 20;

/// News from a running job. Text may hold anything that a user's file does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something worth knowing.
    Note(&'a str),
    /// Something that may make the result other than was meant.
    Warning(&'a str),
    /// A stage begins, of whose steps some may be done already.
    Started { label: &'a str, done: u64, total: u64 },
    /// One more step of that stage is done.
    Stepped { detail: &'a str },
    /// The stage is over, however it ended.
    Finished,
}

/// A job's threads, its cache, its way to report, and the flag that stops it. Clones share them.
#[derive(Clone)]
pub struct Context {
    threads: usize,
    cache: Option<PathBuf>,
    cancelled: Arc<AtomicBool>,
    listener: Arc<dyn Fn(Event) + Send + Sync>,
}

/// One thread for each core, no cache, and nobody listening.
impl Default for Context {
    fn default() -> Context {
        Context {
            threads: std::thread::available_parallelism().map_or(1, Into::into),
            cache: None,
            cancelled: Arc::default(),
            listener: Arc::new(|_| ()),
        }
    }
}

impl Context {
    /// Works on this many threads.
    pub fn with_threads(self, threads: usize) -> Context {
        Context { threads: threads.max(1), ..self }
    }

    /// Keeps what the engine learns in this folder.
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Context {
        Context { cache: Some(folder.into()), ..self }
    }

    /// Keeps it in `chosen`, which a program takes from `SYMCHESS_CACHE`, or else in the user's cache folder.
    pub fn with_users_cache(self, chosen: Option<OsString>) -> Context {
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("symchess"));
        Context { cache: chosen.filter(|name| !name.is_empty()).map(Into::into).or_else(usual), ..self }
    }

    pub fn cache(&self) -> Option<&Path> {
        self.cache.as_deref()
    }

    /// Tells `listener` of each event, from any of the job's threads.
    pub fn with_listener(self, listener: impl Fn(Event) + Send + Sync + 'static) -> Context {
        Context { listener: Arc::new(listener), ..self }
    }

    /// Setting this stops the job soon, with nothing lost.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    /// Whether the flag is set.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Fails if the flag is set.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.is_cancelled(), Cancelled, "interrupted; run the same command again to continue");
        Ok(())
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// For the tidying up that follows a stop.
    pub(crate) fn uncancellable(&self) -> Context {
        Context { cancelled: Arc::default(), ..self.clone() }
    }

    pub(crate) fn note(&self, text: impl AsRef<str>) {
        (self.listener)(Event::Note(text.as_ref()));
    }

    pub(crate) fn warn(&self, text: impl AsRef<str>) {
        (self.listener)(Event::Warning(text.as_ref()));
    }

    pub(crate) fn progress(&self, label: &str, done: u64, total: u64) -> Progress<'_> {
        (self.listener)(Event::Started { label, done, total });
        Progress(self)
    }

    pub(crate) fn pool(&self) -> Result<rayon::ThreadPool> {
        let builder =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads).stack_size(SEARCH_STACK_BYTES);
        builder.build().at(|| format!("cannot start {} threads", self.threads))
    }

    /// Runs `job` so that its parallel work uses this context's threads, and not the global pool.
    pub(crate) fn install<T: Send>(&self, job: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        // Behind `dyn`, rayon's machinery is compiled once, and not once for each job.
        let mut result = None;
        let job: Box<dyn FnOnce() + Send> = Box::new(|| result = Some(job()));
        self.pool()?.install(job);
        result.expect("the pool has run the job")
    }
}

/// A stage in progress.
pub(crate) struct Progress<'a>(&'a Context);

impl Progress<'_> {
    pub fn step(&self, detail: &str) {
        (self.0.listener)(Event::Stepped { detail });
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        (self.0.listener)(Event::Finished);
    }
}
