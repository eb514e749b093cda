//! The terms of the general tier's rules: extinction, explosions, gates, and the fight for the last move.

use symchess_core::Color;
use symchess_core::board::{Bitboard, Geometry, PieceType};

use super::general_layout::{ARMY_STEPS, FEW, FREEDOM_STEPS, NEIGHBOUR_STEPS};
use super::pieces::Attacks;
use super::{Evaluator, Sink};

/// An explosion's net gain is told apart in steps of this many centipawns.
const BLAST_STEP: i32 = 250;
/// Territory is traced for this many moves.
const TERRITORY_MOVES: usize = 6;

#[inline(always)]
pub(super) fn capped(count: u32, steps: usize) -> usize {
    (count as usize).min(steps - 1)
}

impl<G: Geometry> Evaluator<'_, G> {
    #[inline(always)]
    pub(super) fn general_terms(
        &self,
        us: Color,
        ours: &Attacks<G>,
        theirs: &Attacks<G>,
        sink: &mut impl Sink,
    ) {
        let Evaluator { t, layout, board } = *self;
        let (terms, rule, row) = (&layout.general, &t.rules.end.extinction, usize::from(board.turn() == us));
        let to_spare = |pieces: G::Bitboard| pieces.count().saturating_sub(u32::from(rule.count) + 1);
        for piece_type in rule.types[us.index()].types() {
            let pieces = board.pieces(us, piece_type);
            if let Some(first) = terms.spare_pieces {
                sink.add(us, first + capped(to_spare(pieces), FEW), 1);
            }
            if let Some(first) = terms.last_piece_attacked {
                sink.add(us, first + row, (to_spare(pieces) == 0 && (pieces & theirs.all).any()).into());
            }
        }
        if let Some(first) = terms.army_left {
            sink.add(us, first + capped(to_spare(board.side(us)), ARMY_STEPS), 1);
        }
        if let Some(first) = terms.forced_targets {
            sink.add(us, first + row * FEW + capped((ours.all & board.side(!us)).count(), FEW), 1);
        }
        if let Some(offers) = &terms.offers {
            self.offer_terms(offers, us, [ours, theirs], sink);
        }
        if let Some(first) = terms.gates_left {
            let held = board.held_types(us).types().map(|own| i32::from(board.in_hand(us, own))).sum();
            sink.add(us, first + capped(board.unmoved_pieces(t, us).count(), FEW), held);
        }
        if let Some(first) = terms.pawn_type_distance {
            for (piece_type, steps) in &terms.pawn_types {
                for pawn in board.pieces(us, *piece_type).squares() {
                    sink.add(us, first + usize::from(steps[us.index()][pawn.index()]) - 1, 1);
                }
            }
        }
        if let Some(first) = terms.freedom {
            sink.add(us, first + row * FREEDOM_STEPS + capped(self.freedom(us), FREEDOM_STEPS), 1);
        }
        if let Some(first) = terms.territory.filter(|_| us == Color::White) {
            for (color, [near, far]) in Color::BOTH.into_iter().zip(self.territories()) {
                sink.add(color, first, near as i32);
                sink.add(color, first + 1, far as i32);
            }
        }
        if t.explodes() {
            self.explosion_terms(us, ours, row, sink);
        }
    }

    #[inline(always)]
    fn explosion_terms(&self, us: Color, ours: &Attacks<G>, row: usize, sink: &mut impl Sink) {
        let Evaluator { t, layout, board } = *self;
        let terms = &layout.general;
        let attacks = ours.by_type.as_ref().iter().fold(ours.by_pawns, |set, &reached| set | reached);
        if let Some(first) = terms.king_neighbours.filter(|_| terms.guards_king[us.index()]) {
            sink.add(
                us,
                first + capped((t.neighbours(board.king(us)) & board.side(us)).count(), NEIGHBOUR_STEPS),
                1,
            );
        }
        let own_king =
            if terms.guards_king[us.index()] { t.neighbours(board.king(us)) } else { G::Bitboard::EMPTY };
        if let Some(first) = terms.blast_on_king.filter(|_| terms.guards_king[(!us).index()]) {
            let near = attacks & t.neighbours(board.king(!us)) & !own_king;
            sink.add(us, first + 2 * row * FEW + capped((near & !board.occupied()).count(), FEW), 1);
            sink.add(us, first + (2 * row + 1) * FEW + capped((near & board.side(!us)).count(), FEW), 1);
        }
        if let Some(first) = terms.best_blast {
            let mut best = 0;
            for target in (attacks & board.side(!us) & !own_king).squares() {
                let mut types = layout.non_pawns.iter().zip(ours.by_type.as_ref());
                let mut gain = match ours.by_pawns.has(target) {
                    true => -layout.nominal[PieceType::PAWN.index()],
                    false => {
                        types.find(|(_, reached)| reached.has(target)).map_or(0, |(own, _)| -own.nominal)
                    }
                };
                for square in (board.blast(t, target) | G::Bitboard::of(target)).squares() {
                    let value = layout.nominal[board.type_at(square).index()];
                    gain += if board.side(us).has(square) { -value } else { value };
                }
                best = best.max(gain);
            }
            sink.add(us, first + row * FEW + capped(((best + BLAST_STEP / 2) / BLAST_STEP) as u32, FEW), 1);
        }
    }

    /// The steps and captures of `us`, whoever is to move.
    #[inline(never)]
    fn freedom(&self, us: Color) -> u32 {
        let Evaluator { t, board, .. } = *self;
        let (obstacles, mut count) = (board.obstacles(), 0);
        for from in board.side(us).squares() {
            let attacks = match board.type_at(from) {
                PieceType::PAWN => t.pawn_attack_set(us, G::Bitboard::of(from)),
                piece_type => t.piece_attacks(us, piece_type, from, obstacles),
            };
            let steps = t.quiet_moves(us, board.type_at(from), from, obstacles) & !obstacles;
            count += (steps | (attacks & board.side(!us))).count();
        }
        count
    }

    /// For each side, the empty squares that it reaches sooner than the other: in one move, and in more.
    #[inline(never)]
    fn territories(&self) -> [[u32; 2]; 2] {
        let Evaluator { t, board, .. } = *self;
        let obstacles = board.obstacles();
        let (mut open, mut counts) = (t.all & !obstacles, [[0; 2]; 2]);
        let mut fronts = Color::BOTH.map(|color| board.side(color));
        // Further on, a side's pieces are taken to move like the first of its types.
        let types = Color::BOTH.map(|color| board.side(color).squares().map(|at| board.type_at(at)).min());
        for moves in 0..TERRITORY_MOVES {
            for color in Color::BOTH {
                let mut next = G::Bitboard::EMPTY;
                for from in fronts[color.index()].squares() {
                    let piece_type =
                        types[color.index()].filter(|_| moves > 0).unwrap_or(board.type_at(from));
                    next |= t.quiet_moves(color, piece_type, from, obstacles);
                }
                fronts[color.index()] = next & open;
            }
            for side in 0..2 {
                counts[side][moves.min(1)] += (fronts[side] & !fronts[1 - side]).count();
            }
            open &= !(fronts[0] | fronts[1]);
            if !open.any() || !(fronts[0] | fronts[1]).any() {
                break;
            }
        }
        counts
    }
}
