//! Telling where one game of a stream ends and the next begins.

use std::io::{self, BufRead};

use super::PgnError;
use super::notes::Note;
use super::tokens::{LARGEST_NOTES, Token, Tokens};
use crate::GameResult;
use crate::text::quote;

const MAX_PLIES: usize = 20_000;
const MAX_TAGS: usize = 200;
/// A game has one of each of these, so a second belongs to another game.
const SINGLE_TAGS: [&str; 6] = ["Event", "White", "Black", "Result", "FEN", "Variant"];

/// A game whose moves are still text.
#[derive(Default)]
pub struct Unchecked {
    pub line: usize,
    pub tags: Vec<(String, String)>,
    /// Each move and its line.
    pub words: Vec<(usize, String)>,
    /// Each note, and the plies before it.
    pub notes: Vec<(usize, Note)>,
    pub marker: Option<GameResult>,
    pub fault: Option<PgnError>,
    pub warnings: Vec<PgnError>,
}

struct Gatherer<'a, R> {
    tokens: &'a mut Tokens<R>,
    game: Unchecked,
    /// The line of each tag.
    tag_lines: Vec<usize>,
    /// The place of the last tag that follows a blank line.
    last_gap: usize,
    last_number: u32,
    notes_size: usize,
}

/// Whether a token was still the game's.
#[derive(PartialEq)]
enum Flow {
    GoesOn,
    Ends,
}

pub fn next_game<R: BufRead>(tokens: &mut Tokens<R>) -> io::Result<Option<Unchecked>> {
    let mut gatherer = Gatherer {
        tokens,
        game: Unchecked::default(),
        tag_lines: Vec::new(),
        last_gap: 0,
        last_number: 0,
        notes_size: 0,
    };
    while let Some((line, token)) = gatherer.tokens.next()? {
        if gatherer.game.line == 0 && matches!(token, Token::Tag { .. } | Token::Word(_) | Token::Fault(_)) {
            gatherer.game.line = line;
        }
        let flow = match token {
            Token::Tag { name, value, after_blank_line } => gatherer.tag(line, name, value, after_blank_line),
            Token::Number { number, starts_line } => gatherer.number(line, number, starts_line)?,
            Token::Dots | Token::Gap => Flow::GoesOn,
            Token::Word(word) => gatherer.word(line, &word),
            Token::Note(note) => gatherer.note(line, note),
            Token::Fault(cause) => gatherer.spoil(line, cause),
        };
        if flow == Flow::Ends {
            break;
        }
    }
    if gatherer.game.marker.is_some() && gatherer.tokens.keeps_notes {
        gatherer.afterword()?;
    }
    Ok((gatherer.game.line > 0).then_some(gatherer.game))
}

impl<R: BufRead> Gatherer<'_, R> {
    fn spoil(&mut self, line: usize, cause: String) -> Flow {
        self.game.fault.get_or_insert(PgnError::new(line, cause));
        Flow::GoesOn
    }

    fn tag(&mut self, line: usize, name: String, value: String, after_blank_line: bool) -> Flow {
        let tags = &mut self.game.tags;
        if after_blank_line {
            self.last_gap = tags.len();
        }
        let is_single = SINGLE_TAGS.iter().any(|single| single.eq_ignore_ascii_case(&name));
        let twin = tags.iter().position(|tag| is_single && tag.0.eq_ignore_ascii_case(&name));
        // A game without moves ends at the blank line before a repeated tag, or before a second Event.
        let next_game = match twin {
            _ if !self.game.words.is_empty() => Some(tags.len()),
            Some(twin) if twin < self.last_gap => Some(self.last_gap),
            Some(_) if name == "Event" => Some(tags.len()),
            _ => None,
        };
        if let Some(first) = next_game {
            self.tokens.put_back(line, Token::Tag { name, value, after_blank_line });
            for ((name, value), &line) in tags.drain(first..).zip(&self.tag_lines[first..]).rev() {
                self.tokens.put_back(line, Token::Tag { name, value, after_blank_line: false });
            }
            return Flow::Ends;
        }
        if let Some(first) = twin.map(|twin| &tags[twin].1).filter(|&first| *first != value) {
            let cause = format!("the {name} tag says both {} and {}", quote(first), quote(&value));
            return self.spoil(line, cause);
        }
        if tags.len() >= MAX_TAGS {
            return self.spoil(line, format!("a game has more than {MAX_TAGS} tags"));
        }
        tags.push((name, value));
        self.tag_lines.push(line);
        Flow::GoesOn
    }

    fn number(&mut self, line: usize, number: u32, starts_line: bool) -> io::Result<Flow> {
        // Some programs number Black's first move too, with or without more dots.
        if number == 1 && self.game.words.len() + usize::from(starts_line) >= 2 {
            let next = self.tokens.next()?;
            let is_blacks = matches!(next, Some((_, Token::Dots)));
            next.into_iter().for_each(|(line, token)| self.tokens.put_back(line, token));
            if !is_blacks {
                self.tokens.put_back(line, Token::Number { number, starts_line });
                return Ok(Flow::Ends);
            }
        }
        if number < self.last_number && self.game.warnings.is_empty() {
            let cause = format!("the move numbers go back from {} to {number}", self.last_number);
            self.game.warnings.push(PgnError::new(line, cause));
        }
        self.last_number = number;
        Ok(Flow::GoesOn)
    }

    fn note(&mut self, line: usize, note: Note) -> Flow {
        self.notes_size += note.size();
        if self.notes_size > LARGEST_NOTES {
            return self.spoil(line, format!("a game has more than {} MiB of notes", LARGEST_NOTES >> 20));
        }
        self.game.notes.push((self.game.words.len(), note));
        Flow::GoesOn
    }

    /// Takes the comments after the result. Those beyond a blank line open the next game, if there is one.
    fn afterword(&mut self) -> io::Result<()> {
        let (mut beyond_gap, mut has_gap, mut size) = (Vec::new(), false, 0);
        while let Some((line, token)) = self.tokens.next()? {
            match token {
                Token::Gap => has_gap = true,
                Token::Note(note @ (Note::Comment(_) | Note::Glyph(_))) if size <= LARGEST_NOTES => {
                    size += note.size();
                    if has_gap {
                        beyond_gap.push((line, note));
                    } else {
                        self.note(line, note);
                    }
                }
                _ => {
                    self.tokens.put_back(line, token);
                    for (line, note) in beyond_gap.drain(..).rev() {
                        self.tokens.put_back(line, Token::Note(note));
                    }
                    break;
                }
            }
        }
        for (line, note) in beyond_gap {
            self.note(line, note);
        }
        Ok(())
    }

    fn word(&mut self, line: usize, word: &str) -> Flow {
        self.game.marker = GameResult::parse(word);
        if self.game.marker.is_some() {
            return Flow::Ends;
        }
        if self.game.words.len() >= MAX_PLIES {
            return self.spoil(line, format!("a game has more than {MAX_PLIES} plies"));
        }
        // Anything longer is no move, and its start is enough to show that.
        self.game.words.push((line, word.chars().take(80).collect()));
        Flow::GoesOn
    }
}
