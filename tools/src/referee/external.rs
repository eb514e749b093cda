//! Any UCI engine as a player of a match.

use std::fmt::Write;

use anyhow::{Context, Result, anyhow, bail};
use symchess_core::text::{quote, suggest};
use symchess_core::{Game, Variant};
use symchess_search::Score;

use super::process::{Failure, Process};
use super::{Clocks, EngineSpec, Match, Player, verify};
use crate::games::ending::Turn;
use crate::interrupt;
use crate::output::one_line;
use crate::run::record::{Termination, Thought};

const VARIANT_OPTION: &str = "UCI_Variant";

pub struct External<'a> {
    rules: &'a Match,
    spec: &'a EngineSpec,
    /// Dropped after any fault, and started again for the next game.
    process: Option<Process>,
    /// Why it could not get ready, which costs it the coming game.
    fault: Option<String>,
}

/// What an engine says about itself.
#[derive(Default)]
struct Introduction {
    id: String,
    options: Vec<String>,
    variants: Vec<String>,
}

impl Introduction {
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
                bail!("it has no {VARIANT_OPTION} option, so it does not play {}", variant.name())
            }
            None => bail!(
                "it does not offer the variant {}; if it has another name for it, give --option {VARIANT_OPTION}=NAME",
                variant.name()
            ),
        }
    }
}

fn is_chess(variant: &Variant) -> bool {
    Variant::builtin("chess").is_ok_and(|chess| chess.same_rules(variant))
}

pub fn position_command(game: &Game) -> String {
    let start = game.start();
    // With `startpos`, an engine that had the wrong start position would not be found out.
    let mut command = format!("position fen {}", start.fen());
    for (index, &mv) in game.moves().iter().enumerate() {
        let _ = write!(command, "{} {}", if index == 0 { " moves" } else { "" }, start.uci(mv));
    }
    command
}

pub fn best_move(line: &str) -> Option<String> {
    let mut words = line.split_whitespace();
    (words.next()? == "bestmove").then(|| words.next().unwrap_or("").into())
}

/// The score and depth of an `info` line about the best move.
fn read_info(line: &str) -> Option<(i32, u32)> {
    let words: Vec<&str> =
        line.split_whitespace().take_while(|&word| word != "pv" && word != "string").collect();
    let after = |key: &str| words.get(words.iter().position(|&word| word == key)? + 1)?.parse::<i32>().ok();
    if words.first() != Some(&"info") || after("multipv").is_some_and(|place| place > 1) {
        return None;
    }
    let score = after("cp")
        .map(|cp| cp.clamp(-30_000, 30_000))
        .or(after("mate").map(|n| Score::from_mate(n).centipawns()))?;
    Some((score, after("depth").unwrap_or(1).unsigned_abs()))
}

impl<'a> External<'a> {
    pub fn new(rules: &'a Match, spec: &'a EngineSpec) -> Self {
        External { rules, spec, process: None, fault: None }
    }

    fn label(&self) -> String {
        format!("engine {:?}", self.spec.command)
    }

    /// Checks that the engine starts, has its options and plays the variant. Returns its name.
    pub fn examine(&self) -> Result<String> {
        let check = || {
            let (process, id) = self.start()?;
            if !is_chess(&self.rules.variant) {
                verify::plays(&process, &id, &self.rules.variant, self.rules.patience.start)?;
            }
            anyhow::Ok(id)
        };
        check().with_context(|| self.label())
    }

    fn start(&self) -> Result<(Process, String)> {
        let process = Process::start(&self.spec.words)
            .with_context(|| format!("cannot start {}", self.spec.words[0]))?;
        let mut told = Introduction::default();
        let hear = |line: &str| {
            told.hear(line);
            (line == "uciok").then_some(())
        };
        process.ask("uci", self.rules.patience.start, hear).context("it did not answer uci")?;
        let mut options = self.spec.options.clone();
        if !options.iter().any(|(name, _)| name.eq_ignore_ascii_case(VARIANT_OPTION)) {
            let name = told.name_for(&self.rules.variant, &self.rules.reference)?;
            options.extend(name.map(|name| (VARIANT_OPTION.into(), name)));
        }
        // The variant comes after the path that it is found on, and before the weights that must fit it.
        options.sort_by_key(|(name, _)| {
            ["variantpath", "uci_variant"].iter().take_while(|&&first| first != name.to_lowercase()).count()
        });
        for (name, value) in &options {
            let known = told.options.iter().find(|known| known.eq_ignore_ascii_case(name));
            let hint = || suggest(name, told.options.iter().map(String::as_str));
            let name = known.ok_or_else(|| anyhow!("it has no option {}{}", quote(name), hint()))?;
            process.send(&format!("setoption name {name} value {value}"));
        }
        let mut complaint = None;
        let hear = |line: &str| {
            complaint = complaint.take().or(line.strip_prefix("info string error: ").map(one_line));
            (line == "readyok").then_some(())
        };
        process.ask("isready", self.rules.patience.start, hear).context("it did not answer isready")?;
        complaint
            .map_or(Ok((process, told.id)), |complaint| Err(anyhow!("it refused an option: {complaint}")))
    }

    fn get_ready(&self, process: &Process) -> Result<(), Failure> {
        process
            .ask("ucinewgame\nisready", self.rules.patience.start, |line| (line == "readyok").then_some(()))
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
        if let Some(nodes) = self.spec.nodes.or(self.rules.nodes) {
            let _ = write!(go, " nodes {nodes}");
        }
        go
    }
}

impl Player for External<'_> {
    fn new_game(&mut self) -> Result<()> {
        self.process = self.process.take().filter(|process| self.get_ready(process).is_ok());
        self.fault = None;
        if self.process.is_none() && !interrupt::requested() {
            match self.start() {
                Ok((process, _)) => {
                    self.fault =
                        self.get_ready(&process).err().map(|failure| format!("before the game, {failure}"));
                    self.process = self.fault.is_none().then_some(process);
                }
                Err(_) if interrupt::requested() => {}
                Err(error) => return Err(error.context(self.label())),
            }
        }
        Ok(())
    }

    fn turn(&mut self, game: &Game, clocks: Option<&Clocks>) -> Result<Turn> {
        let Some(process) = self.process.take() else {
            return Ok(Turn::Forfeits(Termination::Crash, self.fault.take().unwrap_or_default()));
        };
        let (position, mut info) = (game.position(), None);
        let patience =
            clocks.map_or(self.rules.patience.per_move, |clocks| clocks.allowance(position.turn()));
        let command = format!("{}\n{}", position_command(game), self.go_command(game, clocks));
        let answer = process.ask(&command, patience, |line| {
            info = read_info(line).or(info);
            best_move(line)
        });
        Ok(match answer.map(|text| position.parse_move(&text)) {
            Ok(Ok(mv)) => {
                self.process = Some(process);
                Turn::Plays(
                    mv,
                    info.map_or(Thought::default(), |(score, depth)| {
                        Thought::new(position.turn(), score, depth)
                    }),
                )
            }
            Ok(Err(error)) => Turn::Forfeits(Termination::IllegalMove, one_line(&error.to_string())),
            Err(failure @ Failure::Timeout(_)) => Turn::Forfeits(Termination::Time, failure.to_string()),
            Err(failure) => Turn::Forfeits(Termination::Crash, failure.to_string()),
        })
    }
}
