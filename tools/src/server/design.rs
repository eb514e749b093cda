//! A short `balance` of a typed variant against its parent.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context as _, Result, ensure};
use axum::routing::MethodRouter;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use symchess_core::Variant;
use symchess_lab::jobs::balance;
use symchess_lab::{Context, Event, Inputs, Output};
use tempfile::TempDir;

use super::reply::{Listener, Slots, stream};
use super::runs::Entry;
use super::variant::TYPED;
use super::{App, Shared};

const MOST_GAMES: u32 = 2000;
const MOST_NODES: u64 = 5000;
const MOST_RUNS: usize = 100;

pub struct Workshop {
    slot: Slots,
    bench: Mutex<Bench>,
}

#[derive(Default)]
struct Bench {
    /// A folder for each run, removed when the server stops.
    folders: Vec<TempDir>,
    last: Option<Context>,
}

impl Workshop {
    pub fn new() -> Workshop {
        Workshop { slot: Slots::new(1, "balance runs"), bench: Mutex::default() }
    }

    fn bench(&self) -> MutexGuard<'_, Bench> {
        self.bench.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Deserialize)]
struct Order {
    rules: String,
    games: u32,
    nodes: u64,
}

fn news(event: Event) -> Option<Value> {
    match event {
        Event::Started { done, total, .. } => Some(json!({"done": done, "total": total})),
        Event::Stepped { .. } => Some(json!({"step": true})),
        Event::Warning(text) => Some(json!({"warning": text})),
        _ => None,
    }
}

fn run(app: &App, order: Order, listener: &Listener) -> Result<()> {
    ensure!((1..=MOST_GAMES).contains(&order.games), "the games must be from 1 to {MOST_GAMES}");
    ensure!((1..=MOST_NODES).contains(&order.nodes), "the nodes must be from 1 to {MOST_NODES}");
    // This refuses a parent that is a file, before the text becomes one.
    let variant = Variant::from_toml(TYPED, &order.rules)?;
    let parent = variant.ancestors().first().copied().unwrap_or("chess");
    ensure!(
        !Variant::builtin(parent)?.same_rules(&variant),
        "it has the same rules as {parent}; change one first"
    );

    let folder =
        tempfile::Builder::new().prefix("symchess-").tempdir().context("cannot make a scratch folder")?;
    let (file, out) = (folder.path().join(TYPED).with_extension("toml"), folder.path().join("run"));
    Output::open(&file, &Inputs::default())?.write(&order.rules)?;
    let mut settings = balance::Settings::default();
    settings.variants = vec![parent.into(), file.to_string_lossy().into()];
    (settings.games, settings.nodes, settings.out) = (order.games, vec![order.nodes], Some(out.clone()));
    let page = listener.clone();
    let context = listener
        .context
        .clone()
        .with_listener(move |event| news(event).into_iter().for_each(|news| page.tell(news)));
    {
        let mut bench = app.workshop.bench();
        ensure!(bench.folders.len() < MOST_RUNS, "a server keeps at most {MOST_RUNS} runs; start it again");
        bench.last = Some(listener.context.clone());
    }
    let reported = balance::run(&settings, &context)?;
    app.workshop.bench().folders.push(folder);
    let mut runs = app.runs();
    let games: u32 = reported.analysis.arms.iter().map(|arm| arm.games).sum();
    runs.push(Entry { name: format!("{} against {parent}, {games} games", variant.name()), folder: out });
    listener.tell(json!({"run": runs.len() - 1, "complete": reported.is_complete, "games": games}));
    Ok(())
}

pub fn balance() -> MethodRouter<Shared> {
    stream(|app| &app.workshop.slot, run)
}

/// The run then reports on the games that it has.
pub fn stop(app: &App, _: IgnoredAny) -> Result<Value> {
    app.workshop.bench().last.iter().for_each(|context| context.cancel_flag().store(true, Relaxed));
    Ok(json!({}))
}
