//! The server's guards and limits. `tests/browser` uses the app itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::{Desk, wait_until};

struct Server {
    child: Child,
    host: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Server {
    fn start(desk: &Desk, words: &str) -> Server {
        let (mut child, mut line) = (desk.spawn(&format!("serve --port 0 {words}")), String::new());
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        Server { child, host: line.split('/').nth(2).unwrap().into() }
    }

    /// The status, and the connection with the rest still to come.
    fn send(&self, head: &str, body: &str) -> (u16, TcpStream) {
        let (mut socket, mut status) = (TcpStream::connect(&self.host).unwrap(), [0; 12]);
        let kind = "Content-Type: application/json\r\nConnection: close";
        // The server may refuse a body before it is all sent.
        let _ = socket.write_all(
            format!("{head}\r\n{kind}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        );
        socket.read_exact(&mut status).unwrap();
        (String::from_utf8_lossy(&status[9..]).parse().unwrap(), socket)
    }

    fn open(&self, route: &str, body: &Value) -> (u16, TcpStream) {
        self.send(&format!("POST /api/{route} HTTP/1.1\r\nHost: {}", self.host), &body.to_string())
    }

    fn ask(&self, route: &str, body: &Value) -> (u16, String) {
        let ((status, mut socket), mut text) = (self.open(route, body), String::new());
        socket.read_to_string(&mut text).unwrap();
        (status, text)
    }

    fn get(&self, path: &str) -> u16 {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}", self.host), "").0
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let server = Server::start(&Desk::new(), "");
    let (host, port) = (&server.host, server.host.split_once(':').unwrap().1);
    assert!(host.starts_with("127.0.0.1:"));
    for (headers, status) in [
        (format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}"), 200),
        (format!("Host: other.example:{port}"), 403),
        (format!("Host: localhost.other.example:{port}"), 403),
        (format!("Host: {host}\r\nOrigin: http://other.example"), 403),
        (format!("Host: {host}\r\nOrigin: http://127.0.0.1:1"), 403),
        (format!("Host: {host}\r\nOrigin: null"), 403),
    ] {
        for request in ["GET / HTTP/1.1", "POST /api/start HTTP/1.1"] {
            assert_eq!(server.send(&format!("{request}\r\n{headers}"), "{}").0, status, "{headers}");
        }
    }
}

#[test]
fn a_page_reaches_no_file_that_the_server_was_not_given() {
    let desk = Desk::new();
    desk.write("secret.toml", "parent = 'chess'");
    desk.ok("selfplay --variant gardner --games 1 --nodes 10 --out runs/one");
    let server = Server::start(&desk, "runs");
    let typed = json!({"rules": "parent = 'secret.toml'\npawn.sideways = true", "games": 2, "nodes": 10});
    for (route, body) in
        [("variant", &json!({"variant": "secret.toml"})), ("variant", &typed), ("balance", &typed)]
    {
        assert!(server.ask(route, body).1.contains("only built-in variants can be named here"), "{route}");
    }
    assert_eq!(
        [server.get("/report/0"), server.get("/report/1"), server.get("/../secret.toml")],
        [200, 400, 404]
    );
    #[cfg(unix)]
    {
        std::fs::remove_file(desk.path("runs/one/report.html")).unwrap();
        std::os::unix::fs::symlink(desk.path("secret.toml"), desk.path("runs/one/report.html")).unwrap();
        assert_eq!(server.get("/report/0"), 400);
    }
    desk.fails(1, "serve nowhere", "cannot read nowhere");
}

#[test]
fn work_is_limited_and_stops_with_its_connection() {
    let server = Server::start(&Desk::new(), "");
    assert_eq!(server.open("read", &json!({"text": " ".repeat(1 << 20)})).0, 413);
    assert!(server.ask("position", &json!({"moves": vec!["e4"; 2001]})).1.contains("at most 2000 plies"));
    // Reviews of a long game, which would go on for far longer than this test waits.
    let moves = ["b1c3", "b9c7", "c3b1", "c7b9"].repeat(500);
    let long = json!({"variant": "russian", "moves": moves});
    let searches: Vec<_> = (0..4).map(|_| server.open("review", &long)).collect();
    assert!(searches.iter().all(|search| search.0 == 200));
    assert_eq!(server.open("reply", &json!({"level": 1})).0, 429);
    assert!(server.ask("position", &json!({"moves": ["c4"]})).1.contains("\"turn\":\"black\""));
    drop(searches);
    wait_until(|| server.open("reply", &json!({"level": 1})).0 == 200);
}

#[test]
fn every_built_in_piece_has_a_drawing() {
    let (server, drawings) = (Server::start(&Desk::new(), ""), include_str!("../../web/figures.svg"));
    for name in symchess_core::Variant::builtin_names() {
        let text = server.ask("variant", &json!({"variant": name})).1;
        let variant: Value = serde_json::from_str(text.split_once("\r\n\r\n").unwrap().1).unwrap();
        for figure in
            variant["pieces"].as_array().unwrap().iter().flat_map(|piece| piece["figure"].as_array().unwrap())
        {
            let is_drawn = |side| drawings.contains(&format!("id=\"{side}{}\"", figure.as_str().unwrap()));
            assert!(is_drawn("") || (is_drawn("white-") && is_drawn("black-")), "{name}: {figure}");
        }
    }
}
