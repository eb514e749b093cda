//! Where each piece of a variant can go, as a small grid.

use serde::Serialize;
use symchess_core::{Color, Direction, Gait, PawnRules, PieceInfo, Variant};

pub const LEGEND: &str = "* moves and captures   o only moves   x only captures   s shifts once   1 only as its first move\nA line that reaches the edge of its grid goes on.";

/// Whether a piece moves, and whether it captures, by a step of files and ranks.
type Reach<'a> = &'a dyn Fn(i32, i32) -> (bool, bool);

/// The signs of [`LEGEND`], from the top row, with the piece's letter in the middle.
type Grid = Vec<String>;

/// How one piece moves.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Diagram {
    pub letter: char,
    pub title: String,
    /// Each with the condition that it holds under, if any.
    pub grids: Vec<(&'static str, Grid)>,
}

fn grid(letter: char, radius: i32, marks: &[((i32, i32), char)], reach: Reach) -> Grid {
    let cell = |x: i32, y: i32| match reach(x, y) {
        _ if (x, y) == (0, 0) => letter,
        (true, true) => '*',
        (true, false) => 'o',
        (false, true) => 'x',
        _ => marks.iter().find(|mark| mark.0 == (x, y)).map_or('.', |mark| mark.1),
    };
    (-radius..=radius).rev().map(|y| (-radius..=radius).map(|x| cell(x, y)).collect()).collect()
}

fn pawn_grid(pawn: &PawnRules, veteran: bool) -> Grid {
    let wide = veteran && pawn.veteran_captures_all;
    grid('P', if pawn.triple_step_ranks.is_empty() { 2 } else { 4 }, &[], &|x, y| match (x.abs(), y) {
        (0, 1) => (true, wide),
        (1, 1) => (veteran, true),
        (1, 0) => (veteran || pawn.sideways, wide),
        (0, 2) => (
            pawn.double_step_ranks
                .iter()
                .any(|&rank| (pawn.veteran_rank != 0 && rank >= pawn.veteran_rank) == veteran),
            false,
        ),
        (0, 3) => (!pawn.triple_step_ranks.is_empty(), false),
        (0, -1) => (pawn.backward, false),
        _ => (false, false),
    })
}

/// `marks` are for the squares that `directions` do not reach.
fn directions_grid(
    variant: &Variant,
    letter: char,
    directions: &[Direction],
    marks: &[((i32, i32), char)],
) -> Grid {
    let longest = i32::from(variant.files().max(variant.ranks())) - 1;
    let length = |(x, y): (i32, i32)| x.abs().max(y.abs());
    let spans = directions.iter().flat_map(|way| {
        let endless = (2 * length(way.step)).max(3);
        let spans = [way.move_range, way.capture_range].map(|range| length(way.step) * i32::from(range));
        let spans = if way.gait == Gait::Bent { spans.map(|span| span.min(3)) } else { spans };
        // One square more than any limited move, so that reaching the edge means sliding on.
        spans.map(|span| if span >= longest { endless } else { span + 1 })
    });
    let radius = spans.chain(marks.iter().map(|mark| length(mark.0) + 1)).max().unwrap_or(1);
    grid(letter, radius, marks, &|x, y| {
        let reaches = |way: &Direction, range: u8| {
            let first = if matches!(way.gait, Gait::Cannon | Gait::Grasshopper) { 2 } else { 1 };
            (first..=i32::from(range)).any(|n| (n * way.step.0, n * way.step.1) == (x, y))
        };
        (
            directions.iter().any(|way| reaches(way, way.move_range)),
            directions.iter().any(|way| reaches(way, way.capture_range)),
        )
    })
}

/// A grid for each gait that the piece has.
fn piece_grids(variant: &Variant, piece: PieceInfo) -> Vec<(&'static str, Grid)> {
    let shifts = [(0, 1), (0, -1), (1, 0), (-1, 0)].into_iter().filter(|_| piece.has_shift);
    let mut marks: Vec<_> = shifts
        .map(|step| (step, 's'))
        .chain(piece.first_leaps().into_iter().map(|step| (step, '1')))
        .collect();
    let grid = |directions: &[Direction]| {
        let condition = match directions[0].gait {
            Gait::Lame => "unless a piece stands on the way",
            Gait::Cannon => "over exactly one piece",
            Gait::Grasshopper => "over one piece, to the square just behind it",
            Gait::Bent => "in several legs, unless a piece stands on the way",
            _ if piece.shoots() => "and it stays where it is when it captures",
            _ => "",
        };
        (condition, directions_grid(variant, piece.letter, directions, &std::mem::take(&mut marks)))
    };
    piece.directions().chunk_by(|a, b| a.gait == b.gait).map(grid).collect()
}

/// The grid of the moves that a piece has only between some squares.
fn local_grid(variant: &Variant, letter: char) -> Option<(&'static str, Grid)> {
    let (directions, _) = variant.local_moves(Color::White, letter)?;
    let condition = match variant.river() {
        Some(_) if letter == 'P' => "also, beyond the middle of the board",
        _ => "also, between some squares",
    };
    Some((condition, directions_grid(variant, letter, &directions, &[])))
}

pub fn pawn_name(variant: &Variant) -> &str {
    &variant.rules().piece_types[0].name
}

/// For each piece, as White sees it.
pub fn each(variant: &Variant) -> Vec<Diagram> {
    let pawn = variant.pawn_rules();
    let ranks: Vec<String> = pawn.double_step_ranks.iter().map(u8::to_string).collect();
    let double = if ranks.is_empty() {
        String::new()
    } else {
        format!(", with the double step from rank {}", ranks.join(", "))
    };
    let triple = Vec::from_iter(pawn.triple_step_ranks.iter().map(u8::to_string)).join(", ");
    let double =
        if triple.is_empty() { double } else { format!("{double}, and the triple step from rank {triple}") };
    let own_steps = variant.pawn_directions().map(|steps| directions_grid(variant, 'P', &steps, &[]));
    let of_pawn = |title, grid| Diagram { letter: 'P', title, grids: vec![("", grid)] };
    let mut all = vec![of_pawn(
        format!("{}{double}", pawn_name(variant)),
        own_steps.unwrap_or_else(|| pawn_grid(pawn, false)),
    )];
    if pawn.veteran_rank != 0 {
        all.push(of_pawn(format!("veteran, from rank {}", pawn.veteran_rank), pawn_grid(pawn, true)));
    }
    all.retain(|_| variant.start().fen().split(' ').next().is_some_and(|pieces| pieces.contains(['P', 'p'])));
    all.extend(variant.pieces().map(|piece| Diagram {
        letter: piece.letter,
        title: format!("{} ({})", piece.name, piece.moves),
        grids: piece_grids(variant, piece),
    }));
    all.iter_mut().for_each(|diagram| diagram.grids.extend(local_grid(variant, diagram.letter)));
    all
}

/// The same as text.
pub fn all(variant: &Variant) -> String {
    let spaced =
        |row: &String| format!("  {}\n", row.chars().flat_map(|sign| [' ', sign]).collect::<String>());
    let text = |Diagram { letter, title, grids }| {
        let mut text = format!("{letter}: {title}\n");
        for (condition, grid) in grids {
            text.extend((!condition.is_empty()).then(|| format!("   {condition}:\n")));
            text.extend(grid.iter().map(spaced));
        }
        text
    };
    each(variant).into_iter().map(text).collect::<Vec<_>>().join("\n")
}
