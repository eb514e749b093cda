//! Quiescence search: playing out the captures, so that only calm positions are evaluated.

use symchess_core::Move;
use symchess_core::board::{Bitboard, Board, Cpu, Geometry};

use super::{NO_EVAL, Worker};
use crate::picker::{MovePicker, is_noisy};
use crate::score::{INFINITE, MAX_PLY, WON};
use crate::tt::{Bound, Entry};

/// With no more pieces than this, one capture can change what kind of ending it is.
const FEW_PIECES: u32 = 12;

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    #[inline(always)]
    pub(super) fn quiesce(&mut self, board: &Board<G>, alpha: i32, beta: i32, ply: usize) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || {
                let height = self.data.stack.len();
                let score = self.quiesce_node(board, alpha, beta, ply);
                self.data.stack.truncate(height);
                score
            },
        )
    }

    /// Lazy evaluation: the most that the evaluation is likely to be, if the last move won material.
    #[inline(always)]
    fn best_after_loss(&self, board: &Board<G>, ply: usize) -> Option<i32> {
        let (last, p) = (self.before(ply, 1), &self.parameters);
        (last.gain > 0
            && !self.style().forces_captures
            && self.captures_pay()
            && last.eval != NO_EVAL
            && !board.in_check()
            && board.occupied().count() > FEW_PIECES)
            .then(|| p.lazy_eval_margin - last.eval - last.gain * p.lazy_eval_loss_share / 128)
    }

    /// Whether a capture that comes late in the order can be left out.
    #[inline(always)]
    fn is_side_issue(&self, board: &Board<G>, mv: Move, ply: usize) -> bool {
        let recaptures = self.data.history.target(self.before(ply, 1).piece_to) == Some(mv.to());
        self.captures_pay() && !recaptures && mv.promotion().is_none() && !self.is_urgent(board, mv)
    }

    #[inline(always)]
    fn quiesce_node(&mut self, board: &Board<G>, mut alpha: i32, beta: i32, ply: usize) -> i32 {
        self.data.pv[ply].clear();
        self.deepest_ply = self.deepest_ply.max(ply);
        if let Some(score) = self.terminal_score(board, ply) {
            return score;
        }
        if ply >= MAX_PLY {
            return self.raw_eval(board, ply);
        }
        if let Some(score) = self.win_at_once(board, ply) {
            return score;
        }
        // A forced capture is like a check: there is no standing pat.
        let is_forced = self.is_forced(board);
        let in_check = board.in_check() || is_forced;
        // Where only a recapture can help, neither the table nor the evaluation is worth its time.
        let hopeless = self.best_after_loss(board, ply).filter(|&at_best| at_best <= alpha);
        let known = if hopeless.is_some() { None } else { self.probe(board, ply) };
        if let Some(entry) = known.filter(|entry| beta - alpha == 1 && entry.bound_holds(beta)) {
            self.note_best(ply, entry.mv);
            return entry.score;
        }
        let (score, was_pv) = (hopeless.unwrap_or(-INFINITE), known.is_some_and(|entry| entry.was_pv));
        let mut result =
            Entry { mv: Move::NONE, score, eval: NO_EVAL, depth: 0, bound: Bound::Upper, was_pv };
        self.frame(ply).eval = NO_EVAL;
        if !in_check && hopeless.is_none() {
            result.eval = self.known_or_raw_eval(board, known, ply);
            let eval = self.corrected(board, result.eval, ply);
            self.frame(ply).eval = eval;
            result.score = known
                .filter(|e| e.bound_holds(eval) && e.score.abs() < WON)
                .map_or(eval, |entry| entry.score);
            if result.score >= beta || self.style().only_captures {
                if known.is_none() {
                    self.store(board, ply, Entry { bound: Bound::None, ..result });
                }
                return result.score;
            }
            alpha = alpha.max(result.score);
        }

        let stand_pat = result.score;
        let tt_move = known.map(|entry| entry.mv).filter(|&mv| in_check || is_noisy(board, mv));
        let mut picker = MovePicker::new(tt_move.unwrap_or(Move::NONE), Move::NONE, self.earlier(ply));
        let mut tried = 0;
        loop {
            // In check, every move is tried until one is not lost.
            (picker.skip_quiet, picker.skip_losing) =
                (result.score > -WON, result.score > -WON && !is_forced);
            if is_forced && tried >= self.forced_width(ply) && result.score > -WON {
                break;
            }
            tried += 1;
            let Some(mv) = self.next_move(&mut picker, board) else { break };
            if !in_check && self.declines_promotion(board, mv) {
                continue;
            }
            // Delta pruning.
            let at_best =
                stand_pat + self.parameters.delta_margin + self.shared.see.gain(self.tables, board, mv);
            if !in_check && at_best <= alpha && self.captures_pay() && !self.is_urgent(board, mv) {
                result.score = result.score.max(at_best);
                continue;
            }
            if !in_check
                && tried > self.parameters.quiescence_moves as usize
                && self.is_side_issue(board, mv, ply)
            {
                continue;
            }
            if !self.count_node() {
                return 0;
            }
            let mut child = *board;
            self.make_move(&mut child, mv, 0, ply);
            let score = -self.quiesce(&child, -beta, -alpha, ply + 1);
            self.unmake_move();
            if self.stopped {
                return 0;
            }
            result.score = result.score.max(score);
            if score > alpha {
                (result.mv, alpha) = (mv, score);
                if score >= beta {
                    result.bound = Bound::Lower;
                    break;
                }
            }
            self.ask_for_wall(&mut picker, score, 0, ply);
        }
        if result.score == -INFINITE {
            return self.score_without_moves(board, ply);
        }
        self.note_best(ply, result.mv);
        if hopeless.is_none() {
            self.store(board, ply, result);
        }
        result.score
    }
}
