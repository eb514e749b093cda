//! Passes, and turns of several moves, in words.

use symchess_core::board::{Passing, TurnRules};

use super::phrases::{Words, plural, some, those};

pub fn long_turns(rules: TurnRules) -> Vec<String> {
    let TurnRules { first_moves, moves, grows } = rules;
    if !rules.are_long() {
        return Vec::new();
    }
    let [first, later] = [first_moves, moves].map(|count| some(count.into(), "move"));
    let length = match () {
        _ if grows => format!(
            "The first turn of the game has {first}. Every later turn has one move more than the one before it, up to {}.",
            rules.longest()
        ),
        _ if first == later => format!("Every turn has {later}."),
        _ => format!("The first turn of the game has {first}, and every later turn has {later}."),
    };
    vec![
        length,
        "A move that gives check ends its turn at once. A side that is in check must end that with its first move.".into(),
        "A side that has no legal move in the middle of its turn is stalemated.".into(),
        "In a record of the game, the side that waits has -- between two moves of a turn.".into(),
    ]
}

pub fn passes(words: &Words, passing: Passing) -> Vec<String> {
    let side =
        if (words.rules.royals() & words.in_play).any() { "A side that is not in check" } else { "A side" };
    let but = if words.rules.must_capture { ", unless it must capture" } else { "" };
    those([
        (passing == Passing::Always, format!("{side} may pass in place of a move{but}.")),
        (passing == Passing::WhenStuck, format!("{side} passes if it has no other move.")),
        (
            words.rules.end.verdicts.bikjang,
            format!(
                "When the two {} stand on one file or rank with nothing between them, that is bikjang. \
                 The side to move must end it or pass, and may then pass even in check.",
                plural(&words.king())
            ),
        ),
    ])
}
