//! The terms about pawns.

use symchess_core::Color;
use symchess_core::board::{Bits, Geometry, Kind};

use super::layout::{DISTANCES, PASSER_STAGES};
use super::{Scene, Sink};

/// What the other terms need to know of the pawns, in sets wide enough for any board.
#[derive(Clone, Copy, Default)]
pub struct Structure {
    pub passed: u128,
    /// For each side, the files on which it has a pawn.
    pub files: [u128; 2],
}

impl<G: Geometry> Scene<'_, G> {
    /// Every square ahead of `squares` as `color` moves.
    #[inline(always)]
    fn ahead(&self, color: Color, squares: G::Bits) -> G::Bits {
        let up = self.t.forward(color);
        let mut span = squares.shift(up);
        span |= span.shift(up);
        span |= span.shift(2 * up);
        span |= span.shift(4 * up);
        (span | span.shift(up)) & self.t.all
    }

    /// Adds the terms that depend only on pawns and kings.
    #[inline(always)]
    pub(super) fn pawn_structure(&self, sink: &mut impl Sink) -> Structure {
        let mut structure = Structure::default();
        self.pawns_of(Color::White, &mut structure, sink);
        self.pawns_of(Color::Black, &mut structure, sink);
        structure
    }

    #[inline(always)]
    fn pawns_of(&self, us: Color, structure: &mut Structure, sink: &mut impl Sink) {
        let Scene { t, layout, board } = *self;
        let (terms, shared, size) = (&layout.pieces[Kind::PAWN.index()], &layout.shared, t.size());
        let (ours, theirs) = (board.men(us, Kind::PAWN), board.men(!us, Kind::PAWN));
        let (own_king, enemy_king) = (board.king(us), board.king(!us));
        let (behind_ours, facing_theirs) = (self.ahead(!us, ours), self.ahead(!us, theirs));
        let our_files = ours | behind_ours | self.ahead(us, ours);
        let passed = ours & !(facing_theirs | t.beside(facing_theirs) | behind_ours);

        sink.add(us, terms.material, ours.count() as i32);
        sink.add(us, shared.veteran, (ours & t.pawn_zones[us.index()].veteran).count() as i32);
        sink.add(us, shared.isolated, (ours & !t.beside(our_files)).count() as i32);
        sink.add(us, shared.doubled, (ours & behind_ours).count() as i32);
        let (supported, abreast) = (t.pawn_attack_set(us, ours), t.beside(ours));
        for pawn in ours.squares() {
            let rank = size.own_rank(us, pawn) as usize;
            sink.add(us, terms.square + layout.square(us, pawn), 1);
            sink.add(us, terms.near_own_king + layout.near(us, own_king, pawn), 1);
            sink.add(us, terms.near_enemy_king + layout.near(us, enemy_king, pawn), 1);
            sink.add(us, shared.supported + rank, supported.has(pawn).into());
            sink.add(us, shared.abreast + rank, abreast.has(pawn).into());
            sink.add(us, shared.opposed + rank, facing_theirs.has(pawn).into());
        }
        for pawn in passed.squares() {
            let rank = size.own_rank(us, pawn) as usize;
            let stage = usize::from(size.ranks).saturating_sub(rank + 2).min(PASSER_STAGES - 1) * DISTANCES;
            let stop = size.step(pawn, (0, us.sign())).unwrap_or(pawn);
            sink.add(us, shared.passed + rank, 1);
            sink.add(
                us,
                shared.passed_own_king + stage + layout.distance(own_king, stop).min(DISTANCES - 1),
                1,
            );
            sink.add(
                us,
                shared.passed_enemy_king + stage + layout.distance(enemy_king, stop).min(DISTANCES - 1),
                1,
            );
        }
        sink.add(us, layout.pieces[Kind::KING.index()].square + layout.square(us, own_king), 1);
        structure.passed |= passed.widen();
        structure.files[us.index()] = our_files.widen();
    }

    /// The terms of passed pawns that depend on the other men. `guarded` is what the enemy attacks.
    #[inline(always)]
    pub(super) fn passed_pawns(&self, us: Color, passed: G::Bits, guarded: G::Bits, sink: &mut impl Sink) {
        if !passed.any() {
            return;
        }
        let Scene { t, layout, board } = *self;
        let (shared, size, choices) = (&layout.shared, t.size(), board.promotion_choices(t, us));
        let only_king_defends = !board.officers(!us).any();
        let mut unstoppable = false;
        for pawn in passed.squares() {
            let rank = size.own_rank(us, pawn) as usize;
            let stop = G::Bits::of(pawn).shift(t.forward(us));
            sink.add(us, shared.passed_blocked + rank, (stop & board.occupied()).any().into());
            sink.add(us, shared.passed_free + rank, (!(stop & (board.occupied() | guarded)).any()).into());
            if choices & layout.best_promotion == 0 {
                sink.add(
                    us,
                    rank + if choices == 0 { shared.passed_no_vacancy } else { shared.passed_lesser_vacancy },
                    1,
                );
            }
            if only_king_defends && choices != 0 {
                let steps = usize::from(size.ranks) - 1 - rank;
                let goal = size.step(pawn, (0, us.sign() * steps as i32)).unwrap_or(pawn);
                unstoppable |=
                    layout.distance(board.king(!us), goal) > steps + usize::from(board.turn() != us);
            }
        }
        sink.add(us, shared.unstoppable, unstoppable.into());
    }
}
