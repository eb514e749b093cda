//! A variant's rules, compiled into the masks and tables that move generation reads.

mod fairy;
mod general;
mod pawns;
mod reach;

use fairy::{FairyTables, has_unusual_king};
use general::GeneralTables;
pub use pawns::PawnZones;
use pawns::pawn_zones;
pub(super) use reach::{Exotic, Reach, Unusual};
use reach::{by_square, leaps};

use super::geometry::Geometry;
use crate::betza::{FERZ, KNIGHT, Parts, Step, WAZIR, reflections};
use crate::bitboard::{Bitboard, BySquare, SquareTable, U256};
use crate::piece::{ByType, PieceType, TypeSet};
use crate::rules::{Legality, Rules, Tier, Walling};
use crate::square::{Color, Size, Square};

type ByPair<B> = <B as Bitboard>::BoxedTable<BySquare<B>>;

#[derive(Clone, Copy)]
pub(super) struct Castle<B> {
    pub king_to: Square,
    pub rook_from: Square,
    pub rook_to: Square,
    pub must_be_empty: B,
    pub king_crosses: B,
}

pub struct Tables<G: Geometry> {
    pub rules: Rules,
    /// The lowest that fits the rules, which may be lower than that of `G`.
    pub tier: Tier,
    legality: Legality,
    pub(super) royals: TypeSet,
    /// The types whose moves are tested against their regions. The others' tables keep them there.
    pub(super) confined: TypeSet,
    /// With the further kinds of pawn, and all other types whose moves are generated one piece at a time.
    pub(super) promoting_pieces: TypeSet,
    pub(super) pawn_promotions: [TypeSet; 2],
    lines: G::Lines,
    /// Every square but the holes.
    pub all: G::Bitboard,
    pub dark: G::Bitboard,
    pub has_left: G::Bitboard,
    pub has_right: G::Bitboard,
    pub pawn_zones: [PawnZones<G::Bitboard>; 2],
    /// Empty in a variant without a king.
    pub king_steps: BySquare<G::Bitboard>,
    pub(super) knight_leaps: BySquare<G::Bitboard>,
    pub(super) shift_steps: BySquare<G::Bitboard>,
    pub(super) rook_rays: BySquare<G::Bitboard>,
    pub(super) bishop_rays: BySquare<G::Bitboard>,
    /// Where a pawn of each colour must stand to attack a square.
    pub(super) pawn_attackers: [BySquare<G::Bitboard>; 2],
    between: ByPair<G::Bitboard>,
    /// For each piece type, a full or empty mask for each of the board's three `parts` sets.
    pub(super) part_masks: ByType<[G::Bitboard; 3]>,
    pub(super) parts: ByType<Parts>,
    pub(super) unusual_movers: Vec<Unusual<G::Bitboard>>,
    /// As `unusual_movers`, the shift where it captures, and a king with other moves.
    pub(super) unusual_attackers: Vec<Unusual<G::Bitboard>>,
    /// Each type's place in those two lists, or a place past their ends.
    unusual_places: ByType<[u8; 2]>,
    /// For each colour, where any of `unusual_attackers` could attack a square from.
    pub(super) unusual_origins: Box<[Reach<G::Bitboard>; 2]>,
    /// Full where a side may capture its own pieces.
    pub(super) self_capture: G::Bitboard,
    pub(super) castles: [Option<Castle<G::Bitboard>>; 4],
    /// The castling rights that survive a move from or to each square.
    pub(super) rights_kept: BySquare<G::Bitboard, u8>,
    pub(super) fairy: FairyTables<G::Bitboard>,
    pub(super) general: GeneralTables<G::Bitboard>,
}

/// The rook, bishop and knight moves of a type that has no others, and has those everywhere.
fn whole_parts(rules: &Rules, piece_type: PieceType) -> Option<Parts> {
    let piece = rules.piece(piece_type);
    piece.movement.parts().filter(|_| !piece.is_regional())
}

fn generated_singly(rules: &Rules) -> TypeSet {
    let is_special = |&own: &PieceType| {
        let piece = rules.piece(own);
        rules.other_side(own).is_some() || piece.shuns_own_kind || piece.dead_squares != [U256::EMPTY; 2]
    };
    let special =
        rules.non_pawns().filter(is_special).chain(rules.pawns_turn_as_pieces().then_some(PieceType::PAWN));
    rules.promoting_pieces() | rules.other_pawn_types() | special.collect()
}

