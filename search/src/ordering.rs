//! Scoring moves as they are generated, so that the likeliest can be tried first.

use std::ops::Range;

use symchess_core::board::{Bitboard, Board, GenType, Geometry, MoveFlags, MoveSink, PieceType, Tables};
use symchess_core::{Move, Square};

use crate::eval::layout::Layout;
use crate::history::{History, PieceTo, from_to, wall_at};
use crate::prior::{Prior, Survey, weigh};
use crate::see::See;
use crate::tie_break::move_bits;

const PAWN_THREAT: i32 = 12_000;
const CHECK_BONUS: i32 = 8000;
const GATING_BONUS: i32 = 6000;
/// For a drop beside the enemy king, and against one that the enemy attacks.
const DROP_BONUS: i32 = 4000;
/// In games like antichess, a capture that must be answered begins a long line, so the others are tried first.
const RETAKEN_PENALTY: i32 = 2000;
/// For a wall beside an enemy piece, and against one beside the mover.
const WALL_BONUS: i32 = 4000;

/// A score of 18 bits, above the move as its side sees it, above the move itself, so that one maximum finds
/// the best. The move's bits are inverted, which puts the first of equal promotions first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct ScoredMove(i64);

impl ScoredMove {
    #[inline(always)]
    fn new<G: Geometry>(score: i32, tie_break: i32, mv: Move) -> ScoredMove {
        // The squares of a large board take the score's two lowest bits.
        let score = if G::LARGE { score >> 2 } else { score };
        ScoredMove(i64::from(score << move_bits::<G>() | tie_break) << u32::BITS | i64::from(!mv.bits()))
    }

    #[inline(always)]
    fn unscored(mv: Move) -> ScoredMove {
        ScoredMove(i64::from(!mv.bits()))
    }

    #[inline(always)]
    fn mv(self) -> Move {
        Move::from_bits(!(self.0 as u32))
    }
}

/// The moves of every ply on the current path, end to end.
#[derive(Default)]
pub struct MoveStack(Vec<ScoredMove>);

impl MoveStack {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Takes the best of the moves at `places`, and leaves the others at all but the first of them.
    #[inline(always)]
    pub fn take_best(&mut self, places: &mut Range<usize>) -> Option<Move> {
        let (&mut mut best, others) = self.0[places.clone()].split_first_mut()?;
        for other in others {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        places.start += 1;
        Some(best.mv())
    }

    /// Adds a move to the end of `places`, over one that was taken.
    #[inline(always)]
    pub fn put_back(&mut self, places: &mut Range<usize>, mv: Move) {
        self.0[places.end] = ScoredMove::unscored(mv);
        places.end += 1;
    }

    #[inline(always)]
    pub fn take_first(&self, places: &mut Range<usize>) -> Option<Move> {
        places.next().map(|place| self.0[place].mv())
    }
}

struct UnscoredSink<'a> {
    stack: &'a mut Vec<ScoredMove>,
    lists_walls: bool,
}

/// Takes moves without scores.
impl<B: Bitboard> MoveSink<B> for UnscoredSink<'_> {
    #[inline(always)]
    fn with_walls(&mut self, mv: Move, walls: B) {
        match self.lists_walls {
            true => self.stack.extend(walls.squares().map(|wall| ScoredMove::unscored(mv.with_wall(wall)))),
            false => self.stack.push(ScoredMove::unscored(mv)),
        }
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: B, flags: MoveFlags) {
        for to in targets.squares() {
            self.stack.push(ScoredMove::unscored(Move::new(from, to, flags)));
        }
    }

    #[inline(always)]
    fn by_step(&mut self, step: i32, targets: B, flags: MoveFlags) {
        for to in targets.squares() {
            self.stack.push(ScoredMove::unscored(Move::new(to.offset(-step), to, flags)));
        }
    }
}

/// What moves are ordered by.
pub struct MoveScorer<'a, G: Geometry> {
    pub tables: &'a Tables<G>,
    pub history: &'a History,
    pub see: &'a See,
    pub layout: &'a Layout,
    pub prior: Option<&'a Prior>,
    pub prior_weight: i32,
}

