//! An engine of the XBoard protocol, version 2, as a player of a match.

mod features;
mod session;

use std::fmt::Write;

use session::{Answer, Session};
use symchess_core::{Color, Game, Position};

use super::handshake::is_chess;
use super::player::{Clocks, Player, Terms};
use super::process::Failure;
use super::spec::EngineSpec;
use super::verify::{shown_by, telling_games};
use crate::context::Context;
use crate::error::{At, Result, error};
use crate::play::ending::Turn;
use crate::store::record::{SearchInfo, Termination};

pub struct XBoard<'a> {
    terms: Terms<'a>,
    context: &'a Context,
    spec: &'a EngineSpec,
    /// Dropped after any fault, and started again for the next game.
    session: Option<Session>,
}

/// `edit` gives no capture en passant, and lets every king and rook at home castle.
fn check_editable(start: &Position) -> Result<()> {
    let fen = start.fen();
    let (placement, rights) = (
        fen.split(' ').take(2).collect::<Vec<_>>().join(" "),
        Color::BOTH.map(|color| start.castling_rights(color)),
    );
    let is_implied = |(letter, has): (char, &bool)| {
        let with_right = start.variant().position(&format!("{placement} {letter}"));
        !has && with_right
            .is_ok_and(|other| Color::BOTH.iter().any(|&color| other.castling_rights(color).contains(&true)))
    };
    let lost = match "KQkq".chars().zip(rights.as_flattened()).any(is_implied) {
        true => "that a king may no longer castle",
        false if start.en_passant().is_some() => "of the capture en passant",
        false => return Ok(()),
    };
    Err(error!(
        Engine,
        "it lacks setboard, so it cannot be told {lost} in the opening \"{fen}\"; \
         take that opening out of the book, or give it as moves in PGN"
    ))
}

impl<'a> XBoard<'a> {
    pub fn new(spec: &'a EngineSpec, terms: Terms<'a>, context: &'a Context) -> Self {
        XBoard { terms, context, spec, session: None }
    }

    fn start(&self) -> Result<Session> {
        let mut session = Session::start(self.spec, self.terms, self.context)?;
        session.new_game().map(|()| session)
    }

    /// The protocol cannot list moves, so this shows only that it takes ours and answers legally,
    /// and that it can be told the `starts` of the games.
    pub fn probe(&self, starts: impl Iterator<Item = Result<Position>>) -> Result<String> {
        let (variant, mut session) = (self.terms.variant, self.start()?);
        let games = if is_chess(variant) { Vec::new() } else { telling_games(variant) };
        // `edit` can give neither rights nor clocks.
        let can_be_told = |game: &Game| game.start().fen() == variant.start().fen();
        let has_setboard = session.features.has("setboard");
        for start in starts.take_while(|_| !has_setboard) {
            check_editable(&start?)?;
        }
        for game in games.iter().filter(|game| has_setboard || can_be_told(game)) {
            match session.go(game, "st 1\nsd 2\n", self.terms.timeouts.start) {
                Answer::BreaksRules(cause) => return Err(error!(Engine, "{cause}")).at(|| shown_by(game)),
                Answer::Fails(failure, _) => return Err(failure).at(|| shown_by(game)),
                _ if session.features.get("reuse") == Some("0") => session = self.start()?,
                _ => session.new_game()?,
            }
        }
        Ok(session.features.id())
    }

    fn limits(&self, session: &Session, turn: Color, clocks: Option<&Clocks>) -> String {
        let (mut text, seconds) = (String::new(), |millis: u64| millis as f64 / 1000.0);
        if !session.knows_the_start() {
            text.extend(self.terms.nodes.map(|nodes| format!("nps {nodes}\nst 1\n")));
        }
        let Some(Clocks { control, remaining, .. }) = clocks else { return text };
        if let Some(millis) = control.move_ms {
            return text + &format!("st {}\n", seconds(millis));
        }
        if !session.knows_the_start() {
            let (moves, base) = (control.moves.unwrap_or(0), control.base_ms.div_ceil(1000));
            let _ = writeln!(
                text,
                "level {moves} {}:{:02} {}",
                base / 60,
                base % 60,
                seconds(control.increment_ms)
            );
        }
        if session.features.get("time") != Some("0") {
            let [own, other] = [turn, !turn].map(|color| remaining[color.index()].as_millis() / 10);
            let _ = writeln!(text, "time {own}\notim {other}");
        }
        text
    }
}

impl Player for XBoard<'_> {
    fn new_game(&mut self) -> Result<()> {
        let reusable = self.session.take().filter(|session| session.features.get("reuse") != Some("0"));
        self.session = reusable.and_then(|mut session| session.new_game().ok().map(|()| session));
        if self.session.is_none() {
            match self.start() {
                Ok(session) => self.session = Some(session),
                Err(_) if self.context.is_cancelled() => {}
                Err(error) => return Err(error).at(|| self.spec.label()),
            }
        }
        Ok(())
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        let Some(mut session) = self.session.take() else {
            return Ok(Turn::Forfeits(Termination::Crash, Failure::Interrupted.to_string()));
        };
        if !session.knows_the_start() && !session.features.has("setboard") {
            check_editable(game.start()).at(|| self.spec.label())?;
        }
        let turn = game.position().turn();
        let timeout = clocks.map_or(self.terms.timeouts.per_move, |clocks| clocks.allowance(turn));
        let limits = self.limits(&session, turn, clocks);
        Ok(match session.go(game, &limits, timeout) {
            Answer::Plays(mv, info) => {
                self.session = Some(session);
                let info = info.map(|(score, depth)| SearchInfo::new(turn, score, depth));
                Turn::Plays(mv, info.unwrap_or_default())
            }
            Answer::Resigns => Turn::Forfeits(Termination::Adjudication, "it resigned".into()),
            Answer::BreaksRules(cause) => Turn::Forfeits(Termination::IllegalMove, cause),
            Answer::Fails(failure, claim) => {
                let is_late = matches!(failure, Failure::Timeout(_));
                Turn::Forfeits(
                    if is_late { Termination::Time } else { Termination::Crash },
                    format!("{failure}{claim}"),
                )
            }
        })
    }
}
