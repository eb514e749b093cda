//! What a piece is worth before any tuning, from its mobility on the variant's board.
//!
//! Only `+`, `*` and `/` are used, so every platform gets the same values.

use std::collections::BTreeMap;

use symchess_core::Gait;
use symchess_core::board::{Movement, PieceType, Rules, Size};

use super::mating::MatingPower;

/// The chance that a square is empty, in a middlegame.
const EMPTY: f64 = 0.7;

/// The squares that `ranges` reach, on average over the board.
pub fn mean_reach(size: Size, ranges: &BTreeMap<(i32, i32), u8>) -> f64 {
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

/// The same for the quiet moves (`mode` 0) or captures (1) of a lame leaper or a hopper.
pub fn mean_hindered_reach(size: Size, movement: &Movement, mode: usize) -> f64 {
    let mut total = 0.0;
    for (gait, step, ranges) in movement.ways().into_iter().filter(|way| way.0 != Gait::Direct) {
        for from in size.squares() {
            // The chances that no square on the way is full, that one is, and that only the last is.
            let (mut none, mut one, mut last) = (1.0, 0.0, 0.0);
            for _ in size.walk(from, step).take(ranges[mode].into()) {
                total += match gait {
                    Gait::Cannon => one,
                    Gait::Grasshopper => last,
                    _ => EMPTY,
                };
                last = none * (1.0 - EMPTY);
                (none, one) = (none * EMPTY, one * EMPTY + last);
            }
        }
    }
    total / size.area() as f64
}

/// The mean number of squares that a piece attacks.
pub fn mean_attacks(rules: &Rules, piece_type: PieceType) -> f64 {
    let movement = &rules.piece(piece_type).movement;
    mean_reach(rules.size, &movement.capture) + mean_hindered_reach(rules.size, movement, 1)
}

/// In centipawns. The curve goes through the usual values of the chess pieces on 8x8.
pub fn nominal_value(rules: &Rules, piece_type: PieceType) -> i32 {
    match piece_type {
        PieceType::PAWN => return 100,
        PieceType::KING => return 0,
        _ => {}
    }
    let movement = &rules.piece(piece_type).movement;
    let moves = mean_reach(rules.size, &movement.quiet) + mean_hindered_reach(rules.size, movement, 0);
    let mobility = (2.0 * mean_attacks(rules, piece_type) + moves) / 3.0;
    let colour_bound = MatingPower::new(movement).colour_bound;
    let value = (55.0 + mobility) * mobility * if colour_bound { 0.9 } else { 1.0 };
    (value as i32).clamp(30, 2500)
}
