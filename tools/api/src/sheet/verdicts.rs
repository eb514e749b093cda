//! Repetitions, and the endings that weigh pieces or judge a mate, in words.

use std::cmp::Reverse;

use symchess_core::board::{Passing, PieceType, RepetitionLoser, Verdicts};

use super::phrases::{Words, a, number, ordinal, those};
use crate::words::{listed, type_names};

/// What each piece counts for, the highest first.
fn points(words: &Words) -> Option<String> {
    let points = |own: &PieceType| words.rules.piece(*own).points;
    let mut types = Vec::from_iter(words.in_play.types().filter(|own| points(own) > 0));
    types.sort_by_key(|own| Reverse(points(own)));
    let worth = |alike: &[PieceType]| {
        let names = type_names(words.variant, alike.iter().copied().collect());
        format!("{} counts {}", a(&listed(&names, "or")), points(&alike[0]))
    };
    let worths = Vec::from_iter(types.chunk_by(|a, b| points(a) == points(b)).map(worth));
    (!worths.is_empty()).then(|| format!("In points, {}. Any other piece counts nothing.", worths.join("; ")))
}

fn chase(words: &Words) -> String {
    let (pawn, name) = (words.rules.piece(PieceType::PAWN), words.name(PieceType::PAWN));
    let young = match pawn.has_local_moves() {
        true => format!(
            " Nor is an attack on {} that has not reached {}.",
            a(&name),
            words.regions(pawn.local_squares)
        ),
        false => String::new(),
    };
    format!(
        "A move chases a piece if it makes a new attack on it, and that piece is unguarded or counts more points \
         than the attacker. It also does so by pinning its guard, or by threatening to capture it with a discovered check. \
         An attack by {} or {name} is no chase, nor is an offer to exchange pieces of one kind.{young}",
        a(&words.king())
    )
}

/// How a game ends when a position occurs for the time that `repetitions` says.
pub fn repetition(words: &Words, repetitions: u8, check_loses: bool) -> Vec<String> {
    let Verdicts { repetition_loser, perpetual_chase_loses, .. } = words.rules.end.verdicts;
    let when = format!("when a position occurs for the {} time", ordinal(repetitions.into()));
    let (result, both) = match repetition_loser {
        RepetitionLoser::None => ("The game is drawn", ", unless both sides did so"),
        loser => {
            let result = match loser {
                RepetitionLoser::Mover => "The side that has just moved loses",
                RepetitionLoser::Opponent => "The side that is to move loses",
                RepetitionLoser::White => "White loses",
                _ => "Black loses",
            };
            (result, ". If both sides did so, the game is drawn")
        }
    };
    let but_checks = if check_loses { " Perpetual check is judged first." } else { "" };
    those([
        (repetitions > 0, format!("{result} {when}.")),
        (
            repetitions > 0 && words.rules.turns.are_long(),
            "A position in the middle of a turn does not count as a repetition.".into(),
        ),
        (
            check_loses,
            format!("A side that repeats a position by giving check with every move loses instead{both}."),
        ),
        (
            perpetual_chase_loses,
            format!(
                "A side that repeats a position by chasing one piece with every move loses instead{both}.{but_checks}"
            ),
        ),
        (perpetual_chase_loses, chase(words)),
    ])
}

/// More ways to win, and more ways to draw.
pub fn sentences(words: &Words, verdicts: Verdicts) -> (Vec<String>, Vec<String>) {
    let Verdicts {
        shuttling_loses,
        bikjang,
        by_points,
        white_lead,
        impasse_points,
        mate_needs,
        mate_never_by,
        connect,
        connect_diagonally,
        // `repetition` has these.
        repetition_loser: _,
        perpetual_chase_loses: _,
        // The sentences on the goal have these.
        goal_must_be_safe: _,
        goal_count: _,
        goal_may_be_blocked: _,
    } = verdicts;
    let (king, rules) = (words.king(), words.rules);
    let mut wins = those([
        (
            (mate_needs & words.in_play).any(),
            format!(
                "A checkmate wins only if {} gives it, or gave one of the unbroken series of checks that led to it.",
                words.any_of(mate_needs)
            ),
        ),
        (
            (mate_never_by & words.in_play).any(),
            format!("A side loses if it gives checkmate with {} alone.", words.any_of(mate_never_by)),
        ),
        (
            connect > 0,
            format!(
                "A side wins by having {} of its pieces in an unbroken row along {}.",
                number(connect.into()),
                if connect_diagonally { "a rank, file or diagonal" } else { "a rank or file" }
            ),
        ),
        (
            impasse_points > 0,
            format!(
                "A side wins by impasse when it is to move, is not in check, and has its {king} and at least ten more \
                 pieces on {}. Those pieces and its hand must count at least {impasse_points} points for White, or {} for Black.",
                words.regions(rules.promotion.squares),
                impasse_points.saturating_sub(1)
            ),
        ),
        (
            shuttling_loses,
            format!(
                "A side loses if it moves one piece back and forth until that has come to a square for the third time. \
                 Answers to checks do not count, nor do pieces that can never enter the squares of the enemy {king}."
            ),
        ),
        (
            by_points && white_lead == 0,
            "A game that would be drawn is won by the side whose pieces on the board count more points, if one does.".into(),
        ),
        (
            by_points && white_lead > 0,
            format!(
                "A game that would be drawn is decided by the points of the pieces on the board. White wins with a lead \
                 of at least {white_lead}, and otherwise Black wins."
            ),
        ),
    ]);
    let mut draws = those([
        (mate_needs.any(), "The game is drawn by a checkmate that lacks the check it needs to win.".into()),
        (bikjang, "The game is drawn when a side passes in bikjang.".into()),
        (
            rules.passing != Passing::Never,
            "The game is drawn when both sides pass, one after the other.".into(),
        ),
        (
            rules.promotion.in_place,
            format!(
                "The game is drawn if the side to move has only its {king} and one pawn, is not in check, \
                 and has no move but a promotion."
            ),
        ),
    ]);
    if by_points || impasse_points > 0 { &mut wins } else { &mut draws }.extend(points(words));
    (wins, draws)
}
