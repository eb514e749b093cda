//! Reading, validating and writing FEN.

use std::fmt::Write;

use crate::board::{AnySize, Bits, Board, Kind, Rules, Tables};
use crate::text::quote;
use crate::{Color, Square};

const LONGEST_FEN: usize = 1024;
const RIGHT_LETTERS: [char; 4] = ['K', 'Q', 'k', 'q'];

/// A FEN that is malformed, or describes a position that the variant's rules cannot continue.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN: {0}")]
pub struct FenError(pub(crate) String);

impl FenError {
    pub(crate) fn cause(&self) -> &str {
        &self.0
    }
}

pub fn read(t: &Tables<AnySize>, fen: &str) -> Result<Board<AnySize>, FenError> {
    read_fields(t, fen).map_err(FenError)
}

fn read_fields(t: &Tables<AnySize>, fen: &str) -> Result<Board<AnySize>, String> {
    if fen.len() > LONGEST_FEN {
        return Err(format!("it is longer than {LONGEST_FEN} bytes"));
    }
    let mut fields = fen.trim_start_matches('\u{feff}').split_whitespace().peekable();
    let mut board = Board::empty();
    for (square, color, kind) in read_placement(&t.rules, fields.next().ok_or("it is empty")?)? {
        check_pawn_rank(&t.rules, square, color, kind)?;
        board.put(t, color, kind, square);
    }
    board.turn = match fields.next().unwrap_or("w") {
        "w" | "W" => Color::White,
        "b" | "B" => Color::Black,
        other => return Err(format!("the side to move is {}, not w or b", quote(other))),
    };
    // XBoard leaves out either of these two fields in a game that has no use for it.
    let castling = fields.next_if(|field| is_castling_field(field));
    board.castling = read_castling(&t.rules, &board, castling.unwrap_or("-"))?;
    let en_passant = fields.next_if(|field| !is_counter(field));
    board.en_passant = read_en_passant(t, &board, en_passant.unwrap_or("-"))?;
    let mut counter = |name: &str, default: u32, most: u32| match fields.next() {
        None | Some("-") => Ok(default),
        Some(text) => (text.parse().ok().filter(|&count| count <= most))
            .ok_or_else(|| format!("the {name} is {}, not a number from 0 to {most}", quote(text))),
    };
    board.clock = counter("halfmove clock", 0, 60_000)? as u16;
    board.ply = 2 * counter("move number", 1, 1_000_000)?.saturating_sub(1) + board.turn as u32;
    if let Some(extra) = fields.next() {
        return Err(format!("{} follows the move number", quote(extra)));
    }
    board.finish_setup(t);
    if board.attackers(t, board.turn, board.king(!board.turn), board.occupied()).any() {
        return Err("the side not to move is in check".into());
    }
    Ok(board)
}

/// Whether the third field gives castling rights, rather than a square or a counter.
pub fn is_castling_field(field: &str) -> bool {
    !field.ends_with(|c: char| c.is_ascii_digit())
}

pub fn is_counter(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit())
}

