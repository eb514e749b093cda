//! A variant's settings, checked against each other.

use super::error::VariantError;
use super::keys::ShiftRule;
use super::pieces::piece_types;
use super::settings::{Settings, blame};
use crate::betza::{Movement, WAZIR, reflections};
use crate::bitboard::{Bitboard, U256};
use crate::piece::{PieceType, TypeSet};
use crate::rules::{
    CaptureRules, DropRules, EndRules, PawnRules, PieceRules, PromotionRules, RoyalRules, Rules, Shift,
    TurnRules, UnmovedRules, WallRules,
};
use crate::square::Size;

impl Rules {
    /// The rules, and the start position as a FEN that has yet to be validated under them.
    pub(super) fn resolve(settings: &Settings) -> Result<(Rules, String), VariantError> {
        let mut piece_types = piece_types(settings)?;
        let shift = shift(settings, &mut piece_types)?;
        let (pawn, king) = (&piece_types[PieceType::PAWN.index()], &piece_types[PieceType::KING.index()]);
        let (has_king, captured) = (king.letter == 'K', settings.drop_captured.value);
        let (as_move, gating) = (settings.drops.value, settings.gating.value);
        let drops = DropRules {
            captured,
            demote: captured && settings.drop_demote.value,
            as_move,
            gating,
            compulsory: as_move && settings.must_drop.value,
            opposite_bishops: as_move && settings.opposite_bishops.value,
            promoted: as_move && settings.drop_promoted.value,
            may_check: !as_move || settings.drop_may_check.value,
        };
        let mut rules = Rules {
            size: Size { files: settings.files.value, ranks: settings.ranks.value },
            holes: U256::EMPTY,
            has_king,
            royal: RoyalRules::default(),
            has_other_pawns: !pawn.betza.is_empty(),
            has_other_king: has_king && Movement::parse("K").as_ref() != Ok(&king.movement),
            kings_may_face: settings.kings_may_face.value,
            piece_types,
            shift,
            unmoved: UnmovedRules::NONE,
            pawn: PawnRules::default(),
            promotion: PromotionRules::default(),
            drops: (as_move || gating).then_some(drops),
            captures: CaptureRules::default(),
            walls: WallRules { rule: settings.walling.value, banned: U256::EMPTY },
            castles: [None; 4],
            partners: TypeSet::EMPTY,
            chess960: false,
            castling_by_drop: false,
            castling_is_opposite: false,
            castles_any_distance: false,
            castling_banned_plies: settings.banned_plies.value,
            shuffle: settings.shuffle.value,
            shuffle_squares: U256::EMPTY,
            self_capture: settings.self_capture.value,
            must_capture: settings.must_capture.value,
            passing: settings.passing.value,
            turns: TurnRules {
                first_moves: settings.first_turn_moves.value,
                moves: settings.turn_moves.value,
                grows: settings.turn_grows.value,
            },
            checks_allowed: settings.checks_allowed.value,
            stalemate: settings.stalemate.value,
            end: EndRules::CHESS,
            clock_limit: match settings.move_rule.value {
                0 => u16::MAX,
                moves => 2 * moves,
            },
            repetitions: settings.repetitions.value,
            start_counts: [[0; _]; 2],
        };
        rules.add_royalty(settings)?;
        rules.add_pawns(settings)?;
        if rules.repetitions == 1 {
            let cause = "end.repetitions must be 2 or more, or 0 for no limit";
            return Err(blame(&[&settings.repetitions.origin], cause));
        }
        rules.add_promotion(settings)?;
        rules.add_roles(settings)?;
        rules.add_promoted_sides(settings)?;
        rules.add_dead_squares(settings)?;
        rules.add_effects(settings)?;
        let pieces = rules.add_pieces(settings)?;
        rules.add_drop_regions(settings)?;
        rules.add_castles(settings, &pieces)?;
        rules.add_shuffle(settings, &pieces)?;
        rules.add_unmoved(settings, &pieces)?;
        rules.add_endings(settings, &pieces)?;
        rules.check_odd_moves(settings)?;
        rules.check_shooters(settings)?;
        rules.check_turns(settings)?;
        rules.check_large(settings)?;

        let start = rules.start_fen(settings, &pieces);
        Ok((rules, start))
    }
}

/// Adds the bishops that can still shift as piece types of their own.
fn shift(settings: &Settings, piece_types: &mut Vec<PieceRules>) -> Result<Option<Shift>, VariantError> {
    let (mode, captures) = (settings.shift.value, settings.shift_captures.value);
    let Some(spent) =
        piece_types.iter().position(|piece| piece.letter == 'B').filter(|_| mode != ShiftRule::None)
    else {
        return Ok(None);
    };
    let bishop = piece_types[spent].clone();
    let overlaps = |step| {
        bishop.movement.quiet.contains_key(step) || (captures && bishop.movement.capture.contains_key(step))
    };
    if reflections(WAZIR).iter().any(overlaps) {
        let cause = "piece B already steps orthogonally, so its shift would be ambiguous; set bishop.shift = \"none\"";
        let moves = &settings.pieces[&'B'].moves;
        return Err(blame(&[&moves.origin, &settings.shift.origin, &settings.shift_captures.origin], cause));
    }
    let mut add = || {
        piece_types.push(bishop.clone());
        PieceType(piece_types.len() as u8 - 1)
    };
    let (unspent, bound) = (add(), (mode == ShiftRule::Conversion).then(add));
    Ok(Some(Shift {
        unspent,
        spent: PieceType(spent as u8),
        bound,
        shared: mode == ShiftRule::OncePerSide,
        captures,
    }))
}
