//! Reading games one at a time from a PGN stream.

use std::io::BufRead;

use super::error::PgnError;
use super::gather::{Unchecked, next_game};
use super::notes::{Notes, arrange};
use super::tokens::Tokens;
use super::variant_tag::{Verdict, judge, named, shuffled_for};
use super::xboard::{Movetext, Player};
use crate::text::quote;
use crate::{Game, GameResult, Status, Variant};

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
    /// What comes before the first move, and then what follows each. Empty without [`Reader::keeping_notes`].
    pub notes: Vec<Notes>,
    /// The result after the moves, or else that of the `Result` tag.
    pub result: GameResult,
    /// Why it may not be the game that its writer meant.
    pub warnings: Vec<PgnError>,
}

/// An iterator over the games of a stream. A bad game is an error, and reading goes on after it.
/// The stream is UTF-8. Other bytes become U+FFFD, which may stand in a tag, a comment or a sign, but in no move.
pub struct Reader<R> {
    variant: Variant,
    tokens: Tokens<R>,
    player: Player,
    openings: bool,
    /// The variant of a game without a `Variant` tag, where a tag chooses the rules.
    untagged: Option<Variant>,
    failed: bool,
    /// The last `Variant` tag, since judging one is slow.
    last_named: Option<(String, Verdict)>,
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
        let (variant, tokens, player) = (variant.clone(), Tokens::new(input), Player::default());
        Reader { variant, tokens, player, openings: false, untagged: None, failed: false, last_named: None }
    }

    /// Reads the games as openings, of which only the moves matter. A result that contradicts them,
    /// or a `Variant` tag that names other rules, is then a warning and not an error.
    pub fn for_openings(self) -> Self {
        Reader { openings: true, ..self }
    }

    /// Reads a game with a `Variant` tag as the built-in variant that it names.
    /// One without the tag is of the shuffled variant if its FEN has castling rights that only that allows.
    pub fn following_tags(self) -> Self {
        Reader { untagged: Some(self.variant.clone()), ..self }
    }

    /// Also reads comments, glyphs and variations.
    pub fn keeping_notes(mut self) -> Self {
        self.tokens.keeps_notes = true;
        self
    }

    /// The first line so far that has U+FFFD, which shows that the stream was saved in another encoding.
    pub fn garbled_line(&self) -> Option<usize> {
        self.tokens.garbled_line
    }

    fn check(&mut self, unchecked: Unchecked) -> Result<PgnGame, PgnError> {
        let Unchecked { line, tags, mut words, notes, marker, fault, mut warnings } = unchecked;
        if let Some(fault) = fault {
            return Err(fault);
        }
        self.follow(find_tag(&tags, "Variant"), find_tag(&tags, "FEN"))
            .map_err(|cause| PgnError::new(line, cause))?;
        let mut object = |cause: String, is_error: bool| {
            let error = PgnError::new(line, cause);
            if is_error {
                return Err(error);
            }
            warnings.push(error);
            Ok(())
        };
        if let Some(name) = find_tag(&tags, "Variant").map(str::trim) {
            let verdict = self.judge(name);
            let says = || format!("the Variant tag says {}, not {}", quote(name), self.variant.name());
            match verdict {
                Verdict::Same => {}
                Verdict::Other => object(says(), !self.openings)?,
                Verdict::Unknown => object(says() + ", and its rules are not known", false)?,
            }
        }

        let tagged = find_tag(&tags, "Result").map(str::trim).filter(|tag| !["", "?"].contains(tag));
        if let Some(tag) = tagged.filter(|tag| marker.is_none() && GameResult::parse(tag).is_none()) {
            // Such as 0-0, where both sides lose. Repeated after the moves, it is not castling.
            words.pop_if(|word| word.1 == tag);
            object(format!("the Result tag says {}, so the game counts as unfinished", quote(tag)), false)?;
        }
        let text = Movetext { line, fen: find_tag(&tags, "FEN"), words: &words };
        let (game, notation) = self.player.play(&self.variant, &text)?;
        if let Some(warning) = notation {
            object(warning.into(), false)?;
        }

        let known = |result: &GameResult| *result != GameResult::Unknown;
        let is_cut = marker.is_none() && game.status() == Status::Ongoing && !self.openings;
        if is_cut && tagged.and_then(GameResult::parse).is_some_and(|result| known(&result)) {
            object("no result follows the moves, so the game may be cut short".into(), false)?;
        }
        let (marker, tagged) = (marker.filter(known), tagged.and_then(GameResult::parse).filter(known));
        if let Some((marker, tagged)) = marker.zip(tagged).filter(|(marker, tagged)| marker != tagged) {
            object(format!("the Result tag says {tagged}, but the moves end with {marker}"), !self.openings)?;
        }
        let result = marker.or(tagged).unwrap_or(GameResult::Unknown);
        // Elsewhere a repetition or the move rule must be claimed, so such a game can still be won.
        let status = game.position().status();
        let is_final = ![Status::Ongoing, Status::FiftyMoves, Status::Counting].contains(&status);
        if is_final && known(&result) && result != game.result() {
            let cause =
                format!("the result is {result}, but the game ends in {status}, which is {}", game.result());
            object(cause, !self.openings)?;
        }
        if let GameResult::Win(winner) = result
            && !is_final
            && !self.openings
            && !game.position().can_win(winner)
        {
            object(format!("the result is {result}, but {winner} has too little to win with"), false)?;
        }
        let notes = if self.tokens.keeps_notes { arrange(notes, words.len()) } else { Vec::new() };
        Ok(PgnGame { line, tags, game, notes, result, warnings })
    }

    fn follow(&mut self, tag: Option<&str>, fen: Option<&str>) -> Result<(), String> {
        let Some(untagged) = self.untagged.clone() else { return Ok(()) };
        self.variant = match tag.map(str::trim).filter(|tag| !["", "?", "-"].contains(tag)) {
            None => fen.and_then(|fen| shuffled_for(&untagged, fen)).unwrap_or(untagged),
            Some(name) if name == self.variant.name() => return Ok(()),
            Some(name) => named(name).map_err(|error| format!("the Variant tag: {error}"))?,
        };
        self.last_named = None;
        Ok(())
    }

    fn judge(&mut self, name: &str) -> Verdict {
        self.last_named.take_if(|(last, _)| last != name);
        self.last_named.get_or_insert_with(|| (name.into(), judge(&self.variant, name))).1
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed {
            return None;
        }
        match next_game(&mut self.tokens) {
            Ok(game) => game.map(|game| self.check(game)),
            Err(error) => {
                self.failed = true;
                let cause = format!("{error}; the rest is not read");
                Some(Err(PgnError { line: self.tokens.line(), cause, fatal: true }))
            }
        }
    }
}
