//! `symchess analyse`.

use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde_json::json;
use symchess_api::thinking::BestLine;
use symchess_api::words::{counted, numbered, outcome};
use symchess_lab::jobs::analyse::{self, Settings};
use symchess_lab::jobs::learning::{describe, weights_to_play};
use symchess_lab::{Inputs, with_tables};
use symchess_search::{Analyst, Limits};

use super::args::{Job, PositionArgs, VariantArg};
use crate::terminal::print::{harmless, note, raw, say};

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.conflicts_with_all(["fen", "moves", "lines", "json"])))]
pub struct Args {
    #[command(flatten)]
    job: Job<Settings>,
    /// The position to start from
    #[arg(long)]
    fen: Option<String>,
    /// Moves to play first, in SAN or coordinates
    #[arg(long, allow_hyphen_values = true)]
    moves: Option<String>,
    /// How many of the best lines to print
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=500), value_name = "K")]
    lines: u16,
    /// Print the lines as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    if args.job.settings.file.is_some() { games(args.job) } else { position(args) }
}

fn games(Job { settings, threads }: Job<Settings>) -> Result<()> {
    let done = analyse::run(&settings, &threads.context(), |game| raw(&harmless(game)))?;
    if let Some(out) = &settings.out {
        note!("{} has {}.", out.display(), counted(done.games, "game"));
    }
    ensure!(done.left_out == 0, "{} of {} games are left out", done.left_out, done.games + done.left_out);
    Ok(())
}

fn position(args: Args) -> Result<()> {
    let (mut inputs, settings) = (Inputs::default(), args.job.settings);
    let variant = settings.variant.map_or("russian".into(), |spec| spec.to_string());
    let game = PositionArgs { variant: VariantArg { variant }, fen: args.fen, moves: args.moves }
        .game(&mut inputs)?;
    let weights = weights_to_play(
        game.position().variant(),
        &settings.weights,
        &mut inputs,
        &crate::terminal::context(),
    )?;
    note!("{}", describe(&weights));
    let weights = with_tables(weights, settings.tables.as_deref())?;
    let mut limits = Limits::nodes(settings.nodes.unwrap_or(1_000_000));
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
