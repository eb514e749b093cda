//! One thread's search of the game tree.

mod fairy;
mod general;
mod learning;
mod node;
mod pruning;
mod quiescence;
mod root;

use std::collections::TryReserveError;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use symchess_core::board::{Bitboard, Board, Cpu, Ending, Geometry, Past, PieceType, Tables, Visit};
use symchess_core::{Color, Game, Move, with_board};

use crate::correction::CorrectionHistory;
use crate::history::{FromTo, History, PieceTo};
use crate::host::Stopwatch;
use crate::memory::filled;
use crate::ordering::{MoveScorer, MoveStack};
use crate::parameters::Parameters;
use crate::path::Path;
use crate::picker::MovePicker;
use crate::prior::Prior;
use crate::score::{LARGEST_EVAL, MATE, MAX_PLY, NO_EVAL};
use crate::scratch::Scratch;
use crate::see::See;
use crate::tables::{EndgameTables, node_score};
use crate::tt::{Entry, TranspositionTable};
use crate::{Limits, Signals, Weights};

const NODES_BETWEEN_CHECKS: u64 = 1024;
/// A probe that has to unpack a block of a table costs as much as a hundred other nodes.
const NODES_BETWEEN_CHECKS_WITH_TABLES: u64 = 32;
/// Frames before the root's, so that looking back needs no test.
const PADDING: usize = 4;

/// What every thread of one search sees.
pub struct Shared<'a> {
    pub game: &'a Game,
    pub limits: &'a Limits,
    pub signals: &'a Signals,
    pub weights: &'a Weights,
    /// With the most pieces that they hold, which every node asks for.
    pub endgame: Option<(&'a dyn EndgameTables, usize)>,
    pub see: &'a See,
    pub prior: Option<&'a Prior>,
    pub tt: &'a TranspositionTable,
    pub parameters: Parameters,
    pub started: Stopwatch<'a>,
    pub threads: u64,
    pub helper_nodes: AtomicU64,
    /// Set when the main thread is done.
    pub finished: AtomicBool,
}

/// What one thread keeps from move to move.
pub struct ThreadData {
    history: History,
    /// The nodes that were searched since the history last faded.
    unfaded_nodes: u64,
    correction: CorrectionHistory,
    scratch: Scratch,
    stack: MoveStack,
    /// The principal variation from each ply.
    pv: Vec<Vec<Move>>,
}

impl ThreadData {
    pub fn new(weights: &Weights) -> Result<ThreadData, TryReserveError> {
        Ok(ThreadData {
            history: History::new(weights.variant().rules())?,
            unfaded_nodes: 0,
            correction: CorrectionHistory::new()?,
            scratch: Scratch::new(weights)?,
            stack: MoveStack::default(),
            pv: filled(Vec::new(), MAX_PLY + 2)?,
        })
    }

    pub fn clear(&mut self) {
        self.history.clear();
        self.unfaded_nodes = 0;
        self.correction.clear();
    }
}

/// One ply of the current path.
#[derive(Clone, Copy)]
struct Frame {
    eval: i32,
    /// The move being searched from this ply.
    piece_to: PieceTo,
    /// The same move, if it is quiet.
    from_to: FromTo,
    /// The material that it wins at once.
    gain: i32,
    /// The plies by which its search is shortened.
    reduction: i32,
    killer: Move,
    /// The move to leave out, while testing whether it is the only good one.
    excluded: Move,
    /// How often this ply has failed high since its grandparent began.
    cutoffs: u32,
}

pub struct Worker<'a, G: Geometry, C> {
    cpu: C,
    tables: &'a Tables<G>,
    shared: &'a Shared<'a>,
    data: &'a mut ThreadData,
    /// A copy, to spare a load.
    parameters: Parameters,
    is_main: bool,
    frames: [Frame; PADDING + MAX_PLY + 3],
    path: Path,
    /// The game's positions and then the path's, up to the current node's parent.
    visits: Vec<Visit>,
    /// No repetition reaches back past a null move, which this is the place of in `visits`.
    last_null: usize,
    root_depth: i32,
    /// For the general tier: the best move found at each ply, and the ply at which quiescence began.
    best_moves: [Move; MAX_PLY + 2],
    horizon: usize,
    deepest_ply: usize,
    nodes: u64,
    reported_nodes: u64,
    next_check: u64,
    node_budget: u64,
    hard_time: Option<Duration>,
    stopped: bool,
}

