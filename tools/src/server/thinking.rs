//! The engine's answers, each of which stops when its page goes away.

use std::time::Duration;

use anyhow::{Result, ensure};
use axum::routing::MethodRouter;
use serde::Deserialize;
use serde_json::{Value, json};
use symchess_core::{Game, Position, Status};
use symchess_lab::{Opponent, tables_of};
use symchess_search::{Analyst, BestLine, Finding, Limits, Weights};

use super::position::Played;
use super::reply::{Listener, stream};
use super::{App, Shared};
use crate::terminal::print::note;
use crate::view::words::{line_json, numbered};

const LONGEST_SEARCH: Duration = Duration::from_secs(30);
const MOST_LINES: usize = 5;
const REVIEW_NODES: u64 = 50_000;

#[derive(Deserialize)]
struct Question {
    #[serde(flatten)]
    played: Played,
    /// Of a reply. Without one, it is a hint.
    level: Option<usize>,
    #[serde(default)]
    lines: usize,
}

impl Question {
    fn open(&self, app: &App) -> Result<(Game, Weights)> {
        let game = self.played.game(app)?;
        let weights = app.equipment.weights(game.position().variant(), |cause| note!("warning: {cause}"));
        Ok((game, weights))
    }
}

pub fn reply() -> MethodRouter<Shared> {
    let work = |app: &App, question: Question, listener: &Listener| {
        let (game, weights) = question.open(app)?;
        ensure!(game.status() == Status::Ongoing, "the game is over");
        let seed = std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64);
        let mut opponent = Opponent::new(&weights, seed).with_signals(listener.signals.clone());
        let mv = match question.level {
            Some(level) => opponent.reply(&game, level),
            None => opponent.hint(&game),
        };
        listener.tell(json!({"uci": mv.map(|mv| game.position().uci(mv))}));
        Ok(())
    };
    stream(|app| &app.searches, work)
}

/// What the tables say, for the side to move.
fn exact(weights: &Weights, position: &Position) -> Option<Value> {
    let tables = tables_of(weights).filter(|_| !position.has_rights())?;
    let (value, moves) = (tables.probe(position).ok()?, tables.moves(position).ok()?);
    let moves = moves.iter().map(
        |&(mv, value)| json!({"uci": position.uci(mv), "san": position.san(mv), "value": value.to_string()}),
    );
    Some(
        json!({"value": value.to_string(), "inTime": value.is_in_time(position), "moves": moves.collect::<Vec<_>>()}),
    )
}

pub fn lines() -> MethodRouter<Shared> {
    let work = |app: &App, question: Question, listener: &Listener| {
        ensure!(question.lines <= MOST_LINES, "at most {MOST_LINES} lines can be shown");
        let (game, weights) = question.open(app)?;
        listener.tell(json!({"exact": exact(&weights, game.position())}));
        let mut limits = Limits::default();
        (limits.move_time, limits.lines) = (Some(LONGEST_SEARCH), question.lines);
        let tell = |lines: Vec<BestLine>| {
            let texts: Vec<String> = lines.iter().map(|line| numbered(&game, &line.san)).collect();
            listener.tell(json!({"lines": lines.iter().map(line_json).collect::<Vec<_>>(), "texts": texts}));
        };
        tell(Analyst::new(&weights, listener.signals.clone())?.lines(&game, &limits, tell));
        Ok(())
    };
    stream(|app| &app.searches, work)
}

pub fn review() -> MethodRouter<Shared> {
    let work = |app: &App, question: Question, listener: &Listener| {
        let (game, weights) = question.open(app)?;
        let tell = |Finding { ply, eval, fault, .. }| {
            let fault =
                fault.map(|(mark, better)| json!({"glyph": mark.glyph(), "better": line_json(&better)}));
            listener.tell(json!({"ply": ply, "score": eval.centipawns, "mate": eval.mate, "fault": fault}));
        };
        Analyst::new(&weights, listener.signals.clone())?.review(&game, REVIEW_NODES, tell);
        Ok(())
    };
    stream(|app| &app.searches, work)
}
