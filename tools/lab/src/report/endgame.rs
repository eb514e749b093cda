//! The page of a folder of endgame tables.

use symchess_core::{Move, Position, Variant};
use symchess_endgame::Summary;
use symchess_report::page::Page;

use super::Report;
use super::section::{Fill, Section};
use super::viewer::{self, Sample};
use crate::error::Result;

/// A table, and the start and the moves of its longest mate.
pub struct Ending {
    pub summary: Summary,
    pub mate: Option<(Position, Vec<Move>)>,
}

/// The mate for the board, and the move of it at which the move rule would end a game.
fn replay(summary: &Summary, start: &Position, moves: &[Move]) -> Result<(Sample, Option<u32>)> {
    let (mut position, mut cut_at) = (start.clone(), None);
    let (mut positions, mut texts) = (vec![start.clone()], vec![("Start".to_owned(), None)]);
    for (played, &mv) in (1..).zip(moves) {
        let mut text = viewer::numbered(&position, mv);
        let number = position.move_number();
        position.play(mv)?;
        if cut_at.is_none() && played < moves.len() && position.has_reached_move_rule() {
            cut_at = Some(number);
            text += ": the move rule would draw the game here";
        }
        positions.push(position.clone());
        texts.push((text, None));
    }
    let (name, mark) =
        (start.variant().name(), if cut_at.is_some() { ", cut short by the move rule" } else { "" });
    let title = format!("{name}, {}: mate in {}{mark}", summary.material, summary.longest_mate);
    Ok((Sample::new(title, &positions, texts), cut_at))
}

pub fn endgame_page(variants: &[(Variant, Vec<Ending>)]) -> Result<Report> {
    let (mut page, mut samples) =
        (Page { title: "Endgame tables".into(), shows_mates: true, ..Page::default() }, Vec::new());
    for (variant, endings) in variants {
        let (mut rows, mut cut_short) = (Vec::new(), 0);
        for Ending { summary, mate } in endings {
            let replayed = mate.as_ref().map(|(start, moves)| replay(summary, start, moves)).transpose()?;
            let cut_at = replayed.as_ref().and_then(|(_, cut_at)| *cut_at);
            let share =
                |count: u64| format!("{:.2}", 100.0 * count as f64 / summary.positions().max(1) as f64);
            let mut row = vec![summary.material.clone(), summary.positions().to_string()];
            row.extend([summary.wins, summary.draws, summary.losses].map(share));
            row.push(mate.as_ref().map_or(String::new(), |_| summary.longest_mate.to_string()));
            row.push(cut_at.map_or(String::new(), |number| format!("cuts it short at move {number}")));
            rows.push(row);
            cut_short += usize::from(cut_at.is_some());
            samples.extend(replayed.map(|(sample, _)| sample));
        }
        let longest = endings.iter().map(|ending| &ending.summary).max_by_key(|summary| summary.longest_mate);
        page.findings.push(match longest.filter(|summary| summary.longest_fen.is_some()) {
            Some(Summary { material, longest_mate, .. }) => format!(
                "The longest mate of {} here is in {material}, and takes {longest_mate} moves. The move rule would \
                 cut short the longest mate of {cut_short} of its {} tables.",
                variant.name(),
                endings.len()
            ),
            None => format!("No table of {} here has a win for the side named first.", variant.name()),
        });
        let mut section =
            Section::new(variant.name(), "With the side named first to move. The counts are in tables.csv.");
        section.table(
            &["material", "positions", "won, %", "drawn, %", "lost, %", "longest mate", "move rule"],
            rows,
        );
        page.sections.push(section);
    }
    page.limits = vec![
        "The tables ignore the move rule, castling and first-move rights.".into(),
        "Every legal position counts, also one in which a piece can be taken at once.".into(),
        "A mate that is cut short may have a longer way, which captures or moves a pawn in time.".into(),
    ];
    page.games = viewer::json(&samples)?;
    Ok(Report(page))
}
