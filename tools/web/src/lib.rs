//! The files of the browser app, and the pages that are put together from them.
//!
//! A page that is opened from disk may load no module and fetch no file. So the scripts are joined into one, and
//! a site's large files are wrapped as scripts.

mod bundle;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
pub use bundle::bundle;

/// The API as a WebAssembly module, in gzip. `checks/wasm.sh --update` writes it.
pub static ENGINE: &[u8] = include_bytes!("../engine.wasm.gz");
/// Begins the mark by which a site's page is known. The names and hashes of the site's other files follow.
pub const SITE_MARK: &str = "<meta name=\"generator\" content=\"symchess site, format 1:";

const SITE_POLICY: &str = "default-src 'none'; script-src 'self' file: blob: 'unsafe-inline' 'wasm-unsafe-eval'; \
                           worker-src blob:; style-src 'unsafe-inline'; img-src data:; base-uri 'none'";

macro_rules! embedded {
    ($($name:literal)+) => { &[$(($name, include_str!(concat!("../", $name)))),+] };
}

static FILES: &[(&str, &str)] = embedded![
    "CREDITS.md" "figures.svg" "index.html"
    "board.css" "pages.css" "style.css"
    "analyse.js" "api.js" "app.js" "board.js" "builder.js" "catalogue.js" "clock.js" "design.js" "dom.js"
    "editor.js" "engine.js" "explore.js" "figures.js" "games.js" "graph.js" "guide.js" "hand.js" "keys.js"
    "link.js" "looks.js" "migrate.js" "moves.js" "newgame.js" "notes.js" "offline.js" "openings.js" "picture.js"
    "pieces.js" "play.js" "players.js" "puzzles.js" "report.js" "rules.js" "saved.js" "shelf.js"
    "site.js" "sound.js" "source.js" "table.js" "tree.js" "trial.js" "viewer.js" "worker.js"
];

/// One of the app's files.
///
/// # Panics
/// If it has none of that name.
pub fn text(name: &str) -> &'static str {
    FILES.iter().find(|file| file.0 == name).unwrap_or_else(|| panic!("the app has no {name}")).1
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn page(head: &str, tail: &str) -> String {
    let credits = escaped(text("CREDITS.md"));
    let page = text("index.html").replacen("<!-- credits -->", &credits, 1);
    let (top, rest) = page.split_once("<!-- head -->").unwrap_or_default();
    let (middle, end) = rest.split_once("<!-- tail -->").unwrap_or_default();
    format!(
        "{top}{head}{middle}<div class=\"sprites\" aria-hidden=\"true\">{}</div>{tail}{end}",
        text("figures.svg")
    )
}

fn styles() -> String {
    String::from_iter(["style.css", "board.css", "pages.css"].map(text))
}

/// The media type and the text of what a server sends for `path`.
pub fn served(path: &str) -> Option<(&'static str, String)> {
    const HEAD: &str =
        r#"<link rel="stylesheet" href="app.css" /><script type="module" src="app.js"></script>"#;
    Some(match path {
        "/" | "/index.html" => ("text/html", page(HEAD, "")),
        "/app.js" => ("text/javascript", bundle("app.js")),
        "/app.css" => ("text/css", styles()),
        "/CREDITS.md" => ("text/plain", text("CREDITS.md").into()),
        _ => return None,
    })
}

/// The page of a site. `site` is its JSON, `beside` names its other files, and `inside` has those that it holds itself.
pub fn site_page(title: &str, site: &str, beside: &[String], inside: &[(&str, &[u8])]) -> String {
    let head = format!(
        "{SITE_MARK} {}\" /><meta http-equiv=\"Content-Security-Policy\" content=\"{SITE_POLICY}\" /><style>{}</style>",
        beside.join(" "),
        styles()
    );
    let held = inside.iter().map(|(name, bytes)| {
        format!(
            "<script type=\"text/plain\" data-file=\"{name}\">{}</script>\n",
            BASE64_STANDARD.encode(bytes)
        )
    });
    // Written so, no text of a user's can end the element that holds it.
    let tail = format!(
        "<script type=\"application/json\" id=\"site\">{}</script>\n{}<script type=\"module\">{}</script>",
        site.replace('<', "\\u003c"),
        String::from_iter(held),
        bundle("app.js")
    );
    page(&head, &tail).replacen("<title>symchess", &format!("<title>{}", escaped(title)), 1)
}

/// `bytes` as a script, which a page can load from anywhere.
pub fn wrapped(bytes: &[u8]) -> String {
    format!("document.currentScript.content = \"{}\";\n", BASE64_STANDARD.encode(bytes))
}
