//! Games and lines, in words.

use std::fmt::Display;

use symchess_core::board::{BareKing, Outcome, RepetitionLoser, TypeSet};
use symchess_core::{Color, Game, GameResult, Position, Status, Variant, with_board};

pub const ORTHODOX: [(char, &str); 5] =
    [('K', "king"), ('Q', "queen"), ('R', "rook"), ('B', "bishop"), ('N', "knight")];

/// A piece of chess has its name there, unless the variant gives it another.
pub fn piece_name(variant: &Variant, letter: char) -> String {
    let rules = variant.rules();
    let name = rules.type_of(letter).map_or("piece", |own| rules.piece(own).name.as_str());
    let is_orthodox = || variant.pieces().any(|piece| piece.letter == letter && piece.is_orthodox());
    let in_chess =
        ORTHODOX.iter().find(|own| own.0 == letter && name == format!("piece {letter}") && is_orthodox());
    in_chess.map_or(name, |own| own.1).into()
}

/// The names of these types, each once and in the order of their letters.
pub(crate) fn type_names(variant: &Variant, types: TypeSet) -> Vec<String> {
    let has = |&letter: &char| types.types().any(|own| variant.rules().letter(own) == letter);
    ('A'..='Z').filter(has).map(|letter| piece_name(variant, letter)).collect()
}

/// Such as `1 game` or `2 games`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}

/// Such as `a, b or c`, where `last` is `or`.
pub fn listed(items: &[String], last: &str) -> String {
    match items {
        [most @ .., end] if !most.is_empty() => format!("{} {last} {end}", most.join(", ")),
        _ => items.concat(),
    }
}

/// What `side` has too few of, such as `its last pawn`.
fn extinct(position: &Position, side: Color) -> String {
    let (variant, extinction) = (position.variant(), position.variant().rules().end.extinction);
    let held = |letter| position.hand(side).filter(|piece| piece.letter == letter).count() as u32;
    let is_out = |&letter: &char| position.count(side, letter) + held(letter) <= extinction.count.into();
    let letter = extinction.types[side.index()].types().map(|own| variant.rules().letter(own)).find(is_out);
    match (letter.map(|letter| piece_name(variant, letter)), extinction.count) {
        (Some(name), 0) => format!("last {name}"),
        (Some(name), _) => name,
        (None, 0) => "last piece".into(),
        (None, 1) => "last piece but one".into(),
        (None, count) => format!("last piece but {count}"),
    }
}

/// For each side, whether it gave check with every move since the last position first occurred.
fn perpetual_checkers(game: &Game) -> [bool; 2] {
    let (key, mut cycle) = (game.position().key(), Vec::new());
    game.replay(|position, _| {
        if position.key() == key || !cycle.is_empty() {
            cycle.push((position.turn(), position.in_check()));
        }
    });
    Color::BOTH.map(|color| cycle.iter().all(|&(turn, in_check)| turn == color || in_check))
}

/// Why `loser` has lost by a repetition, unless that was a draw that counts as a loss.
fn fault_in_repetition(game: &Game, loser: Color) -> Option<String> {
    let rules = game.position().variant().rules();
    let (verdicts, [white, black]) = (rules.end.verdicts, perpetual_checkers(game));
    let has_other_verdict = verdicts.repetition_loser != RepetitionLoser::None;
    let draws_are_won = verdicts.by_points || rules.end.draw_odds == Some(!loser);
    let has_repeated = rules.repetitions > 0 && game.occurrences() >= rules.repetitions.into();
    Some(match () {
        _ if !has_repeated => format!("as {loser} moved one piece back and forth"),
        _ if rules.end.perpetual_check_loses && white && black => return None,
        _ if rules.end.perpetual_check_loses && (white || black) => {
            format!("as {loser} gave perpetual check")
        }
        _ if verdicts.perpetual_chase_loses && !has_other_verdict && !draws_are_won => {
            format!("as {loser} chased a piece perpetually")
        }
        _ if verdicts.perpetual_chase_loses || has_other_verdict => {
            format!("as the repetition counts against {loser}")
        }
        _ => return None,
    })
}

