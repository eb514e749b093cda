//! Reading a move in SAN or coordinates, as people and programs write them.

use super::{MoveError, is_capture, men_lettered, san};
use crate::board::{Bits, Rules, Size, Tag};
use crate::{Move, Position, Square, illegal};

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

/// What a move's text says. Whatever it leaves out matches anything.
#[derive(Clone, Copy)]
pub struct Pattern {
    /// `None` for coordinates, which name any man.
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

fn split_file(text: &str, size: Size) -> Option<(&str, i32)> {
    let file = text.bytes().last()?.checked_sub(b'a').filter(|&file| file < size.files)?;
    Some((&text[..text.len() - 1], i32::from(file)))
}

impl Pattern {
    /// Reads lower-case ASCII `text` that follows the piece letter, if there is one.
    fn parse(rules: &Rules, letter: Option<char>, text: &str) -> Option<Pattern> {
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

    /// The men of the side to move that the text could mean.
    pub fn origins(&self, position: &Position) -> u128 {
        let size = position.variant().rules().size;
        let men = match self.letter {
            Some(letter) => men_lettered(position, letter),
            None => position.board().side(position.turn()),
        };
        if let Some((file, rank)) = self.file.zip(self.rank) {
            return men & size.square(file, rank).map_or(0, u128::of);
        }
        u128::from_squares(men.squares().filter(|&square| {
            self.file.is_none_or(|file| file == size.file(square))
                && self.rank.is_none_or(|rank| rank == size.rank(square))
        }))
    }

    /// The wing, if these are coordinates that castle, though not as the variant writes it.
    fn castles(&self, position: &Position) -> Option<usize> {
        let (board, t) = (position.board(), position.tables());
        let from = t.size().square(self.file?, self.rank?)?;
        // A king's step that is illegal must not turn into castling.
        let lands_there = |&wing: &usize| {
            let castle = board.castle(t, 2 * position.turn().index() + wing);
            castle.is_some_and(|c| c.onto_rook && (c.king_from, c.king_to) == (from, self.to))
                && from == board.king(position.turn())
                && from != self.to
                && !board.king_reach(t).has(self.to)
        };
        let wing = wing_of_rook(position, from, self.to).or_else(|| (0..2).find(lands_there));
        wing.filter(|_| self.letter.is_none() && self.promotion.is_none())
    }

    fn matches(&self, position: &Position) -> Vec<Move> {
        let rules = position.variant().rules();
        // Where pawns change file without capturing, the x tells two moves apart and must be right.
        let x_matters = rules.pawn.veteran_rank != 0 || rules.pawn.sideways;
        let heed_x = self.letter == Some('P') && (self.capture || x_matters);
        let mut moves = position.moves_from(self.origins(position));
        moves.retain(|&mv| {
            mv.to() == self.to
                && mv.promotion().map(|kind| rules.letter(kind)) == self.promotion
                && (!heed_x || is_capture(position, mv) == self.capture)
                && !(self.letter.is_some() && mv.moves_two())
        });
        moves
    }
}

/// The wing that castling text names: 0 toward the last file, 1 toward the first.
fn castling_wing(position: &Position, text: &str) -> Option<usize> {
    let is_o = |byte| matches!(byte, b'O' | b'o' | b'0');
    match *text.as_bytes() {
        [a, b] | [a, b'-', b] if is_o(a) && is_o(b) => Some(0),
        [a, b, c] | [a, b'-', b, b'-', c] if is_o(a) && is_o(b) && is_o(c) => Some(1),
        // Modern Chess names the wing by the piece that starts on it: 0-M-0 or 0-Q-0.
        [a, b'-', piece, b'-', c] if is_o(a) && is_o(c) => {
            let (start, turn) = (position.variant().start(), position.turn());
            let kind = position.variant().rules().kind_of(char::from(piece.to_ascii_uppercase()))?;
            let home = start.board().men(turn, kind);
            (home.count() == 1).then(|| usize::from(home.first() < start.board().king(turn)))
        }
        _ => None,
    }
}

/// The wing on which the king of the side to move would take its own rook, as Chess960 writes castling.
pub fn wing_of_rook(position: &Position, from: Square, to: Square) -> Option<usize> {
    let (board, t, us) = (position.board(), position.tables(), position.turn());
    let stand = board.king(us) == from && board.side(us).has(to) && t.rules.is_partner(board.kind_at(to));
    let castle = |wing: usize| board.castle(t, 2 * us.index() + wing);
    (0..2).find(|&wing| stand && castle(wing).is_some_and(|c| (c.king_from, c.rook_from) == (from, to)))
}

/// The legal swaps that `text` could name, if it is written as one.
fn swaps(position: &Position, text: &str) -> Option<Vec<Move>> {
    let rules = position.variant().rules();
    let (bishop, partner) = text.strip_prefix('B').filter(|_| rules.unmoved.swap)?.split_once('=')?;
    let (letter, file) =
        partner.split_at_checked(1).filter(|(_, file)| file.len() <= 1 && bishop.len() <= 1)?;
    let fits = |file: &str, square| file.is_empty() || file.starts_with(rules.size.file_letter(square));
    let mut moves = position.moves_from(men_lettered(position, 'B'));
    moves.retain(|mv| {
        mv.is(Tag::SWAP)
            && letter.to_uppercase().starts_with(rules.letter(position.board().kind_at(mv.to())))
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
    let is_piece = rules.kind_of(letter).is_some();
    let is_file = split_file(&lower[..1], rules.size).is_some();
    let all_capitals = !text.contains(|c: char| c.is_ascii_lowercase() && c != 'x');
    let as_piece = is_piece && (first == letter || !is_file);
    let as_file = is_file && (first != letter || all_capitals);
    let piece = as_piece.then(|| Pattern::parse(rules, Some(letter), &lower[1..]));
    let plain = as_file.then(|| Pattern::parse(rules, None, &lower));
    piece.into_iter().chain(plain).flatten().collect()
}

pub fn read(position: &Position, written: &str) -> Result<Move, MoveError> {
    let marks = ['+', '#', '!', '?', ' '];
    let plain = (!written.is_ascii()).then(|| in_ascii(written));
    let text = plain
        .as_deref()
        .unwrap_or(written)
        .trim()
        .trim_end_matches(marks)
        .trim_end_matches("e.p.")
        .trim_end_matches(marks);
    let unreadable = || {
        let reason = "it is neither SAN, such as Nf3, nor two squares of this board, such as g1f3";
        Err(MoveError::new("unreadable", written, reason))
    };
    if ["--", "Z0", "0000", "@@@@"].contains(&text) {
        return Err(MoveError::new("illegal", written, "a null move is not a move of the game"));
    }
    if text.is_empty() || text.len() > LONGEST_MOVE || !text.is_ascii() {
        return unreadable();
    }
    let castle = |wing| {
        let king_moves = position.moves_from(men_lettered(position, 'K'));
        let castle = |mv: &Move| mv.is(Tag::CASTLING) && usize::from(mv.to() < mv.from()) == wing;
        let refusal = || MoveError::new("illegal", written, illegal::castling(position, wing));
        king_moves.into_iter().find(castle).ok_or_else(refusal)
    };
    if let Some(wing) = castling_wing(position, text) {
        return castle(wing);
    }
    let patterns = readings(position.variant().rules(), text);
    // In capitals, B2B4 may be a pawn's move or a bishop's. Correct SAN must always read back.
    let found = patterns.iter().map(|pattern| pattern.matches(position)).find(|moves| !moves.is_empty());
    match (found.or_else(|| swaps(position, text)).as_deref(), patterns.first()) {
        (Some(&[only]), _) => Ok(only),
        (Some([]), _) => Err(MoveError::new("illegal", written, illegal::swap(position))),
        (Some(several), _) => {
            let options: Vec<String> = several.iter().map(|&mv| san(position, mv)).collect();
            Err(MoveError::new("ambiguous", written, format!("it could be {}", options.join(" or "))))
        }
        (None, Some(pattern)) => match pattern.castles(position) {
            Some(wing) => castle(wing),
            None => Err(MoveError::new("illegal", written, illegal::explain(position, pattern))),
        },
        (None, None) => unreadable(),
    }
}
