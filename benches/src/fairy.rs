//! Fairy-Stockfish, driven over UCI through the same work.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use symchess_core::Variant;

use crate::workloads::{MODERN_POSITIONS, SEARCH_NODES, SELF_PLAY_NODES, Work, play_openings, timed};

pub struct Fairy {
    child: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    variant: Variant,
}

/// The word after the last `key` in `text`.
fn word_after<'a>(text: &'a str, key: &str) -> Result<&'a str> {
    text.rsplit_once(key)
        .and_then(|(_, rest)| rest.split_whitespace().next())
        .with_context(|| format!("no {key} in {text}"))
}

impl Fairy {
    pub fn start(program: &Path, variant: &str) -> Result<Fairy> {
        let child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot start {}", program.display()))?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (output, rules) = (BufReader::new(output).lines(), Variant::builtin(variant)?);
        let mut fairy = Fairy { child, input, output, variant: rules };
        fairy.ask(
            &format!("uci\nsetoption name UCI_Variant value {variant}\nposition startpos\nisready"),
            "readyok",
        )?;
        Ok(fairy)
    }

    /// Our built-in variants that it has under the same name.
    pub fn shared_variants(program: &Path) -> Result<Vec<&'static str>> {
        let heard = Fairy::start(program, "chess")?.ask("uci", "uciok")?;
        let option = heard.lines().find(|line| line.contains("UCI_Variant")).context("it has no variants")?;
        Ok(Variant::builtin_names()
            .filter(|&name| option.split(" var ").any(|theirs| theirs == name))
            .collect())
    }

    /// Everything up to and including the line that starts with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> Result<String> {
        self.input.write_all(format!("{commands}\n").as_bytes())?;
        let mut heard = String::new();
        loop {
            let line = self.output.next().context("Fairy-Stockfish exited")??;
            heard.extend([&line, "\n"]);
            if line.starts_with(last) {
                return Ok(heard);
            }
        }
    }

    pub fn perft(&mut self, depth: u8) -> Result<Work> {
        timed(|| {
            Ok(word_after(&self.ask(&format!("go perft {depth}"), "Nodes searched")?, "searched:")?
                .parse()?)
        })
    }

    pub fn search(&mut self) -> Result<Work> {
        let nodes = |fen: &&str| {
            let heard = self.ask(&format!("position fen {fen}\ngo nodes {SEARCH_NODES}"), "bestmove")?;
            Ok(word_after(&heard, " nodes ")?.parse::<u64>()?)
        };
        timed(|| MODERN_POSITIONS.iter().map(nodes).sum())
    }

    pub fn self_play(&mut self) -> Result<Work> {
        play_openings(&self.variant.clone(), |game| {
            let moves: Vec<String> = game.moves().iter().map(|&mv| game.start().uci(mv)).collect();
            let heard = self.ask(
                &format!("position startpos moves {}\ngo nodes {SELF_PLAY_NODES}", moves.join(" ")),
                "bestmove",
            )?;
            Ok(word_after(&heard, "bestmove")?.into())
        })
    }
}

impl Drop for Fairy {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
