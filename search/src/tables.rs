//! What the search makes of endgame tables.

use symchess_core::board::{AnySize, Board};
use symchess_core::{Game, Move};
use symchess_endgame::{Tablebase, Value};

use crate::score::{MATE, MAX_PLY, WON};
use crate::{Limits, Line, Report, Score};

/// A win that the move rule may spoil. It is more than any lead in material, and less than a mate.
const DOUBTFUL_WIN: i32 = 15_000;

/// `value` as the score of a node at `ply`. `is_sure` says that the move rule cannot interfere.
fn score(value: Value, ply: usize, is_sure: bool) -> i32 {
    let win = |plies: u16| {
        let plies = ply as i32 + i32::from(plies);
        if is_sure && MATE - plies >= WON { MATE - plies } else { DOUBTFUL_WIN - plies.min(DOUBTFUL_WIN / 2) }
    };
    match value {
        Value::Win(plies) => win(plies),
        Value::Draw => 0,
        Value::Loss(plies) => -win(plies),
    }
}

/// The score of a node within the tree, if the tables settle it.
#[inline(never)]
pub fn node_score(tables: &Tablebase, board: &Board<AnySize>, ply: usize) -> Option<i32> {
    let t = tables.variant().tables();
    let value = tables.value(t, Some(board).filter(|board| !board.has_rights())?)?;
    let is_sure = value.ends_by(board.clock(), t.rules.clock_limit);
    // Later in such an ending, only the search can tell whether the clock is reset in time.
    (is_sure || board.clock() == 0).then(|| score(value, ply, is_sure))
}

/// What the tables say of the position to be searched.
pub enum Root {
    /// There is no need to search.
    Decided(Report),
    /// These moves hold the draw, and the search may choose the one that is hardest to meet.
    Drawn(Vec<Move>),
}

impl Root {
    pub fn of(tables: &Tablebase, game: &Game, limits: &Limits) -> Option<Root> {
        let position = game.position();
        if position.has_rights() {
            return None;
        }
        let mut moves = tables.moves(position).ok()?;
        if moves.iter().any(|(mv, _)| limits.only_moves.contains(mv)) {
            moves.retain(|(mv, _)| limits.only_moves.contains(mv));
        }
        let among =
            |least| Vec::from_iter(moves.iter().filter(|choice| choice.1 >= least).map(|choice| choice.0));
        let best = moves.first()?.1;
        if best == Value::Draw {
            return Some(Root::Drawn(among(best)));
        }
        let lines = tables.best_lines(game, &among(Value::Loss(0)), limits.lines).ok()?;
        let depth = lines.first()?.moves.len().min(MAX_PLY - 1) as u32;
        let line = |line: symchess_endgame::Line| Line {
            score: Score(score(line.result(), 0, true)),
            moves: line.moves,
        };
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
