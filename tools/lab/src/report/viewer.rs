//! Sample games as JSON for the app's board, which knows no rules and only replays the pieces that change.

use serde::Serialize;
use symchess_api::position::{self, Delta, Piece};
use symchess_api::variant::{Description, description};
use symchess_core::{Color, Move, Position};
use symchess_search::Score;

use super::pieces;
use crate::analysis::summary::ArmSummary;
use crate::error::Result;
use crate::store::record::{Record, Termination};

#[derive(Serialize)]
pub struct Sample {
    title: String,
    /// What its letters stand for.
    key: String,
    variant: Description,
    /// The first sets the board up.
    steps: Vec<Step>,
}

#[derive(Serialize)]
struct Step {
    /// Such as `12... Nf6, evaluation +0.31`.
    text: String,
    /// Centipawns for White, from the search that chose the move.
    score: Option<i16>,
    delta: Delta,
    walls: Vec<String>,
    check: Option<String>,
    /// The letters of what White and Black hold, where there are hands.
    #[serde(skip_serializing_if = "Option::is_none")]
    hands: Option<[String; 2]>,
}

/// The filled chess symbol for a letter, where the piece with that letter is the orthodox one.
pub fn symbol(variant: &symchess_core::Variant, letter: char) -> Option<char> {
    let orthodox =
        letter == 'P' || variant.pieces().any(|piece| piece.letter == letter && piece.is_orthodox());
    "KQRBNP".find(letter).filter(|_| orthodox).and_then(|index| "♚♛♜♝♞♟".chars().nth(index))
}

/// Those of `pieces` that `others` lacks.
fn without(pieces: &[Piece], others: &[Piece]) -> Vec<Piece> {
    pieces.iter().filter(|piece| !others.contains(piece)).cloned().collect()
}

/// What the search that chose a move thought of the position after it.
fn opinion(score: i16) -> Option<String> {
    let side = if score > 0 { "White" } else { "Black" };
    match Score::from_mate(1).centipawns() - i32::from(score).abs() {
        ..=0 => None,
        plies @ ..1000 => Some(format!("{side} mates in {}", (plies + 1) / 2)),
        _ if score == 0 => Some("evaluation 0.00".into()),
        _ => Some(format!("evaluation {:+.2}", f64::from(score) / 100.0)),
    }
}

/// Such as `1-0, checkmate`.
fn outcome(record: &Record) -> String {
    let (result, how) = (record.result, record.termination);
    let result = if result.score(Color::White).is_some() { result.to_string() } else { "no result".into() };
    if how == Termination::Unknown { result } else { format!("{result}, {}", how.as_str()) }
}

/// Such as `12... Nf6`.
pub fn numbered(position: &Position, mv: Move) -> String {
    let dots = if position.turn() == Color::White { "." } else { "..." };
    format!("{}{dots} {}", position.move_number(), position.san(mv))
}

impl Sample {
    /// `captions` has a text and a score for each of `positions`, of which there is at least one.
    pub fn new(title: String, positions: &[Position], captions: Vec<(String, Option<i16>)>) -> Sample {
        let (variant, mut shown) = (positions[0].variant(), Vec::new());
        let step = |(position, (text, score)): (&Position, _)| {
            let (pieces, name) = (position::pieces(position), |square| variant.square_name(square));
            let delta = Delta { removed: without(&shown, &pieces), added: without(&pieces, &shown) };
            shown = pieces;
            let (walls, check) =
                (position.walls().map(name).collect(), position.checked_pieces().next().map(name));
            let hand = |color| position.hand(color).map(|piece| piece.letter).collect();
            Step {
                text,
                score,
                delta,
                walls,
                check,
                hands: variant.has_drops().then(|| Color::BOTH.map(hand)),
            }
        };
        Sample {
            title,
            key: pieces::key(variant),
            variant: Description { diagrams: Vec::new(), toml: String::new(), ..description(variant) },
            steps: positions.iter().zip(captions).map(step).collect(),
        }
    }
}

fn sample(arm: &ArmSummary, number: u32, record: &Record) -> Sample {
    let (mut positions, mut captions) = (Vec::new(), vec![("Start".to_owned(), None)]);
    record.for_each_ply(|ply| {
        let text = numbered(ply.position, ply.mv);
        let score = (ply.info.depth > 0).then_some(ply.info.score);
        let opinion = score.filter(|_| ply.index + 1 < record.game.moves().len()).and_then(opinion);
        positions.push(ply.position.clone());
        captions.push((opinion.map_or(text.clone(), |opinion| format!("{text}, {opinion}")), score));
    });
    let note = if record.note.is_empty() { String::new() } else { format!(" ({})", record.note) };
    captions[positions.len()].0 += &format!(": {}{note}", outcome(record));
    positions.push(record.game.position().clone());
    let [white, black] = &record.players;
    let players = if white == black { String::new() } else { format!(", {white} v {black}") };
    Sample::new(format!("{}, game {number}{players}: {}", arm.title(), outcome(record)), &positions, captions)
}

pub fn json(samples: &[Sample]) -> Result<Option<String>> {
    // Written so, no text of a user's can end the script element that holds it.
    let json = serde_json::to_string(samples)?.replace('<', "\\u003c");
    Ok((!samples.is_empty()).then_some(json))
}

pub fn games(arms: &[ArmSummary]) -> Result<Option<String>> {
    let of_arm = |arm: &ArmSummary| {
        Vec::from_iter(arm.samples.iter().map(|(number, record)| sample(arm, *number, record)))
    };
    json(&Vec::from_iter(arms.iter().flat_map(of_arm)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mate_is_counted_from_the_board_after_the_move() {
        let after = |moves, sign: i32| opinion((sign * Score::from_mate(moves).centipawns()) as i16);
        assert_eq!(after(1, 1), None);
        assert_eq!(after(3, 1).unwrap(), "White mates in 2");
        assert_eq!(after(2, -1).unwrap(), "Black mates in 1");
        // The loser's move brings the mate no nearer.
        assert_eq!(after(-2, 1).unwrap(), "Black mates in 2");
        assert_eq!(opinion(-31).unwrap(), "evaluation -0.31");
    }
}
