//! Where pawns have each of their powers, and the steps of pawns with other moves.

use crate::betza::Step;
use crate::bitboard::{Bitboard, U256};
use crate::piece::PieceType;
use crate::rules::Rules;
use crate::square::{Color, Square};

/// Where one side's pawns have each of their powers.
#[derive(Clone, Copy)]
pub struct PawnZones<B> {
    pub double_step: B,
    pub triple_step: B,
    pub veteran: B,
    /// Where a pawn also captures straight ahead and sideways.
    pub wide_capture: B,
    pub sideways: B,
    pub backward: B,
    /// Where a pawn has any move that a chess pawn lacks.
    pub unorthodox: B,
    pub promotion: B,
    /// Where one move can reach the promotion zone.
    pub near_promotion: B,
    /// Where a pawn may land and stay a pawn, without and with something to promote to.
    pub may_stay: [B; 2],
}

impl<B: Bitboard> PawnZones<B> {
    pub(crate) fn widen(&self) -> PawnZones<U256> {
        PawnZones {
            double_step: self.double_step.widen(),
            triple_step: self.triple_step.widen(),
            veteran: self.veteran.widen(),
            wide_capture: self.wide_capture.widen(),
            sideways: self.sideways.widen(),
            backward: self.backward.widen(),
            unorthodox: self.unorthodox.widen(),
            promotion: self.promotion.widen(),
            near_promotion: self.near_promotion.widen(),
            may_stay: self.may_stay.map(B::widen),
        }
    }
}

pub fn pawn_zones<B: Bitboard>(rules: &Rules, color: Color) -> PawnZones<B> {
    let (size, pawn, promotion) = (rules.size, &rules.pawn, &rules.promotion);
    let ranks = |wanted: &dyn Fn(u8) -> bool| {
        B::from_squares(size.squares().filter(|&square| wanted(size.own_rank(color, square) as u8 + 1)))
    };
    let veteran = ranks(&|rank| pawn.veteran_rank != 0 && rank >= pawn.veteran_rank);
    let sideways = veteran | ranks(&|_| pawn.sideways);
    let backward = ranks(&|rank| pawn.backward && rank >= 3);
    let [double_step, zone] =
        [pawn.double_step_squares, promotion.squares].map(|set| B::narrow(set[color.index()]));
    let zone = if promotion.in_place { B::EMPTY } else { zone };
    let first_of_zone = (size.ranks + 1).saturating_sub(promotion.zone);
    let near_zone = |rank| rank + 1 + u8::from(pawn.double_step_ranks.contains(&rank)) >= first_of_zone;
    let open = ranks(&|rank| !(promotion.blocked && rank == size.ranks))
        & !B::narrow(rules.piece(PieceType::PAWN).dead_squares[color.index()]);
    PawnZones {
        double_step,
        triple_step: ranks(&|rank| pawn.triple_step_ranks.contains(&rank)),
        veteran,
        wide_capture: if pawn.veteran_captures_all { veteran } else { B::EMPTY },
        sideways,
        backward,
        unorthodox: sideways | backward,
        promotion: zone,
        near_promotion: if promotion.is_by_rank && !rules.has_other_pawns && !rules.has_triple_step() {
            ranks(&near_zone)
        } else {
            B::FULL
        },
        may_stay: [open, if promotion.optional { open } else { open & !zone }],
    }
}

pub struct PawnStep<B> {
    /// In square numbers.
    pub offset: i32,
    /// Where it starts and stays on the board.
    pub origins: B,
    pub moves: bool,
    pub captures: bool,
    /// Where it can be made twice, as the double step.
    pub twice_from: B,
}

impl<B: Bitboard> PawnStep<B> {
    pub fn all(rules: &Rules, color: Color) -> Vec<Self> {
        let (piece, size) = (rules.piece(PieceType::PAWN), rules.size);
        let (pawn, local) = (&piece.movement, &piece.local_moves);
        let mut steps: Vec<Step> = pawn.ways().iter().map(|way| way.1).collect();
        steps.extend(&rules.pawn.double_steps);
        steps.sort_unstable();
        steps.dedup();
        let region = piece.region.map_or(U256::FULL, |own| own[color.index()]);
        let new = |step: Step, within: U256, [moves, captures]: [bool; 2]| {
            let fits = |times: u8| {
                let is_open = |&from: &Square| {
                    let to = rules.walk(color, from, step, times).nth(usize::from(times) - 1);
                    within.has(from) && to.is_some_and(|to| (within & region).has(to))
                };
                B::from_squares(size.squares().filter(is_open))
            };
            let may_double = within == U256::FULL && rules.pawn.double_steps.contains(&step);
            let doubles = B::narrow(rules.pawn.double_step_squares[color.index()]) & fits(2);
            PawnStep {
                offset: color.sign() * (step.1 * i32::from(size.files) + step.0),
                origins: fits(1),
                moves,
                captures,
                twice_from: if may_double { doubles } else { B::EMPTY },
            }
        };
        let modes = |step: &Step| [pawn.quiet.contains_key(step), pawn.capture.contains_key(step)];
        let local_steps = local.ways().into_iter().map(|(_, step, ranges)| {
            let further = [0, 1].map(|mode| ranges[mode] > 0 && !modes(&step)[mode]);
            new(step, piece.local_squares[color.index()], further)
        });
        steps.into_iter().map(|step| new(step, U256::FULL, modes(&step))).chain(local_steps).collect()
    }
}
