//! Playing for the endings that chess lacks, where material is a poor guide to what may be pruned.

use symchess_core::board::{
    BareKing, Bitboard, Board, Cpu, GenType, Geometry, MoveFlags, MoveSink, Outcome, PieceType, Tables, Tier,
    U256,
};
use symchess_core::{Color, Move, Square};

use super::Worker;
use crate::score::{LARGEST_EVAL, MATE, WON};

/// With fewer plies of a count left than this, a lead is worth less in proportion.
const AMPLE_COUNT: i32 = 64;
/// What it is worth to the side with draw odds that the move rule has all but run out.
const ODDS_AT_THE_LIMIT: i32 = 600;
/// A step toward a goal is urgent from this near.
const NEAR_GOAL: usize = 3;

/// Looks for a move that gives check with the piece that makes it, or brings the king to its goal.
struct FindWin<'a, G: Geometry> {
    t: &'a Tables<G>,
    board: &'a Board<G>,
    /// The enemy king's sightlines, if a check wins.
    to_king: Option<[G::Bitboard; 3]>,
    goal: G::Bitboard,
    found: bool,
}

impl<G: Geometry> MoveSink<G::Bitboard> for FindWin<'_, G> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: G::Bitboard, flags: MoveFlags) {
        let (piece_type, them) = (self.board.type_at(from), !self.board.turn());
        let wins = match &self.to_king {
            _ if piece_type == PieceType::KING => self.goal,
            Some(lines) => self.t.attacks_along(them, piece_type, self.board.king(them), lines),
            None => G::Bitboard::EMPTY,
        };
        self.found |= flags == MoveFlags::NORMAL && (targets & wins).any();
    }

    #[inline(always)]
    fn by_step(&mut self, _: i32, targets: G::Bitboard, flags: MoveFlags) {
        let Some(lines) = &self.to_king else { return };
        let (us, king) = (self.board.turn(), self.board.king(!self.board.turn()));
        self.found |= match flags.promotion() {
            Some(piece_type) => (targets & self.t.attacks_along(!us, piece_type, king, lines)).any(),
            None => self.t.pawn_attack_set(us, targets).has(king),
        };
    }
}

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    /// Whether a quiet move can win outright, without mate.
    #[inline(always)]
    pub(super) fn has_quiet_wins(&self) -> bool {
        G::FAIRY && (self.tables.rules.end.checks_to_win > 0 || self.tables.rules.end.has_goal())
    }

    /// Whether a side may be glad to have no move to make, so that passing proves nothing.
    #[inline(always)]
    pub(super) fn is_zugzwang_common(&self) -> bool {
        let rules = &self.tables.rules;
        G::FAIRY
            && (self.style().last_move_wins
                || rules.must_capture
                || rules.end.goal_reply
                || rules.end.verdicts.connect > 0
                || rules.end.checkmate == Outcome::Loss)
    }

    /// The score, if the side to move plainly has the last check, a step into its goal or the enemy king.
    #[inline(always)]
    pub(super) fn win_at_once(&mut self, board: &Board<G>, ply: usize) -> Option<i32> {
        if let Some(capture) = self.fatal_capture(board, board.turn()) {
            self.note_best(ply, capture);
            return Some(MATE - ply as i32 - 1);
        }
        if self.can_arrive(board, board.turn()) {
            return Some(MATE - ply as i32 - 1);
        }
        let (check_wins, goal) = self.chances(board, board.turn())?;
        self.finds_win(board, check_wins, goal).then_some(MATE - ply as i32 - 1)
    }

    /// Whether the other side threatens such a win. Then, as in check, the evaluation says little.
    #[inline(always)]
    pub(super) fn faces_sudden_loss(&self, board: &Board<G>) -> bool {
        self.fatal_capture(board, !board.turn()).is_some()
            || self.can_arrive(board, !board.turn())
            || self.chances(board, !board.turn()).is_some_and(|(check_wins, goal)| {
                let mut passed = *board;
                passed.play_null(self.tables);
                self.finds_win(&passed, check_wins, goal)
            })
    }

    /// Whether a check would win for `color`, and the goal that its king is next to, unless it has neither.
    #[inline(always)]
    fn chances(&self, board: &Board<G>, color: Color) -> Option<(bool, G::Bitboard)> {
        let (t, end) = (self.tables, &self.tables.rules.end);
        // A race, or a bare king's last move, may be lost in spite of both.
        let is_bared = || end.bare_king != BareKing::PlaysOn && !board.side(color).several();
        // A drop or a region may make a check other than its sightlines say.
        if !self.has_quiet_wins() || (G::GENERAL && t.tier == Tier::General) || end.goal_reply || is_bared() {
            return None;
        }
        let goal = end.goals[color.index()];
        let goal = G::Bitboard::narrow(if goal.piece_types.has(PieceType::KING) {
            goal.squares
        } else {
            U256::EMPTY
        }) & t.king_attacks(color, board.king(color), board.occupied());
        // A bishop that converts loses the attacks of its shift as it moves.
        let check_wins =
            board.state().checks[color.index()] + 1 == end.checks_to_win && t.rules.shift.is_none();
        (check_wins || goal.any()).then_some((check_wins, goal))
    }

    fn finds_win(&self, board: &Board<G>, check_wins: bool, goal: G::Bitboard) -> bool {
        let (t, us) = (self.tables, board.turn());
        let to_king = check_wins.then(|| t.sightlines(board.king(!us), board.occupied()));
        let mut find = FindWin { t, board, to_king, goal, found: false };
        let origins = if check_wins { G::Bitboard::FULL } else { G::Bitboard::of(board.king(us)) };
        board.generate(t, GenType::All, origins, &mut find);
        find.found
    }

    /// Whether `mv` gives a check that counts, or brings a piece near its goal.
    #[inline(always)]
    pub(super) fn is_urgent(&self, board: &Board<G>, mv: Move) -> bool {
        // A second pass ends the game.
        if board.follows_a_pass() && mv.is_pass() {
            return true;
        } else if !self.has_quiet_wins() {
            return false;
        }
        let (t, us, piece_type) = (self.tables, board.turn(), board.moved_type(mv));
        let (king, goal) = (board.king(!us), t.rules.end.goals[us.index()]);
        let steps = |square| self.shared.weights.layout.fairy.steps_to_goal(us, piece_type, square);
        let nears = goal.squares.has(mv.to()) || steps(mv.to()) < steps(mv.from()).min(NEAR_GOAL);
        let attacks = || match piece_type {
            PieceType::PAWN => t.pawn_attack_set(us, G::Bitboard::of(mv.to())),
            _ => t.piece_attacks(us, piece_type, mv.to(), board.obstacles()),
        };
        (nears && goal.piece_types.has(piece_type)) || (t.rules.end.checks_to_win > 0 && attacks().has(king))
    }

    /// Whether a score that another path found may still hold under this path's count.
    #[inline(always)]
    pub(super) fn fits_the_count(&self, board: &Board<G>, score: i32, ply: usize) -> bool {
        let needed = if score.abs() >= WON { MATE - score.abs() - ply as i32 } else { 10 };
        board.count_left().is_none_or(|left| i32::from(left) >= needed)
    }

    /// `eval` as it nears a draw by count, or a move rule that wins for one side.
    #[inline(always)]
    pub(super) fn near_the_limit(&self, board: &Board<G>, eval: i32) -> i32 {
        let (limit, odds) = (i32::from(self.tables.rules.clock_limit), board.draw_winner(self.tables));
        let drawn = odds.map_or(0, |side| ODDS_AT_THE_LIMIT * side.sign() * board.turn().sign());
        match board.count_left() {
            Some(left) => drawn + (eval - drawn) * i32::from(left).min(AMPLE_COUNT) / AMPLE_COUNT,
            None if odds.is_some() => (eval + drawn * i32::from(board.clock()).min(limit) / limit)
                .clamp(-LARGEST_EVAL, LARGEST_EVAL),
            None => eval,
        }
    }
}
