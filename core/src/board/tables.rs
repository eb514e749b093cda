//! A variant's rules, compiled into the masks and tables that move generation reads.

use std::array::from_fn;

use super::fairy::{Exotic, FairyTables};
use super::{AnySize, Bits, Eight, Fairy, Geometry, Kind, Movement, Nine, OtherSize, Parts, Rules, Size};
use crate::betza::{FERZ, Gait, KNIGHT, Ranges, Step, WAZIR, is_exotic, reflections};
use crate::{Color, Square};

pub(super) type BySquare<B> = [B; 128];

/// The squares that a man reaches from each square of an empty board.
pub(super) struct Reach<B> {
    pub leaps: BySquare<B>,
    pub slides: BySquare<B>,
}

/// A kind's moves beyond the whole rook, bishop and knight moves, for each colour.
pub(super) struct Unusual<B> {
    pub kind: Kind,
    pub quiet: [Reach<B>; 2],
    pub capture: [Reach<B>; 2],
    pub exotic_quiet: Vec<Exotic<B>>,
    pub exotic_capture: Vec<Exotic<B>>,
}

/// Where one side's pawns have each of their powers.
#[derive(Clone, Copy)]
pub struct PawnZones<B> {
    pub double_step: B,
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
    lines: G::Lines,
    /// Every square but the holes.
    pub all: G::Bits,
    pub dark: G::Bits,
    pub has_left: G::Bits,
    pub has_right: G::Bits,
    pub pawn_zones: [PawnZones<G::Bits>; 2],
    pub king_steps: BySquare<G::Bits>,
    pub(super) knight_leaps: BySquare<G::Bits>,
    pub(super) shift_steps: BySquare<G::Bits>,
    pub(super) rook_rays: BySquare<G::Bits>,
    pub(super) bishop_rays: BySquare<G::Bits>,
    /// Where a pawn of each colour must stand to attack a square.
    pub(super) pawn_attackers: [BySquare<G::Bits>; 2],
    between: Box<[BySquare<G::Bits>; 128]>,
    /// For each kind, a full or empty mask for each of the board's three `parts` sets.
    pub(super) part_masks: [[G::Bits; 3]; 16],
    pub(super) parts: [Parts; 16],
    pub(super) unusual_movers: Vec<Unusual<G::Bits>>,
    /// As `unusual_movers`, the shift where it captures, and a king with other moves.
    pub(super) unusual_attackers: Vec<Unusual<G::Bits>>,
    /// Full where a side may capture its own men.
    pub(super) self_capture: G::Bits,
    pub(super) castles: [Option<Castle<G::Bits>>; 4],
    /// The castling rights that survive a move from or to each square.
    pub(super) rights_kept: BySquare<u8>,
    pub(super) fairy: FairyTables<G::Bits>,
}

