//! How a game is won and drawn, in words.

use symchess_core::Color;
use symchess_core::board::{
    BareKing, Counting, EndRules, Extinction, Goal, Outcome, Passing, RepetitionLoser, TypeSet, Verdicts,
};

use super::phrases::{Words, a, number, ordinal, plural, some, those};
use super::verdicts;
use crate::words::{listed, type_names};

fn subject(who: &str) -> &str {
    if who == "Each side" { "A side" } else { who }
}

fn goals(words: &Words, goals: [Goal; 2], has_reply: bool, must_survive: bool) -> Vec<String> {
    let Verdicts { goal_must_be_safe, goal_count, goal_may_be_blocked, .. } = words.rules.end.verdicts;
    let aims = [0, 1].map(|side| {
        let Goal { squares, piece_types } = goals[side];
        let place = words.whole_ranks(squares, Color::BOTH[side]);
        // A goal that both sides share is no side's own rank.
        let place = place.filter(|_| goals[0].squares != goals[1].squares);
        let place = place.map_or_else(|| words.squares(squares, "or"), |ranks| words.ranks(&ranks));
        let piece = words.any_of(piece_types);
        piece_types.any().then(|| match usize::from(goal_count) {
            1 => format!("{piece} to {place}"),
            count => format!("{piece} to {place}, until {} such pieces stand there", number(count)),
        })
    });
    let mut all = words
        .for_sides(aims, |who, aim| Some(format!("{} wins by bringing {}.", subject(who), aim.as_ref()?)));
    let spare = if goal_count > 1 { ", or the side has more pieces there than it needs" } else { "" };
    all.extend(those([
        (
            must_survive && !goal_must_be_safe,
            "A piece in its goal wins only if it is still there after the other side's move.".into(),
        ),
        (goal_must_be_safe, format!("A piece in its goal wins only if it is not attacked{spare}.")),
        (
            must_survive && goal_must_be_safe,
            "An attacked piece in its goal wins all the same if it is still there after the other side's move.".into(),
        ),
        (goal_may_be_blocked, "One piece in its goal is enough if no square of the goal is empty.".into()),
    ]));
    all.extend(
        has_reply
            .then(|| "If Black's king reaches its goal on the move after White's, the game is drawn.".into()),
    );
    all
}

fn extinction(words: &Words, extinction: Extinction) -> Vec<String> {
    let Extinction { types, of_all, count, wins, spares_mover } = extinction;
    let (verb, count) = (if wins { "wins" } else { "loses" }, usize::from(count));
    let mut all = words.for_sides(types, |who, types| {
        let names = type_names(words.variant, *types);
        let lack = match (count, &names[..]) {
            (_, []) => return None,
            (0, _) => format!(
                "{} left",
                listed(&Vec::from_iter(names.iter().map(|name| format!("no {name}"))), "or")
            ),
            (_, [name]) => format!("only {} left", some(count, name)),
            _ => format!(
                "only {} left of its {}",
                number(count),
                listed(&Vec::from_iter(names.iter().map(|name| plural(name))), "or of its")
            ),
        };
        Some(format!("{} {verb} when it has {lack}.", subject(who)))
    });
    let few = if count == 0 { "no pieces".into() } else { format!("only {}", some(count, "piece")) };
    all.extend(of_all.then(|| format!("A side {verb} when it has {few} left.")));
    // It takes a promotion or a capture with casualties to do it to both.
    let can_hit_both = words.rules.captures.has_casualties()
        || types.iter().any(|own| own.types().count() > 1)
        || spares_mover;
    if extinction.exists() && can_hit_both {
        let side = if spares_mover { "the other side" } else { "the side that made it" };
        let way = if wins { "for" } else { "against" };
        all.push(format!(
            "If one move makes both sides run out of pieces in that way, it counts {way} {side} alone."
        ));
    }
    all
}

fn counting(words: &Words, counting: Counting, khons: TypeSet) -> Option<String> {
    let khon = type_names(words.variant, khons & words.in_play).into_iter().next().unwrap_or("khon".into());
    let by_pieces = format!(
        "8 against two rooks, 16 against one, 22 against two {}, 32 against two knights, 44 against one {khon}, and else 64",
        plural(&khon)
    );
    let count = match counting {
        Counting::None => return None,
        Counting::Makruk => format!(
            "When no pawn is left, the moves are counted to 64. Once a king is bare, the count starts again from the number \
             of pieces on the board, and runs to {by_pieces}."
        ),
        Counting::Cambodian => format!(
            "When a side has at most three pieces, the moves are counted to 63. Once a king is bare and no pawn is left, \
             the count starts again from the number of pieces on the board, and runs to one less than this: {by_pieces}."
        ),
        Counting::Asean => format!(
            "When a king is bare and no pawn is left, the moves are counted: to 16 against a rook, 44 against {}, \
             and 64 against a knight.",
            a(&khon)
        ),
    };
    Some(format!("{count} If the count runs out, the game is drawn."))
}

