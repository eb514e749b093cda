//! The position that a page has reached, with all that the rules say of it.

use serde::{Deserialize, Serialize};
use symchess_core::{self as core, Game, Place, Position, Variant, Walling, with_board};

use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::variant::Choice;
use crate::words::outcome;

const MAX_PLIES: usize = 2000;

/// A game so far.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Played {
    #[serde(flatten)]
    pub choice: Choice,
    /// The start, unless it is the variant's.
    pub fen: Option<String>,
    /// In SAN or coordinates.
    #[serde(default)]
    pub moves: Vec<String>,
}

pub(crate) fn check_length(plies: usize) -> Result<()> {
    if plies > MAX_PLIES { Err(Error::TooManyPlies(MAX_PLIES)) } else { Ok(()) }
}

impl Played {
    pub fn game(&self, environment: &dyn Environment) -> Result<Game> {
        check_length(self.moves.len())?;
        let variant = self.choice.load(environment)?;
        let mut game = Game::new(self.fen.as_ref().map_or(Ok(variant.start()), |fen| variant.position(fen))?);
        self.moves.iter().try_for_each(|text| game.play_text(text).map(drop))?;
        Ok(game)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Color {
    White,
    Black,
}

impl From<core::Color> for Color {
    fn from(color: core::Color) -> Color {
        [Color::White, Color::Black][color.index()]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Piece {
    pub square: String,
    pub color: Color,
    pub letter: char,
    /// As a FEN writes White's.
    pub token: String,
    /// What its badge stands for.
    pub mark: Option<&'static str>,
}

impl Piece {
    fn new(variant: &Variant, (square, piece): (core::Square, core::Piece)) -> Piece {
        let first = match () {
            _ if variant.has_swap() => "can swap",
            _ if variant.has_gating() => "can gate",
            _ => "has its first leap",
        };
        let marks = [
            (piece.must_shift, "must shift"),
            (piece.can_shift, "can shift"),
            (piece.is_veteran, "veteran"),
            (piece.is_unmoved, first),
        ];
        let is_spent = variant.has_shift() && piece.letter == 'B' && !piece.can_shift;
        let sign =
            [(piece.must_shift, '!'), (is_spent || piece.is_promoted, '~')].into_iter().find(|sign| sign.0);
        Piece {
            square: variant.square_name(square),
            color: piece.color.into(),
            letter: piece.letter,
            token: variant.fen_symbol(piece.letter).chars().chain(sign.map(|sign| sign.1)).collect(),
            mark: marks.into_iter().find(|mark| mark.0).map(|mark| mark.1),
        }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Move {
    pub uci: String,
    pub san: String,
    /// A drop comes from its target.
    pub from: String,
    pub to: String,
    /// The squares that the piece may be put on to make this move. A pass has none.
    pub targets: Vec<String>,
    /// The letter that the piece has afterwards.
    pub letter: Option<char>,
    /// Whether its target is drawn in the colour of special moves.
    pub special: bool,
    /// Where its wall may go, if that is yet to be chosen. A comma and the square then complete `uci`.
    pub wall: Option<WallChoice>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct WallChoice {
    pub squares: Vec<String>,
    /// Of the move so far.
    pub delta: Delta,
}

impl Move {
    fn new(position: &Position, mv: core::Move) -> Move {
        let (name, facts) = (|square| position.variant().square_name(square), position.facts(mv));
        // A king may also castle by going to its rook.
        let wall = mv.wall().map(|wall| format!(",{}", name(wall))).unwrap_or_default();
        let leads_here = |square: &String| {
            position
                .parse_move(&(name(mv.from()) + square + &wall))
                .is_ok_and(|read| read.base() == mv.base())
        };
        let partners = position.men(position.turn()).filter(|_| facts.is_some_and(|facts| facts.castling));
        let rook = partners.map(|(square, _)| name(square)).find(leads_here);
        Move {
            uci: position.uci(mv),
            san: position.san(mv),
            from: name(mv.from()),
            to: name(mv.to()),
            targets: (!mv.is_pass()).then(|| name(mv.to())).into_iter().chain(rook).collect(),
            letter: position.coordinates(mv).2.or(position.piece_at(mv.from()).map(|piece| piece.letter)),
            special: facts.is_some_and(|facts| facts.shift || facts.swap),
            wall: None,
        }
    }

    /// One entry for moves that differ only in their wall, of which a position can have thousands.
    fn with_any_wall(position: &Position, moves: &[core::Move]) -> Move {
        let (mut entry, variant) = (Move::new(position, moves[0]), position.variant());
        for text in [&mut entry.uci, &mut entry.san] {
            text.truncate(text.find(',').unwrap_or(text.len()));
        }
        let squares = moves.iter().filter_map(|mv| mv.wall()).map(|wall| variant.square_name(wall)).collect();
        Move { wall: Some(WallChoice { squares, delta: Delta::new(position, moves[0]) }), ..entry }
    }

    fn all(position: &Position) -> Vec<Move> {
        let moves = position.legal_moves();
        if matches!(position.variant().walling(), Walling::None | Walling::Trail) {
            return moves.into_iter().map(|mv| Move::new(position, mv)).collect();
        }
        moves
            .chunk_by(|a, b| a.base() == b.base())
            .map(|moves| Move::with_any_wall(position, moves))
            .collect()
    }
}

/// The pieces that a move takes off the board, and those that it puts on.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Delta {
    pub removed: Vec<Piece>,
    pub added: Vec<Piece>,
}

impl Delta {
    pub(crate) fn new(position: &Position, mv: core::Move) -> Delta {
        let on_board = |(place, piece)| match place {
            Place::Square(square) => Some(Piece::new(position.variant(), (square, piece))),
            Place::Hand => None,
        };
        let delta = position.delta(mv);
        Delta {
            removed: delta.removed().filter_map(on_board).collect(),
            added: delta.added().filter_map(on_board).collect(),
        }
    }
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Side {
    /// The letter of each piece in its hand.
    pub hand: Vec<char>,
    /// What its pawns may promote to, where that depends on what it has lost.
    pub vacancies: Option<Vec<char>>,
    /// The checks that it needs to win.
    pub checks: Option<u32>,
    /// What its pieces count for, where that decides a draw.
    pub points: Option<u32>,
    /// The letter of each piece that it has lost, unless captured pieces go to a hand.
    pub lost: Vec<char>,
    /// If not, the other side does not lose by running out of time.
    pub can_win: bool,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct View {
    pub fen: String,
    pub turn: Color,
    pub number: u32,
    pub pieces: Vec<Piece>,
    /// The squares of the duck or the walls.
    pub walls: Vec<String>,
    pub legal: Vec<Move>,
    /// The pass between two moves of a turn has the squares and the delta of the move before it.
    pub last: Option<Move>,
    /// Of the last move.
    pub delta: Delta,
    /// The square of the piece in check.
    pub check: Option<String>,
    pub white: Side,
    pub black: Side,
    /// Where turns have several moves, the number of the next one, and how many its turn has.
    pub step: Option<[u8; 2]>,
    /// The plies left under a counting rule.
    pub count: Option<u32>,
    pub result: &'static str,
    /// How the game has ended, in words.
    pub outcome: Option<String>,
}

/// All that stand on the board.
pub fn pieces(position: &Position) -> Vec<Piece> {
    let placed = core::Color::BOTH.into_iter().flat_map(|color| position.men(color));
    placed.map(|placed| Piece::new(position.variant(), placed)).collect()
}

/// For each side, the letters of what it has lost in `game`.
fn lost_pieces(game: &Game) -> [Vec<char>; 2] {
    let mut lost = [Vec::new(), Vec::new()];
    if game.start().variant().rules().drops.is_some_and(|drops| drops.captured) {
        return lost;
    }
    game.replay(|position, mv| {
        if position.facts(mv).is_none_or(|facts| facts.captured.is_none()) {
            return;
        }
        let (delta, origin) = (position.delta(mv), Place::Square(mv.from()));
        let survives = delta.added().any(|(place, _)| place == Place::Square(mv.to()));
        for (_, piece) in
            delta.removed().filter(|&(place, _)| place != Place::Hand && (place != origin || !survives))
        {
            lost[piece.color.index()].push(piece.letter);
        }
    });
    lost
}

/// The last move, as [`View`] has it.
fn take_back(game: &mut Game) -> Option<(Move, Delta)> {
    let mv = game.undo()?;
    let last = Move::new(game.position(), mv);
    if game.position().is_waiting()
        && let Some((earlier, delta)) = take_back(game)
    {
        return Some((Move { from: earlier.from, to: earlier.to, ..last }, delta));
    }
    Some((last, Delta::new(game.position(), mv)))
}

pub fn view(environment: &dyn Environment, played: Played) -> Result<View> {
    let mut game = played.game(environment)?;
    let (position, outcome, result) = (game.position().clone(), outcome(&game), game.result());
    let lost = lost_pieces(&game);
    let (variant, (last, delta)) = (position.variant(), take_back(&mut game).unzip());
    let side = |color| Side {
        hand: position.hand(color).map(|piece| piece.letter).collect(),
        vacancies: variant.promotion_needs_vacancy().then(|| position.promotion_choices(color)),
        checks: position.checks_left(color),
        points: (variant.rules().end.verdicts.by_points)
            .then(|| with_board!(position, |board, t| board.points(t, color, board.occupied()))),
        lost: lost[color.index()].clone(),
        can_win: position.can_win(color),
    };
    Ok(View {
        fen: position.fen(),
        turn: position.turn().into(),
        number: position.move_number(),
        pieces: pieces(&position),
        walls: position.walls().map(|square| variant.square_name(square)).collect(),
        legal: if outcome.is_none() { Move::all(&position) } else { Vec::new() },
        last,
        delta: delta.unwrap_or_default(),
        check: position.checked_pieces().next().map(|square| variant.square_name(square)),
        white: side(core::Color::White),
        black: side(core::Color::Black),
        step: position.move_of_turn(),
        count: position.count_left(),
        result: result.as_str(),
        outcome,
    })
}
