//! Keys that a user has set, but that have nothing to act on.

use super::keys::ShiftRule;
use super::settings::Settings;
use crate::piece::PieceType;
use crate::rules::{Rules, Walling};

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
    let (calm, endless, as_move) =
        (!rules.captures.explodes, !rules.end.extinction.exists(), settings.drops.value);
    let stalemate_draws = settings.stalemate_by_count.value && !rules.end.stalemate_by_count;
    // A key that was never set has no place, and so gets no warning.
    let finer = [
        (&settings.blast_spares.origin, calm, "capture.blast_spares", "capture.explodes"),
        (&settings.blast_immune.origin, calm, "capture.blast_immune", "capture.explodes"),
        (&settings.extinct_count.origin, endless, "extinction.count", "extinction.pieces"),
        (&settings.extinct_side.origin, endless, "extinction.result", "extinction.pieces"),
        (&settings.extinct_first.origin, endless, "extinction.first", "extinction.pieces"),
        (&settings.drop_squares.origin, no_drops, "drops.squares", "drops.allowed"),
        (
            &settings.must_drop.origin,
            !as_move && settings.must_drop.value,
            "drops.compulsory",
            "drops.allowed",
        ),
        (
            &settings.opposite_bishops.origin,
            !as_move && settings.opposite_bishops.value,
            "drops.opposite_bishops",
            "drops.allowed",
        ),
        (
            &settings.castling_by_drop.origin,
            settings.castling_by_drop.value != rules.castling_by_drop,
            "castling.by_drop",
            "castling and drops.allowed",
        ),
        (&settings.shuffle_squares.origin, !rules.shuffle, "shuffle_squares", "shuffle"),
        (
            &settings.leaps_through_check.origin,
            !settings.leaps_through_check.value && !rules.unmoved.king_avoids_check,
            "king.first_move_through_check",
            "pieces.K.first_move",
        ),
        (&settings.walls_banned.origin, rules.walls.rule == Walling::None, "walls.never_on", "walls.rule"),
        (
            &settings.goal_survives.origin,
            no_goal && settings.goal_survives.value,
            "goal.must_survive",
            "goal.squares",
        ),
        (
            &settings.stalemate_by_count.origin,
            stalemate_draws,
            "end.stalemate_by_count",
            "a decisive end.stalemate",
        ),
        (
            &settings.royal_last.origin,
            settings.royal_last.value != rules.royal.last,
            "royal.last",
            "a royal piece that a side may have several of",
        ),
        (
            &settings.duple_check.origin,
            settings.duple_check.value != rules.royal.duple_check,
            "royal.duple_check",
            "royal.last",
        ),
    ];
    let finer = finer.into_iter().filter(|key| !key.0.place.is_empty());
    let (promotion, verdicts, no_sides) =
        (&rules.promotion, &rules.end.verdicts, !rules.has_promoted_sides());
    let flags = [
        (
            &settings.promotion_on_capture,
            !promotion.on_capture,
            "promotion.on_capture",
            "a piece with a promoted side",
        ),
        (
            &settings.promotion_reversible,
            !promotion.reversible,
            "promotion.reversible",
            "a piece with a promoted side",
        ),
        (
            &settings.drop_promoted,
            no_sides || !as_move,
            "drops.promoted",
            "drops.allowed and a promoted side",
        ),
        (&settings.royal_together, !rules.royal.together, "royal.together", "royal.last"),
        (&settings.goal_must_be_safe, no_goal, "goal.must_be_safe", "goal.squares"),
        (&settings.goal_may_be_blocked, !verdicts.goal_may_be_blocked, "goal.may_be_blocked", "goal.count"),
    ];
    let flags = flags.map(|(flag, is_idle, key, need)| (&flag.origin, flag.value && is_idle, key, need));
    let idle = keys
        .into_iter()
        .chain(drop_squares)
        .chain(finer)
        .chain(flags)
        .filter(|key| key.1 && !key.0.place.starts_with("built-in"));
    idle.map(|(origin, _, key, need)| format!("{}: {key} does nothing without {need}", origin.place))
        .collect()
}
