//! A position as an SVG diagram.

use symchess_api::looks::{self, Tile};
use symchess_core::board::Walling;
use symchess_core::{Color, Game, Piece, Position, Square, Variant};
use symchess_report::diagram::{Cell, Figurine, Picture};

use super::viewer::symbol;
use crate::error::Result;

const SQUARE: i32 = 40;
const MARGIN: i32 = 22;
/// Between Black's hand and the board.
const GAP: i32 = 8;
const DUCK: Figurine = Figurine {
    glyph: 'D',
    is_symbol: false,
    colours: ("#f5d000", "#000"),
    outline: 0,
    wedge: None,
    badge: None,
};
const WOOD: &str = "#e9c687";
const TILE: &str = "#fdf1d3";

fn figurine(variant: &Variant, piece: Piece) -> Figurine {
    let (symbol, white) = (symbol(variant, piece.letter), piece.color == Color::White);
    let badges =
        [(piece.must_shift, '!'), (piece.can_shift, 'S'), (piece.is_veteran, 'V'), (piece.is_unmoved, '1')];
    let tile = Tile::of(variant, piece.color, piece.letter);
    Figurine {
        glyph: tile.as_ref().map(|tile| tile.character).or(symbol).unwrap_or(piece.letter),
        is_symbol: symbol.is_some() && tile.is_none(),
        wedge: tile.as_ref().filter(|tile| tile.points).map(|_| if white { 0 } else { 180 }),
        colours: match (tile, white) {
            (Some(tile), _) => (TILE, tile.ink),
            (None, true) => ("#fff", "#000"),
            (None, false) => ("#111", "#fff"),
        },
        outline: if white { 2 } else { 0 },
        badge: badges.into_iter().find(|badge| badge.0).map(|badge| badge.1.into()),
    }
}

/// The pieces that `color` has in hand, in rows from `top` down, with a count on each that it has several of.
fn hand(position: &Position, color: Color, top: i32) -> Vec<Cell> {
    let (held, variant) = (position.hand(color).collect::<Vec<_>>(), position.variant());
    let files = i32::from(variant.files());
    let cell = |(alike, index): (&[Piece], i32)| Cell {
        x: MARGIN + SQUARE * (index % files),
        y: top + SQUARE * (index / files),
        ground: "#e4e4e4",
        piece: Some(Figurine {
            badge: (alike.len() > 1).then(|| alike.len().to_string()),
            ..figurine(variant, alike[0])
        }),
        reached: false,
        captures: false,
    };
    held.chunk_by(|a, b| a.letter == b.letter).zip(0..).map(cell).collect()
}

/// The last position of `game`, as SVG. It marks the last move, and the legal moves of the pieces on `origins`.
/// Black's hand stands above the board, and White's below.
pub fn board_svg(game: &Game, origins: &[Square]) -> Result<String> {
    let (position, variant) = (game.position(), game.position().variant());
    let (moves, has_duck) = (position.legal_moves(), variant.walling() == Walling::Duck);
    let (files, ranks) = (i32::from(variant.files()), i32::from(variant.ranks()));
    let (above, lines) = (hand(position, Color::Black, 0), looks::lines(variant));
    let is_plain = !lines.is_empty();
    let top = above.last().map_or(0, |cell| cell.y + SQUARE + GAP);
    let bottom = top + SQUARE * ranks;
    let below = hand(position, Color::White, bottom + MARGIN);
    let marked = |square| moves.iter().filter(move |mv| mv.to() == square && origins.contains(&mv.from()));
    let cell = |square: Square| Cell {
        x: MARGIN + SQUARE * i32::from(variant.file_of(square)),
        y: bottom - SQUARE * (1 + i32::from(variant.rank_of(square))),
        ground: match (
            game.moves().last().is_some_and(|mv| [mv.from(), mv.to()].contains(&square)),
            variant.is_dark(square) && !is_plain,
        ) {
            _ if variant.is_hole(square) => "#fff",
            _ if position.is_wall(square) && !has_duck => "#555",
            (true, true) => "#b5a642",
            (true, false) => "#e6dc7d",
            (false, dark) if Color::BOTH.iter().any(|&color| variant.is_goal(color, square)) => {
                if dark {
                    "#6d9169"
                } else {
                    "#90c19b"
                }
            }
            (false, _) if is_plain => WOOD,
            (false, true) => "#b58863",
            (false, false) => "#f0d9b5",
        },
        piece: (position.piece_at(square).map(|piece| figurine(variant, piece)))
            .or((has_duck && position.is_wall(square)).then_some(DUCK)),
        reached: marked(square).next().is_some(),
        captures: marked(square).any(|&mv| position.facts(mv).is_some_and(|facts| facts.captured.is_some())),
    };
    let file_labels = (0..files)
        .map(|file| (MARGIN + SQUARE * file + SQUARE / 2, bottom + 15, char::from(b'a' + file as u8).into()));
    let rank_labels =
        (0..ranks).map(|rank| (MARGIN / 2, bottom - SQUARE * rank - 16, (rank + 1).to_string()));
    let line = |ends: [[i32; 2]; 2]| {
        let [[x, y], [to_x, to_y]] = ends.map(|[x, y]| [MARGIN + SQUARE / 2 * x, bottom - SQUARE / 2 * y]);
        [x, y, to_x, to_y]
    };
    let picture = Picture {
        title: format!("{}: {}", variant.name(), position.fen()),
        width: MARGIN + SQUARE * files,
        height: below.last().map_or(bottom + MARGIN, |cell| cell.y + SQUARE),
        cells: variant.squares().map(cell).chain(above).chain(below).collect(),
        lines: lines.into_iter().map(line).collect(),
        labels: file_labels.chain(rank_labels).collect(),
    };
    Ok(picture.svg()?)
}
