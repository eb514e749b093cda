//! Principal-variation search of one position.

use std::ops::ControlFlow::{Break, Continue};

use symchess_core::Move;
use symchess_core::board::{Bitboard, Board, Cpu, Geometry};

use super::{NO_EVAL, Worker};
use crate::history::from_to;
use crate::picker::{MovePicker, TriedMoves, is_noisy};
use crate::score::{INFINITE, MATE, MAX_PLY, WON};
use crate::tt::{Bound, Entry};

#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: i32,
    pub beta: i32,
    /// Whether this node is expected to fail high.
    pub expect_cut: bool,
}

impl Window {
    /// The null window, which only asks whether the score reaches `beta`.
    #[inline(always)]
    pub fn null(beta: i32, expect_cut: bool) -> Window {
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
    /// Whether the rules leave it only captures.
    pub is_forced: bool,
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
            if G::GENERAL {
                self.horizon = ply;
            }
            return self.quiesce(board, window.alpha, window.beta, ply);
        }
        self.cpu.run(
            #[inline(always)]
            || {
                let height = self.data.stack.len();
                let score = self.search_node::<PV>(board, window, depth.min(MAX_PLY as i32 - 1), ply);
                self.data.stack.truncate(height);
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
            self.data.pv[ply].clear();
        }
        if let Some(score) = self.terminal_score(board, ply) {
            return score;
        }
        if ply >= MAX_PLY {
            return self.raw_eval(board, ply);
        }
        if !PV && let Some(score) = self.win_at_once(board, ply) {
            return score;
        }
        // Mate distance pruning.
        window.alpha = window.alpha.max(ply as i32 - MATE);
        window.beta = window.beta.min(MATE - ply as i32);
        if window.alpha >= window.beta {
            return window.alpha;
        }

        let singular = self.frame(ply).excluded != Move::NONE;
        let entry = if singular { None } else { self.probe(board, ply) };
        // Near the move rule, a score from another path may be far from true.
        let far_from_limit = board.clock() < self.tables.rules.clock_limit.saturating_sub(10);
        if let Some(entry) =
            entry.filter(|e| !PV && e.depth >= depth && e.bound_holds(window.beta) && far_from_limit)
            && self.fits_the_count(board, entry.score, ply)
        {
            self.note_best(ply, entry.mv);
            return entry.score;
        }

        let is_forced = self.is_forced(board);
        let (raw_eval, eval) = match entry {
            _ if board.in_check() || (is_forced && self.style().forces_captures) => (NO_EVAL, NO_EVAL),
            _ if singular => (NO_EVAL, self.frame(ply).eval),
            _ => {
                let raw = self.known_or_raw_eval(board, entry, ply);
                (raw, self.corrected(board, raw, ply))
            }
        };
        self.frame(ply).eval = eval;
        self.frame(ply + 1).killer = Move::NONE;
        self.frame(ply + 2).cutoffs = 0;
        if entry.is_none() && !singular {
            self.learn_from_eval(eval, ply);
            // Most nodes are pruned before they store a result, and the next iteration comes back to them.
            if raw_eval != NO_EVAL {
                let (mv, bound) = (Move::NONE, Bound::None);
                self.store(board, ply, Entry { mv, score: 0, eval: raw_eval, depth: 0, bound, was_pv: PV });
            }
        }
        let plies_back = if self.before(ply, 2).eval == NO_EVAL { 4 } else { 2 };
        let improving = eval > self.before(ply, plies_back).eval;
        let was_pv = PV || entry.is_some_and(|entry| entry.was_pv);
        let depth = depth + if singular { 0 } else { self.hindsight_adjustment(eval, depth, ply) };
        let mut node =
            Node { board, window, depth, ply, entry, raw_eval, eval, improving, was_pv, is_forced };

        if !PV
            && !singular
            && !board.in_check()
            && !is_forced
            && let Some(score) = self.prune_node(&node)
        {
            return score;
        }
        // Internal iterative reduction (IIR): with no table move, a shallow search finds one more cheaply.
        if depth >= self.parameters.iir_min_depth
            && (PV || window.expect_cut)
            && !singular
            && entry.is_none_or(|entry| entry.mv == Move::NONE)
        {
            node.depth -= 1;
        }
        self.search_moves::<PV>(node)
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(&mut self, mut node: Node<G>) -> i32 {
        let Node { board, depth, ply, .. } = node;
        let (excluded, tt_move) = (self.frame(ply).excluded, node.entry.map_or(Move::NONE, |entry| entry.mv));
        let mut picker = MovePicker::new(tt_move, self.frame(ply).killer, self.earlier(ply));
        let p = &self.parameters;
        picker.uses_prior = depth >= p.prior_min_depth || self.nodes < p.prior_everywhere_nodes as u64;
        let (mut best, mut best_move, mut move_count) = (-INFINITE, Move::NONE, 0);
        let mut tried = TriedMoves::NONE;
        let blocks_replies = self.style().blocks_replies;
        // A capture that is the only move costs no depth.
        let is_only_move =
            node.is_forced && (ply as i32) < 4 * self.root_depth && self.count_moves(board) == 1;

        loop {
            let is_retry = blocks_replies && picker.walls.is_due();
            picker.skip_quiet |=
                best > -WON && !self.style().offers_win && self.skips_quiet_moves(&node, move_count);
            let Some(mv) = self.next_move(&mut picker, board) else { break };
            if mv == excluded || (blocks_replies && mv.base() == excluded.base()) {
                continue;
            }
            move_count += usize::from(!is_retry);
            let quiet = !is_noisy(board, mv);
            let from_to = if quiet { from_to(board.turn(), mv, picker.threats) } else { 0 };
            let known = &self.data.history;
            let history = if quiet {
                known.quiet_score(from_to, known.piece_to(board, mv), self.earlier(ply))
            } else {
                known.capture_score(board, mv)
            };
            if best > -WON && !is_retry && self.prune_move(&node, mv, quiet, history, move_count, &mut picker)
            {
                continue;
            }
            let extension = match if is_only_move {
                Continue(1)
            } else if mv == tt_move {
                self.singular_extension::<PV>(&node)
            } else {
                Continue(0)
            } {
                Continue(extension) => extension,
                Break(score) => return score,
            };
            if !self.count_node() {
                return 0;
            }
            let mut child = *board;
            self.make_move(&mut child, mv, from_to, ply);
            let extension = match extension {
                0 if quiet => self.forcing_extension(&node, &child, !picker.threats.has(mv.to())),
                _ => extension,
            };
            let late = depth >= 2
                && move_count > 1 + usize::from(PV)
                && (picker.is_late() || self.style().only_captures)
                && !self.is_urgent(board, mv);
            let reduction =
                if late { self.reduction::<PV>(&node, &child, quiet, history, move_count) } else { 0 };
            let score = self.search_child::<PV>(
                &child,
                node.window,
                depth - 1 + extension,
                reduction,
                move_count == 1 && !is_retry,
                ply,
            );
            self.unmake_move();
            if self.stopped {
                return 0;
            }

            best = best.max(score);
            if score > node.window.alpha {
                best_move = mv;
                if PV {
                    self.update_pv(ply, mv);
                }
                if score >= node.window.beta {
                    self.learn_from_cutoff(&node, mv, tried.as_slice(), picker.threats);
                    break;
                }
                node.window.alpha = score;
            }
            self.ask_for_wall(&mut picker, score, depth, ply);
            if mv != best_move
                && !(blocks_replies && (picker.walls.is_due() || mv.base() == best_move.base()))
            {
                tried.push(mv);
            }
        }

        match (move_count, excluded == Move::NONE) {
            (0, true) => return self.score_without_moves(board, ply),
            (0, false) => return node.window.alpha,
            (_, true) => self.store_result(&node, best, best_move),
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
            score = -self.search::<false>(child, Window::null(-alpha, true), reduced, ply + 1);
            self.frame(ply).reduction = 0;
            // A late move that surprises by much deserves a closer look.
            let margin = self.parameters.lmr_deeper_base + self.parameters.lmr_deeper_slope * depth;
            depth += i32::from(score > alpha + margin && (ply as i32) < self.root_depth && ply > 0);
        }
        if score > alpha && !(PV && first) {
            score = -self.search::<false>(child, Window::null(-alpha, !expect_cut), depth, ply + 1);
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
