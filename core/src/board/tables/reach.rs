//! Where a piece type goes from each square, for the moves that have no fast path.

use crate::betza::{Gait, Movement, Ranges, Step, is_exotic, lame_path};
use crate::bitboard::{Bitboard, BySquare, SquareTable, U256};
use crate::piece::PieceType;
use crate::rules::Rules;
use crate::square::{Color, Size, Square};

/// The squares that a piece reaches from each square of an empty board.
pub struct Reach<B: Bitboard> {
    pub leaps: BySquare<B>,
    pub slides: BySquare<B>,
}

/// A piece type's moves beyond the whole rook, bishop and knight moves, for each colour.
pub struct Unusual<B: Bitboard> {
    pub piece_type: PieceType,
    pub quiet: [Reach<B>; 2],
    pub capture: [Reach<B>; 2],
    /// The inverse of `capture`: where the piece must stand to attack each square.
    pub origins: [Reach<B>; 2],
    pub captures_as_it_moves: bool,
    pub exotic_quiet: Vec<Exotic<B>>,
    pub exotic_capture: Vec<Exotic<B>>,
}

pub fn by_square<B: Bitboard>(size: Size, set: impl Fn(Square) -> B) -> BySquare<B> {
    SquareTable::from_fn(|index| if index < size.area() { set(Square(index as u8)) } else { B::EMPTY })
}

pub fn leaps<B: Bitboard>(size: Size, from: Square, steps: &[Step]) -> B {
    B::from_squares(steps.iter().filter_map(|&step| size.step(from, step)))
}

/// For each square, the squares that lead to it in `table`.
fn inverse<B: Bitboard>(table: &BySquare<B>) -> BySquare<B> {
    let mut origins: BySquare<B> = SquareTable::from_fn(|_| B::EMPTY);
    for from in (0..B::SQUARES).map(Square::numbered) {
        table[from.index()].squares().for_each(|to| origins[to.index()] |= B::of(from));
    }
    origins
}

/// Where some of a piece's moves may end, for its colour and its square.
type Landings<'a, B> = &'a dyn Fn(Color, Square) -> B;

impl<B: Bitboard> Reach<B> {
    /// For each colour.
    pub fn nothing() -> [Reach<B>; 2] {
        let empty = || SquareTable::from_fn(|_| B::EMPTY);
        Color::BOTH.map(|_| Reach { leaps: empty(), slides: empty() })
    }

    /// Adds the moves of `other` that end on `landings`.
    pub fn add(&mut self, other: &Reach<B>, landings: impl Fn(Square) -> B) {
        for at in 0..B::SQUARES {
            let allowed = landings(Square::numbered(at));
            self.leaps[at] |= other.leaps[at] & allowed;
            self.slides[at] |= other.slides[at] & allowed;
        }
    }
}

/// Black's moves are White's turned half round.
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
    /// The tables hold `movement` and the piece's local moves, as far as they stay in its region.
    pub fn new(rules: &Rules, piece_type: PieceType, movement: &Movement) -> Self {
        let piece = rules.piece(piece_type);
        let region = |color: Color, _| B::narrow(piece.region.map_or(U256::FULL, |own| own[color.index()]));
        let local = |color: Color, from: Square| match piece.local_squares[color.index()] {
            squares if squares.has(from) => B::narrow(squares) & region(color, from),
            _ => B::EMPTY,
        };
        let mut parts: Vec<(&Movement, Landings<B>)> = vec![(movement, &region)];
        if piece.has_local_moves() {
            parts.push((&piece.local_moves, &local));
        }
        let [quiet, capture] = [0, 1].map(|mode| {
            let mut sum = Reach::nothing();
            for (part, landings) in &parts {
                for (color, own) in
                    Color::BOTH.into_iter().zip(reach(rules, [&part.quiet, &part.capture][mode]))
                {
                    sum[color.index()].add(&own, |from| landings(color, from));
                }
            }
            sum
        });
        let [exotic_quiet, exotic_capture] = [0, 1].map(|mode| {
            parts.iter().flat_map(|(part, landings)| Exotic::all(rules, part, mode, landings)).collect()
        });
        Unusual {
            piece_type,
            origins: capture
                .each_ref()
                .map(|own| Reach { leaps: inverse::<B>(&own.leaps), slides: inverse::<B>(&own.slides) }),
            captures_as_it_moves: parts.iter().all(|(part, _)| {
                part.legs.routes[0] == part.legs.routes[1]
                    && part.ways().iter().all(|way| way.2[0] == way.2[1])
            }),
            quiet,
            capture,
            exotic_quiet,
            exotic_capture,
        }
    }
}

/// A destination, and the squares that must be empty on the way.
pub type Path<B> = (Square, B);

/// A piece's quiet moves, or its captures, of one gait.
pub struct Exotic<B: Bitboard> {
    pub gait: Gait,
    /// For each colour, the squares that it might reach.
    pub span: [BySquare<B>; 2],
    /// The inverse of `span`.
    pub origins: [BySquare<B>; 2],
    /// For each colour and square. A hopper has none.
    pub paths: [Vec<Vec<Path<B>>>; 2],
    /// Whether a hopper goes along ranks or files, and along diagonals.
    pub lines: [bool; 2],
}

fn paths<B: Bitboard>(
    rules: &Rules,
    (movement, mode): (&Movement, usize),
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
        Gait::Bent => {
            let at = |&step: &Step| rules.walk(color, from, step, 1).next();
            let squares =
                |steps: &[Step]| steps.iter().map(at).collect::<Option<Vec<_>>>().map(B::from_squares);
            let routes =
                movement.legs.routes_to(mode, way.0).filter(|route| squares(&route.crossed).is_some());
            routes.filter_map(|route| at(&route.end).zip(squares(&route.empty))).collect()
        }
        Gait::Cannon | Gait::Grasshopper => Vec::new(),
    }
}

impl<B: Bitboard> Exotic<B> {
    /// `mode` is 0 for the quiet moves, and 1 for the captures.
    fn all(rules: &Rules, movement: &Movement, mode: usize, landings: Landings<B>) -> Vec<Exotic<B>> {
        let mut ways = movement.ways();
        ways.retain(|&(gait, step, ranges)| is_exotic(gait, step, ranges[mode]));
        let of_gait = |ways: &[(Gait, Step, [u8; 2])]| {
            let (gait, ways) = (ways[0].0, || ways.iter().map(|way| (way.1, way.2[mode])));
            let span =
                |color, from| ways().flat_map(move |(step, range)| rules.walk(color, from, step, range));
            let from = |color, from| {
                let all = ways().flat_map(|way| paths::<B>(rules, (movement, mode), gait, color, from, way));
                all.filter(|path| landings(color, from).has(path.0)).collect()
            };
            let span = Color::BOTH.map(|color| {
                by_square(rules.size, |at| B::from_squares(span(color, at)) & landings(color, at))
            });
            Exotic {
                gait,
                origins: span.each_ref().map(inverse::<B>),
                span,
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
