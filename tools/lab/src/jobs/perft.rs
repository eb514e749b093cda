//! Counting move paths, to check or time the move generator.

use std::path::{Path, PathBuf};
use std::time::Instant;

use symchess_core::text::quote;
use symchess_core::{Perft, Position, Variant};

use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::files::cells::to_csv;
use crate::files::guard::Inputs;
use crate::files::input;
use crate::files::output::Output;
use crate::settings::limits::{check_hash_fits, within};
use crate::stats::rounded;

pub const DEEPEST: u8 = 64;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// Plies to count; with --suite, the deepest count to check
    #[arg(long, required_unless_present = "suite", value_name = "D")]
    pub depth: Option<u8>,
    /// Also print the count after each first move
    #[arg(long, conflicts_with = "suite")]
    pub divide: bool,
    /// Megabytes for a table of counts
    #[arg(long, default_value_t = 0, value_name = "MB")]
    pub hash: u32,
    /// Check the ;D1 20 ;D2 400 counts of each position in this file
    #[arg(long, value_name = "EPD")]
    pub suite: Option<PathBuf>,
    /// Also write the counts to this file
    #[arg(long, value_name = "CSV")]
    pub out: Option<PathBuf>,
}

#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Count {
    pub fen: String,
    pub depth: u8,
    /// Empty for the total of all first moves.
    pub first_move: String,
    pub nodes: u64,
    pub expected: Option<u64>,
    pub seconds: Option<f64>,
    /// The line of the suite that gave it.
    #[serde(skip)]
    pub line: usize,
}

/// A position's total comes after its parts. `inputs` holds whatever gave the position.
pub fn run(
    position: &Position,
    settings: &Settings,
    mut inputs: Inputs,
    context: &Context,
) -> Result<Vec<Count>> {
    within("depth", settings.depth.unwrap_or(0), 0..=DEEPEST)?;
    within("hash", settings.hash, 0..=65_536)?;
    check_hash_fits(settings.hash as usize)?;
    settings.suite.iter().for_each(|path| inputs.add(path));
    let out = settings.out.as_deref().map(|path| Output::open(path, &inputs)).transpose()?;
    let perft = Perft::new().hash_megabytes(settings.hash as usize).parallel();
    let counts = context.install(|| match &settings.suite {
        Some(path) => {
            check_suite(perft, position.variant(), path, settings.depth.unwrap_or(DEEPEST), context)
        }
        None => count(perft, position, settings.depth.unwrap_or(0), settings.divide, context),
    })?;
    if let Some(out) = out {
        out.write(to_csv("fen depth move nodes expected seconds", &counts)?)?;
    }
    Ok(counts)
}

fn count(
    perft: Perft,
    position: &Position,
    depth: u8,
    divide: bool,
    context: &Context,
) -> Result<Vec<Count>> {
    let started = Instant::now();
    let divided = (perft.try_divide(position, depth, &context.cancel_flag()))
        .map_err(|_| error!(Io, "there is not enough memory for a table of that --hash"))?
        .ok_or_else(|| error!(Cancelled, "interrupted"))?;
    let mut parts: Vec<(String, u64)> =
        divided.into_iter().map(|(mv, nodes)| (position.uci(mv), nodes)).collect();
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
        line: 0,
    };
    Ok(parts.into_iter().map(|part| row(part, None)).chain([row((String::new(), nodes), seconds)]).collect())
}

fn check_suite(
    perft: Perft,
    variant: &Variant,
    path: &Path,
    deepest: u8,
    context: &Context,
) -> Result<Vec<Count>> {
    let mut cases = Vec::new();
    input::for_each_epd(variant, path, |line, epd| {
        let depth_of = |opcode: &str| opcode.strip_prefix(['D', 'd'])?.parse::<u8>().ok();
        let stated: Vec<_> =
            epd.operations.iter().filter_map(|(opcode, nodes)| Some((depth_of(opcode)?, nodes))).collect();
        ensure!(!stated.is_empty(), Data, "there is no count, such as ;D1 20");
        for (depth, nodes) in stated.into_iter().filter(|&(depth, _)| depth <= deepest) {
            let expected: u64 =
                nodes.parse().map_err(|_| error!(Data, "D{depth} is {}, not a count", quote(nodes)))?;
            cases.push((line, epd.position.fen(), depth, expected));
        }
        Ok(())
    })?;
    ensure!(!cases.is_empty(), Data, "{} has no count as shallow as depth {deepest}", path.display());
    let (progress, mut counts) = (context.progress("counting", 0, cases.len() as u64), Vec::new());
    for (line, fen, depth, expected) in cases {
        context.check()?;
        let found = count(perft, &variant.position(&fen)?, depth, false, context)?;
        counts.extend(found.into_iter().map(|count| Count { expected: Some(expected), line, ..count }));
        progress.step("");
    }
    Ok(counts)
}
