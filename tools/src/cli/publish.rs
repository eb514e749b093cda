//! `symchess publish` and `symchess puzzles`.

use anyhow::Result;
use symchess_api::words::counted;
use symchess_lab::jobs::{publish, puzzles};

use super::args::Job;
use crate::terminal::print::say;

pub fn publish(Job { settings, threads }: Job<publish::Settings>) -> Result<()> {
    let site = publish::run(&settings, &threads.context())?;
    site.verdict.iter().for_each(|paragraph| say!("{paragraph}\n"));
    let content = match &site.variant {
        None => "the whole app, with every built-in variant".into(),
        Some(variant) if settings.rules_only => {
            format!("the rules of {} and a board to play it on", variant.name())
        }
        Some(variant) => format!(
            "the rules of {}, a guide, {}, {} and a board to play it on",
            variant.name(),
            counted(site.games, "game"),
            counted(site.puzzles, "puzzle")
        ),
    };
    say!("The site has {content}.");
    say!("Open {} in a browser, or copy its folder to any web host.", site.page.display());
    Ok(())
}

pub fn puzzles(Job { settings, threads }: Job<puzzles::Settings>) -> Result<()> {
    let found = puzzles::run(&settings, &threads.context())?;
    let more = if found.len() < settings.count { " More games would give more." } else { "" };
    say!("{} has {}.{more}", settings.out.display(), counted(found.len(), "puzzle"));
    Ok(())
}
