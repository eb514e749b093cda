//! What the search makes of endgame tables.

use std::any::Any;

use symchess_core::board::{Board, General};
use symchess_core::{Game, Move, Position, Variant};

use crate::score::{MATE, MAX_PLY, WON};
use crate::{Limits, Line, Report, Score};

/// The result of best play for the side to move, with the plies to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exact {
    Win(u16),
    Draw,
    Loss(u16),
}

/// The endgame tables that a search is handed. Each answer is `None` where they do not hold the position.
pub trait EndgameTables: Any + Send + Sync {
    fn variant(&self) -> &Variant;

    /// The most pieces in any of them.
    fn max_pieces(&self) -> usize;

    /// The result if there were no move rule. The board has no castling or first-move rights.
    fn probe(&self, board: &Board<General>) -> Option<Exact>;

    /// Every legal move with its result for the mover, best first.
    fn moves(&self, position: &Position) -> Option<Vec<(Move, Exact)>>;

    /// The best `count` lines that start with one of `allowed`, each with its result under the move rule.
    /// They stop short of their ends once `is_out_of_time` says so.
    fn best_lines(
        &self,
        game: &Game,
        allowed: &[Move],
        count: usize,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Option<Vec<(Exact, Vec<Move>)>>;
}

/// A win that the move rule may spoil. It is more than any lead in material, and less than a mate.
const DOUBTFUL_WIN: i32 = 15_000;

/// `value` as the score of a node at `ply`. `is_in_time` says that the move rule cannot interfere.
fn score(value: Exact, ply: usize, is_in_time: bool) -> i32 {
    let win = |plies: u16| {
        let plies = ply as i32 + i32::from(plies);
        if is_in_time && MATE - plies >= WON {
            MATE - plies
        } else {
            DOUBTFUL_WIN - plies.min(DOUBTFUL_WIN / 2)
        }
    };
    match value {
        Exact::Win(plies) => win(plies),
        Exact::Draw => 0,
        Exact::Loss(plies) => -win(plies),
    }
}

/// The score of a node within the tree, if the tables settle it.
#[inline(never)]
pub fn node_score(tables: &dyn EndgameTables, board: &Board<General>, ply: usize) -> Option<i32> {
    let value = tables.probe(Some(board).filter(|board| !board.has_rights())?)?;
    let is_in_time = match value {
        Exact::Win(plies) | Exact::Loss(plies) => {
            board.clock().saturating_add(plies) <= tables.variant().rules().clock_limit
        }
        Exact::Draw => true,
    };
    // Later in such an ending, only the search can tell whether the clock is reset in time.
    (is_in_time || board.clock() == 0).then(|| score(value, ply, is_in_time))
}

/// What the tables say of the position to be searched.
pub enum Root {
    /// There is no need to search.
    Decided(Report),
    /// These moves hold the draw, and the search may choose the one that is hardest to meet.
    Drawn(Vec<Move>),
}

impl Root {
    pub fn of(
        tables: &dyn EndgameTables,
        game: &Game,
        limits: &Limits,
        is_out_of_time: &dyn Fn() -> bool,
    ) -> Option<Root> {
        let position = game.position();
        if position.has_rights() {
            return None;
        }
        let mut moves = tables.moves(position)?;
        if moves.iter().any(|(mv, _)| limits.only_moves.contains(mv)) {
            moves.retain(|(mv, _)| limits.only_moves.contains(mv));
        }
        let best = moves.first()?.1;
        if best == Exact::Draw {
            let draws = moves.iter().filter(|choice| choice.1 == Exact::Draw);
            return Some(Root::Drawn(draws.map(|choice| choice.0).collect()));
        }
        let allowed = Vec::from_iter(moves.iter().map(|choice| choice.0));
        let lines = tables.best_lines(game, &allowed, limits.lines, is_out_of_time)?;
        let depth = lines.first()?.1.len().min(MAX_PLY - 1) as u32;
        let line = |(result, moves)| Line { score: Score(score(result, 0, true)), moves };
        let lines = lines.into_iter().map(line).collect();
        Some(Root::Decided(Report {
            lines,
            depth,
            selective_depth: depth,
            nodes: moves.len() as u64,
            ..Report::default()
        }))
    }
}

/// The report of a search among moves that are all known to draw.
pub fn as_draw(mut report: Report) -> Report {
    report.lines.iter_mut().for_each(|line| line.score = Score(0));
    report
}
