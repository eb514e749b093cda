//! Turns with more to them than one piece's move: a wall or a gated piece follows it, or only a drop will do.
//!
//! The move must be legal without its addition. One copy of the generator serves every sink here, because
//! each inlined copy costs build time.

use super::Board;
use super::cpu::vectorised;
use super::delta::DeltaSink;
use super::geometry::Geometry;
use super::sink::{Count, GenType, MoveSink, Origin};
use super::tables::Tables;
use crate::bitboard::Bitboard;
use crate::moves::{Move, MoveFlags, MoveKind};
use crate::piece::TypeSet;
use crate::rules::Walling;
use crate::square::Square;

/// Passes each move on with every addition that it can have.
struct Additions<'a, G: Geometry> {
    board: &'a Board<G>,
    t: &'a Tables<G>,
    has_walls: bool,
    gates: G::Bitboard,
    held: TypeSet,
    sink: &'a mut dyn MoveSink<G::Bitboard>,
}

impl<G: Geometry> Additions<'_, G> {
    #[inline(never)]
    fn with_walls(&mut self, origin: Origin, targets: G::Bitboard, flags: MoveFlags) {
        let Additions { board, t, .. } = *self;
        let moves_one = !(flags.moves_two() || flags.is(MoveKind::EnPassant) || flags.is(MoveKind::Drop));
        if t.general.has_walls_anywhere && moves_one {
            return self.sink.with_any_wall(origin, targets, flags, t.all & !board.obstacles());
        }
        vectorised(
            #[inline(always)]
            || {
                for to in targets.squares() {
                    let mv = Move::new(origin.of(to), to, flags);
                    let choices = board.wall_choices(t, mv);
                    if choices.any() {
                        self.sink.with_walls(mv, choices);
                    } else if t.walling() == Walling::Trail {
                        self.sink.piece(mv.from(), G::Bitboard::of(to), flags);
                    }
                }
            },
        );
    }

    fn with_gated(&mut self, from: Square, targets: G::Bitboard, flags: MoveFlags) {
        let (t, us) = (self.t, self.board.turn);
        let right = 2 * us.index() + usize::from(targets.first() < from);
        let castle = t.rules.castles[right].filter(|_| flags.is(MoveKind::Castling));
        for (gate, at_rook) in [(from, false)].into_iter().chain(castle.map(|c| (c.rook_from, true))) {
            if !self.gates.has(gate) || castle.is_some_and(|c| [c.king_to, c.rook_to].contains(&gate)) {
                continue;
            }
            for piece_type in self.held.types() {
                if t.rules.piece(piece_type).drop_region[us.index()].has(gate) {
                    self.sink.piece(from, targets, flags.gating(piece_type, at_rook));
                }
            }
        }
    }

    #[inline(never)]
    fn of_piece(&mut self, from: Square, targets: G::Bitboard, flags: MoveFlags) {
        if self.has_walls {
            return self.with_walls(Origin::Square(from), targets, flags);
        }
        self.sink.piece(from, targets, flags);
        if self.gates.has(from) {
            self.with_gated(from, targets, flags);
        }
    }

    #[inline(never)]
    fn of_steps(&mut self, step: i32, targets: G::Bitboard, flags: MoveFlags) {
        if self.has_walls {
            return self.with_walls(Origin::Step(step), targets, flags);
        }
        self.sink.by_step(step, targets, flags);
    }
}

impl<G: Geometry> MoveSink<G::Bitboard> for Additions<'_, G> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: G::Bitboard, flags: MoveFlags) {
        if targets.any() {
            self.of_piece(from, targets, flags);
        }
    }

    #[inline(always)]
    fn by_step(&mut self, step: i32, targets: G::Bitboard, flags: MoveFlags) {
        if targets.any() {
            self.of_steps(step, targets, flags);
        }
    }
}

impl<G: Geometry> Board<G> {
    /// Whether the moves of this position need [`Board::generate_special`].
    #[inline(always)]
    pub(super) fn has_special_turn(&self, t: &Tables<G>) -> bool {
        G::GENERAL
            && t.general.has_special_turns
            && (t.walling() != Walling::None || self.held_types(self.turn).any())
    }

    /// Whether the additions change the number of moves. A trail does not, as it leaves no choice.
    #[inline(always)]
    pub(super) fn has_special_count(&self, t: &Tables<G>) -> bool {
        self.has_special_turn(t) && (t.walling().is_chosen() || self.held_types(self.turn).any())
    }

    /// As `generate`, and unless `whole` is set, without the additions.
    #[inline(never)]
    pub(crate) fn generate_special(
        &self,
        t: &Tables<G>,
        wanted: GenType,
        origins: G::Bitboard,
        whole: bool,
        sink: &mut dyn MoveSink<G::Bitboard>,
    ) {
        if self.state().decided.is_some() {
            return;
        }
        let gates = whole && t.rules.has_gating();
        let mut additions = Additions {
            board: self,
            t,
            has_walls: whole && t.walling() != Walling::None,
            gates: if gates { self.unmoved_pieces(t, self.turn) } else { G::Bitboard::EMPTY },
            held: self.held_types(self.turn),
            sink,
        };
        let mut filter = self.legality_filter(t, &mut additions);
        if !self.must_drop(t) {
            if !self.is_waiting() {
                self.generate_by_pins(t, wanted, origins, &mut filter);
            }
            if G::GENERAL && t.general.has_odd_moves {
                self.odd_moves(t, wanted, origins, sink);
            }
        } else if wanted != GenType::Noisy {
            self.drops(t, self.drop_targets(t) & origins, &mut filter);
        }
    }

    /// Whether the side to move has a legal drop, where that rules out every other move.
    pub(crate) fn must_drop(&self, t: &Tables<G>) -> bool {
        t.rules.drops.is_some_and(|drops| drops.compulsory) && self.held_types(self.turn).any() && {
            let mut count = Count(0);
            self.drops(t, self.drop_targets(t), &mut self.legality_filter(t, &mut count));
            count.0 > 0
        }
    }

    fn drop_targets(&self, t: &Tables<G>) -> G::Bitboard {
        t.all & !self.obstacles() & self.answers_by_pins(t).unwrap_or(G::Bitboard::EMPTY)
    }

    /// Where the piece enters that `mv` gates, whoever is to move.
    pub(crate) fn gate(t: &Tables<G>, mv: Move) -> Option<Square> {
        let (_, at_rook) = mv.gated()?;
        let wing = t.rules.castles.iter().skip(usize::from(mv.to() < mv.from())).step_by(2);
        let castle = wing.flatten().find(|castle| at_rook && castle.king_from == mv.from());
        Some(castle.map_or(mv.from(), |castle| castle.rook_from))
    }

    /// Places the wall or the gated piece of `mv`, once the rest is done and the turn has passed.
    #[inline(never)]
    pub(super) fn make_addition(&mut self, t: &Tables<G>, mv: Move, delta: &mut impl DeltaSink) {
        let mover = !self.turn;
        if let Some(((piece_type, _), gate)) = mv.gated().zip(Self::gate(t, mv)) {
            self.take_from_hand(mover, piece_type, delta);
            self.put(t, mover, piece_type, gate, delta);
            self.find_kings(t);
        } else if let Some(square) = mv.wall() {
            self.place_wall(t, square);
            // The wall may stand in the way of en passant, or make it safe.
            if mv.is(MoveKind::DoubleStep) && mv.promotion().is_none() {
                self.withdraw_en_passant();
                self.offer_en_passant(t, Square(mv.from().0.midpoint(mv.to().0)));
            }
        }
    }
}
