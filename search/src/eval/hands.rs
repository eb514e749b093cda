//! The terms about pieces in hand: what they are worth, and what they threaten to do to the enemy king.

use symchess_core::Color;
use symchess_core::board::{Bitboard, Geometry, PieceType};

use super::general_layout::FEW;
use super::pieces::Attacks;
use super::{Evaluator, Sink};

impl<G: Geometry> Evaluator<'_, G> {
    /// Adds the values of the pieces in hand, and returns the nominal value of all but the pawns.
    #[inline(always)]
    pub(super) fn hand(&self, us: Color, sink: &mut impl Sink) -> i32 {
        let Evaluator { layout, board, .. } = *self;
        let mut material = 0;
        for &(piece_type, term) in &layout.in_hand {
            let count = i32::from(board.in_hand(us, piece_type));
            sink.add(us, term, count);
            material +=
                if piece_type == PieceType::PAWN { 0 } else { count * layout.nominal[piece_type.index()] };
        }
        material
    }

    /// The danger from the drops of `us`. `ring` is where the enemy king steps, and `lines` are its sightlines.
    #[inline(always)]
    pub(super) fn drop_attack(
        &self,
        us: Color,
        [ours, theirs]: [&Attacks<G>; 2],
        ring: G::Bitboard,
        lines: &[G::Bitboard; 3],
        sink: &mut impl Sink,
    ) {
        let Evaluator { t, layout, board } = *self;
        let (king, empty) = (board.king(!us), t.all & !board.obstacles());
        let safe = !theirs.all | (ring & !theirs.twice & ours.all);
        let row = FEW * usize::from(board.turn() == us);
        for terms in &layout.drop_dangers {
            let (piece_type, count) = (terms.piece_type, board.in_hand(us, terms.piece_type));
            if count == 0 {
                continue;
            }
            let open = empty & G::Bitboard::narrow(t.rules.piece(piece_type).drop_region[us.index()]);
            let checks = open & t.checking_squares(!us, piece_type, king, lines);
            let best = usize::from(checks.any())
                + usize::from((checks & safe).any())
                + usize::from((checks & safe & ours.all & ring).any());
            sink.king_danger(us, terms.held + usize::from(count > 1), 1);
            sink.king_danger(us, terms.checks + row + best, 1);
        }
    }
}
