//! Reading, validating and writing FEN.

mod placement;
mod rights;
pub mod sfen;
mod turns;

use std::fmt::Write;

pub use placement::{Placement, placement, push_piece, read_placement};
pub use rights::{names_castling, right_letter, unmoved_letter};
pub use turns::is_turn_field;

use crate::bitboard::Bitboard;
use crate::board::{Board, Geometry, Recent, Tables};
use crate::piece::PieceType;
use crate::rules::{Counting, Rules, Tier, Walling};
use crate::square::{Color, Square};
use crate::text::quote;

const LONGEST_FEN: usize = 1024;

/// A FEN that is malformed, or describes a position that the variant's rules cannot continue.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad FEN: {0}")]
pub struct FenError(pub(crate) String);

impl FenError {
    pub(crate) fn cause(&self) -> &str {
        &self.0
    }
}

pub fn read<G: Geometry>(t: &Tables<G>, fen: &str) -> Result<Board<G>, FenError> {
    read_fields(t, fen).map_err(FenError)
}

fn read_fields<G: Geometry>(t: &Tables<G>, fen: &str) -> Result<Board<G>, String> {
    if fen.len() > LONGEST_FEN {
        return Err(format!("it is longer than {LONGEST_FEN} bytes"));
    }
    let fen = fen.trim_start_matches('\u{feff}').trim_start();
    if let Some(text) = fen.strip_prefix("sfen ").or_else(|| sfen::is_sfen(&t.rules, fen).then_some(fen)) {
        return read_fields(t, &sfen::to_fen(&t.rules, text)?);
    }
    let mut fields = split(fen);
    let checks =
        fields.iter().skip(2).position(|field| is_checks_field(field)).map(|at| fields.remove(2 + at));
    let is_long = t.rules.turns.are_long();
    let turn = fields
        .iter()
        .skip(2)
        .position(|field| is_long && is_turn_field(field))
        .map(|at| fields.remove(2 + at));
    // A running count has its limit in place of the en passant square, and its plies in place of the clock.
    let has_limit = t.rules.end.counting != Counting::None
        && (fields.len() == 6 || (fields.len() == 4 && is_castling_field(fields[2])))
        && is_counter(fields[3]);
    let mut fields = fields.into_iter().peekable();
    let mut board = Board::empty();
    let Placement { pieces, holes, promoted, in_hand } =
        read_placement(&t.rules, fields.next().ok_or("it is empty")?)?;
    let walls = G::Bitboard::narrow(holes) & t.all;
    if t.walling() == Walling::Duck && walls.several() {
        return Err(format!("it has {} ducks", walls.count()));
    } else if t.rules.has_walls() {
        walls.squares().for_each(|square| board.toggle_wall(square));
    } else if let Some(square) = walls.squares().next() {
        return Err(format!("it has a hole on {}, but the board has none there", t.size().name(square)));
    }
    // Without regions, only a piece on a hole or a pawn on an outer rank can be out of place.
    let (up, whole) = (t.forward(Color::White), t.has_left | t.has_right);
    let inner = t.all & whole.shift(up) & whole.shift(-up);
    for (square, color, piece_type) in pieces {
        if !t.all.has(square)
            | (!inner.has(square) & (piece_type == PieceType::PAWN))
            | (t.tier == Tier::General)
        {
            placement::check_square(&t.rules, square, color, piece_type)?;
        }
        board.put(t, color, piece_type, square, &mut ());
    }
    promoted.squares().for_each(|square| board.mark_promoted(square, true));
    in_hand.into_iter().for_each(|(color, piece_type)| board.add_to_hand(color, piece_type, &mut ()));
    board.find_kings(t);
    board.turn = match fields.next().unwrap_or("w") {
        // Red moves first in xiangqi.
        "w" | "W" | "r" => Color::White,
        "b" | "B" => Color::Black,
        other => return Err(format!("the side to move is {}, not w or b", quote(other))),
    };
    // XBoard leaves out either of these two fields in a game that has no use for it.
    let castling = fields.next_if(|field| is_castling_field(field));
    rights::read(t, &mut board, castling.unwrap_or("-"))?;
    let mut state = board.state();
    let en_passant = fields.next_if(|field| !is_counter(field));
    if let Some(field) = en_passant.filter(|&field| field != "-" && !is_long) {
        let (passed, victim) = read_en_passant(t, &board, field)?;
        (board.en_passant, state.en_passant_victim) = (Some(passed), victim);
    }
    state.checks = checks.map_or(Ok([0; 2]), |field| read_checks(&t.rules, field))?;
    let mut counter = |name: &str, default: u32, most: u32| match fields.next() {
        None | Some("-") => Ok(default),
        Some(text) => (text.parse().ok().filter(|&count| count <= most))
            .ok_or_else(|| format!("the {name} is {}, not a number from 0 to {most}", quote(text))),
    };
    if has_limit {
        state.count_limit = counter("limit of the count", 0, 1000)? as u16;
    }
    let clock = counter("halfmove clock", 0, 60_000)? as u16;
    *if state.count_limit > 0 { &mut state.count } else { &mut board.clock } = clock;
    board.ply = 2 * counter("move number", 1, 1_000_000)?.saturating_sub(1) + board.turn as u32;
    if let Some(state) = fields.next() {
        return Err(format!("{} follows the move number", quote(state)));
    }
    // Only the pass that ends a game by bikjang can leave a king in check.
    let has_passed = board.is_bikjang(t) && board.royal_attackers(t, !board.turn).any();
    state.recent = state.recent.with(Recent::PASS, has_passed);
    board.set_state(state);
    if is_long {
        turns::read(t, &mut board, turn, en_passant.unwrap_or("-"))?;
    }
    // Before the setup is finished, which may look at moves and must not find one that takes a king.
    let is_over = has_passed || Color::BOTH.into_iter().any(|color| board.is_blown_up(t, color));
    let attackers = if is_over { G::Bitboard::EMPTY } else { board.royal_attackers(t, !board.turn) };
    if !t.rules.kings_may_face && attackers.any() && attackers == board.pieces(board.turn, PieceType::KING) {
        return Err("the kings face each other, which this variant never allows".into());
    } else if attackers.any() {
        return Err("the side not to move is in check".into());
    }
    board.finish_setup(t);
    if board.in_check() && !t.rules.checks_allowed && !is_over {
        return Err("a king is in check, which this variant never allows".into());
    }
    Ok(board)
}

