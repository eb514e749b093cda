//! Where the search spends less, and where more.

use std::ops::ControlFlow::{self, Break, Continue};

use symchess_core::Move;
use symchess_core::board::{Bits, Board, Cpu, Geometry};

use super::node::{Node, Window};
use super::{PADDING, Worker};
use crate::picker::Picker;
use crate::score::WON;
use crate::table::Bound;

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

#[inline(always)]
pub fn base_reduction(depth: i32, moves: usize) -> i32 {
    800 + LOGS[(depth as usize).min(63)] * LOGS[moves.min(63)] * 7 / 16
}

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    /// A score, if the position is so good or so bad that its moves need no search.
    #[inline(always)]
    pub(super) fn prune_node(&mut self, node: &Node<G>) -> Option<i32> {
        let Node { board, depth, ply, window: Window { alpha, beta, expect_cut }, .. } = *node;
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
            if score <= alpha {
                return Some(score);
            }
        }

        let follows_null = self.frames[PADDING + ply - 1].arrival == 0;
        // With few pieces, or against a bare king, having to move is often the whole story.
        let officers = board.officers(board.turn());
        let may_pass =
            (officers.several() || (officers.any() && depth < 6)) && board.side(!board.turn()).several();
        if depth < 3 || estimate < beta || follows_null || !may_pass || !self.admit_node() {
            return None;
        }
        let mut child = *board;
        child.play_null(self.tables);
        self.shared.table.prefetch(child.hash());
        self.frame(ply).arrival = 0;
        self.keys.push(board.hash());
        let outer_null = std::mem::replace(&mut self.last_null, self.keys.len());
        let reduction = 4 + depth / 4 + ((estimate - beta) / 200).min(3);
        let score =
            -self.search::<false>(&child, Window::probing(1 - beta, !expect_cut), depth - reduction, ply + 1);
        self.last_null = outer_null;
        self.leave();
        (score >= beta).then_some(if score >= WON { beta } else { score })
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
        picker: &mut Picker,
    ) -> bool {
        let Node { board, depth, .. } = *node;
        let bare_king = !board.side(!board.turn()).several() || !board.side(board.turn()).several();
        if bare_king || self.shared.limits.mate.is_some() {
            return false;
        }
        let mut allowed_loss = 95 * depth;
        if quiet {
            let likely_depth = (depth - base_reduction(depth, seen) / PLY + history / 8192).max(0);
            let futile = !board.in_check()
                && likely_depth <= 7
                && node.eval + 100 + 90 * likely_depth <= node.window.alpha;
            if futile || seen as i32 > (4 + depth * depth) / (2 - i32::from(node.improving)) + 1 {
                picker.skip_quiet = true;
                return true;
            }
            if depth <= 4 && history < -3500 * depth {
                return true;
            }
            allowed_loss = 25 * likely_depth * likely_depth + 20;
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
        let more = [node.window.expect_cut, !node.improving, self.frames[PADDING + node.ply + 1].cutoffs > 3];
        let count = |flags: &[bool]| flags.iter().map(|&flag| i32::from(flag)).sum::<i32>();
        (base_reduction(node.depth, seen) + 800 * (count(&more) - count(&less)) - history / 10) / PLY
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
