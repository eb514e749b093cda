//! The special rules of a variant, and which moves use them.

use std::fmt;

use symchess_core::board::{Bitboard, PieceType, U256};
use symchess_core::{Direction, Gait, Move, MoveFacts, PieceInfo, Position, Status, Variant};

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
    Swap,
    /// A leap that only an unmoved piece has.
    FirstMove,
    /// A cannon's or a grasshopper's move over a piece.
    Hop,
    /// A check, where checks are counted.
    Check,
    /// A move where the rules allow only captures.
    ForcedCapture,
    /// A piece comes from the hand, as a move of its own.
    Drop,
    /// A piece comes from the hand behind one that moves.
    Gating,
    /// A pass that the side has chosen, or needs for want of a move.
    Pass,
    TripleStep,
}

use SpecialRule::*;

fn hops(way: &Direction) -> bool {
    matches!(way.gait, Gait::Cannon | Gait::Grasshopper)
}

/// Whether a piece that can hop passes over a piece on its line.
fn is_hop(position: &Position, mv: Move, facts: &MoveFacts) -> bool {
    let (variant, (x, y), sign) = (position.variant(), facts.step, facts.mover.color.sign());
    let (length, step) = (x.abs().max(y.abs()), (x.signum(), y.signum()));
    let is_full = |n: i32| {
        let file = i32::from(variant.file_of(mv.from())) + n * sign * step.0;
        let rank = i32::from(variant.rank_of(mv.from())) + n * sign * step.1;
        variant.square(file as u8, rank as u8).is_some_and(|square| position.piece_at(square).is_some())
    };
    let mut ways = variant
        .pieces()
        .filter(|piece| piece.letter == facts.mover.letter)
        .flat_map(|piece| piece.directions());
    (x, y) == (length * step.0, length * step.1)
        && (1..length).any(is_full)
        && ways.any(|way| hops(&way) && way.step == step)
}

impl SpecialRule {
    pub(crate) fn all_of(variant: &Variant) -> Vec<SpecialRule> {
        let (pawn, rules) = (variant.pawn_rules(), variant.rules());
        let fixed = [
            (Castling, variant.has_castling()),
            (EnPassant, pawn.en_passant && !pawn.double_step_ranks.is_empty()),
            (Shift, variant.has_shift()),
            (VeteranMove, pawn.veteran_rank != 0),
            (VeteranCapture, pawn.veteran_rank != 0 && pawn.veteran_captures_all),
            (
                PawnWaiting,
                variant.pawns_may_wait() && rules.piece(PieceType::PAWN).dead_squares == [U256::EMPTY; 2],
            ),
            (LateDoubleStep, pawn.double_step_ranks.len() > 1),
            (PawnSideways, pawn.sideways),
            (PawnBackward, pawn.backward),
            (SelfCapture, variant.has_self_capture()),
            (Swap, variant.has_swap()),
            (FirstMove, variant.pieces().any(|piece| !piece.first_leaps().is_empty())),
            (Hop, variant.pieces().flat_map(|piece| piece.directions()).any(|way| hops(&way))),
            (Check, variant.has_ending(Status::Checks)),
            (ForcedCapture, variant.has_compulsory_capture()),
            (Drop, variant.has_drops() && !variant.has_gating()),
            (Gating, variant.has_gating()),
            (Pass, variant.has_ending(Status::Passes)),
            (TripleStep, rules.has_triple_step()),
        ];
        let mut promoted = variant.promotion_pieces();
        let sides = rules.types().filter_map(|own| rules.other_side(own)).map(|own| rules.letter(own));
        promoted.extend(sides.filter(|letter| !variant.promotion_pieces().contains(letter)));
        let orthodox = |piece: &PieceInfo| match piece.letter {
            'K' => piece.is_orthodox(),
            _ => ["K", "Q", "R", "B", "N"].iter().any(|betza| piece.moves_as(betza)),
        };
        (fixed.into_iter().filter_map(|(rule, applies)| applies.then_some(rule)))
            .chain(promoted.into_iter().map(Promotion))
            .chain(variant.pieces().filter(|piece| !orthodox(piece)).map(|piece| NewPiece(piece.letter)))
            .collect()
    }

    pub(crate) fn is_used(self, position: &Position, mv: Move, facts: &MoveFacts) -> bool {
        let MoveFacts { mover, captured, step: (across, forward), .. } = *facts;
        let (variant, pawn) = (position.variant(), mover.letter == 'P');
        let own_rank = |square| variant.relative_rank(mover.color, square) + 1;
        match self {
            _ if mv.dropped().is_some() && self != Check => self == Drop,
            _ if facts.pass => self == Pass,
            Drop | Pass => false,
            TripleStep => pawn && forward == 3,
            Gating => facts.gated.is_some(),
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
            SelfCapture => captured.is_some_and(|piece| piece.color == mover.color),
            NewPiece(letter) => mover.letter == letter,
            Swap => facts.swap,
            FirstMove => facts.first_move,
            Hop => is_hop(position, mv, facts),
            Check => {
                let mut after = position.clone();
                after.play(mv).is_ok() && after.in_check()
            }
            ForcedCapture => captured.is_some_and(|piece| piece.color != mover.color),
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
            Swap => "swap",
            FirstMove => "first-move-leap",
            Hop => "hop",
            Check => "check",
            ForcedCapture => "forced-capture",
            Drop => "drop",
            Gating => "gating",
            Pass => "pass",
            TripleStep => "triple-step",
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
            ("chess+bishop.swap=true", "k7/8/8/8/8/8/8/1NB1K3 w BC", "B=N", "swap"),
            ("cambodian", "k7/8/8/8/8/8/8/3K3R w D", "Kf2", "first-move-leap"),
            ("cambodian", "k7/8/8/8/8/8/8/3K3R w D", "Ke2", ""),
            ("grasshopper", "k7/8/8/8/8/8/1P6/1G2K3 w", "Gb3", "hopmove-G"),
            ("shako", "k9/10/10/10/10/10/10/10/10/1C7K w", "Cb5", "move-C"),
            ("3check", "k7/8/8/8/8/8/8/1R2K3 w", "Ra1", "check"),
            ("chess+must_capture=true", "k7/8/8/8/8/8/1p6/1R2K3 w", "Rxb2", "forced-capture"),
            ("crazyhouse+pawn.sideways=true", "k7/8/8/8/8/8/8/4K3[P] w", "P@e4", "drop"),
            ("seirawan", "k7/8/8/8/8/8/8/1N2K3[H] w B", "Nc3/H", "gating"),
            ("minishogi", "4k/S4/5/5/K4[] w", "a4a5+", "promotion-Vmove-S"),
            ("janggi", "9/3k5/9/9/9/9/9/9/4K4/R8 w", "pass", "pass"),
        ] {
            let position = Variant::builtin(variant).unwrap().position(fen).unwrap();
            let mv = position.parse_move(mv).unwrap();
            let mut rules = SpecialRule::all_of(position.variant());
            rules.retain(|rule| rule.is_used(&position, mv, &position.facts(mv).unwrap()));
            assert_eq!(rules.iter().map(ToString::to_string).collect::<String>(), expected, "{fen}");
        }
    }
}
