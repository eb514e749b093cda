//! The first field of a FEN: the men and the holes.

use crate::board::{AnySize, Bits, Board, Counting, Kind, Rules, Tables};
use crate::{Color, Square};

pub type Man = (Square, Color, Kind);

/// The men, with exactly one king a side, and the holes.
pub fn read_placement(rules: &Rules, field: &str) -> Result<(Vec<Man>, u128), String> {
    let size = rules.size;
    let rows = 1 + field.bytes().map(|byte| u32::from(byte == b'/')).sum::<u32>() as usize;
    if rows != usize::from(size.ranks) {
        return Err(format!("it has {rows} ranks, but the board has {}", size.ranks));
    }
    if field.contains('[') {
        return Err("it has pieces in hand, and drops are not supported".into());
    }
    let (kinds, files) = (kinds_by_letter(rules), usize::from(size.files));
    let (mut men, mut holes, mut kings) = (Vec::with_capacity(64), 0, [0; 2]);
    // Datasets are read by the million, so this goes by bytes. Only ASCII is ever passed over.
    let mut rest = field.as_bytes();
    for rank in (0..rows).rev() {
        let mut file = 0;
        while let [symbol, ref after @ ..] = *rest {
            rest = after;
            let square = (file < files).then(|| Square((rank * files + file) as u8));
            let mut kind = kinds[usize::from(symbol)];
            if kind != Kind::NONE {
                if matches!(rest, [b'~' | b'!', ..]) {
                    (kind, rest) = with_mark(rules, kind, rest);
                }
                let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
                kings[color.index()] += usize::from(kind == Kind::KING);
                if let Some(square) = square {
                    men.push((square, color, kind));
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
                    holes |= square.map_or(0, u128::of);
                    file += 1;
                }
                (b'/', _) => break,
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
    match Color::BOTH.into_iter().find(|color| kings[color.index()] != 1) {
        Some(color) => Err(format!("{color} has {} kings", kings[color.index()])),
        None => Ok((men, holes)),
    }
}

/// What each byte stands for when no mark follows it.
fn kinds_by_letter(rules: &Rules) -> [Kind; 256] {
    let mut kinds = [Kind::NONE; 256];
    // Backwards, so that the first kind with a letter keeps it.
    for kind in (0..rules.kinds.len() as u8).rev().map(Kind) {
        let letter = rules.letter(kind) as u8;
        let kind = rules.shift.filter(|shift| shift.spent == kind).map_or(kind, |shift| shift.unspent);
        kinds[usize::from(letter)] = kind;
        kinds[usize::from(letter.to_ascii_lowercase())] = kind;
    }
    kinds
}

/// The kind that a letter stands for with the mark that `text` begins with, and the text after a mark that fits.
fn with_mark<'a>(rules: &Rules, kind: Kind, text: &'a [u8]) -> (Kind, &'a [u8]) {
    // Makruk marks a promoted pawn with a tilde, which changes nothing.
    let may_have_tilde = rules.letter(kind) == 'B' || rules.end.counting != Counting::None;
    let shift = rules.shift.filter(|shift| shift.unspent == kind);
    match (text, shift.and_then(|shift| shift.bound)) {
        ([b'~', rest @ ..], _) if may_have_tilde => (shift.map_or(kind, |shift| shift.spent), rest),
        ([b'!', rest @ ..], Some(bound)) => (bound, rest),
        _ => (kind, text),
    }
}

pub fn check_square(rules: &Rules, square: Square, color: Color, kind: Kind) -> Result<(), String> {
    if rules.holes.has(square) {
        return Err(format!("a man stands on {}, which is a hole", rules.size.name(square)));
    }
    if kind != Kind::PAWN {
        return Ok(());
    }
    let (rank, promotion) = (rules.size.own_rank(color, square), &rules.promotion);
    let may_wait = !promotion.blocked
        && (promotion.lost_only || promotion.optional || promotion.by_side[color.index()] == 0);
    let too_low = rank == 0 && !rules.pawn.starts_on_first_rank && !rules.has_other_pawns;
    let must_leave = promotion.blocked || promotion.squares[color.index()].has(square);
    let too_high = rank == i32::from(rules.size.ranks) - 1 && must_leave && !may_wait;
    if too_low || too_high {
        return Err(format!("{color} cannot have a pawn on {}", rules.size.name(square)));
    }
    Ok(())
}

pub fn push_man(rules: &Rules, color: Color, kind: Kind, fen: &mut String) {
    let letter = rules.letter(kind);
    fen.push(if color == Color::White { letter } else { letter.to_ascii_lowercase() });
    if rules.shift.is_some_and(|shift| shift.spent == kind) {
        fen.push('~');
    } else if rules.must_shift(kind) {
        fen.push('!');
    }
}

pub fn placement(t: &Tables<AnySize>, board: &Board<AnySize>) -> String {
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
        for square in (rank * size.files..(rank + 1) * size.files).map(Square) {
            let kind = board.kind_at(square);
            if kind == Kind::NONE && t.all.has(square) {
                gap += 1;
                continue;
            }
            push_gap(&mut fen, &mut gap);
            if kind == Kind::NONE {
                fen.push('*');
                continue;
            }
            push_man(rules, board.color_at(square), kind, &mut fen);
        }
        push_gap(&mut fen, &mut gap);
        fen.extend((rank > 0).then_some('/'));
    }
    fen
}
