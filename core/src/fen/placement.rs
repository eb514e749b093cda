//! The first field of a FEN: the pieces on the board and in hand, the holes and the walls.

use crate::bitboard::{Bitboard, U256};
use crate::board::{Board, Geometry, Tables};
use crate::piece::{PieceType, Placed};
use crate::rules::{Counting, Rules};
use crate::square::{Color, Square};

/// With a full small board on top of these, the count of one piece type still fits in a byte.
const MAX_IN_HAND: usize = 128;
/// A large board has that limit for all its pieces, where they can come into a hand.
const MAX_WITH_HANDS: usize = u8::MAX as usize;

pub struct Placement {
    /// With the kings that the variant has, unless they are in hand or the game has ended with their loss.
    pub pieces: Vec<Placed>,
    /// The holes and the walls.
    pub holes: U256,
    pub promoted: U256,
    pub in_hand: Vec<(Color, PieceType)>,
}

pub fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

/// The board and the hands, which stand in brackets or, as Lichess writes them, like one more rank.
fn split_hands<'a>(rules: &Rules, field: &'a str) -> Result<(&'a str, &'a str), String> {
    let has_more_ranks = || field.matches('/').count() == usize::from(rules.size.ranks);
    match (field.split_once('['), rules.drops) {
        (Some(_), None) => Err("it has pieces in hand, but this variant has no drops".into()),
        (Some((board, rest)), _) => {
            Ok((board, rest.strip_suffix(']').ok_or("the pieces in hand do not end with ]")?))
        }
        (None, Some(_)) if has_more_ranks() => Ok(field.rsplit_once('/').unwrap_or((field, ""))),
        (None, _) => Ok((field, "")),
    }
}

fn read_hands(rules: &Rules, letters: &str) -> Result<Vec<(Color, PieceType)>, String> {
    if letters.len() > MAX_IN_HAND && !rules.size.is_large() {
        return Err(format!("it has more than {MAX_IN_HAND} pieces in hand"));
    }
    let piece = |letter: char| match rules.type_of(letter.to_ascii_uppercase()) {
        None => Err(format!("{letter:?} in hand is not a piece of this variant")),
        Some(piece_type) if rules.piece(piece_type).unpromoted.is_some() => {
            Err(format!("{letter:?} is a promoted side, which no hand can hold"))
        }
        Some(piece_type) if !rules.can_be_held(piece_type) => Err(format!(
            "the royal {letter} cannot be in hand, unless it starts there under drops.compulsory"
        )),
        Some(piece_type) => Ok((color_of(letter), piece_type)),
    };
    letters.chars().filter(|_| letters != "-").map(piece).collect()
}