/// The ways to win, and the ways to draw.
pub fn sentences(
    words: &Words,
    end: &EndRules,
    stalemate: Outcome,
    clock_limit: u16,
    repetitions: u8,
) -> (Vec<String>, Vec<String>) {
    let EndRules {
        checkmate,
        goals: goal_rules,
        goal_reply,
        goal_survives,
        checks_to_win,
        bare_king,
        extinction: extinction_rules,
        vital_types,
        stalemate_by_count,
        draw_odds,
        perpetual_check_loses,
        counting: counting_rule,
        counted_types: [_, khons, _],
        verdicts: verdict_rules,
    } = end;
    let (rules, mut wins, mut draws) = (words.rules, Vec::new(), Vec::new());
    let has_checks = (rules.royals() & words.in_play).any();
    wins.extend(goals(words, *goal_rules, *goal_reply, *goal_survives));
    let mut end_by = |outcome, deed: &str, state: &str| match outcome {
        Outcome::Win => wins.push(format!("A side wins by {deed}.")),
        Outcome::Loss => wins.push(format!("A side wins if it {state}.")),
        Outcome::Draw => draws.push(format!("The game is drawn if the side to move {state}.")),
    };
    if has_checks && rules.checks_allowed {
        let deed = "checkmate: the other side is in check, and has no legal move";
        end_by(*checkmate, deed, "is checkmated: it is in check, and has no legal move");
    }
    if rules.passing != Passing::Never && rules.has_royal_kings() {
        // A side that would be stalemated can pass.
    } else if !stalemate_by_count && has_checks {
        let deed = "stalemate: the other side is not in check, and has no legal move";
        end_by(stalemate, deed, "is stalemated: it is not in check, and has no legal move");
    } else if !stalemate_by_count {
        end_by(
            stalemate,
            "leaving the other side no legal move",
            "has no legal move, or no piece left to move",
        );
    } else {
        let verb = if stalemate == Outcome::Loss { "wins" } else { "loses" };
        wins.push(format!(
            "When the side to move has no legal move, the side with fewer pieces {verb}. Equal numbers draw."
        ));
    }
    wins.extend(words.for_sides(*vital_types, |who, types| {
        let names = listed(&type_names(words.variant, *types), "or");
        let last = if rules.has_king && types.types().count() == 1 { "" } else { "last " };
        types.any().then(|| format!("{} loses at once if its {last}{names} is destroyed.", subject(who)))
    }));
    wins.extend(extinction(words, *extinction_rules));
    wins.extend(
        (*checks_to_win > 0)
            .then(|| format!("A side wins by giving its {} check.", ordinal((*checks_to_win).into()))),
    );
    wins.extend(match bare_king {
        BareKing::PlaysOn | BareKing::Draws => None,
        BareKing::Wins => Some("A side wins if it has nothing left but its king.".into()),
        BareKing::Loses => Some("A side loses if it has nothing left but its king.".into()),
        BareKing::LosesAfterReply => Some(
            "A side loses if it has nothing left but its king, unless its next move bares the other king too, which draws.".into(),
        ),
    });
    let (more_wins, more_draws) = verdicts::sentences(words, *verdict_rules);
    wins.extend(more_wins);
    wins.extend(draw_odds.map(|side| format!("{side} wins every game that would otherwise be drawn.")));

    draws.extend(
        (*bare_king == BareKing::Draws)
            .then(|| "The game is drawn when a side has nothing left but its king.".into()),
    );
    let repeated =
        if verdict_rules.repetition_loser == RepetitionLoser::None { &mut draws } else { &mut wins };
    repeated.extend(verdicts::repetition(words, repetitions, *perpetual_check_loses));
    draws.extend(more_draws);
    if clock_limit != u16::MAX {
        let advances =
            words.has_pawns() && rules.pawn.resets_clock || (rules.other_pawn_types() & words.in_play).any();
        let promotes =
            words.in_play.types().any(|own| rules.piece(own).promotes_to.iter().any(|types| types.any()));
        let drops = rules.drops.is_some_and(|drops| drops.as_move);
        let progress = [
            (true, "a capture"),
            (advances, "a pawn's advance"),
            (rules.pawn.double_step_resets_clock, "a pawn's double step"),
            (promotes && !advances, "a promotion"),
            (drops, "a drop"),
        ];
        let progress = Vec::from_iter(progress.into_iter().filter(|kind| kind.0).map(|kind| kind.1.into()));
        let remark = match () {
            _ if rules.turns.are_long() => {
                " A side that waits between two moves of a turn counts as making one."
            }
            _ if verdict_rules.perpetual_chase_loses => {
                " Each check by a side after its tenth puts that off by a move."
            }
            _ => "",
        };
        draws.push(format!(
            "The game is drawn after {} by each side without {}.{remark}",
            some(usize::from(clock_limit / 2), "move"),
            listed(&progress, "or")
        ));
    }
    draws.extend(counting(words, *counting_rule, *khons));
    let bare_kings_draw = rules.mates_follow_from_material()
        || (stalemate == Outcome::Draw && !rules.piece_types.iter().any(|piece| piece.is_regional()));
    let plays_on =
        !verdict_rules.can_replace_a_draw() && !matches!(bare_king, BareKing::Draws | BareKing::Wins);
    if has_checks && !end.has_goal() && bare_kings_draw && plays_on {
        draws.push(
            "The game is drawn when neither side has enough pieces left to win, as with two bare kings."
                .into(),
        );
    }
    if verdict_rules.by_points {
        draws.insert(0, "The points of the pieces decide each of the draws here.".into());
    }
    (wins, draws)
}
