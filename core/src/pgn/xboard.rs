//! Playing a game's moves, in standard notation or with XBoard's habits.
//!
//! XBoard numbers ten ranks from 0, and on nine files it writes `O-O-O` for either wing. One move
//! seldom shows that, so a habit is tried on the whole game.

use std::borrow::Cow;

use super::PgnError;
use super::variant_tag::shuffled_for;
use crate::xboard::{shift_ranks, without_store};
use crate::{Color, Game, Variant};

const RANKS_FROM_ZERO: &str = "the ranks are read as XBoard numbers them, from 0 to 9";
const EITHER_RANKS: &str = "the ranks are read from 1 to 10, but the moves are also legal from 0 to 9, \
                            as XBoard numbers them";
const OTHER_WING: &str = "O-O-O is read as O-O, since XBoard writes both so on this board";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Habits {
    ranks_from_zero: bool,
    /// For each side, whether `O-O-O` means `O-O`.
    other_wing: [bool; 2],
}

/// The FEN and moves of a game.
pub struct Movetext<'a> {
    pub line: usize,
    pub fen: Option<&'a str>,
    pub words: &'a [(usize, String)],
}

/// Plays the games of one stream.
#[derive(Default)]
pub struct Player {
    /// What the last game that could show it says of the ranks.
    ranks_from_zero: Option<bool>,
}

impl Player {
    /// The game, and a warning if it was not plainly in standard notation.
    pub fn play(
        &mut self,
        variant: &Variant,
        text: &Movetext,
    ) -> Result<(Game, Option<&'static str>), PgnError> {
        let usual = Habits { ranks_from_zero: self.ranks_from_zero == Some(true), ..Habits::default() };
        let mut others = Vec::new();
        if variant.ranks() == 10 && !text.words.is_empty() {
            others.push(Habits { ranks_from_zero: !usual.ranks_from_zero, ..usual });
        }
        if variant.files() % 2 == 1 && variant.has_castling() {
            let wings = [[true, false], [false, true], [true, true]];
            others.extend(wings.map(|other_wing| Habits { other_wing, ..usual }));
        }
        let mut furthest = match usual.play(variant, text) {
            Ok(game) => {
                let rival =
                    others.first().filter(|other| other.ranks_from_zero && self.ranks_from_zero.is_none());
                if rival.is_some_and(|rival| rival.play(variant, text).is_ok()) {
                    return Ok((game, Some(EITHER_RANKS)));
                }
                self.ranks_from_zero = self.ranks_from_zero.or(rival.map(|_| false));
                return Ok((game, usual.warning()));
            }
            Err(failure) => failure,
        };
        for habits in others {
            match habits.play(variant, text) {
                Ok(game) => {
                    self.ranks_from_zero = Some(habits.ranks_from_zero);
                    return Ok((game, habits.warning()));
                }
                Err((plies, error)) if plies > furthest.0 => {
                    let note = habits.warning().unwrap_or("the ranks are read from 1 to 10");
                    furthest = (plies, PgnError::new(error.line(), format!("{} ({note})", error.cause())));
                }
                Err(_) => {}
            }
        }
        Err(furthest.1)
    }
}

impl Habits {
    fn warning(self) -> Option<&'static str> {
        let wing = self.other_wing.contains(&true).then_some(OTHER_WING);
        self.ranks_from_zero.then_some(RANKS_FROM_ZERO).or(wing)
    }

    /// An error comes with the number of plies before it.
    fn play(self, variant: &Variant, text: &Movetext) -> Result<Game, (usize, PgnError)> {
        let mut game = Game::new(match text.fen {
            Some(fen) => {
                let fen = without_store(variant, fen);
                // Of a FEN's fields, only the en passant square names a rank.
                let (placement, rest) = fen.trim().split_once(' ').unwrap_or((&fen, ""));
                variant.position(&format!("{placement} {}", self.standard_ranks(rest))).map_err(|error| {
                    let hint = shuffled_for(variant, &fen)
                        .map(|other| format!("; it is a position of {}", other.name()));
                    (0, PgnError::new(text.line, format!("{error}{}", hint.unwrap_or_default())))
                })?
            }
            None => variant.start(),
        });
        for (ply, (line, word)) in text.words.iter().enumerate() {
            let (number, turn) = (game.position().move_number(), game.position().turn());
            let short = self.other_wing[turn.index()] && word.starts_with("O-O-O");
            game.play_text(&self.standard_ranks(if short { "O-O" } else { word })).map_err(|error| {
                let dots = if turn == Color::White { "." } else { "..." };
                (ply, PgnError::new(*line, format!("at {number}{dots} {error}")))
            })?;
        }
        Ok(game)
    }

    fn standard_ranks(self, text: &str) -> Cow<'_, str> {
        if self.ranks_from_zero { shift_ranks(text, 1).into() } else { text.into() }
    }
}
