//! Playing under the general tier's rules: kings that fall, forced captures, drops and the duck.

use symchess_core::board::{Bitboard, Board, Cpu, Geometry, MoveFlags, PieceType};
use symchess_core::{Color, Move, Square};

use super::Worker;
use crate::picker::MovePicker;
use crate::score::WON;
use crate::style::Style;

/// How many forced captures quiescence tries, by the plies that it has gone on for.
const FORCED_WIDTHS: [usize; 3] = [3, 2, 1];

impl<G: Geometry, C: Cpu> Worker<'_, G, C> {
    #[inline(always)]
    pub(super) fn style(&self) -> Style {
        self.shared.see.style::<G>()
    }

    /// Whether material says how far a move can change the evaluation, as the margins of pruning suppose.
    #[inline(always)]
    pub(super) fn captures_pay(&self) -> bool {
        let style = self.style();
        !(style.sheds_material
            || style.only_captures
            || (style.last_move_wins && self.tables.rules.has_walls()))
    }

    /// Whether the side to move has only captures, although the game has other moves.
    #[inline(always)]
    pub(super) fn must_capture(&self, board: &Board<G>) -> bool {
        let style = self.style();
        style.forces_captures && !style.only_captures && board.must_capture(self.tables)
    }

    /// Whether the side to move must capture, wait, clear the enemy's goal or answer a bikjang, so that its
    /// evaluation is no bound on its score.
    #[inline(always)]
    pub(super) fn is_forced(&self, board: &Board<G>) -> bool {
        let (t, them) = (self.tables, !board.turn());
        self.must_capture(board)
            || board.is_bikjang(t)
            || board.is_waiting()
            || (G::GENERAL && t.rules.end.goal_survives && (board.runners(t, them) & self.goal(them)).any())
    }

    #[inline(always)]
    fn goal(&self, color: Color) -> G::Bitboard {
        G::Bitboard::narrow(self.tables.rules.end.goals[color.index()].squares)
    }

    /// Whether `color` could move into its goal and win, if it were to move.
    #[inline(always)]
    pub(super) fn can_arrive(&self, board: &Board<G>, color: Color) -> bool {
        if !self.style().arrivals_win {
            return false;
        }
        let layout = &self.shared.weights.layout.fairy;
        let is_near = |&at: &Square| layout.steps_to_goal(color, board.type_at(at), at) <= 1;
        let near = G::Bitboard::from_squares(board.runners(self.tables, color).squares().filter(is_near));
        near.any() && {
            let mut board = *board;
            if board.turn() != color {
                board.play_null(self.tables);
            }
            (board.legal_landings(self.tables, near) & self.goal(color)).any()
        }
    }

    #[inline(always)]
    pub(super) fn forced_width(&self, ply: usize) -> usize {
        FORCED_WIDTHS[(ply - self.horizon.min(ply)).min(FORCED_WIDTHS.len() - 1)]
    }

    /// The squares of a capture by which `color` could take the enemy king or blow it up, if it were to move.
    #[inline(always)]
    pub(super) fn fatal_capture(&self, board: &Board<G>, color: Color) -> Option<Move> {
        if !self.style().kings_fall || !board.has_king(!color) {
            return None;
        }
        let (t, king, own_king) = (self.tables, board.king(!color), board.pieces(color, PieceType::KING));
        let rules = &t.rules.captures;
        let mut targets = G::Bitboard::of(king);
        if rules.explodes && !rules.spared.has(PieceType::KING) {
            targets |= t.neighbours(king) & board.side(!color);
        }
        for target in targets.squares() {
            let king_is_barred = rules.kills_capturer(PieceType::KING)
                || (target == king && rules.mutually_immune.has(PieceType::KING));
            let attackers = board.attackers(t, color, target, board.obstacles());
            let attackers = if king_is_barred { attackers & !own_king } else { attackers };
            if attackers.any() && !(board.blast(t, target) & own_king).any() {
                let from = attackers
                    .squares()
                    .min_by_key(|&from| self.shared.see.tie_break.of_square(color, from))?;
                return Some(Move::new(from, target, MoveFlags::NORMAL));
            }
        }
        None
    }

    /// Whether `mv` is a drop that gives check, which begins most mates where there are drops.
    #[inline(always)]
    pub(super) fn is_checking_drop(&self, board: &Board<G>, mv: Move) -> bool {
        let (t, us) = (self.tables, board.turn());
        let attacks = match mv.dropped().filter(|_| G::GENERAL) {
            None => return false,
            Some(PieceType::PAWN) => t.pawn_attack_set(us, G::Bitboard::of(mv.to())),
            Some(piece_type) => t.piece_attacks(us, piece_type, mv.to(), board.obstacles()),
        };
        attacks.has(board.king(!us))
    }

    /// Whether `mv` declines a promotion that costs nothing. Only the ban on mating by a drop makes that useful.
    #[inline(always)]
    pub(super) fn declines_promotion(&self, board: &Board<G>, mv: Move) -> bool {
        G::GENERAL && mv.is_plain() && self.style().always_promote.has(board.type_at(mv.from())) && {
            let zone = self.tables.pawn_zones[board.turn().index()].promotion;
            zone.has(mv.to()) || zone.has(mv.from())
        }
    }

    /// How many times as many quiet moves as in chess deserve a look.
    #[inline(always)]
    pub(super) fn breadth(&self, board: &Board<G>) -> i32 {
        match self.style() {
            _ if !G::GENERAL => 1,
            style if self.tables.walling().is_chosen() && !style.blocks_replies => 8,
            _ if board.held_types(board.turn()).any() => 2,
            _ => 1,
        }
    }

    /// Notes the move that a node found best, for its parent's choice of a wall.
    #[inline(always)]
    pub(super) fn note_best(&mut self, ply: usize, mv: Move) {
        if G::GENERAL {
            self.best_moves[ply] = mv;
        }
    }

    /// Lets `picker` give its last move again with a wall that stops the reply, which held it to `score`.
    #[inline(always)]
    pub(super) fn ask_for_wall(
        &self,
        picker: &mut MovePicker<G::Bitboard>,
        score: i32,
        depth: i32,
        ply: usize,
    ) {
        if self.style().blocks_replies {
            picker.walls.note_reply(self.tables, self.best_moves[ply + 1], depth >= 3 || score <= -WON);
        }
    }
}
