//! Retrograde analysis, which settles the positions in the order of their distance to the end.
//!
//! An entry holds the best result that is known for it. Round `n` judges some positions by their legal
//! moves, trusting only the entries of fewer than `n` plies. The entries of `n` plies are then final, and
//! each marks the positions that may lead to it for the next round. What is never settled is a draw.

use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use symchess_core::board::{Bitboard, Board, GenType, Geometry, PieceType, Tables};
use symchess_core::{Color, Move};

use crate::index::{Index, Squares};
use crate::material::{Key, key_of_board};
use crate::origins::Origins;
use crate::value::ILLEGAL;
use crate::{Error, Material, Tablebase, Value, Watch};

const CHUNK: usize = 64;
/// The chunks that a thread takes at once.
const BATCH: usize = 1024;
const NEVER: u16 = u16::MAX;

/// The state of 64 entries, with a bit for each.
#[derive(Default)]
struct Chunk {
    /// Neither final nor illegal.
    open: AtomicU64,
    /// Those that may now be lost, and those that may now be won.
    marked: [AtomicU64; 2],
    /// Those with a move that allows en passant. It leads to no entry that could mark them.
    watched: AtomicU64,
    /// The fewest plies in any open entry.
    soonest: AtomicU16,
}

/// What a position is judged for, which may let one move answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Question {
    IsLost,
    IsWon,
    Both,
}

struct Analysis<'a, G: Geometry> {
    t: &'a Tables<G>,
    index: &'a Index,
    key: Key,
    smaller: &'a Tablebase,
    origins: Vec<Origins<G::Bitboard>>,
    codes: Vec<AtomicU16>,
    chunks: Vec<Chunk>,
    /// The most plies in any result so far.
    longest: AtomicU16,
    /// Set if a smaller table has failed to answer.
    lacks_answer: AtomicBool,
}

fn bits(word: u64) -> impl Iterator<Item = usize> {
    word.squares().map(|bit| bit.index())
}

/// The code of every entry of `material`. `smaller` must have all that it leads to.
pub fn solve<G: Geometry>(
    t: &Tables<G>,
    material: &Material,
    index: &Index,
    smaller: &Tablebase,
    watch: Watch,
) -> Result<Vec<u16>, Error> {
    fn zeroed<T: Default>(len: usize) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        items.try_reserve_exact(len).map_err(|_| Error::Unsupported("there is not enough memory".into()))?;
        items.resize_with(len, T::default);
        Ok(items)
    }
    let analysis = Analysis {
        t,
        index,
        key: material.key(),
        smaller,
        origins: index.slots.iter().map(|&(color, piece_type)| Origins::new(t, color, piece_type)).collect(),
        codes: zeroed(index.len())?,
        chunks: zeroed(index.len().div_ceil(CHUNK))?,
        longest: AtomicU16::new(0),
        lacks_answer: AtomicBool::new(false),
    };
    analysis.run(watch)?;
    if analysis.lacks_answer.load(Relaxed) {
        return Err(Error::Damaged(format!("a table that {material} leads to gives no answer")));
    }
    Ok(analysis.codes.into_iter().map(AtomicU16::into_inner).collect())
}

