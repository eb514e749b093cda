//! Pruning, reductions and extensions: where the search spends less, and where more.

use std::ops::ControlFlow::{self, Break, Continue};

use symchess_core::Move;
use symchess_core::board::{Bitboard, Board, Cpu, Geometry};

use super::node::{Node, Window};
use super::{NO_EVAL, Worker};
use crate::picker::{MovePicker, is_noisy};
use crate::score::WON;
use crate::tt::Bound;

/// Reductions are summed in these fractions of a ply.
pub const PLY: i32 = 1024;
/// An evaluation past this is a mating attack on a bare king, where margins in pawns mean nothing.
const MATING_ATTACK: i32 = 2000;

/// 32 times the natural logarithm, in integers so that every platform searches the same tree.
static LOGS: [i32; 64] = {
    let mut logs = [0; 64];
    let (mut n, mut sum) = (2, 0);
    while n < 64 {
        // ln(n) - ln(n - 1) is close to 2 / (2n - 1).
        sum += 65_536 / (2 * n as i32 - 1);
        logs[n] = (sum + 900) / 1024;
        n += 1;
    }
    logs
};

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    /// A score, if the position is so good or so bad that its moves need no search.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<G>) -> Option<i32> {
        let Node { board, depth, ply, window: Window { alpha, beta, .. }, .. } = *node;
        if beta.abs() >= WON || self.shared.limits.mate.is_some() || self.faces_sudden_loss(board) {
            return None;
        }
        let estimate = node
            .entry
            .filter(|e| e.bound_holds(node.eval) && e.score.abs() < WON)
            .map_or(node.eval, |e| e.score);
        let p = &self.parameters;
        // Reverse futility pruning: so far above beta that no reply is likely to bring it down.
        let margin = p.reverse_futility_base + p.reverse_futility_slope * (depth - i32::from(node.improving));
        let margin = margin << u32::from(self.style().is_volatile);
        if depth <= p.reverse_futility_max_depth && estimate - margin >= beta {
            return Some((estimate + beta) / 2);
        }
        // Razoring: so far below alpha that only a capture can help.
        let margin = p.razoring_base + p.razoring_slope * depth;
        if depth <= p.razoring_max_depth
            && estimate + margin < alpha
            && alpha < MATING_ATTACK
            && self.captures_pay()
        {
            if G::GENERAL {
                self.horizon = ply;
            }
            let score = self.quiesce(board, alpha, beta, ply);
            self.frame(ply).eval = node.eval;
            if score <= alpha {
                return Some(score);
            }
        }
        if estimate >= beta
            && let Some(score) = self.null_move(node, estimate)
        {
            return Some(score);
        }
        self.probcut(node)
    }

    /// Null move pruning: a score, if the position holds even without a move.
    #[inline(always)]
    fn null_move(&mut self, node: &Node<G>, estimate: i32) -> Option<i32> {
        let Node { board, depth, ply, window: Window { beta, expect_cut, .. }, .. } = *node;
        let follows_null = self.before(ply, 1).piece_to == 0;
        // With few pieces, or against a bare king, having to move is often the whole story.
        let non_pawns = board.non_pawns(board.turn());
        let may_pass = (non_pawns.several()
            || (non_pawns.any() && depth <= self.parameters.null_move_lone_piece_max_depth))
            && board.side(!board.turn()).several()
            && !self.is_zugzwang_common();
        if depth < self.parameters.null_move_min_depth || follows_null || !may_pass || !self.count_node() {
            return None;
        }
        let mut child = *board;
        self.path.play_null(self.tables, &mut child, ply);
        self.shared.tt.prefetch(child.hash());
        let frame = self.frame(ply);
        (frame.piece_to, frame.from_to, frame.gain) = (0, 0, 0);
        self.visits.push(board.visit());
        let outer_null = std::mem::replace(&mut self.last_null, self.visits.len());
        let p = &self.parameters;
        let reduction = p.null_move_reduction
            + depth / p.null_move_depth_divisor
            + ((estimate - beta) / p.null_move_eval_divisor).min(p.null_move_max_eval_reduction);
        let score =
            -self.search::<false>(&child, Window::null(1 - beta, !expect_cut), depth - reduction, ply + 1);
        self.last_null = outer_null;
        self.unmake_move();
        (score >= beta).then_some(if score >= WON { beta } else { score })
    }

    /// ProbCut: a score, if a shallow search shows a capture to win far more than is needed.
    #[inline(always)]
    fn probcut(&mut self, node: &Node<G>) -> Option<i32> {
        let Node { board, depth, ply, eval, window, .. } = *node;
        let (margin, reduced) = (self.parameters.probcut_margin, depth - self.parameters.probcut_reduction);
        let target = window.beta + margin;
        if depth < self.parameters.probcut_min_depth
            || target >= MATING_ATTACK
            || !self.captures_pay()
            || node.entry.is_some_and(|e| e.depth > reduced && e.score < target)
        {
            return None;
        }
        let mut picker = MovePicker::new(Move::NONE, Move::NONE, self.earlier(ply));
        (picker.skip_quiet, picker.skip_losing) = (true, true);
        while let Some(mv) = self.next_move(&mut picker, board) {
            if !self.shared.see.ge(self.tables, board, mv, target - eval) || !self.count_node() {
                continue;
            }
            let mut child = *board;
            self.make_move(&mut child, mv, 0, ply);
            let mut score = -self.quiesce(&child, -target, 1 - target, ply + 1);
            if score >= target {
                score = -self.search::<false>(
                    &child,
                    Window::null(1 - target, !window.expect_cut),
                    reduced,
                    ply + 1,
                );
            }
            self.unmake_move();
            if score >= target && !self.stopped {
                self.store_result(&Node { depth: reduced + 1, ..*node }, score, mv);
                return Some(if score >= WON { score } else { score - margin });
            }
        }
        None
    }

    #[inline(always)]
    fn may_prune_moves(&self, board: &Board<G>) -> bool {
        let no_bare_king = board.side(!board.turn()).several() && board.side(board.turn()).several();
        (no_bare_king || (self.style().last_move_wins && self.tables.walling().is_chosen()))
            && self.shared.limits.mate.is_none()
    }

    /// Futility and late move pruning: whether no further quiet move is worth even generating.
    #[inline(always)]
    pub(super) fn skips_quiet_moves(&self, node: &Node<G>, move_count: usize) -> bool {
        let Node { board, depth, eval, improving, .. } = *node;
        let p = &self.parameters;
        let futile = !board.in_check()
            && !self.has_quiet_wins()
            && self.breadth(board) == 1
            && depth <= p.quiet_futility_max_depth
            && eval + p.quiet_futility_base + p.quiet_futility_slope * depth <= node.window.alpha;
        let late = move_count as i32
            > (self.breadth(board) * (p.late_move_pruning_base + depth * depth)) >> i32::from(!improving);
        (futile || late) && self.may_prune_moves(board)
    }

    /// Futility, history and SEE pruning: whether to skip `mv`. It may also end the quiet moves.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node<G>,
        mv: Move,
        quiet: bool,
        history: i32,
        move_count: usize,
        picker: &mut MovePicker<G::Bitboard>,
    ) -> bool {
        let Node { board, depth, eval, window: Window { alpha, .. }, .. } = *node;
        if self.declines_promotion(board, mv) {
            return true;
        }
        if !self.may_prune_moves(board) || self.is_urgent(board, mv) || node.is_forced {
            return false;
        }
        // The quiet moves are then left out one by one, since an offer may win however low the evaluation is.
        if self.style().offers_win && quiet {
            if picker.threats.has(mv.to()) {
                return false;
            } else if self.skips_quiet_moves(node, move_count - 1) {
                return true;
            }
        }
        let p = &self.parameters;
        let lmr_depth = (depth - self.base_reduction(depth, move_count) / PLY
            + history * p.futility_history / 65_536)
            .max(0);
        let is_futile = |margin: i32| {
            !board.in_check()
                && self.captures_pay()
                && lmr_depth <= p.futility_max_depth
                && eval + margin + p.futility_slope * lmr_depth <= alpha
        };
        let mut allowed_loss =
            p.see_pruning_noisy_slope * depth + history * p.see_pruning_noisy_history / 1024;
        if quiet {
            let checks = self.is_checking_drop(board, mv);
            if !checks && is_futile(p.futility_quiet_base) {
                picker.skip_quiet |= !self.has_quiet_wins();
                return true;
            }
            let may_force = checks || self.style().forces_captures;
            if !may_force
                && depth <= p.history_pruning_max_depth
                && history < -p.history_pruning_slope * depth
            {
                return true;
            }
            if !picker.threats.has(mv.to()) {
                return false;
            }
            allowed_loss = p.see_pruning_quiet_base + p.see_pruning_quiet_slope * lmr_depth * lmr_depth;
        } else if is_futile(p.futility_noisy_base + self.shared.see.gain(self.tables, board, mv)) {
            return true;
        }
        depth <= p.see_pruning_max_depth
            && picker.is_late()
            && !self.shared.see.ge(self.tables, board, mv, -allowed_loss)
    }

    #[inline(always)]
    pub(super) fn base_reduction(&self, depth: i32, move_count: usize) -> i32 {
        let logs = LOGS[(depth as usize).min(63)] * LOGS[move_count.min(63)];
        self.parameters.lmr_base + logs * self.parameters.lmr_scale / PLY
    }

    /// Late move reduction (LMR): the plies by which to shorten a move's first search.
    #[inline(always)]
    pub(super) fn reduction<const PV: bool>(
        &self,
        node: &Node<G>,
        child: &Board<G>,
        quiet: bool,
        history: i32,
        move_count: usize,
    ) -> i32 {
        let p = &self.parameters;
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let less = when(PV, p.lmr_less_pv)
            + when(node.was_pv, p.lmr_less_was_pv)
            + when(child.in_check() || self.fatal_capture(child, !child.turn()).is_some(), p.lmr_less_check)
            + when(quiet && self.must_capture(child), p.lmr_less_forcing)
            + when(!quiet, p.lmr_less_noisy)
            + history * p.lmr_less_history / 1000;
        let noisy_tt_move = quiet && node.entry.is_some_and(|entry| is_noisy(node.board, entry.mv));
        let many_cutoffs = self.before(node.ply + 1, 0).cutoffs as i32 > p.lmr_many_cutoffs;
        let more = when(node.window.expect_cut, p.lmr_more_cut_node)
            + when(noisy_tt_move, p.lmr_more_noisy_tt_move)
            + when(!node.improving, p.lmr_more_not_improving)
            + when(many_cutoffs, p.lmr_more_cutoffs);
        (self.base_reduction(node.depth, move_count) + more - less) / PLY
    }

    /// A ply more or less for a reduced move, now that its effect on the evaluation is known.
    #[inline(always)]
    pub(super) fn hindsight_adjustment(&self, eval: i32, depth: i32, ply: usize) -> i32 {
        let last = self.before(ply, 1);
        if eval == NO_EVAL || last.eval == NO_EVAL {
            return 0;
        }
        let (movers_loss, p) = (eval + last.eval, &self.parameters);
        i32::from(last.reduction >= p.hindsight_extension_min_reduction && movers_loss < 0)
            - i32::from(last.reduction >= 1 && depth >= 2 && movers_loss > p.hindsight_reduction_margin)
    }

    /// Near the horizon, a quiet move that forces the reply gets the ply that this uses up: a check from a safe
    /// square, or the offer of a piece that must be taken.
    #[inline(always)]
    pub(super) fn forcing_extension(&self, node: &Node<G>, child: &Board<G>, is_safe: bool) -> i32 {
        let (&Node { board, depth, ply, .. }, p) = (node, &self.parameters);
        // Against a bare king every check is safe, and most only drive it around.
        let checks = child.in_check()
            && is_safe
            && depth <= p.check_extension_max_depth
            && (ply as i32) < 2 * self.root_depth
            && board.side(!board.turn()).several();
        let offers = depth <= p.forcing_extension_max_depth
            && (ply as i32) < 8 * self.root_depth
            && self.must_capture(child)
            && self.count_moves(child) == 1;
        i32::from(checks || offers)
    }

    /// Where a test would cost too much, a table move counts as singular if it failed high from a bad position.
    #[inline(always)]
    fn shallow_singular_extension(&self, &Node { depth, ply, window, eval, entry, .. }: &Node<G>) -> i32 {
        i32::from(
            depth < self.parameters.singular_min_depth
                && window.expect_cut
                && eval != NO_EVAL
                && eval <= window.alpha - self.parameters.singular_shallow_margin
                && (ply as i32) < 2 * self.root_depth
                && entry.is_some_and(|entry| entry.bound == Bound::Lower),
        )
    }

    /// Singular extension: how much deeper to search the table move, because no other comes near it.
    /// Where another also fails high, this breaks with the node's score instead (multi-cut).
    #[inline(always)]
    pub(super) fn singular_extension<const PV: bool>(&mut self, node: &Node<G>) -> ControlFlow<i32, i32> {
        let Node { board, depth, ply, window, .. } = *node;
        let Some(entry) = node.entry.filter(|entry| {
            depth >= self.parameters.singular_min_depth
                && (ply as i32) < 2 * self.root_depth
                && entry.depth >= depth - self.parameters.singular_tt_depth_margin
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.score.abs() < MATING_ATTACK
        }) else {
            return Continue(self.shallow_singular_extension(node));
        };
        let target = entry.score - self.parameters.singular_slope * depth / 16;
        self.frame(ply).excluded = entry.mv;
        let others =
            self.search::<false>(board, Window::null(target, window.expect_cut), (depth - 1) / 2, ply);
        self.frame(ply).excluded = Move::NONE;
        if others < target {
            let far_below = others < target - self.parameters.singular_double_margin;
            Continue(1 + i32::from(!PV && far_below && (ply as i32) < self.root_depth))
        } else if target >= window.beta {
            Break(target)
        } else {
            Continue(-i32::from(entry.score >= window.beta || window.expect_cut))
        }
    }
}
