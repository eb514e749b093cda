//! The terms of games like antichess. A side keeps the move for as long as it can offer pieces that must be taken.

use symchess_core::board::{Bitboard, Geometry, PieceType};
use symchess_core::{Color, Square};

use super::general::capped;
use super::general_layout::{FEW, OFFER_STEPS, OfferTerms, WAITING_STEPS};
use super::pieces::Attacks;
use super::{Evaluator, Sink};

impl<G: Geometry> Evaluator<'_, G> {
    #[inline(always)]
    pub(super) fn offer_terms(
        &self,
        terms: &OfferTerms,
        us: Color,
        [ours, theirs]: [&Attacks<G>; 2],
        sink: &mut impl Sink,
    ) {
        let Evaluator { t, layout, board } = *self;
        let (obstacles, row) = (board.obstacles(), usize::from(board.turn() == us));
        let (empty, forward) = (t.all & !obstacles, t.forward(us));
        let (pawns, push) =
            (board.pieces(us, PieceType::PAWN), |pawns: G::Bitboard| pawns.shift(forward) & empty);
        let pushes = push(pawns | push(pawns & t.pawn_zones[us.index()].double_step));
        let steps =
            ours.by_type.as_ref().iter().fold(G::Bitboard::EMPTY, |set, &reached| set | reached) & empty;
        // Having to take back would hand the move over.
        let clean = theirs.all & ((pushes & !ours.all) | (steps & !ours.twice));
        let answered = theirs.all & (pushes | steps) & !clean;
        sink.add(us, terms.offers + 2 * row * OFFER_STEPS + capped(clean.count(), OFFER_STEPS), 1);
        sink.add(us, terms.offers + (2 * row + 1) * OFFER_STEPS + capped(answered.count(), OFFER_STEPS), 1);
        let waiting = ((pushes | steps) & !theirs.all).count();
        sink.add(us, terms.waiting_moves + row * WAITING_STEPS + capped(waiting, WAITING_STEPS), 1);

        let by_types = layout.non_pawns.iter().map(|own| own.piece_type).zip(theirs.by_type.as_ref());
        for (piece_type, &reached) in by_types.chain([(PieceType::PAWN, &theirs.by_pawns)]) {
            let baits = clean & reached;
            if !baits.any() {
                continue;
            }
            let leads_on = |&bait: &Square| match piece_type {
                PieceType::PAWN => (t.pawn_attack_set(!us, G::Bitboard::of(bait)) & board.side(us)).any(),
                _ => (t.piece_attacks(!us, piece_type, bait, obstacles) & board.side(us)).any(),
            };
            let entry = match baits.squares().filter(leads_on).take(2).count() {
                0 => usize::from(baits.several()),
                onward => 1 + onward,
            };
            sink.add(!us, terms.lured[piece_type.index()] + row * FEW + entry, 1);
        }
    }
}
