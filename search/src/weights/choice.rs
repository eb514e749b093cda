//! A position's quiet moves as the inputs of a move prior, for the trainer.

use symchess_core::board::{Bitboard, Board, GenType, Geometry, MoveFlags, MoveSink, PieceType, Tables};
use symchess_core::{Move, Position, Square, with_board};

use super::Weights;
use crate::prior::{ENTRIES, FEATURES, Prior, Survey};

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
    let (mut moves, chosen) = (moves.0, chosen.without_wall());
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
