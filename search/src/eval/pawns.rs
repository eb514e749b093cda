//! The terms about pawns.

use symchess_core::Color;
use symchess_core::board::{Bitboard, Geometry, PieceType, Tables, U256};

use super::layout::{DISTANCES, PASSER_STAGES, RING_STEPS};
use super::{Evaluator, Sink};

/// What the other terms need to know of the pawns, in sets wide enough for any board.
#[derive(Clone, Copy, Default)]
pub struct PawnStructure {
    pub passed: U256,
    pub attacks: [U256; 2],
    /// For each side, the squares that no enemy pawn can come to attack by advancing.
    pub outposts: [U256; 2],
    /// For each side and file: 0 if it has a pawn there, 1 if only the enemy has, and 2 if neither.
    pub file_states: [[u8; 16]; 2],
}

/// Every square ahead of `squares` as `color` moves.
#[inline(always)]
pub fn ahead<G: Geometry>(t: &Tables<G>, color: Color, squares: G::Bitboard) -> G::Bitboard {
    let up = t.forward(color);
    let mut span = squares.shift(up);
    span |= span.shift(up);
    span |= span.shift(2 * up);
    span |= span.shift(4 * up);
    match G::LARGE {
        // The holes count too, so that a file reaches the first rank.
        true => (span | span.shift(7 * up)) & (t.has_left | t.has_right),
        false => (span | span.shift(up)) & t.all,
    }
}

