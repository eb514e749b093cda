//! What a piece is worth before any tuning, from its mobility on the variant's board.
//!
//! Only `+`, `*` and `/` are used, so every platform gets the same values.

use std::collections::BTreeMap;

use symchess_core::board::{Bitboard, Movement, PieceType, Rules, Size, U256};
use symchess_core::{Color, Gait};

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
                    Gait::Bent => (movement.legs.routes_to(mode, step))
                        .map(|route| route.empty.iter().map(|_| EMPTY).product())
                        .fold(0.0, f64::max),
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
    let own = value_of_moves(rules, piece_type);
    let Some(other) = rules.other_side(piece_type).map(|other| value_of_moves(rules, other)) else {
        return in_pawns_of(rules, own);
    };
    // A piece that turns back is each of its sides half the time.
    in_pawns_of(
        rules,
        if rules.promotion.reversible { (own + other) / 2 } else { own + (other - own).max(0) / 3 },
    )
}

/// A pawn that has just one step is weak, so the pieces around it are worth more of it.
fn in_pawns_of(rules: &Rules, value: i32) -> i32 {
    let is_shogi = rules.has_other_pawns && rules.has_promoted_sides() && !rules.promotion.reversible;
    if is_shogi { 60 + 4 * value / 3 } else { value }
}

/// The share of its moves that a piece has where it keeps to a region, but no less than makes it a guard.
fn share_in_region(rules: &Rules, piece_type: PieceType) -> f64 {
    let piece = rules.piece(piece_type);
    let Some([region, _]) = piece.region else { return 1.0 };
    let mean = |within: U256| {
        let landings = |from| {
            let ways = piece.movement.ways().into_iter();
            let reach = ways
                .flat_map(|(_, step, ranges)| rules.walk(Color::White, from, step, ranges[0].max(ranges[1])));
            reach.filter(|&to| within.has(to)).count()
        };
        let squares = Vec::from_iter(rules.size.squares().filter(|&from| within.has(from)));
        squares.iter().map(|&from| landings(from)).sum::<usize>() as f64 / squares.len().max(1) as f64
    };
    (mean(region) / mean(U256::FULL).max(1.0)).clamp(0.7, 1.0)
}

fn value_of_moves(rules: &Rules, piece_type: PieceType) -> i32 {
    let movement = &rules.piece(piece_type).movement;
    let moves = mean_reach(rules.size, &movement.quiet) + mean_hindered_reach(rules.size, movement, 0);
    let mobility = (2.0 * mean_attacks(rules, piece_type) + moves) / 3.0 * share_in_region(rules, piece_type);
    let colour_bound = MatingPower::new(movement).colour_bound;
    let value = (55.0 + mobility) * mobility * if colour_bound { 0.9 } else { 1.0 };
    (value as i32).clamp(30, 2500)
}