/// As `split_whitespace`, without decoding the long first field. `fen` must not begin with a space.
fn split(fen: &str) -> Vec<&str> {
    let plain = fen.bytes().take_while(u8::is_ascii_graphic).count();
    let (first, rest) =
        fen.split_at(fen[plain..].find(char::is_whitespace).map_or(fen.len(), |at| plain + at));
    let mut fields = Vec::with_capacity(8);
    fields.extend((!first.is_empty()).then_some(first));
    fields.extend(rest.split_whitespace());
    fields
}

/// Whether the third field gives castling rights, rather than a square or a counter.
pub fn is_castling_field(field: &str) -> bool {
    !field.ends_with(|c: char| c.is_ascii_digit())
}

pub fn is_counter(field: &str) -> bool {
    field.bytes().all(|byte| byte.is_ascii_digit())
}

/// `3+3` has the checks that each side still needs, and Lichess's `+0+0` those that it has given.
pub fn is_checks_field(field: &str) -> bool {
    field.contains('+') && field.bytes().all(|byte| byte == b'+' || byte.is_ascii_digit())
}

/// The checks that each side has given.
fn read_checks(rules: &Rules, field: &str) -> Result<[u8; 2], String> {
    let most = rules.end.checks_to_win;
    if most == 0 {
        return Err(format!("it counts checks, as {}, but this variant does not", quote(field)));
    }
    let (are_given, counts) = field.strip_prefix('+').map_or((false, field), |rest| (true, rest));
    let given =
        |text: &str| text.parse().ok().filter(|&n| n <= most).map(|n| if are_given { n } else { most - n });
    (counts.split_once('+').and_then(|(white, black)| Some([given(white)?, given(black)?]))).ok_or_else(
        || format!("the checks {} are not two numbers from 0 to {most}, as in {most}+{most}", quote(field)),
    )
}

