//! Handing out a position's moves, likeliest first, and generating them only when they are needed.

use symchess_core::Move;
use symchess_core::board::{Bits, Board, Geometry, Kind, Tables, Tag, Wanted};

use crate::exchange::Exchange;
use crate::history::{Arrival, History};

/// A key is a score above the move's place in its list, so that one vector maximum finds the best.
/// No square is reached by more than 64 moves, and there are at most 120 squares.
const PLACE_BITS: u32 = 13;
const TAKEN: i32 = i32::MIN;
const KILLER_BONUS: i32 = 24_000;
const LOSING_PENALTY: i32 = 65_536;

/// The moves of every ply on the current path, end to end.
#[derive(Default)]
pub struct MoveStack {
    moves: Vec<Move>,
    keys: Vec<i32>,
}

impl MoveStack {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.moves.len()
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.moves.truncate(len);
        self.keys.truncate(len);
    }

    /// The place and score of the best move still in `first..end`.
    #[inline(always)]
    fn take_best(&mut self, first: usize, end: usize) -> Option<(usize, i32)> {
        let best = self.keys[first..end].iter().fold(TAKEN, |best, &key| best.max(key));
        if best == TAKEN {
            return None;
        }
        let place = first + (best & ((1 << PLACE_BITS) - 1)) as usize;
        self.keys[place] = TAKEN;
        Some((place, best >> PLACE_BITS))
    }
}

#[inline(always)]
fn key(score: i32, place: usize) -> i32 {
    score << PLACE_BITS | place as i32
}

/// Whether a move takes an enemy man or promotes.
#[inline(always)]
pub fn is_noisy<G: Geometry>(board: &Board<G>, mv: Move) -> bool {
    board.side(!board.turn()).has(mv.to()) | mv.promotion().is_some() | mv.has(Tag::EN_PASSANT)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Remembered,
    GenerateNoisy,
    WinningNoisy,
    GenerateQuiet,
    Quiet,
    LosingNoisy,
}

/// What the picker orders moves by.
pub struct Advice<'a, G: Geometry> {
    pub tables: &'a Tables<G>,
    pub history: &'a History,
    pub exchange: &'a Exchange,
}

pub struct Picker {
    stage: Stage,
    remembered: Move,
    killer: Move,
    earlier: [Arrival; 2],
    first_noisy: usize,
    first_quiet: usize,
    /// Once set, no more quiet moves come.
    pub skip_quiet: bool,
    /// Once set, no capture that loses material comes.
    pub skip_losing: bool,
}

impl Picker {
    #[inline(always)]
    pub fn new(remembered: Move, killer: Move, earlier: [Arrival; 2]) -> Picker {
        let stage = Stage::Remembered;
        Picker {
            stage,
            remembered,
            killer,
            earlier,
            first_noisy: 0,
            first_quiet: 0,
            skip_quiet: false,
            skip_losing: false,
        }
    }

    /// Whether the winning captures are all past.
    #[inline(always)]
    pub fn is_late(&self) -> bool {
        matches!(self.stage, Stage::Quiet | Stage::LosingNoisy)
    }

    #[inline(always)]
    pub fn next<G: Geometry>(
        &mut self,
        board: &Board<G>,
        advice: &Advice<G>,
        stack: &mut MoveStack,
    ) -> Option<Move> {
        loop {
            let mv = match self.stage {
                Stage::Remembered => {
                    self.stage = Stage::GenerateNoisy;
                    if self.remembered != Move::NONE && board.is_legal(advice.tables, self.remembered) {
                        return Some(self.remembered);
                    }
                    continue;
                }
                Stage::GenerateQuiet if self.skip_quiet => {
                    self.stage = Stage::LosingNoisy;
                    continue;
                }
                Stage::GenerateNoisy | Stage::GenerateQuiet => {
                    self.generate(board, advice, stack);
                    continue;
                }
                Stage::WinningNoisy => {
                    let Some((place, score)) = stack.take_best(self.first_noisy, self.first_quiet) else {
                        self.stage = Stage::GenerateQuiet;
                        continue;
                    };
                    let mv = stack.moves[place];
                    if score < -LOSING_PENALTY / 2 {
                        stack.keys[place] = key(score, place - self.first_noisy);
                        self.stage = Stage::GenerateQuiet;
                        continue;
                    }
                    // Giving a knight for a bishop is no loss worth the name.
                    if !advice.exchange.at_least(advice.tables, board, mv, -50) {
                        stack.keys[place] = key(score - LOSING_PENALTY, place - self.first_noisy);
                        continue;
                    }
                    mv
                }
                Stage::Quiet => {
                    let best =
                        if self.skip_quiet { None } else { stack.take_best(self.first_quiet, stack.len()) };
                    let Some((place, _)) = best else {
                        self.stage = Stage::LosingNoisy;
                        continue;
                    };
                    stack.moves[place]
                }
                Stage::LosingNoisy if self.skip_losing => return None,
                Stage::LosingNoisy => {
                    let (place, _) = stack.take_best(self.first_noisy, self.first_quiet)?;
                    stack.moves[place]
                }
            };
            if mv != self.remembered {
                return Some(mv);
            }
        }
    }

    #[inline(always)]
    fn generate<G: Geometry>(&mut self, board: &Board<G>, advice: &Advice<G>, stack: &mut MoveStack) {
        let (first, noisy) = (stack.len(), self.stage == Stage::GenerateNoisy);
        let Advice { tables, history, exchange } = *advice;
        board.generate(
            tables,
            if noisy { Wanted::Noisy } else { Wanted::Quiet },
            G::Bits::FULL,
            &mut stack.moves,
        );
        stack.keys.resize(stack.moves.len(), TAKEN);
        let entries = stack.keys[first..].iter_mut().zip(&stack.moves[first..]).enumerate();
        if noisy {
            for (place, (slot, &mv)) in entries {
                let score = 8 * exchange.gain(board, mv) - exchange.value(board.kind_at(mv.from())) / 8
                    + history.capture_score(board, mv) / 8;
                *slot = key(score.clamp(-30_000, 30_000), place);
            }
            (self.first_noisy, self.first_quiet, self.stage) = (first, stack.len(), Stage::WinningNoisy);
            return;
        }
        let guarded = tables.pawn_attack_set(!board.turn(), board.men(!board.turn(), Kind::PAWN));
        for (place, (slot, &mv)) in entries {
            let escapes = i32::from(guarded.has(mv.from())) - i32::from(guarded.has(mv.to()));
            let score = history.quiet_score(board, mv, self.earlier)
                + KILLER_BONUS * i32::from(mv == self.killer)
                + 12_000 * escapes * i32::from(board.kind_at(mv.from()) != Kind::PAWN);
            *slot = key(score, place);
        }
        self.stage = Stage::Quiet;
    }
}