impl<G: Geometry> Analysis<'_, G> {
    fn run(&self, watch: Watch) -> Result<(), Error> {
        // Each entry is visited at the start, and unless it is a draw, again when it is settled.
        let visits = AtomicU64::new(0);
        let each_chunk = |work: &(dyn Fn(usize, &Chunk, &mut Vec<Move>) -> u32 + Sync)| {
            self.chunks.par_chunks(BATCH).enumerate().try_for_each_init(Vec::new, |moves, (batch, chunks)| {
                let done =
                    (batch * BATCH..).zip(chunks).map(|(number, chunk)| work(number * CHUNK, chunk, moves));
                let visited = visits.fetch_add(done.map(u64::from).sum(), Relaxed);
                watch(visited as f32 / (2 * self.codes.len()) as f32).then_some(()).ok_or(Error::Stopped)
            })
        };
        each_chunk(&|first, chunk, moves| self.begin(first, chunk, moves))?;
        let mut round = 0;
        // A move that allows en passant looks two plies ahead.
        while round <= self.longest.load(Relaxed) + 2 {
            each_chunk(&|first, chunk, _| self.settle(first, chunk, round))?;
            round += 1;
            each_chunk(&|first, chunk, moves| {
                self.revisit(first, chunk, round, moves);
                0
            })?;
        }
        Ok(())
    }

    /// Finds the illegal entries, the finished games, and what the moves to other tables are worth.
    fn begin(&self, first: usize, chunk: &Chunk, moves: &mut Vec<Move>) -> u32 {
        let (mut open, mut watched) = (0, 0);
        chunk.soonest.store(NEVER, Relaxed);
        for entry in first..self.codes.len().min(first + CHUNK) {
            let (turn, squares) = self.index.position(entry);
            let Some(board) = self.index.board(self.t, turn, &squares) else {
                self.codes[entry].store(ILLEGAL, Relaxed);
                continue;
            };
            let mut judge = Judge { analysis: self, round: 0, met_en_passant: false };
            self.record(entry, chunk, judge.position(&board, Some((entry, &squares)), Question::Both, moves));
            open |= 1 << (entry - first);
            watched |= u64::from(judge.met_en_passant) << (entry - first);
        }
        chunk.open.store(open, Relaxed);
        chunk.watched.store(watched, Relaxed);
        2 * CHUNK as u32 - open.count_ones()
    }

    #[inline(always)]
    fn record(&self, entry: usize, chunk: &Chunk, value: Value) {
        if let Some(plies) = value.plies() {
            self.codes[entry].store(value.code(), Relaxed);
            chunk.soonest.store(chunk.soonest.load(Relaxed).min(plies), Relaxed);
            self.note_length(plies);
        }
    }

    #[inline(always)]
    fn note_length(&self, plies: u16) {
        if plies > self.longest.load(Relaxed) {
            self.longest.fetch_max(plies, Relaxed);
        }
    }

    #[inline(always)]
    fn value(&self, entry: usize) -> Value {
        Value::from_code(self.codes[entry].load(Relaxed))
    }

    /// Closes the entries of `round` plies, and returns how many there were.
    fn settle(&self, first: usize, chunk: &Chunk, round: u16) -> u32 {
        if chunk.soonest.load(Relaxed) > round {
            return 0;
        }
        let (open, mut closed, mut soonest) = (chunk.open.load(Relaxed), 0u64, NEVER);
        for bit in bits(open) {
            let value = self.value(first + bit);
            match value.plies() {
                Some(plies) if plies <= round => {
                    closed |= 1 << bit;
                    self.mark_predecessors(first + bit, value < Value::Draw);
                }
                plies => soonest = soonest.min(plies.unwrap_or(NEVER)),
            }
        }
        chunk.open.store(open & !closed, Relaxed);
        chunk.soonest.store(soonest, Relaxed);
        closed.count_ones()
    }

    #[inline(always)]
    fn mark_predecessors(&self, entry: usize, is_lost: bool) {
        let (turn, squares) = self.index.position(entry);
        let occupied = G::Bitboard::from_squares(squares[..self.origins.len()].iter().copied());
        let mark = |entry: usize| {
            let (chunk, bit) = (&self.chunks[entry / CHUNK], 1 << (entry % CHUNK));
            let marked = &chunk.marked[usize::from(is_lost)];
            if chunk.open.load(Relaxed) & !marked.load(Relaxed) & bit != 0 {
                marked.fetch_or(bit, Relaxed);
            }
        };
        for (slot, origins) in
            self.origins.iter().enumerate().filter(|piece| self.index.slots[piece.0].0 != turn)
        {
            for from in origins.of(self.t, squares[slot], occupied).squares() {
                if slot < 2 {
                    let mut before = squares;
                    before[slot] = from;
                    self.index.entries(!turn, &before).for_each(mark);
                } else {
                    mark(self.moved(entry, turn, slot, squares[slot].index(), from.index()));
                }
            }
        }
    }

    /// The entry with the other side to move, and a piece other than a king on another square.
    #[inline(always)]
    fn moved(&self, entry: usize, turn: Color, slot: usize, from: usize, to: usize) -> usize {
        let (half, stride) = (self.index.half(), self.index.strides[slot]);
        (if turn == Color::White { entry + half } else { entry - half }) + to * stride - from * stride
    }

    /// Judges the marked entries again.
    fn revisit(&self, first: usize, chunk: &Chunk, round: u16, moves: &mut Vec<Move>) {
        let [lost, won] = chunk.marked.each_ref().map(|marked| marked.load(Relaxed));
        let both = (lost & won) | chunk.watched.load(Relaxed);
        if lost | won != 0 {
            chunk.marked.iter().for_each(|marked| marked.store(0, Relaxed));
        }
        for bit in bits((lost | won | both) & chunk.open.load(Relaxed)) {
            let (entry, known) = (first + bit, self.value(first + bit));
            let question = match (both >> bit & 1, won >> bit & 1) {
                (1, _) => Question::Both,
                (_, 1) => Question::IsWon,
                _ if known > Value::Draw => continue,
                _ => Question::IsLost,
            };
            let (turn, squares) = self.index.position(entry);
            if let Some(board) = self.index.board(self.t, turn, &squares) {
                let mut judge = Judge { analysis: self, round, met_en_passant: false };
                self.record(entry, chunk, judge.position(&board, Some((entry, &squares)), question, moves));
            }
        }
    }
}

