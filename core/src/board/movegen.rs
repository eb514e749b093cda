//! Move generation, from the masks of checks and pins. `legality` removes what those cannot tell.

use super::geometry::Geometry;
use super::sink::{Count, Find, GenType, MoveSink, PawnSink};
use super::tables::Tables;
use super::{BISHOP_LIKE, Board, KNIGHT_LIKE, ROOK_LIKE};
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveFlags, MoveKind};
use crate::piece::{PieceType, TypeSet};

use crate::square::{Color, Square};

/// What one call of the generator knows about the destinations.
#[derive(Clone, Copy)]
pub(super) struct Targets<B> {
    pub empty: B,
    pub capturable: B,
    /// The destinations of the wanted moves, promotions apart.
    pub wanted: B,
    pub noisy: bool,
}

/// The generator is inlined wherever it is called, so the rest of core calls it through these few copies.
impl<G: Geometry> Board<G> {
    #[inline(never)]
    pub(crate) fn move_count(&self, t: &Tables<G>) -> u32 {
        self.count_moves(t)
    }

    #[inline(never)]
    pub(crate) fn list_moves(&self, t: &Tables<G>) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.generate(t, GenType::All, G::Bitboard::FULL, &mut moves);
        moves
    }

    #[inline(never)]
    pub(crate) fn has_move(&self, t: &Tables<G>, mv: Move) -> bool {
        self.is_legal(t, mv)
    }

    #[inline(never)]
    pub(crate) fn make_move(&mut self, t: &Tables<G>, mv: Move) {
        self.play(t, mv);
    }
}

impl<G: Geometry> Board<G> {
    #[inline(always)]
    pub fn count_moves(&self, t: &Tables<G>) -> u32 {
        let mut count = Count(0);
        self.generate_as(t, self.has_special_count(t), GenType::All, G::Bitboard::FULL, &mut count);
        count.0
    }

    /// Whether any bits at all are a legal move here.
    #[inline(always)]
    pub fn is_legal(&self, t: &Tables<G>, mv: Move) -> bool {
        let mut find = Find { sought: mv, found: false };
        self.generate(t, GenType::All, G::Bitboard::of(mv.from()), &mut find);
        find.found & (mv.to().index() < t.size().area())
    }

    /// Gives `sink` the wanted legal moves of the pieces on `origins`, and the drops onto those squares.
    #[inline(always)]
    pub fn generate(
        &self,
        t: &Tables<G>,
        wanted: GenType,
        origins: G::Bitboard,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        self.generate_as(t, self.has_special_turn(t), wanted, origins, sink);
    }

    #[inline(always)]
    fn generate_as(
        &self,
        t: &Tables<G>,
        is_special: bool,
        wanted: GenType,
        origins: G::Bitboard,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        if !G::FAIRY {
            self.generate_by_pins(t, wanted, origins, sink);
        } else if is_special {
            self.generate_special(t, wanted, origins, true, sink);
        } else if self.state().decided.is_none() {
            if !self.is_waiting() {
                self.generate_by_pins(t, wanted, origins, &mut self.legality_filter(t, sink));
            }
            if G::GENERAL && t.general.has_odd_moves {
                self.odd_moves(t, wanted, origins, sink);
            }
        }
    }

