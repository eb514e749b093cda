//! Any UCI, USI or UCCI engine as a player of a match.

use std::fmt::Write;

use symchess_core::{Color, Dialect, Game};

use super::handshake::{Handshake, VARIANT_OPTION, is_chess};
use super::player::{Clocks, Player, Terms};
use super::process::{Failure, Process};
use super::protocol::{best_move, info_in, position_in};
use super::spec::{EngineSpec, Protocol};
use super::verify;
use crate::context::Context;
use crate::error::{At, Result, ensure, error};
use crate::files::cells::one_line;
use crate::play::ending::Turn;
use crate::store::record::{SearchInfo, Termination};

/// Engines of shogi think until the last moment that they are told of, so this many milliseconds are kept back.
const USI_RESERVE: u128 = 1000;

/// The clocks in USI, where the side that moves first is Black. Older engines exit on `binc`, but all know byoyomi.
fn usi_clocks(times: [u128; 2], turn: Color, increment: u128) -> String {
    let usable = times.map(|time| time - USI_RESERVE.min(time / 2));
    let [first, second] = usable.map(|time| time.saturating_sub(increment));
    format!("btime {first} wtime {second} byoyomi {}", increment.min(usable[turn.index()]))
}

pub struct Uci<'a> {
    terms: Terms<'a>,
    context: &'a Context,
    spec: &'a EngineSpec,
    /// Dropped after any fault, and started again for the next game.
    process: Option<Process>,
    /// Why it could not get ready, which costs it the coming game.
    fault: Option<String>,
    counts_seconds: bool,
}

impl<'a> Uci<'a> {
    pub fn new(spec: &'a EngineSpec, terms: Terms<'a>, context: &'a Context) -> Self {
        Uci { terms, context, spec, process: None, fault: None, counts_seconds: false }
    }

    /// Checks that the engine starts, has its options and plays the variant. Returns its name.
    pub fn probe(&self, dialect: Dialect) -> Result<String> {
        let (process, Handshake { id, .. }) = self.start(dialect)?;
        let (variant, timeout) = (self.terms.variant, self.terms.timeouts.start);
        match dialect {
            Dialect::Uci if is_chess(variant) => {}
            Dialect::Uci => verify::plays(&process, &id, variant, timeout)?,
            _ => verify::answers(&process, dialect, variant, timeout)?,
        }
        Ok(id)
    }

    fn dialect(&self) -> Dialect {
        if let Some(&Protocol::Uci(dialect)) = self.spec.protocol.get() { dialect } else { Dialect::Uci }
    }

    fn greet(&self, process: &Process, dialect: Dialect) -> Result<Handshake> {
        let (mut told, greeting) = (Handshake::new(dialect), dialect.greeting());
        let hear = |line: &str| {
            told.hear(line);
            // This is how an engine of another protocol refuses a command.
            let is_error = ["Error", "Illegal"].iter().any(|word| line.starts_with(word));
            let refuses = is_error && line.ends_with(greeting);
            (line.strip_suffix("ok") == Some(greeting) || refuses).then_some(refuses)
        };
        let refuses = process
            .ask(greeting, self.terms.timeouts.start, hear)
            .at(|| format!("it did not answer {greeting}"))?;
        ensure!(!refuses, Engine, "it does not know the command {greeting}");
        self.spec.protocol.get_or_init(|| Protocol::Uci(dialect));
        Ok(told)
    }

    fn start(&self, dialect: Dialect) -> Result<(Process, Handshake)> {
        let process = self.spec.start(self.context)?;
        let mut told = self.greet(&process, dialect)?;
        let (options, first) = (&self.spec.options, ["VariantPath", VARIANT_OPTION]);
        let given = |name: &str| {
            options
                .iter()
                .rev()
                .find(|option| option.0.eq_ignore_ascii_case(name))
                .map(|option| option.1.clone())
        };
        // The variant comes after the path that it is found on, and before the weights that must fit it.
        for (name, path) in options.iter().filter(|option| option.0.eq_ignore_ascii_case(first[0])) {
            process.send(&told.set(name, path)?);
            self.confirm(&process)?;
            // Only now does it list the variants that are there.
            told = self.greet(&process, dialect)?;
        }
        let variant = match given(VARIANT_OPTION) {
            None => told.name_for(self.terms.variant, self.terms.reference)?,
            name => name,
        };
        let rest =
            options.iter().filter(|option| !first.iter().any(|name| option.0.eq_ignore_ascii_case(name)));
        let settings = (variant.iter().map(|name| (VARIANT_OPTION, name.as_str())))
            .chain(told.switches(self.terms.variant).filter(|(name, _)| given(name).is_none()))
            .chain(rest.map(|(name, value)| (name.as_str(), value.as_str())));
        for (name, value) in settings {
            process.send(&told.set(name, value)?);
        }
        self.confirm(&process)?;
        Ok((process, told))
    }

