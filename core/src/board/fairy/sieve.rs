//! Sifting out the moves that pins allow and another rule forbids: those that let an exotic piece
//! take the king, checks where checks are banned, and all but captures where a capture is compulsory.

use crate::board::{
    BISHOP_LIKE, Bits, Board, Geometry, Kind, MoveSink, Parts, ROOK_LIKE, Tables, Tag, Wanted,
};
use crate::{Move, Square};

/// Which moves of a position need a test of their own.
#[derive(Clone, Copy)]
struct Doubts<B> {
    /// A move from the first or to the second may expose its own king.
    exposing: [B; 2],
    /// A move from the first or to the second may give check in a way that `to_king` does not show.
    checking: [B; 2],
    /// The sightlines of the enemy king, where checks are banned.
    to_king: [B; 3],
    /// Where a move must land, unless it is en passant.
    landings: B,
}

/// Passes the legal moves on.
pub(in crate::board) struct Sieve<'a, G: Geometry, S> {
    board: &'a Board<G>,
    tables: &'a Tables<G>,
    doubts: Option<Doubts<G::Bits>>,
    sink: &'a mut S,
}

impl<G: Geometry, S: MoveSink<G::Bits>> MoveSink<G::Bits> for Sieve<'_, G, S> {
    #[inline(always)]
    fn piece(&mut self, from: Square, mut targets: G::Bits, tag: Tag) {
        if let Some(doubts) = &self.doubts {
            targets = self.board.sift(self.tables, doubts, from, targets, tag);
        }
        self.sink.piece(from, targets, tag);
    }

    #[inline(always)]
    fn pawns(&mut self, step: i32, mut targets: G::Bits, tag: Tag) {
        if let Some(doubts) = &self.doubts {
            targets = self.board.sift_pawns(self.tables, doubts, step, targets, tag);
        }
        self.sink.pawns(step, targets, tag);
    }
}

/// Collects where moves land, and whether one is en passant.
struct Landings<B>(B, bool);

impl<B: Bits> MoveSink<B> for Landings<B> {
    fn piece(&mut self, _: Square, targets: B, _: Tag) {
        self.0 |= targets;
    }

    fn pawns(&mut self, _: i32, targets: B, tag: Tag) {
        self.0 |= targets;
        self.1 |= targets.any() && is_en_passant(tag);
    }
}