    /// The moves that are legal as far as checks and pins along lines can tell.
    #[inline(always)]
    pub(super) fn generate_by_pins(
        &self,
        t: &Tables<G>,
        wanted: GenType,
        origins: G::Bitboard,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        let (ours, enemies) = (self.side(self.turn), self.side(!self.turn));
        let king = self.king(self.turn);
        let empty = t.all & !self.obstacles();
        let own_prey = ours & t.self_capture & !self.royals(t);
        let targets = Targets {
            empty,
            capturable: enemies | own_prey,
            wanted: match wanted {
                GenType::All => empty | enemies | own_prey,
                GenType::Noisy => enemies,
                GenType::Quiet => empty | own_prey,
            },
            noisy: wanted != GenType::Quiet,
        };
        if origins.has(king) && self.has_king(self.turn) {
            self.king_moves(t, targets.wanted, wanted != GenType::Noisy, sink);
        } else if !t.has_king() && self.castling != 0 && wanted != GenType::Noisy {
            self.free_castlings(t, origins, sink);
        }
        if G::FAIRY && self.state().unmoved != 0 && t.rules.unmoved.swap && wanted != GenType::Noisy {
            self.swaps(t, origins, sink);
        }
        let Some(answers) = self.answers_by_pins(t) else { return };
        if t.has_drops() && wanted != GenType::Noisy {
            self.drops(t, empty & answers & origins, sink);
        }
        let mut passant = G::Bitboard::EMPTY;
        if let Some(passed) = self.en_passant {
            passant = self.en_passant_capturers(t, passed) & origins;
            if targets.noisy {
                self.en_passant_moves(t, passed, passant, sink);
                if let Some(second) = self.second_passed_square(t, passed) {
                    self.en_passant_moves(t, second, self.en_passant_capturers(t, second) & origins, sink);
                }
            }
        }

        // First the free pieces, then each pinned piece along its own pin.
        let (mut movers, mut allowed) = (ours & origins & !self.pinned, answers);
        let mut pinners = self.pinners.squares();
        loop {
            let pawns = movers & self.all_of(PieceType::PAWN);
            if pawns.any() && !(G::GENERAL && t.promoting_pieces.has(PieceType::PAWN)) {
                match self.turn {
                    Color::White => self.pawn_moves::<true>(t, pawns, passant, allowed, &targets, sink),
                    Color::Black => self.pawn_moves::<false>(t, pawns, passant, allowed, &targets, sink),
                }
            }
            if G::GENERAL && t.promoting_pieces.any() {
                let promoting = movers & self.all_of_any(t.promoting_pieces);
                if promoting.any() {
                    self.promoting_piece_moves(t, promoting, allowed, &targets, sink);
                }
                movers ^= promoting;
            }
            self.non_pawn_moves(t, movers, allowed & targets.wanted, empty, sink);
            let Some(pinner) = pinners.next() else { break };
            let pin = t.between(king, pinner) | G::Bitboard::of(pinner);
            (movers, allowed) = (ours & origins & pin, answers & pin);
        }
    }

    #[inline(always)]
    fn non_pawn_moves(
        &self,
        t: &Tables<G>,
        movers: G::Bitboard,
        allowed: G::Bitboard,
        empty: G::Bitboard,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        let occupied = self.obstacles();
        for from in (movers & self.parts[KNIGHT_LIKE]).squares() {
            sink.piece(from, t.knight(from) & allowed, MoveFlags::NORMAL);
        }
        // Sliders that are hemmed in are dropped together, which is cheaper than a lookup for each.
        let (open, up) = (empty | allowed, t.forward(Color::White));
        let beside_open = t.beside(open);
        let free_diagonally = beside_open.shift(up) | beside_open.shift(-up);
        let free_orthogonally = beside_open | open.shift(up) | open.shift(-up);
        for from in (movers & self.parts[BISHOP_LIKE] & free_diagonally).squares() {
            sink.piece(from, t.bishop(from, occupied) & allowed, MoveFlags::NORMAL);
        }
        for from in (movers & self.parts[ROOK_LIKE] & free_orthogonally).squares() {
            sink.piece(from, t.rook(from, occupied) & allowed, MoveFlags::NORMAL);
        }
        if let Some(shift) = &t.rules.shift {
            let allowed = if shift.captures { allowed } else { allowed & empty };
            for from in (movers & self.shifters(shift)).squares() {
                sink.piece(from, t.shift_steps[from.index()] & allowed, MoveKind::Shift.flags());
            }
        }
        for unusual in &t.unusual_movers {
            for from in (movers & self.all_of(unusual.piece_type)).squares() {
                let reach = t.unusual_moves(unusual, self.turn, from, occupied);
                let captures = match G::GENERAL && unusual.captures_as_it_moves {
                    true => reach & occupied,
                    false => t.unusual_attacks(unusual, self.turn, from, occupied) & occupied,
                };
                sink.piece(from, ((reach & empty) | captures) & allowed, MoveFlags::NORMAL);
            }
        }
        if G::FAIRY && self.state().unmoved != 0 && !t.fairy.first_leaps.is_empty() && !t.rules.unmoved.swap {
            for from in (movers & self.unmoved_pieces(t, self.turn) & !self.all_of(PieceType::KING)).squares()
            {
                sink.piece(from, self.first_leaps(t, from) & allowed, MoveFlags::NORMAL);
            }
        }
    }

