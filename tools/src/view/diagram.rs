//! Where each piece of a variant can go, as a small grid.

use symchess_core::Variant;
use symchess_core::board::{Kind, Rules};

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

fn pawn_grid(rules: &Rules, veteran: bool) -> String {
    let pawn = &rules.pawn;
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

fn piece_grid(rules: &Rules, kind: Kind) -> String {
    let piece = &rules.kinds[kind.index()];
    let (quiet, capture) = (&piece.movement.quiet, &piece.movement.capture);
    let longest = i32::from(rules.size.files.max(rules.size.ranks)) - 1;
    let spans =
        || quiet.iter().chain(capture).map(|(&(x, y), &range)| x.abs().max(y.abs()) * i32::from(range));
    // One square more than any limited move, so that reaching the edge means sliding on.
    let radius = spans().map(|span| if span >= longest { 3 } else { span + 1 }).max().unwrap_or(1);
    let shifts = rules.shift.is_some_and(|shift| shift.spent == kind);
    grid(piece.letter, radius, shifts, &|x, y| {
        let [moves, captures] = [quiet, capture].map(|ranges| {
            ranges
                .iter()
                .any(|(&(dx, dy), &range)| (1..=i32::from(range)).any(|n| (n * dx, n * dy) == (x, y)))
        });
        (moves, captures)
    })
}

/// A titled grid for each man, as White sees it.
pub fn all(variant: &Variant) -> String {
    let rules = variant.rules();
    let ranks: Vec<String> = rules.pawn.double_step_ranks.iter().map(u8::to_string).collect();
    let double = if ranks.is_empty() {
        String::new()
    } else {
        format!(", with the double step from rank {}", ranks.join(", "))
    };
    let mut text = format!("P: pawn{double}\n{}", pawn_grid(rules, false));
    if rules.pawn.veteran_rank != 0 {
        text += &format!("\nP: veteran, from rank {}\n{}", rules.pawn.veteran_rank, pawn_grid(rules, true));
    }
    for (piece, kind) in variant.pieces().zip(1..) {
        text += &format!(
            "\n{}: {} ({})\n{}",
            piece.letter,
            piece.name,
            piece.moves,
            piece_grid(rules, Kind(kind))
        );
    }
    text
}
