//! Reading a move in SAN or coordinates, as people and programs write them.

use super::additions::{self, Addition};
use super::pattern::{Pattern, split_file};
use super::view::View;
use super::{drops, illegal, offered_san, pieces_lettered, turning};
use crate::board::{Bitboard, Geometry, MoveKind, PieceType, Rules, Walling};
use crate::{Move, MoveError, MoveFault, with_board};

const LONGEST_MOVE: usize = 24;
/// What word processors make of a hyphen.
const DASHES: [char; 4] = ['‑', '–', '—', '−'];
/// The figurines from U+2654 on, which are White's and then Black's.
const FIGURINES: &[u8; 6] = b"KQRBNP";

/// `text` with letters for its figurines, and hyphens for its dashes.
fn in_ascii(text: &str) -> String {
    let plain = |symbol: char| match symbol {
        '♔'..='♟' => Some(char::from(FIGURINES[(symbol as usize - '♔' as usize) % FIGURINES.len()])),
        // These choose between the text and the emoji form of a figurine.
        '\u{fe0e}' | '\u{fe0f}' => None,
        '×' => Some('x'),
        _ => Some(if DASHES.contains(&symbol) { '-' } else { symbol }),
    };
    text.chars().filter_map(plain).collect()
}

/// The wing that castling text names: 0 toward the last file, 1 toward the first.
fn castling_wing<G: Geometry>(position: &View<G>, text: &str) -> Option<usize> {
    let is_o = |byte| matches!(byte, b'O' | b'o' | b'0');
    match *text.as_bytes() {
        [a, b] | [a, b'-', b] if is_o(a) && is_o(b) => Some(0),
        [a, b, c] | [a, b'-', b, b'-', c] if is_o(a) && is_o(b) && is_o(c) => Some(1),
        // Modern Chess names the wing by the piece that starts on it: 0-M-0 or 0-Q-0.
        [a, b'-', piece, b'-', c] if is_o(a) && is_o(c) => {
            let (start, turn) = (position.variant().start(), position.turn());
            let kind = position.variant().rules().type_of(char::from(piece.to_ascii_uppercase()))?;
            let (home, king) =
                with_board!(start, |board| (board.pieces(turn, kind).widen(), board.king(turn)));
            (home.count() == 1).then(|| usize::from(home.first() < king))
        }
        _ => None,
    }
}

/// The legal swaps that `text` could name, if it is written as one.
fn swaps<G: Geometry>(position: &View<G>, text: &str) -> Option<Vec<Move>> {
    let rules = position.variant().rules();
    let (bishop, partner) = text.strip_prefix('B').filter(|_| rules.unmoved.swap)?.split_once('=')?;
    let (letter, file) =
        partner.split_at_checked(1).filter(|(_, file)| file.len() <= 1 && bishop.len() <= 1)?;
    let fits = |file: &str, square| file.is_empty() || file.starts_with(rules.size.file_letter(square));
    let mut moves = position.moves_from(pieces_lettered(position, 'B'));
    moves.retain(|mv| {
        mv.is(MoveKind::Swap)
            && !mv.is_pass()
            && letter.to_uppercase().starts_with(rules.letter(position.board.type_at(mv.to())))
            && fits(bishop, mv.from())
            && fits(file, mv.to())
    });
    Some(moves).filter(|_| !bishop.starts_with(|c: char| c.is_ascii_digit()))
}

/// Each way to read `text`. Letter case decides between a file and a piece wherever it can.
fn readings(rules: &Rules, text: &str) -> Vec<Pattern> {
    let lower = text.to_ascii_lowercase();
    let first = text.chars().next().unwrap_or(' ');
    let letter = first.to_ascii_uppercase();
    let is_piece =
        rules.types().any(|own| [rules.letter(own), rules.piece(own).san_letter].contains(&letter));
    let is_file = split_file(&lower[..1], rules.size).is_some();
    let all_capitals = !text.contains(|c: char| c.is_ascii_lowercase() && c != 'x');
    let as_piece = is_piece && (first == letter || !is_file);
    let as_file = is_file && (first != letter || all_capitals);
    let piece = as_piece.then(|| Pattern::parse(rules, Some(letter), &lower[1..]));
    let plain = as_file.then(|| Pattern::parse(rules, None, &lower));
    piece.into_iter().chain(plain).flatten().collect()
}

fn unreadable(written: &str) -> Result<Move, MoveError> {
    let reason = "it is neither SAN, such as Nf3, nor two squares of this board, such as g1f3";
    Err(MoveError::new(MoveFault::Unreadable, written, reason))
}