    #[inline(always)]
    fn pawn_moves<const WHITE: bool>(
        &self,
        t: &Tables<G>,
        pawns: G::Bitboard,
        passant: G::Bitboard,
        allowed: G::Bitboard,
        targets: &Targets<G::Bitboard>,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        let us = if WHITE { Color::White } else { Color::Black };
        let (zones, up) = (&t.pawn_zones[us.index()], t.forward(us));
        let choices =
            if (pawns & zones.near_promotion).any() { self.promotion_choices(t, us) } else { TypeSet::EMPTY };
        let mut out = PawnSink {
            sink,
            promote: if targets.noisy && choices.any() {
                zones.promotion & allowed
            } else {
                G::Bitboard::EMPTY
            },
            stay: zones.may_stay[usize::from(choices.any())] & allowed & targets.wanted,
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
            let passed = self.en_passant.map_or(G::Bitboard::EMPTY, G::Bitboard::of);
            let (to_left, to_right) = (leftward & zones.veteran, rightward & zones.veteran);
            ahead |= (pawns & wide).shift(up) & capturable;
            left |= to_left.shift(up - 1) & empty & !(passant.shift(up - 1) & passed);
            right |= to_right.shift(up + 1) & empty & !(passant.shift(up + 1) & passed);
            out.add(
                -1,
                ((leftward & sideways).shift(-1) & empty) | ((leftward & wide).shift(-1) & capturable),
                MoveFlags::NORMAL,
            );
            out.add(
                1,
                ((rightward & sideways).shift(1) & empty) | ((rightward & wide).shift(1) & capturable),
                MoveFlags::NORMAL,
            );
            out.add(-up, (pawns & zones.backward).shift(-up) & empty, MoveFlags::NORMAL);
        }
        out.add(up - 1, left, MoveFlags::NORMAL);
        out.add(up + 1, right, MoveFlags::NORMAL);
        out.add(up, ahead, MoveFlags::NORMAL);
        out.add(2 * up, doubles, MoveKind::DoubleStep.flags());
        if t.has_triple_step() {
            let triples = (doubles & zones.triple_step.shift(2 * up)).shift(up) & empty;
            out.add(3 * up, triples, MoveKind::DoubleStep.flags());
        }
    }

    #[inline(always)]
    fn en_passant_moves(
        &self,
        t: &Tables<G>,
        passed: Square,
        capturers: G::Bitboard,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        let zones = &t.pawn_zones[self.turn.index()];
        let promotes = zones.promotion.has(passed) && !(G::GENERAL && t.rules.pawn.en_passant_never_promotes);
        let choices = if promotes { self.promotion_choices(t, self.turn) } else { TypeSet::EMPTY };
        let stay = zones.may_stay[usize::from(choices.any())];
        let mut out = PawnSink { sink, promote: zones.promotion, stay, choices };
        for from in capturers.squares() {
            out.add(
                i32::from(passed.0) - i32::from(from.0),
                G::Bitboard::of(passed),
                MoveKind::EnPassant.flags(),
            );
        }
    }

    #[inline(always)]
    fn king_moves(
        &self,
        t: &Tables<G>,
        wanted: G::Bitboard,
        castling: bool,
        sink: &mut impl MoveSink<G::Bitboard>,
    ) {
        let (us, them) = (self.turn, !self.turn);
        let king = self.king(us);
        let without_king = self.occupied() ^ G::Bitboard::of(king);
        let mut safe = if G::FAIRY { self.king_reach(t) } else { t.king_steps[king.index()] } & wanted;
        if G::GENERAL && t.rules.royal.may_not_flee && self.in_check() {
            safe &= if self.checkers.several() { G::Bitboard::EMPTY } else { self.checkers };
        }
        // Under other rules of check, the legality filter decides.
        if !G::GENERAL || (t.general.has_plain_checks && t.royals.has(PieceType::KING)) {
            for to in safe.squares() {
                if (self.attackers(t, them, to, without_king) | self.facing_king(t, us, to, without_king))
                    .any()
                {
                    safe ^= G::Bitboard::of(to);
                }
            }
        }
        sink.piece(king, safe, MoveFlags::NORMAL);

        if !castling || self.castling >> (2 * us.index()) & 3 == 0 {
            return;
        }
        if G::FAIRY {
            return self.free_castlings(t, G::Bitboard::FULL, sink);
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
            let cleared = without_king ^ G::Bitboard::of(castle.rook_from);
            let mut landing = G::Bitboard::of(castle.king_to);
            for square in (castle.king_crosses | landing).squares() {
                if self.attackers(t, them, square, cleared).any() {
                    landing = G::Bitboard::EMPTY;
                    break;
                }
            }
            sink.piece(king, landing, MoveKind::Castling.flags());
        }
    }
}
