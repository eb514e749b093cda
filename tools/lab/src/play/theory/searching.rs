//! The searches of one position of the theory.

use rayon::prelude::*;
use symchess_core::{Game, Move, Position, Status};
use symchess_search::{Engine, Limits, Line, Weights};

use crate::context::Context;
use crate::play::search::{hash_bytes, search};
use crate::store::theory::{SearchedMove, SearchedPosition};

/// Each network searches this many of the best moves deeply.
const DEEP_LINES: usize = 3;
/// A survey scores the other moves too, up to this many. It gets one part in `SURVEY_PARTS` of the nodes.
const MAX_MOVES: usize = 64;
const SURVEY_PARTS: u64 = 4;
/// The plies that are kept of each line.
const KEPT_PLIES: usize = 4;

/// Orders moves alike for both colours.
pub fn seen_by_mover(position: &Position, mv: Move) -> ([[u8; 2]; 2], String) {
    let variant = position.variant();
    let seen = |square| [variant.relative_rank(position.turn(), square), variant.file_of(square)];
    let (from, to, _) = position.coordinates(mv);
    ([from, to].map(seen), position.uci(mv))
}

/// All legal moves, or one of each pair of twins where the position is its own mirror image.
fn distinct_moves(position: &Position) -> Vec<Move> {
    let (mut moves, side) = (position.legal_moves(), |mv| seen_by_mover(position, mv));
    if position.is_own_mirror_image() {
        moves.retain(|&mv| side(mv) <= side(position.variant().mirror_move(mv)));
    }
    moves
}

fn find(lines: &[Line], mv: Move) -> Option<&Line> {
    lines.iter().find(|line| line.moves[0] == mv)
}

/// How much worse than the best of `lines` a move is. One that they lack is no better than their last.
fn loss(lines: &[Line], mv: Move) -> i32 {
    let line = find(lines, mv).or(lines.last());
    line.map_or(0, |line| lines[0].score.centipawns() - line.score.centipawns())
}

/// Each search has an engine of its own, so that none depends on another. The game must not be over.
pub fn search_position(game: &Game, networks: &[Weights], nodes: u64, context: &Context) -> SearchedPosition {
    let (position, survey_nodes) = (game.position(), nodes / SURVEY_PARTS);
    let moves = &distinct_moves(position);
    let lines = |weights: &Weights, moves: &[Move], count: usize, mut limits: Limits| {
        let mut engine = Engine::new(weights, hash_bytes(limits.nodes.unwrap_or(0) / 4), 1);
        (limits.lines, limits.only_moves) = (count, moves.to_vec());
        Some(search(&mut engine, game, &limits, context))
            .filter(|found| found.depth > 0)
            .map(|found| found.lines)
    };
    let deep_nodes = (nodes - survey_nodes) / networks.len() as u64;
    let ((glance, survey), deep) = rayon::join(
        || {
            // With all its walls, one move would fill the survey.
            let groups =
                Vec::from_iter(moves.chunk_by(|&one, &other| one.without_wall() == other.without_wall()));
            let with_best_wall = |walls: &&[Move]| {
                let limits = Limits::nodes(survey_nodes / groups.len() as u64 + walls.len() as u64);
                let best = (walls.len() > 1).then(|| lines(&networks[0], walls, 1, limits)).flatten();
                best.map_or(walls[0], |best| best[0].moves[0])
            };
            let moves = &Vec::from_iter(groups.iter().map(with_best_wall));
            let glance = lines(&networks[0], moves, MAX_MOVES, Limits::depth(1)).unwrap_or_default();
            let survey = lines(&networks[0], moves, MAX_MOVES, Limits::nodes(survey_nodes));
            (glance.clone(), survey.unwrap_or(glance))
        },
        || {
            Vec::from_par_iter(
                networks.par_iter().map(|own| lines(own, moves, DEEP_LINES, Limits::nodes(deep_nodes))),
            )
        },
    );
    let deep = Vec::from_iter(deep.iter().map(|lines| lines.as_deref().unwrap_or(&survey)));
    let mut best_lines: Vec<&Line> = Vec::new();
    for line in deep.iter().copied().flatten().chain(&survey) {
        if best_lines.iter().all(|known| known.moves[0] != line.moves[0]) {
            best_lines.push(line);
        }
    }
    let text = |moves: &[Move]| Vec::from_iter(moves.iter().map(|&mv| position.uci(mv))).join(" ");
    let searched = |line: &Line| {
        let mv = line.moves[0];
        let score = |lines: &&[Line]| match (find(lines, mv), lines) {
            (Some(own), _) => own.score.centipawns(),
            // The survey's own score, which only the deep search can bound.
            (None, [first, .., last]) => {
                let surveyed = find(&survey, mv).map_or(i32::MAX, |own| own.score.centipawns());
                let shift = (first.score.centipawns() - survey[0].score.centipawns()).clamp(-100, 100);
                let shift = if super::is_mate(surveyed) { 0 } else { shift };
                surveyed.saturating_add(shift).min(last.score.centipawns())
            }
            (None, _) => line.score.centipawns(),
        };
        // The search may look past the end of a game, as where a position repeats.
        let mut after = game.clone();
        let is_played = |&&mv: &&Move| after.status() == Status::Ongoing && after.play(mv).is_ok();
        let kept = line.moves.iter().take(KEPT_PLIES).take_while(is_played).count();
        SearchedMove {
            line: text(&line.moves[..kept]),
            scores: deep.iter().map(score).collect(),
            glance: loss(&glance, mv),
            is_settled: false,
        }
    };
    SearchedPosition {
        start: game.start().fen(),
        line: text(game.moves()),
        moves: best_lines.into_iter().map(searched).collect(),
    }
}

/// Takes over the `deeper` line from the same position, if the theory has missed its win or half of its lead.
pub fn correct(searched: &mut SearchedPosition, position: &Position, deeper: &Line) {
    let (score, best) = (deeper.score.centipawns(), position.uci(deeper.moves[0]));
    let Some(found) = searched.moves.iter().flat_map(|own| &own.scores).max() else { return };
    if score.signum() * found >= score.abs() / 2 {
        return;
    }
    let is_best = |own: &SearchedMove| own.line.split(' ').next() == Some(&best);
    if !searched.moves.iter().any(is_best) {
        searched.moves.push(SearchedMove { line: best.clone(), ..searched.moves[0].clone() });
    }
    // Where the mover is lost, so is every move.
    for own in searched.moves.iter_mut().filter(|own| score < 0 || is_best(own)) {
        let bound = if is_best(own) { i32::MAX } else { own.scores[0] };
        own.scores.fill(score.min(bound));
        own.is_settled = true;
    }
}
