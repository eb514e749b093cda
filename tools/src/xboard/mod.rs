//! The engine behind the XBoard protocol, version 2.

mod commands;
mod setup;
mod thinker;
mod time;

use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread;

use anyhow::Result;
use symchess_api::words::outcome;
use symchess_core::{Color, Game, Move, Variant, xboard};
use symchess_lab::jobs::learning::describe;
use symchess_search::{Engine, Limits};
use thinker::Thinker;
use time::Timing;

use crate::equipment::Equipment;
use crate::terminal::print::say;

const LONGEST_LINE: u64 = 1 << 16;
const HINT_NODES: u64 = 200_000;
/// These end a search for a move, which is then not played.
const INTERRUPTIONS: [&str; 7] = ["force", "new", "result", "quit", "analyze", "setboard", "variant"];
/// These leave any search running.
const ASIDES: [&str; 14] = [
    "post", "nopost", "lift", "put", "hover", "draw", "easy", "hard", ".", "time", "otim", "computer",
    "name", "",
];

enum Event {
    Line(String),
    EndOfInput,
    /// The search with this number is over.
    Searched(u64),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Force,
    Plays(Color),
    Analyses,
}

struct Session {
    equipment: Equipment,
    variant: Variant,
    /// None after a position was refused.
    game: Option<Game>,
    mode: Mode,
    timing: Timing,
    megabytes: usize,
    cores: usize,
    lines: usize,
    posts: Arc<AtomicBool>,
    /// Made when first needed, and away while a search has it.
    engine: Option<Box<Engine>>,
    thinker: Option<Thinker>,
    searches: u64,
    /// Commands that must wait for the engine's move.
    waiting: VecDeque<String>,
    events: Sender<Event>,
}

/// Whether the first word of standard input is `xboard`. It stays to be read.
pub fn is_asked_for() -> bool {
    let mut input = io::stdin().lock();
    while let Ok(bytes) = input.fill_buf() {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
        if bytes.is_empty() || !text.is_empty() {
            return text.get(..6).is_some_and(|word| word.eq_ignore_ascii_case(b"xboard"));
        }
        let blank = bytes.len();
        input.consume(blank);
    }
    false
}

fn read_lines(events: &Sender<Event>) {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    while let Ok(length @ 1..) = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
        if length as u64 == LONGEST_LINE {
            say!("Error (the line is longer than 64 KiB): ignored");
            let _ = input.skip_until(b'\n');
        } else {
            let _ = events
                .send(Event::Line(String::from_utf8_lossy(&line).replace('\u{feff}', "").trim().into()));
        }
        line.clear();
    }
    let _ = events.send(Event::EndOfInput);
}

fn split(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim()))
}

/// Speaks the protocol on standard input and output until `quit` or the end of input.
pub fn serve(equipment: Equipment) -> Result<()> {
    let (events, inbox) = mpsc::channel();
    let variant = equipment.variant().clone();
    let mut session = Session {
        equipment,
        game: Some(Game::new(variant.start())),
        variant,
        mode: Mode::Plays(Color::Black),
        timing: Timing::default(),
        megabytes: 16,
        cores: 1,
        lines: 1,
        posts: Arc::default(),
        engine: None,
        thinker: None,
        searches: 0,
        waiting: VecDeque::new(),
        events: events.clone(),
    };
    thread::Builder::new().spawn(move || read_lines(&events))?;
    let mut input_ended = false;
    for event in inbox {
        match event {
            Event::Line(line) if line == "quit" => break,
            Event::Line(line) => session.receive(line),
            Event::EndOfInput => input_ended = true,
            Event::Searched(number) if number == session.searches && session.is_choosing() => {
                session.move_now()
            }
            Event::Searched(_) => {}
        }
        // A script's last move may still be found.
        if input_ended && !session.is_choosing() {
            break;
        }
    }
    Ok(())
}

