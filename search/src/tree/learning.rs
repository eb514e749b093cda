//! What a searched position teaches the tables.

use symchess_core::Move;
use symchess_core::board::{Cpu, Geometry};

use super::node::Node;
use super::{NO_EVAL, Worker};
use crate::history::{from_to, wall_at};
use crate::picker::is_noisy;
use crate::score::WON;
use crate::tt::{Bound, Entry};

/// A history that has learnt from fewer nodes has too little to forget.
const NODES_BETWEEN_FADES: u64 = 4000;

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    /// After a search.
    pub(super) fn fade_history(&mut self) {
        self.data.unfaded_nodes += self.nodes;
        if self.data.unfaded_nodes >= NODES_BETWEEN_FADES {
            self.data.unfaded_nodes = 0;
            self.data.history.fade();
        }
    }

    #[inline(always)]
    fn history_bonus(&self, depth: i32) -> i32 {
        let p = &self.parameters;
        (p.history_bonus_slope * depth - p.history_bonus_offset).min(p.history_bonus_max)
    }

    /// A quiet move that raised its side's evaluation is worth trying early, and the other way round.
    #[inline(always)]
    pub(super) fn learn_from_eval(&mut self, eval: i32, ply: usize) {
        let last = *self.before(ply, 1);
        if last.from_to != 0 && last.eval != NO_EVAL && eval != NO_EVAL {
            let p = &self.parameters;
            let bonus = p.eval_history_scale * (p.eval_history_offset - last.eval - eval);
            self.data
                .history
                .reward_butterfly(last.from_to, bonus.min(p.eval_history_max).max(-p.eval_history_max));
        }
    }

    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: &Node<G>,
        mv: Move,
        tried: &[Move],
        threats: G::Bitboard,
    ) {
        let (board, earlier) = (node.board, self.earlier(node.ply));
        let (bonus, quiet) = (self.history_bonus(node.depth), !is_noisy(board, mv));
        let frame = self.frame(node.ply);
        frame.cutoffs += 1;
        frame.killer = if quiet { mv } else { frame.killer };
        let history = &mut self.data.history;
        for (mv, bonus) in tried.iter().map(|&failed| (failed, -bonus)).chain([(mv, bonus)]) {
            if is_noisy(board, mv) {
                history.reward_capture(board, mv, bonus);
            } else if quiet {
                history.reward_quiet(
                    from_to(board.turn(), mv, threats),
                    history.piece_to(board, mv),
                    earlier,
                    bonus,
                );
                if G::GENERAL
                    && let Some(wall) = mv.wall()
                {
                    history.reward_butterfly(wall_at(board.turn(), wall), bonus);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn store_result(&mut self, node: &Node<G>, score: i32, mv: Move) {
        let Node { board, depth, ply, eval, was_pv, .. } = *node;
        let bound = match mv {
            Move::NONE => Bound::Upper,
            _ if score >= node.window.beta => Bound::Lower,
            _ => Bound::Exact,
        };
        let entry = Entry { mv, score, eval: node.raw_eval, depth, bound, was_pv };
        self.store(board, ply, entry);
        self.note_best(ply, mv);
        let last = *self.before(ply, 1);
        // The last move was expected to be refuted, and was not.
        if bound == Bound::Upper && node.window.expect_cut && last.from_to != 0 {
            let (earlier, share) = (self.earlier(ply - 1), self.parameters.history_surprise_share);
            let bonus = self.history_bonus(depth) * share / 16;
            self.data.history.reward_quiet(last.from_to, last.piece_to, earlier, bonus);
        }
        if !board.in_check()
            && (mv == Move::NONE || !is_noisy(board, mv))
            && entry.bound_holds(eval)
            && score.abs() < WON
        {
            self.data.correction.learn(board, last.piece_to, score - eval, depth);
        }
    }
}
