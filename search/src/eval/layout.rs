//! The evaluation's terms: which tables a variant has, and where each weight lies.

use std::ops::Range;

use symchess_core::board::{ByType, PieceType, Place, Rules, Size, TypeSet};
use symchess_core::{Color, Square, Variant, with_board};

pub use super::fairy_layout::DISTANCES;
use super::fairy_layout::FairyTerms;
use super::general_layout::{FEW, GeneralTerms};
use super::mating::{MatingPower, Refuges};
use super::places::{NEAR_FILES, NEAR_RANKS, Places, half_files};
use super::worth::nominal_value;

pub const MOBILITY_STEPS: usize = 28;
pub const ZONE_STEPS: usize = 5;
pub const RING_STEPS: usize = 6;
pub const CAMP_STEPS: usize = 12;
pub const EXPOSURE_STEPS: usize = 10;
/// A file has a pawn of one's own, or only the enemy's, or none.
pub const FILE_STATES: usize = 3;
/// A piece that is worth this much less is a cheaper attacker.
pub const CHEAPER_BY: i32 = 100;
/// Ranks from the end of the board at which a passed pawn's distance to the kings is told apart.
pub const PASSER_STAGES: usize = 4;

/// How a table's entries are arranged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The same on every board, in rows of this width.
    Fixed(usize),
    /// One entry a rank, from the owner's side.
    ByRank,
    /// One row a rank, from the edge to the middle file.
    BySquare,
}

pub struct Term {
    /// Such as `passed` or `mobility`.
    pub name: String,
    /// The piece that it is about, by its type without a shift.
    pub piece: Option<PieceType>,
    pub shape: Shape,
    pub range: Range<usize>,
}

/// The first index of each table about one piece.
#[derive(Clone, Copy, Default)]
pub struct PieceTerms {
    pub material: usize,
    /// For having more than one. Bishops have a term of their own.
    pub pair: usize,
    pub square: usize,
    pub near_own_king: usize,
    pub near_enemy_king: usize,
    pub mobility: usize,
    /// By the state of its file: plain, guarded by a pawn, on an outpost, and both.
    pub footing: usize,
    /// By the squares around the enemy king that it attacks.
    pub danger_attacks: usize,
    /// It could check next move: only where it can be taken, safely, or safely from two squares.
    pub danger_checks: usize,
    /// Attacked by a pawn, by a cheaper piece, by a dearer one, and undefended; then the same four
    /// when its side is not to move.
    pub threatened: usize,
}

/// The first index of each table that is about no one piece.
#[derive(Default)]
pub struct SharedTerms {
    pub tempo: usize,
    pub shift: usize,
    /// By the wings on which a side may still castle.
    pub castling: usize,
    pub veteran: usize,
    /// On opposite colours, then on one.
    pub bishop_pair: usize,
    pub bishop_own_pawns: usize,
    pub isolated: usize,
    pub doubled: usize,
    pub supported: usize,
    pub abreast: usize,
    pub opposed: usize,
    pub rammed: usize,
    pub backward: usize,
    pub weak_unopposed: usize,
    pub passed: usize,
    pub passed_blocked: usize,
    pub passed_free: usize,
    pub passed_escorted: usize,
    pub passed_clear_path: usize,
    pub passed_no_vacancy: usize,
    pub passed_lesser_vacancy: usize,
    pub passed_own_king: usize,
    pub passed_enemy_king: usize,
    pub unstoppable: usize,
    pub pawn_push_threat: usize,
    pub pawn_mobility: usize,
    /// Squares that both sides attack, and this one more often.
    pub contested: usize,
    pub king_file: usize,
    pub danger_square: usize,
    pub danger_file: usize,
    pub danger_shield: usize,
    pub danger_storm: usize,
    pub danger_weak_squares: usize,
    pub danger_double_attacks: usize,
    pub danger_flights: usize,
    pub danger_camp_attacks: usize,
    pub danger_camp_guards: usize,
    pub danger_defenders: usize,
    pub danger_exposure: usize,
    pub danger_tempo: usize,
}

/// A piece type other than the pawn and king.
pub struct NonPawn {
    pub piece_type: PieceType,
    pub terms: PieceTerms,
    pub nominal: i32,
}

/// The first index of each table about what a piece in hand could do to the enemy king.
pub struct DropDanger {
    pub piece_type: PieceType,
    /// For holding one, and for holding more.
    pub held: usize,
    /// By its best check: none, one where it can be taken, a safe one, or a guarded one beside the king.
    /// A second row is for the side to move.
    pub checks: usize,
}

