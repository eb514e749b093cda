//! The app's files, which are in the binary.

use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::reply::Refusal;

macro_rules! embedded {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../../web/", $name)))),+] };
}

const FILES: &[(&str, &str)] = embedded![
    "CREDITS.md",
    "analyse.js",
    "api.js",
    "app.js",
    "board.css",
    "board.js",
    "design.js",
    "dom.js",
    "editor.js",
    "engine.js",
    "explore.js",
    "figures.js",
    "figures.svg",
    "graph.js",
    "index.html",
    "migrate.js",
    "moves.js",
    "pieces.js",
    "play.js",
    "players.js",
    "report.js",
    "saved.js",
    "shelf.js",
    "style.css",
    "table.js",
    "tree.js",
];

pub async fn file(uri: Uri) -> Response {
    let wanted = if uri.path() == "/" { "index.html" } else { uri.path().trim_start_matches('/') };
    let Some((name, text)) = FILES.iter().find(|file| file.0 == wanted) else {
        return Refusal(StatusCode::NOT_FOUND, "there is no such page".into()).into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        Some("md") => "text/plain",
        _ => "text/html",
    };
    ([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], *text).into_response()
}
