//! The tables of the rules that only the general tier has.

use super::reach::{by_square, leaps};
use crate::betza::{FERZ, WAZIR, reflections};
use crate::bitboard::{Bitboard, BySquare};
use crate::piece::{PieceType, TypeSet};
use crate::rules::{Passing, PieceRules, Rules, Walling};
use crate::square::Color;

pub struct GeneralTables<B: Bitboard> {
    /// The eight squares around each.
    pub neighbours: BySquare<B>,
    /// The types other than P that count as pawns.
    pub pawn_types: TypeSet,
    /// Those of them whose move to another rank is progress.
    pub resets_clock: TypeSet,
    /// The types that have a limit on promotion to them.
    pub limited: TypeSet,
    /// The type with the letter B.
    pub bishop: Option<PieceType>,
    /// The K, where it is not of the king's type but the evaluation must know where it stands.
    pub followed_king: Option<PieceType>,
    /// Whether every attack on a piece of a royal type is a check, and nothing else is.
    pub has_plain_checks: bool,
    /// Whether only a royal piece, a piece that shields one, a capture or a promotion can bring on a check.
    pub has_few_suspects: bool,
    pub promotes_to_royal: bool,
    /// Whether a move may have more to do once its piece has landed.
    pub has_aftermath: bool,
    /// Whether some position has moves with additions, or only drops.
    pub has_special_turns: bool,
    /// Whether a wall may go on every empty square, and no capture empties a further one.
    pub has_walls_anywhere: bool,
    /// Whether there are passes, promotions that are moves of their own, or turns of several moves.
    pub has_odd_moves: bool,
    /// Whether a drop must pass more tests than that of its square.
    pub limits_drops: bool,
    /// The types whose moves depend on where they stand.
    pub regional: TypeSet,
    /// The types that neither hop over their own kind nor capture it.
    pub shunning: TypeSet,
    /// The types that stay where they are when they capture.
    pub shooters: TypeSet,
    /// The further kinds of pawn whose first move is the double step of chess.
    pub double_steppers: TypeSet,
    pub files: Vec<B>,
}

impl<B: Bitboard> GeneralTables<B> {
    pub fn new(rules: &Rules) -> Self {
        let around = [reflections(WAZIR), reflections(FERZ)].concat();
        let resets_clock = rules.types_where(|piece| {
            piece.is_pawn && rules.pawn.resets_clock && piece.movement.quiet.keys().all(|step| step.1 >= 0)
        });
        let followed_king = rules.vital_king().filter(|&king| king != PieceType::KING);
        let promotes_to_royal = rules.piece_types.iter().any(|piece| {
            Color::BOTH.iter().any(|color| (piece.promotes_to[color.index()] & rules.royals()).any())
        });
        GeneralTables {
            neighbours: by_square(rules.size, |from| leaps::<B>(rules.size, from, &around)),
            pawn_types: rules.other_pawn_types(),
            resets_clock,
            limited: rules.types_where(|piece| piece.promotion_limit > 0),
            bishop: rules.type_of('B'),
            followed_king,
            has_plain_checks: rules.has_plain_checks(),
            has_few_suspects: rules.kings_may_face
                && !rules.confined().any()
                && !rules.piece_types.iter().any(PieceRules::is_exotic),
            promotes_to_royal,
            has_aftermath: rules.captures.has_casualties()
                || rules.king_is_mortal()
                || resets_clock.any()
                || followed_king.is_some(),
            has_special_turns: rules.walls.rule != Walling::None
                || rules.drops.is_some_and(|drops| drops.gating || drops.compulsory),
            has_walls_anywhere: matches!(rules.walls.rule, Walling::Duck | Walling::Anywhere)
                && !rules.walls.banned.any()
                && !rules.captures.has_casualties(),
            has_odd_moves: rules.passing != Passing::Never
                || rules.promotion.in_place
                || rules.turns.are_long(),
            limits_drops: rules.drops.is_some_and(|drops| drops.promoted || !drops.may_check)
                || rules.piece_types.iter().any(|piece| piece.drops_per_file > 0 || piece.drop_may_not_mate),
            regional: rules.types_where(PieceRules::is_regional),
            shunning: rules.types_where(|piece| piece.shuns_own_kind),
            shooters: rules.shooters(),
            double_steppers: rules.non_pawns().filter(|&own| rules.steps_twice(own)).collect(),
            files: (0..rules.size.files.into())
                .map(|file| B::from_squares(rules.size.squares().filter(|&at| rules.size.file(at) == file)))
                .collect(),
        }
    }
}
