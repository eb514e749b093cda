//! `symchess serve`: the app in `web`, and the answers that it asks for.
//!
//! The page keeps the game, and sends it with each question. Only runs and a running `balance` are state.

mod assets;
mod design;
mod guard;
mod position;
mod records;
mod reply;
mod runs;
mod thinking;
mod variant;

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use reply::{Slots, answer};
use symchess_lab::jobs::explore;

use crate::equipment::{Equipment, SEARCH_STACK_BYTES};
use crate::terminal::{self, print::say};

const USUAL_PORT: u16 = 8099;
const LARGEST_BODY: usize = 1 << 20;
/// Threads for quick answers and for all the slots.
const THREADS: usize = 16;

struct App {
    equipment: Equipment,
    /// A page names a run by its place here, and never by a path.
    runs: Mutex<Vec<runs::Entry>>,
    searches: Slots,
    scans: Slots,
    workshop: design::Workshop,
}

type Shared = Arc<App>;

fn router(app: Shared, port: u16) -> Router {
    let api = Router::new()
        .route("/start", answer(variant::start))
        .route("/variant", answer(variant::describe))
        .route("/position", answer(position::view))
        .route("/svg", answer(position::svg))
        .route("/read", answer(records::read))
        .route("/follow", answer(records::follow))
        .route("/write", answer(records::write))
        .route("/reply", thinking::reply())
        .route("/lines", thinking::lines())
        .route("/review", thinking::review())
        .route("/runs", answer(runs::list))
        .route("/run", answer(runs::describe))
        .route("/games", runs::games())
        .route("/game", runs::game())
        .route("/balance", design::balance())
        .route("/stop", answer(design::stop));
    Router::new()
        .nest("/api", api)
        .route("/report/{run}", get(runs::report))
        .fallback(get(assets::file))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .layer(axum::middleware::from_fn_with_state(port, guard::check))
        .with_state(app)
}

/// Serves until Ctrl-C.
pub fn serve(equipment: Equipment, folders: &[PathBuf], port: Option<u16>) -> Result<()> {
    let mut found = Vec::new();
    for folder in folders {
        let runs = explore::find(folder)?;
        ensure!(!runs.is_empty(), "{} is no run folder, and holds none", folder.display());
        found.extend(
            runs.into_iter().map(|folder| runs::Entry { name: folder.display().to_string(), folder }),
        );
    }
    let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind);
    let listener = listener.with_context(|| format!("cannot listen on port {}", port.unwrap_or(0)))?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let app = Arc::new(App {
        equipment,
        runs: Mutex::new(found),
        searches: Slots::new(4, "searches"),
        scans: Slots::new(2, "passes over a run"),
        workshop: design::Workshop::new(),
    });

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
