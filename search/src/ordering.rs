//! Scoring moves as they are generated, so that the likeliest can be tried first.

use symchess_core::board::{Bits, Board, Geometry, Kind, MoveSink, Tables, Tag, Wanted};
use symchess_core::{Move, Square};

use crate::history::{History, PieceTo};
use crate::perspective::MOVE_BITS;
use crate::see::See;

const TAKEN: i32 = i32::MIN;
const PAWN_THREAT: i32 = 12_000;
const CHECK_BONUS: i32 = 8000;

/// The moves of every ply on the current path, end to end.
#[derive(Default)]
pub struct MoveStack {
    moves: Vec<Move>,
    keys: Vec<i32>,
}

/// A score of 18 bits above the move as its side sees it, so that one vector maximum finds the best.
#[inline(always)]
fn key(score: i32, tie_break: i32) -> i32 {
    score << MOVE_BITS | tie_break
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

    /// The best move still in `first..end`, its key, and its place from `first`.
    #[inline(always)]
    pub fn take_best(&mut self, first: usize, end: usize) -> Option<(Move, i32, usize)> {
        let keys = &self.keys[first..end];
        let best = keys.iter().fold(TAKEN, |best, &key| best.max(key));
        if best == TAKEN {
            return None;
        }
        let place = keys.iter().position(|&key| key == best)?;
        self.keys[first + place] = TAKEN;
        Some((self.moves[first + place], best, place))
    }

    #[inline(always)]
    pub fn put_back(&mut self, first: usize, place: usize, old_key: i32, penalty: i32) {
        self.keys[first + place] = old_key - key(penalty, 0);
    }
}

/// What moves are ordered by.
pub struct MoveScorer<'a, G: Geometry> {
    pub tables: &'a Tables<G>,
    pub history: &'a History,
    pub see: &'a See,
}

impl<G: Geometry> MoveScorer<'_, G> {
    #[inline(always)]
    pub fn push_noisy(&self, board: &Board<G>, stack: &mut MoveStack) {
        let (first, see) = (stack.len(), self.see);
        board.generate(self.tables, Wanted::Noisy, G::Bits::FULL, &mut stack.moves);
        for &mv in &stack.moves[first..] {
            let score = 8 * see.gain(board, mv) - see.value(board.kind_at(mv.from())) / 8
                + self.history.capture_score(board, mv) / 8;
            stack.keys.push(key(score.clamp(-30_000, 30_000), see.perspective.of_move(board.turn(), mv)));
        }
    }

    /// `threats` is what the enemy attacks.
    #[inline(always)]
    pub fn push_quiet(
        &self,
        board: &Board<G>,
        threats: G::Bits,
        earlier: [PieceTo; 2],
        stack: &mut MoveStack,
    ) {
        let (t, them) = (self.tables, !board.turn());
        let mut sink = QuietSink {
            scorer: self,
            board,
            earlier,
            threats,
            pawn_threats: t.pawn_attack_set(them, board.men(them, Kind::PAWN)),
            to_king: t.sightlines(board.king(them), board.occupied()),
            stack,
        };
        board.generate(t, Wanted::Quiet, G::Bits::FULL, &mut sink);
    }
}

struct QuietSink<'a, G: Geometry> {
    scorer: &'a MoveScorer<'a, G>,
    board: &'a Board<G>,
    earlier: [PieceTo; 2],
    threats: G::Bits,
    pawn_threats: G::Bits,
    to_king: [G::Bits; 3],
    stack: &'a mut MoveStack,
}

impl<G: Geometry> QuietSink<'_, G> {
    #[inline(always)]
    fn push(&mut self, mv: Move, score: i32) {
        self.stack.keys.push(key(score, self.scorer.see.perspective.of_move(self.board.turn(), mv)));
        self.stack.moves.push(mv);
    }
}

impl<G: Geometry> MoveSink<G::Bits> for QuietSink<'_, G> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: G::Bits, tag: Tag) {
        let (MoveScorer { tables, history, .. }, board) = (self.scorer, self.board);
        let (us, kind) = (board.turn(), board.kind_at(from));
        let rows = history.rows(us, kind, from, self.threats.has(from), self.earlier);
        let checks = tables.attacks_along(!us, kind, board.king(!us), &self.to_king);
        // A check that counts may be worth a piece.
        let safe_checks =
            if G::FAIRY && tables.rules.end.checks_to_win > 0 { checks } else { checks & !self.threats };
        let escape = PAWN_THREAT * i32::from(self.pawn_threats.has(from));
        for to in targets.squares() {
            let score = rows.score(to, self.threats.has(to)) + escape
                - PAWN_THREAT * i32::from(self.pawn_threats.has(to))
                + CHECK_BONUS * i32::from(safe_checks.has(to));
            self.push(Move::new(from, to, tag), score);
        }
    }

    #[inline(always)]
    fn pawns(&mut self, step: i32, targets: G::Bits, tag: Tag) {
        let (history, board) = (self.scorer.history, self.board);
        for to in targets.squares() {
            let mv = Move::new(to.offset(-step), to, tag);
            let from_to = crate::history::from_to(board.turn(), mv, self.threats);
            self.push(mv, history.quiet_score(from_to, history.piece_to(board, mv), self.earlier));
        }
    }
}
