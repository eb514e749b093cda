//! What a piece can do to a bare king, judged by how it moves and not by its value.

use std::collections::BTreeSet;

use symchess_core::board::Movement;

/// A gold general, which attacks this many squares, forces mate. A silver, with one fewer, does not.
const FEWEST_TARGETS: usize = 6;

#[derive(Clone, Copy, Default)]
pub struct MatingPower {
    /// It attacks two squares side by side, without which it and its king cannot mate at all.
    pub can_mate: bool,
    /// It also has the reach to drive a king into the corner.
    pub forces_mate: bool,
    pub colour_bound: bool,
}

impl MatingPower {
    pub fn new(movement: &Movement) -> MatingPower {
        let targets: BTreeSet<(i32, i32)> = (movement.capture.iter())
            .flat_map(|(&(x, y), &range)| (1..=i32::from(range)).map(move |steps| (steps * x, steps * y)))
            .collect();
        let can_mate =
            targets.iter().any(|&(x, y)| targets.contains(&(x + 1, y)) || targets.contains(&(x, y + 1)));
        let goes_every_way = [(1, 0), (-1, 0), (0, 1), (0, -1)]
            .iter()
            .all(|(right, up)| movement.quiet.keys().any(|(x, y)| x * right + y * up > 0));
        MatingPower {
            can_mate,
            forces_mate: can_mate && goes_every_way && targets.len() >= FEWEST_TARGETS,
            colour_bound: movement.ways().iter().all(|(_, (x, y), _)| (x + y) % 2 == 0),
        }
    }
}