fn is_en_passant(tag: Tag) -> bool {
    Move::new(Square(0), Square(0), tag).has(Tag::EN_PASSANT)
}

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub(in crate::board) fn sieve<'a, S>(&'a self, t: &'a Tables<G>, sink: &'a mut S) -> Sieve<'a, G, S> {
        Sieve { board: self, tables: t, doubts: if t.fairy.sifts { self.doubts(t) } else { None }, sink }
    }

    #[inline(never)]
    fn doubts(&self, t: &Tables<G>) -> Option<Doubts<G::Bits>> {
        let (us, none, full) = (self.turn, G::Bits::EMPTY, G::Bits::FULL);
        let exposing = [if self.has_exotic_checker(t) { full } else { self.exotic_paths(t, !us) }; 2];
        let mut doubts = Doubts { exposing, checking: [none; 2], to_king: [none; 3], landings: full };
        if !t.rules.checks_allowed {
            let paths = self.exotic_paths(t, us);
            doubts.checking = [paths | self.may_check_unseen(t), paths];
            doubts.to_king = t.sightlines(self.king(!us), self.occupied());
        }
        if t.rules.must_capture {
            let Landings(squares, en_passant) = self.landings(t, Some(doubts), Wanted::Noisy, full);
            if en_passant || (squares & self.side(!us)).any() {
                doubts.landings = self.side(!us);
            }
        }
        (exposing[0].any() || !t.rules.checks_allowed || doubts.landings != full).then_some(doubts)
    }

    #[inline(never)]
    fn landings(
        &self,
        t: &Tables<G>,
        doubts: Option<Doubts<G::Bits>>,
        wanted: Wanted,
        origins: G::Bits,
    ) -> Landings<G::Bits> {
        let mut found = Landings(G::Bits::EMPTY, false);
        self.generate_by_pins(
            t,
            wanted,
            origins,
            &mut Sieve { board: self, tables: t, doubts, sink: &mut found },
        );
        found
    }

    /// Where the men on `origins` can legally land.
    pub(super) fn legal_landings(&self, t: &Tables<G>, origins: G::Bits) -> G::Bits {
        self.landings(t, self.doubts(t), Wanted::All, origins).0
    }

    /// The men of the side to move that may uncover a check, or are no plain rook, bishop or knight.
    fn may_check_unseen(&self, t: &Tables<G>) -> G::Bits {
        let (us, king) = (self.turn, self.king(!self.turn));
        let mut men = self.all_of(Kind::PAWN);
        let mut aimed = (t.rook_rays[king.index()] & self.parts[ROOK_LIKE])
            | (t.bishop_rays[king.index()] & self.parts[BISHOP_LIKE]);
        for unusual in &t.unusual_attackers {
            men |= self.all_of(unusual.kind);
            aimed |= unusual.capture[(!us).index()].slides[king.index()] & self.all_of(unusual.kind);
        }
        if let Some(shift) = &t.rules.shift {
            men |= self.shifters(shift);
        }
        for slider in (aimed & self.side(us)).squares() {
            let blockers = t.between(king, slider) & self.occupied();
            men |= if blockers.several() { G::Bits::EMPTY } else { blockers };
        }
        men
    }

    #[inline(never)]
    fn sift(
        &self,
        t: &Tables<G>,
        doubts: &Doubts<G::Bits>,
        from: Square,
        targets: G::Bits,
        tag: Tag,
    ) -> G::Bits {
        let doubted =
            |[origins, landings]: [G::Bits; 2]| if origins.has(from) { G::Bits::FULL } else { landings };
        let mut legal = targets & if is_en_passant(tag) { G::Bits::FULL } else { doubts.landings };
        let (king, mv) = (self.king(self.turn), Move::new(from, from, tag));
        // The king's moves, those of two men and en passant have had their full test.
        if from != king && !mv.moves_two() && !is_en_passant(tag) {
            for to in (legal & doubted(doubts.exposing)).squares() {
                let after = (self.occupied() ^ G::Bits::of(from)) | G::Bits::of(to);
                if (self.attackers(t, !self.turn, king, after) & !G::Bits::of(to)).any() {
                    legal ^= G::Bits::of(to);
                }
            }
        }
        if !t.rules.checks_allowed {
            let unsure = if mv.is_plain() { doubted(doubts.checking) } else { G::Bits::FULL };
            let Parts { rook, bishop, knight } = t.parts(self.kind_at(from));
            for (line, has) in doubts.to_king.into_iter().zip([rook, bishop, knight]) {
                legal &= if has { !line | unsure } else { G::Bits::FULL };
            }
            for to in (legal & unsure).squares() {
                if self.gives_check(t, Move::new(from, to, tag)) {
                    legal ^= G::Bits::of(to);
                }
            }
        }
        legal
    }

    #[inline(never)]
    fn sift_pawns(
        &self,
        t: &Tables<G>,
        doubts: &Doubts<G::Bits>,
        step: i32,
        targets: G::Bits,
        tag: Tag,
    ) -> G::Bits {
        let is_simple = t.rules.checks_allowed && doubts.landings == G::Bits::FULL;
        let doubted = if is_simple { doubts.exposing[0].shift(step) | doubts.exposing[1] } else { targets };
        let sifted = |to: Square| self.sift(t, doubts, to.offset(-step), G::Bits::of(to), tag);
        (targets & doubted).squares().fold(targets & !doubted, |legal, to| legal | sifted(to))
    }

    #[inline(never)]
    pub(crate) fn gives_check(&self, t: &Tables<G>, mv: Move) -> bool {
        let mut after = *self;
        after.move_men(t, mv);
        after.attackers(t, self.turn, after.king(after.turn), after.occupied()).any()
    }

    /// Whether `mv`, which need not be legal, leaves its own king attacked.
    pub(crate) fn exposes_king(&self, t: &Tables<G>, mv: Move) -> bool {
        let mut after = *self;
        after.move_men(t, mv);
        after.attackers(t, after.turn, after.king(self.turn), after.occupied()).any()
    }
}
