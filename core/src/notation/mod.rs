//! Writing moves in SAN, and reading them in SAN or coordinates.

mod additions;
mod drops;
mod illegal;
mod pattern;
mod read;
mod turning;
mod view;

use crate::board::{Bitboard, Geometry, MoveKind, PieceType};
use view::View;

use crate::{Move, MoveError, Position, with_board};

impl Position {
    /// The legal move that `text` names, in SAN or in coordinates. The error says why there is none.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        with_board!(self, |board, tables| read::read(&View { position: self, board, tables }, text))
    }

    /// A move in SAN. One that is not legal here is written in coordinates.
    pub fn san(&self, mv: Move) -> String {
        with_board!(self, |board, tables| san(&View { position: self, board, tables }, mv))
    }
}

fn is_capture<G: Geometry>(position: &View<G>, mv: Move) -> bool {
    mv.is(MoveKind::EnPassant)
        || (position.board.occupied().has(mv.to()) && !mv.moves_two() && mv.from() != mv.to())
}

/// The pieces of the side to move that have this letter in FEN or in SAN, with or without a shift.
fn pieces_lettered<G: Geometry>(position: &View<G>, letter: char) -> G::Bitboard {
    let kinds = position
        .variant()
        .rules()
        .piece_types
        .iter()
        .zip(0..)
        .filter(|(kind, _)| [kind.letter, kind.san_letter].contains(&letter));
    kinds.fold(G::Bitboard::EMPTY, |pieces, (_, index)| {
        pieces | position.board.pieces(position.turn(), PieceType(index))
    })
}

fn san<G: Geometry>(position: &View<G>, whole: Move) -> String {
    if !position.is_legal(whole) {
        return position.uci(whole);
    }
    let mut text = base_san(position, whole);
    additions::push_san(position, whole, &mut text);
    let mut after = Position::clone(position);
    after.play_legal(whole);
    // Lichess marks the explosion of a king as it marks a mate.
    if after.is_blown_up(after.turn()) {
        text.push('#');
    } else if after.in_check() {
        text.push(if after.legal_move_count() == 0 { '#' } else { '+' });
    }
    text
}

/// As `san`, also for a move that still lacks its wall.
fn offered_san<G: Geometry>(position: &View<G>, mv: Move) -> String {
    if position.is_legal(mv) { san(position, mv) } else { base_san(position, mv) }
}

/// Without a wall, a gated piece or a sign of check.
fn base_san<G: Geometry>(position: &View<G>, whole: Move) -> String {
    let (t, mv) = (position.tables, whole.base());
    let mut text = String::with_capacity(8);
    if mv.is(MoveKind::Drop) {
        text = position.uci(mv);
    } else if position.board.is_waiting() {
        text.push_str("--");
    } else if mv.is(MoveKind::Swap) && !mv.is_pass() {
        push_swap(position, mv, &mut text);
    } else if position.board.castle_of(t, mv).is_some_and(|c| c.onto_rook || !t.rules.castles_any_distance) {
        text.push_str(if mv.to() > mv.from() { "O-O" } else { "O-O-O" });
    } else {
        push_mover(position, whole, &mut text);
        if is_capture(position, mv) {
            text.push('x');
        }
        t.size().push_name(mv.to(), &mut text);
        if let Some(kind) = mv.new_type() {
            text.extend(['=', t.rules.piece(kind).san_letter]);
        }
    }

    text
}

/// `B=N`, with the bishop's file if both could swap with an N, and the N's if it stands between two.
fn push_swap<G: Geometry>(position: &View<G>, mv: Move, text: &mut String) {
    let rules = position.variant().rules();
    let partner = |mv: &Move| rules.letter(position.board.type_at(mv.to()));
    let mut rivals = position.moves_from(pieces_lettered(position, 'B'));
    rivals.retain(|rival| {
        rival.is(MoveKind::Swap) && !rival.is_pass() && partner(rival) == partner(&mv) && *rival != mv
    });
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
fn push_mover<G: Geometry>(position: &View<G>, mv: Move, text: &mut String) {
    let (rules, from) = (position.variant().rules(), mv.from());
    let (size, letter) = (rules.size, rules.piece(position.board.type_at(from)).san_letter);
    let mut rivals = position.moves_from(pieces_lettered(position, letter) & !G::Bitboard::of(from));
    rivals.retain(|rival| rival.to() == mv.to() && !rival.moves_two());
    // A plain move is no rival of a promotion, nor the other way round.
    rivals.retain(|rival| rival.new_type() == mv.new_type());
    // As in Fairy-Stockfish, a piece that could not place the same wall is no rival.
    rivals.retain(|&rival| {
        mv.wall().is_none_or(|wall| position.board.wall_choices(position.tables, rival).has(wall))
    });
    let same_file = |rival: &Move| size.file(rival.from()) == size.file(from);
    // As in Fairy-Stockfish, a pawn with other moves is written like a piece.
    let (file, rank) = if letter == 'P' && !rules.has_other_pawns {
        let capture = is_capture(position, mv);
        let twin = rivals.iter().any(|rival| same_file(rival) && is_capture(position, *rival) == capture);
        let steps_to_promote = rules.promotion.in_place && mv.promotion().is_some() && from != mv.to();
        (
            twin || capture || steps_to_promote || size.file(from) != size.file(mv.to()),
            twin || steps_to_promote,
        )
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
