//! The evaluation's terms: which tables a variant has, and where each weight lies.

use std::array::from_fn;
use std::ops::Range;

use symchess_core::board::{Kind, Rules, Size};
use symchess_core::{Color, Square, Variant};

use super::worth::nominal_value;

pub const MOBILITY_STEPS: usize = 28;
pub const RING_STEPS: usize = 4;
pub const PRESSURE_STEPS: usize = 16;
pub const DISTANCES: usize = 8;
/// Ranks from the end of the board at which a passed pawn's distance to the kings is told apart.
pub const PASSER_STAGES: usize = 4;
/// Squares near a king: 0 to 4 files to either side, by 4 ranks behind to 4 ahead.
const NEAR_FILES: usize = 5;
const NEAR_RANKS: usize = 9;
const CODE_STRIDE: i32 = 32;
const CODE_SPAN: usize = 1024;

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
    /// The piece that it is about, by its kind without a shift.
    pub piece: Option<Kind>,
    pub shape: Shape,
    pub range: Range<usize>,
}

/// The first index of each table about one piece.
#[derive(Clone, Copy, Default)]
pub struct PieceTerms {
    pub material: usize,
    pub square: usize,
    pub near_own_king: usize,
    pub near_enemy_king: usize,
    pub mobility: usize,
    pub ring_attacks: usize,
    pub safe_checks: usize,
    /// On a file with only enemy pawns, then with none.
    pub open_file: usize,
    /// Attacked by a pawn, by a cheaper piece, by a dearer one, and undefended; then the same four
    /// when its side is not to move.
    pub threatened: usize,
    pub pawn_guarded: usize,
}

/// The first index of each table that is about no one piece.
#[derive(Default)]
pub struct SharedTerms {
    pub tempo: usize,
    pub shift: usize,
    pub veteran: usize,
    /// On opposite colours, then on one.
    pub bishop_pair: usize,
    pub bishop_own_pawns: usize,
    pub isolated: usize,
    pub doubled: usize,
    pub supported: usize,
    pub abreast: usize,
    pub opposed: usize,
    pub passed: usize,
    pub passed_blocked: usize,
    pub passed_free: usize,
    pub passed_no_vacancy: usize,
    pub passed_lesser_vacancy: usize,
    pub passed_own_king: usize,
    pub passed_enemy_king: usize,
    pub unstoppable: usize,
    pub pawn_push_threat: usize,
    pub king_pressure: usize,
    pub king_weak_squares: usize,
    pub king_exposure: usize,
}

pub struct Layout {
    pub terms: Vec<Term>,
    pub pieces: [PieceTerms; 16],
    pub shared: SharedTerms,
    /// Values by mobility. They set the phase and the endings, which must not move with tuning.
    pub nominal: [i32; 16],
    pub nominal_at_start: i32,
    /// The kinds other than the pawn and king.
    pub cheapest_first: Vec<Kind>,
    /// The dearest piece that a pawn can ever become, as a bit.
    pub best_promotion: u16,
    square_index: [[u8; 128]; 2],
    /// Square numbers whose difference gives both the files and the ranks apart.
    codes: [i16; 128],
    near_index: [[u8; CODE_SPAN]; 2],
    distances: [u8; CODE_SPAN],
}

pub fn half_files(size: Size) -> usize {
    usize::from(size.files).div_ceil(2)
}

struct Builder {
    size: Size,
    terms: Vec<Term>,
}

impl Builder {
    fn add(&mut self, name: &str, piece: Option<Kind>, shape: Shape, rows: usize) -> usize {
        let first = self.terms.last().map_or(0, |term| term.range.end);
        let len = match shape {
            Shape::Fixed(width) => width * rows,
            Shape::ByRank => self.size.ranks.into(),
            Shape::BySquare => usize::from(self.size.ranks) * half_files(self.size),
        };
        self.terms.push(Term { name: name.into(), piece, shape, range: first..first + len });
        first
    }

    fn piece(&mut self, kind: Kind) -> PieceTerms {
        let (man, officer) = (kind != Kind::KING, kind > Kind::KING);
        let square = self.add("square", Some(kind), Shape::BySquare, 0);
        let mut add = |wanted: bool, name, width, rows| {
            if wanted { self.add(name, Some(kind), Shape::Fixed(width), rows) } else { 0 }
        };
        PieceTerms {
            square,
            material: add(man, "material", 1, 1),
            near_own_king: add(man, "near_own_king", NEAR_FILES, NEAR_RANKS),
            near_enemy_king: add(man, "near_enemy_king", NEAR_FILES, NEAR_RANKS),
            mobility: add(officer, "mobility", MOBILITY_STEPS / 2, 2),
            ring_attacks: add(officer, "ring_attacks", RING_STEPS, 1),
            safe_checks: add(officer, "safe_checks", 1, 1),
            open_file: add(kind != Kind::PAWN, "open_file", 2, 1),
            threatened: add(man, "threatened", 4, 2),
            pawn_guarded: add(officer, "pawn_guarded", 1, 1),
        }
    }