#[inline(always)]
fn score_of(ending: Ending, turn: Color, ply: usize) -> i32 {
    ending.winner.map_or(0, |winner| if winner == turn { MATE - ply as i32 } else { ply as i32 - MATE })
}

impl<'a, G: Geometry, C: Cpu> Worker<'a, G, C> {
    pub fn new(
        cpu: C,
        tables: &'a Tables<G>,
        shared: &'a Shared<'a>,
        data: &'a mut ThreadData,
        is_main: bool,
    ) -> Self {
        let frame = Frame {
            eval: NO_EVAL,
            piece_to: 0,
            from_to: 0,
            gain: 0,
            reduction: 0,
            killer: Move::NONE,
            excluded: Move::NONE,
            cutoffs: 0,
        };
        let (position, earlier) = (shared.game.position(), shared.game.visits());
        let reversible = with_board!(position, |board, t| board.reversible_plies(t)).min(earlier.len());
        let share = |nodes: u64| nodes / shared.threads + if is_main { nodes % shared.threads } else { 0 };
        Worker {
            cpu,
            tables,
            shared,
            data,
            parameters: shared.parameters,
            is_main,
            frames: [frame; _],
            path: Path::new(),
            visits: earlier[earlier.len() - reversible..].to_vec(),
            last_null: 0,
            root_depth: 0,
            best_moves: [Move::NONE; _],
            horizon: 0,
            deepest_ply: 0,
            nodes: 0,
            reported_nodes: 0,
            next_check: 0,
            node_budget: shared.limits.nodes.map_or(u64::MAX, share),
            hard_time: shared.limits.hard_time(),
            stopped: false,
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    fn frame(&mut self, ply: usize) -> &mut Frame {
        &mut self.frames[PADDING + ply]
    }

    /// The frame `plies` before that of `ply`.
    #[inline(always)]
    fn before(&self, ply: usize, plies: usize) -> &Frame {
        &self.frames[PADDING + ply - plies]
    }

    /// The rows of the continuation history for the moves of the last two plies, latest first.
    #[inline(always)]
    fn earlier(&self, ply: usize) -> [PieceTo; 2] {
        [
            self.data.history.continuation_row::<G>(self.before(ply, 1).piece_to),
            self.data.history.continuation_row::<G>(self.before(ply, 2).piece_to),
        ]
    }

    /// Counts a node, unless the search must stop first.
    #[inline(always)]
    fn count_node(&mut self) -> bool {
        if self.nodes >= self.next_check {
            self.check_limits();
        }
        self.nodes += u64::from(!self.stopped);
        !self.stopped
    }

    #[cold]
    fn check_limits(&mut self) {
        let Shared { signals, finished, started, .. } = self.shared;
        self.report_nodes();
        // Even a search with no time at all looks at each move once.
        let may_break_off = self.nodes > 0;
        let out_of_time =
            || self.hard_time.is_some_and(|time| started.elapsed() >= time) && !signals.is_pondering();
        self.stopped |= self.nodes >= self.node_budget
            || finished.load(Relaxed)
            || (may_break_off && (signals.is_stopped() || out_of_time()));
        let interval = if self.shared.endgame.is_some() {
            NODES_BETWEEN_CHECKS_WITH_TABLES
        } else {
            NODES_BETWEEN_CHECKS
        };
        self.next_check = if self.stopped { 0 } else { self.node_budget.min(self.nodes + interval) };
    }

    fn report_nodes(&mut self) {
        if !self.is_main {
            self.shared.helper_nodes.fetch_add(self.nodes - self.reported_nodes, Relaxed);
            self.reported_nodes = self.nodes;
        }
    }

    /// Makes `mv` on `child`, which is a copy of the board at `ply`. `unmake_move` must follow.
    #[inline(always)]
    fn make_move(&mut self, child: &mut Board<G>, mv: Move, from_to: FromTo, ply: usize) {
        let (piece_to, gain) =
            (self.data.history.piece_to(child, mv), self.shared.see.gain(self.tables, child, mv));
        let frame = self.frame(ply);
        (frame.piece_to, frame.from_to, frame.gain) = (piece_to, from_to, gain);
        self.note_best(ply + 1, Move::NONE);
        self.visits.push(child.visit());
        self.path.play(self.tables, child, mv, ply);
    }

    #[inline(always)]
    fn unmake_move(&mut self) {
        self.visits.pop();
    }

    #[inline(always)]
    fn next_move(&mut self, picker: &mut MovePicker<G::Bitboard>, board: &Board<G>) -> Option<Move> {
        self.cpu.run(
            #[inline(always)]
            || {
                let Shared { see, prior, weights, .. } = *self.shared;
                let (tables, history, layout) = (self.tables, &self.data.history, &*weights.layout);
                let prior_weight = self.parameters.prior_weight;
                let scorer = MoveScorer { tables, history, see, layout, prior, prior_weight };
                let mv = picker.next(board, &scorer, &mut self.data.stack)?;
                self.shared.tt.prefetch(board.likely_hash_after(mv));
                Some(mv)
            },
        )
    }

    #[inline(always)]
    fn probe(&self, board: &Board<G>, ply: usize) -> Option<Entry> {
        self.shared.tt.probe(board.hash(), ply, G::GENERAL && !G::LARGE)
    }

    #[inline(always)]
    fn store(&self, board: &Board<G>, ply: usize, entry: Entry) {
        // On a large board, an origin needs the bit that marks an addition. The move is legal without its gated piece.
        let entry = if G::LARGE { Entry { mv: entry.mv.base(), ..entry } } else { entry };
        self.shared.tt.store(board.hash(), ply, entry, G::GENERAL && !G::LARGE);
    }

    fn has_moves(&self, board: &Board<G>) -> bool {
        self.count_moves(board) > 0
    }

    fn count_moves(&self, board: &Board<G>) -> u32 {
        self.cpu.run(
            #[inline(always)]
            || board.count_moves(self.tables),
        )
    }

    /// The evaluation for the side to move, as the table stores it.
    #[inline(always)]
    fn raw_eval(&mut self, board: &Board<G>, ply: usize) -> i32 {
        board.turn().sign()
            * self.data.scratch.evaluate(
                self.cpu,
                self.tables,
                self.shared.weights,
                board,
                &mut self.path,
                ply,
            )
    }

    #[inline(always)]
    fn known_or_raw_eval(&mut self, board: &Board<G>, entry: Option<Entry>, ply: usize) -> i32 {
        match entry {
            Some(entry) if entry.eval != NO_EVAL => entry.eval,
            _ => self.raw_eval(board, ply),
        }
    }

    /// `raw` with its correction history, and faded as the move rule nears.
    #[inline(always)]
    fn corrected(&self, board: &Board<G>, raw: i32, ply: usize) -> i32 {
        let raw = self.near_the_limit(board, raw);
        if !board.all_of(PieceType::PAWN).any() {
            return raw;
        }
        let span = 2 * i32::from(self.tables.rules.clock_limit);
        let faded = raw - raw * i32::from(board.clock()).min(span / 2) / span;
        let correction = self.data.correction.of(board, self.before(ply, 1).piece_to);
        // A forced capture changes the score for reasons that the tables cannot see.
        let share = self.parameters.correction_share >> u32::from(self.style().forces_captures);
        (faded + correction * share / 16).clamp(-LARGEST_EVAL, LARGEST_EVAL)
    }

    /// The score of a position that has no legal move.
    #[inline(always)]
    fn score_without_moves(&self, board: &Board<G>, ply: usize) -> i32 {
        score_of(board.ending_without_moves(self.tables), board.turn(), ply)
    }

    /// The score, if the rules have ended the game here, the path has gone in a circle, or a table knows it.
    #[inline(always)]
    fn terminal_score(&self, board: &Board<G>, ply: usize) -> Option<i32> {
        let past = Past { visits: &self.visits[self.last_null..], searched: ply };
        // Pruning hides stalemates, and with a bare king or in a fight for the last move they decide the game.
        let bare_king = !board.side(board.turn()).several() || self.style().last_move_wins;
        let ending = board.ending(
            self.tables,
            past,
            #[inline(always)]
            |needed| (needed || bare_king) && !self.has_moves(board),
        );
        match (ending, self.shared.endgame) {
            (Some(ending), _) => Some(score_of(ending, board.turn(), ply)),
            (None, Some((endgame, pieces))) if !G::LARGE && board.occupied().count() as usize <= pieces => {
                Self::table_score(endgame, board, ply)
            }
            _ => None,
        }
    }

    #[cold]
    fn table_score(endgame: &dyn EndgameTables, board: &Board<G>, ply: usize) -> Option<i32> {
        node_score(endgame, &board.convert(endgame.variant().general_tables()), ply)
    }

    #[inline(always)]
    fn update_pv(&mut self, ply: usize, mv: Move) {
        let (here, below) = self.data.pv.split_at_mut(ply + 1);
        here[ply].clear();
        here[ply].push(mv);
        here[ply].extend_from_slice(&below[0]);
    }
}
