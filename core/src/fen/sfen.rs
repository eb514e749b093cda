//! SFEN, which shogi programs write: the board, `b` for the side that moves first, the hands, and the ply from 1.

use super::is_counter;
use super::placement::placement;
use crate::board::{Board, Geometry, Tables};
use crate::rules::Rules;
use crate::square::Color;
use crate::text::quote;

/// The order of a hand. Other pieces come before these.
const HAND_ORDER: &str = "RBGSNLP";
const MOST_OF_ONE_PIECE: usize = u8::MAX as usize;

/// Whether `text` has the fields of an SFEN, in a game where it might be one.
pub fn is_sfen(rules: &Rules, text: &str) -> bool {
    rules.drops.is_some()
        && rules.has_promoted_sides()
        && !rules.castles.iter().any(Option::is_some)
        && matches!(Vec::from_iter(text.split_whitespace().take(5))[..],
            [board, "b" | "w", hands, ply] if !board.contains('[') && !is_counter(hands) && is_counter(ply))
}

pub fn to_fen(rules: &Rules, sfen: &str) -> Result<String, String> {
    let (board, turn, hands, ply) = match Vec::from_iter(sfen.split_whitespace().take(5))[..] {
        [board, turn, hands] => (board, turn, hands, "1"),
        [board, turn, hands, ply] => (board, turn, hands, ply),
        _ => return Err("an SFEN is the board, b or w, the hands and a move number".into()),
    };
    let turn = match turn {
        "b" => 'w',
        "w" => 'b',
        other => return Err(format!("the side to move is {}, not b or w", quote(other))),
    };
    let ply: u32 =
        ply.parse().map_err(|_| format!("the move number is {}, which is no number", quote(ply)))?;
    let (mut held, mut count) = (String::new(), None);
    for symbol in hands.chars().filter(|_| hands != "-") {
        match symbol.to_digit(10) {
            Some(digit) => {
                count = Some((10 * count.unwrap_or(0) + digit as usize).min(MOST_OF_ONE_PIECE + 1))
            }
            None if held.len() <= MOST_OF_ONE_PIECE => {
                held.extend(std::iter::repeat_n(symbol, count.take().unwrap_or(1)))
            }
            None => count = None,
        }
    }
    if count.is_some() {
        return Err(format!("the hands {} end with a number", quote(hands)));
    }
    let hands = if rules.drops.is_none() && held.is_empty() { held } else { format!("[{held}]") };
    Ok(format!("{board}{hands} {turn} - - 0 {}", ply.div_ceil(2).max(1)))
}

pub fn write<G: Geometry>(t: &Tables<G>, board: &Board<G>) -> String {
    let mut hands = String::new();
    for color in Color::BOTH {
        let mut held = Vec::from_iter(board.held_types(color).types());
        held.sort_by_key(|&own| HAND_ORDER.find(t.rules.letter(own)));
        for own in held {
            let (count, letter) = (board.in_hand(color, own), t.rules.letter(own));
            hands.extend((count > 1).then(|| count.to_string()));
            hands.push(if color == Color::White { letter } else { letter.to_ascii_lowercase() });
        }
    }
    let (placement, hands) = (placement(t, board), if hands.is_empty() { "-" } else { &hands });
    let pieces = placement.split('[').next().unwrap_or_default();
    format!("{pieces} {} {hands} {}", ['b', 'w'][board.turn.index()], board.ply + 1)
}
