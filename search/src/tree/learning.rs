//! What a searched position teaches the tables.

use symchess_core::Move;
use symchess_core::board::{Cpu, Geometry};

use super::node::Node;
use super::{NO_EVAL, Worker};
use crate::history::route;
use crate::picker::is_noisy;
use crate::score::WON;
use crate::table::{Bound, Entry};

/// The first moves that failed to beat the best one, to be marked down.
pub struct Failures {
    moves: [Move; 32],
    len: usize,
}

impl Failures {
    pub const NONE: Failures = Failures { moves: [Move::NONE; 32], len: 0 };

    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        if let Some(slot) = self.moves.get_mut(self.len) {
            (*slot, self.len) = (mv, self.len + 1);
        }
    }
}

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (280 * depth - 120).min(2200)
}

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    /// A quiet move that raised its side's evaluation is worth trying early, and the other way round.
    #[inline(always)]
    pub(super) fn learn_from_eval(&mut self, eval: i32, ply: usize) {
        let last = *self.before(ply, 1);
        if last.route != 0 && last.eval != NO_EVAL && eval != NO_EVAL {
            self.memory.history.reward_route(last.route, (8 * (30 - last.eval - eval)).clamp(-700, 700));
        }
    }

    #[inline(always)]
    pub(super) fn learn_from_cutoff(
        &mut self,
        node: &Node<G>,
        mv: Move,
        failures: &Failures,
        threats: G::Bits,
    ) {
        let (board, earlier) = (node.board, self.earlier(node.ply));
        let (bonus, quiet) = (bonus(node.depth), !is_noisy(board, mv));
        let frame = self.frame(node.ply);
        frame.cutoffs += 1;
        frame.killer = if quiet { mv } else { frame.killer };
        let history = &mut self.memory.history;
        for (mv, bonus) in
            failures.moves[..failures.len].iter().map(|&failed| (failed, -bonus)).chain([(mv, bonus)])
        {
            if is_noisy(board, mv) {
                history.reward_capture(board, mv, bonus);
            } else if quiet {
                history.reward_quiet(
                    route(board.turn(), mv, threats),
                    history.arrival(board, mv),
                    earlier,
                    bonus,
                );
            }
        }
    }

    #[inline(always)]
    pub(super) fn remember(&mut self, node: &Node<G>, score: i32, mv: Move) {
        let Node { board, depth, ply, eval, was_pv, .. } = *node;
        let bound = match mv {
            Move::NONE => Bound::Upper,
            _ if score >= node.window.beta => Bound::Lower,
            _ => Bound::Exact,
        };
        let entry = Entry { mv, score, eval: node.raw_eval, depth, bound, was_pv };
        self.shared.table.store(board.hash(), ply, entry);
        let last = *self.before(ply, 1);
        // The last move was expected to be refuted, and was not.
        if bound == Bound::Upper && node.window.expect_cut && last.route != 0 {
            let earlier = self.earlier(ply - 1);
            self.memory.history.reward_quiet(last.route, last.arrival, earlier, bonus(depth) / 2);
        }
        if !board.in_check()
            && (mv == Move::NONE || !is_noisy(board, mv))
            && entry.settles(eval)
            && score.abs() < WON
        {
            self.memory.correction.learn(board, last.arrival, score - eval, depth);
        }
    }
}
