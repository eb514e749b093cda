//! The wall or the gated piece that a move ends with: `e4,d5` and `e2e4,e4d5`, or `Nf3/H` and `g1f3h`.

use super::view::View;
use crate::board::{Bitboard, Board, Geometry, MoveKind, PieceType, Walling};
use crate::{Move, Square};

/// What the end of a move's text says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addition {
    None,
    Wall(Square),
    /// With its square, if the text names that.
    Gated(PieceType, Option<Square>),
}

pub fn push_san<G: Geometry>(position: &View<G>, mv: Move, text: &mut String) {
    let (t, size) = (position.tables, position.tables.size());
    if let Some(wall) = mv.wall() {
        text.push(',');
        size.push_name(wall, text);
    }
    if let Some(((piece_type, _), gate)) = mv.gated().zip(Board::gate(t, mv)) {
        text.extend(['/', t.rules.letter(piece_type)]);
        if mv.is(MoveKind::Castling) {
            size.push_name(gate, text);
        }
    }
}

/// Splits a square's name from the front of `text`.
fn split_square<'a, G: Geometry>(position: &View<G>, text: &'a str) -> Option<(Square, &'a str)> {
    let end = 1 + text.get(1..)?.bytes().take_while(u8::is_ascii_digit).count();
    Some((position.tables.size().parse(&text[..end])?, &text[end..]))
}

/// The text of the move itself and its wall, or `None` if a comma is followed by no square. XBoard puts a
/// promotion after the wall.
pub fn split_wall<G: Geometry>(position: &View<G>, text: &str) -> Option<(String, Addition)> {
    let Some((head, tail)) = text.split_once(',') else { return Some((text.into(), Addition::None)) };
    let first = split_square(position, tail.trim_start())?;
    let (wall, promotion) = split_square(position, first.1).unwrap_or(first);
    (promotion.len() <= 1)
        .then(|| (format!("{}{promotion}", head.trim_end_matches(['+', '#'])), Addition::Wall(wall)))
}

/// The text of the move itself and its gated piece, if `text` can be read as having one.
pub fn split_gated<G: Geometry>(position: &View<G>, text: &str) -> Option<(String, Addition)> {
    let rules = position.variant().rules();
    let type_of = |letter: &str| rules.type_of(letter.parse::<char>().ok()?.to_ascii_uppercase());
    if let Some((head, tail)) = text.rsplit_once('/') {
        let (letter, square) = tail.split_at_checked(1)?;
        let gate = if square.is_empty() { None } else { Some(rules.size.parse(square)?) };
        return Some((head.into(), Addition::Gated(type_of(letter)?, gate)));
    }
    let (from, rest) = split_square(position, text)?;
    let (to, letter) = split_square(position, rest)?;
    // Castling that gates on the rook's square is written from there.
    let is_reversed = rules.castles.iter().flatten().any(|c| (c.rook_from, c.king_from) == (from, to))
        && position.board.side(position.turn()).has(to);
    let squares = if is_reversed { [to, from] } else { [from, to] };
    Some((
        squares.map(|square| rules.size.name(square)).concat(),
        Addition::Gated(type_of(letter)?, Some(from)),
    ))
}

/// The legal move that `addition` makes of `mv`, or why there is none.
pub fn complete<G: Geometry>(position: &View<G>, mv: Move, addition: Addition) -> Result<Move, String> {
    match (addition, position.tables.walling()) {
        (Addition::Gated(piece_type, gate), _) => with_gated(position, mv, piece_type, gate),
        (Addition::None, Walling::None) => Ok(mv),
        (Addition::Wall(_), Walling::None) => Err("a move places no wall in this variant".into()),
        (Addition::Wall(wall), _) => with_wall(position, mv, Some(wall)),
        (Addition::None, _) => with_wall(position, mv, None),
    }
}

fn with_wall<G: Geometry>(position: &View<G>, mv: Move, wall: Option<Square>) -> Result<Move, String> {
    let (board, t) = (position.board, position.tables);
    let (rule, choices) = (t.walling(), board.wall_choices(t, mv));
    let what = match rule {
        Walling::Duck => "duck",
        Walling::Arrow => "arrow",
        _ => "wall",
    };
    let Some(wall) = wall else {
        return match choices.squares().next().map(|first| mv.with_wall(first)) {
            only if rule == Walling::Trail => Ok(only.unwrap_or(mv)),
            Some(example) => {
                Err(format!("it must say where the {what} goes, as in {}", position.san(example)))
            }
            None => Err(format!("it leaves no square for the {what}")),
        };
    };
    let (name, is_left) = (t.size().name(wall), wall == mv.from() && wall != mv.to());
    Err(match rule {
        _ if choices.has(wall) => return Ok(mv.with_wall(wall)),
        _ if t.rules.walls.banned.has(wall) => format!("the {what} may never go on {name}"),
        Walling::Trail => "the wall goes on the square that the piece leaves".into(),
        Walling::Duck if board.walls().has(wall) => "the duck must move to another square".into(),
        Walling::Arrow if is_left || (t.all & !board.obstacles() & !G::Bitboard::of(mv.to())).has(wall) => {
            format!("the arrow flies as its piece moves, and cannot reach {name} from there")
        }
        _ => format!("the {what} needs an empty square, and {name} is not one"),
    })
}

fn with_gated<G: Geometry>(
    position: &View<G>,
    mv: Move,
    piece_type: PieceType,
    gate: Option<Square>,
) -> Result<Move, String> {
    let (board, t, us) = (position.board, position.tables, position.turn());
    let (piece, gate) = (&t.rules.piece(piece_type).name, gate.unwrap_or(mv.from()));
    let whole = Move::new(mv.from(), mv.to(), mv.flags().gating(piece_type, gate != mv.from()));
    let name = t.size().name(gate);
    Err(match () {
        _ if board.in_hand(us, piece_type) == 0 => format!("{us} has no {piece} in hand"),
        _ if Board::gate(t, whole) != Some(gate) || (gate != mv.from() && !mv.is(MoveKind::Castling)) => {
            format!("a piece enters only on a square that the move leaves, which {name} is not")
        }
        _ if position.is_legal(whole) => return Ok(whole),
        _ if !board.unmoved_pieces(t, us).has(gate) => {
            format!(
                "a piece enters only where one of the first rank moves for the first time, and not on {name}"
            )
        }
        _ => format!("the {piece} cannot enter on {name}"),
    })
}
