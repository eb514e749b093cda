//! The two forms of an answer: one JSON value, or a line of JSON for each piece of news from long work.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use axum::body::Body;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use symchess_api::Failure;
use symchess_api::routes::{Question, Work};
use symchess_lab::Context;
use symchess_search::Signals;
use tokio::sync::{Semaphore, mpsc};

use super::app::App;

pub const MAX_BODY_BYTES: usize = 1 << 20;
/// Work that was just stopped needs a moment to free its slot.
const WAIT_FOR_A_SLOT: Duration = Duration::from_secs(1);

pub struct Refusal(pub StatusCode, pub String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(Failure { error: self.1 })).into_response()
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Refusal {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Refusal(status, format!("a request may hold at most {} MiB", MAX_BODY_BYTES >> 20))
            }
            status => Refusal(status, rejection.body_text()),
        }
    }
}

impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        Refusal(StatusCode::BAD_REQUEST, format!("{error:#}"))
    }
}

/// Runs `work` off the thread that serves the connections.
pub async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T, Refusal> {
    let done = tokio::task::spawn_blocking(work).await;
    Ok(done.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))??)
}

/// A limit on how much of one kind of work runs at once.
#[derive(Clone)]
pub struct Slots {
    free: Arc<Semaphore>,
    refusal: String,
}

impl Slots {
    pub fn new(count: usize, work: &str) -> Slots {
        Slots {
            free: Arc::new(Semaphore::new(count)),
            refusal: format!("too many {work} at once: the limit is {count}"),
        }
    }
}

/// Long work's line to its page. Both of its flags are set when the page goes away.
pub struct Listener<N> {
    lines: mpsc::UnboundedSender<String>,
    pub signals: Arc<Signals>,
    pub context: Context,
    news: PhantomData<fn(N)>,
}

impl<N> Clone for Listener<N> {
    fn clone(&self) -> Self {
        Listener {
            lines: self.lines.clone(),
            signals: self.signals.clone(),
            context: self.context.clone(),
            news: PhantomData,
        }
    }
}

impl<N: Serialize> Listener<N> {
    pub fn tell(&self, news: N) {
        self.send(&news);
    }

    fn send(&self, news: &impl Serialize) {
        // The page may have gone.
        let _ = serde_json::to_string(news).map(|line| self.lines.send(line + "\n"));
    }
}

struct StopOnDrop(Arc<Signals>, Context);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
        self.1.cancel_flag().store(true, Relaxed);
    }
}

/// The routes of the API, each with work whose types are the route's.
#[derive(Default)]
pub struct Routes(pub Router<Arc<App>>);

impl Routes {
    pub fn answer<Q: DeserializeOwned + Send + 'static, A: Serialize + Send + 'static>(
        self,
        route: Question<Q, A>,
        work: fn(&App, Q) -> Result<A>,
    ) -> Routes {
        let handler = move |State(app): State<Arc<App>>, request: Result<Json<Q>, JsonRejection>| async move {
            let Json(request) = request?;
            aside(move || work(&app, request)).await.map(Json)
        };
        Routes(self.0.route(&format!("/api/{}", route.path), post(handler)))
    }

    /// A failure of `work` is the last line.
    pub fn stream<Q: DeserializeOwned + Send + 'static, N: Serialize + 'static>(
        self,
        route: Work<Q, N>,
        slots: &Slots,
        work: fn(&App, Q, &Listener<N>) -> Result<()>,
    ) -> Routes {
        let Slots { free, refusal } = slots.clone();
        let handler = move |State(app): State<Arc<App>>, request: Result<Json<Q>, JsonRejection>| async move {
            let Json(request) = request?;
            let slot = tokio::time::timeout(WAIT_FOR_A_SLOT, free.acquire_owned()).await;
            let slot = slot.map_err(|_| Refusal(StatusCode::TOO_MANY_REQUESTS, refusal))?;
            let (lines, mut inbox) = mpsc::unbounded_channel();
            let listener = Listener {
                lines,
                signals: Arc::default(),
                context: crate::terminal::context(),
                news: PhantomData,
            };
            let stopper = StopOnDrop(listener.signals.clone(), listener.context.clone());
            tokio::task::spawn_blocking(move || {
                work(&app, request, &listener)
                    .unwrap_or_else(|error| listener.send(&Failure { error: format!("{error:#}") }));
                drop(slot);
            });
            let lines = futures_util::stream::poll_fn(move |task| {
                // The connection owns this stream, and so the stopper.
                let _ = &stopper;
                inbox.poll_recv(task).map(|line| line.map(Ok::<_, Infallible>))
            });
            Ok::<_, Refusal>(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
        };
        Routes(self.0.route(&format!("/api/{}", route.path), post(handler)))
    }
}
