//! The first field of a FEN: the men and the holes.

use crate::board::{AnySize, Bits, Board, Counting, Kind, Rules, Tables};
use crate::{Color, Square};

pub type Man = (Square, Color, Kind);

/// The men, with exactly one king a side, and the holes.
pub fn read_placement(rules: &Rules, field: &str) -> Result<(Vec<Man>, u128), String> {
    let size = rules.size;
    let rows = 1 + field.bytes().filter(|&byte| byte == b'/').count();
    if rows != usize::from(size.ranks) {
        return Err(format!("it has {rows} ranks, but the board has {}", size.ranks));
    }
    if field.contains('[') {
        return Err("it has pieces in hand, and drops are not supported".into());
    }
    let (mut men, mut holes) = (Vec::with_capacity(64), 0);
    for (rank, row) in (0..i32::from(size.ranks)).rev().zip(field.split('/')) {
        let mut file = 0;
        let mut symbols = row.chars().peekable();
        while let Some(symbol) = symbols.next() {
            if let Some(digit) = symbol.to_digit(10).filter(|&digit| digit > 0) {
                let units = symbols.next_if(char::is_ascii_digit).and_then(|next| next.to_digit(10));
                file += units.map_or(digit, |units| 10 * digit + units) as i32;
                continue;
            }
            if symbol == '*' {
                holes |= size.square(file, rank).map_or(0, u128::of);
                file += 1;
                continue;
            }
            let mut kind = (rules.kind_of(symbol.to_ascii_uppercase()))
                .ok_or_else(|| format!("{symbol:?} on rank {} is not a piece of this variant", rank + 1))?;
            // Makruk marks a promoted pawn so, which changes nothing.
            let may_be_marked = rules.letter(kind) == 'B' || rules.end.counting != Counting::None;
            let marked = may_be_marked && symbols.next_if_eq(&'~').is_some();
            if let Some(shift) = rules.shift.filter(|shift| shift.spent == kind && !marked) {
                kind = shift.bound.filter(|_| symbols.next_if_eq(&'!').is_some()).unwrap_or(shift.unspent);
            }
            let color = if symbol.is_ascii_uppercase() { Color::White } else { Color::Black };
            men.extend(size.square(file, rank).map(|square| (square, color, kind)));
            file += 1;
        }
        if file != i32::from(size.files) {
            return Err(format!(
                "rank {} has {file} squares, but the board has {} files",
                rank + 1,
                size.files
            ));
        }
    }
    for color in Color::BOTH {
        let kings = men.iter().filter(|man| (man.1, man.2) == (color, Kind::KING)).count();
        if kings != 1 {
            return Err(format!("{color} has {kings} kings"));
        }
    }
    Ok((men, holes))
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
