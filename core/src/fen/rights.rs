//! The third field of a FEN: the castling rights, and the files of the pieces whose first move matters.

use super::placement::color_of;
use crate::bitboard::{Bitboard, U256};
use crate::board::{Board, Geometry, Tables};
use crate::piece::PieceType;
use crate::rules::Rules;
use crate::square::{Color, Square};
use crate::text::quote;

pub fn right_letter(right: usize) -> char {
    ['K', 'Q', 'k', 'q'][right]
}

/// The letter of the file of `square`, which is a capital for White.
fn file_letter(rules: &Rules, color: Color, square: Square) -> char {
    let letter = rules.size.file_letter(square);
    if color == Color::White { letter.to_ascii_uppercase() } else { letter }
}

/// `bit` is the number of a piece's bit in `VariantState::unmoved`.
pub fn unmoved_letter(rules: &Rules, (bit, square, _): (u32, Square, char)) -> char {
    file_letter(rules, Color::BOTH[bit as usize / 16], square)
}

/// Shredder-FEN and X-FEN name a right by its rook's file.
fn fixed_right(rules: &Rules, letter: char) -> Option<usize> {
    let first = 2 * color_of(letter).index();
    let is_on_file = |&right: &usize| {
        rules.castles[right]
            .is_some_and(|c| rules.size.file_letter(c.rook_from) == letter.to_ascii_lowercase())
    };
    (0..4).find(|&right| right_letter(right) == letter).or_else(|| (first..first + 2).find(is_on_file))
}

/// Whether `letter` is a castling right that the start position could have.
pub fn names_castling(rules: &Rules, letter: char) -> bool {
    fixed_right(rules, letter).is_some_and(|right| rules.castles[right].is_some())
}

/// In Chess960, the right and its rook: the one on that file, or for K and Q the outermost.
fn free_right<G: Geometry>(rules: &Rules, board: &Board<G>, letter: char) -> Option<(usize, Square)> {
    let (size, color, name) = (rules.size, color_of(letter), letter.to_ascii_lowercase());
    let king = board.pieces(color, PieceType::KING).squares().next()?;
    let rooks = |wing: usize| {
        let is_rook = |&at: &Square| {
            (board.side(color) & !board.promoted()).has(at) && rules.partners.has(board.type_at(at))
        };
        size.walk(king, (1 - 2 * wing as i32, 0))
            .filter(is_rook)
            .map(move |at| (2 * color.index() + wing, at))
    };
    let on_file = rooks(0).chain(rooks(1)).find(|rook| size.file_letter(rook.1) == name);
    on_file.or_else(|| rooks("kq".find(name)?).last())
}

/// The gates that the castling rights stand for, which FEN does not name again.
fn implied_gates(rules: &Rules, castling: u8) -> u32 {
    let rights = (0..4).filter(|right| rules.has_gating() && castling >> right & 1 == 1);
    let squares = rights.filter_map(|right| rules.castles[right]).flat_map(|c| [c.king_from, c.rook_from]);
    let squares = U256::from_squares(squares);
    rules.unmoved.homes().filter(|home| squares.has(home.1)).map(|home| 1 << home.0).sum()
}

pub fn read<G: Geometry>(t: &Tables<G>, board: &mut Board<G>, field: &str) -> Result<(), String> {
    let (rules, size, mut state) = (&t.rules, t.size(), board.state());
    for letter in field.chars().filter(|_| field != "-") {
        let color = color_of(letter);
        let stands = |square, fits: &dyn Fn(PieceType) -> bool| {
            (board.side(color) & !board.promoted()).has(square) && fits(board.type_at(square))
        };
        // A shuffled king may have started on several squares of its file.
        let homes = rules.unmoved.homes().filter(|&home| unmoved_letter(rules, home) == letter);
        if let Some((bit, square, piece)) = homes.min_by_key(|home| home.1 != board.king(color)) {
            // A gate belongs to its square, whatever the array.
            let fits = |own| rules.letter(own) == piece || (rules.has_gating() && own != PieceType::PAWN);
            if !stands(square, &fits) {
                return Err(format!("the right {letter} has no unmoved {piece} on {}", size.name(square)));
            }
            state.unmoved |= 1 << bit;
            continue;
        }
        let free = rules.chess960.then(|| free_right(rules, board, letter)).flatten();
        let right = free.map(|free| free.0).or(fixed_right(rules, letter)).ok_or_else(|| {
            format!(
                "the castling rights {} are not -, letters of KQkq, or the files of rooks that can castle",
                quote(field)
            )
        })?;
        // Some programs write the rights of chess into every game of antichess.
        if rules.must_capture && rules.castles.iter().all(Option::is_none) {
            continue;
        }
        let castle = rules.castles[right].ok_or_else(|| {
            format!("castling right {letter} is given, but this variant has no such castling")
        })?;
        let lacks =
            |name, square| Err(format!("castling right {letter} has no {name} on {}", size.name(square)));
        match free {
            Some((_, rook)) if size.rank(rook) == size.rank(castle.king_to) => state.rooks[right] = rook,
            _ if rules.chess960 => {
                let rank = size.rank(castle.king_to) + 1;
                return Err(format!("castling right {letter} has no king and rook on rank {rank}"));
            }
            _ if !stands(castle.king_from, &|piece_type| rules.letter(piece_type) == 'K') => {
                return lacks("king", castle.king_from);
            }
            _ if !stands(castle.rook_from, &|piece_type| rules.partners.has(piece_type)) => {
                return lacks("rook", castle.rook_from);
            }
            _ => {}
        }
        board.castling |= 1 << right;
    }
    state.unmoved = rules.unmoved.still_of_use(state.unmoved | implied_gates(rules, board.castling))
        & board.useful_gates(t);
    board.set_state(state);
    Ok(())
}

pub fn write<G: Geometry>(t: &Tables<G>, board: &Board<G>) -> String {
    let (mut field, state) = (String::new(), board.state());
    for side in 0..2 {
        for right in (2 * side..2 * side + 2).filter(|right| board.castling >> right & 1 == 1) {
            let by_file = file_letter(&t.rules, Color::BOTH[side], state.rooks[right]);
            field.push(if t.rules.chess960 { by_file } else { right_letter(right) });
        }
        let unmoved = state.unmoved & !implied_gates(&t.rules, board.castling) & 0xffff << (16 * side);
        let homes = t.rules.unmoved.homes().filter(|home| unmoved >> home.0 & 1 == 1);
        field.extend(homes.map(|home| unmoved_letter(&t.rules, home)));
    }
    if field.is_empty() { "-".into() } else { field }
}
