//! Splitting a PGN stream into tags and the words of the main line.

use std::collections::VecDeque;
use std::io::{self, BufRead};

use crate::text::decode;

const LONGEST_LINE: usize = 1 << 20;
const DEEPEST_VARIATION: usize = 255;

pub enum Token {
    Tag(String, String),
    /// A move or a result.
    Word(String),
    /// Spoils the game that it is in, and no other.
    Fault(String),
}

pub struct Tokens<R> {
    input: R,
    line: usize,
    ready: VecDeque<(usize, Token)>,
    /// The line where the open comment began.
    comment: Option<usize>,
    /// The line where each open variation began.
    variations: Vec<usize>,
    after_blank_line: bool,
    after_carriage_return: bool,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(input: R) -> Self {
        let (ready, variations) = (VecDeque::new(), Vec::new());
        Tokens {
            input,
            line: 0,
            ready,
            comment: None,
            variations,
            after_blank_line: true,
            after_carriage_return: false,
        }
    }

    pub fn line(&self) -> usize {
        self.line
    }

    /// The next token and its line.
    pub fn next(&mut self) -> io::Result<Option<(usize, Token)>> {
        while self.ready.is_empty() {
            let Some(bytes) = self.read_line()? else {
                self.close_brackets();
                break;
            };
            self.split_line(
                decode(&bytes).trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{1a}".contains(c)),
            );
        }
        Ok(self.ready.pop_front())
    }

    pub fn put_back(&mut self, line: usize, token: Token) {
        self.ready.push_front((line, token));
    }

    /// Reads up to LF, CR or CRLF.
    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut bytes = Vec::new();
        self.line += 1;
        if std::mem::take(&mut self.after_carriage_return) && self.input.fill_buf()?.first() == Some(&b'\n') {
            self.input.consume(1);
        }
        loop {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                return Ok((!bytes.is_empty()).then_some(bytes));
            }
            let end = buffer.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let taken = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..taken]);
            self.after_carriage_return = buffer.get(taken) == Some(&b'\r');
            self.input.consume(taken + usize::from(end.is_some()));
            if bytes.len() > LONGEST_LINE {
                return Err(io::Error::other("the line is longer than 1 MiB"));
            }
            if end.is_some() {
                return if bytes.contains(&0) {
                    Err(io::Error::other("this is not a text file"))
                } else {
                    Ok(Some(bytes))
                };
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
        let after_blank_line = std::mem::replace(&mut self.after_blank_line, rest.is_empty());
        // An unclosed bracket must not swallow the games after it.
        if (self.comment.is_none() || after_blank_line) && split_tag(rest).is_some() {
            self.close_brackets();
        }
        if self.comment.is_none() && rest.starts_with('%') {
            return;
        }
        loop {
            if self.comment.is_some() {
                let Some((_, after)) = rest.split_once('}') else { return };
                (self.comment, rest) = (None, after);
            }
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
            let Some(first) = rest.chars().next().filter(|&c| c != ';') else { return };
            let after = &rest[first.len_utf8()..];
            rest = match first {
                '{' => {
                    self.comment = Some(self.line);
                    after
                }
                '(' if self.variations.len() >= DEEPEST_VARIATION => {
                    return self
                        .push(Token::Fault(format!("variations nest more than {DEEPEST_VARIATION} deep")));
                }
                '(' => {
                    self.variations.push(self.line);
                    after
                }
                ')' | '}' => {
                    if first == '}' || self.variations.pop().is_none() {
                        self.push(Token::Fault(format!("a {first} closes nothing")));
                    }
                    after
                }
                '[' => {
                    let Some((name, value, after)) = split_tag(rest) else {
                        // As a nameless tag, it still shows where the game's tags begin.
                        self.push(Token::Tag(String::new(), String::new()));
                        return self.push(Token::Fault("a tag is not of the form [Name \"value\"]".into()));
                    };
                    self.push(Token::Tag(name.into(), value));
                    after
                }
                _ => {
                    let length = after.find(|c: char| c.is_whitespace() || "{}();[$*".contains(c));
                    let (word, after) = rest.split_at(length.map_or(rest.len(), |n| n + first.len_utf8()));
                    if let Some(word) = meaningful(word).filter(|_| self.variations.is_empty()) {
                        self.push(Token::Word(word.into()));
                    }
                    after
                }
            };
        }
    }

    fn push(&mut self, token: Token) {
        self.ready.push_back((self.line, token));
    }
}

/// A word without its move number, unless it is only a number or an annotation.
fn meaningful(word: &str) -> Option<&str> {
    let unnumbered = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_number = unnumbered.is_empty() && word != "0000";
    let has_number = unnumbered.starts_with(['.', '…']) && !word.starts_with("0.5");
    let word = if has_number { unnumbered.trim_start_matches(['.', '…']) } else { word };
    let is_sign = word != "--" && word.chars().all(|c| "!?+-=/#±∓⩲⩱∞".contains(c));
    (!(is_number || is_sign || word.starts_with('$') || word == "e.p.")).then_some(word)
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