/// Looks one move ahead. To it, whatever is not known in this round is a draw.
struct Judge<'a, G: Geometry> {
    analysis: &'a Analysis<'a, G>,
    round: u16,
    met_en_passant: bool,
}

impl<G: Geometry> Judge<'_, G> {
    /// `place` is the board's entry and squares, if it has any.
    fn position(
        &mut self,
        board: &Board<G>,
        place: Option<(usize, &Squares)>,
        question: Question,
        moves: &mut Vec<Move>,
    ) -> Value {
        let Analysis { t, index, .. } = *self.analysis;
        let converts = t.rules.shift.is_some_and(|shift| shift.bound.is_some());
        moves.clear();
        board.generate(t, GenType::All, G::Bitboard::FULL, moves);
        if moves.is_empty() {
            return Value::without_moves(t, board);
        }
        let mut best = Value::Loss(0);
        for &mv in moves.iter() {
            let keeps_material = mv.is_plain()
                && board.type_at(mv.to()) == PieceType::NONE
                && !(converts && t.rules.can_shift(board.type_at(mv.from())));
            let reply = match place.filter(|_| keeps_material) {
                Some(_) if self.round == 0 => Value::Draw,
                Some((entry, squares)) => {
                    let (turn, slot) =
                        (board.turn(), squares.iter().position(|&at| at == mv.from()).unwrap_or(0));
                    self.trusted(self.analysis.value(if slot < 2 {
                        let mut after = *squares;
                        after[slot] = mv.to();
                        index.entry(!turn, &after)
                    } else {
                        self.analysis.moved(entry, turn, slot, mv.from().index(), mv.to().index())
                    }))
                }
                None => self.after(board, mv),
            };
            best = best.max(reply.before());
            match question {
                Question::IsLost if best >= Value::Draw => return Value::Draw,
                Question::IsWon if best >= Value::Win(self.round) => break,
                _ => {}
            }
        }
        best
    }

    #[inline(always)]
    fn trusted(&self, value: Value) -> Value {
        if value.plies().is_some_and(|plies| plies < self.round) { value } else { Value::Draw }
    }

    #[inline(never)]
    fn after(&mut self, board: &Board<G>, mv: Move) -> Value {
        let (Analysis { t, index, key, smaller, .. }, mut child) = (self.analysis, *board);
        child.play(t, mv);
        if key_of_board(&child) != *key {
            return smaller.value(t, &child).unwrap_or_else(|| {
                self.analysis.lacks_answer.store(true, Relaxed);
                Value::Draw
            });
        }
        if !child.has_en_passant() {
            return self.trusted(self.analysis.value(index.entry_of(&child, None)));
        }
        self.met_en_passant = true;
        let value = self.position(&child, None, Question::Both, &mut Vec::new());
        self.analysis.note_length(value.plies().unwrap_or(0));
        self.trusted(value)
    }
}
