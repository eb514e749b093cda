//! The fields of a FEN where turns have several moves.
//!
//! `1/2` says that the first of a turn's two moves is next, and `+2/2` that the side to move must pass before
//! the other makes its second. The en passant field may name several squares, as in `c3e3`.

use std::fmt::Write;

use crate::bitboard::Bitboard;
use crate::board::{Board, Geometry, Tables, Turn};
use crate::piece::PieceType;
use crate::square::Color;
use crate::text::quote;

pub fn is_turn_field(field: &str) -> bool {
    field.contains('/') && field.bytes().all(|byte| b"+/".contains(&byte) || byte.is_ascii_digit())
}

/// For a board that has its pieces and its ply. Without a `field`, a turn begins.
pub fn read<G: Geometry>(
    t: &Tables<G>,
    board: &mut Board<G>,
    field: Option<&str>,
    passed: &str,
) -> Result<(), String> {
    let turns = t.rules.turns;
    let parse = |field: &str| {
        let (next, length) = field.strip_prefix('+').unwrap_or(field).split_once('/')?;
        let (made, length) = (next.parse::<u8>().ok()?.checked_sub(1)?, length.parse().ok()?);
        let is_waiting = field.starts_with('+');
        (made < length && length <= turns.longest() && (made > 0 || !is_waiting))
            .then(|| Turn::new(made, length, is_waiting))
    };
    let turn = match field {
        None if board.ply == 0 => Turn::new(0, turns.first_moves, false),
        None => Turn::new(0, turns.after(turns.first_moves), false),
        Some(field) => parse(field).ok_or_else(|| {
            format!(
                "the turn {} is not the number of its next move and of all its moves, as in 1/2",
                quote(field)
            )
        })?,
    };
    if turn.made() > 0 && board.royal_attackers(t, board.turn).any() {
        return Err("a king is in check in the middle of a turn".into());
    }
    let mut state = board.state();
    state.turn = turn;
    board.set_state(state);
    if passed == "-" {
        return Ok(());
    }
    let invalid = || format!("invalid en passant squares {}: pawns have not just passed them", quote(passed));
    let starts: Vec<usize> =
        passed.match_indices(char::is_alphabetic).map(|at| at.0).chain([passed.len()]).collect();
    let named: Option<Vec<_>> = starts.windows(2).map(|at| t.size().parse(&passed[at[0]..at[1]])).collect();
    let named = G::Bitboard::from_squares(named.filter(|_| starts[0] == 0).ok_or_else(invalid)?);
    let has_passed = |&color: &Color| {
        let (up, pawns) = (t.forward(color), board.pieces(color, PieceType::PAWN));
        let passed = t.pawn_zones[color.index()].double_step.shift(up) & pawns.shift(-up);
        !(named & !passed).any() && (color != board.turn || turn.made() > 0)
    };
    let color = Color::BOTH.into_iter().find(has_passed).ok_or_else(invalid)?;
    board.keep_passed_squares(t, color, if t.rules.pawn.en_passant { named } else { G::Bitboard::EMPTY });
    Ok(())
}

/// The en passant field, and the turn's.
pub fn write<G: Geometry>(t: &Tables<G>, board: &Board<G>, fen: &mut String) {
    let (passed, turn) = (board.passed_squares(t), board.state().turn);
    passed.squares().for_each(|at| t.size().push_name(at, fen));
    let (none, sign) = (if passed.any() { "" } else { "-" }, if turn.is_waiting() { "+" } else { "" });
    let _ = write!(fen, "{none} {sign}{}/{}", turn.made() + 1, turn.length());
}
