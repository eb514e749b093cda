//! Reading games one at a time from a PGN stream.

use std::io::BufRead;

use super::tokens::{Token, Tokens};
use crate::text::quote;
use crate::{Color, Game, GameResult, Variant};

const MOST_PLIES: usize = 20_000;
const MOST_TAGS: usize = 200;

/// The tags and main line of one game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PgnGame {
    /// The line of the file where it starts.
    pub line: usize,
    /// Its tags, in the file's order.
    pub tags: Vec<(String, String)>,
    /// Its main line.
    pub game: Game,
    /// The result after the moves, or else that of the `Result` tag.
    pub result: GameResult,
}

/// A game that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct PgnError {
    line: usize,
    cause: String,
}

/// An iterator over the games of a stream. A bad game is an error, and reading goes on after it.
/// Text is UTF-8, or Latin-1 where it is not.
pub struct Reader<R> {
    variant: Variant,
    tokens: Tokens<R>,
    failed: bool,
    /// The last `Variant` tag, and whether it named another game. Finding that out is slow.
    last_named: Option<(String, bool)>,
}

/// A game whose moves are still text.
#[derive(Default)]
struct Unchecked {
    line: usize,
    tags: Vec<(String, String)>,
    words: Vec<(usize, String)>,
    marker: Option<GameResult>,
    fault: Option<PgnError>,
}

fn find_tag<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
}

impl PgnGame {
    /// The value of a tag, whatever the letter case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        find_tag(&self.tags, name)
    }
}

impl<R: BufRead> Reader<R> {
    /// Reads every game of `input` as a game of `variant`.
    pub fn new(variant: &Variant, input: R) -> Self {
        Reader { variant: variant.clone(), tokens: Tokens::new(input), failed: false, last_named: None }
    }

    fn gather(&mut self) -> std::io::Result<Option<Unchecked>> {
        let mut game = Unchecked::default();
        while let Some((line, token)) = self.tokens.next()? {
            if game.line == 0 {
                game.line = line;
            }
            let fault = match token {
                Token::Tag(ref name, _)
                    if !game.words.is_empty()
                        || (name == "Event" && find_tag(&game.tags, name).is_some()) =>
                {
                    self.tokens.put_back(line, token);
                    break;
                }
                Token::Tag(..) if game.tags.len() >= MOST_TAGS => {
                    format!("a game has more than {MOST_TAGS} tags")
                }
                Token::Tag(name, value) => {
                    game.tags.push((name, value));
                    continue;
                }
                Token::Word(word) => {
                    game.marker = GameResult::parse(&word);
                    if game.marker.is_some() {
                        break;
                    }
                    if game.words.len() < MOST_PLIES {
                        // Anything longer is no move, and its start is enough to show that.
                        game.words.push((line, word.chars().take(80).collect()));
                        continue;
                    }
                    format!("a game has more than {MOST_PLIES} plies")
                }
                Token::Fault(cause) => cause,
            };
            game.fault.get_or_insert(PgnError { line, cause: fault });
        }
        Ok((game.line > 0).then_some(game))
    }

    fn check(
        &mut self,
        Unchecked { line, tags, words, marker, fault }: Unchecked,
    ) -> Result<PgnGame, PgnError> {
        if let Some(fault) = fault {
            return Err(fault);
        }
        let fail = |cause: String| PgnError { line, cause };
        let named = find_tag(&tags, "Variant").map(str::trim).filter(|&name| name != self.variant.name());
        if let Some(name) = named.filter(|name| self.is_another_game(name)) {
            return Err(fail(format!("the Variant tag says {}, not {}", quote(name), self.variant.name())));
        }
        let mut game = Game::new(match find_tag(&tags, "FEN") {
            Some(fen) => self.variant.position(fen).map_err(|error| fail(error.to_string()))?,
            None => self.variant.start(),
        });
        for (line, word) in words {
            let (number, turn) = (game.position().move_number(), game.position().turn());
            game.play_text(&word).map_err(|error| {
                let dots = if turn == Color::White { "." } else { "..." };
                PgnError { line, cause: format!("at {number}{dots} {error}") }
            })?;
        }
        let known = |result: &GameResult| *result != GameResult::Unknown;
        let result =
            match (marker.filter(known), find_tag(&tags, "Result").and_then(GameResult::parse).filter(known))
            {
                (Some(marker), Some(tagged)) if marker != tagged => {
                    return Err(fail(format!(
                        "the Result tag says {tagged}, but the moves end with {marker}"
                    )));
                }
                (marker, tagged) => marker.or(tagged).unwrap_or(GameResult::Unknown),
            };
        Ok(PgnGame { line, tags, game, result })
    }

    /// Programs spell variants in many ways, so only a name known to mean other rules is refused.
    fn is_another_game(&mut self, name: &str) -> bool {
        const FOREIGN: [&str; 9] = [
            "chess960",
            "fischerandom",
            "crazyhouse",
            "atomic",
            "antichess",
            "horde",
            "three-check",
            "king of the hill",
            "racing kings",
        ];
        if self.last_named.as_ref().is_none_or(|(last, _)| last != name) {
            let differs = Variant::builtin(name).is_ok_and(|other| !other.same_rules(&self.variant));
            self.last_named = Some((name.into(), differs || FOREIGN.contains(&name.to_lowercase().as_str())));
        }
        matches!(self.last_named, Some((_, true)))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        match self.gather() {
            Ok(game) => game.map(|game| self.check(game)),
            Err(error) => {
                self.failed = true;
                Some(Err(PgnError {
                    line: self.tokens.line(),
                    cause: format!("{error}; the rest is not read"),
                }))
            }
        }
    }
}
