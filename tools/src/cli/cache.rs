//! `symchess learn` and `symchess cache`.

use anyhow::{Context, Result};
use indicatif::{DecimalBytes, HumanDuration};
use symchess_lab::jobs::learning::{self, Cached, MAX_CACHE_BYTES, clear_cache, describe, list_cache};

use super::args::Job;
use crate::terminal;
use crate::terminal::print::{say, table};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what has been learnt; the default
    List,
    /// Remove it. Run folders keep their own networks
    Clear,
}

pub fn learn(Job { settings, threads }: Job<learning::Settings>) -> Result<()> {
    say!("{}", describe(&learning::run(&settings, &threads.context())?));
    Ok(())
}

fn size(entries: &[Cached]) -> DecimalBytes {
    DecimalBytes(entries.iter().map(|entry| entry.bytes).sum())
}

pub fn run(command: Option<Command>) -> Result<()> {
    let context = terminal::context();
    let folder =
        context.cache().context("there is no home folder; set SYMCHESS_CACHE to a folder for the cache")?;
    if let Some(Command::Clear) = command {
        say!("Removed {}.", size(&clear_cache(folder)?));
    }
    let entries = list_cache(folder);
    let rows = entries.iter().map(|entry| {
        vec![
            entry.variant.clone().unwrap_or("(unfinished or damaged)".into()),
            entry.plies.to_string(),
            DecimalBytes(entry.bytes).to_string(),
            format!("{} ago", HumanDuration(entry.last_used.elapsed().unwrap_or_default())),
        ]
    });
    if !entries.is_empty() {
        say!("{}\n", table(1, &["variant", "plies", "size", "last used"], rows));
    }
    say!(
        "The cache in {} holds {} of at most {}. Set SYMCHESS_CACHE to use another folder.",
        folder.display(),
        size(&entries),
        DecimalBytes(MAX_CACHE_BYTES)
    );
    Ok(())
}
