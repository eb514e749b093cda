//! Keys that a user has set, but that have nothing to act on.

use super::keys::ShiftRule;
use super::settings::Settings;
use crate::piece::PieceType;
use crate::rules::Rules;

pub(super) fn warnings(settings: &Settings, rules: &Rules) -> Vec<String> {
    let (no_goal, king) = (!rules.end.has_goal(), rules.piece(PieceType::KING));
    let (pieces, lost_to) = (&settings.goal_pieces, &settings.first_move_lost_to);
    let (captured, demote, no_drops) =
        (&settings.drop_captured, &settings.drop_demote, rules.drops.is_none());
    let drop_squares = settings.pieces.values().map(|piece| {
        (&piece.drop_squares.origin, no_drops && piece.drop_squares.is_set(), "drop_squares", "drops.allowed")
    });
    let keys = [
        (&captured.origin, no_drops && !captured.value, "drops.captured", "drops.allowed"),
        (&demote.origin, no_drops && !demote.value, "drops.demote", "drops.allowed"),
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
    let idle =
        keys.into_iter().chain(drop_squares).filter(|key| key.1 && !key.0.place.starts_with("built-in"));
    idle.map(|(origin, _, key, need)| format!("{}: {key} does nothing without {need}", origin.place))
        .collect()
}
