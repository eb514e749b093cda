//! The two forms of an answer: one JSON value, or a line of JSON for each piece of news from long work.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use symchess_lab::Context;
use symchess_search::Signals;
use tokio::sync::{Semaphore, mpsc};

use super::{App, LARGEST_BODY, Shared};

/// Work that was just stopped needs a moment to free its slot.
const WAIT_FOR_A_SLOT: Duration = Duration::from_secs(1);

pub struct Refusal(pub StatusCode, pub String);

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Refusal {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Refusal(status, format!("a request may hold at most {} MiB", LARGEST_BODY >> 20))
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

pub fn answer<Q: DeserializeOwned + Send + 'static>(
    work: fn(&App, Q) -> Result<Value>,
) -> MethodRouter<Shared> {
    post(move |State(app): State<Shared>, question: Result<Json<Q>, JsonRejection>| async move {
        let Json(question) = question?;
        aside(move || work(&app, question)).await.map(Json)
    })
}

/// A limit on how much of one kind of work runs at once.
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
#[derive(Clone)]
pub struct Listener {
    news: mpsc::UnboundedSender<Value>,
    pub signals: Arc<Signals>,
    pub context: Context,
}

impl Listener {
    pub fn tell(&self, news: Value) {
        let _ = self.news.send(news);
    }
}

struct StopOnDrop(Arc<Signals>, Context);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
        self.1.cancel_flag().store(true, Relaxed);
    }
}

/// A failure of `work` is the last line, as `{"error"}`.
pub fn stream<Q: DeserializeOwned + Send + 'static>(
    slots: fn(&App) -> &Slots,
    work: fn(&App, Q, &Listener) -> Result<()>,
) -> MethodRouter<Shared> {
    post(move |State(app): State<Shared>, question: Result<Json<Q>, JsonRejection>| async move {
        let Json(question) = question?;
        let slot = tokio::time::timeout(WAIT_FOR_A_SLOT, slots(&app).free.clone().acquire_owned()).await;
        let slot = slot.map_err(|_| Refusal(StatusCode::TOO_MANY_REQUESTS, slots(&app).refusal.clone()))?;
        let (news, mut inbox) = mpsc::unbounded_channel();
        let listener = Listener { news, signals: Arc::default(), context: Context::default() };
        let stopper = StopOnDrop(listener.signals.clone(), listener.context.clone());
        tokio::task::spawn_blocking(move || {
            work(&app, question, &listener)
                .unwrap_or_else(|error| listener.tell(json!({"error": format!("{error:#}")})));
            drop(slot);
        });
        let lines = futures_util::stream::poll_fn(move |task| {
            // The connection owns this stream, and so the stopper.
            let _ = &stopper;
            inbox.poll_recv(task).map(|news| news.map(|news| Ok::<_, Infallible>(format!("{news}\n"))))
        });
        Ok::<_, Refusal>(([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
    })
}
