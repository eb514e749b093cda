//! Pasted FEN and PGN as the tree of moves that a page keeps, and that tree as PGN.

use std::fmt::Display;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use symchess_core::pgn::{self, Notes, PgnError, PgnGame, Variation};
use symchess_core::{Game, GameResult, Position, Variant};

use super::App;
use super::position::{MOST_PLIES, Played};
use super::variant::{Choice, choice_json};

/// Each takes four levels of JSON, whose reader allows 128.
const DEEPEST_VARIATION: usize = 24;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Line {
    comments: Vec<String>,
    moves: Vec<Step>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Step {
    uci: String,
    san: String,
    glyphs: Vec<u8>,
    comments: Vec<String>,
    variations: Vec<Line>,
}

impl Line {
    /// A side line ends before its first illegal move, with a warning.
    fn new(mut position: Position, line: Variation, depth: usize, warnings: &mut Vec<String>) -> Line {
        let mut notes = line.notes.into_iter();
        let mut built = Line { comments: notes.next().unwrap_or_default().comments, moves: Vec::new() };
        for text in &line.moves {
            let Notes { glyphs, comments, mut variations, .. } = notes.next().unwrap_or_default();
            if depth == DEEPEST_VARIATION && !std::mem::take(&mut variations).is_empty() {
                warnings.push(format!("side lines more than {DEEPEST_VARIATION} deep are left out"));
            }
            let before = position.clone();
            match before.parse_move(text).and_then(|mv| position.play(mv).map(|()| mv)) {
                Ok(mv) => {
                    let side = |line| Line::new(before.clone(), line, depth + 1, warnings);
                    let variations = variations.into_iter().map(side).collect();
                    built.moves.push(Step {
                        uci: before.uci(mv),
                        san: before.san(mv),
                        glyphs,
                        comments,
                        variations,
                    });
                }
                Err(error) => {
                    warnings.push(format!("a side line is cut at move {}: {error}", before.move_number()));
                    break;
                }
            }
        }
        built
    }

    fn into_variation(self) -> Variation {
        let mut line = Variation { moves: Vec::new(), notes: vec![Notes::default()] };
        line.notes[0].comments = self.comments;
        for Step { san, glyphs, comments, variations, .. } in self.moves {
            let mut notes = Notes::default();
            (notes.glyphs, notes.comments) = (glyphs, comments);
            notes.variations = variations.into_iter().map(Line::into_variation).collect();
            line.moves.push(san);
            line.notes.push(notes);
        }
        line
    }
}

fn games<'a>(variant: &Variant, text: &'a str) -> impl Iterator<Item = Result<PgnGame, PgnError>> + use<'a> {
    pgn::Reader::new(variant, text.as_bytes()).keeping_notes().following_tags()
}

fn record(game: &Game, notes: Vec<Notes>, mut warnings: Vec<String>) -> Result<Value> {
    ensure!(game.moves().len() <= MOST_PLIES, "a game may have at most {MOST_PLIES} plies");
    let (start, moves) = (game.start(), game.moves().iter().map(|&mv| game.start().uci(mv)).collect());
    let line = Line::new(start.clone(), Variation { moves, notes }, 0, &mut warnings);
    let fen = Some(start.fen()).filter(|fen| *fen != start.variant().start().fen());
    Ok(json!({"choice": choice_json(start.variant()), "fen": fen, "line": line, "warnings": warnings}))
}

/// What is pasted onto another variant's board is often chess.
fn or_as_chess<T, E: Display>(
    variant: &Variant,
    first: Result<T, E>,
    again: impl FnOnce(&Variant) -> Option<Result<T, E>>,
) -> Result<T> {
    first.or_else(|own| match again(&Variant::builtin("chess")?) {
        Some(Ok(read)) => Ok(read),
        Some(Err(other)) if other.to_string() != own.to_string() => {
            bail!("As {}: {own}\nAs chess: {other}", variant.name())
        }
        _ => bail!("{own}"),
    })
}

/// Game `index` of `text`.
pub fn read_pgn(variant: &Variant, text: &str, index: usize) -> Result<Value> {
    let read = games(variant, text).nth(index).context("there is no such game in the text")?;
    let read = or_as_chess(variant, read, |chess| games(chess, text).nth(index))?;
    let mut value = record(&read.game, read.notes, read.warnings.iter().map(ToString::to_string).collect())?;
    value["tags"] = json!(read.tags);
    value["result"] = json!(read.result.as_str());
    value["games"] = json!(games(variant, text).count());
    Ok(value)
}

#[derive(Deserialize)]
pub struct Pasted {
    #[serde(flatten)]
    choice: Choice,
    text: String,
    #[serde(default)]
    index: usize,
}

pub fn read(app: &App, pasted: Pasted) -> Result<Value> {
    let (variant, text) = (pasted.choice.load(app)?, pasted.text.trim_start_matches('\u{feff}').trim());
    // Only a FEN's first word has more than one slash, and a board has at least five ranks.
    if text.split_whitespace().next().is_some_and(|word| word.matches('/').count() > 2) {
        let position = or_as_chess(&variant, variant.position(text), |chess| Some(chess.position(text)))?;
        return record(&Game::new(position), Vec::new(), Vec::new());
    }
    read_pgn(&variant, text, pasted.index)
}

/// The game that an address holds.
pub fn follow(app: &App, played: Played) -> Result<Value> {
    record(&played.game(app)?, Vec::new(), Vec::new())
}

#[derive(Deserialize)]
pub struct Kept {
    #[serde(flatten)]
    start: Played,
    line: Line,
    #[serde(default)]
    tags: Vec<(String, String)>,
    /// Counts only where the rules give none.
    result: Option<String>,
}

pub fn write(app: &App, kept: Kept) -> Result<Value> {
    let mut game = kept.start.game(app)?;
    kept.line.moves.iter().try_for_each(|step| game.play_text(&step.uci).map(drop))?;
    let claimed = kept.result.as_deref().and_then(GameResult::parse);
    let result = claimed.filter(|_| game.result() == GameResult::Unknown).unwrap_or(game.result());
    let tags: Vec<(&str, &str)> =
        kept.tags.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    Ok(json!({"text": pgn::write_with_notes(&game, result, &tags, &kept.line.into_variation().notes)}))
}
