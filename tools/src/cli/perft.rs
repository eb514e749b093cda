//! `symchess perft`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use symchess_core::text::quote;
use symchess_core::{Perft, Position, Variant};

use super::args::PositionArgs;
use crate::input;
use crate::output::{check_writable, note, progress, rounded, say, write_csv};
use crate::run::schedule::thread_pool;

const DEEPEST: u8 = 64;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Plies to count; with --suite, the deepest count to check
    #[arg(long, required_unless_present = "suite", value_parser = value_parser!(u8).range(0..=i64::from(DEEPEST)), value_name = "D")]
    depth: Option<u8>,
    /// Also print the count after each first move
    #[arg(long, conflicts_with = "suite")]
    divide: bool,
    /// Threads that share the first moves
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024), value_name = "N")]
    threads: u16,
    /// Megabytes for a table of counts
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(0..=65_536), value_name = "MB")]
    hash: u32,
    /// Check the ;D1 20 ;D2 400 counts of each position in this file
    #[arg(long, conflicts_with_all = ["fen", "moves"], value_name = "EPD")]
    suite: Option<PathBuf>,
    /// Also write the counts to this file
    #[arg(long, value_name = "CSV")]
    out: Option<PathBuf>,
}

/// A row of the CSV.
#[derive(serde::Serialize)]
struct Count {
    fen: String,
    depth: u8,
    /// With `--divide`, the first move, or empty for the total.
    first_move: String,
    nodes: u64,
    expected: Option<u64>,
    seconds: Option<f64>,
}

pub fn run(args: Args) -> Result<()> {
    let game = args.position.game()?;
    input::check_fits_in_memory(args.hash as usize)?;
    args.out.as_deref().map(check_writable).transpose()?;
    let (perft, position) = (Perft::new().hash_megabytes(args.hash as usize).parallel(), game.position());
    let counts = thread_pool(args.threads.into())?.install(|| match &args.suite {
        Some(path) => check_suite(perft, position.variant(), path, args.depth.unwrap_or(DEEPEST)),
        None => Ok(count(perft, position, args.depth.unwrap_or(0), args.divide)),
    })?;
    if let Some(path) = &args.out {
        write_csv(path, "fen depth move nodes expected seconds", &counts)?;
    }
    let wrong =
        counts.iter().filter(|count| count.expected.is_some_and(|expected| expected != count.nodes)).count();
    let seconds: f64 = counts.iter().filter_map(|count| count.seconds).sum();
    note!("{seconds:.3} s, {:.1} million nodes a second", total(&counts) as f64 / seconds.max(1e-6) / 1e6);
    if args.suite.is_some() {
        say!("{} of {} counts are right", counts.len() - wrong, counts.len());
    }
    print(&counts);
    ensure!(wrong == 0, "{wrong} counts are wrong");
    Ok(())
}

/// Counts and prints, for `go perft`.
pub fn print_divided(position: &Position, depth: u8) {
    print(&count(Perft::new(), position, depth.min(DEEPEST), true));
}

fn total(counts: &[Count]) -> u64 {
    counts.iter().filter(|count| count.first_move.is_empty()).map(|count| count.nodes).sum()
}

fn print(counts: &[Count]) {
    let divided = counts.iter().filter(|count| !count.first_move.is_empty());
    let lines: String = divided.map(|count| format!("{}: {}\n", count.first_move, count.nodes)).collect();
    say!("{lines}{}Nodes searched: {}", if lines.is_empty() { "" } else { "\n" }, total(counts));
}

/// The total comes last.
fn count(perft: Perft, position: &Position, depth: u8, divide: bool) -> Vec<Count> {
    let started = Instant::now();
    let mut parts: Vec<(String, u64)> =
        perft.divide(position, depth).into_iter().map(|(mv, nodes)| (position.uci(mv), nodes)).collect();
    let seconds = rounded(started.elapsed().as_secs_f64());
    let nodes = if depth == 0 { 1 } else { parts.iter().map(|part| part.1).sum() };
    parts.retain(|_| divide);
    parts.sort();
    let row = |(first_move, nodes), seconds| Count {
        fen: position.fen(),
        depth,
        first_move,
        nodes,
        expected: None,
        seconds,
    };
    parts.into_iter().map(|part| row(part, None)).chain([row((String::new(), nodes), seconds)]).collect()
}

fn check_suite(perft: Perft, variant: &Variant, path: &Path, deepest: u8) -> Result<Vec<Count>> {
    let mut cases = Vec::new();
    input::for_each_epd(variant, path, |line, epd| {
        let depth_of = |opcode: &str| opcode.strip_prefix(['D', 'd'])?.parse::<u8>().ok();
        let stated: Vec<_> =
            epd.operations.iter().filter_map(|(opcode, nodes)| Some((depth_of(opcode)?, nodes))).collect();
        ensure!(!stated.is_empty(), "there is no count, such as ;D1 20");
        for (depth, nodes) in stated.into_iter().filter(|&(depth, _)| depth <= deepest) {
            let expected: u64 =
                nodes.parse().ok().with_context(|| format!("D{depth} is {}, not a count", quote(nodes)))?;
            cases.push((line, epd.position.fen(), depth, expected));
        }
        Ok(())
    })?;
    ensure!(!cases.is_empty(), "{} has no count as shallow as depth {deepest}", path.display());
    let (bar, mut counts) = (progress("counting", 0, cases.len() as u64), Vec::new());
    for (line, fen, depth, expected) in bar.wrap_iter(cases.into_iter()) {
        for found in count(perft, &variant.position(&fen)?, depth, false) {
            if found.nodes != expected {
                bar.suspend(|| {
                    say!("line {line}, depth {depth}: counted {}, but the file says {expected}", found.nodes)
                });
            }
            counts.push(Count { expected: Some(expected), ..found });
        }
    }
    Ok(counts)
}