/// The tables of the fastest geometry that fits a variant.
#[derive(Clone, Copy)]
pub enum Tuned<'a> {
    Eight(&'a Tables<Eight>),
    Nine(&'a Tables<Nine>),
    OtherSize(&'a Tables<OtherSize>),
    FairyEight(&'a Tables<Fairy<Eight>>),
    AnySize(&'a Tables<AnySize>),
}

pub(super) fn by_square<B: Bits>(size: Size, set: impl Fn(Square) -> B) -> BySquare<B> {
    from_fn(|index| if index < size.area() { set(Square(index as u8)) } else { B::EMPTY })
}

fn leaps<B: Bits>(size: Size, from: Square, steps: &[Step]) -> B {
    B::from_squares(steps.iter().filter_map(|&step| size.step(from, step)))
}

/// Black's moves are White's turned half round, so each colour's table is the other's inverse.
pub(super) fn reach<B: Bits>(rules: &Rules, ranges: &Ranges) -> [Reach<B>; 2] {
    Color::BOTH.map(|color| {
        let table = |sliding: bool| {
            let ways = ranges.iter().filter(move |&(&step, &range)| {
                (range > 1) == sliding && !is_exotic(Gait::Direct, step, range)
            });
            by_square(rules.size, |from| {
                B::from_squares(ways.clone().flat_map(|(&step, &range)| rules.walk(color, from, step, range)))
            })
        };
        Reach { leaps: table(false), slides: table(true) }
    })
}

impl<B: Bits> Unusual<B> {
    pub fn new(rules: &Rules, kind: Kind, movement: &Movement) -> Self {
        let [exotic_quiet, exotic_capture] = [0, 1].map(|mode| Exotic::all(rules, movement, mode));
        let (quiet, capture) = (reach(rules, &movement.quiet), reach(rules, &movement.capture));
        Unusual { kind, quiet, capture, exotic_quiet, exotic_capture }
    }
}

fn pawn_zones<B: Bits>(rules: &Rules, color: Color) -> PawnZones<B> {
    let (size, pawn, promotion) = (rules.size, &rules.pawn, &rules.promotion);
    let ranks = |wanted: &dyn Fn(u8) -> bool| {
        B::from_squares(size.squares().filter(|&square| wanted(size.own_rank(color, square) as u8 + 1)))
    };
    let veteran = ranks(&|rank| pawn.veteran_rank != 0 && rank >= pawn.veteran_rank);
    let sideways = veteran | ranks(&|_| pawn.sideways);
    let backward = ranks(&|rank| pawn.backward && rank >= 3);
    let [double_step, zone] =
        [pawn.double_step_squares, promotion.squares].map(|set| B::narrow(set[color.index()]));
    let first_of_zone = size.ranks + 1 - promotion.zone;
    let near_zone = |rank| rank + 1 + u8::from(pawn.double_step_ranks.contains(&rank)) >= first_of_zone;
    let open = ranks(&|rank| !(promotion.blocked && rank == size.ranks));
    PawnZones {
        double_step,
        veteran,
        wide_capture: if pawn.veteran_captures_all { veteran } else { B::EMPTY },
        sideways,
        backward,
        unorthodox: sideways | backward,
        promotion: zone,
        near_promotion: if promotion.is_by_rank && !rules.has_other_pawns {
            ranks(&near_zone)
        } else {
            B::FULL
        },
        may_stay: [open, if promotion.optional { open } else { open & !zone }],
    }
}

impl<G: Geometry> Tables<G> {
    pub(crate) fn new(rules: &Rules) -> Box<Self> {
        let size = rules.size;
        let squares = |wanted: &dyn Fn(Square) -> bool| {
            G::Bits::from_squares(size.squares().filter(|&square| wanted(square)))
        };
        let full_if = |condition| if condition { G::Bits::FULL } else { G::Bits::EMPTY };
        let (lines, all) = (G::lines(size, rules.holes), squares(&|square| !rules.holes.has(square)));
        let (wazir, knight) = (reflections(WAZIR), reflections(KNIGHT));
        let king = [wazir.clone(), reflections(FERZ)].concat();
        let zones = Color::BOTH.map(|color| pawn_zones::<G::Bits>(rules, color));
        let pawn_attacks = Color::BOTH.map(|color| {
            let up = color.sign();
            let steps = [(-1, up), (1, up), (0, up), (-1, 0), (1, 0)];
            if rules.has_other_pawns {
                return reach(rules, &rules.kinds[Kind::PAWN.index()].movement.capture)[color.index()].leaps;
            }
            by_square::<G::Bits>(size, |from| {
                leaps(size, from, &steps[..if zones[color.index()].wide_capture.has(from) { 5 } else { 2 }])
            })
        });
        let mut parts = [Parts::default(); 16];
        for kind in rules.officers().filter(|&kind| !rules.must_shift(kind)) {
            parts[kind.index()] = rules.kinds[kind.index()].movement.parts().unwrap_or_default();
        }

        let mut tables = Box::new(Tables {
            rules: rules.clone(),
            all,
            dark: squares(&|square| size.is_dark(square)),
            has_left: squares(&|square| size.step(square, (-1, 0)).is_some()),
            has_right: squares(&|square| size.step(square, (1, 0)).is_some()),
            pawn_zones: zones,
            king_steps: by_square(size, |from| all & leaps(size, from, &king)),
            knight_leaps: by_square(size, |from| all & leaps(size, from, &knight)),
            shift_steps: by_square(size, |from| all & leaps(size, from, &wazir)),
            rook_rays: by_square(size, |from| G::rook(&lines, from, G::Bits::EMPTY)),
            bishop_rays: by_square(size, |from| G::bishop(&lines, from, G::Bits::EMPTY)),
            pawn_attackers: [0, 1].map(|color| {
                by_square(size, |target| squares(&|from| pawn_attacks[color][from.index()].has(target)))
            }),
            between: Self::between_table(size, &king),
            part_masks: parts.map(|parts| [parts.rook, parts.bishop, parts.knight].map(full_if)),
            parts,
            unusual_movers: Self::unusual(rules, false),
            unusual_attackers: Self::unusual(rules, true),
            self_capture: full_if(rules.self_capture),
            castles: [None; 4],
            rights_kept: [15; 128],
            fairy: FairyTables::new(rules),
            lines,
        });
        tables.add_castles();
        tables
    }

    fn between_table(size: Size, directions: &[Step]) -> Box<[BySquare<G::Bits>; 128]> {
        let mut table = vec![[G::Bits::EMPTY; 128]; 128];
        for from in size.squares() {
            for &step in directions {
                let mut passed = G::Bits::EMPTY;
                for to in size.walk(from, step) {
                    table[from.index()][to.index()] = passed;
                    passed |= G::Bits::of(to);
                }
            }
        }
        table.into_boxed_slice().try_into().unwrap_or_else(|_| unreachable!("it has 128 rows"))
    }

    fn unusual(rules: &Rules, attackers: bool) -> Vec<Unusual<G::Bits>> {
        let mut found = Vec::new();
        for kind in rules.officers().chain((attackers && rules.has_other_king).then_some(Kind::KING)) {
            let movement = &rules.kinds[kind.index()].movement;
            let has_no_rest = (movement.parts().is_some() && kind != Kind::KING) || rules.must_shift(kind);
            let mut rest = if has_no_rest { Default::default() } else { movement.clone() };
            if attackers && rules.can_shift(kind) && rules.shift.is_some_and(|shift| shift.captures) {
                rest.capture.extend(reflections(WAZIR).into_iter().map(|step| (step, 1)));
            }
            if rest != Default::default() {
                found.push(Unusual::new(rules, kind, &rest));
            }
        }
        found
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
    pub fn size(&self) -> Size {
        G::FIXED_SIZE.unwrap_or(self.rules.size)
    }

    /// The step in square numbers that takes a pawn of `color` one rank on.
    #[inline(always)]
    pub fn forward(&self, color: Color) -> i32 {
        color.sign() * i32::from(self.size().files)
    }

    #[inline(always)]
    pub fn rook(&self, square: Square, occupied: G::Bits) -> G::Bits {
        G::rook(&self.lines, square, occupied)
    }

    #[inline(always)]
    pub fn bishop(&self, square: Square, occupied: G::Bits) -> G::Bits {
        G::bishop(&self.lines, square, occupied)
    }

    #[inline(always)]
    pub fn knight(&self, square: Square) -> G::Bits {
        self.knight_leaps[square.index()]
    }

    #[inline(always)]
    pub fn parts(&self, kind: Kind) -> Parts {
        self.parts[kind.index()]
    }

    /// The squares strictly between two on one line. Empty where they share none.
    #[inline(always)]
    pub fn between(&self, a: Square, b: Square) -> G::Bits {
        self.between[a.index()][b.index()]
    }
}