impl<G: Geometry> MoveScorer<'_, G> {
    #[inline(always)]
    pub fn push_noisy(&self, board: &Board<G>, stack: &mut MoveStack) {
        let (first, see, style) = (stack.len(), self.see, self.see.style::<G>());
        let mut sink = UnscoredSink { stack: &mut stack.0, lists_walls: !style.blocks_replies };
        board.generate(self.tables, GenType::Noisy, G::Bitboard::FULL, &mut sink);
        for entry in &mut stack.0[first..] {
            let mv = entry.mv();
            let promise = if style.offers_win {
                let obstacles = board.obstacles() & !G::Bitboard::of(mv.from());
                -RETAKEN_PENALTY
                    * i32::from(board.attackers(self.tables, !board.turn(), mv.to(), obstacles).any())
            } else {
                8 * see.gain(self.tables, board, mv) - see.value(board.type_at(mv.from())) / 8
            };
            let score = promise + self.history.capture_score(board, mv) / 8;
            *entry = ScoredMove::new::<G>(
                score.clamp(-30_000, 30_000),
                see.tie_break.of_move::<G>(board.turn(), mv),
                mv,
            );
        }
    }

    /// `threats` is what the enemy attacks.
    #[inline(always)]
    pub fn push_quiet(
        &self,
        board: &Board<G>,
        threats: G::Bitboard,
        earlier: [PieceTo; 2],
        stack: &mut MoveStack,
    ) {
        let (t, them) = (self.tables, !board.turn());
        let mut sink = QuietSink {
            scorer: self,
            board,
            earlier,
            threats,
            pawn_threats: match self.see.style::<G>().sheds_material {
                true => G::Bitboard::EMPTY,
                false => t.pawn_attack_set(them, board.pieces(them, PieceType::PAWN)),
            },
            to_king: t.sightlines(board.king(them), board.obstacles()),
            stack,
        };
        board.generate(t, GenType::Quiet, G::Bitboard::FULL, &mut sink);
    }

    /// As `push_quiet`, with the move prior in place of the rules of thumb.
    #[inline(always)]
    pub fn push_by_prior(
        &self,
        prior: &Prior,
        board: &Board<G>,
        threats: G::Bitboard,
        earlier: [PieceTo; 2],
        stack: &mut MoveStack,
    ) {
        let (&MoveScorer { tables, history, see, layout, .. }, first, us) = (self, stack.len(), board.turn());
        let mut sink = UnscoredSink { stack: &mut stack.0, lists_walls: !see.style::<G>().blocks_replies };
        board.generate(tables, GenType::Quiet, G::Bitboard::FULL, &mut sink);
        if stack.len() <= first + 1 {
            return;
        }
        let survey = Survey::new(tables, layout, board, history.target(earlier[0]));
        let mover = |entry: &ScoredMove| (entry.mv().from(), entry.mv().flags().dropped());
        for moves in stack.0[first..].chunk_by_mut(|one, other| mover(one) == mover(other)) {
            let (from, departure) = (moves[0].mv().from(), survey.departure(moves[0].mv()));
            let weights = prior.row(departure.piece_type, survey.stage);
            let rows =
                history.rows::<G::Bitboard>(us, departure.piece_type, from, threats.has(from), earlier);
            let leaving = weigh(weights, departure.entries);
            for entry in moves {
                let mv = entry.mv();
                let likelihood = leaving + weigh(weights, survey.arrival(&departure, mv));
                let score = rows.score(mv.to(), threats.has(mv.to())) + self.prior_weight * likelihood;
                *entry = ScoredMove::new::<G>(score, see.tie_break.of_move::<G>(us, mv), mv);
            }
        }
    }
}

/// Scores quiet moves by their history and by rules of thumb.
struct QuietSink<'a, G: Geometry> {
    scorer: &'a MoveScorer<'a, G>,
    board: &'a Board<G>,
    earlier: [PieceTo; 2],
    threats: G::Bitboard,
    pawn_threats: G::Bitboard,
    to_king: [G::Bitboard; 3],
    stack: &'a mut MoveStack,
}

