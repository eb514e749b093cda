//! Principal-variation search of one position.

use std::ops::ControlFlow::{Break, Continue};

use symchess_core::Move;
use symchess_core::board::{Board, Cpu, Geometry};

use super::learning::Failures;
use super::{NO_EVAL, Worker};
use crate::history::route;
use crate::picker::{Picker, is_noisy};
use crate::score::{INFINITE, MATE, MAX_PLY, WON};
use crate::table::Entry;

#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
    /// Whether this node is expected to fail high.
    pub expect_cut: bool,
}

impl Window {
    /// The window that only asks whether the score reaches `beta`.
    #[inline(always)]
    pub fn probing(beta: i32, expect_cut: bool) -> Window {
        Window { alpha: beta - 1, beta, expect_cut }
    }
}

/// What is known about a position before its moves are tried.
pub struct Node<'a, G: Geometry> {
    pub board: &'a Board<G>,
    pub window: Window,
    pub depth: i32,
    pub ply: usize,
    pub entry: Option<Entry>,
    pub raw_eval: i32,
    pub eval: i32,
    /// Whether the evaluation is higher than two plies ago.
    pub improving: bool,
    pub was_pv: bool,
}

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    #[inline(always)]
    pub(super) fn search<const PV: bool>(
        &mut self,
        board: &Board<G>,
        window: Window,
        depth: i32,
        ply: usize,
    ) -> i32 {
        if depth <= 0 {
            return self.quiesce(board, window.alpha, window.beta, ply);
        }
        self.cpu.run(
            #[inline(always)]
            || {
                let height = self.memory.stack.len();
                let score = self.search_node::<PV>(board, window, depth.min(MAX_PLY as i32 - 1), ply);
                self.memory.stack.truncate(height);
                score
            },
        )
    }

    #[inline(always)]
    fn search_node<const PV: bool>(
        &mut self,
        board: &Board<G>,
        mut window: Window,
        depth: i32,
        ply: usize,
    ) -> i32 {
        if PV {
            self.memory.lines[ply].clear();
        }
        if let Some(score) = self.final_score(board, ply) {
            return score;
        }
        if ply >= MAX_PLY {
            return self.raw_eval(board);
        }
        window.alpha = window.alpha.max(ply as i32 - MATE);
        window.beta = window.beta.min(MATE - ply as i32);
        if window.alpha >= window.beta {
            return window.alpha;
        }

        let whole = self.frame(ply).excluded == Move::NONE;
        let entry = if whole { self.shared.table.probe(board.hash(), ply) } else { None };
        // Near the move rule, a score from another path may be far from true.
        let far_from_limit = board.clock() < self.tables.rules.clock_limit.saturating_sub(10);
        if let Some(entry) =
            entry.filter(|e| !PV && e.depth >= depth && e.settles(window.beta) && far_from_limit)
        {
            return entry.score;
        }

        let (raw_eval, eval) = match entry {
            _ if board.in_check() => (NO_EVAL, NO_EVAL),
            _ if !whole => (NO_EVAL, self.frame(ply).eval),
            _ => {
                let raw = self.known_or_raw_eval(board, entry);
                (raw, self.corrected(board, raw, ply))
            }
        };
        self.frame(ply).eval = eval;
        self.frame(ply + 1).killer = Move::NONE;
        self.frame(ply + 2).cutoffs = 0;
        if entry.is_none() && whole {
            self.learn_from_eval(eval, ply);
        }
        let plies_back = if self.before(ply, 2).eval == NO_EVAL { 4 } else { 2 };
        let improving = eval > self.before(ply, plies_back).eval;
        let was_pv = PV || entry.is_some_and(|entry| entry.was_pv);
        let depth = depth + if whole { self.hindsight(eval, depth, ply) } else { 0 };
        let mut node = Node { board, window, depth, ply, entry, raw_eval, eval, improving, was_pv };

        if !PV
            && whole
            && !board.in_check()
            && let Some(score) = self.prune_node(&node)
        {
            return score;
        }
        // With no move remembered, a shallow search finds one more cheaply.
        if depth >= 4
            && (PV || window.expect_cut)
            && whole
            && entry.is_none_or(|entry| entry.mv == Move::NONE)
        {
            node.depth -= 1;
        }
        self.search_moves::<PV>(node)
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, mut node: Node<G>) -> i32 {
        let Node { board, depth, ply, .. } = node;
        let (excluded, remembered) =
            (self.frame(ply).excluded, node.entry.map_or(Move::NONE, |entry| entry.mv));
        let mut picker = Picker::new(remembered, self.frame(ply).killer, self.earlier(ply));
        let (mut best, mut best_move, mut seen) = (-INFINITE, Move::NONE, 0);
        let mut failures = Failures::NONE;

        loop {
            picker.skip_quiet |= best > -WON && self.quiet_moves_are_hopeless(&node, seen);
            let Some(mv) = self.next_move(&mut picker, board) else { break };
            if mv == excluded {
                continue;
            }
            seen += 1;
            let quiet = !is_noisy(board, mv);
            let route = if quiet { route(board.turn(), mv, picker.threats) } else { 0 };
            let known = &self.memory.history;
            let history = if quiet {
                known.quiet_score(route, known.arrival(board, mv), self.earlier(ply))
            } else {
                known.capture_score(board, mv)
            };
            if best > -WON && self.prune_move(&node, mv, quiet, history, seen, &mut picker) {
                continue;
            }
            let extension =
                match if mv == remembered { self.singular_extension::<PV>(&node) } else { Continue(0) } {
                    Continue(extension) => extension,
                    Break(score) => return score,
                };
            if !self.admit_node() {
                return 0;
            }
            let mut child = *board;
            self.enter(&mut child, mv, route, ply);
            let late = depth >= 2 && seen > 1 + usize::from(PV) && picker.is_late();
            let reduction = if late { self.reduction::<PV>(&node, &child, quiet, history, seen) } else { 0 };
            let score = self.search_child::<PV>(
                &child,
                node.window,
                depth - 1 + extension,
                reduction,
                seen == 1,
                ply,
            );
            self.leave();
            if self.stopped {
                return 0;
            }

            best = best.max(score);
            if score > node.window.alpha {
                best_move = mv;
                if PV {
                    self.extend_line(ply, mv);
                }
                if score >= node.window.beta {
                    self.learn_from_cutoff(&node, mv, &failures, picker.threats);
                    break;
                }
                node.window.alpha = score;
            } else {
                failures.push(mv);
            }
        }

        match (seen, excluded == Move::NONE) {
            (0, true) => return self.score_without_moves(board, ply),
            (0, false) => return node.window.alpha,
            (_, true) => self.remember(&node, best, best_move),
            (_, false) => {}
        }
        best
    }

    /// Scores a move for the parent at `ply`: first cheaply, and again in full if it looks good.
    #[inline(always)]
    pub(super) fn search_child<const PV: bool>(
        &mut self,
        child: &Board<G>,
        window: Window,
        mut depth: i32,
        reduction: i32,
        first: bool,
        ply: usize,
    ) -> i32 {
        let Window { alpha, beta, expect_cut } = window;
        let mut score = INFINITE;
        let reduced = (depth - reduction).max(1);
        if reduced < depth {
            self.frame(ply).reduction = depth - reduced;
            score = -self.search::<false>(child, Window::probing(-alpha, true), reduced, ply + 1);
            self.frame(ply).reduction = 0;
            // A late move that surprises by much deserves a closer look.
            depth += i32::from(score > alpha + 60 + 2 * depth && (ply as i32) < self.root_depth && ply > 0);
        }
        if score > alpha && !(PV && first) {
            score = -self.search::<false>(child, Window::probing(-alpha, !expect_cut), depth, ply + 1);
        }
        if PV && score > alpha {
            score = -self.search::<true>(
                child,
                Window { alpha: -beta, beta: -alpha, expect_cut: false },
                depth,
                ply + 1,
            );
        }
        score
    }
}
