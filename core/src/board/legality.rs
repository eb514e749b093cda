//! The legality filter, which removes the moves that pins allow and another rule forbids.
//!
//! Where [`Legality::Pins`] holds, it tests only the suspects: moves that may let an exotic piece take the
//! king, or give a banned check. Otherwise it makes each move and looks, unless nothing could be wrong.
//! In every variant it leaves only the captures where a capture is compulsory.

use super::geometry::Geometry;
use super::sink::{GenType, MoveSink};
use super::tables::Tables;
use super::{BISHOP_LIKE, Board, ROOK_LIKE};
use crate::betza::Parts;
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveFlags, MoveKind};
use crate::piece::PieceType;
use crate::rules::Legality;
use crate::square::{Color, Square};

/// Which moves of a position need a test of their own.
#[derive(Clone, Copy)]
struct Suspects<B> {
    /// A move from the first or to the second may expose its own king.
    exposing: [B; 2],
    /// A move from the first or to the second may give check in a way that `to_king` does not show.
    checking: [B; 2],
    /// The sightlines of the enemy king, where checks are banned.
    to_king: [B; 3],
    /// Where a move must land, unless it is en passant.
    landings: B,
    /// Whether every move to `landings` is legal that `exposing` does not name.
    is_simple: bool,
    /// Whether the occupied squares are too little to judge a move by, so that it must be made.
    needs_making: bool,
}

impl<B: Bitboard> Suspects<B> {
    #[inline(always)]
    fn landings(&self, flags: MoveFlags) -> B {
        if flags.is(MoveKind::EnPassant) { B::FULL } else { self.landings }
    }

    /// Those of the `targets` of `step` that need a test.
    #[inline(always)]
    fn among_steps(&self, step: i32, targets: B) -> B {
        if self.is_simple { targets & (self.exposing[0].shift(step) | self.exposing[1]) } else { targets }
    }

    #[inline(always)]
    fn clears(&self, from: Square, targets: B) -> bool {
        !targets.any()
            || (self.is_simple && !self.exposing[0].has(from) && !(self.exposing[1] & targets).any())
    }
}

/// Passes the legal moves on.
pub(super) struct LegalityFilter<'a, G: Geometry, S> {
    board: &'a Board<G>,
    tables: &'a Tables<G>,
    suspects: Option<Suspects<G::Bitboard>>,
    sink: &'a mut S,
}

impl<G: Geometry, S: MoveSink<G::Bitboard>> MoveSink<G::Bitboard> for LegalityFilter<'_, G, S> {
    #[inline(always)]
    fn piece(&mut self, from: Square, mut targets: G::Bitboard, flags: MoveFlags) {
        if let Some(suspects) = &self.suspects {
            if G::GENERAL {
                targets &= suspects.landings(flags);
            }
            if !(G::GENERAL && suspects.clears(from, targets)) {
                targets = self.board.filter(self.tables, suspects, from, targets, flags);
            }
        }
        self.sink.piece(from, targets, flags);
    }

    #[inline(always)]
    fn by_step(&mut self, step: i32, mut targets: G::Bitboard, flags: MoveFlags) {
        if let Some(suspects) = &self.suspects {
            if G::GENERAL {
                targets &= suspects.landings(flags);
            }
            if !G::GENERAL || suspects.among_steps(step, targets).any() {
                targets = self.board.filter_by_step(self.tables, suspects, step, targets, flags);
            }
        }
        self.sink.by_step(step, targets, flags);
    }
}

/// Collects where moves land, and whether one is en passant.
struct Landings<B>(B, bool);

impl<B: Bitboard> MoveSink<B> for Landings<B> {
    fn piece(&mut self, _: Square, targets: B, _: MoveFlags) {
        self.0 |= targets;
    }

