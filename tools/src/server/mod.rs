//! `symchess serve`: the app in `web`, and the routes of `symchess-api` over HTTP.
//!
//! The page keeps the game, and sends it with each question. Only runs and a running `balance` are state.

mod app;
mod assets;
mod design;
mod guard;
mod reply;
mod runs;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use app::{App, Entry};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use reply::{MAX_BODY_BYTES, Routes, Slots};
use symchess_api::{betza, position, records, routes, sheet, thinking, variant};
use symchess_lab::jobs::explore;

use crate::equipment::{Equipment, SEARCH_STACK_BYTES};
use crate::terminal::{self, print::note, print::say};

const DEFAULT_PORT: u16 = 8099;
/// Threads for quick answers and for all the slots.
const THREADS: usize = 16;

fn api() -> Routes {
    let (searches, scans) = (Slots::new(4, "searches"), Slots::new(2, "passes over a run"));
    Routes::default()
        .answer(routes::START, |app, request| Ok(variant::start(app, request)?))
        .answer(routes::VARIANT, |app, request| Ok(variant::describe(app, request)?))
        .answer(routes::POSITION, |app, request| Ok(position::view(app, request)?))
        .answer(routes::SHEET, |app, request| Ok(sheet::sheet(app, request)?))
        .answer(routes::COMPARE, |app, request| Ok(sheet::compare(app, request)?))
        .answer(routes::BETZA, |_, request| Ok(betza::spell(request)?))
        .answer(routes::PUBLISH, design::publish)
        .answer(routes::READ, |app, request| Ok(records::read(app, request)?))
        .answer(routes::FOLLOW, |app, request| Ok(records::follow(app, request)?))
        .answer(routes::WRITE, |app, request| Ok(records::write(app, request)?))
        .answer(routes::RUNS, runs::list)
        .answer(routes::RUN, runs::describe)
        .answer(routes::STOP, design::stop)
        .stream(routes::REPLY, &searches, |app, request, page| {
            Ok(thinking::reply(app, request, page.signals.clone(), &|news| page.tell(news))?)
        })
        .stream(routes::LINES, &searches, |app, request, page| {
            Ok(thinking::lines(app, request, page.signals.clone(), &|news| page.tell(news))?)
        })
        .stream(routes::REVIEW, &searches, |app, request, page| {
            Ok(thinking::review(app, request, page.signals.clone(), &|news| page.tell(news))?)
        })
        .stream(routes::GAMES, &scans, runs::games)
        .stream(routes::OPENINGS, &scans, runs::openings)
        .stream(routes::GAME, &scans, runs::game)
        .stream(routes::BALANCE, &Slots::new(1, "balance runs"), design::balance)
}

fn router(app: Arc<App>, port: u16) -> Router {
    let Routes(api) = api();
    api.route("/report/{run}", get(runs::report))
        .fallback(get(assets::file))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::from_fn_with_state(port, guard::check))
        .with_state(app)
}

/// Serves until Ctrl-C.
pub fn serve(equipment: Equipment, folders: &[PathBuf], port: Option<u16>) -> Result<()> {
    let mut found = Vec::new();
    for folder in folders {
        let runs = explore::find(folder)?;
        ensure!(!runs.is_empty(), "{} is no run folder, and holds none", folder.display());
        found.extend(runs.into_iter().map(|folder| Entry { name: folder.display().to_string(), folder }));
    }
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = port.map_or_else(|| bind(DEFAULT_PORT).or_else(|_| bind(0)), bind);
    let listener = listener.with_context(|| format!("cannot listen on port {}", port.unwrap_or(0)))?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    note!("{}", equipment.describe());
    let app = Arc::new(App::new(equipment, found));

    let context = terminal::context();
    terminal::signals::catch(&context);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(THREADS)
        .thread_stack_size(SEARCH_STACK_BYTES)
        .enable_io()
        .enable_time()
        .build()?;
    runtime.block_on(async {
        let listener =
            axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |socket| {
                // A stream's small lines must not wait for each other.
                let _ = socket.set_nodelay(true);
            });
        say!("symchess is at http://{address}/ until Ctrl-C");
        tokio::spawn(axum::serve(listener, router(app.clone(), address.port())).into_future());
        while !context.is_cancelled() {
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        anyhow::Ok(())
    })?;
    // This drops every connection, which stops its work, and waits for that. Then the scratch folder can go.
    drop(runtime);
    Ok(())
}
