//! The rules, checked through the public API against independent values.

mod betza_formats;
mod beyond;
mod cases;
mod dialects;
mod eastern;
mod effects;
mod encoding;
mod endings;
mod fairy;
mod families;
mod fuzz;
mod ini;
mod large;
mod mixes;
mod notation;
mod pgn_tree;
mod properties;
mod reference;
mod variant_files;

use symchess_core::{Game, Move, Position, Variant};

fn case_file(name: &str) -> String {
    std::fs::read_to_string(format!("{}/../cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The `input` and `expected` of one case of `inputs.json`.
fn input_case(id: &str) -> (serde_json::Value, serde_json::Value) {
    let cases: Vec<serde_json::Value> = serde_json::from_str(&case_file("inputs.json")).unwrap();
    let case = cases.iter().find(|case| case["id"] == id).unwrap();
    (case["input"].clone(), case["expected"].clone())
}

fn position(variant: &str, fen: &str) -> Position {
    Variant::builtin(variant).unwrap().position(fen).unwrap()
}

fn played(start: Position, moves: &str) -> Game {
    let mut game = Game::new(start);
    for text in moves.split_whitespace() {
        game.play_text(text).unwrap();
    }
    game
}

/// The legal moves, or an even sample of them where there are hundreds.
fn some_moves(position: &Position) -> impl Iterator<Item = Move> {
    let moves = position.legal_moves();
    let step = 1 + moves.len() / 100;
    moves.into_iter().step_by(step)
}
