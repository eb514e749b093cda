//! `symchess analyse`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde_json::json;
use symchess_api::thinking::BestLine;
use symchess_api::words::{numbered, outcome};
use symchess_lab::jobs::analyse::{self, Settings};
use symchess_lab::{Inputs, with_tables};
use symchess_search::{Analyst, Limits};

use super::args::{PositionArgs, TablesArg, ThreadsArg, VariantArg, WeightsArg};
use crate::terminal::print::{harmless, note, raw, say};

#[derive(clap::Args)]
pub struct Args {
    /// Games to write back with scores, marked mistakes and better lines
    #[arg(value_name = "FILE.pgn", conflicts_with_all = ["fen", "moves", "lines", "json"])]
    file: Option<PathBuf>,
    /// A built-in name, a TOML file or FILE.ini:NAME, with any +key=value switches [default: russian, or what a game's tag says]
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// The encoding of the PGN, such as windows-1252 [default: UTF-8, or what a BOM says]
    #[arg(long, requires = "file", value_name = "NAME")]
    encoding: Option<String>,
    /// The position to start from
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or coordinates
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// Nodes for a position [default: 1000000, or 100000 for each of a game]
    #[arg(long, value_parser = value_parser!(u64).range(1..=1 << 50), value_name = "N")]
    nodes: Option<u64>,
    /// How many of the best lines to print
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=500), value_name = "K")]
    lines: u16,
    /// Print the lines as JSON
    #[arg(long)]
    json: bool,
    /// A file for the games [default: standard output]
    #[arg(long, requires = "file", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    weights: WeightsArg,
    #[command(flatten)]
    tables: TablesArg,
    #[command(flatten)]
    threads: ThreadsArg,
}

pub fn run(mut args: Args) -> Result<()> {
    match args.file.take() {
        Some(file) => games(file, args),
        None => position(args),
    }
}

fn games(file: PathBuf, args: Args) -> Result<()> {
    let mut settings = Settings::new(file);
    settings.variant = args.variant;
    settings.encoding = args.encoding;
    settings.weights = args.weights.weights;
    settings.tables = args.tables.tables;
    settings.nodes = args.nodes.unwrap_or(settings.nodes);
    settings.out = args.out;
    let done = analyse::run(&settings, &args.threads.context(), |game| raw(&harmless(game)))?;
    if let Some(out) = &settings.out {
        note!("{} has {} game{}.", out.display(), done.games, if done.games == 1 { "" } else { "s" });
    }
    ensure!(done.left_out == 0, "{} of {} games are left out", done.left_out, done.games + done.left_out);
    Ok(())
}

fn position(args: Args) -> Result<()> {
    let (mut inputs, variant) = (Inputs::default(), args.variant.unwrap_or("russian".into()));
    let game = PositionArgs { variant: VariantArg { variant }, fen: args.fen, moves: args.moves }
        .game(&mut inputs)?;
    let weights = inputs.weights(game.position().variant(), &args.weights.weights)?;
    let weights = with_tables(weights, args.tables.tables.as_deref())?;
    let mut limits = Limits::nodes(args.nodes.unwrap_or(1_000_000));
    limits.lines = args.lines.into();
    let lines = Analyst::new(&weights, Arc::default())?.lines(&game, &limits, drop);
    if args.json {
        let lines: Vec<_> = lines.iter().cloned().map(BestLine::from).collect();
        say!("{}", json!({"fen": game.position().fen(), "lines": lines}));
    } else if let Some(outcome) = outcome(&game) {
        say!("The game is over: {outcome}, {}.", game.result());
    } else {
        for line in &lines {
            say!("{:>7}  depth {:<2}  {}", line.eval.to_string(), line.depth, numbered(&game, &line.san));
        }
    }
    Ok(())
}
