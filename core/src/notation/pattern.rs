//! What the text of a move says, and the moves that fit it.

use super::view::View;
use super::{is_capture, pieces_lettered};
use crate::board::{Bitboard, Geometry, PieceType, Rules, Size};
use crate::{Move, Square};

/// What a move's text says. Whatever it leaves out matches anything.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// `None` for coordinates, which name any piece.
    pub letter: Option<char>,
    pub file: Option<i32>,
    pub rank: Option<i32>,
    pub capture: bool,
    pub to: Square,
    pub promotion: Option<char>,
}

/// Splits a trailing rank number from `text`.
fn split_rank(text: &str) -> Option<(&str, i32)> {
    let head = text.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((head, i32::from(text[head.len()..].parse::<u8>().ok()?) - 1))
}

pub fn split_file(text: &str, size: Size) -> Option<(&str, i32)> {
    let file = text.bytes().last()?.checked_sub(b'a').filter(|&file| file < size.files)?;
    Some((&text[..text.len() - 1], i32::from(file)))
}

impl Pattern {
    /// Reads lower-case ASCII `text` that follows the piece letter, if there is one.
    pub fn parse(rules: &Rules, letter: Option<char>, text: &str) -> Option<Pattern> {
        let size = rules.size;
        let text = text.trim_end_matches(')');
        let promotion = text.chars().last().filter(char::is_ascii_alphabetic);
        let text = text[..text.len() - usize::from(promotion.is_some())].trim_end_matches(['=', '(', '/']);
        let (text, to_rank) = split_rank(text)?;
        let (text, to_file) = split_file(text, size)?;
        let capture = text.ends_with(['x', ':']);
        let text = text.strip_suffix(['x', ':', '-']).unwrap_or(text);
        let (text, rank) = split_rank(text).map_or((text, None), |(head, rank)| (head, Some(rank)));
        let (text, mut file) = split_file(text, size).map_or((text, None), |(head, file)| (head, Some(file)));
        let letter = letter.or((file.is_none() || rank.is_none()).then_some('P'));
        if letter == Some('P') && !capture && !rules.has_other_pawns {
            file = file.or(Some(to_file));
        }
        let promotion = promotion.map(|letter| letter.to_ascii_uppercase());
        let to = size.square(to_file, to_rank)?;
        text.is_empty().then_some(Pattern { letter, file, rank, capture, to, promotion })
    }

    /// The pieces of the side to move that the text could mean.
    pub fn origins<G: Geometry>(&self, position: &View<G>) -> G::Bitboard {
        let size = position.variant().rules().size;
        let pieces = match self.letter {
            Some(letter) => pieces_lettered(position, letter),
            None => position.board.side(position.turn()),
        };
        if let Some((file, rank)) = self.file.zip(self.rank) {
            return pieces & size.square(file, rank).map_or(G::Bitboard::EMPTY, G::Bitboard::of);
        }
        G::Bitboard::from_squares(pieces.squares().filter(|&square| {
            self.file.is_none_or(|file| file == size.file(square))
                && self.rank.is_none_or(|rank| rank == size.rank(square))
        }))
    }

    /// The wing, if these are coordinates that castle, though not as the variant writes it.
    pub fn castles<G: Geometry>(&self, position: &View<G>) -> Option<usize> {
        let (board, t) = (position.board, position.tables);
        let from = t.size().square(self.file?, self.rank?)?;
        // A king's step that is illegal must not turn into castling.
        let lands_there = |&wing: &usize| {
            let castle = board.castle(t, 2 * position.turn().index() + wing);
            castle.is_some_and(|c| c.onto_rook && (c.king_from, c.king_to) == (from, self.to))
                && board.pieces(position.turn(), PieceType::KING).has(from)
                && from != self.to
                && !board.king_reach(t).has(self.to)
        };
        let wing = wing_of_rook(position, from, self.to).or_else(|| (0..2).find(lands_there));
        wing.filter(|_| self.letter.is_none() && self.promotion.is_none())
    }

    pub fn matches<G: Geometry>(&self, position: &View<G>) -> Vec<Move> {
        let rules = position.variant().rules();
        // Where pawns change file without capturing, the x tells two moves apart and must be right.
        let x_matters = rules.pawn.veteran_rank != 0 || rules.pawn.sideways;
        let heed_x = self.letter == Some('P') && (self.capture || x_matters);
        let is_long_castling =
            |mv: Move| rules.castles_any_distance && !position.board.occupied().has(mv.to());
        let mut moves = position.moves_from(self.origins(position));
        moves.retain(|&mv| {
            mv.to() == self.to
                && mv.new_type().map(|kind| rules.piece(kind)).map_or(self.promotion.is_none(), |piece| {
                    [Some(piece.letter), Some(piece.san_letter)].contains(&self.promotion)
                })
                && (!heed_x || is_capture(position, mv) == self.capture)
                && (self.letter.is_none() || !mv.moves_two() || mv.is_pass() || is_long_castling(mv))
        });
        moves
    }
}

/// The wing on which the king of the side to move would take its own rook, as Chess960 writes castling.
pub fn wing_of_rook<G: Geometry>(position: &View<G>, from: Square, to: Square) -> Option<usize> {
    let (board, t, us) = (position.board, position.tables, position.turn());
    let stand = pieces_lettered(position, 'K').has(from)
        && board.side(us).has(to)
        && t.rules.partners.has(board.type_at(to));
    let castle = |wing: usize| board.castle(t, 2 * us.index() + wing);
    (0..2).find(|&wing| stand && castle(wing).is_some_and(|c| (c.king_from, c.rook_from) == (from, to)))
}
