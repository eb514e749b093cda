//! The staged move picker: a position's moves, likeliest first, generated only when they are needed.

use std::ops::Range;

use symchess_core::Move;
use symchess_core::board::{Bitboard, Board, Geometry, MoveKind, Tables};

use crate::history::PieceTo;
use crate::ordering::{MoveScorer, MoveStack};
use crate::wall_tries::WallTries;

/// Whether a move takes an enemy piece or promotes. `Move::NONE` does neither, whatever stands on a1.
#[inline(always)]
pub fn is_noisy<G: Geometry>(board: &Board<G>, mv: Move) -> bool {
    (board.side(!board.turn()).has(mv.to()) & (mv != Move::NONE))
        | mv.promotion().is_some()
        | mv.is(MoveKind::EnPassant)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    WinningNoisy,
    Killer,
    GenerateQuiet,
    Quiet,
    LosingNoisy,
}

pub struct MovePicker<B> {
    stage: Stage,
    tt_move: Move,
    killer: Move,
    earlier: [PieceTo; 2],
    /// The places on the stack of this stage's untried moves.
    waiting: Range<usize>,
    /// Those of the captures that lose material, best first.
    losing: Range<usize>,
    /// What the enemy attacks, from the first quiet move on.
    pub threats: B,
    /// Once set, no more quiet moves come.
    pub skip_quiet: bool,
    /// Once set, no capture that loses material comes.
    pub skip_losing: bool,
    /// Whether the move prior helps to order the quiet moves.
    pub uses_prior: bool,
    /// Where a move comes with one wall at a time.
    pub walls: WallTries<B>,
}

impl<B: Bitboard> MovePicker<B> {
    #[inline(always)]
    pub fn new(tt_move: Move, killer: Move, earlier: [PieceTo; 2]) -> Self {
        MovePicker {
            stage: Stage::TtMove,
            tt_move,
            killer,
            earlier,
            waiting: 0..0,
            losing: 0..0,
            threats: B::EMPTY,
            skip_quiet: false,
            skip_losing: false,
            uses_prior: true,
            walls: WallTries::new(),
        }
    }

    /// Whether the winning captures are all past.
    #[inline(always)]
    pub fn is_late(&self) -> bool {
        matches!(self.stage, Stage::GenerateQuiet | Stage::Quiet | Stage::LosingNoisy)
    }

    #[inline(always)]
    pub fn next<G: Geometry<Bitboard = B>>(
        &mut self,
        board: &Board<G>,
        scorer: &MoveScorer<G>,
        stack: &mut MoveStack,
    ) -> Option<Move> {
        let (blocks_replies, order) = (scorer.see.style::<G>().blocks_replies, &scorer.see.tie_break);
        if blocks_replies && let Some(mv) = self.walls.retry(board.turn(), order) {
            return Some(mv);
        }
        let mv = self.next_listed(board, scorer, stack)?;
        if !blocks_replies {
            return Some(mv);
        }
        // The lists have each move without its wall, and must not give these two again.
        for given in [&mut self.tt_move, &mut self.killer] {
            *given = if *given == mv { mv.base() } else { *given };
        }
        Some(self.walls.begin(scorer.tables, board, order, mv))
    }

    #[inline(always)]
    fn next_listed<G: Geometry<Bitboard = B>>(
        &mut self,
        board: &Board<G>,
        scorer: &MoveScorer<G>,
        stack: &mut MoveStack,
    ) -> Option<Move> {
        loop {
            let mv = match self.stage {
                Stage::Killer | Stage::GenerateQuiet | Stage::Quiet if self.skip_quiet => {
                    self.stage = Stage::LosingNoisy;
                    continue;
                }
                Stage::TtMove | Stage::Killer => match self.tt_move_or_killer(board, scorer.tables) {
                    Some(mv) => return Some(mv),
                    None => continue,
                },
                Stage::GenerateNoisy => {
                    let first = stack.len();
                    scorer.push_noisy(board, stack);
                    (self.waiting, self.losing, self.stage) =
                        (first..stack.len(), first..first, Stage::WinningNoisy);
                    continue;
                }
                Stage::WinningNoisy => {
                    let Some(mv) = stack.take_best(&mut self.waiting) else {
                        self.stage = Stage::Killer;
                        continue;
                    };
                    // Giving a knight for a bishop is no loss worth the name.
                    if !scorer.see.ge(scorer.tables, board, mv, -50) {
                        stack.put_back(&mut self.losing, mv);
                        continue;
                    }
                    mv
                }
                Stage::GenerateQuiet => {
                    let first = stack.len();
                    match scorer.prior.filter(|_| self.uses_prior && !board.in_check()) {
                        Some(prior) => scorer.push_by_prior(prior, board, self.threats, self.earlier, stack),
                        None => scorer.push_quiet(board, self.threats, self.earlier, stack),
                    }
                    (self.waiting, self.stage) = (first..stack.len(), Stage::Quiet);
                    continue;
                }
                Stage::Quiet => match stack.take_best(&mut self.waiting) {
                    Some(mv) if mv == self.killer => continue,
                    Some(mv) => mv,
                    None => {
                        self.stage = Stage::LosingNoisy;
                        continue;
                    }
                },
                Stage::LosingNoisy if self.skip_losing => return None,
                Stage::LosingNoisy => stack.take_first(&mut self.losing)?,
            };
            if mv != self.tt_move {
                return Some(mv);
            }
        }
    }

    /// The table move or the killer, which may spare generating any others.
    #[inline(always)]
    fn tt_move_or_killer<G: Geometry<Bitboard = B>>(
        &mut self,
        board: &Board<G>,
        t: &Tables<G>,
    ) -> Option<Move> {
        let is_killer = self.stage == Stage::Killer;
        let mv = if is_killer { self.killer } else { self.tt_move };
        self.stage = if is_killer { Stage::GenerateQuiet } else { Stage::GenerateNoisy };
        let quiet = !is_noisy(board, mv);
        let fits = mv != Move::NONE
            && (!is_killer
                || (quiet
                    && mv != self.tt_move
                    && !(G::GENERAL && t.walling().is_chosen() && mv.base() == self.tt_move)))
            && board.is_legal(t, mv);
        // A side nearly always attacks something, so an empty set is taken as not worked out.
        if (is_killer || (fits && quiet)) && !self.threats.any() {
            self.threats = board.attacked_by(t, !board.turn());
        }
        fits.then_some(mv)
    }
}

/// The first moves that failed to beat the best one, to be marked down.
pub struct TriedMoves {
    moves: [Move; 32],
    len: usize,
}

impl TriedMoves {
    pub const NONE: TriedMoves = TriedMoves { moves: [Move::NONE; 32], len: 0 };

    #[inline(always)]
    pub fn as_slice(&self) -> &[Move] {
        &self.moves[..self.len]
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        if let Some(slot) = self.moves.get_mut(self.len) {
            (*slot, self.len) = (mv, self.len + 1);
        }
    }
}