    /// Waits until the options so far are set.
    fn confirm(&self, process: &Process) -> Result<()> {
        let mut complaint = None;
        let hear = |line: &str| {
            complaint = complaint.take().or(line.strip_prefix("info string error: ").map(one_line));
            (line == "readyok").then_some(())
        };
        process.ask("isready", self.terms.timeouts.start, hear).at(|| "it did not answer isready")?;
        complaint.map_or(Ok(()), |complaint| Err(error!(Engine, "it refused an option: {complaint}")))
    }

    fn get_ready(&self, process: &Process) -> Result<(), Failure> {
        let command = match self.dialect() {
            Dialect::Uci => "ucinewgame\nisready",
            Dialect::Usi => "isready\nusinewgame",
            Dialect::Ucci => "setoption newgame\nisready",
        };
        process.ask(command, self.terms.timeouts.start, |line| (line == "readyok").then_some(()))
    }

    fn go_command(&self, game: &Game, clocks: Option<&Clocks>) -> String {
        let (mut go, dialect, turn) = (String::from("go"), self.dialect(), game.position().turn());
        let unit = if self.counts_seconds { 1000 } else { 1 };
        if let Some(millis) = clocks.and_then(|clocks| clocks.control.move_ms) {
            let _ = match dialect {
                Dialect::Uci => write!(go, " movetime {millis}"),
                Dialect::Usi => write!(go, " btime 0 wtime 0 byoyomi {millis}"),
                Dialect::Ucci => write!(go, " time {} movestogo 1", u128::from(millis) / unit),
            };
        } else if let Some(clocks) = clocks {
            let (times, increment) = (
                clocks.remaining.map(|time| time.as_millis().max(1) / unit),
                u128::from(clocks.control.increment_ms) / unit,
            );
            let ([white, black], own, other) = (times, times[turn.index()], times[(!turn).index()]);
            let _ = match dialect {
                Dialect::Uci => write!(go, " wtime {white} btime {black} winc {increment} binc {increment}"),
                Dialect::Usi => write!(go, " {}", usi_clocks(times, turn, increment)),
                Dialect::Ucci => {
                    write!(go, " time {own} increment {increment} opptime {other} oppincrement {increment}")
                }
            };
            if let Some(moves) = clocks.moves_to_go(turn).filter(|_| dialect != Dialect::Usi) {
                let _ = write!(go, " movestogo {moves}");
            }
        }
        if let Some(nodes) = self.terms.nodes {
            let _ = write!(go, " nodes {nodes}");
        }
        go
    }
}

impl Player for Uci<'_> {
    fn new_game(&mut self) -> Result<()> {
        self.process = self.process.take().filter(|process| self.get_ready(process).is_ok());
        self.fault = None;
        if self.process.is_none() && !self.context.is_cancelled() {
            match self.start(self.dialect()) {
                Ok((process, told)) => {
                    self.counts_seconds = told.counts_seconds();
                    self.fault =
                        self.get_ready(&process).err().map(|failure| format!("before the game, {failure}"));
                    self.process = self.fault.is_none().then_some(process);
                }
                Err(_) if self.context.is_cancelled() => {}
                Err(error) => return Err(error).at(|| self.spec.label()),
            }
        }
        Ok(())
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        let Some(process) = self.process.take() else {
            return Ok(Turn::Forfeits(Termination::Crash, self.fault.take().unwrap_or_default()));
        };
        let (position, dialect, mut info) = (game.position(), self.dialect(), None);
        let timeout = clocks.map_or(self.terms.timeouts.per_move, |clocks| clocks.allowance(position.turn()));
        let command = format!("{}\n{}", position_in(dialect, game), self.go_command(game, clocks));
        let answer = process.ask(&command, timeout, |line| {
            info = info_in(dialect, line).or(info);
            best_move(line)
        });
        if dialect == Dialect::Usi && answer.as_deref().is_ok_and(|text| text == "resign") {
            self.process = Some(process);
            return Ok(Turn::Forfeits(Termination::Adjudication, "it resigned".into()));
        }
        Ok(match answer.map(|text| dialect.read_move(position, &text)) {
            Ok(Ok(mv)) => {
                self.process = Some(process);
                Turn::Plays(
                    mv,
                    info.map_or(SearchInfo::default(), |(score, depth)| {
                        SearchInfo::new(position.turn(), score, depth)
                    }),
                )
            }
            Ok(Err(error)) => Turn::Forfeits(Termination::IllegalMove, one_line(&error.to_string())),
            Err(failure @ Failure::Timeout(_)) => Turn::Forfeits(Termination::Time, failure.to_string()),
            Err(failure) => Turn::Forfeits(Termination::Crash, failure.to_string()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_usi_engine_is_never_told_of_all_its_time() {
        assert_eq!(usi_clocks([20_000, 9000], Color::White, 500), "btime 18500 wtime 7500 byoyomi 500");
        assert_eq!(usi_clocks([20_000, 600], Color::Black, 500), "btime 18500 wtime 0 byoyomi 300");
    }
}