/// The passed square, and the pawn that passed it. Where pawns have other moves, the field may name both.
fn read_en_passant<G: Geometry>(
    t: &Tables<G>,
    board: &Board<G>,
    field: &str,
) -> Result<(Square, Square), String> {
    let (size, mover) = (t.size(), !board.turn);
    let second = field.char_indices().skip(1).find(|at| at.1.is_alphabetic()).map_or(field.len(), |at| at.0);
    let (first, second) = field.split_at(second);
    let named: Option<Vec<Square>> =
        [first, second].iter().filter(|name| !name.is_empty()).map(|name| size.parse(name)).collect();
    let named = named.unwrap_or_default();
    if let Some(found) = after_triple_step(t, board, &named) {
        return Ok(found);
    }
    let steps = if t.rules.has_other_pawns { &t.rules.pawn.double_steps[..] } else { &[(0, 1)] };
    let victim = |passed: Square, &(x, y): &(i32, i32)| {
        let [origin, landing] = [(-x, -y), (x, y)].map(|step| t.rules.walk(mover, passed, step, 1).next());
        let (origin, landing) = origin.zip(landing)?;
        let fits = t.pawn_zones[mover.index()].double_step.has(origin)
            && board.side(mover).has(landing)
            && t.rules.steps_twice(board.type_at(landing))
            && (t.all & !board.occupied()).has(passed)
            && !board.occupied().has(origin)
            && named.iter().all(|square| [passed, landing].contains(square));
        fits.then_some((passed, landing))
    };
    let found: Vec<_> =
        named.iter().flat_map(|&at| steps.iter().filter_map(move |step| victim(at, step))).collect();
    let why = match found[..] {
        [only] => return Ok(only),
        [] => "no pawn has just passed it with a double step",
        _ => "two pawns could have passed it, so add the square of the one that did",
    };
    Err(format!("invalid en passant square {}: {why}", quote(field)))
}

/// The same where a pawn may have made a triple step over the one or two squares that are `named`.
fn after_triple_step<G: Geometry>(
    t: &Tables<G>,
    board: &Board<G>,
    named: &[Square],
) -> Option<(Square, Square)> {
    let mover = !board.turn;
    let way = |origin: Square| {
        let [first, second, landing] = Vec::from_iter(t.rules.walk(mover, origin, (0, 1), 3))[..] else {
            return None;
        };
        let fits = board.pieces(mover, PieceType::PAWN).has(landing)
            && [origin, first, second].iter().all(|&square| !board.occupied().has(square))
            && named.iter().all(|square| [first, second].contains(square));
        let passed = if named.contains(&first) { first } else { second };
        (fits && !named.is_empty()).then_some((passed, landing))
    };
    t.pawn_zones[mover.index()].triple_step.squares().find_map(way)
}

pub fn write<G: Geometry>(t: &Tables<G>, board: &Board<G>) -> String {
    let (mut fen, size, state) = (placement(t, board), t.size(), board.state());
    let _ = write!(fen, " {} {} ", ['w', 'b'][board.turn.index()], rights::write(t, board));
    match board.en_passant {
        _ if t.rules.turns.are_long() => turns::write(t, board, &mut fen),
        _ if state.count_limit > 0 => fen += &state.count_limit.to_string(),
        None => fen.push('-'),
        Some(passed) if t.rules.has_other_pawns => {
            (G::Bitboard::of(passed) | G::Bitboard::of(state.en_passant_victim))
                .squares()
                .for_each(|at| size.push_name(at, &mut fen));
        }
        Some(passed) => {
            let second = board.second_passed_square(t, passed).map_or(G::Bitboard::EMPTY, G::Bitboard::of);
            (G::Bitboard::of(passed) | second).squares().for_each(|at| size.push_name(at, &mut fen));
        }
    }
    if t.rules.end.checks_to_win > 0 {
        let [white, black] = state.checks.map(|given| t.rules.end.checks_to_win - given);
        let _ = write!(fen, " {white}+{black}");
    }
    let clock = if state.count_limit > 0 { state.count } else { board.clock };
    let _ = write!(fen, " {clock} {}", board.ply / 2 + 1);
    fen
}
