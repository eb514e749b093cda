//! Where each piece of a variant can go, as a small grid.

use symchess_core::{Direction, PawnRules, PieceType, Variant};

pub const LEGEND: &str = "* moves and captures   o only moves   x only captures   s shifts once\nA line that reaches the edge of its grid goes on.";

/// Whether a man moves, and whether it captures, by a step of files and ranks.
type Reach<'a> = &'a dyn Fn(i32, i32) -> (bool, bool);

fn grid(letter: char, radius: i32, shifts: bool, reach: Reach) -> String {
    let cell = |x: i32, y: i32| match reach(x, y) {
        _ if (x, y) == (0, 0) => letter,
        (true, true) => '*',
        (true, false) => 'o',
        (false, true) => 'x',
        _ if shifts && x.abs() + y.abs() == 1 => 's',
        _ => '.',
    };
    let row = |y| (-radius..=radius).map(|x| format!(" {}", cell(x, y))).collect::<String>();
    (-radius..=radius).rev().map(|y| format!("  {}\n", row(y))).collect()
}

fn pawn_grid(pawn: &PawnRules, veteran: bool) -> String {
    let wide = veteran && pawn.veteran_captures_all;
    grid('P', 2, false, &|x, y| match (x.abs(), y) {
        (0, 1) => (true, wide),
        (1, 1) => (veteran, true),
        (1, 0) => (veteran || pawn.sideways, wide),
        (0, 2) => (
            pawn.double_step_ranks
                .iter()
                .any(|&rank| (pawn.veteran_rank != 0 && rank >= pawn.veteran_rank) == veteran),
            false,
        ),
        (0, -1) => (pawn.backward, false),
        _ => (false, false),
    })
}

fn piece_grid(variant: &Variant, piece: PieceType) -> String {
    let directions = piece.directions();
    let longest = i32::from(variant.files().max(variant.ranks())) - 1;
    let spans =
        directions.iter().flat_map(|&Direction { step: (x, y), move_range, capture_range, .. }| {
            [move_range, capture_range].map(|range| x.abs().max(y.abs()) * i32::from(range))
        });
    // One square more than any limited move, so that reaching the edge means sliding on.
    let radius = spans.map(|span| if span >= longest { 3 } else { span + 1 }).max().unwrap_or(1);
    grid(piece.letter, radius, piece.has_shift, &|x, y| {
        let reaches = |(dx, dy), range: u8| (1..=i32::from(range)).any(|n| (n * dx, n * dy) == (x, y));
        (
            directions.iter().any(|way| reaches(way.step, way.move_range)),
            directions.iter().any(|way| reaches(way.step, way.capture_range)),
        )
    })
}

/// A titled grid for each man, as White sees it.
pub fn all(variant: &Variant) -> String {
    let pawn = variant.pawn_rules();
    let ranks: Vec<String> = pawn.double_step_ranks.iter().map(u8::to_string).collect();
    let double = if ranks.is_empty() {
        String::new()
    } else {
        format!(", with the double step from rank {}", ranks.join(", "))
    };
    let mut text = format!("P: pawn{double}\n{}", pawn_grid(pawn, false));
    if pawn.veteran_rank != 0 {
        text += &format!("\nP: veteran, from rank {}\n{}", pawn.veteran_rank, pawn_grid(pawn, true));
    }
    for piece in variant.pieces() {
        text += &format!(
            "\n{}: {} ({})\n{}",
            piece.letter,
            piece.name,
            piece.written,
            piece_grid(variant, piece)
        );
    }
    text
}