impl<G: Geometry> Tables<G> {
    pub(crate) fn new(rules: &Rules) -> Box<Self> {
        let (size, tier) = (rules.size, rules.tier());
        assert!(tier <= G::TIER, "this geometry lacks some of the rules");
        let squares = |wanted: &dyn Fn(Square) -> bool| {
            G::Bitboard::from_squares(size.squares().filter(|&square| wanted(square)))
        };
        let full_if = |condition| if condition { G::Bitboard::FULL } else { G::Bitboard::EMPTY };
        let (lines, all) = (G::lines(size, rules.holes), squares(&|square| !rules.holes.has(square)));
        let (wazir, knight) = (reflections(WAZIR), reflections(KNIGHT));
        let king = [wazir.clone(), reflections(FERZ)].concat();
        let zones = Color::BOTH.map(|color| pawn_zones::<G::Bitboard>(rules, color));
        let pawn_attacks = Color::BOTH.map(|color| {
            let up = color.sign();
            let steps = [(-1, up), (1, up), (0, up), (-1, 0), (1, 0)];
            if rules.has_other_pawns {
                let pawn = Unusual::<G::Bitboard>::new(
                    rules,
                    PieceType::PAWN,
                    &rules.piece(PieceType::PAWN).movement,
                );
                return by_square(size, |from| pawn.capture[color.index()].leaps[from.index()]);
            }
            by_square::<G::Bitboard>(size, |from| {
                leaps(size, from, &steps[..if zones[color.index()].wide_capture.has(from) { 5 } else { 2 }])
            })
        });
        let mut parts: ByType<Parts> = [Parts::default(); _];
        for piece_type in rules.non_pawns().filter(|&piece_type| !rules.must_shift(piece_type)) {
            parts[piece_type.index()] = whole_parts(rules, piece_type).unwrap_or_default();
        }

        let mut tables = Box::new(Tables {
            rules: rules.clone(),
            tier,
            legality: rules.legality(),
            royals: rules.royals(),
            confined: rules.confined_by_test(),
            promoting_pieces: generated_singly(rules),
            pawn_promotions: Color::BOTH.map(|color| rules.pawn_promotions(color)),
            all,
            dark: squares(&|square| size.is_dark(square)),
            has_left: squares(&|square| size.step(square, (-1, 0)).is_some()),
            has_right: squares(&|square| size.step(square, (1, 0)).is_some()),
            pawn_zones: zones,
            king_steps: by_square(size, |from| full_if(rules.has_king) & all & leaps(size, from, &king)),
            knight_leaps: by_square(size, |from| all & leaps(size, from, &knight)),
            shift_steps: by_square(size, |from| all & leaps(size, from, &wazir)),
            rook_rays: by_square(size, |from| G::rook(&lines, from, G::Bitboard::EMPTY)),
            bishop_rays: by_square(size, |from| G::bishop(&lines, from, G::Bitboard::EMPTY)),
            pawn_attackers: [0, 1].map(|color| {
                by_square(size, |target| squares(&|from| pawn_attacks[color][from.index()].has(target)))
            }),
            between: Self::between_table(size, &king),
            part_masks: parts.map(|parts| [parts.rook, parts.bishop, parts.knight].map(full_if)),
            parts,
            unusual_movers: Self::unusual(rules, false),
            unusual_attackers: Self::unusual(rules, true),
            unusual_places: [[u8::MAX; 2]; _],
            unusual_origins: Box::new(Reach::nothing()),
            self_capture: full_if(rules.self_capture),
            castles: [None; 4],
            rights_kept: SquareTable::from_fn(|_| 15),
            fairy: FairyTables::new(rules),
            general: GeneralTables::new(rules),
            lines,
        });
        tables.add_castles();
        tables.index_unusual();
        tables
    }

    fn between_table(size: Size, directions: &[Step]) -> ByPair<G::Bitboard> {
        let mut table: ByPair<G::Bitboard> =
            SquareTable::from_fn(|_| SquareTable::from_fn(|_| G::Bitboard::EMPTY));
        for from in size.squares() {
            for &step in directions {
                let mut passed = G::Bitboard::EMPTY;
                for to in size.walk(from, step) {
                    table[from.index()][to.index()] = passed;
                    passed |= G::Bitboard::of(to);
                }
            }
        }
        table
    }

    fn unusual(rules: &Rules, attackers: bool) -> Vec<Unusual<G::Bitboard>> {
        let mut found = Vec::new();
        for piece_type in
            rules.non_pawns().chain((attackers && has_unusual_king(rules)).then_some(PieceType::KING))
        {
            let movement = &rules.piece(piece_type).movement;
            let has_no_rest = (whole_parts(rules, piece_type).is_some() && piece_type != PieceType::KING)
                || rules.must_shift(piece_type);
            let mut rest = if has_no_rest { Default::default() } else { movement.clone() };
            if attackers && rules.can_shift(piece_type) && rules.shift.is_some_and(|shift| shift.captures) {
                rest.capture.extend(reflections(WAZIR).into_iter().map(|step| (step, 1)));
            }
            if rest != Default::default() {
                found.push(Unusual::new(rules, piece_type, &rest));
            }
        }
        found
    }

