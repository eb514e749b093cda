//! The special rules of a variant, and which moves use them.

use std::fmt;

use symchess_core::{Move, MoveFacts, Position, Variant};

/// A rule whose uses are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpecialRule {
    Castling,
    EnPassant,
    Shift,
    /// A step to an empty square that a chess pawn lacks.
    VeteranMove,
    /// A capture straight ahead or sideways.
    VeteranCapture,
    Promotion(char),
    /// A pawn enters the last rank and stays a pawn.
    PawnWaiting,
    /// From any rank but the first that allows one.
    LateDoubleStep,
    PawnSideways,
    PawnBackward,
    SelfCapture,
    /// Any move of a piece that chess lacks.
    NewPiece(char),
}

use SpecialRule::*;

impl SpecialRule {
    pub(crate) fn all_of(variant: &Variant) -> Vec<SpecialRule> {
        let pawn = variant.pawn_rules();
        let fixed = [
            (Castling, variant.has_castling()),
            (EnPassant, pawn.en_passant && !pawn.double_step_ranks.is_empty()),
            (Shift, variant.has_shift()),
            (VeteranMove, pawn.veteran_rank != 0),
            (VeteranCapture, pawn.veteran_rank != 0 && pawn.veteran_captures_all),
            (PawnWaiting, variant.pawns_may_wait()),
            (LateDoubleStep, pawn.double_step_ranks.len() > 1),
            (PawnSideways, pawn.sideways),
            (PawnBackward, pawn.backward),
            (SelfCapture, variant.has_self_capture()),
        ];
        let orthodox = |moves: &str| ["K", "Q", "R", "B", "N"].contains(&moves);
        (fixed.into_iter().filter_map(|(rule, applies)| applies.then_some(rule)))
            .chain(variant.promotion_pieces().into_iter().map(Promotion))
            .chain(
                variant.pieces().filter(|piece| !orthodox(piece.moves)).map(|piece| NewPiece(piece.letter)),
            )
            .collect()
    }

    pub(crate) fn is_used(self, position: &Position, mv: Move, facts: &MoveFacts) -> bool {
        let MoveFacts { mover, captured, step: (across, forward), .. } = *facts;
        let (variant, pawn) = (position.variant(), mover.letter == 'P');
        let own_rank = |square| variant.relative_rank(mover.color, square) + 1;
        match self {
            Castling => facts.castling,
            EnPassant => facts.en_passant,
            Shift => facts.shift,
            VeteranMove => mover.is_veteran && captured.is_none() && across != 0,
            VeteranCapture => mover.is_veteran && captured.is_some() && (across == 0 || forward == 0),
            Promotion(letter) => facts.promotion == Some(letter),
            PawnWaiting => {
                pawn && forward > 0 && facts.promotion.is_none() && own_rank(mv.to()) == variant.ranks()
            }
            LateDoubleStep => {
                pawn && forward == 2 && own_rank(mv.from()) > variant.pawn_rules().double_step_ranks[0]
            }
            PawnSideways => pawn && forward == 0 && !mover.is_veteran,
            PawnBackward => pawn && forward < 0,
            SelfCapture => captured.is_some_and(|man| man.color == mover.color),
            NewPiece(letter) => mover.letter == letter,
        }
    }
}

impl fmt::Display for SpecialRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Castling => "castling",
            EnPassant => "en-passant",
            Shift => "shift",
            VeteranMove => "veteran-move",
            VeteranCapture => "veteran-capture",
            Promotion(letter) => return write!(f, "promotion-{letter}"),
            PawnWaiting => "pawn-waiting",
            LateDoubleStep => "late-double-step",
            PawnSideways => "pawn-sideways",
            PawnBackward => "pawn-backward",
            SelfCapture => "self-capture",
            NewPiece(letter) => return write!(f, "move-{letter}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_move_counts_for_the_rules_that_it_uses() {
        for (variant, fen, mv, expected) in [
            ("russian", "8k/9/9/3P5/9/9/9/9/K8 w", "d7", ""),
            ("russian", "8k/9/9/3P5/9/9/9/9/K8 w", "de7", "veteran-move"),
            ("russian", "8k/9/9/3Pp4/9/9/9/9/K8 w - e7", "dxe7", "en-passant"),
            ("russian", "8k/9/9/3Pp4/9/9/9/9/K8 w - e7", "dxe6", "veteran-capture"),
            ("russian", "k8/9/9/9/9/9/9/4p4/K8 b", "e1=R", "promotion-R"),
            ("russian", "9/4P4/7k1/9/9/9/9/9/RRNNKBB2 w", "e9", "pawn-waiting"),
            ("russian", "9/4P4/7k1/9/9/9/9/9/RRNNKBB2 w", "g1g2", "shift"),
            ("modern", "k8/9/9/9/9/9/9/9/3MK3R w K", "O-O", "castling"),
            ("modern", "k8/9/9/9/9/9/9/9/3MK3R w K", "Me3", "move-M"),
            ("torpedo", "k7/8/8/8/8/P7/1P6/K7 w", "a5", "late-double-step"),
            ("torpedo", "k7/8/8/8/8/P7/1P6/K7 w", "b4", ""),
            ("pawn-back", "k7/8/p7/8/8/8/8/K7 b", "a7", "pawn-backward"),
            ("pawn-sideways", "k7/8/p7/8/8/8/8/K7 b", "ab6", "pawn-sideways"),
            ("self-capture", "k7/8/8/8/8/8/P7/K7 w", "Kxa2", "self-capture"),
        ] {
            let position = Variant::builtin(variant).unwrap().position(fen).unwrap();
            let mv = position.parse_move(mv).unwrap();
            let mut rules = SpecialRule::all_of(position.variant());
            rules.retain(|rule| rule.is_used(&position, mv, &position.facts(mv).unwrap()));
            assert_eq!(rules.iter().map(ToString::to_string).collect::<String>(), expected, "{fen}");
        }
    }
}
