//! `symchess show`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use symchess_core::text::quote;
use symchess_core::{Game, Status};
use symchess_lab::{Inputs, Output, board_svg};

use super::args::{PositionArgs, wrong_call};
use crate::terminal::print::{raw, say};
use crate::view::board::{self, Script, Style};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Print the FEN, the status and the legal moves as JSON
    #[arg(long)]
    json: bool,
    /// Also draw the position in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// In the drawing, mark the moves of the pieces on these squares
    #[arg(long, requires = "svg", value_delimiter = ',', value_name = "SQUARE[,...]")]
    mark: Vec<String>,
    /// How the pieces are written
    #[arg(long, value_enum, default_value = "letters")]
    style: Script,
}

pub fn run(args: Args) -> Result<()> {
    let mut inputs = Inputs::default();
    let game = args.position.game(&mut inputs)?;
    let position = game.position();
    if let Some(path) = &args.svg {
        let out = Output::open(path, &inputs)?;
        let square = |name: &String| {
            position
                .variant()
                .parse_square(name)
                .ok_or_else(|| wrong_call(format!("{} is not a square of this board", quote(name))))
        };
        out.write(board_svg(&game, &args.mark.iter().map(square).collect::<Result<Vec<_>>>()?)?)?;
    }
    if args.json {
        let mut moves: Vec<_> =
            position.legal_moves().iter().map(|&mv| (position.uci(mv), position.san(mv))).collect();
        moves.sort();
        let moves: Vec<_> = moves.iter().map(|(uci, san)| json!({"uci": uci, "san": san})).collect();
        say!("{}", json!({"fen": position.fen(), "status": game.status().as_str(), "moves": moves}));
        return Ok(());
    }
    let style = Style { script: args.style, coloured: console::colors_enabled(), ..Style::PLAIN };
    raw(&format!("{}\n\n", board::draw(&game, style)));
    say!("FEN: {}\nStatus: {}\n{}", position.fen(), status_text(&game), legal_moves_text(&game));
    Ok(())
}

pub fn status_text(game: &Game) -> String {
    let position = game.position();
    match game.status() {
        Status::Ongoing => format!(
            "ongoing, {} to move{}",
            position.turn(),
            if position.in_check() { ", in check" } else { "" }
        ),
        over => format!("{over}, {}", game.result()),
    }
}

pub fn legal_moves_text(game: &Game) -> String {
    let mut moves: Vec<String> =
        game.position().legal_moves().iter().map(|&mv| game.position().san(mv)).collect();
    moves.sort();
    let rows: String = moves.chunks(12).map(|row| format!("\n  {}", row.join(" "))).collect();
    format!("{} legal moves{rows}", moves.len())
}