    fn index_unusual(&mut self) {
        for (list, pieces) in [&self.unusual_movers, &self.unusual_attackers].into_iter().enumerate() {
            for (place, piece) in (0..).zip(pieces) {
                self.unusual_places[piece.piece_type.index()][list] = place;
            }
        }
        for piece in &self.unusual_attackers {
            for (all, own) in self.unusual_origins.iter_mut().zip(&piece.origins) {
                all.add(own, |_| G::Bitboard::FULL);
            }
        }
    }

    #[inline(always)]
    pub(super) fn unusual_mover(&self, piece_type: PieceType) -> Option<&Unusual<G::Bitboard>> {
        self.unusual_movers.get(usize::from(self.unusual_places[piece_type.index()][0]))
    }

    #[inline(always)]
    pub(super) fn unusual_attacker(&self, piece_type: PieceType) -> Option<&Unusual<G::Bitboard>> {
        self.unusual_attackers.get(usize::from(self.unusual_places[piece_type.index()][1]))
    }

    fn add_castles(&mut self) {
        for (right, castle) in self.rules.castles.into_iter().enumerate() {
            let Some(castle) = castle else { continue };
            self.castles[right] = Some(Castle {
                king_to: castle.king_to,
                rook_from: castle.rook_from,
                rook_to: castle.rook_to,
                must_be_empty: self.between(castle.king_from, castle.rook_from),
                king_crosses: self.between(castle.king_from, castle.king_to),
            });
            for square in [castle.king_from, castle.rook_from] {
                self.rights_kept[square.index()] &= !(1 << right);
            }
        }
    }

    #[inline(always)]
    pub(super) fn legality(&self) -> Legality {
        if G::GENERAL { self.legality } else { Legality::Pins }
    }

    #[inline(always)]
    pub fn has_king(&self) -> bool {
        !G::GENERAL || self.rules.has_king
    }

    /// Whether there are hands, even if their pieces enter only by gating.
    #[inline(always)]
    pub fn has_drops(&self) -> bool {
        G::GENERAL && self.rules.drops.is_some()
    }

    #[inline(always)]
    pub fn has_triple_step(&self) -> bool {
        G::GENERAL && self.rules.has_triple_step()
    }

    /// Whether the pawn that can be taken en passant may stand elsewhere than just beyond the square.
    #[inline(always)]
    pub(crate) fn keeps_en_passant_victim(&self) -> bool {
        self.has_other_pawns() || self.has_triple_step()
    }

    /// Whether a capture may cost more pieces than its victim.
    #[inline(always)]
    pub fn has_casualties(&self) -> bool {
        G::GENERAL && self.rules.captures.has_casualties()
    }

    #[inline(always)]
    pub fn explodes(&self) -> bool {
        G::GENERAL && self.rules.captures.explodes
    }

    #[inline(always)]
    pub fn walling(&self) -> Walling {
        if G::GENERAL { self.rules.walls.rule } else { Walling::None }
    }

    /// The eight squares around `square`.
    #[inline(always)]
    pub fn neighbours(&self, square: Square) -> G::Bitboard {
        self.general.neighbours[square.index()]
    }

    #[inline(always)]
    pub fn size(&self) -> Size {
        G::FIXED_SIZE.unwrap_or(self.rules.size)
    }

    /// The step in square numbers that takes a pawn of `color` one rank on.
    #[inline(always)]
    pub fn forward(&self, color: Color) -> i32 {
        color.sign() * i32::from(self.size().files)
    }

    #[inline(always)]
    pub fn rook(&self, square: Square, occupied: G::Bitboard) -> G::Bitboard {
        G::rook(&self.lines, square, occupied)
    }

    #[inline(always)]
    pub fn bishop(&self, square: Square, occupied: G::Bitboard) -> G::Bitboard {
        G::bishop(&self.lines, square, occupied)
    }

    #[inline(always)]
    pub fn knight(&self, square: Square) -> G::Bitboard {
        self.knight_leaps[square.index()]
    }

    #[inline(always)]
    pub fn parts(&self, piece_type: PieceType) -> Parts {
        self.parts[piece_type.index()]
    }

    /// The squares strictly between two on one line. Empty where they share none.
    #[inline(always)]
    pub fn between(&self, a: Square, b: Square) -> G::Bitboard {
        self.between[a.index()][b.index()]
    }
}