/// The men of a FEN's first field, with exactly one king a side.
pub fn read_placement(rules: &Rules, field: &str) -> Result<Vec<(Square, Color, Kind)>, String> {
    let size = rules.size;
    let rows = field.split('/').count();
    if rows != usize::from(size.ranks) {
        return Err(format!("it has {rows} ranks, but the board has {}", size.ranks));
    }
    let mut men = Vec::new();
    for (rank, row) in (0..i32::from(size.ranks)).rev().zip(field.split('/')) {
        let mut file = 0;
        let mut symbols = row.chars().peekable();
        while let Some(symbol) = symbols.next() {
            if let Some(digit) = symbol.to_digit(10).filter(|&digit| digit > 0) {
                let units = symbols.next_if(char::is_ascii_digit).and_then(|next| next.to_digit(10));
                file += units.map_or(digit, |units| 10 * digit + units) as i32;
                continue;
            }
            let mut kind = (rules.kind_of(symbol.to_ascii_uppercase()))
                .ok_or_else(|| format!("{symbol:?} on rank {} is not a piece of this variant", rank + 1))?;
            let marked = rules.letter(kind) == 'B' && symbols.next_if_eq(&'~').is_some();
            if let Some(shift) = rules.shift.filter(|shift| shift.spent == kind && !marked) {
                kind = shift.unspent;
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
    Ok(men)
}

fn check_pawn_rank(rules: &Rules, square: Square, color: Color, kind: Kind) -> Result<(), String> {
    let (rank, promotion) = (rules.size.own_rank(color, square), &rules.promotion);
    let may_wait =
        !promotion.blocked && (promotion.lost_only || promotion.optional || promotion.pieces.is_empty());
    let too_low = rank == 0 && !rules.pawn.starts_on_first_rank;
    let too_high = rank == i32::from(rules.size.ranks) - 1 && !may_wait;
    if kind == Kind::PAWN && (too_low || too_high) {
        return Err(format!("{color} cannot have a pawn on {}", rules.size.name(square)));
    }
    Ok(())
}

fn read_castling(rules: &Rules, board: &Board<AnySize>, field: &str) -> Result<u8, String> {
    let mut rights = 0;
    for letter in field.chars().filter(|_| field != "-") {
        let right = match RIGHT_LETTERS.iter().position(|&known| known == letter) {
            Some(right) => right,
            None => right_by_file(rules, letter).ok_or_else(|| {
                format!(
                    "the castling rights {} are not -, letters of KQkq, or the files of rooks that can castle",
                    quote(field)
                )
            })?,
        };
        let castle = rules.castles[right].ok_or_else(|| {
            format!("castling right {letter} is given, but this variant has no such castling")
        })?;
        let color = Color::BOTH[right / 2];
        for (square, wanted, name) in [(castle.king_from, 'K', "king"), (castle.rook_from, 'R', "rook")] {
            if !board.side(color).has(square) || rules.letter(board.kind_at(square)) != wanted {
                return Err(format!("castling right {letter} has no {name} on {}", rules.size.name(square)));
            }
        }
        rights |= 1 << right;
    }
    Ok(rights)
}

/// Shredder-FEN and X-FEN name a right by its rook's file.
fn right_by_file(rules: &Rules, letter: char) -> Option<usize> {
    let first = if letter.is_ascii_uppercase() { 0 } else { 2 };
    (first..first + 2).find(|&right| {
        rules.castles[right]
            .is_some_and(|c| rules.size.file_letter(c.rook_from) == letter.to_ascii_lowercase())
    })
}

fn read_en_passant(
    t: &Tables<AnySize>,
    board: &Board<AnySize>,
    field: &str,
) -> Result<Option<Square>, String> {
    if field == "-" {
        return Ok(None);
    }
    let (size, mover) = (t.size(), !board.turn);
    let was_passed = |&passed: &Square| {
        let (origin, landing) = (size.step(passed, (0, -mover.sign())), size.step(passed, (0, mover.sign())));
        origin.zip(landing).is_some_and(|(origin, landing)| {
            t.pawn_zones[mover.index()].double_step.has(origin)
                && board.men(mover, Kind::PAWN).has(landing)
                && !(board.occupied().has(origin) || board.occupied().has(passed))
        })
    };
    size.parse(field).filter(was_passed).map(Some).ok_or_else(|| {
        format!("invalid en passant square {}: no pawn has just passed it with a double step", quote(field))
    })
}

pub fn castling_field(rights: u8) -> String {
    if rights == 0 {
        return "-".into();
    }
    (0..4).filter(|right| rights >> right & 1 == 1).map(|right| RIGHT_LETTERS[right]).collect()
}

pub fn write(t: &Tables<AnySize>, board: &Board<AnySize>) -> String {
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
            if kind == Kind::NONE {
                gap += 1;
                continue;
            }
            push_gap(&mut fen, &mut gap);
            let letter = rules.letter(kind);
            fen.push(if board.color_at(square) == Color::White {
                letter
            } else {
                letter.to_ascii_lowercase()
            });
            if rules.shift.is_some_and(|shift| shift.spent == kind) {
                fen.push('~');
            }
        }
        push_gap(&mut fen, &mut gap);
        fen.push(if rank == 0 { ' ' } else { '/' });
    }
    let _ = write!(
        fen,
        "{} {} {} {} {}",
        ['w', 'b'][board.turn.index()],
        castling_field(board.castling),
        board.en_passant.map_or("-".into(), |square| size.name(square)),
        board.clock,
        board.ply / 2 + 1
    );
    fen
}