pub struct Layout {
    pub terms: Vec<Term>,
    pub pieces: ByType<PieceTerms>,
    pub shared: SharedTerms,
    pub fairy: FairyTerms,
    pub general: GeneralTerms,
    /// Values by mobility. They set the phase and the endings, which must not move with tuning.
    pub nominal: ByType<i32>,
    pub nominal_at_start: i32,
    pub mating: ByType<MatingPower>,
    pub refuges: Refuges,
    /// Cheapest first.
    pub non_pawns: Vec<NonPawn>,
    /// For each piece type, how many of the non-pawn pieces are cheaper attackers.
    pub cheaper_types: ByType<usize>,
    /// The dearest piece that a pawn can ever become, if any.
    pub best_promotion: TypeSet,
    /// Each piece type that can be in a hand, and its term.
    pub in_hand: Vec<(PieceType, usize)>,
    pub drop_dangers: Vec<DropDanger>,
    pub places: Places,
}

impl Term {
    /// Whether it is part of the danger to a king, and so counts by its square.
    pub fn is_danger(&self) -> bool {
        self.name.starts_with("danger_")
    }

    /// Whether it is what a piece is worth in itself, on the board or in hand.
    pub fn is_value(&self) -> bool {
        matches!(self.name.as_str(), "material" | "in_hand")
    }
}

struct Builder {
    size: Size,
    terms: Vec<Term>,
}

impl Builder {
    fn add(&mut self, name: &str, piece: Option<PieceType>, shape: Shape, rows: usize) -> usize {
        let first = self.terms.last().map_or(0, |term| term.range.end);
        let len = match shape {
            Shape::Fixed(width) => width * rows,
            Shape::ByRank => self.size.ranks.into(),
            Shape::BySquare => usize::from(self.size.ranks) * half_files(self.size),
        };
        self.terms.push(Term { name: name.into(), piece, shape, range: first..first + len });
        first
    }

    fn piece(&mut self, piece_type: PieceType) -> PieceTerms {
        let (not_king, non_pawn) = (piece_type != PieceType::KING, piece_type > PieceType::KING);
        let square = self.add("square", Some(piece_type), Shape::BySquare, 0);
        let mut add = |wanted: bool, name, width, rows| {
            if wanted { self.add(name, Some(piece_type), Shape::Fixed(width), rows) } else { 0 }
        };
        PieceTerms {
            square,
            material: add(not_king, "material", 1, 1),
            pair: add(non_pawn, "pair", 1, 1),
            near_own_king: add(not_king, "near_own_king", NEAR_FILES, NEAR_RANKS),
            near_enemy_king: add(not_king, "near_enemy_king", NEAR_FILES, NEAR_RANKS),
            mobility: add(non_pawn, "mobility", MOBILITY_STEPS / 2, 2),
            footing: add(non_pawn, "footing", FILE_STATES, 4),
            threatened: add(not_king, "threatened", 4, 2),
            danger_attacks: add(non_pawn, "danger_attacks", ZONE_STEPS, 1),
            danger_checks: add(non_pawn, "danger_checks", 3, 1),
        }
    }

    fn shared(&mut self) -> SharedTerms {
        use Shape::{ByRank, BySquare, Fixed};
        let mut add = |name, shape, rows| self.add(name, None, shape, rows);
        SharedTerms {
            tempo: add("tempo", Fixed(1), 1),
            shift: add("shift", Fixed(1), 1),
            castling: add("castling", Fixed(3), 1),
            veteran: add("veteran", Fixed(1), 1),
            bishop_pair: add("bishop_pair", Fixed(2), 1),
            bishop_own_pawns: add("bishop_own_pawns", Fixed(1), 1),
            isolated: add("isolated", Fixed(1), 1),
            doubled: add("doubled", Fixed(1), 1),
            supported: add("supported", ByRank, 0),
            abreast: add("abreast", ByRank, 0),
            opposed: add("opposed", ByRank, 0),
            rammed: add("rammed", ByRank, 0),
            backward: add("backward", Fixed(1), 1),
            weak_unopposed: add("weak_unopposed", Fixed(1), 1),
            passed: add("passed", ByRank, 0),
            passed_blocked: add("passed_blocked", ByRank, 0),
            passed_free: add("passed_free", ByRank, 0),
            passed_escorted: add("passed_escorted", ByRank, 0),
            passed_clear_path: add("passed_clear_path", ByRank, 0),
            passed_no_vacancy: add("passed_no_vacancy", ByRank, 0),
            passed_lesser_vacancy: add("passed_lesser_vacancy", ByRank, 0),
            passed_own_king: add("passed_own_king", Fixed(DISTANCES), PASSER_STAGES),
            passed_enemy_king: add("passed_enemy_king", Fixed(DISTANCES), PASSER_STAGES),
            unstoppable: add("unstoppable", Fixed(1), 1),
            pawn_push_threat: add("pawn_push_threat", Fixed(1), 1),
            pawn_mobility: add("pawn_mobility", Fixed(1), 1),
            contested: add("contested", Fixed(1), 1),
            king_file: add("king_file", Fixed(FILE_STATES), 1),
            danger_square: add("danger_square", BySquare, 0),
            danger_file: add("danger_file", Fixed(FILE_STATES), 1),
            danger_shield: add("danger_shield", Fixed(RING_STEPS), 1),
            danger_storm: add("danger_storm", Fixed(RING_STEPS), 1),
            danger_weak_squares: add("danger_weak_squares", Fixed(RING_STEPS), 1),
            danger_double_attacks: add("danger_double_attacks", Fixed(RING_STEPS), 1),
            danger_flights: add("danger_flights", Fixed(RING_STEPS), 1),
            danger_camp_attacks: add("danger_camp_attacks", Fixed(CAMP_STEPS), 1),
            danger_camp_guards: add("danger_camp_guards", Fixed(CAMP_STEPS), 1),
            danger_defenders: add("danger_defenders", Fixed(RING_STEPS), 1),
            danger_exposure: add("danger_exposure", Fixed(EXPOSURE_STEPS), 1),
            danger_tempo: add("danger_tempo", Fixed(1), 1),
        }
    }
}

