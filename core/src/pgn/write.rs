//! Writing a game in PGN's export format.

use std::fmt::Write;

use crate::{Color, Game, GameResult};

const LINE_WIDTH: usize = 79;
const CHESS_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

/// One game, ending with a blank line. `Result`, `Variant`, `SetUp` and `FEN` are added to `tags`.
pub fn write(game: &Game, result: GameResult, tags: &[(&str, &str)]) -> String {
    let mut out = String::with_capacity(400 + 8 * game.moves().len());
    for (name, unknown) in ROSTER {
        push_tag(&mut out, name, tags.iter().find(|tag| tag.0 == name).map_or(unknown, |tag| tag.1));
    }
    push_tag(&mut out, "Result", result.as_str());
    let variant = game.start().variant();
    if variant.name() != "chess" {
        push_tag(&mut out, "Variant", variant.name());
    }
    let fen = game.start().fen();
    // A program that does not know the variant can still show a game that gives its start.
    if fen != CHESS_START || fen != variant.start().fen() {
        push_tag(&mut out, "SetUp", "1");
        push_tag(&mut out, "FEN", &fen);
    }
    for &(name, value) in tags.iter().filter(|tag| ROSTER.iter().all(|known| known.0 != tag.0)) {
        push_tag(&mut out, name, value);
    }
    out.push('\n');

    let mut line_start = out.len();
    let mut push_word = |word: &str| {
        if out.len() - line_start + 1 + word.len() > LINE_WIDTH {
            out.push('\n');
            line_start = out.len();
        } else if out.len() > line_start {
            out.push(' ');
        }
        out.push_str(word);
    };
    let mut first = true;
    game.replay(|position, mv| {
        match (position.turn(), std::mem::take(&mut first)) {
            (Color::White, _) => push_word(&format!("{}.", position.move_number())),
            (Color::Black, true) => push_word(&format!("{}...", position.move_number())),
            (Color::Black, false) => {}
        }
        push_word(&position.san(mv));
    });
    push_word(result.as_str());
    out + "\n\n"
}

fn push_tag(out: &mut String, name: &str, value: &str) {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
    let _ = writeln!(out, "[{name} \"{value}\"]");
}
