//! A game with its side lines, as one tree that is read, walked, built and written.

use super::notes::{Notes, Variation};
use super::read::PgnGame;
use super::write::write_with_notes;
use crate::{Game, GameResult, Move, MoveError, Position};

/// One move of a line, as [`Variation::steps`] gives it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The move as the line has it.
    pub text: &'a str,
    /// The position before the move, and the move. A side line may hold a null or an illegal move,
    /// and from there on it is only text.
    pub played: Option<(Position, Move)>,
    /// What follows the move. Its variations start from the position before the move.
    pub notes: &'a Notes,
}

static NO_NOTES: Notes = Notes { glyphs: Vec::new(), comments: Vec::new(), variations: Vec::new() };

impl Notes {
    /// What follows one move.
    pub fn new(glyphs: Vec<u8>, comments: Vec<String>, variations: Vec<Variation>) -> Notes {
        Notes { glyphs, comments, variations }
    }
}

impl Variation {
    /// A line with no moves yet, which opens with `preface`.
    pub fn new(preface: Notes) -> Variation {
        Variation { moves: Vec::new(), notes: vec![preface] }
    }

    /// Adds a move and what follows it.
    pub fn push(&mut self, text: impl Into<String>, notes: Notes) {
        self.moves.push(text.into());
        self.notes.resize_with(self.moves.len(), Notes::default);
        self.notes.push(notes);
    }

    /// What comes before the first move. A line without moves has nothing else.
    pub fn preface(&self) -> &Notes {
        self.notes.first().unwrap_or(&NO_NOTES)
    }

    /// Each move in turn, played from `start`. That is `None` where the line branches from mere text.
    ///
    /// ```
    /// use symchess_core::{Variant, pgn};
    ///
    /// let chess = Variant::builtin("chess")?;
    /// let read = pgn::Reader::new(&chess, "1. e4 (1. d4 -- 2. c4) *".as_bytes()).keeping_notes().next().unwrap()?;
    /// let main = read.main_line();
    /// let first = main.steps(Some(read.game.start())).next().unwrap();
    /// let (before, mv) = first.played.unwrap();
    /// assert_eq!(before.uci(mv), "e2e4");
    ///
    /// let side = first.notes.variations[0].steps(Some(&before));
    /// let legal: Vec<_> = side.map(|step| (step.text, step.played.is_some())).collect();
    /// assert_eq!(legal, [("d4", true), ("--", false), ("c4", false)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn steps<'a>(&'a self, start: Option<&Position>) -> impl Iterator<Item = Step<'a>> + use<'a> {
        let mut position = start.cloned();
        self.moves.iter().enumerate().map(move |(ply, text)| {
            let played = position.take().and_then(|before| {
                let (mv, mut after) = (before.parse_move(text).ok()?, before.clone());
                after.play(mv).ok()?;
                position = Some(after);
                Some((before, mv))
            });
            Step { text, played, notes: self.notes.get(ply + 1).unwrap_or(&NO_NOTES) }
        })
    }
}

impl PgnGame {
    /// The game whose main line is `main`, in SAN or coordinates. Side lines are kept as their text.
    ///
    /// ```
    /// use symchess_core::pgn::{Notes, PgnGame, Variation};
    /// use symchess_core::{GameResult, Variant};
    ///
    /// let mut side = Variation::default();
    /// side.push("d4", Notes::default());
    /// let mut main = Variation::default();
    /// main.push("e2e4", Notes::new(vec![1], vec!["best".into()], vec![side]));
    /// let game = PgnGame::new(Variant::builtin("chess")?.start(), main, Vec::new(), GameResult::Draw)?;
    /// assert!(game.to_pgn().ends_with("1. e4 $1 {best} (1. d4) 1/2-1/2\n\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(
        start: Position,
        main: Variation,
        tags: Vec<(String, String)>,
        result: GameResult,
    ) -> Result<PgnGame, MoveError> {
        let (mut game, Variation { moves, mut notes }) = (Game::new(start), main);
        for text in &moves {
            game.play_text(text)?;
        }
        notes.resize_with(moves.len() + 1, Notes::default);
        Ok(PgnGame { line: 1, tags, game, notes, result, warnings: Vec::new() })
    }

    /// The root of the tree: the main line in SAN, with all its notes and side lines.
    pub fn main_line(&self) -> Variation {
        let (mut moves, mut notes) = (Vec::new(), self.notes.clone());
        self.game.replay(|position, mv| moves.push(position.san(mv)));
        notes.resize_with(moves.len() + 1, Notes::default);
        Variation { moves, notes }
    }

    /// The game as PGN, with its tags and notes. The result is the stated one, whatever the last position is.
    pub fn to_pgn(&self) -> String {
        let tags: Vec<_> = self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        write_with_notes(&self.game, self.result, &tags, &self.notes)
    }
}
