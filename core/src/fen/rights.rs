//! The third field of a FEN: the castling rights, and the files of the men whose first move matters.

use crate::board::{AnySize, Bits, Board, Kind, Rules, Tables};
use crate::text::quote;
use crate::{Color, Square};

pub fn right_letter(right: usize) -> char {
    ['K', 'Q', 'k', 'q'][right]
}

/// `bit` is the number of a man's bit in `Extra::unmoved`.
pub fn unmoved_letter(bit: u32) -> char {
    char::from(if bit < 16 { b'A' } else { b'a' } + bit as u8 % 16)
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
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
fn free_right(rules: &Rules, board: &Board<AnySize>, letter: char) -> Option<(usize, Square)> {
    let (size, color, name) = (rules.size, color_of(letter), letter.to_ascii_lowercase());
    let king = board.men(color, Kind::KING).first();
    let rooks = |wing: usize| {
        let is_rook = |&at: &Square| board.side(color).has(at) && rules.is_partner(board.kind_at(at));
        size.walk(king, (1 - 2 * wing as i32, 0))
            .filter(is_rook)
            .map(move |at| (2 * color.index() + wing, at))
    };
    let on_file = rooks(0).chain(rooks(1)).find(|rook| size.file_letter(rook.1) == name);
    on_file.or_else(|| rooks("kq".find(name)?).last())
}

pub fn read(rules: &Rules, board: &mut Board<AnySize>, field: &str) -> Result<(), String> {
    let (size, mut extra) = (rules.size, board.extra());
    for letter in field.chars().filter(|_| field != "-") {
        let color = color_of(letter);
        let stands = |square, fits: &dyn Fn(Kind) -> bool| {
            board.side(color).has(square) && fits(board.kind_at(square))
        };
        if let Some((bit, square, piece)) =
            rules.unmoved.homes().find(|home| unmoved_letter(home.0) == letter)
        {
            if !stands(square, &|kind| rules.letter(kind) == piece) {
                return Err(format!("the right {letter} has no unmoved {piece} on {}", size.name(square)));
            }
            extra.unmoved |= 1 << bit;
            continue;
        }
        let free = free_right(rules, board, letter).filter(|_| rules.chess960);
        let right = free.map(|free| free.0).or(fixed_right(rules, letter)).ok_or_else(|| {
            format!(
                "the castling rights {} are not -, letters of KQkq, or the files of rooks that can castle",
                quote(field)
            )
        })?;
        let castle = rules.castles[right].ok_or_else(|| {
            format!("castling right {letter} is given, but this variant has no such castling")
        })?;
        let lacks =
            |name, square| Err(format!("castling right {letter} has no {name} on {}", size.name(square)));
        match free {
            Some((_, rook)) if size.rank(rook) == size.rank(castle.king_to) => extra.rooks[right] = rook,
            _ if rules.chess960 => {
                let rank = size.rank(castle.king_to) + 1;
                return Err(format!("castling right {letter} has no king and rook on rank {rank}"));
            }
            _ if !stands(castle.king_from, &|kind| kind == Kind::KING) => {
                return lacks("king", castle.king_from);
            }
            _ if !stands(castle.rook_from, &|kind| rules.is_partner(kind)) => {
                return lacks("rook", castle.rook_from);
            }
            _ => {}
        }
        board.castling |= 1 << right;
    }
    extra.unmoved = rules.unmoved.still_of_use(extra.unmoved);
    board.set_extra(extra);
    Ok(())
}

pub fn write(t: &Tables<AnySize>, board: &Board<AnySize>) -> String {
    let (mut field, extra) = (String::new(), board.extra());
    for side in 0..2 {
        for right in (2 * side..2 * side + 2).filter(|right| board.castling >> right & 1 == 1) {
            let by_file = unmoved_letter(16 * side as u32 + t.size().file(extra.rooks[right]) as u32);
            field.push(if t.rules.chess960 { by_file } else { right_letter(right) });
        }
        let unmoved = u64::from(extra.unmoved & 0xffff << (16 * side));
        field.extend(unmoved.squares().map(|bit| unmoved_letter(bit.index() as u32)));
    }
    if field.is_empty() { "-".into() } else { field }
}