    fn shared(&mut self) -> SharedTerms {
        use Shape::{ByRank, Fixed};
        let mut add = |name, shape, rows| self.add(name, None, shape, rows);
        SharedTerms {
            tempo: add("tempo", Fixed(1), 1),
            shift: add("shift", Fixed(1), 1),
            veteran: add("veteran", Fixed(1), 1),
            bishop_pair: add("bishop_pair", Fixed(2), 1),
            bishop_own_pawns: add("bishop_own_pawns", Fixed(1), 1),
            isolated: add("isolated", Fixed(1), 1),
            doubled: add("doubled", Fixed(1), 1),
            supported: add("supported", ByRank, 0),
            abreast: add("abreast", ByRank, 0),
            opposed: add("opposed", ByRank, 0),
            passed: add("passed", ByRank, 0),
            passed_blocked: add("passed_blocked", ByRank, 0),
            passed_free: add("passed_free", ByRank, 0),
            passed_no_vacancy: add("passed_no_vacancy", ByRank, 0),
            passed_lesser_vacancy: add("passed_lesser_vacancy", ByRank, 0),
            passed_own_king: add("passed_own_king", Fixed(DISTANCES), PASSER_STAGES),
            passed_enemy_king: add("passed_enemy_king", Fixed(DISTANCES), PASSER_STAGES),
            unstoppable: add("unstoppable", Fixed(1), 1),
            pawn_push_threat: add("pawn_push_threat", Fixed(1), 1),
            king_pressure: add("king_pressure", Fixed(PRESSURE_STEPS), 1),
            king_weak_squares: add("king_weak_squares", Fixed(6), 1),
            king_exposure: add("king_exposure", Fixed(PRESSURE_STEPS), 1),
        }
    }
}

/// The files and ranks apart that an index into the code tables stands for.
fn decode(index: usize) -> (i32, i32) {
    let shifted = index as i32 - CODE_SPAN as i32 / 2 + CODE_STRIDE / 2;
    (shifted.rem_euclid(CODE_STRIDE) - CODE_STRIDE / 2, shifted.div_euclid(CODE_STRIDE))
}

fn by_square<T: Copy + Default>(size: Size, value: impl Fn(Square) -> T) -> [T; 128] {
    let mut table = [T::default(); 128];
    for square in size.squares() {
        table[square.index()] = value(square);
    }
    table
}

impl Layout {
    pub fn new(variant: &Variant) -> Layout {
        let rules: &Rules = variant.rules();
        let size = rules.size;
        let mut builder = Builder { size, terms: Vec::new() };
        let shared = builder.shared();
        let (mut pieces, mut nominal) = ([PieceTerms::default(); 16], [0; 16]);
        for kind in (0..rules.kinds.len() as u8).map(Kind) {
            // A bishop shares its tables with its spent self, and the shift is a term of its own.
            let twin =
                rules.shift.filter(|shift| shift.unspent == kind).map(|shift| pieces[shift.spent.index()]);
            pieces[kind.index()] = twin.unwrap_or_else(|| builder.piece(kind));
            nominal[kind.index()] = nominal_value(rules, kind);
        }
        let count_at_start =
            |kind: Kind| rules.start_counts.iter().map(|side| i32::from(side[kind.index()])).sum::<i32>();
        let best_promotion = rules.promotion.pieces.iter().max_by_key(|kind| nominal[kind.index()]);
        let mut cheapest_first: Vec<Kind> = rules.officers().collect();
        cheapest_first.sort_by_key(|kind| nominal[kind.index()]);
        Layout {
            cheapest_first,
            terms: builder.terms,
            pieces,
            shared,
            nominal,
            nominal_at_start: rules
                .officers()
                .map(|kind| count_at_start(kind) * nominal[kind.index()])
                .sum::<i32>()
                .max(1),
            best_promotion: best_promotion.map_or(0, |kind| 1 << kind.0),
            square_index: Color::BOTH.map(|color| {
                by_square(size, |square| {
                    let from_edge = size.file(square).min(i32::from(size.files) - 1 - size.file(square));
                    (size.own_rank(color, square) * half_files(size) as i32 + from_edge) as u8
                })
            }),
            codes: by_square(size, |square| (size.rank(square) * CODE_STRIDE + size.file(square)) as i16),
            near_index: Color::BOTH.map(|color| {
                from_fn(|index| {
                    let (files, ranks) = decode(index);
                    (((ranks * color.sign()).clamp(-4, 4) + 4) * NEAR_FILES as i32 + files.abs().min(4)) as u8
                })
            }),
            distances: from_fn(|index| decode(index).0.abs().max(decode(index).1.abs()) as u8),
        }
    }

    pub fn len(&self) -> usize {
        self.terms.last().map_or(0, |term| term.range.end)
    }

    #[inline(always)]
    pub fn square(&self, color: Color, square: Square) -> usize {
        self.square_index[color.index()][square.index()].into()
    }

    #[inline(always)]
    fn offset(&self, from: Square, to: Square) -> usize {
        (self.codes[to.index()] - self.codes[from.index()] + CODE_SPAN as i16 / 2) as usize % CODE_SPAN
    }

    /// Where a man of `color` stands relative to `king`.
    #[inline(always)]
    pub fn near(&self, color: Color, king: Square, square: Square) -> usize {
        self.near_index[color.index()][self.offset(king, square)].into()
    }

    /// King steps between two squares.
    #[inline(always)]
    pub fn distance(&self, a: Square, b: Square) -> usize {
        self.distances[self.offset(a, b)].into()
    }
}
