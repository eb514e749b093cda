//! The section of a page about matches between engines.

use super::plot::{self, COLOURS};
use super::section::{Fill, Section};
use crate::analysis::Analysis;
use crate::error::Result;
use crate::settings::manifest::Job;

pub fn section(analysis: &Analysis) -> Result<Section> {
    let mut section = Section::new(
        "Matches",
        "Results are for the engine that is named first. The Elo and any test rest on pairs, and a pair with \
         an unfinished game is left out. A forfeit counts as a loss, or as a draw if the other side could not win.",
    );
    let runs = analysis.runs.iter().filter(|run| matches!(run.manifest.job, Job::Match { .. }));
    // The same engines may have met in several folders.
    let place = |folder: &std::path::Path| match analysis.matches.len() {
        1 => String::new(),
        _ => format!(" ({})", folder.display()),
    };
    let places: Vec<String> = runs.map(|run| place(&run.folder)).collect();
    let placed = || analysis.matches.iter().zip(&places);
    let named = || placed().map(|(standings, place)| (standings.names.join(" v ") + place, standings));

    section.table(
        &["", "won", "drawn", "lost", "unfinished", "pairs counted"],
        named().map(|(name, s)| {
            let counts = s.results().into_iter().chain([s.unfinished, s.pairs.iter().sum()]);
            [name].into_iter().chain(counts.map(|count| count.to_string())).collect()
        }),
    );
    section.table(
        &["forfeits of", "on time", "by an illegal move", "by a crash"],
        placed().flat_map(|(s, place)| {
            s.names.iter().zip(s.forfeits).map(move |(name, counts)| {
                [format!("{name}{place}")].into_iter().chain(counts.map(|count| count.to_string())).collect()
            })
        }),
    );
    let parts = [("won", COLOURS[0]), ("drawn", COLOURS[8]), ("lost", COLOURS[1])];
    let games = named().map(|(name, standings)| (name, standings.results().into())).collect();
    section.plot("Games", "match.csv", plot::shares("% of finished games", &parts, games)?);
    let parts = [("2 of 2", 0), ("1.5", 4), ("1", 8), ("0.5", 1), ("0", 5)]
        .map(|(name, colour)| (name, COLOURS[colour]));
    let pairs = named().map(|(name, standings)| (name, standings.pairs.into_iter().rev().collect()));
    section.plot("Pairs", "match.csv", plot::shares("% of pairs", &parts, pairs.collect())?);
    let elos = named().map(|(name, standings)| (name, standings.outcomes().elo())).collect();
    section.plot("Elo", "match.csv", plot::intervals("Elo", 0.0, elos)?);
    Ok(section)
}