impl Session {
    fn is_choosing(&self) -> bool {
        self.thinker.is_some() && self.mode != Mode::Analyses
    }

    fn receive(&mut self, line: String) {
        let (command, rest) = split(&line);
        let is_aside = ASIDES.contains(&command) || (command == "ping" && !self.is_choosing());
        if self.is_choosing() && !(is_aside && self.waiting.is_empty()) {
            if command == "?" {
                return self.move_now();
            }
            if !INTERRUPTIONS.contains(&command) {
                return self.waiting.push_back(line);
            }
            self.stop();
            self.mode = Mode::Force;
            self.resume();
            return self.receive(line);
        }
        if !is_aside {
            self.stop();
        }
        let (before, was_analysing) =
            (self.game.as_ref().map(|game| game.moves().len()), self.mode == Mode::Analyses);
        if let Err(error) = self.obey(command, rest) {
            say!("Error ({}): {line}", format!("{error:#}").replace('\n', " "));
        }
        // `new` and `setboard` may leave it the engine's turn, but only a move or `go` sets it thinking.
        let is_prompted =
            command == "go" || self.game.as_ref().map(|game| game.moves().len()) > before.or(Some(0));
        if was_analysing && command != "exit" && command != "force" {
            self.mode = Mode::Analyses;
        }
        if !is_aside && (is_prompted || self.mode == Mode::Analyses) {
            self.think().unwrap_or_else(|error| say!("tellusererror {error:#}"));
        }
    }

    fn resume(&mut self) {
        std::mem::take(&mut self.waiting).into_iter().for_each(|line| self.receive(line));
    }

    fn stop(&mut self) -> Option<Move> {
        let (engine, best) = self.thinker.take()?.finish()?;
        self.engine = Some(engine);
        best
    }

    fn take_engine(&mut self) -> Result<Box<Engine>> {
        if let Some(engine) = self.engine.take() {
            return Ok(engine);
        }
        let weights = self.equipment.weights(&self.variant, |cause| say!("# no tables are used: {cause}"));
        say!("# {}", describe(&weights));
        Ok(Box::new(Engine::try_new(&weights, self.megabytes << 20, self.cores)?))
    }

    /// Says so if the game is over.
    fn announces_end(&self) -> bool {
        let ended = self.game.as_ref().and_then(|game| Some((game.result(), outcome(game)?)));
        ended.inspect(|(result, words)| say!("{result} {{{words}}}")).is_some()
    }

    fn think(&mut self) -> Result<()> {
        let Some(game) = self.game.clone() else { return Ok(()) };
        let limits = match self.mode {
            Mode::Analyses => {
                let mut limits = Limits::default();
                limits.lines = self.lines;
                self.posts.store(true, Relaxed);
                limits
            }
            Mode::Plays(color) if !self.announces_end() && color == game.position().turn() => {
                self.timing.limits(game.moves().len())
            }
            _ => return Ok(()),
        };
        self.searches += 1;
        let (events, number) = (self.events.clone(), self.searches);
        let done = move || drop(events.send(Event::Searched(number)));
        self.thinker = Some(Thinker::start(self.take_engine()?, game, limits, self.posts.clone(), done)?);
        Ok(())
    }

    fn move_now(&mut self) {
        if let Some((mv, game)) = self.stop().zip(self.game.as_mut()) {
            let text = xboard::write_move(game.position(), mv);
            if game.play(mv).is_ok() {
                say!("move {text}");
                self.announces_end();
            }
        }
        self.resume();
    }

    fn hint(&mut self) -> Result<()> {
        let Some(game) = self.game.clone() else { return Ok(()) };
        let mut engine = self.take_engine()?;
        if let Some(mv) = engine.search(&game, &Limits::nodes(HINT_NODES)).best_move() {
            say!("Hint: {}", xboard::write_move(game.position(), mv));
        }
        self.engine = Some(engine);
        Ok(())
    }
}
