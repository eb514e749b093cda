//! Moves as text: coordinates and SAN.

mod read;

pub use read::{Pattern, read, wing_of_rook};

use crate::board::{Bits, Kind, Rules, Tag};
use crate::text::quote;
use crate::{Move, Position};

/// Text that names no single legal move. The message says why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{fault} move {text}: {reason}")]
pub struct MoveError {
    fault: &'static str,
    text: String,
    reason: String,
}

impl MoveError {
    fn new(fault: &'static str, text: &str, reason: impl Into<String>) -> MoveError {
        MoveError { fault, text: quote(text), reason: reason.into() }
    }

    /// `illegal`, `ambiguous` or `unreadable`.
    pub fn fault(&self) -> &str {
        self.fault
    }

    pub(crate) fn foreign(position: &Position, mv: Move) -> MoveError {
        MoveError::new("illegal", &position.uci(mv), "it belongs to another position")
    }
}

pub fn coordinates(rules: &Rules, mv: Move) -> String {
    let mut text = String::with_capacity(8);
    rules.size.push_name(mv.from(), &mut text);
    rules.size.push_name(mv.to(), &mut text);
    let promotion = mv.promotion().and_then(|kind| rules.kinds.get(kind.index()));
    text.extend(promotion.map(|kind| kind.letter.to_ascii_lowercase()));
    text
}

fn is_capture(position: &Position, mv: Move) -> bool {
    mv.has(Tag::EN_PASSANT) || (position.board().occupied().has(mv.to()) && !mv.moves_two())
}

/// The pieces of the side to move that have this letter, with or without a shift.
pub fn men_lettered(position: &Position, letter: char) -> u128 {
    let kinds = position.variant().rules().kinds.iter().zip(0..).filter(|(kind, _)| kind.letter == letter);
    kinds.fold(0, |men, (_, index)| men | position.board().men(position.turn(), Kind(index)))
}

pub fn san(position: &Position, mv: Move) -> String {
    let (board, t) = (position.board(), position.tables());
    if !board.is_legal(t, mv) {
        return coordinates(&t.rules, mv);
    }
    let mut text = String::with_capacity(8);
    if mv.is(Tag::SWAP) {
        push_swap(position, mv, &mut text);
    } else if mv.is(Tag::CASTLING) {
        text.push_str(if mv.to() > mv.from() { "O-O" } else { "O-O-O" });
    } else {
        push_mover(position, mv, &mut text);
        if is_capture(position, mv) {
            text.push('x');
        }
        t.size().push_name(mv.to(), &mut text);
        if let Some(kind) = mv.promotion() {
            text.extend(['=', t.rules.letter(kind)]);
        }
    }
    let mut after = *board;
    after.play(t, mv);
    if after.in_check() {
        text.push(if after.count_moves(t) == 0 { '#' } else { '+' });
    }
    text
}

/// `B=N`, with the bishop's file if both could swap with an N, and the N's if it stands between two.
fn push_swap(position: &Position, mv: Move, text: &mut String) {
    let rules = position.variant().rules();
    let partner = |mv: &Move| rules.letter(position.board().kind_at(mv.to()));
    let mut rivals = position.moves_from(men_lettered(position, 'B'));
    rivals.retain(|rival| rival.is(Tag::SWAP) && partner(rival) == partner(&mv) && *rival != mv);
    text.push('B');
    text.extend(
        rivals.iter().any(|rival| rival.from() != mv.from()).then(|| rules.size.file_letter(mv.from())),
    );
    text.extend(['=', partner(&mv)]);
    text.extend(
        rivals.iter().any(|rival| rival.from() == mv.from()).then(|| rules.size.file_letter(mv.to())),
    );
}

/// Writes as much about the moving piece as tells it from its rivals.
fn push_mover(position: &Position, mv: Move, text: &mut String) {
    let (rules, from) = (position.variant().rules(), mv.from());
    let (size, letter) = (rules.size, rules.letter(position.board().kind_at(from)));
    let mut rivals = position.moves_from(men_lettered(position, letter) & !u128::of(from));
    rivals.retain(|rival| rival.to() == mv.to() && !rival.moves_two());
    let same_file = |rival: &Move| size.file(rival.from()) == size.file(from);
    // As in Fairy-Stockfish, a pawn with other moves is written like a piece.
    let (file, rank) = if letter == 'P' && !rules.has_other_pawns {
        let capture = is_capture(position, mv);
        let twin = rivals.iter().any(|rival| same_file(rival) && is_capture(position, *rival) == capture);
        (twin || capture || size.file(from) != size.file(mv.to()), twin)
    } else {
        text.push(letter);
        let shares_file = rivals.iter().any(same_file);
        let shares_rank = rivals.iter().any(|rival| size.rank(rival.from()) == size.rank(from));
        (!rivals.is_empty() && (!shares_file || shares_rank), shares_file)
    };
    if file {
        text.push(size.file_letter(from));
    }
    if rank {
        size.push_rank(from, text);
    }
}
