//! Writing a game in PGN's export format.

use std::fmt::Write;

use super::{Notes, Variation};
use crate::{Game, GameResult};

const LINE_WIDTH: usize = 79;
const CHESS_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];
/// The tags that follow the roster.
const MADE: [&str; 4] = ["Result", "Variant", "SetUp", "FEN"];

/// One game, ending with a blank line. `Result`, `Variant`, `SetUp` and `FEN` come from the game,
/// unless `tags` has its own name for the variant or its own spelling of the start.
pub fn write(game: &Game, result: GameResult, tags: &[(&str, &str)]) -> String {
    write_with_notes(game, result, tags, &[])
}

/// As [`write`], with what comes before the first move and then what follows each.
///
/// ```
/// use symchess_core::{Variant, pgn};
///
/// let text = "1. e4!? {open} (1. d4 d5) e5 *";
/// let read = pgn::Reader::new(&Variant::builtin("chess")?, text.as_bytes()).keeping_notes().next().unwrap()?;
/// let written = pgn::write_with_notes(&read.game, read.result, &[], &read.notes);
/// assert!(written.ends_with("1. e4 $5 {open} (1. d4 d5) 1... e5 *\n\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_with_notes(game: &Game, result: GameResult, tags: &[(&str, &str)], notes: &[Notes]) -> String {
    let mut out = String::with_capacity(400 + 8 * game.moves().len());
    let given = |name: &str| tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1);
    for (name, unknown) in ROSTER {
        push_tag(&mut out, name, given(name).unwrap_or(unknown));
    }
    // Such as 0-0, where both sides lose.
    let is_unusual = |tag: &&str| !["", "?"].contains(&tag.trim()) && GameResult::parse(tag).is_none();
    let unusual = given("Result").filter(is_unusual).filter(|_| result == GameResult::Unknown);
    push_tag(&mut out, "Result", unusual.unwrap_or(result.as_str()));
    let variant = game.start().variant();
    if let Some(name) = given("Variant").or(Some(variant.name()).filter(|&name| name != "chess")) {
        push_tag(&mut out, "Variant", name);
    }
    let fen = game.start().fen();
    let spelt = given("FEN").filter(|text| variant.position(text).is_ok_and(|start| start.fen() == fen));
    // A program that does not know the variant can still show a game that gives its start.
    let is_needed = fen != variant.start().fen() || (fen != CHESS_START && given("Variant").is_none());
    if let Some(fen) = spelt.or(is_needed.then_some(&fen)) {
        push_tag(&mut out, "SetUp", "1");
        push_tag(&mut out, "FEN", fen);
    }
    let is_written = |name: &str| {
        ROSTER.iter().map(|tag| &tag.0).chain(&MADE).any(|known| known.eq_ignore_ascii_case(name))
    };
    for &(name, value) in tags.iter().filter(|tag| !is_written(tag.0)) {
        push_tag(&mut out, &name.replace(|c: char| c.is_control() || "[]\" ".contains(c), "_"), value);
    }
    out.push('\n');

    let mut moves = Vec::with_capacity(game.moves().len());
    game.replay(|position, mv| moves.push(position.san(mv)));
    let mut text = Movetext { line_start: out.len(), out, opens: 0 };
    text.line(2 * (game.start().move_number() - 1) + game.start().turn().index() as u32, &moves, notes);
    text.word(result.as_str());
    text.out + "\n\n"
}

struct Movetext {
    out: String,
    line_start: usize,
    /// The brackets that wait to be joined to the next word.
    opens: usize,
}

impl Movetext {
    fn word(&mut self, word: &str) {
        // Some readers skip a line that starts with this sign, even in a comment.
        let is_full = self.out.len() - self.line_start + 1 + self.opens + word.len() > LINE_WIDTH;
        if is_full && !word.starts_with('%') {
            self.out.push('\n');
            self.line_start = self.out.len();
        } else if self.out.len() > self.line_start {
            self.out.push(' ');
        }
        self.out.extend(std::iter::repeat_n('(', std::mem::take(&mut self.opens)));
        self.out.push_str(word);
    }

    fn comment(&mut self, text: &str) {
        let text = format!("{{{}}}", text.replace('}', ")").replace(char::is_control, " "));
        // A command such as `[%eval 0.25]` stays on one line.
        if text.len() <= LINE_WIDTH / 2 {
            return self.word(&text);
        }
        text.split_whitespace().for_each(|word| self.word(word));
    }

    fn remarks(&mut self, notes: &Notes) {
        notes.glyphs.iter().for_each(|glyph| self.word(&format!("${glyph}")));
        notes.comments.iter().for_each(|text| self.comment(text));
    }

    fn side_line(&mut self, first: u32, line: &Variation) {
        self.opens += 1;
        self.line(first, &line.moves, &line.notes);
        match self.opens {
            0 => self.out.push(')'),
            _ => self.opens -= 1,
        }
    }

    /// `first` is the plies of the game before it.
    fn line(&mut self, first: u32, moves: &[String], notes: &[Notes]) {
        if let Some(before) = notes.first() {
            self.remarks(before);
            before
                .variations
                .iter()
                .filter(|_| moves.is_empty())
                .for_each(|side| self.side_line(first, side));
        }
        let mut is_broken = true;
        for (index, (ply, text)) in (first..).zip(moves).enumerate() {
            if ply % 2 == 0 || is_broken {
                self.word(&format!("{}{}", ply / 2 + 1, if ply % 2 == 0 { "." } else { "..." }));
            }
            self.word(&text.replace(|c: char| c.is_control() || "{}()[]; ".contains(c), "_"));
            is_broken = false;
            let Some(after) = notes.get(index + 1) else { continue };
            self.remarks(after);
            is_broken = !after.comments.is_empty();
            for variation in notes[0].variations.iter().filter(|_| index == 0).chain(&after.variations) {
                self.side_line(ply, variation);
                is_broken = true;
            }
        }
    }
}

fn push_tag(out: &mut String, name: &str, value: &str) {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    let _ = writeln!(out, "[{name} \"{value}\"]");
}
