//! Where the search spends less, and where more.

use std::ops::ControlFlow::{self, Break, Continue};

use symchess_core::Move;
use symchess_core::board::{Bits, Board, Cpu, Geometry};

use super::node::{Node, Window};
use super::{NO_EVAL, Worker};
use crate::picker::{Picker, is_noisy};
use crate::score::WON;
use crate::table::Bound;

/// Reductions are summed in these fractions of a ply.
pub const PLY: i32 = 1024;
/// An evaluation past this is a mating attack on a bare king, where margins in pawns mean nothing.
const MATING_ATTACK: i32 = 2000;
/// How far a shallow search must pass the window for a deep one to be trusted to pass it too.
const PROBABLE_CUT: i32 = 190;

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

#[inline(always)]
pub fn base_reduction(depth: i32, moves: usize) -> i32 {
    800 + LOGS[(depth as usize).min(63)] * LOGS[moves.min(63)] * 7 / 16
}

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    /// A score, if the position is so good or so bad that its moves need no search.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<G>) -> Option<i32> {
        let Node { board, depth, ply, window: Window { alpha, beta, .. }, .. } = *node;
        if beta.abs() >= WON || self.shared.limits.mate.is_some() {
            return None;
        }
        let estimate =
            node.entry.filter(|e| e.settles(node.eval) && e.score.abs() < WON).map_or(node.eval, |e| e.score);
        if depth <= 8 && estimate - 75 * (depth - i32::from(node.improving)) - 10 >= beta {
            return Some((estimate + beta) / 2);
        }
        if depth <= 3 && estimate + 150 + 200 * depth < alpha && alpha < MATING_ATTACK {
            let score = self.quiesce(board, alpha, beta, ply);
            self.frame(ply).eval = node.eval;
            if score <= alpha {
                return Some(score);
            }
        }
        if estimate >= beta
            && let Some(score) = self.try_passing(node, estimate)
        {
            return Some(score);
        }
        self.try_winning_captures(node)
    }

    /// Null-move pruning: a score, if the position holds even without a move.
    #[inline(always)]
    fn try_passing(&mut self, node: &Node<G>, estimate: i32) -> Option<i32> {
        let Node { board, depth, ply, window: Window { beta, expect_cut, .. }, .. } = *node;
        let follows_null = self.before(ply, 1).arrival == 0;
        // With few pieces, or against a bare king, having to move is often the whole story.
        let officers = board.officers(board.turn());
        let may_pass =
            (officers.several() || (officers.any() && depth < 6)) && board.side(!board.turn()).several();
        if depth < 3 || follows_null || !may_pass || !self.admit_node() {
            return None;
        }
        let mut child = *board;
        child.play_null(self.tables);
        self.shared.table.prefetch(child.hash());
        let frame = self.frame(ply);
        (frame.arrival, frame.route, frame.gain) = (0, 0, 0);
        self.keys.push(board.hash());
        let outer_null = std::mem::replace(&mut self.last_null, self.keys.len());
        let reduction = 4 + depth / 4 + ((estimate - beta) / 200).min(3);
        let score =
            -self.search::<false>(&child, Window::probing(1 - beta, !expect_cut), depth - reduction, ply + 1);
        self.last_null = outer_null;
        self.leave();
        (score >= beta).then_some(if score >= WON { beta } else { score })
    }

    /// ProbCut: a score, if a shallow search shows a capture to win far more than is needed.
    #[inline(always)]
    fn try_winning_captures(&mut self, node: &Node<G>) -> Option<i32> {
        let Node { board, depth, ply, eval, window, .. } = *node;
        let bar = window.beta + PROBABLE_CUT;
        if depth < 5
            || bar >= MATING_ATTACK
            || node.entry.is_some_and(|e| e.depth >= depth - 3 && e.score < bar)
        {
            return None;
        }
        let mut picker = Picker::new(Move::NONE, Move::NONE, self.earlier(ply));
        (picker.skip_quiet, picker.skip_losing) = (true, true);
        while let Some(mv) = self.next_move(&mut picker, board) {
            if !self.shared.exchange.at_least(self.tables, board, mv, bar - eval) || !self.admit_node() {
                continue;
            }
            let mut child = *board;
            self.enter(&mut child, mv, 0, ply);
            let mut score = -self.quiesce(&child, -bar, 1 - bar, ply + 1);
            if score >= bar {
                score = -self.search::<false>(
                    &child,
                    Window::probing(1 - bar, !window.expect_cut),
                    depth - 4,
                    ply + 1,
                );
            }
            self.leave();
            if score >= bar && !self.stopped {
                self.remember(&Node { depth: depth - 3, ..*node }, score, mv);
                return Some(if score >= WON { score } else { score - PROBABLE_CUT });
            }
        }
        None
    }

    #[inline(always)]
    fn may_prune_moves(&self, board: &Board<G>) -> bool {
        let no_bare_king = board.side(!board.turn()).several() && board.side(board.turn()).several();
        no_bare_king && self.shared.limits.mate.is_none()
    }

    /// Whether no quiet move after the first `seen` moves is worth even generating.
    #[inline(always)]
    pub(super) fn quiet_moves_are_hopeless(&self, node: &Node<G>, seen: usize) -> bool {
        let Node { board, depth, eval, improving, .. } = *node;
        let futile = !board.in_check() && depth <= 8 && eval + 20 + 90 * depth <= node.window.alpha;
        (futile || seen as i32 > (4 + depth * depth) >> i32::from(!improving)) && self.may_prune_moves(board)
    }

    /// Whether to skip `mv`, the `seen`th move. It may also end the quiet moves.
    #[inline(always)]
    pub(super) fn prune_move(
        &self,
        node: &Node<G>,
        mv: Move,
        quiet: bool,
        history: i32,
        seen: usize,
        picker: &mut Picker<G::Bits>,
    ) -> bool {
        let Node { board, depth, eval, window: Window { alpha, .. }, .. } = *node;
        if !self.may_prune_moves(board) {
            return false;
        }
        let likely_depth = (depth - base_reduction(depth, seen) / PLY + history / 8192).max(0);
        let is_futile =
            |hope: i32| !board.in_check() && likely_depth <= 7 && eval + hope + 90 * likely_depth <= alpha;
        let mut allowed_loss = 95 * depth + history / 128;
        if quiet {
            if is_futile(100) {
                picker.skip_quiet = true;
                return true;
            }
            if depth <= 4 && history < -3500 * depth {
                return true;
            }
            if !picker.threats.has(mv.to()) {
                return false;
            }
            allowed_loss = 25 * likely_depth * likely_depth + 20;
        } else if is_futile(250 + self.shared.exchange.gain(board, mv)) {
            return true;
        }
        depth <= 9
            && picker.is_late()
            && !self.shared.exchange.at_least(self.tables, board, mv, -allowed_loss)
    }

    /// The plies by which to shorten the first search of a late move.
    #[inline(always)]
    pub(super) fn reduction<const PV: bool>(
        &self,
        node: &Node<G>,
        child: &Board<G>,
        quiet: bool,
        history: i32,
        seen: usize,
    ) -> i32 {
        let less = [PV, node.was_pv, child.in_check(), !quiet];
        let after_capture = quiet && node.entry.is_some_and(|entry| is_noisy(node.board, entry.mv));
        let more = [
            node.window.expect_cut,
            after_capture,
            !node.improving,
            self.before(node.ply + 1, 0).cutoffs > 3,
        ];
        let count = |flags: &[bool]| flags.iter().map(|&flag| i32::from(flag)).sum::<i32>();
        (base_reduction(node.depth, seen) + 800 * (count(&more) - count(&less)) - history / 10) / PLY
    }

    /// A ply more or less for a reduced move, now that its effect on the evaluation is known.
    #[inline(always)]
    pub(super) fn hindsight(&self, eval: i32, depth: i32, ply: usize) -> i32 {
        let last = self.before(ply, 1);
        if eval == NO_EVAL || last.eval == NO_EVAL {
            return 0;
        }
        let movers_loss = eval + last.eval;
        i32::from(last.reduction >= 3 && movers_loss < 0)
            - i32::from(last.reduction >= 1 && depth >= 2 && movers_loss > 90)
    }

    /// How much deeper to search the remembered move, because no other comes near it. Where
    /// another also fails high, this breaks with the node's score instead.
    #[inline(always)]
    pub(super) fn singular_extension<const PV: bool>(&mut self, node: &Node<G>) -> ControlFlow<i32, i32> {
        let Node { board, depth, ply, window, .. } = *node;
        let Some(entry) = node.entry.filter(|entry| {
            depth >= 6
                && (ply as i32) < 2 * self.root_depth
                && entry.depth >= depth - 3
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.score.abs() < MATING_ATTACK
        }) else {
            return Continue(0);
        };
        let bar = entry.score - 3 * depth / 2;
        self.frame(ply).excluded = entry.mv;
        let others =
            self.search::<false>(board, Window::probing(bar, window.expect_cut), (depth - 1) / 2, ply);
        self.frame(ply).excluded = Move::NONE;
        if others < bar {
            Continue(1 + i32::from(!PV && others < bar - 25 && (ply as i32) < self.root_depth))
        } else if bar >= window.beta {
            Break(bar)
        } else {
            Continue(-i32::from(entry.score >= window.beta || window.expect_cut))
        }
    }
}