impl Layout {
    pub fn new(variant: &Variant) -> Layout {
        let rules: &Rules = variant.rules();
        let size = rules.size;
        let mut builder = Builder { size, terms: Vec::new() };
        let shared = builder.shared();
        let (mut pieces, mut nominal): (ByType<_>, ByType<_>) = ([PieceTerms::default(); _], [0; _]);
        for piece_type in rules.types() {
            // A bishop shares its tables with its spent self, and the shift is a term of its own.
            let twin =
                rules.shift.filter(|_| rules.can_shift(piece_type)).map(|shift| pieces[shift.spent.index()]);
            pieces[piece_type.index()] = twin.unwrap_or_else(|| builder.piece(piece_type));
            nominal[piece_type.index()] = nominal_value(rules, piece_type);
        }
        let fairy =
            FairyTerms::new(rules, |name, width, rows| builder.add(name, None, Shape::Fixed(width), rows));
        let hand_term = |own| (own, builder.add("in_hand", Some(own), Shape::Fixed(1), 1));
        let in_hand = rules.types().filter(|&own| rules.can_be_held(own)).map(hand_term).collect();
        let drop_danger = |piece_type| DropDanger {
            piece_type,
            held: builder.add("danger_held", Some(piece_type), Shape::Fixed(2), 1),
            checks: builder.add("danger_drops", Some(piece_type), Shape::Fixed(FEW), 2),
        };
        let drops_attack = rules.drops.is_some_and(|drops| drops.as_move && drops.captured);
        let attackers = rules.types().filter(|&own| drops_attack && rules.can_be_held(own));
        let drop_dangers = attackers.map(drop_danger).collect();
        let general = GeneralTerms::new(rules, |name, piece, width, rows| {
            builder.add(name, piece, Shape::Fixed(width), rows)
        });
        let start = variant.start();
        let count_at_start = |piece_type: PieceType| {
            let count = |side: Color| {
                let held = with_board!(start, |board| board.in_hand(side, piece_type));
                i32::from(rules.start_counts[side.index()][piece_type.index()]) + i32::from(held)
            };
            count(Color::White) + count(Color::Black)
        };
        let best_promotion = rules
            .promotion
            .pieces
            .iter()
            .max_by_key(|piece_type| (nominal[piece_type.index()], piece_type.0));
        let non_pawn = |piece_type: PieceType| NonPawn {
            piece_type,
            terms: pieces[piece_type.index()],
            nominal: nominal[piece_type.index()],
        };
        let mut non_pawns: Vec<NonPawn> = rules.non_pawns().map(non_pawn).collect();
        non_pawns.sort_by_key(|non_pawn| non_pawn.nominal);
        Layout {
            cheaper_types: nominal
                .map(|value| non_pawns.partition_point(|other| other.nominal + CHEAPER_BY <= value)),
            non_pawns,
            terms: builder.terms,
            pieces,
            shared,
            fairy,
            general,
            nominal,
            nominal_at_start: rules
                .non_pawns()
                .map(|piece_type| count_at_start(piece_type) * nominal[piece_type.index()])
                .sum::<i32>()
                .max(1),
            mating: std::array::from_fn(|piece_type| {
                rules
                    .piece_types
                    .get(piece_type)
                    .map(|piece_type| MatingPower::new(&piece_type.movement))
                    .unwrap_or_default()
            }),
            refuges: Refuges::new(rules),
            best_promotion: best_promotion.into_iter().copied().collect(),
            in_hand,
            drop_dangers,
            places: Places::new(size),
        }
    }

    /// The terms of a non-pawn piece that follow from its type and square alone.
    #[inline(always)]
    pub fn placement(&self, terms: &PieceTerms, color: Color, square: Square) -> [usize; 2] {
        [terms.material, terms.square + self.places.square(color, square)]
    }

    /// The term for what a piece is worth in itself. A king has none.
    #[inline(always)]
    pub fn value_term(&self, piece_type: PieceType, place: Place) -> Option<usize> {
        match place {
            Place::Square(_) => {
                (piece_type != PieceType::KING).then(|| self.pieces[piece_type.index()].material)
            }
            Place::Hand => self.in_hand.iter().find(|held| held.0 == piece_type).map(|held| held.1),
        }
    }

    pub fn len(&self) -> usize {
        self.terms.last().map_or(0, |term| term.range.end)
    }
}
