//! Iterative deepening at the root, with aspiration windows and several lines.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use symchess_core::Move;
use symchess_core::board::{Board, Cpu, Geometry};

use super::node::Window;
use super::{NO_EVAL, Worker, pruning};
use crate::parameters::Parameters;
use crate::picker::{MovePicker, is_noisy};
use crate::score::{INFINITE, MATE, MAX_PLY, WON};
use crate::wall_tries::WallTries;
use crate::{Line, Report, Score};

struct RootMove {
    line: Vec<Move>,
    /// In the current pass, or `-INFINITE` if it has not beaten the window.
    rank_score: i32,
    /// The last score that it was given.
    score: Option<i32>,
    nodes: u64,
    /// Whether it stands for its move with any wall, of which `line` has the best so far.
    has_free_wall: bool,
}

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    pub fn iterative_deepening(&mut self, progress: &mut dyn FnMut(&Report)) -> Report {
        let board = self.shared.game.position().board_for(self.tables);
        let mut moves = self.root_moves(&board);
        let limits = self.shared.limits;
        let wanted = limits.lines.max(1).min(moves.len());
        let eval = self.raw_eval(&board, 0);
        self.frame(0).eval = if board.in_check() { NO_EVAL } else { eval };
        // A win in n moves needs 2n plies, and pruning may hide it for some more.
        let mate_depth = limits.mate.map(|moves| moves.saturating_mul(4).saturating_add(12));
        let last_depth = limits.depth.into_iter().chain(mate_depth).fold(MAX_PLY as u32 - 1, u32::min).max(1);
        let (mut completed, mut stability) = (0, 0);
        let mut last_full_lines = None;

        for depth in (1..=last_depth).take_while(|_| wanted > 0) {
            let (previous_move, previous_score) = (moves[0].line[0], moves[0].score);
            self.root_depth = depth as i32;
            for first in 0..wanted {
                self.aspiration_search(&board, &mut moves[first..]);
                if self.stopped {
                    break;
                }
                moves[..=first].sort_by_key(|root| Reverse(root.score));
            }
            if self.stopped {
                break;
            }
            completed = depth;
            if self.is_main {
                let report = self.report(&moves[..wanted], completed, eval);
                progress(&report);
                last_full_lines = Some(report.lines);
                stability = if moves[0].line[0] == previous_move { stability + 1 } else { 0 };
                if self.is_enough(&moves, stability, previous_score) {
                    break;
                }
            }
        }
        self.report_nodes();
        self.fade_history();
        let mut report = self.report(&moves[..wanted], completed, eval);
        // Lines of a depth that was broken off cannot be ranked against those that it did not reach.
        if let Some(lines) = last_full_lines.filter(|_| wanted > 1) {
            report.lines = lines;
        }
        report
    }

    fn root_moves(&mut self, board: &Board<G>) -> Vec<RootMove> {
        let tt_move = self.probe(board, 0).map_or(Move::NONE, |entry| entry.mv);
        let mut picker = MovePicker::new(tt_move, Move::NONE, [0, 0]);
        let mut moves: Vec<Move> = std::iter::from_fn(|| self.next_move(&mut picker, board)).collect();
        self.data.stack.truncate(0);
        let only = &self.shared.limits.only_moves;
        let mut has_free_wall = self.style().blocks_replies;
        if has_free_wall {
            let legal = self.shared.game.position().legal_moves();
            if legal.iter().any(|mv| only.contains(mv)) {
                (moves, has_free_wall) = (legal, false);
            }
        }
        if moves.iter().any(|mv| only.contains(mv)) {
            moves.retain(|mv| only.contains(mv));
        }
        moves
            .into_iter()
            .map(|mv| RootMove {
                line: vec![mv],
                rank_score: -INFINITE,
                score: None,
                nodes: 0,
                has_free_wall,
            })
            .collect()
    }

    /// Brings the best of `moves` to the front, searching a narrow window first.
    fn aspiration_search(&mut self, board: &Board<G>, moves: &mut [RootMove]) {
        let Parameters { aspiration_width: mut width, aspiration_min_depth, .. } = self.parameters;
        let (mut alpha, mut beta) = match moves[0].score {
            Some(guess) if self.root_depth >= aspiration_min_depth && guess.abs() < WON => {
                (guess - width, guess + width)
            }
            _ => (-INFINITE, INFINITE),
        };
        let mut depth = self.root_depth;
        loop {
            let score = self.search_root(board, moves, alpha, beta, depth);
            moves.sort_by_key(|root| Reverse(root.rank_score));
            if self.stopped || (alpha < score && score < beta) {
                return;
            }
            if score <= alpha {
                (alpha, beta, depth) = ((score - width).max(-INFINITE), (alpha + beta) / 2, self.root_depth);
            } else {
                (beta, depth) = ((score + width).min(INFINITE), (depth - 1).max(self.root_depth - 2).max(1));
            }
            width = (2 * width).min(INFINITE);
        }
    }

    fn search_root(
        &mut self,
        board: &Board<G>,
        moves: &mut [RootMove],
        mut alpha: i32,
        beta: i32,
        depth: i32,
    ) -> i32 {
        let mut best = -INFINITE;
        moves.iter_mut().for_each(|root| root.rank_score = -INFINITE);
        for (tried, root) in moves.iter_mut().enumerate() {
            let (order, mut walls) = (&self.shared.see.tie_break, WallTries::new());
            let has_free_wall = G::GENERAL && root.has_free_wall;
            let mut next = Some(root.line[0]);
            if has_free_wall {
                next = Some(walls.begin(self.tables, board, order, root.line[0]));
            }
            let mut is_first = tried == 0;
            while let Some(mv) = next {
                let nodes_before = self.nodes;
                let score = self.search_root_move(board, mv, (alpha, beta), depth, tried, is_first);
                root.nodes += self.nodes - nodes_before;
                if self.stopped {
                    return best;
                }
                best = best.max(score);
                if score > alpha || is_first {
                    root.score = Some(score);
                }
                if score > alpha {
                    self.update_pv(0, mv);
                    root.line.clone_from(&self.data.pv[0]);
                    (root.rank_score, alpha) = (score, score);
                    if score >= beta {
                        return best;
                    }
                }
                if has_free_wall {
                    walls.note_reply(self.tables, self.best_moves[1], true);
                }
                (next, is_first) = (walls.retry(board.turn(), order), false);
            }
        }
        best
    }

    /// `tried` moves have come before this one.
    fn search_root_move(
        &mut self,
        board: &Board<G>,
        mv: Move,
        (alpha, beta): (i32, i32),
        depth: i32,
        tried: usize,
        is_first: bool,
    ) -> i32 {
        if !self.count_node() {
            return 0;
        }
        let mut child = *board;
        self.make_move(&mut child, mv, 0, 0);
        let late = depth >= self.parameters.lmr_root_min_depth
            && tried as i32 >= self.parameters.lmr_root_full_moves
            && !is_noisy(board, mv)
            && !child.in_check();
        let reduction = if late { self.base_reduction(depth, tried) / pruning::PLY - 1 } else { 0 };
        let window = Window { alpha, beta, expect_cut: false };
        let score = self.search_child::<true>(&child, window, depth - 1, reduction, is_first, 0);
        self.unmake_move();
        score
    }

    /// Whether another iteration would be wasted, or take more time than this move deserves.
    fn is_enough(&self, moves: &[RootMove], stability: u32, previous_score: Option<i32>) -> bool {
        let (limits, score) = (self.shared.limits, moves[0].score.unwrap_or(0));
        if limits
            .mate
            .zip(Score(score).mate_in())
            .is_some_and(|(most, found)| found > 0 && found as u32 <= most)
        {
            return true;
        }
        if limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes) {
            return true;
        }
        let Some(usual) = limits.soft_time().filter(|_| !self.shared.signals.is_pondering()) else {
            return false;
        };
        if moves.len() == 1 || self.root_depth > 2 * (MATE - score.abs()) + 4 {
            return true;
        }
        let effort_elsewhere = 1.0 - moves[0].nodes as f64 / self.nodes.max(1) as f64;
        let falling = f64::from((previous_score.unwrap_or(score) - score).clamp(-15, 50)) / 100.0;
        let doubt =
            (0.48 + 0.92 * effort_elsewhere) * (1.3 - 0.07 * f64::from(stability.min(6))) * (1.0 + falling);
        // A game like antichess is decided in half as many choices, since so many moves are forced.
        let share = if self.style().offers_win { 2.0 } else { 1.0 };
        self.shared.started.elapsed().as_secs_f64() >= usual.as_secs_f64() * doubt * share
    }

    /// `eval` stands in for the score of a best move that the budget did not reach.
    fn report(&self, moves: &[RootMove], depth: u32, eval: i32) -> Report {
        let scored = moves.iter().enumerate().filter_map(|(place, root)| {
            let score = root.score.filter(|_| depth > 0 || place == 0).or((place == 0).then_some(eval))?;
            Some(Line { score: Score(score), moves: root.line.clone() })
        });
        Report {
            lines: scored.collect(),
            depth,
            selective_depth: self.deepest_ply as u32,
            nodes: self.nodes + self.shared.helper_nodes.load(Relaxed),
            elapsed: self.shared.started.elapsed(),
            hash_permille: if self.nodes > 100_000 { self.shared.tt.permille_full() } else { 0 },
        }
    }
}
