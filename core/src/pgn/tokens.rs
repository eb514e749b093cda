//! Splitting a PGN stream into tags, the words of the main line, and notes.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use super::notes::Note;
use super::signs;
use crate::GameResult;

const LONGEST_LINE: usize = 1 << 20;
/// The bytes of one game's comments and variations, where they are kept.
pub const LARGEST_NOTES: usize = 4 << 20;
const DEEPEST_VARIATION: usize = 255;

pub enum Token {
    Tag {
        name: String,
        value: String,
        after_blank_line: bool,
    },
    /// The number of a move.
    Number {
        number: u32,
        starts_line: bool,
    },
    /// The dots that give a number to Black's move.
    Dots,
    /// A move or a result.
    Word(String),
    Note(Note),
    /// A blank line, where notes are kept.
    Gap,
    /// Spoils the game that it is in, and no other.
    Fault(String),
}

pub struct Tokens<R> {
    input: R,
    line: usize,
    ready: VecDeque<(usize, Token)>,
    /// The line where the open comment began.
    comment: Option<usize>,
    /// Its text so far, if notes are kept.
    comment_text: String,
    pub keeps_notes: bool,
    /// The line where each open variation began.
    variations: Vec<usize>,
    after_blank_line: bool,
    after_carriage_return: bool,
    /// Until a tag is seen, the stream may be no PGN at all.
    seen_tag: bool,
    /// The first line with a replacement character.
    pub garbled_line: Option<usize>,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(input: R) -> Self {
        let (ready, variations) = (VecDeque::new(), Vec::new());
        Tokens {
            input,
            line: 0,
            ready,
            comment: None,
            comment_text: String::new(),
            keeps_notes: false,
            variations,
            after_blank_line: true,
            after_carriage_return: false,
            seen_tag: false,
            garbled_line: None,
        }
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// The next token and its line.
    pub fn next(&mut self) -> io::Result<Option<(usize, Token)>> {
        while self.ready.is_empty() {
            let Some((bytes, fault)) = self.read_line()? else {
                self.close_brackets();
                break;
            };
            let text = String::from_utf8_lossy(&bytes);
            if text.contains(char::REPLACEMENT_CHARACTER) {
                self.garbled_line.get_or_insert(self.line);
            }
            let text = text.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c));
            self.split_line(text);
            if let Some(fault) = fault {
                // What the lost part closed is unknown. A word shows that the game's tags are over.
                (self.comment, self.variations) = (None, Vec::new());
                self.push(Token::Fault(fault.into()));
                if !text.starts_with('[') {
                    self.push(Token::Word(String::new()));
                }
            }
        }
        Ok(self.ready.pop_front())
    }

    pub fn put_back(&mut self, line: usize, token: Token) {
        self.ready.push_front((line, token));
    }

    /// Reads up to LF, CR or CRLF. Of a line that is too long or not text it gives the start, and why.
    fn read_line(&mut self) -> io::Result<Option<(Vec<u8>, Option<&'static str>)>> {
        let (mut bytes, mut fault) = (Vec::new(), None);
        self.line += 1;
        if std::mem::take(&mut self.after_carriage_return) && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
        }
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!bytes.is_empty() || fault.is_some()).then_some((bytes, fault)));
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let taken = end.unwrap_or(buffer.len());
            if fault.is_none() {
                let zero = buffer[..taken].iter().position(|&byte| byte == 0);
                if zero.is_some() && !self.seen_tag {
                    return Err(io::Error::other("this is not a text file"));
                }
                bytes.extend_from_slice(&buffer[..zero.unwrap_or(taken).min(LONGEST_LINE + 1 - bytes.len())]);
                fault = (bytes.len() > LONGEST_LINE).then_some("the line is longer than 1 MiB");
                fault = fault.or(zero.map(|_| "the line holds zero bytes, so the file is damaged"));
            }
            self.after_carriage_return = buffer.get(taken) == Some(&b'\r');
            self.input.consume(taken + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(Some((bytes, fault)));
            }
        }
    }

    fn close_brackets(&mut self) {
        if let Some(line) = self.comment.take() {
            self.ready.push_back((line, Token::Fault("a comment is never closed".into())));
        } else if let Some(&line) = self.variations.first() {
            self.ready.push_back((line, Token::Fault("a variation is never closed".into())));
        }
        self.variations.clear();
    }

    fn split_line(&mut self, mut rest: &str) {
        let (length, after_blank_line) =
            (rest.len(), std::mem::replace(&mut self.after_blank_line, rest.is_empty()));
        // An unclosed bracket must not swallow the games after it.
        if (self.comment.is_none() || after_blank_line) && split_tag(rest).is_some() {
            self.close_brackets();
        }
        if self.comment.is_none() && rest.starts_with('%') {
            return;
        }
        if self.keeps_notes && rest.is_empty() && self.comment.is_none() {
            return self.push(Token::Gap);
        }
        loop {
            if self.comment.is_some() {
                let Some(after) = self.continue_comment(rest) else { return };
                rest = after;
            }
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let Some(first) = rest.chars().next() else { return };
            let (after, starts_line) = (&rest[first.len_utf8()..], rest.len() == length);
            let after_blank_line = after_blank_line && starts_line;
            rest = match first {
                ';' if after.trim_matches([';', ' ']).is_empty() => return,
                ';' => return self.note(|| Some(Note::Comment(after.trim().into()))),
                '{' => {
                    self.comment = Some(self.line);
                    self.comment_text.clear();
                    after
                }
                '(' if self.variations.len() >= DEEPEST_VARIATION => {
                    return self
                        .push(Token::Fault(format!("variations nest more than {DEEPEST_VARIATION} deep")));
                }
                '(' => {
                    self.variations.push(self.line);
                    self.note(|| Some(Note::Open));
                    after
                }
                ')' | '}' => {
                    if first == '}' || self.variations.pop().is_none() {
                        self.push(Token::Fault(format!("a {first} closes nothing")));
                    }
                    self.note(|| Some(Note::Close));
                    after
                }
                '[' => {
                    let Some((name, value, after)) = split_tag(rest) else {
                        // As a nameless tag, it still shows where the game's tags begin.
                        self.push(Token::Tag { name: String::new(), value: String::new(), after_blank_line });
                        return self.push(Token::Fault("a tag is not of the form [Name \"value\"]".into()));
                    };
                    self.seen_tag = true;
                    self.push(Token::Tag { name: name.into(), value, after_blank_line });
                    after
                }
                _ => {
                    let length = after.find(|c: char| c.is_whitespace() || "{}();[$*".contains(c));
                    let (word, after) = rest.split_at(length.map_or(rest.len(), |n| n + first.len_utf8()));
                    if self.variations.is_empty() || self.keeps_notes {
                        self.split_word(word, starts_line);
                    }
                    after
                }
            };
        }
    }

    /// Returns what follows the comment, if it ends in `text`.
    fn continue_comment<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let (inside, after) =
            text.split_once('}').map_or((text, None), |(inside, after)| (inside, Some(after)));
        // Past this, the game is refused for the size of its notes.
        if self.keeps_notes && self.comment_text.len() <= LARGEST_NOTES {
            self.comment_text.extend([inside, " "]);
        }
        if after.is_some() {
            let text = std::mem::take(&mut self.comment_text);
            self.comment = None;
            self.note(|| Some(Note::Comment(text.trim().into())));
        }
        after
    }

    /// Parts a move from its number and its annotations.
    fn split_word(&mut self, mut word: &str, starts_line: bool) {
        let is_main = self.variations.is_empty();
        let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let has_dots = unnumbered.starts_with(['.', '…']) && !word.starts_with("0.5");
        if has_dots || (unnumbered.is_empty() && word != "0000") {
            if let Some(number) =
                word[..word.len() - unnumbered.len()].parse().ok().filter(|_| has_dots && is_main)
            {
                self.push(Token::Number { number, starts_line });
            }
            if is_main && (unnumbered.starts_with("..") || unnumbered.starts_with('…')) {
                self.push(Token::Dots);
            }
            word = unnumbered.trim_start_matches(['.', '…']);
        }
        if GameResult::parse(word).is_some() {
            return if is_main {
                self.push(Token::Word(word.into()))
            };
        }
        let (bare, notes) = signs::split(word);
        match bare {
            "" | "e.p." => {}
            _ if is_main => self.push(Token::Word(bare.into())),
            _ if could_be_move(bare) => self.note(|| Some(Note::Move(bare.into()))),
            // As a move, it would hand every later one to the wrong side.
            _ => self.note(|| Some(Note::Comment(bare.into()))),
        }
        notes.into_iter().for_each(|note| self.note(|| Some(note)));
    }

    fn note(&mut self, note: impl FnOnce() -> Option<Note>) {
        if let Some(note) = self.keeps_notes.then(note).flatten() {
            self.push(Token::Note(note));
        }
    }

    fn push(&mut self, token: Token) {
        self.ready.push_back((self.line, token));
    }
}

