//! The engine behind the Universal Chess Interface.

mod go;
mod options;
mod search_thread;

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::{Result, bail};
use go::Go;
use options::{Options, Stale, complain, load_variant};
use search_thread::SearchThread;
use symchess_core::Game;
use symchess_core::Perft;
use symchess_core::text::quote;
use symchess_search::Engine;

use crate::terminal::{self, print::say};
use crate::view::board::{self, Style};

const LONGEST_LINE: u64 = 1 << 20;
const COMMANDS: [&str; 12] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "d",
];

enum Event {
    Line(String),
    EndOfInput,
    /// A search is over, and hands the engine back.
    Moved(Box<Engine>),
}

struct Session {
    options: Options,
    game: Game,
    /// Made when first needed, and away while a search has it.
    engine: Option<Box<Engine>>,
    search: Option<SearchThread>,
    /// Commands that came during a search and must wait for its end.
    waiting: VecDeque<String>,
    events: Sender<Event>,
}

fn read_lines(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        match input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => break,
            Ok(length) if length as u64 == LONGEST_LINE => {
                complain("a line is longer than 1 MiB, and is ignored");
                let _ = input.skip_until(b'\n');
            }
            Ok(_) => drop(events.send(Event::Line(String::from_utf8_lossy(&line).replace('\u{feff}', "")))),
        }
    }
    let _ = events.send(Event::EndOfInput);
}

/// The command of a line, and what follows it. As the protocol asks, unknown words before it are skipped.
fn split_command(line: &str) -> Option<(&'static str, &str)> {
    let mut rest = line.trim();
    while !rest.is_empty() {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        rest = after.trim_start();
        if let Some(command) = COMMANDS.iter().find(|command| command.eq_ignore_ascii_case(word)) {
            return Some((command, rest));
        }
    }
    None
}

/// Speaks UCI on standard input and output until `quit` or the end of input.
pub fn serve(variant: &str, weights: &str) -> Result<()> {
    let variant = &load_variant(variant)?;
    let (events, inbox) = mpsc::channel();
    let (options, game) = (Options::new(variant, weights)?, Game::new(variant.start()));
    let mut session = Session {
        options,
        game,
        engine: None,
        search: None,
        waiting: VecDeque::new(),
        events: events.clone(),
    };
    thread::Builder::new().spawn(move || read_lines(&events))?;
    let mut input_ended = false;
    for event in inbox {
        match event {
            Event::Line(line) => {
                input_ended |= matches!(split_command(&line), Some(("quit", _)));
                session.receive(line);
            }
            Event::EndOfInput => input_ended = true,
            Event::Moved(engine) => {
                (session.engine, session.search) = (Some(engine), None);
                std::mem::take(&mut session.waiting).into_iter().for_each(|line| session.receive(line));
            }
        }
        // A script's last search may finish, unless only a `stop` could end it.
        match &session.search {
            None if input_ended => break,
            Some(search) if input_ended && search.needs_stopping() => search.stop(),
            _ => {}
        }
    }
    Ok(())
}

impl Session {
    fn receive(&mut self, line: String) {
        let Some((command, rest)) = split_command(&line) else {
            return if line.trim().is_empty() {
            } else {
                complain(&format!("unknown command {}", quote(line.trim())))
            };
        };
        let Some(search) = &self.search else {
            return self.obey(command, rest).unwrap_or_else(|error| complain(&format!("{error:#}")));
        };
        match command {
            "isready" if self.waiting.is_empty() || !search.is_stopped() => return say!("readyok"),
            "stop" | "quit" => search.stop(),
            "ponderhit" => search.ponder_hit(),
            _ => {}
        }
        // These three may also be meant for a search that is still waiting its turn.
        if !self.waiting.is_empty() || !["stop", "quit", "ponderhit"].contains(&command) {
            self.waiting.push_back(line);
        }
    }

    fn obey(&mut self, command: &str, rest: &str) -> Result<()> {
        let words: Vec<&str> = rest.split_whitespace().collect();
        match command {
            "uci" => {
                say!("id name symchess {}\nid author The symchess developers", env!("CARGO_PKG_VERSION"));
                self.options.announce();
                say!("uciok");
            }
            "isready" => {
                self.engine = Some(self.take_engine());
                say!("readyok");
            }
            "setoption" => self.set_option(rest)?,
            "ucinewgame" => self.engine.iter_mut().for_each(|engine| engine.new_game()),
            "position" => go::set_position(&mut self.game, self.options.weights.variant(), &words)?,
            "go" => self.go(&words)?,
            "d" => say!("{}\n{}", board::draw(&self.game, Style::PLAIN), self.game.position().fen()),
            _ => {}
        }
        Ok(())
    }

    fn set_option(&mut self, text: &str) -> Result<()> {
        let Some(text) = text.strip_prefix("name") else { bail!("setoption takes name NAME value VALUE") };
        let (name, value) = text.split_once(" value").unwrap_or((text, ""));
        let stale = self.options.set(&name.split_whitespace().collect::<Vec<_>>().join(" "), value.trim())?;
        self.engine.take_if(|_| stale != Stale::Nothing);
        if stale == Stale::EngineAndGame {
            self.game = Game::new(self.options.weights.variant().start());
        }
        Ok(())
    }

    fn take_engine(&mut self) -> Box<Engine> {
        let options = &self.options;
        self.engine.take().unwrap_or_else(|| {
            Box::new(Engine::new(&options.weights, options.hash_bytes(), options.threads()))
        })
    }

    fn go(&mut self, words: &[&str]) -> Result<()> {
        let mut go = Go::parse(words, self.game.position(), self.options.overhead());
        go.complaints.iter().for_each(|complaint| complain(complaint));
        if let Some(depth) = go.perft {
            let position = self.game.position();
            let parts = Perft::new().divide(position, depth.min(symchess_lab::jobs::perft::DEEPEST));
            let mut parts: Vec<_> = parts.into_iter().map(|(mv, nodes)| (position.uci(mv), nodes)).collect();
            parts.sort();
            let total = if depth == 0 { 1 } else { parts.iter().map(|part| part.1).sum() };
            terminal::perft::print(parts.iter().map(|(mv, nodes)| (mv.as_str(), *nodes)), total);
            return Ok(());
        }
        go.limits.lines = self.options.lines();
        let events = self.events.clone();
        let hand_back = move |engine| drop(events.send(Event::Moved(engine)));
        self.search = Some(SearchThread::start(self.take_engine(), self.game.clone(), go, hand_back)?);
        Ok(())
    }
}
