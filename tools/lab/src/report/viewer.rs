//! Sample games as JSON for the page's board, which knows no rules and only replays changed squares.

use serde::Serialize;
use symchess_core::{Color, Position};

use crate::analysis::summary::ArmSummary;
use crate::error::Result;
use crate::store::record::Record;

#[derive(Serialize)]
struct Sample {
    title: String,
    files: u8,
    ranks: u8,
    /// The first sets the board up.
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    /// Such as `12... Nf6`.
    text: String,
    /// Centipawns for White, from the search that chose the move.
    score: Option<i16>,
    /// Each square that changed, with its man: `w` or `b`, a glyph, and any badge.
    squares: Vec<(usize, String)>,
}

/// The filled chess symbol for a letter, where the piece with that letter is the orthodox one.
pub fn symbol(variant: &symchess_core::Variant, letter: char) -> Option<char> {
    let orthodox = letter == 'P'
        || variant.pieces().any(|piece| piece.letter == letter && piece.moves == letter.to_string());
    "KQRBNP".find(letter).filter(|_| orthodox).and_then(|index| "♚♛♜♝♞♟".chars().nth(index))
}

fn men(position: &Position) -> Vec<String> {
    let man = |square| {
        let piece = position.piece_at(square)?;
        let side = if piece.color == Color::White { 'w' } else { 'b' };
        let badge = if piece.can_shift {
            "S"
        } else if piece.is_veteran {
            "V"
        } else {
            ""
        };
        Some(format!("{side}{}{badge}", symbol(position.variant(), piece.letter).unwrap_or(piece.letter)))
    };
    position.variant().squares().map(|square| man(square).unwrap_or_default()).collect()
}

fn sample(arm: &ArmSummary, number: u32, record: &Record) -> Sample {
    let (mut boards, mut moves) = (Vec::new(), vec![("Start".to_owned(), None)]);
    record.for_each_ply(|ply| {
        let dots = if ply.position.turn() == Color::White { "." } else { "..." };
        let text = format!("{}{dots} {}", ply.position.move_number(), ply.position.san(ply.mv));
        boards.push(men(ply.position));
        moves.push((text, (ply.info.depth > 0).then_some(ply.info.score)));
    });
    boards.push(men(record.game.position()));
    let mut shown = vec![String::new(); boards[0].len()];
    let step = |(board, (text, score)): (Vec<String>, _)| {
        let squares =
            board.iter().cloned().enumerate().filter(|(square, man)| shown[*square] != *man).collect();
        shown = board;
        Step { text, score, squares }
    };
    let [white, black] = &record.players;
    let players = if white == black { String::new() } else { format!(", {white} v {black}") };
    Sample {
        title: format!(
            "{}, game {number}{players}: {}, {}",
            arm.title(),
            record.result,
            record.termination.as_str()
        ),
        files: arm.arm.variant.files(),
        ranks: arm.arm.variant.ranks(),
        steps: boards.into_iter().zip(moves).map(step).collect(),
    }
}

pub fn games(arms: &[ArmSummary]) -> Result<Option<String>> {
    let samples: Vec<Sample> = arms
        .iter()
        .flat_map(|arm| arm.samples.iter().map(move |(number, record)| sample(arm, *number, record)))
        .collect();
    // Written so, no text of a user's can end the script element that holds it.
    let json = serde_json::to_string(&samples)?.replace('<', "\\u003c");
    Ok((!samples.is_empty()).then_some(json))
}
