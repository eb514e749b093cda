//! Which geometries can play a variant.
//!
//! Every pattern here names all the fields of its struct. A new rule therefore does not compile until it
//! says what it needs, and cannot be left out of a fast geometry unnoticed.

use super::{
    CaptureRules, DropRules, EndRules, Passing, PawnRules, PieceRules, PromotionRules, RoyalRules, Rules,
    Shift, TurnRules, UnmovedRules, Verdicts,
};
use crate::bitboard::{Bitboard, U256};
use crate::piece::{PieceType, TypeSet};

/// The piece types that the geometries below [`Tier::General`] have bitboards for.
pub const FAST_PIECE_TYPES: usize = 12;

/// How much of the rules a geometry has the code and the state for. Each has all that the one before has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    /// One king a side, pawns like those of chess, and pieces that leap and slide.
    Orthodox,
    /// Also hoppers, lame leapers, other pawns and kings, holes, and other ways to win.
    Fairy,
    /// Also drops, regions, any royal pieces or none, promoting pieces, explosions, walls, extinction,
    /// passes, the endings of the eastern games, and every piece type.
    General,
}

impl Tier {
    /// The tier that a rule needs, if the variant has that rule.
    fn when(self, is_used: bool) -> Tier {
        if is_used { self } else { Tier::Orthodox }
    }
}

fn highest(needs: impl IntoIterator<Item = Tier>) -> Tier {
    needs.into_iter().fold(Tier::Orthodox, Tier::max)
}

impl Rules {
    /// The lowest tier that can play these rules.
    pub fn tier(&self) -> Tier {
        let Rules {
            holes,
            piece_types,
            has_king,
            royal,
            captures,
            has_other_pawns,
            has_other_king,
            kings_may_face,
            shift,
            unmoved,
            pawn,
            promotion,
            drops,
            castles,
            chess960,
            castling_is_opposite,
            must_capture,
            passing,
            turns,
            checks_allowed,
            end,
            // `has_walls` speaks for the first, and the second needs drops.
            walls: _,
            castling_by_drop: _,
            // Its castles are not orthodox.
            castles_any_distance: _,
            // Every geometry follows these.
            size: _,
            partners: _,
            castling_banned_plies: _,
            shuffle: _,
            shuffle_squares: _,
            self_capture: _,
            stalemate: _,
            clock_limit: _,
            repetitions: _,
            start_counts: _,
        } = self;
        highest([
            highest(self.types().map(|piece_type| of_piece(piece_type, self.piece(piece_type)))),
            highest(shift.map(of_shift)),
            highest(drops.map(|DropRules { .. }| Tier::General)),
            of_royalty(*royal),
            Tier::General.when(*captures != CaptureRules::default() || self.has_walls()),
            Tier::General.when(end.extinction.exists() || end.goal_survives || end.stalemate_by_count),
            Tier::General.when(end.verdicts != Verdicts::NONE || *passing != Passing::Never),
            Tier::General.when(*turns != TurnRules::SINGLE),
            of_pawns(pawn, promotion),
            Tier::General.when(piece_types.len() > FAST_PIECE_TYPES || !has_king || !kings_may_face),
            Tier::Fairy.when(holes.any() || *has_other_pawns || *has_other_king),
            Tier::Fairy.when(*chess960 || castles.iter().flatten().any(|castle| !castle.is_orthodox())),
            Tier::Fairy.when(*castling_is_opposite || *must_capture || !checks_allowed),
            Tier::Fairy.when(UnmovedRules::at_start(unmoved) != 0),
            Tier::General.when(unmoved.king_avoids_check || unmoved.follows_king),
            Tier::Fairy.when(*end != EndRules::CHESS),
        ])
    }
}

fn of_piece(piece_type: PieceType, piece: &PieceRules) -> Tier {
    let PieceRules {
        movement,
        is_royal,
        is_pawn,
        promotion_limit,
        promotes_to,
        region,
        drop_region,
        promoted,
        local_squares,
        dead_squares,
        shuns_own_kind,
        // Each of these comes only with one of the above, with drops, or with one of the verdicts.
        unpromoted: _,
        local_moves: _,
        drops_per_file: _,
        drop_may_not_mate: _,
        points: _,
        // It counts through `Rules::unmoved`, or for a pawn through `Rules::has_other_pawns`.
        first_move: _,
        letter: _,
        san_letter: _,
        name: _,
        characters: _,
        betza: _,
        first_betza: _,
    } = piece;
    highest([
        Tier::Fairy.when(movement.is_exotic() || promotes_to[0] != promotes_to[1]),
        Tier::General.when(*is_royal != (piece_type == PieceType::KING)),
        Tier::General.when(piece_type != PieceType::PAWN && *promotes_to != [TypeSet::EMPTY; 2]),
        Tier::General.when(*is_pawn || *promotion_limit > 0),
        Tier::General.when(region.is_some() || *drop_region != [U256::EMPTY; 2]),
        Tier::General.when(promoted.is_some() || *shuns_own_kind || movement.shoots),
        Tier::General.when(*local_squares != [U256::EMPTY; 2] || *dead_squares != [U256::EMPTY; 2]),
    ])
}

fn of_royalty(
    RoyalRules { has_king, are_dropped, last, duple_check, together, may_not_flee }: RoyalRules,
) -> Tier {
    Tier::General
        .when(has_king != [true; 2] || are_dropped || last > 0 || duple_check || together || may_not_flee)
}

fn of_shift(Shift { bound, unspent: _, spent: _, shared: _, captures: _ }: Shift) -> Tier {
    Tier::Fairy.when(bound.is_some())
}

fn of_pawns(pawn: &PawnRules, promotion: &PromotionRules) -> Tier {
    let PromotionRules {
        pieces: _,
        squares: _,
        is_by_rank: _,
        zone: _,
        lost_only: _,
        blocked: _,
        optional: _,
        in_place,
        // These need a piece with a promoted side.
        on_capture: _,
        reversible: _,
    } = promotion;
    let PawnRules {
        double_steps,
        safe_passes,
        triple_step_ranks,
        double_step_resets_clock,
        en_passant_never_promotes,
        double_step_ranks: _,
        en_passant: _,
        sideways: _,
        backward: _,
        veteran_rank: _,
        veteran_captures_all: _,
        resets_clock: _,
        starts_on_first_rank: _,
        double_step_squares: _,
    } = pawn;
    highest([
        Tier::Fairy.when(!double_steps.is_empty()),
        Tier::General.when(*safe_passes != [U256::EMPTY; 2] || *in_place || !triple_step_ranks.is_empty()),
        Tier::General.when(*double_step_resets_clock || *en_passant_never_promotes),
    ])
}