impl<G: Geometry> QuietSink<'_, G> {
    #[inline(always)]
    fn checking_squares(&self, piece_type: PieceType) -> G::Bitboard {
        let them = !self.board.turn();
        if G::GENERAL && !self.board.side(them).has(self.board.king(them)) {
            return G::Bitboard::EMPTY;
        }
        self.scorer.tables.attacks_along(them, piece_type, self.board.king(them), &self.to_king)
    }

    #[inline(always)]
    fn history_of(&self, mv: Move) -> i32 {
        let (history, from_to) = (self.scorer.history, from_to(self.board.turn(), mv, self.threats));
        history.quiet_score(from_to, history.piece_to(self.board, mv), self.earlier)
    }

    /// Checks come first, then the other drops near the enemy king, and those that can be taken last.
    #[inline(never)]
    fn drops(&mut self, piece_type: PieceType, targets: G::Bitboard, flags: MoveFlags) {
        let (&MoveScorer { tables: t, see, .. }, us) = (self.scorer, self.board.turn());
        let king = self.board.king(!us);
        let checks = match self.board.side(!us).has(king) {
            true => t.checking_squares(!us, piece_type, king, &self.to_king),
            false => G::Bitboard::EMPTY,
        };
        let (near, guarded) = (t.neighbours(king), self.board.attacked_by(t, us));
        let mut hanging = self.threats & !guarded;
        if piece_type != PieceType::PAWN {
            hanging |= self.pawn_threats;
        }
        for to in targets.squares() {
            let mv = Move::new(to, to, flags);
            let score = self.history_of(mv)
                + CHECK_BONUS * i32::from(checks.has(to))
                + DROP_BONUS * (i32::from(near.has(to)) - 2 * i32::from(hanging.has(to)));
            self.stack.0.push(ScoredMove::new::<G>(score, see.tie_break.of_move::<G>(us, mv), mv));
        }
    }
}

impl<G: Geometry> MoveSink<G::Bitboard> for QuietSink<'_, G> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: G::Bitboard, flags: MoveFlags) {
        let (&MoveScorer { tables, history, see, .. }, board) = (self.scorer, self.board);
        let (us, piece_type) = (board.turn(), board.moved_type(Move::new(from, from, flags)));
        let rows = history.rows::<G::Bitboard>(us, piece_type, from, self.threats.has(from), self.earlier);
        let checks = self.checking_squares(piece_type);
        // A check that counts may be worth a piece.
        let safe_checks =
            if G::FAIRY && tables.rules.end.checks_to_win > 0 { checks } else { checks & !self.threats };
        let gates = G::GENERAL && Move::new(from, from, flags).gated().is_some();
        let escape = PAWN_THREAT * i32::from(self.pawn_threats.has(from)) + GATING_BONUS * i32::from(gates);
        let (threats, pawn_threats) = (self.threats, self.pawn_threats);
        let origin = see.tie_break.of_square(us, from);
        for to in targets.squares() {
            let score = rows.score(to, threats.has(to)) + escape
                - PAWN_THREAT * i32::from(pawn_threats.has(to))
                + CHECK_BONUS * i32::from(safe_checks.has(to));
            let tie_break = see.tie_break.of_arrival::<G>(us, to) | origin;
            self.stack.0.push(ScoredMove::new::<G>(score, tie_break, Move::new(from, to, flags)));
        }
    }

    #[inline(always)]
    fn by_step(&mut self, step: i32, targets: G::Bitboard, flags: MoveFlags) {
        if G::GENERAL
            && let Some(piece_type) = flags.dropped()
        {
            return self.drops(piece_type, targets, flags);
        }
        let (order, us) = (&self.scorer.see.tie_break, self.board.turn());
        for to in targets.squares() {
            let mv = Move::new(to.offset(-step), to, flags);
            self.stack.0.push(ScoredMove::new::<G>(self.history_of(mv), order.of_move::<G>(us, mv), mv));
        }
    }

    fn with_walls(&mut self, mv: Move, walls: G::Bitboard) {
        let (&MoveScorer { tables: t, history, see, .. }, us) = (self.scorer, self.board.turn());
        if see.style::<G>().blocks_replies {
            let (step, target) =
                (mv.to().index() as i32 - mv.from().index() as i32, G::Bitboard::of(mv.to()));
            return match step == 0 || self.board.moved_type(mv) == PieceType::PAWN {
                true => self.by_step(step, target, mv.flags()),
                false => self.piece(mv.from(), target, mv.flags()),
            };
        }
        let (score, tie_break) = (self.history_of(mv), see.tie_break.of_move::<G>(us, mv));
        for wall in walls.squares() {
            let hinders = (t.neighbours(wall) & self.board.side(!us)).any();
            let bonus = WALL_BONUS * (2 * i32::from(hinders) - i32::from(t.neighbours(wall).has(mv.to())))
                + history.butterfly_score(wall_at(us, wall))
                + see.tie_break.of_square(us, wall);
            self.stack.0.push(ScoredMove::new::<G>(score + bonus, tie_break, mv.with_wall(wall)));
        }
    }
}
