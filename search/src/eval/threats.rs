//! The terms about what each side threatens: pieces, squares and the king.

use symchess_core::Color;
use symchess_core::board::{Bitboard, Geometry, PieceType};

use super::layout::{CAMP_STEPS, EXPOSURE_STEPS, RING_STEPS};
use super::pieces::Attacks;
use super::{Evaluator, Sink};

/// With less in pieces than this, a side makes no attack on the king worth counting.
const ATTACKING_FORCE: i32 = 700;

/// The entry for a set's size in a table of `steps`, each `width` wide.
#[inline(always)]
fn step(squares: impl Bitboard, width: u32, steps: usize) -> usize {
    ((squares.count() / width) as usize).min(steps - 1)
}

impl<G: Geometry> Evaluator<'_, G> {
    /// A threatened piece counts against its own side.
    #[inline(always)]
    pub(super) fn threats(&self, us: Color, ours: &Attacks<G>, theirs: &Attacks<G>, sink: &mut impl Sink) {
        let Evaluator { t, layout, board } = *self;
        let (them, shared) = (!us, &layout.shared);
        let row = 4 * usize::from(board.turn() == us);
        let loose = !theirs.all | (ours.twice & !theirs.twice & !theirs.by_pawns);
        let targets = board.non_pawns(them) | (board.pieces(them, PieceType::PAWN) & loose);
        for square in (targets & ours.all).squares() {
            let victim = board.type_at(square).index();
            let cheaper = ours.by_type.as_ref().iter().take(layout.cheaper_types[victim]);
            let outranked = cheaper.fold(G::Bitboard::EMPTY, |set, &reached| set | reached).has(square);
            let attacker = usize::from(!ours.by_pawns.has(square)) * (1 + usize::from(!outranked));
            let first = layout.pieces[victim].threatened + row;
            sink.add(them, first + attacker, 1);
            sink.add(them, first + 3, loose.has(square).into());
        }

        let pushes =
            board.pieces(us, PieceType::PAWN).shift(t.forward(us)) & t.all & !self.lasting_obstacles();
        let safe_pushes = pushes & !theirs.by_pawns & (ours.all | !theirs.all);
        let forked = t.pawn_attack_set(us, safe_pushes) & board.non_pawns(them);
        sink.add(us, shared.pawn_push_threat, forked.count() as i32);
        sink.add(us, shared.pawn_mobility, safe_pushes.count() as i32);
        sink.add(us, shared.contested, (ours.all & theirs.all & loose).count() as i32);
    }

    /// The danger that the enemy king is in, beyond the pieces that bear on it and the pawns around it.
    #[inline(always)]
    pub(super) fn king_attack(
        &self,
        us: Color,
        ours: &Attacks<G>,
        theirs: &Attacks<G>,
        sink: &mut impl Sink,
    ) {
        let Evaluator { t, layout, board } = *self;
        let force = if G::FAIRY && t.rules.end.checks_to_win > 0 { 1 } else { ATTACKING_FORCE };
        if ours.material < force
            || (G::FAIRY && !layout.fairy.attacks_pay)
            || (G::GENERAL && !layout.general.guards_king[(!us).index()])
        {
            return sink.clear_king_danger(us);
        }
        let (them, king, shared) = (!us, board.king(!us), &layout.shared);
        let (ring, camp) = (
            if t.has_king() { t.king_attacks(them, king, board.occupied()) } else { t.neighbours(king) },
            G::Bitboard::narrow(layout.places.zones(them, king).camp),
        );
        let only_king_guards = ring & !theirs.twice;
        sink.king_danger(
            us,
            shared.danger_weak_squares + step(only_king_guards & ours.all, 1, RING_STEPS),
            1,
        );
        sink.king_danger(us, shared.danger_double_attacks + step(ring & ours.twice, 1, RING_STEPS), 1);
        sink.king_danger(
            us,
            shared.danger_flights + step(ring & !(ours.all | board.side(them)), 1, RING_STEPS),
            1,
        );
        sink.king_danger(us, shared.danger_camp_attacks + step(camp & ours.all, 2, CAMP_STEPS), 1);
        sink.king_danger(us, shared.danger_camp_guards + step(camp & theirs.twice, 2, CAMP_STEPS), 1);
        sink.king_danger(us, shared.danger_defenders + step(camp & board.non_pawns(them), 1, RING_STEPS), 1);
        sink.king_danger(us, shared.danger_tempo, (board.turn() == us).into());

        let lines = t.sightlines(king, self.lasting_obstacles());
        sink.king_danger(us, shared.danger_exposure + step(lines[0] | lines[1], 2, EXPOSURE_STEPS), 1);
        if t.has_drops() {
            self.drop_attack(us, [ours, theirs], ring, &lines, sink);
        }
        let landings = (lines[0] | lines[1] | lines[2]) & ours.all & !board.side(us);
        if !landings.any() && !t.has_unusual_attackers() {
            return;
        }
        let safe = !theirs.all | (only_king_guards & ours.twice);
        for (non_pawn, &reached) in layout.non_pawns.iter().zip(ours.by_type.as_ref()) {
            let checks = reached & t.attacks_along(them, non_pawn.piece_type, king, &lines) & !board.side(us);
            let best = usize::from(checks.any()) + (checks & safe).count().min(2) as usize;
            sink.king_danger(us, non_pawn.terms.danger_checks + best.saturating_sub(1), checks.any().into());
        }
    }
}