/// Every move names a rank, but for castling, a swap and a null move.
fn could_be_move(word: &str) -> bool {
    let is_castling = word.len() > 1 && word.chars().all(|c| "Oo-‑–—−+#".contains(c));
    is_castling || word.starts_with("O-") || word.contains(|c: char| c.is_ascii_digit() || "=@".contains(c))
}

/// The name and value of the tag that `text` starts with, and the text after it.
fn split_tag(text: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = text.strip_prefix('[')?.split_once('"')?;
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "_-+#=:".contains(c)) {
        return None;
    }
    // Some programs escape neither quotes nor backslashes, so only a quote before ] ends the value.
    let closes = |at: usize| rest[at + 1..].trim_start().strip_prefix(']').map(|after| (at, after));
    let escaped = |at: usize| rest[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    let ends = || rest.match_indices('"').filter_map(|(at, _)| closes(at));
    let (end, after) = ends().find(|&(at, _)| !escaped(at)).or_else(|| ends().next())?;
    let mut value = String::new();
    let mut symbols = rest[..end].chars().peekable();
    while let Some(symbol) = symbols.next() {
        value.push(symbols.next_if(|&next| symbol == '\\' && "\\\"".contains(next)).unwrap_or(symbol));
    }
    Some((name, value, after))
}
