//! The reflections of the board under which a variant's rules stay the same.

use symchess_core::board::{Bitboard, PieceType, Size, U256};
use symchess_core::{Color, Square, Variant};

/// Exchanges left and right, top and bottom, and then files and ranks, by one bit for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Symmetry(u8);

pub type SquareMap = [Square; Square::COUNT];

impl Symmetry {
    const MIRROR: Symmetry = Symmetry(1);
    const FLIP: Symmetry = Symmetry(2);
    const HALF_TURN: Symmetry = Symmetry(3);

    fn step(self, (x, y): (i32, i32)) -> (i32, i32) {
        let (x, y) = (if self.0 & 1 == 0 { x } else { -x }, if self.0 & 2 == 0 { y } else { -y });
        if self.0 & 4 == 0 { (x, y) } else { (y, x) }
    }

    fn square(self, size: Size, square: Square) -> Square {
        // Doubled, so that the centre is a whole point.
        let (last_file, last_rank) = (i32::from(size.files) - 1, i32::from(size.ranks) - 1);
        let (x, y) = self.step((2 * size.file(square) - last_file, 2 * size.rank(square) - last_rank));
        size.square((x + last_file) / 2, (y + last_rank) / 2).unwrap_or(square)
    }

    pub fn map(self, size: Size) -> SquareMap {
        std::array::from_fn(|index| self.square(size, Square::numbered(index % size.area())))
    }

    fn region(self, size: Size, region: U256) -> U256 {
        U256::from_squares(region.squares().map(|square| self.square(size, square)))
    }

    /// Those that hold for a table of these piece types and all that it leads to. The identity is first.
    pub fn all(variant: &Variant, piece_types: &[PieceType]) -> Vec<Symmetry> {
        let rules = variant.rules();
        let holds = |symmetry: &Symmetry| {
            if piece_types.contains(&PieceType::PAWN) {
                return symmetry.0 == 0 || (*symmetry == Symmetry::MIRROR && rules.is_symmetrical());
            }
            let keeps_moves = |&piece_type: &PieceType| {
                let ways = rules.piece(piece_type).movement.ways();
                ways.iter().all(|&(gait, step, ranges)| ways.contains(&(gait, symmetry.step(step), ranges)))
            };
            let regions = [rules.holes, rules.end.goals[0].squares, rules.end.goals[1].squares];
            piece_types.iter().all(keeps_moves)
                && regions.iter().all(|&region| symmetry.region(rules.size, region) == region)
        };
        (0..if rules.size.files == rules.size.ranks { 8 } else { 4 }).map(Symmetry).filter(holds).collect()
    }

    /// The one under which the colours can change places, if the rules treat them alike.
    pub fn of_colours(variant: &Variant) -> Option<Symmetry> {
        let (rules, zones) = (variant.rules(), Color::BOTH.map(|color| variant.pawn_zones(color)));
        let (promotion, goals) = (&rules.promotion, rules.end.goals);
        let alike = rules.pawn_promotions(Color::White) == rules.pawn_promotions(Color::Black)
            && (!promotion.lost_only || rules.start_counts[0] == rules.start_counts[1])
            && goals[0].piece_types == goals[1].piece_types
            && rules.end.extinction.types[0] == rules.end.extinction.types[1]
            && !rules.end.goal_reply;
        let regions = Color::BOTH
            .map(Color::index)
            .map(|side| [rules.holes, goals[side].squares, zones[side].promotion, zones[side].double_step]);
        // Black's moves are White's turned half round.
        let flip_keeps_moves = rules
            .piece_types
            .iter()
            .all(|piece_type| piece_type.movement.is_symmetrical() && piece_type.first_move.is_symmetrical());
        [Symmetry::HALF_TURN, Symmetry::FLIP].into_iter().find(|&symmetry| {
            alike
                && (symmetry == Symmetry::HALF_TURN || flip_keeps_moves)
                && regions[0].map(|region| symmetry.region(rules.size, region)) == regions[1]
        })
    }
}