pub fn read<G: Geometry>(position: &View<G>, written: &str) -> Result<Move, MoveError> {
    let marks = ['+', '#', '!', '?', ' '];
    let plain = (!written.is_ascii()).then(|| in_ascii(written));
    let text = plain
        .as_deref()
        .unwrap_or(written)
        .trim()
        .trim_end_matches(marks)
        .trim_end_matches("e.p.")
        .trim_end_matches(marks);

    let rules = position.variant().rules();
    if ["--", "Z0", "0000", "@@@@"].contains(&text) || (text == "pass" && position.variant().has_passes()) {
        let pass = position.moves_from(G::Bitboard::FULL).into_iter().find(|mv| mv.is_pass());
        return pass.ok_or_else(|| MoveError::new(MoveFault::Illegal, written, illegal::pass(position)));
    }
    if text.is_empty() || text.len() > LONGEST_MOVE || !text.is_ascii() {
        return unreadable(written);
    }
    let renamed = turning::with_own_letter(position, text);
    let text = renamed.as_deref().unwrap_or(text);
    if rules.has_promoted_sides() {
        let (signed, wall) =
            written.trim().split_at(written.trim().find(',').unwrap_or(written.trim().len()));
        if let Some(mv) = turning::read_signed(position, signed) {
            let Some((_, wall)) = additions::split_wall(position, wall) else { return unreadable(written) };
            return additions::complete(position, mv, wall)
                .map_err(|why| MoveError::new(MoveFault::Illegal, written, why));
        }
    }
    let read_whole = |text: &str, addition| {
        let mv = read_base(position, written, text, addition)?;
        additions::complete(position, mv, addition)
            .map_err(|why| MoveError::new(MoveFault::Illegal, written, why))
    };
    if rules.walls.rule != Walling::None {
        let split = additions::split_wall(position, text);
        return split.map_or_else(|| unreadable(written), |(text, addition)| read_whole(&text, addition));
    }
    // A gated piece is written like a promotion, which comes first.
    read_whole(text, Addition::None).or_else(|error| {
        let split = additions::split_gated(position, text).filter(|_| rules.has_gating());
        let Some((text, addition)) = split else { return Err(error) };
        let is_pawn_move = |mv: Move| position.board.moved_type(mv) == PieceType::PAWN;
        match read_base(position, written, &text, addition) {
            Ok(mv) if is_pawn_move(mv) => Err(error),
            _ => read_whole(&text, addition),
        }
    })
}

/// The move that `text` names, still without `addition`, which may tell two moves apart.
fn read_base<G: Geometry>(
    position: &View<G>,
    written: &str,
    text: &str,
    addition: Addition,
) -> Result<Move, MoveError> {
    if text.is_empty() {
        return unreadable(written);
    }
    if let Some(drop) = drops::read(position, text) {
        return drop.map_err(|reason| MoveError::new(MoveFault::Illegal, written, reason));
    }
    let castle = |wing| {
        let king_moves = position.moves_from(pieces_lettered(position, 'K'));
        let castle = |mv: &Move| mv.is(MoveKind::Castling) && usize::from(mv.to() < mv.from()) == wing;
        let refusal = || MoveError::new(MoveFault::Illegal, written, illegal::castling(position, wing));
        king_moves.into_iter().find(castle).ok_or_else(refusal)
    };
    if let Some(wing) = castling_wing(position, text) {
        return castle(wing);
    }
    let patterns = readings(position.variant().rules(), text);
    // In capitals, B2B4 may be a pawn's move or a bishop's. Correct SAN must always read back.
    let mut found = patterns.iter().map(|pattern| pattern.matches(position)).find(|moves| !moves.is_empty());
    if let Some(moves) = found.as_mut().filter(|moves| moves.len() > 1 && addition != Addition::None) {
        let can_have_it = |mv: &Move| additions::complete(position, *mv, addition).is_ok();
        if moves.iter().any(can_have_it) {
            moves.retain(can_have_it);
        }
    }
    match (found.or_else(|| swaps(position, text)).as_deref(), patterns.first()) {
        (Some(&[only]), _) => Ok(only),
        (Some([]), _) => Err(MoveError::new(MoveFault::Illegal, written, illegal::swap(position))),
        (Some(several), _) => {
            let options: Vec<String> = several.iter().map(|&mv| offered_san(position, mv)).collect();
            Err(MoveError::new(
                MoveFault::Ambiguous,
                written,
                format!("it could be {}", options.join(" or ")),
            ))
        }
        (None, Some(pattern)) => match pattern.castles(position) {
            Some(wing) => castle(wing),
            None => Err(MoveError::new(MoveFault::Illegal, written, illegal::explain(position, pattern))),
        },
        (None, None) => unreadable(written),
    }
}