/// How `winner` has won, where that is no draw that counts as a win.
fn way_to_win(game: &Game, winner: Color) -> Option<String> {
    let (position, loser) = (game.position(), !winner);
    let (variant, is_stuck) = (position.variant(), position.turn() == winner);
    let (rules, end) = (variant.rules(), &variant.rules().end);
    let by_count = end.stalemate_by_count && position.men(winner).count() != position.men(loser).count();
    let is_blown_up = || position.is_blown_up(loser);
    Some(match game.status() {
        Status::Checkmate if with_board!(position, |board, t| board.mate_outcome(t)) == Outcome::Draw => {
            return None;
        }
        Status::Checkmate if is_stuck && end.checkmate != Outcome::Loss => {
            let names = listed(&type_names(variant, end.verdicts.mate_never_by), "or");
            format!("as {loser} may not mate with the {names} alone")
        }
        Status::Checkmate if is_stuck => "by being checkmated".into(),
        Status::Checkmate => "by checkmate".into(),
        Status::Stalemate if rules.stalemate == Outcome::Draw || (end.stalemate_by_count && !by_count) => {
            return None;
        }
        Status::Stalemate if position.men(position.turn()).next().is_none() => {
            if is_stuck { "by losing every piece" } else { "by capturing every piece" }.into()
        }
        Status::Stalemate if by_count => {
            format!(
                "a stalemate with {} pieces",
                if rules.stalemate == Outcome::Loss { "fewer" } else { "more" }
            )
        }
        Status::Stalemate if is_stuck => "by having no move".into(),
        Status::Stalemate if !rules.royals().any() => format!("by leaving {loser} no move"),
        Status::Stalemate => "by stalemate".into(),
        Status::Goal => "by reaching the goal".into(),
        Status::Checks if end.checks_to_win == 1 => "by giving check".into(),
        Status::Checks => format!("by giving {} checks", end.checks_to_win),
        Status::BareKing if end.bare_king == BareKing::Draws => return None,
        Status::BareKing if end.bare_king == BareKing::Wins => "by having only its king left".into(),
        Status::BareKing => format!("by baring {loser}'s king"),
        Status::Extinction if rules.captures.has_casualties() && is_blown_up() => "by explosion".into(),
        Status::Extinction if end.extinction.wins => format!("by losing its {}", extinct(position, winner)),
        Status::Extinction => format!("as {loser} has lost its {}", extinct(position, loser)),
        Status::Repetition => fault_in_repetition(game, loser)?,
        Status::Impasse => "by impasse".into(),
        Status::Row => format!("by making a row of {}", end.verdicts.connect),
        _ => return None,
    })
}

/// Such as `White wins by checkmate`. None while the game goes on.
pub fn outcome(game: &Game) -> Option<String> {
    let end = &game.position().variant().rules().end;
    let drawn_by = match game.status() {
        Status::Ongoing => return None,
        Status::InsufficientMaterial => "insufficient material",
        Status::FiftyMoves => "the move rule",
        Status::Goal => "both kings reaching the goal",
        Status::Checkmate if end.checkmate != Outcome::Draw => "a mate without the check that it needs",
        Status::BareKing if end.bare_king == BareKing::Draws => "a bare king",
        Status::BareKing => "two bare kings",
        Status::Passes => "two passes",
        Status::Counting => "the counting rule",
        status => status.as_str(),
    };
    let GameResult::Win(winner) = game.result() else { return Some(format!("Draw by {drawn_by}")) };
    let has_odds = game.position().variant().drawn_result() == game.result();
    Some(match way_to_win(game, winner) {
        Some(way) => format!("{winner} wins {way}"),
        None if end.verdicts.by_points => {
            format!("{winner} wins on points, which decide a draw by {drawn_by}")
        }
        None if has_odds => format!("{winner} wins, as a draw by {drawn_by} counts for {winner}"),
        None => format!("{winner} wins by {drawn_by}"),
    })
}

/// Moves in SAN with their numbers, as they would follow the game's last.
pub fn numbered(game: &Game, moves: &[String]) -> String {
    let first = 2 * game.position().move_number() + game.position().turn().index() as u32;
    let words = (first..).zip(moves).map(|(ply, san)| match ply % 2 {
        0 => format!("{}. {san}", ply / 2),
        _ if ply == first => format!("{}... {san}", ply / 2),
        _ => san.clone(),
    });
    words.collect::<Vec<_>>().join(" ")
}