pub fn read_placement(rules: &Rules, field: &str) -> Result<Placement, String> {
    let (size, (field, hands)) = (rules.size, split_hands(rules, field)?);
    let rows = 1 + field.bytes().map(|byte| u32::from(byte == b'/')).sum::<u32>() as usize;
    if rows != usize::from(size.ranks) {
        return Err(format!("it has {rows} ranks, but the board has {}", size.ranks));
    }
    let (piece_types, files) = (types_by_letter(rules), usize::from(size.files));
    let (mut pieces, mut holes, mut promoted, mut kings) =
        (Vec::with_capacity(64), U256::EMPTY, U256::EMPTY, [0; 2]);
    // Datasets are read by the million, so this goes by bytes. Only ASCII is ever passed over.
    let mut rest = field.as_bytes();
    for rank in (0..rows).rev() {
        let mut file = 0;
        while let [symbol, ref after @ ..] = *rest {
            rest = after;
            let square = (file < files).then(|| Square((rank * files + file) as u8));
            let mut piece_type = piece_types[usize::from(symbol)];
            if piece_type != PieceType::NONE {
                if matches!(rest, [b'~' | b'!', ..]) {
                    (piece_type, rest) = with_mark(rules, piece_type, rest);
                    if let [b'~', after @ ..] = rest
                        && let Some(drops) = rules.drops
                        && piece_type > PieceType::KING
                    {
                        promoted |= square.filter(|_| drops.demote).map_or(U256::EMPTY, U256::of);
                        rest = after;
                    }
                }
                let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
                kings[color.index()] += usize::from(piece_type == PieceType::KING);
                if let Some(square) = square {
                    pieces.push((square, color, piece_type));
                }
                file += 1;
                continue;
            }
            match (symbol, rest) {
                (b'1'..=b'9', &[units @ b'0'..=b'9', ref after @ ..]) => {
                    file += usize::from(10 * (symbol - b'0') + (units - b'0'));
                    rest = after;
                }
                (b'1'..=b'9', _) => file += usize::from(symbol - b'0'),
                (b'*', _) => {
                    holes |= square.map_or(U256::EMPTY, U256::of);
                    file += 1;
                }
                (b'/', _) => break,
                (b'+', &[letter, ref after @ ..]) if piece_types[usize::from(letter)] != PieceType::NONE => {
                    let base = rules.piece(piece_types[usize::from(letter)]);
                    let promoted = base.promoted.ok_or_else(|| {
                        format!("{} on rank {} has no promoted side", base.letter, rank + 1)
                    })?;
                    pieces.extend(square.map(|square| (square, color_of(letter.into()), promoted)));
                    (file, rest) = (file + 1, after);
                }
                _ => {
                    let symbol = field[field.len() - rest.len() - 1..].chars().next().unwrap_or_default();
                    return Err(format!("{symbol:?} on rank {} is not a piece of this variant", rank + 1));
                }
            }
        }
        if file != files {
            return Err(format!("rank {} has {file} squares, but the board has {files} files", rank + 1));
        }
    }
    let in_hand = read_hands(rules, hands)?;
    if rules.drops.is_some() && pieces.len() + in_hand.len() > MAX_WITH_HANDS {
        return Err(format!("it has more than {MAX_WITH_HANDS} pieces, on the board and in hand"));
    }
    for (color, _) in in_hand.iter().filter(|held| held.1 == PieceType::KING) {
        kings[color.index()] += 1;
    }
    let is_wrong = |color: &Color| match kings[color.index()] {
        0 if rules.king_is_mortal() => false,
        count => count != usize::from(rules.royal.has_king[color.index()]),
    };
    match Color::BOTH.into_iter().find(is_wrong) {
        Some(color) if !rules.royal.has_king[color.index()] => {
            Err(format!("{color} has no king in this variant"))
        }
        Some(color) => Err(format!("{color} has {} kings", kings[color.index()])),
        None => Ok(Placement { pieces, holes, promoted, in_hand }),
    }
}

/// What each byte stands for when no mark follows it.
fn types_by_letter(rules: &Rules) -> [PieceType; 256] {
    let mut piece_types = [PieceType::NONE; 256];
    // Some programs write a FEN in the letters of SAN, as with the H and E of xiangqi.
    for piece_type in rules.non_pawns().filter(|&own| rules.piece(own).unpromoted.is_none()) {
        let letter = rules.piece(piece_type).san_letter as u8;
        piece_types[usize::from(letter)] = piece_type;
        piece_types[usize::from(letter.to_ascii_lowercase())] = piece_type;
    }
    // Backwards, so that the first piece type with a letter keeps it.
    for piece_type in rules.types().rev() {
        let letter = rules.letter(piece_type) as u8;
        let piece_type =
            rules.shift.filter(|shift| shift.spent == piece_type).map_or(piece_type, |shift| shift.unspent);
        piece_types[usize::from(letter)] = piece_type;
        piece_types[usize::from(letter.to_ascii_lowercase())] = piece_type;
    }
    piece_types
}

