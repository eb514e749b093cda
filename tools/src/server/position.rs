//! The position that a page has reached, with all that the rules say of it.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use symchess_core::{Color, Game, Move, Piece, Position, Square, Variant};
use symchess_lab::board_svg;

use super::App;
use super::variant::{Choice, color_name, token};
use crate::view::words::outcome;

pub const MOST_PLIES: usize = 2000;

/// A game so far.
#[derive(Deserialize)]
pub struct Played {
    #[serde(flatten)]
    choice: Choice,
    fen: Option<String>,
    /// In SAN or coordinates.
    #[serde(default)]
    moves: Vec<String>,
}

impl Played {
    pub fn game(&self, app: &App) -> Result<Game> {
        ensure!(self.moves.len() <= MOST_PLIES, "a game may have at most {MOST_PLIES} plies");
        let variant = self.choice.load(app)?;
        let mut game = Game::new(self.fen.as_ref().map_or(Ok(variant.start()), |fen| variant.position(fen))?);
        self.moves.iter().try_for_each(|text| game.play_text(text).map(drop))?;
        Ok(game)
    }
}

fn man(variant: &Variant, (square, piece): (Square, Piece)) -> Value {
    let first = if variant.has_swap() { "can swap" } else { "has its first leap" };
    let marks = [
        (piece.must_shift, "must shift"),
        (piece.can_shift, "can shift"),
        (piece.is_veteran, "veteran"),
        (piece.is_unmoved, first),
    ];
    json!({
        "square": variant.square_name(square),
        "color": color_name(piece.color),
        "letter": piece.letter,
        "token": token(variant, piece),
        "mark": marks.into_iter().find(|mark| mark.0).map(|mark| mark.1),
    })
}

fn move_json(position: &Position, mv: Move) -> Value {
    let (name, facts) = (|square| position.variant().square_name(square), position.facts(mv));
    // A king may also castle by going to its rook.
    let leads_here =
        |square: &String| position.parse_move(&(name(mv.from()) + square)).is_ok_and(|read| read == mv);
    let mut partners = position.men(position.turn()).filter(|_| facts.is_some_and(|facts| facts.castling));
    json!({
        "rook": partners.find_map(|(square, _)| Some(name(square)).filter(leads_here)),
        "uci": position.uci(mv),
        "san": position.san(mv),
        "from": name(mv.from()),
        "to": name(mv.to()),
        "promotion": position.coordinates(mv).2,
        "captures": facts.is_some_and(|facts| facts.captured.is_some()),
        "shifts": facts.is_some_and(|facts| facts.shift || facts.swap),
    })
}

pub fn view(app: &App, played: Played) -> Result<Value> {
    let mut game = played.game(app)?;
    let (position, outcome, result) = (game.position().clone(), outcome(&game), game.result());
    let last = game.undo().map(|mv| move_json(game.position(), mv));
    let variant = position.variant();
    let men = || Color::BOTH.into_iter().flat_map(|color| position.men(color));
    let checked =
        men().find(|(_, piece)| position.in_check() && (piece.color, piece.letter) == (position.turn(), 'K'));
    let side = |color: Color| {
        json!({
            "vacancies": variant.promotion_needs_vacancy().then(|| position.promotion_choices(color)),
            "checks": position.checks_left(color),
        })
    };
    let legal = position.legal_moves().into_iter().filter(|_| outcome.is_none());
    Ok(json!({
        "fen": position.fen(),
        "turn": color_name(position.turn()),
        "number": position.move_number(),
        "men": men().map(|placed| man(variant, placed)).collect::<Vec<_>>(),
        "legal": legal.map(|mv| move_json(&position, mv)).collect::<Vec<_>>(),
        "last": last,
        "check": checked.map(|(square, _)| variant.square_name(square)),
        "white": side(Color::White),
        "black": side(Color::Black),
        "count": position.count_left(),
        "result": result.as_str(),
        "outcome": outcome,
    }))
}

pub fn svg(app: &App, played: Played) -> Result<Value> {
    Ok(json!({"text": board_svg(&played.game(app)?, &[])?}))
}
