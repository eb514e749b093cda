//! Any UCI engine as a player of a match.

use std::fmt::Write;

use symchess_core::text::{quote, suggest};
use symchess_core::{Game, Variant};

use super::player::{Clocks, Player};
use super::process::{Failure, Process};
use super::protocol::{best_move, position_command, read_info};
use super::spec::EngineSpec;
use super::verify;
use crate::context::Context;
use crate::error::{At, Result, bail, error};
use crate::files::cells::one_line;
use crate::play::ending::Turn;
use crate::settings::Timeouts;
use crate::store::record::{SearchInfo, Termination};

const VARIANT_OPTION: &str = "UCI_Variant";

/// What an engine is to play, and how.
pub struct Terms<'a> {
    pub variant: &'a Variant,
    /// The variant as the user wrote it, which is how another symchess must be told.
    pub reference: &'a str,
    pub nodes: Option<u64>,
    pub timeouts: Timeouts,
}

pub struct External<'a> {
    terms: Terms<'a>,
    context: &'a Context,
    spec: &'a EngineSpec,
    /// Dropped after any fault, and started again for the next game.
    process: Option<Process>,
    /// Why it could not get ready, which costs it the coming game.
    fault: Option<String>,
}

/// What an engine says about itself.
#[derive(Default)]
struct Handshake {
    id: String,
    options: Vec<String>,
    variants: Vec<String>,
}

impl Handshake {
    fn hear(&mut self, line: &str) {
        if let Some(id) = line.strip_prefix("id name ") {
            self.id = one_line(id);
        } else if let Some((name, rest)) =
            line.strip_prefix("option name ").and_then(|text| text.split_once(" type "))
        {
            self.options.push(name.trim().into());
            if name.trim().eq_ignore_ascii_case(VARIANT_OPTION) {
                self.variants = rest.split(" var ").skip(1).map(|name| name.trim().into()).collect();
            }
        }
    }

    /// The engine's own name for `variant`, or none where that is the chess that it plays anyway.
    fn name_for(&self, variant: &Variant, reference: &str) -> Result<Option<String>> {
        if is_chess(variant) {
            return Ok(None);
        }
        if self.id.starts_with("symchess") {
            return Ok(Some(reference.into()));
        }
        let plain =
            |name: &str| name.to_lowercase().replace(['-', '_', ' '], "").replace("castling", "castle");
        match self.variants.iter().find(|name| plain(name) == plain(variant.name())) {
            Some(name) => Ok(Some(name.clone())),
            None if self.variants.is_empty() => {
                bail!(Engine, "it has no {VARIANT_OPTION} option, so it does not play {}", variant.name())
            }
            None => bail!(
                Engine,
                "it does not offer the variant {}; if it has another name for it, give --option {VARIANT_OPTION}=NAME",
                variant.name()
            ),
        }
    }
}

fn is_chess(variant: &Variant) -> bool {
    Variant::builtin("chess").is_ok_and(|chess| chess.same_rules(variant))
}

impl<'a> External<'a> {
    pub fn new(spec: &'a EngineSpec, terms: Terms<'a>, context: &'a Context) -> Self {
        External { terms, context, spec, process: None, fault: None }
    }

    fn label(&self) -> String {
        format!("engine {:?}", self.spec.command)
    }

    /// Checks that the engine starts, has its options and plays the variant. Returns its name.
    pub fn probe(&self) -> Result<String> {
        let check = || {
            let (process, id) = self.start()?;
            if !is_chess(self.terms.variant) {
                verify::plays(&process, &id, self.terms.variant, self.terms.timeouts.start)?;
            }
            Result::<_>::Ok(id)
        };
        check().at(|| self.label())
    }

    fn start(&self) -> Result<(Process, String)> {
        let process = Process::start(&self.spec.words, self.context)
            .at(|| format!("cannot start {}", self.spec.words[0]))?;
        let mut told = Handshake::default();
        let hear = |line: &str| {
            told.hear(line);
            (line == "uciok").then_some(())
        };
        process.ask("uci", self.terms.timeouts.start, hear).at(|| "it did not answer uci")?;
        let mut options = self.spec.options.clone();
        if !options.iter().any(|(name, _)| name.eq_ignore_ascii_case(VARIANT_OPTION)) {
            let name = told.name_for(self.terms.variant, self.terms.reference)?;
            options.extend(name.map(|name| (VARIANT_OPTION.into(), name)));
        }
        // The variant comes after the path that it is found on, and before the weights that must fit it.
        options.sort_by_key(|(name, _)| {
            ["variantpath", "uci_variant"].iter().take_while(|&&first| first != name.to_lowercase()).count()
        });
        for (name, value) in &options {
            let known = told.options.iter().find(|known| known.eq_ignore_ascii_case(name));
            let hint = || suggest(name, told.options.iter().map(String::as_str));
            let name = known.ok_or_else(|| error!(Engine, "it has no option {}{}", quote(name), hint()))?;
            process.send(&format!("setoption name {name} value {value}"));
        }
        let mut complaint = None;
        let hear = |line: &str| {
            complaint = complaint.take().or(line.strip_prefix("info string error: ").map(one_line));
            (line == "readyok").then_some(())
        };
        process.ask("isready", self.terms.timeouts.start, hear).at(|| "it did not answer isready")?;
        complaint.map_or(Ok((process, told.id)), |complaint| {
            Err(error!(Engine, "it refused an option: {complaint}"))
        })
    }

    fn get_ready(&self, process: &Process) -> Result<(), Failure> {
        process
            .ask("ucinewgame\nisready", self.terms.timeouts.start, |line| (line == "readyok").then_some(()))
    }

    fn go_command(&self, game: &Game, clocks: Option<&Clocks>) -> String {
        let mut go = String::from("go");
        if let Some(clocks) = clocks {
            let ([white, black], increment) =
                (clocks.remaining.map(|time| time.as_millis().max(1)), clocks.control.increment_ms);
            let _ = write!(go, " wtime {white} btime {black} winc {increment} binc {increment}");
            if let Some(moves) = clocks.moves_to_go(game.position().turn()) {
                let _ = write!(go, " movestogo {moves}");
            }
        }
        if let Some(nodes) = self.terms.nodes {
            let _ = write!(go, " nodes {nodes}");
        }
        go
    }
}

impl Player for External<'_> {
    fn new_game(&mut self) -> Result<()> {
        self.process = self.process.take().filter(|process| self.get_ready(process).is_ok());
        self.fault = None;
        if self.process.is_none() && !self.context.is_cancelled() {
            match self.start() {
                Ok((process, _)) => {
                    self.fault =
                        self.get_ready(&process).err().map(|failure| format!("before the game, {failure}"));
                    self.process = self.fault.is_none().then_some(process);
                }
                Err(_) if self.context.is_cancelled() => {}
                Err(error) => return Err(error).at(|| self.label()),
            }
        }
        Ok(())
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        let Some(process) = self.process.take() else {
            return Ok(Turn::Forfeits(Termination::Crash, self.fault.take().unwrap_or_default()));
        };
        let (position, mut info) = (game.position(), None);
        let timeout = clocks.map_or(self.terms.timeouts.per_move, |clocks| clocks.allowance(position.turn()));
        let command = format!("{}\n{}", position_command(game), self.go_command(game, clocks));
        let answer = process.ask(&command, timeout, |line| {
            info = read_info(line).or(info);
            best_move(line)
        });
        Ok(match answer.map(|text| position.parse_move(&text)) {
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
