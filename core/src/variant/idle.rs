//! Keys that a user has set, but that have nothing to act on.

use super::keys::ShiftRule;
use super::rules::Rules;
use super::settings::Settings;
use crate::board::Kind;

pub(super) fn warnings(settings: &Settings, rules: &Rules) -> Vec<String> {
    let (no_goal, king) = (!rules.end.has_goal(), &rules.kinds[Kind::KING.index()]);
    let (pieces, lost_to) = (&settings.goal_pieces, &settings.first_move_lost_to);
    let keys = [
        (&pieces.origin, no_goal && pieces.value != "K", "goal.pieces", "goal.squares"),
        (&settings.goal_reply.origin, no_goal && settings.goal_reply.value, "goal.reply", "goal.squares"),
        (
            &lost_to.origin,
            !king.has_first_move() && !lost_to.value.is_empty(),
            "king.first_move_lost_to",
            "pieces.K.first_move",
        ),
        (
            &settings.shift.origin,
            rules.shift.is_none() && settings.shift.value != ShiftRule::None,
            "bishop.shift",
            "a piece B",
        ),
    ];
    let idle = keys.into_iter().filter(|key| key.1 && !key.0.place.starts_with("built-in"));
    idle.map(|(origin, _, key, need)| format!("{}: {key} does nothing without {need}", origin.place))
        .collect()
}
