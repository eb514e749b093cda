//! The tables of the fairy rules.

use super::pawns::PawnStep;
use super::reach::{Reach, Unusual, reach};
use crate::bitboard::{Bitboard, BySquare, SquareTable};
use crate::piece::{PieceType, TypeSet};
use crate::rules::{BareKing, Counting, Legality, Passing, Rules};
use crate::square::Color;

pub struct FairyTables<B: Bitboard> {
    /// Whether a move can change the `VariantState` or its key.
    pub keeps_state: bool,
    /// Whether a game can end although there are moves and material.
    pub ends_suddenly: bool,
    /// Whether any move may need a test of its own.
    pub filters: bool,
    /// The piece types whose first move is a conversion or rules one out.
    pub converting: TypeSet,
    /// The piece types that never leave, or attack, the other colour.
    pub colour_bound: TypeSet,
    /// The piece types that hop, are lame or ride a leap when they capture.
    pub exotic: Vec<Unusual<B>>,
    /// A king with other moves, or with a region.
    pub king: Option<Box<Unusual<B>>>,
    pub pawn_steps: [Vec<PawnStep<B>>; 2],
    pub first_leaps: Vec<(PieceType, [Reach<B>; 2])>,
    /// The bit of `VariantState::unmoved` that belongs to each square.
    pub home_bits: BySquare<B, u32>,
}

pub fn has_unusual_king(rules: &Rules) -> bool {
    rules.has_other_king || rules.piece(PieceType::KING).is_regional()
}

impl<B: Bitboard> FairyTables<B> {
    pub fn new(rules: &Rules) -> Self {
        let unusual =
            |piece_type: PieceType| Unusual::new(rules, piece_type, &rules.piece(piece_type).movement);
        let is_exotic =
            |&piece_type: &PieceType| rules.piece(piece_type).is_exotic() && !rules.must_shift(piece_type);
        let exotic: Vec<_> = rules.non_pawns().filter(is_exotic).map(unusual).collect();
        let leapers =
            (0..).map(PieceType).zip(&rules.piece_types).skip(1).filter(|(_, piece)| piece.has_first_move());
        let mut home_bits: BySquare<B, u32> = SquareTable::from_fn(|_| 0);
        for (bit, square, _) in rules.unmoved.homes() {
            home_bits[square.index()] = 1 << bit;
        }
        let keeps_colour = |&piece_type: &PieceType| {
            rules.piece(piece_type).movement.ways().iter().all(|(_, (x, y), _)| (x + y) % 2 == 0)
        };
        let end = &rules.end;
        let ends_suddenly = end.has_goal()
            || end.checks_to_win > 0
            || end.bare_king != BareKing::PlaysOn
            || end.extinction.exists()
            || end.verdicts.connect > 0
            || rules.passing != Passing::Never
            || end.vital_types != [TypeSet::EMPTY; 2];
        FairyTables {
            keeps_state: ends_suddenly
                || end.counting != Counting::None
                || rules.unmoved.at_start() != 0
                || rules.chess960
                || rules.has_triple_step()
                || rules.turns.are_long()
                || end.verdicts.need_moves()
                || end.verdicts.mate_needs.any()
                || rules.has_other_pawns,
            ends_suddenly,
            filters: !exotic.is_empty()
                || !rules.checks_allowed
                || rules.must_capture
                || rules.captures.mutually_immune.any()
                || rules.legality() == Legality::MakeAndTest
                || end.verdicts.bikjang
                || rules.confined_by_test().any(),
            converting: rules
                .shift
                .and_then(|s| Some(TypeSet::of(s.unspent) | TypeSet::of(s.bound?)))
                .unwrap_or_default(),
            colour_bound: rules.non_pawns().filter(keeps_colour).collect(),
            exotic,
            king: has_unusual_king(rules).then(|| Box::new(unusual(PieceType::KING))),
            pawn_steps: Color::BOTH.map(|color| PawnStep::all(rules, color)),
            first_leaps: leapers
                .map(|(piece_type, rule)| (piece_type, reach(rules, &rule.first_move.quiet)))
                .collect(),
            home_bits,
        }
    }
}