    fn by_step(&mut self, _: i32, targets: B, flags: MoveFlags) {
        self.0 |= targets;
        self.1 |= targets.any() && flags.is(MoveKind::EnPassant);
    }
}

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub(super) fn legality_filter<'a, S>(
        &'a self,
        t: &'a Tables<G>,
        sink: &'a mut S,
    ) -> LegalityFilter<'a, G, S> {
        LegalityFilter {
            board: self,
            tables: t,
            suspects: if t.fairy.filters { self.suspects(t) } else { None },
            sink,
        }
    }

    #[inline(never)]
    fn suspects(&self, t: &Tables<G>) -> Option<Suspects<G::Bitboard>> {
        let (us, none, full) = (self.turn, G::Bitboard::EMPTY, G::Bitboard::FULL);
        let mut exposing = match t.legality() {
            _ if self.is_bikjang(t) => [full; 2],
            Legality::Pins if !self.has_exotic_checker(t) => [self.exotic_paths(t, !us); 2],
            Legality::None if !t.confined.any() => [none; 2],
            Legality::MakeAndTest if t.general.has_few_suspects && !self.in_check() => self.exposing_moves(t),
            _ => [full; 2],
        };
        if G::GENERAL {
            exposing[0] |= self.all_of_any(t.rules.captures.mutually_immune) & self.side(us);
        }
        let is_simple = t.rules.checks_allowed;
        let mut suspects = Suspects {
            exposing,
            checking: [none; 2],
            to_king: [none; 3],
            landings: full,
            is_simple,
            needs_making: self.needs_making(t),
        };
        if !t.rules.checks_allowed {
            let paths = self.exotic_paths(t, us);
            suspects.checking = [paths | self.may_check_unseen(t), paths];
            suspects.to_king = t.sightlines(self.king(!us), self.occupied());
        }
        if t.rules.must_capture {
            let Landings(squares, en_passant) = self.landings(t, Some(suspects), GenType::Noisy, full);
            if en_passant || (squares & self.side(!us)).any() {
                (suspects.landings, suspects.is_simple) = (self.side(!us), G::GENERAL && is_simple);
            }
        }
        ((exposing[0] | exposing[1]).any()
            || !suspects.is_simple
            || (G::GENERAL && suspects.landings != full))
            .then_some(suspects)
    }

    #[inline(always)]
    pub(super) fn needs_making(&self, t: &Tables<G>) -> bool {
        G::GENERAL && (t.general.shunning.any() || self.is_bikjang(t))
    }

    #[inline(never)]
    fn landings(
        &self,
        t: &Tables<G>,
        suspects: Option<Suspects<G::Bitboard>>,
        wanted: GenType,
        origins: G::Bitboard,
    ) -> Landings<G::Bitboard> {
        let mut found = Landings(G::Bitboard::EMPTY, false);
        self.generate_by_pins(
            t,
            wanted,
            origins,
            &mut LegalityFilter { board: self, tables: t, suspects, sink: &mut found },
        );
        found
    }

    /// Whether the side to move has a capture, where that rules out every other move.
    #[inline(always)]
    pub fn must_capture(&self, t: &Tables<G>) -> bool {
        G::FAIRY
            && t.rules.must_capture
            && self.suspects(t).is_some_and(|suspects| suspects.landings != G::Bitboard::FULL)
    }

    /// Where the pieces on `origins` can legally land.
    pub fn legal_landings(&self, t: &Tables<G>, origins: G::Bitboard) -> G::Bitboard {
        self.landings(t, self.suspects(t), GenType::All, origins).0
    }

    /// The pieces of the side to move that may uncover a check, or are no plain rook, bishop or knight.
    fn may_check_unseen(&self, t: &Tables<G>) -> G::Bitboard {
        let (us, king) = (self.turn, self.king(!self.turn));
        let mut pieces = self.all_of(PieceType::PAWN);
        let mut aimed = (t.rook_rays[king.index()] & self.parts[ROOK_LIKE])
            | (t.bishop_rays[king.index()] & self.parts[BISHOP_LIKE]);
        for unusual in &t.unusual_attackers {
            pieces |= self.all_of(unusual.piece_type);
            aimed |= unusual.origins[us.index()].slides[king.index()] & self.all_of(unusual.piece_type);
        }
        if let Some(shift) = &t.rules.shift {
            pieces |= self.shifters(shift);
        }
        for slider in (aimed & self.side(us)).squares() {
            let blockers = t.between(king, slider) & self.occupied();
            pieces |= if blockers.several() { G::Bitboard::EMPTY } else { blockers };
        }
        pieces
    }

    #[inline(never)]
    fn filter(
        &self,
        t: &Tables<G>,
        suspects: &Suspects<G::Bitboard>,
        from: Square,
        targets: G::Bitboard,
        flags: MoveFlags,
    ) -> G::Bitboard {
        let suspected = |[origins, landings]: [G::Bitboard; 2]| {
            if origins.has(from) { G::Bitboard::FULL } else { landings }
        };
        let mut legal = targets & suspects.landings(flags);
        let (king, mv) = (self.king(self.turn), Move::new(from, from, flags));
        if G::GENERAL && t.rules.captures.mutually_immune.has(self.type_at(from)) && !mv.moves_two() {
            legal &= !self.lettered_like(t, self.type_at(from));
        }
        if t.legality() == Legality::None && !t.confined.any() && !suspects.needs_making {
            return legal;
        }
        if t.legality() != Legality::Pins
            || (G::GENERAL && (suspects.needs_making || flags.is(MoveKind::Drop)))
        {
            let tested =
                if t.rules.checks_allowed { suspected(suspects.exposing) } else { G::Bitboard::FULL };
            // A side's only royal piece can be judged without making its move.
            let walks_alone = mv.is_plain()
                && t.general.has_few_suspects
                && !suspects.needs_making
                && t.rules.checks_allowed
                && self.royals(t) & self.side(self.turn) == G::Bitboard::of(from);
            let fails = |&to: &Square| match Move::new(from, to, flags) {
                mv if walks_alone && !self.occupied().has(to) => !self.is_safe_retreat(t, mv),
                mv => !self.passes_test(t, mv),
            };
            return legal ^ G::Bitboard::from_squares((legal & tested).squares().filter(fails));
        }
        // The king's moves, those of two pieces and en passant have had their full test.
        if from != king && !mv.moves_two() && !flags.is(MoveKind::EnPassant) {
            for to in (legal & suspected(suspects.exposing)).squares() {
                let after = (self.occupied() ^ G::Bitboard::of(from)) | G::Bitboard::of(to);
                if (self.attackers(t, !self.turn, king, after) & !G::Bitboard::of(to)).any() {
                    legal ^= G::Bitboard::of(to);
                }
            }
        }
        if !t.rules.checks_allowed {
            let unsure = if mv.is_plain() { suspected(suspects.checking) } else { G::Bitboard::FULL };
            let Parts { rook, bishop, knight } = t.parts(self.type_at(from));
            for (line, has) in suspects.to_king.into_iter().zip([rook, bishop, knight]) {
                legal &= if has { !line | unsure } else { G::Bitboard::FULL };
            }
            for to in (legal & unsure).squares() {
                if self.gives_check(t, Move::new(from, to, flags)) {
                    legal ^= G::Bitboard::of(to);
                }
            }
        }
        legal
    }

    #[inline(never)]
    fn filter_by_step(
        &self,
        t: &Tables<G>,
        suspects: &Suspects<G::Bitboard>,
        step: i32,
        targets: G::Bitboard,
        flags: MoveFlags,
    ) -> G::Bitboard {
        let suspected = suspects.among_steps(step, targets);
        let filtered = |to: Square| self.filter(t, suspects, to.offset(-step), G::Bitboard::of(to), flags);
        suspected.squares().fold(targets ^ suspected, |legal, to| legal | filtered(to))
    }

    #[inline(always)]
    pub(super) fn royals(&self, t: &Tables<G>) -> G::Bitboard {
        if G::GENERAL { self.all_of_any(t.royals) } else { self.all_of(PieceType::KING) }
    }

    /// The enemies that attack a royal piece of `color`. A king that may not be faced attacks as a rook.
    #[inline(always)]
    pub(crate) fn royal_attackers(&self, t: &Tables<G>, color: Color) -> G::Bitboard {
        let mut attackers = G::Bitboard::EMPTY;
        if !G::GENERAL || t.general.has_plain_checks {
            for royal in (self.royals(t) & self.side(color)).squares() {
                attackers |= self.attackers(t, !color, royal, self.occupied());
            }
        } else if t.royals.any() {
            attackers = self.unusual_checkers(t, color);
        }
        if self.has_king(color) {
            attackers |= self.facing_king(t, color, self.king(color), self.shields(t));
        }
        attackers
    }

    /// The pieces as they stand after `mv`, which need not be legal.
    #[inline(always)]
    pub(super) fn after(&self, t: &Tables<G>, mv: Move) -> Board<G> {
        let mut after = *self;
        after.move_pieces(t, mv, &mut ());
        after
    }

    /// Whether `mv`, once it is made, breaks no rule about checks or regions.
    #[inline(never)]
    pub(super) fn passes_test(&self, t: &Tables<G>, mv: Move) -> bool {
        if t.has_casualties() && self.destroys_own_royal(t, mv) {
            return false;
        }
        let after = self.after(t, mv);
        let minds_checks = || {
            let is_exposed =
                after.royal_attackers(t, self.turn).any() || (self.is_bikjang(t) && after.is_bikjang(t));
            !is_exposed && (t.rules.checks_allowed || !after.royal_attackers(t, !self.turn).any())
        };
        // Blowing up the enemy king ends the game, so no check matters.
        (after.is_blown_up(t, !self.turn) || minds_checks()) && !self.leaves_region(t, mv, &after)
    }

    #[inline(always)]
    fn leaves_region(&self, t: &Tables<G>, mv: Move, after: &Board<G>) -> bool {
        let strays =
            |piece_type| (after.pieces(self.turn, piece_type) & !t.region(self.turn, piece_type)).any();
        // A piece that promotes or explodes keeps to its region too, or it could capture where it does not attack.
        t.confined.types().any(strays)
            || (t.confined.any() && !mv.moves_two() && !t.region(self.turn, self.moved_type(mv)).has(mv.to()))
    }

    /// Whether `mv`, which need not be legal, takes a piece out of its region.
    pub(crate) fn strays(&self, t: &Tables<G>, mv: Move) -> bool {
        self.leaves_region(t, mv, &self.after(t, mv))
    }

    #[inline(never)]
    pub(crate) fn gives_check(&self, t: &Tables<G>, mv: Move) -> bool {
        self.after(t, mv).royal_attackers(t, !self.turn).any()
    }

    /// The enemies that attack a royal piece of the mover after `mv`, which need not be legal.
    pub(crate) fn exposers(&self, t: &Tables<G>, mv: Move) -> G::Bitboard {
        self.after(t, mv).royal_attackers(t, self.turn)
    }
}
