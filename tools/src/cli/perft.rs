//! `symchess perft`.

use anyhow::{Result, ensure};
use clap::value_parser;
use symchess_lab::Inputs;
use symchess_lab::jobs::perft::{self, Settings};

use super::args::PositionArgs;
use crate::terminal::{
    self,
    print::{note, say},
};

#[derive(clap::Args)]
#[command(mut_arg("suite", |suite| suite.conflicts_with_all(["fen", "moves"])))]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    settings: Settings,
    /// Threads that share the first moves
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024), value_name = "N")]
    threads: u16,
}

pub fn run(args: Args) -> Result<()> {
    let mut inputs = Inputs::default();
    let game = args.position.game(&mut inputs)?;
    let settings = args.settings;
    let counts = perft::run(
        game.position(),
        &settings,
        inputs,
        &terminal::context().with_threads(args.threads.into()),
    )?;

    let (totals, parts): (Vec<_>, Vec<_>) = counts.iter().partition(|count| count.first_move.is_empty());
    let mut wrong = 0;
    for count in &totals {
        if let Some(expected) = count.expected.filter(|&expected| expected != count.nodes) {
            say!(
                "line {}, depth {}: counted {}, but the file says {expected}",
                count.line,
                count.depth,
                count.nodes
            );
            wrong += 1;
        }
    }
    let nodes: u64 = totals.iter().map(|count| count.nodes).sum();
    let seconds: f64 = totals.iter().filter_map(|count| count.seconds).sum();
    note!("{seconds:.3} s, {:.1} million nodes a second", nodes as f64 / seconds.max(1e-6) / 1e6);
    if settings.suite.is_some() {
        say!("{} of {} counts are right", counts.len() - wrong, counts.len());
    }
    terminal::perft::print(parts.iter().map(|part| (part.first_move.as_str(), part.nodes)), nodes);
    ensure!(wrong == 0, "wrong counts: {wrong}");
    Ok(())
}