/// What a letter stands for with the mark that `text` begins with, and the text after a mark that fits.
fn with_mark<'a>(rules: &Rules, piece_type: PieceType, text: &'a [u8]) -> (PieceType, &'a [u8]) {
    // Makruk marks a promoted pawn with a tilde, which changes nothing. With drops, a tilde is that mark
    // unless it says that a shift is spent, so a promoted bishop of a variant with the shift has two.
    let is_spent_mark = rules.letter(piece_type) == 'B' && (rules.shift.is_some() || rules.drops.is_none());
    let demotes = rules.drops.is_some_and(|drops| drops.demote);
    let may_have_tilde = is_spent_mark || (rules.end.counting != Counting::None && !demotes);
    let shift = rules.shift.filter(|shift| shift.unspent == piece_type);
    match (text, shift.and_then(|shift| shift.bound)) {
        ([b'~', rest @ ..], _) if may_have_tilde => (shift.map_or(piece_type, |shift| shift.spent), rest),
        ([b'!', rest @ ..], Some(bound)) => (bound, rest),
        _ => (piece_type, text),
    }
}

pub fn check_square(
    rules: &Rules,
    square: Square,
    color: Color,
    piece_type: PieceType,
) -> Result<(), String> {
    let name = || rules.size.name(square);
    match rules.may_stand(color, piece_type, square) {
        true => Ok(()),
        false if rules.holes.has(square) => Err(format!("a piece stands on {}, which is a hole", name())),
        false if piece_type == PieceType::PAWN => Err(format!("{color} cannot have a pawn on {}", name())),
        false => Err(format!("{color}'s {} cannot stand on {}", rules.piece(piece_type).name, name())),
    }
}

fn letter(rules: &Rules, color: Color, piece_type: PieceType) -> char {
    let letter = rules.letter(piece_type);
    if color == Color::White { letter } else { letter.to_ascii_lowercase() }
}

pub fn push_piece(rules: &Rules, color: Color, piece_type: PieceType, fen: &mut String) {
    fen.extend(rules.piece(piece_type).unpromoted.map(|_| '+'));
    fen.push(letter(rules, color, rules.hand_type(piece_type)));
    if rules.shift.is_some_and(|shift| shift.spent == piece_type) {
        fen.push('~');
    } else if rules.must_shift(piece_type) {
        fen.push('!');
    }
}

pub fn placement<G: Geometry>(t: &Tables<G>, board: &Board<G>) -> String {
    let (rules, size) = (&t.rules, t.size());
    let mut fen = String::with_capacity(128);
    let push_gap = |fen: &mut String, gap: &mut u8| {
        if *gap >= 10 {
            fen.push('1');
        }
        if *gap > 0 {
            fen.push(char::from(b'0' + std::mem::take(gap) % 10));
        }
    };
    for rank in (0..size.ranks).rev() {
        let mut gap = 0;
        for square in (0..size.files).map(|file| Square(rank * size.files + file)) {
            let piece_type = board.type_at(square);
            if piece_type == PieceType::NONE && (t.all & !board.walls()).has(square) {
                gap += 1;
                continue;
            }
            push_gap(&mut fen, &mut gap);
            if piece_type == PieceType::NONE {
                fen.push('*');
                continue;
            }
            push_piece(rules, board.color_at(square), piece_type, &mut fen);
            fen.extend(board.promoted().has(square).then_some('~'));
        }
        push_gap(&mut fen, &mut gap);
        fen.extend((rank > 0).then_some('/'));
    }
    if t.has_drops() {
        fen.push('[');
        // In chess this gives QRBNP, as other programs write it.
        let order = |held: &PieceType| {
            let promotions = &rules.promotion.pieces;
            (*held == PieceType::PAWN, promotions.iter().position(|choice| choice == held))
        };
        for color in Color::BOTH {
            let mut held = Vec::from_iter(board.held(color));
            held.sort_by_key(order);
            fen.extend(held.into_iter().map(|piece_type| letter(rules, color, piece_type)));
        }
        fen.push(']');
    }
    fen
}
