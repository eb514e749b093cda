//! What a piece is worth before any tuning, from its mobility on the variant's board.
//!
//! Only `+`, `*` and `/` are used, so every platform gets the same values.

use std::collections::BTreeMap;

use symchess_core::board::{Kind, Rules, Size};

use super::mating::MatingPower;

/// The chance that a square is empty, in a middlegame.
const EMPTY: f64 = 0.7;

/// The squares that `ranges` reach, on average over the board.
fn mean_reach(size: Size, ranges: &BTreeMap<(i32, i32), u8>) -> f64 {
    let mut total = 0.0;
    for from in size.squares() {
        for (&step, &range) in ranges {
            let mut open = 1.0;
            for _ in
                std::iter::successors(size.step(from, step), |&at| size.step(at, step)).take(range.into())
            {
                total += open;
                open *= EMPTY;
            }
        }
    }
    total / size.area() as f64
}

/// The mean number of squares that a piece attacks.
pub fn mean_attacks(rules: &Rules, kind: Kind) -> f64 {
    mean_reach(rules.size, &rules.kinds[kind.index()].movement.capture)
}

/// In centipawns. The curve goes through the usual values of the chess pieces on 8x8.
pub fn nominal_value(rules: &Rules, kind: Kind) -> i32 {
    match kind {
        Kind::PAWN => return 100,
        Kind::KING => return 0,
        _ => {}
    }
    let movement = &rules.kinds[kind.index()].movement;
    let mobility = (2.0 * mean_attacks(rules, kind) + mean_reach(rules.size, &movement.quiet)) / 3.0;
    let colour_bound = MatingPower::new(movement).colour_bound;
    let value = (55.0 + mobility) * mobility * if colour_bound { 0.9 } else { 1.0 };
    (value as i32).clamp(30, 2500)
}
