//! Moves as text: coordinates and SAN.

use crate::board::{Bits, Kind, Rules, Size, Tag};
use crate::text::quote;
use crate::{Move, Position, Square, illegal};

const LONGEST_MOVE: usize = 24;
/// What word processors make of a hyphen.
const DASHES: [char; 4] = ['‑', '–', '—', '−'];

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
    mv.has(Tag::EN_PASSANT) || position.board().occupied().has(mv.to())
}

/// The men of the side to move that have this letter, with or without a shift.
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
    if mv.has(Tag::CASTLING) {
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

/// Writes as much about the moving man as tells it from its rivals.
fn push_mover(position: &Position, mv: Move, text: &mut String) {
    let (rules, from) = (position.variant().rules(), mv.from());
    let (size, letter) = (rules.size, rules.letter(position.board().kind_at(from)));
    let mut rivals = position.moves_from(men_lettered(position, letter) & !u128::of(from));
    rivals.retain(|rival| rival.to() == mv.to());
    let same_file = |rival: &Move| size.file(rival.from()) == size.file(from);
    let (file, rank) = if letter == 'P' {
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
    fn parse(size: Size, letter: Option<char>, text: &str) -> Option<Pattern> {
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
        if letter == Some('P') && !capture {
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

    /// The wing, if these are coordinates that castle. A rook is never next to a king that can castle
    /// with it, so they have no other meaning even where a side may capture its own men.
    fn king_takes_rook(&self, position: &Position) -> Option<usize> {
        let from = position.variant().rules().size.square(self.file?, self.rank?)?;
        wing_of_rook(position, from, self.to).filter(|_| self.letter.is_none() && self.promotion.is_none())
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
                && !(self.letter.is_some() && mv.has(Tag::CASTLING))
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
    let wings = &position.variant().rules().castles[2 * position.turn().index()..][..2];
    let stand = men_lettered(position, 'K').has(from) && men_lettered(position, 'R').has(to);
    wings.iter().position(|wing| stand && wing.is_some_and(|c| (c.king_from, c.rook_from) == (from, to)))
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
    let piece = as_piece.then(|| Pattern::parse(rules.size, Some(letter), &lower[1..]));
    let plain = as_file.then(|| Pattern::parse(rules.size, None, &lower));
    piece.into_iter().chain(plain).flatten().collect()
}

pub fn read(position: &Position, written: &str) -> Result<Move, MoveError> {
    let marks = ['+', '#', '!', '?', ' '];
    let dashed = written.contains(DASHES).then(|| written.replace(DASHES, "-"));
    let text = dashed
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
        let castle = |mv: &Move| mv.has(Tag::CASTLING) && usize::from(mv.to() < mv.from()) == wing;
        let refusal = || MoveError::new("illegal", written, illegal::castling(position, wing));
        king_moves.into_iter().find(castle).ok_or_else(refusal)
    };
    if let Some(wing) = castling_wing(position, text) {
        return castle(wing);
    }
    let patterns = readings(position.variant().rules(), text);
    // In capitals, B2B4 may be a pawn's move or a bishop's. Correct SAN must always read back.
    let found = patterns.iter().map(|pattern| pattern.matches(position)).find(|moves| !moves.is_empty());
    match (found.as_deref(), patterns.first()) {
        (Some(&[only]), _) => Ok(only),
        (Some(several), _) => {
            let options: Vec<String> = several.iter().map(|&mv| san(position, mv)).collect();
            Err(MoveError::new("ambiguous", written, format!("it could be {}", options.join(" or "))))
        }
        (None, Some(pattern)) => match pattern.king_takes_rook(position) {
            Some(wing) => castle(wing),
            None => Err(MoveError::new("illegal", written, illegal::explain(position, pattern))),
        },
        (None, None) => unreadable(),
    }
}
