//! Where a piece type goes from each square, for the moves that have no fast path.

use std::array::from_fn;

use crate::betza::{Gait, Movement, Ranges, Step, is_exotic, lame_path};
use crate::bitboard::Bitboard;
use crate::piece::PieceType;
use crate::rules::Rules;
use crate::square::{Color, Size, Square};

pub type BySquare<B> = [B; 128];

/// The squares that a piece reaches from each square of an empty board.
pub struct Reach<B> {
    pub leaps: BySquare<B>,
    pub slides: BySquare<B>,
}

/// A piece type's moves beyond the whole rook, bishop and knight moves, for each colour.
pub struct Unusual<B> {
    pub piece_type: PieceType,
    pub quiet: [Reach<B>; 2],
    pub capture: [Reach<B>; 2],
    pub exotic_quiet: Vec<Exotic<B>>,
    pub exotic_capture: Vec<Exotic<B>>,
}

pub fn by_square<B: Bitboard>(size: Size, set: impl Fn(Square) -> B) -> BySquare<B> {
    from_fn(|index| if index < size.area() { set(Square(index as u8)) } else { B::EMPTY })
}

pub fn leaps<B: Bitboard>(size: Size, from: Square, steps: &[Step]) -> B {
    B::from_squares(steps.iter().filter_map(|&step| size.step(from, step)))
}

/// Black's moves are White's turned half round, so each colour's table is the other's inverse.
pub fn reach<B: Bitboard>(rules: &Rules, ranges: &Ranges) -> [Reach<B>; 2] {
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

impl<B: Bitboard> Unusual<B> {
    pub fn new(rules: &Rules, piece_type: PieceType, movement: &Movement) -> Self {
        let [exotic_quiet, exotic_capture] = [0, 1].map(|mode| Exotic::all(rules, movement, mode));
        let (quiet, capture) = (reach(rules, &movement.quiet), reach(rules, &movement.capture));
        Unusual { piece_type, quiet, capture, exotic_quiet, exotic_capture }
    }
}

/// A destination, and the squares that must be empty on the way.
pub type Path<B> = (Square, B);

/// A piece's quiet moves, or its captures, of one gait.
pub struct Exotic<B> {
    pub gait: Gait,
    /// For each colour, the squares that it might reach. One colour's table is the other's inverse.
    pub span: [BySquare<B>; 2],
    /// For each colour and square. A hopper has none.
    pub paths: [Vec<Vec<Path<B>>>; 2],
    /// Whether a hopper goes along ranks or files, and along diagonals.
    pub lines: [bool; 2],
}

fn paths<B: Bitboard>(
    rules: &Rules,
    gait: Gait,
    color: Color,
    from: Square,
    way: (Step, u8),
) -> Vec<Path<B>> {
    let targets = rules.walk(color, from, way.0, way.1);
    match gait {
        Gait::Lame => {
            let legs = lame_path(way.0).into_iter().map(|step| rules.walk(color, from, step, 1).next());
            let legs = legs.collect::<Option<Vec<_>>>().map(B::from_squares);
            targets.zip(legs).collect()
        }
        Gait::Direct => {
            let pass = |passed: &mut B, to| Some((to, std::mem::replace(passed, *passed | B::of(to))));
            targets.scan(B::EMPTY, pass).collect()
        }
        Gait::Cannon | Gait::Grasshopper => Vec::new(),
    }
}

impl<B: Bitboard> Exotic<B> {
    /// `mode` is 0 for the quiet moves, and 1 for the captures.
    pub fn all(rules: &Rules, movement: &Movement, mode: usize) -> Vec<Exotic<B>> {
        let mut ways = movement.ways();
        ways.retain(|&(gait, step, ranges)| is_exotic(gait, step, ranges[mode]));
        let of_gait = |ways: &[(Gait, Step, [u8; 2])]| {
            let (gait, ways) = (ways[0].0, || ways.iter().map(|way| (way.1, way.2[mode])));
            let span =
                |color, from| ways().flat_map(move |(step, range)| rules.walk(color, from, step, range));
            let from = |color, from| ways().flat_map(|way| paths(rules, gait, color, from, way)).collect();
            Exotic {
                gait,
                span: Color::BOTH.map(|color| by_square(rules.size, |at| B::from_squares(span(color, at)))),
                paths: Color::BOTH.map(|color| rules.size.squares().map(|at| from(color, at)).collect()),
                lines: [false, true].map(|diagonal| ways().any(|((x, y), _)| (x * y != 0) == diagonal)),
            }
        };
        ways.chunk_by(|a, b| a.0 == b.0).map(of_gait).collect()
    }

    #[inline(always)]
    pub fn hops(&self) -> bool {
        matches!(self.gait, Gait::Cannon | Gait::Grasshopper)
    }
}
