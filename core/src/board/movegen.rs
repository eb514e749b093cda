//! Legal move generation, from the masks of checks and pins.

use super::sink::{Count, Find, PawnSink};
use super::{BISHOP_LIKE, Bits, Board, Geometry, KNIGHT_LIKE, Kind, MoveSink, ROOK_LIKE, Tables, Tag};
use crate::{Color, Move, Square};

/// Which moves to generate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    All,
    /// Captures of enemy men, and promotions.
    Noisy,
    Quiet,
}

/// What one call of the generator knows about the destinations.
#[derive(Clone, Copy)]
struct Targets<B> {
    empty: B,
    capturable: B,
    /// The destinations of the wanted moves, promotions apart.
    wanted: B,
    noisy: bool,
}

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub fn count_moves(&self, t: &Tables<G>) -> u32 {
        let mut count = Count(0);
        self.generate(t, Wanted::All, G::Bits::FULL, &mut count);
        count.0
    }

    /// Whether any 24 bits at all are a legal move here.
    #[inline(always)]
    pub fn is_legal(&self, t: &Tables<G>, mv: Move) -> bool {
        let mut find = Find { sought: mv, found: false };
        self.generate(t, Wanted::All, G::Bits::of(mv.from()), &mut find);
        find.found & (mv.to().index() < t.size().area()) & (mv.to().0 < 128)
    }

    /// Gives `sink` the wanted legal moves of the men on `origins`.
    #[inline(always)]
    pub fn generate(
        &self,
        t: &Tables<G>,
        wanted: Wanted,
        origins: G::Bits,
        sink: &mut impl MoveSink<G::Bits>,
    ) {
        if !G::FAIRY {
            self.generate_by_pins(t, wanted, origins, sink);
        } else if self.extra().decided.is_none() {
            self.generate_by_pins(t, wanted, origins, &mut self.sieve(t, sink));
        }
    }

    /// The moves that are legal as far as checks and pins along lines can tell.
    #[inline(always)]
    pub(super) fn generate_by_pins(
        &self,
        t: &Tables<G>,
        wanted: Wanted,
        origins: G::Bits,
        sink: &mut impl MoveSink<G::Bits>,
    ) {
        let (ours, enemies) = (self.side(self.turn), self.side(!self.turn));
        let king = self.king(self.turn);
        let empty = t.all & !(ours | enemies);
        let own_prey = ours & t.self_capture & !self.all_of(Kind::KING);
        let targets = Targets {
            empty,
            capturable: enemies | own_prey,
            wanted: match wanted {
                Wanted::All => empty | enemies | own_prey,
                Wanted::Noisy => enemies,
                Wanted::Quiet => empty | own_prey,
            },
            noisy: wanted != Wanted::Quiet,
        };
        if origins.has(king) {
            self.king_moves(t, targets.wanted, wanted != Wanted::Noisy, sink);
        }
        if G::FAIRY && self.extra().unmoved != 0 && t.rules.unmoved.swap && wanted != Wanted::Noisy {
            self.swaps(t, origins, sink);
        }
        let mut answers = G::Bits::FULL;
        if self.in_check() && !self.has_exotic_checker(t) {
            if self.checkers.several() {
                return;
            }
            answers = self.check_answers(t);
        }
        let mut passant = G::Bits::EMPTY;
        if let Some(passed) = self.en_passant {
            passant = self.en_passant_capturers(t, passed) & origins;
            if targets.noisy {
                self.en_passant_moves(t, passed, passant, sink);
            }
        }

        // First the free men, then each pinned man along its own pin.
        let (mut movers, mut allowed) = (ours & origins & !self.pinned, answers);
        let mut pinners = self.pinners.squares();
        loop {
            let pawns = movers & self.all_of(Kind::PAWN);
            if pawns.any() {
                match self.turn {
                    Color::White => self.pawn_moves::<true>(t, pawns, passant, allowed, &targets, sink),
                    Color::Black => self.pawn_moves::<false>(t, pawns, passant, allowed, &targets, sink),
                }
            }
            self.officer_moves(t, movers, allowed & targets.wanted, empty, sink);
            let Some(pinner) = pinners.next() else { break };
            let pin = t.between(king, pinner) | G::Bits::of(pinner);
            (movers, allowed) = (ours & origins & pin, answers & pin);
        }
    }

    #[inline(always)]
    fn officer_moves(
        &self,
        t: &Tables<G>,
        movers: G::Bits,
        allowed: G::Bits,
        empty: G::Bits,
        sink: &mut impl MoveSink<G::Bits>,
    ) {
        let occupied = self.occupied();
        for from in (movers & self.parts[KNIGHT_LIKE]).squares() {
            sink.piece(from, t.knight(from) & allowed, Tag::PLAIN);
        }
        // Sliders that are hemmed in are dropped together, which is cheaper than a lookup for each.
        let (open, up) = (empty | allowed, t.forward(Color::White));
        let beside_open = t.beside(open);
        let free_diagonally = beside_open.shift(up) | beside_open.shift(-up);
        let free_orthogonally = beside_open | open.shift(up) | open.shift(-up);
        for from in (movers & self.parts[BISHOP_LIKE] & free_diagonally).squares() {
            sink.piece(from, t.bishop(from, occupied) & allowed, Tag::PLAIN);
        }
        for from in (movers & self.parts[ROOK_LIKE] & free_orthogonally).squares() {
            sink.piece(from, t.rook(from, occupied) & allowed, Tag::PLAIN);
        }
        if let Some(shift) = &t.rules.shift {
            let allowed = if shift.captures { allowed } else { allowed & empty };
            for from in (movers & self.shifters(shift)).squares() {
                sink.piece(from, t.shift_steps[from.index()] & allowed, Tag::SHIFT);
            }
        }
        for unusual in &t.unusual_movers {
            for from in (movers & self.all_of(unusual.kind)).squares() {
                let quiet = t.unusual_moves(unusual, self.turn, from, occupied) & empty;
                let captures = t.unusual_attacks(unusual, self.turn, from, occupied) & occupied;
                sink.piece(from, (quiet | captures) & allowed, Tag::PLAIN);
            }
        }
        if G::FAIRY && self.extra().unmoved != 0 && !t.rules.unmoved.swap {
            for from in (movers & self.unmoved_men(t, self.turn) & !self.all_of(Kind::KING)).squares() {
                sink.piece(from, self.first_leaps(t, from) & allowed, Tag::PLAIN);
            }
        }
    }

    #[inline(always)]
    fn pawn_moves<const WHITE: bool>(
        &self,
        t: &Tables<G>,
        pawns: G::Bits,
        passant: G::Bits,
        allowed: G::Bits,
        targets: &Targets<G::Bits>,
        sink: &mut impl MoveSink<G::Bits>,
    ) {
        let us = if WHITE { Color::White } else { Color::Black };
        let (zones, up) = (&t.pawn_zones[us.index()], t.forward(us));
        let choices = if (pawns & zones.near_promotion).any() { self.promotion_choices(t, us) } else { 0 };
        let mut out = PawnSink {
            sink,
            promote: if targets.noisy && choices != 0 { zones.promotion & allowed } else { G::Bits::EMPTY },
            stay: zones.may_stay[usize::from(choices != 0)] & allowed & targets.wanted,
            choices,
        };
        let Targets { empty, capturable, .. } = *targets;
        if t.has_other_pawns() {
            return t.other_pawn_moves(us, pawns, empty, capturable, &mut out);
        }
        let (leftward, rightward) = (pawns & t.has_left, pawns & t.has_right);
        let mut ahead = pawns.shift(up) & empty;
        let mut left = leftward.shift(up - 1) & capturable;
        let mut right = rightward.shift(up + 1) & capturable;
        let doubles = ((pawns & zones.double_step).shift(up) & empty).shift(up) & empty;

        if (pawns & zones.unorthodox).any() {
            let (wide, sideways) = (zones.wide_capture, zones.sideways);
            // Where a veteran may capture en passant, its diagonal step is that capture.
            let passed = self.en_passant.map_or(G::Bits::EMPTY, G::Bits::of);
            let (to_left, to_right) = (leftward & zones.veteran, rightward & zones.veteran);
            ahead |= (pawns & wide).shift(up) & capturable;
            left |= to_left.shift(up - 1) & empty & !(passant.shift(up - 1) & passed);
            right |= to_right.shift(up + 1) & empty & !(passant.shift(up + 1) & passed);
            out.add(
                -1,
                ((leftward & sideways).shift(-1) & empty) | ((leftward & wide).shift(-1) & capturable),
                Tag::PLAIN,
            );
            out.add(
                1,
                ((rightward & sideways).shift(1) & empty) | ((rightward & wide).shift(1) & capturable),
                Tag::PLAIN,
            );
            out.add(-up, (pawns & zones.backward).shift(-up) & empty, Tag::PLAIN);
        }
        out.add(up - 1, left, Tag::PLAIN);
        out.add(up + 1, right, Tag::PLAIN);
        out.add(up, ahead, Tag::PLAIN);
        out.add(2 * up, doubles, Tag::DOUBLE_STEP);
    }

    #[inline(always)]
    fn en_passant_moves(
        &self,
        t: &Tables<G>,
        passed: Square,
        capturers: G::Bits,
        sink: &mut impl MoveSink<G::Bits>,
    ) {
        let zones = &t.pawn_zones[self.turn.index()];
        let choices = if zones.promotion.has(passed) { self.promotion_choices(t, self.turn) } else { 0 };
        let stay = zones.may_stay[usize::from(choices != 0)];
        let mut out = PawnSink { sink, promote: zones.promotion, stay, choices };
        for from in capturers.squares() {
            out.add(i32::from(passed.0) - i32::from(from.0), G::Bits::of(passed), Tag::EN_PASSANT);
        }
    }

    #[inline(always)]
    fn king_moves(&self, t: &Tables<G>, wanted: G::Bits, castling: bool, sink: &mut impl MoveSink<G::Bits>) {
        let (us, them) = (self.turn, !self.turn);
        let king = self.king(us);
        let without_king = self.occupied() ^ G::Bits::of(king);
        let mut safe = if G::FAIRY { self.king_reach(t) } else { t.king_steps[king.index()] } & wanted;
        for to in safe.squares() {
            if self.attackers(t, them, to, without_king).any() {
                safe ^= G::Bits::of(to);
            }
        }
        sink.piece(king, safe, Tag::PLAIN);

        if !castling || self.castling >> (2 * us.index()) & 3 == 0 {
            return;
        }
        if G::FAIRY {
            return self.free_castlings(t, sink);
        }
        for right in [2 * us.index(), 2 * us.index() + 1] {
            let Some(castle) = &t.castles[right] else { continue };
            if (castle.must_be_empty & without_king).any()
                || self.castling >> right & 1 == 0
                || self.in_check()
                || self.ply < t.rules.castling_banned_plies
            {
                continue;
            }
            // A rook that is not in the corner may have been shielding the king's path.
            let cleared = without_king ^ G::Bits::of(castle.rook_from);
            let mut landing = G::Bits::of(castle.king_to);
            for square in (castle.king_crosses | landing).squares() {
                if self.attackers(t, them, square, cleared).any() {
                    landing = G::Bits::EMPTY;
                    break;
                }
            }
            sink.piece(king, landing, Tag::CASTLING);
        }
    }
}
