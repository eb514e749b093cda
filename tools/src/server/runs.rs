//! The run folders that the server was given or has made.

use std::path::PathBuf;
use std::sync::{MutexGuard, PoisonError};

use anyhow::{Context, Result};
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::routing::MethodRouter;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use symchess_core::GameResult;
use symchess_lab::jobs::explore::{Explorer, Filter};

use super::records::read_pgn;
use super::reply::{Listener, Refusal, aside, stream};
use super::variant::choice_json;
use super::{App, Shared};

const GAMES_ON_A_PAGE: usize = 50;
/// A folder may come from anyone, so its page is kept from this server and from the network.
const SANDBOX: &str = "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub struct Entry {
    pub name: String,
    pub folder: PathBuf,
}

impl App {
    pub(super) fn runs(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn explorer(&self, run: usize) -> Result<Explorer> {
        let folder = self.runs().get(run).map(|entry| entry.folder.clone());
        Ok(Explorer::open(&folder.context("there is no such run")?)?)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Question {
    run: usize,
    arm: usize,
    game: u32,
    moves: Vec<String>,
    result: String,
    termination: String,
    player: String,
    least: usize,
    most: Option<usize>,
    page: usize,
}

pub fn list(app: &App, _: IgnoredAny) -> Result<Value> {
    Ok(app.runs().iter().map(|entry| entry.name.as_str()).collect())
}

pub fn describe(app: &App, question: Question) -> Result<Value> {
    let explorer = app.explorer(question.run)?;
    Ok(explorer
        .arms()
        .iter()
        .map(|arm| json!({"choice": choice_json(&arm.variant), "nodes": arm.nodes}))
        .collect())
}

pub async fn report(State(app): State<Shared>, Path(run): Path<usize>) -> Result<impl IntoResponse, Refusal> {
    let page = aside(move || Ok(app.explorer(run)?.report()?)).await?;
    Ok(([(header::CONTENT_SECURITY_POLICY, SANDBOX)], Html(page)))
}

pub fn games() -> MethodRouter<Shared> {
    let work = |app: &App, question: Question, listener: &Listener| {
        let mut filter = Filter::default();
        (filter.arm, filter.moves, filter.player) = (question.arm, question.moves, question.player);
        filter.result = GameResult::parse(&question.result);
        filter.termination = Some(question.termination).filter(|name| !name.is_empty());
        (filter.least_plies, filter.most_plies) = (question.least, question.most);
        (filter.skip, filter.take) = (question.page.saturating_mul(GAMES_ON_A_PAGE), GAMES_ON_A_PAGE);
        let found = app.explorer(question.run)?.games(&filter, &listener.context)?;
        let games = found.games.iter().map(|game| {
            json!({
                "number": game.number,
                "players": game.players,
                "result": game.result.as_str(),
                "termination": game.termination.as_str(),
                "plies": game.plies,
            })
        });
        let sequels = (found.sequels.iter())
            .map(|sequel| json!({"uci": sequel.uci, "san": sequel.san, "games": sequel.games, "results": sequel.results}));
        listener.tell(json!({
            "count": found.count,
            "pages": found.count.div_ceil(GAMES_ON_A_PAGE),
            "otherStarts": found.other_starts,
            "games": games.collect::<Vec<_>>(),
            "sequels": sequels.collect::<Vec<_>>(),
            "terminations": found.terminations.iter().map(|ending| ending.as_str()).collect::<Vec<_>>(),
        }));
        Ok(())
    };
    stream(|app| &app.scans, work)
}

pub fn game() -> MethodRouter<Shared> {
    let work = |app: &App, question: Question, listener: &Listener| {
        let explorer = app.explorer(question.run)?;
        let text = explorer.pgn(question.arm, question.game, &listener.context)?;
        listener.tell(read_pgn(&explorer.arms()[question.arm].variant, &text, 0)?);
        Ok(())
    };
    stream(|app| &app.scans, work)
}
