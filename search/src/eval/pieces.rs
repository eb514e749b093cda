//! The terms about pieces: where they stand, what they reach, and what they threaten.

use symchess_core::Color;
use symchess_core::board::{Bits, Geometry, Kind, Parts};

use super::layout::{MOBILITY_STEPS, PRESSURE_STEPS, RING_STEPS};
use super::pawns::Structure;
use super::{Frame, Scene, Sink};

/// A piece that is worth this much less is a cheaper attacker.
const CHEAPER_BY: i32 = 100;

/// What one side attacks.
struct Attacks<B> {
    by_pawns: B,
    /// By anything, the king too.
    all: B,
    twice: B,
    /// Enemy men that a cheaper piece attacks.
    outranked: B,
    /// By kind, the squares from which a piece could give check next move.
    checks: [B; 16],
    material: i32,
}

impl<G: Geometry> Scene<'_, G> {
    /// Adds every term that `pawn_structure` does not.
    #[inline(always)]
    pub(super) fn pieces(&self, structure: &Structure, sink: &mut impl Sink) -> Frame {
        let Scene { t, layout, board } = *self;
        let mut white = self.pawn_and_king_attacks(Color::White);
        let mut black = self.pawn_and_king_attacks(Color::Black);
        let (passed, with_pawns) = (G::Bits::narrow(structure.passed), structure.files.map(G::Bits::narrow));
        self.officers(Color::White, &mut white, black.by_pawns, with_pawns, sink);
        self.officers(Color::Black, &mut black, white.by_pawns, with_pawns, sink);
        self.threats(Color::White, &white, &black, sink);
        self.threats(Color::Black, &black, &white, sink);
        self.passed_pawns(Color::White, passed & board.side(Color::White), black.all, sink);
        self.passed_pawns(Color::Black, passed & board.side(Color::Black), white.all, sink);
        sink.add(board.turn(), layout.shared.tempo, 1);
        if let Some(shift) = t.rules.shift {
            for color in Color::BOTH {
                sink.add(color, layout.shared.shift, board.men(color, shift.unspent).count() as i32);
            }
        }
        self.frame([white.material, black.material])
    }

    #[inline(always)]
    fn pawn_and_king_attacks(&self, us: Color) -> Attacks<G::Bits> {
        let by_pawns = self.t.pawn_attack_set(us, self.board.men(us, Kind::PAWN));
        let (by_king, none) = (self.t.king_steps[self.board.king(us).index()], G::Bits::EMPTY);
        let (all, twice) = (by_pawns | by_king, by_pawns & by_king);
        Attacks { by_pawns, all, twice, outranked: none, checks: [none; 16], material: 0 }
    }

    #[inline(always)]
    fn officers(
        &self,
        us: Color,
        ours: &mut Attacks<G::Bits>,
        enemy_pawn_attacks: G::Bits,
        with_pawns: [G::Bits; 2],
        sink: &mut impl Sink,
    ) {
        let Scene { t, layout, board } = *self;
        let (own_king, enemy_king, occupied) = (board.king(us), board.king(!us), board.occupied());
        let (own_pawns, ring) = (board.men(us, Kind::PAWN), t.king_steps[enemy_king.index()]);
        let room = !(own_pawns | G::Bits::of(own_king) | enemy_pawn_attacks);
        let (half_open, open) =
            (!with_pawns[us.index()] & with_pawns[(!us).index()], !(with_pawns[0] | with_pawns[1]));
        let (mut pressure, mut attackers, mut bishops) = (0, 0, G::Bits::EMPTY);
        let to_king = t.sightlines(enemy_king, occupied);
        let mut dearer = board.officers(!us);
        let mut outranked = layout.cheapest_first.iter().peekable();

        for &kind in &layout.cheapest_first {
            let men = board.men(us, kind);
            if !men.any() {
                continue;
            }
            let (terms, value) = (&layout.pieces[kind.index()], layout.nominal[kind.index()]);
            let mut reached = G::Bits::EMPTY;
            for square in men.squares() {
                let attacks = t.officer_attacks(us, kind, square, occupied);
                let on_ring = (attacks & ring).count() as usize;
                sink.add(us, terms.square + layout.square(us, square), 1);
                sink.add(us, terms.near_own_king + layout.near(us, own_king, square), 1);
                sink.add(us, terms.near_enemy_king + layout.near(us, enemy_king, square), 1);
                sink.add(us, terms.mobility + ((attacks & room).count() as usize).min(MOBILITY_STEPS - 1), 1);
                sink.add(us, terms.ring_attacks + on_ring.min(RING_STEPS - 1), 1);
                (pressure, attackers) = (pressure + on_ring, attackers + usize::from(on_ring > 0));
                ours.twice |= ours.all & attacks;
                ours.all |= attacks;
                reached |= attacks;
            }
            while let Some(&peer) =
                outranked.next_if(|peer| layout.nominal[peer.index()] < value + CHEAPER_BY)
            {
                dearer &= !board.all_of(peer);
            }
            ours.outranked |= reached & dearer;
            ours.checks[kind.index()] = reached & t.attacks_along(!us, kind, enemy_king, &to_king);
            ours.material += value * men.count() as i32;
            sink.add(us, terms.material, men.count() as i32);
            sink.add(us, terms.open_file, (men & half_open).count() as i32);
            sink.add(us, terms.open_file + 1, (men & open).count() as i32);
            sink.add(us, terms.pawn_guarded, (men & ours.by_pawns).count() as i32);
            if t.parts(kind) == Parts::BISHOP {
                bishops |= men;
            }
        }

        let king_terms = &layout.pieces[Kind::KING.index()];
        sink.add(us, king_terms.open_file, half_open.has(own_king).into());
        sink.add(us, king_terms.open_file + 1, open.has(own_king).into());
        sink.add(
            us,
            layout.shared.king_pressure
                + (pressure + 2 * attackers.saturating_sub(1)).min(PRESSURE_STEPS - 1),
            1,
        );
        let (dark, light) = ((bishops & t.dark).count(), (bishops & !t.dark).count());
        sink.add(
            us,
            layout.shared.bishop_pair + usize::from(dark == 0 || light == 0),
            (dark + light >= 2).into(),
        );
        let hindrance = dark * (own_pawns & t.dark).count() + light * (own_pawns & !t.dark).count();
        sink.add(us, layout.shared.bishop_own_pawns, hindrance as i32);
    }

    /// What `us` threatens, counted against the side that is threatened.
    #[inline(always)]
    fn threats(&self, us: Color, ours: &Attacks<G::Bits>, theirs: &Attacks<G::Bits>, sink: &mut impl Sink) {
        let Scene { t, layout, board } = *self;
        let (them, enemy_king, occupied) = (!us, board.king(!us), board.occupied());
        let row = 4 * usize::from(board.turn() == us);
        let loose = !theirs.all | (ours.twice & !theirs.twice & !theirs.by_pawns);
        let targets = board.officers(them) | (board.men(them, Kind::PAWN) & !theirs.by_pawns);
        for square in (targets & ours.all).squares() {
            let first = layout.pieces[board.kind_at(square).index()].threatened + row;
            let attacker =
                usize::from(!ours.by_pawns.has(square)) * (1 + usize::from(!ours.outranked.has(square)));
            sink.add(them, first + attacker, 1);
            sink.add(them, first + 3, loose.has(square).into());
        }

        let ring = t.king_steps[enemy_king.index()];
        let only_king_guards = ring & !theirs.twice;
        let safe = !board.side(us) & (!theirs.all | (only_king_guards & ours.twice));
        for &kind in &layout.cheapest_first {
            sink.add(
                us,
                layout.pieces[kind.index()].safe_checks,
                (ours.checks[kind.index()] & safe).count().min(2) as i32,
            );
        }
        sink.add(
            them,
            layout.shared.king_weak_squares + ((only_king_guards & ours.all).count() as usize).min(5),
            1,
        );
        let shelter = board.side(them) | board.all_of(Kind::PAWN);
        let lines = (t.rook(enemy_king, shelter) | t.bishop(enemy_king, shelter)) & !shelter;
        sink.add(
            them,
            layout.shared.king_exposure + (lines.count() as usize * 2 / 3).min(PRESSURE_STEPS - 1),
            1,
        );

        let pushes = board.men(us, Kind::PAWN).shift(t.forward(us)) & t.all & !occupied;
        let forked = t.pawn_attack_set(us, pushes & !theirs.by_pawns & (ours.all | !theirs.all))
            & board.officers(them);
        sink.add(us, layout.shared.pawn_push_threat, forked.count() as i32);
    }
}
