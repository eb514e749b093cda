//! A learnt opening tree as an icicle plot: a column for each ply, and for each line a box as tall as
//! its share of the games.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use crate::error::Result;
use crate::plot::{COLOURS, INK, WIDTH, canvas, font};

const HEIGHT: f64 = 340.0;
const TEXT_HEIGHT: f64 = 15.0;
/// More columns would be too narrow for their text. The file has every ply.
const MAX_PLIES: usize = 3;
/// A score this far from level gets the full colour.
const FULL_LEAD: f64 = 0.2;

/// A line of the tree, and its games.
pub struct Branch<'a> {
    pub line: &'a [String],
    pub games: u32,
    pub white_score: f64,
    /// Whether to outline it.
    pub is_chosen: bool,
}

/// `branches` has each line before those that continue it.
pub fn icicle(branches: &[Branch]) -> Result<Option<String>> {
    let shown = || branches.iter().filter(|branch| branch.line.len() <= MAX_PLIES);
    let Some(plies) = shown().map(|branch| branch.line.len()).max() else { return Ok(None) };
    let total: u32 = shown().filter(|branch| branch.line.len() == 1).map(|branch| branch.games).sum();
    let width = WIDTH as i32 / plies as i32;
    canvas(HEIGHT as u32, &[("White scores more", COLOURS[1]), ("Black scores more", COLOURS[4])], |area| {
        // Where the next box of each column starts.
        let mut tops = [0.0; MAX_PLIES + 1];
        for branch in shown() {
            let (ply, score) = (branch.line.len() - 1, branch.white_score);
            let (top, height) = (tops[ply], HEIGHT * f64::from(branch.games) / f64::from(total));
            (tops[ply], tops[ply + 1]) = (top + height, top);
            let (left, lead) = (width * ply as i32, if score.is_nan() { 0.0 } else { score - 0.5 });
            let corners =
                [(left + 2, top as i32), (left + width - 3, ((top + height) as i32 - 1).max(top as i32))];
            let colour = COLOURS[if lead > 0.0 { 1 } else { 4 }]
                .paint()
                .mix(0.12 + 0.88 * (lead.abs() / FULL_LEAD).min(1.0));
            area.draw(&Rectangle::new(corners, colour.filled()))?;
            if branch.is_chosen {
                area.draw(&Rectangle::new(corners, INK.paint().stroke_width(2)))?;
            }
            if height >= TEXT_HEIGHT && !score.is_nan() {
                let text = format!("{} {:.0}% of {}", branch.line[ply], 100.0 * score, branch.games);
                area.draw(&Text::new(text, (left + 8, (top + height / 2.0) as i32), font(INK, HPos::Left)))?;
            }
        }
        Ok(())
    })
}