impl<G: Geometry> Evaluator<'_, G> {
    /// Adds the terms that depend only on pawns and kings.
    #[inline(always)]
    pub(super) fn pawn_structure(&self, sink: &mut impl Sink) -> PawnStructure {
        let mut structure = PawnStructure::default();
        self.pawns_of(Color::White, &mut structure, sink);
        self.pawns_of(Color::Black, &mut structure, sink);
        structure
    }

    #[inline(always)]
    fn pawns_of(&self, us: Color, structure: &mut PawnStructure, sink: &mut impl Sink) {
        let Evaluator { t, layout, board } = *self;
        let (terms, shared, size) = (&layout.pieces[PieceType::PAWN.index()], &layout.shared, t.size());
        let (ours, theirs) = (board.pieces(us, PieceType::PAWN), board.pieces(!us, PieceType::PAWN));
        let (own_king, enemy_king) = (board.king(us), board.king(!us));
        let (behind_ours, facing_theirs) = (ahead(self.t, !us, ours), ahead(self.t, !us, theirs));
        let our_files = ours | behind_ours | ahead(self.t, us, ours);
        // A pawn with other moves does not keep to its file.
        let passed = if t.has_other_pawns() {
            G::Bitboard::EMPTY
        } else {
            ours & !(facing_theirs | t.beside(facing_theirs) | behind_ours)
        };

        sink.add(us, terms.material, ours.count() as i32);
        sink.add(us, shared.veteran, (ours & t.pawn_zones[us.index()].veteran).count() as i32);
        sink.add(us, shared.isolated, (ours & !t.beside(our_files)).count() as i32);
        sink.add(us, shared.doubled, (ours & behind_ours).count() as i32);
        let (supported, abreast) = (t.pawn_attack_set(us, ours), t.beside(ours));
        let (rammed, attacked) = (theirs.shift(t.forward(!us)), t.pawn_attack_set(!us, theirs));
        let supportable = t.beside(ours | ahead(self.t, us, ours));
        let backward = ours & !supportable & (attacked | theirs).shift(t.forward(!us));
        sink.add(us, shared.backward, backward.count() as i32);
        sink.add(us, shared.weak_unopposed, (ours & !supportable & !facing_theirs).count() as i32);
        let (near_own, near_enemy) = (layout.places.near(us, own_king), layout.places.near(us, enemy_king));
        for pawn in ours.squares() {
            let rank = size.own_rank(us, pawn) as usize;
            sink.add(us, terms.square + layout.places.square(us, pawn), 1);
            sink.add(us, terms.near_own_king + usize::from(near_own[pawn.index()]), 1);
            sink.add(us, terms.near_enemy_king + usize::from(near_enemy[pawn.index()]), 1);
            sink.add(us, shared.supported + rank, supported.has(pawn).into());
            sink.add(us, shared.abreast + rank, abreast.has(pawn).into());
            sink.add(us, shared.opposed + rank, facing_theirs.has(pawn).into());
            sink.add(us, shared.rammed + rank, rammed.has(pawn).into());
        }
        for pawn in passed.squares() {
            let rank = size.own_rank(us, pawn) as usize;
            let stage = usize::from(size.ranks).saturating_sub(rank + 2).min(PASSER_STAGES - 1) * DISTANCES;
            let stop = size.step(pawn, (0, us.sign())).unwrap_or(pawn);
            sink.add(us, shared.passed + rank, 1);
            sink.add(
                us,
                shared.passed_own_king + stage + layout.places.distance(own_king, stop).min(DISTANCES - 1),
                1,
            );
            sink.add(
                us,
                shared.passed_enemy_king
                    + stage
                    + layout.places.distance(enemy_king, stop).min(DISTANCES - 1),
                1,
            );
        }
        structure.passed |= passed.widen();
        structure.attacks[us.index()] = supported.widen();
        structure.outposts[us.index()] = (!t.beside(facing_theirs)).widen();
        // Only the first rank of each set is read.
        let (own, enemy) = (
            our_files.widen().halves()[0] as u16,
            (theirs | ahead(self.t, Color::Black, theirs)).widen().halves()[0] as u16,
        );
        let state = |file: usize| (!own >> file & 1) * (1 + (!enemy >> file & 1));
        structure.file_states[us.index()] = std::array::from_fn(|file| state(file) as u8);
        if !G::GENERAL || layout.general.guards_king[us.index()] {
            self.shelter(us, structure.file_states[us.index()][layout.places.file(own_king)].into(), sink);
        }
    }

    /// Where the king of `us` stands, and among which pawns.
    #[inline(always)]
    fn shelter(&self, us: Color, file_state: usize, sink: &mut impl Sink) {
        let Evaluator { t, layout, board } = *self;
        let (king, terms, shared) = (board.king(us), &layout.pieces[PieceType::KING.index()], &layout.shared);
        let zones = layout.places.zones(us, king);
        let pawns =
            |color, zone| (board.pieces(color, PieceType::PAWN) & G::Bitboard::narrow(zone)).count() as usize;
        // A K that is one of the other pieces has its square counted with them.
        if t.has_king() {
            sink.add(us, terms.square + layout.places.square(us, king), 1);
        }
        sink.add(us, shared.king_file + file_state, 1);
        sink.king_danger(!us, shared.danger_square + layout.places.square(us, king), 1);
        sink.king_danger(!us, shared.danger_file + file_state, 1);
        sink.king_danger(!us, shared.danger_shield + pawns(us, zones.inner).min(RING_STEPS - 1), 1);
        sink.king_danger(!us, shared.danger_storm + pawns(!us, zones.camp).min(RING_STEPS - 1), 1);
    }

    /// The terms of passed pawns that depend on the other pieces. `escorted` is what `us` attacks, and
    /// `guarded` what the enemy does.
    #[inline(always)]
    pub(super) fn passed_pawns(
        &self,
        us: Color,
        passed: G::Bitboard,
        escorted: G::Bitboard,
        guarded: G::Bitboard,
        sink: &mut impl Sink,
    ) {
        if !passed.any() {
            return;
        }
        let Evaluator { t, layout, board } = *self;
        let (shared, size, choices) = (&layout.shared, t.size(), board.promotion_choices(t, us));
        let only_king_defends = !board.non_pawns(!us).any();
        let mut unstoppable = false;
        for pawn in passed.squares() {
            let rank = size.own_rank(us, pawn) as usize;
            let stop = G::Bitboard::of(pawn).shift(t.forward(us));
            sink.add(us, shared.passed_blocked + rank, (stop & self.lasting_obstacles()).any().into());
            sink.add(
                us,
                shared.passed_free + rank,
                (!(stop & (self.lasting_obstacles() | guarded)).any()).into(),
            );
            sink.add(us, shared.passed_escorted + rank, (stop & escorted).any().into());
            let hindered =
                ahead(self.t, us, G::Bitboard::of(pawn)) & (board.side(!us) | (guarded & !escorted));
            sink.add(us, shared.passed_clear_path + rank, (!hindered.any()).into());
            if !(choices & layout.best_promotion).any() {
                sink.add(
                    us,
                    rank + if choices.any() {
                        shared.passed_lesser_vacancy
                    } else {
                        shared.passed_no_vacancy
                    },
                    1,
                );
            }
            if only_king_defends && choices.any() && board.has_king(!us) {
                let steps = usize::from(size.ranks) - 1 - rank;
                let goal = size.step(pawn, (0, us.sign() * steps as i32)).unwrap_or(pawn);
                unstoppable |=
                    layout.places.distance(board.king(!us), goal) > steps + usize::from(board.turn() != us);
            }
        }
        sink.add(us, shared.unstoppable, unstoppable.into());
    }
}
