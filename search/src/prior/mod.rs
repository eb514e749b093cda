//! The move prior: a linear model of how likely each quiet move is to be the best, which orders those moves
//! where the history has not yet learnt better. docs/network.md describes it.

mod survey;

pub use survey::Survey;
use symchess_core::board::{
    Bitboard, Board, GenType, Geometry, MoveFlags, MoveSink, PieceType, Rules, Tables,
};
use symchess_core::{Move, Position, Square, with_board};

use crate::Weights;
use crate::style::Style;

/// The stages of a game that have weights of their own, from its start to its end.
pub const STAGES: usize = 3;
/// Room for the tables of one piece type in one stage. A power of two, so that a mask replaces the bounds check.
pub const ENTRIES: usize = 512;
/// The steps of a weight in a unit of log odds.
pub const PRIOR_STEPS: f32 = 256.0;
/// The entries that count for a move: those of the square that it leaves, and those of the one that it reaches.
pub const FEATURES: usize = survey::DEPARTURE + survey::ARRIVAL;

pub type PriorRow = [i16; ENTRIES];

/// A row for each piece type and stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Prior(pub Vec<PriorRow>);

impl Prior {
    #[inline(always)]
    pub fn place(piece_type: PieceType, stage: usize) -> usize {
        piece_type.index() * STAGES + stage
    }

    #[inline(always)]
    pub fn row(&self, piece_type: PieceType, stage: usize) -> &PriorRow {
        self.0.get(Prior::place(piece_type, stage)).unwrap_or(&[0; ENTRIES])
    }

    /// It knows nothing of walls, so it has no say where each move is listed with all of its own.
    pub fn fits(rules: &Rules) -> bool {
        !rules.walls.rule.is_chosen() || Style::of(rules).blocks_replies
    }
}

#[inline(always)]
pub fn weigh<const N: usize>(row: &PriorRow, entries: [usize; N]) -> i32 {
    entries.into_iter().map(|entry| i32::from(row[entry % ENTRIES])).sum()
}

/// Lists moves without their walls.
struct BaseMoves(Vec<Move>);

impl<B: Bitboard> MoveSink<B> for BaseMoves {
    fn piece(&mut self, from: Square, targets: B, flags: MoveFlags) {
        self.0.extend(targets.squares().map(|to| Move::new(from, to, flags)));
    }

    fn by_step(&mut self, step: i32, targets: B, flags: MoveFlags) {
        self.0.extend(targets.squares().map(|to| Move::new(to.offset(-step), to, flags)));
    }

    fn with_walls(&mut self, mv: Move, _: B) {
        self.0.push(mv);
    }
}

/// For each quiet move, with `chosen` first, the places of its weights among all rows end to end. There are none
/// where the prior has no say about `chosen`. `last` is the move that led to `position`.
pub fn choice(
    weights: &Weights,
    position: &Position,
    last: Option<Move>,
    chosen: Move,
) -> Vec<[u16; FEATURES]> {
    with_board!(position, |board, t| choice_on(weights, board, t, last, chosen))
}

fn choice_on<G: Geometry>(
    weights: &Weights,
    board: &Board<G>,
    t: &Tables<G>,
    last: Option<Move>,
    chosen: Move,
) -> Vec<[u16; FEATURES]> {
    let mut moves = BaseMoves(Vec::new());
    if !board.in_check() {
        board.generate(t, GenType::Quiet, Bitboard::FULL, &mut moves);
    }
    let (mut moves, chosen) = (moves.0, if chosen.wall().is_some() { chosen.base() } else { chosen });
    // A side with no piece on the board may still pass.
    moves.retain(|&mv| board.moved_type(mv) != PieceType::NONE);
    let Some(place) = moves.iter().position(|&mv| mv == chosen) else { return Vec::new() };
    moves.swap(0, place);
    let survey = Survey::new(t, &weights.layout, board, last.map(Move::to));
    let features = |mv| {
        let departure = survey.departure(mv);
        let first = Prior::place(departure.piece_type, survey.stage) * ENTRIES;
        let mut entries = departure.entries.into_iter().chain(survey.arrival(&departure, mv));
        std::array::from_fn(|_| (first + entries.next().unwrap_or(0)) as u16)
    };
    moves.into_iter().map(features).collect()
}
