//! Static exchange evaluation (SEE): what a series of captures on one square is worth.

use symchess_core::board::{Bitboard, Board, ByType, Geometry, MoveKind, PieceType, Tables};
use symchess_core::{Move, Variant};

use crate::tie_break::TieBreak;

#[derive(Clone)]
pub struct See {
    /// By piece type. An empty square and the king are worth nothing.
    values: ByType<i32>,
    /// The king comes last.
    cheapest_first: Vec<PieceType>,
    pub tie_break: TieBreak,
}

impl See {
    pub fn new(variant: &Variant, values: ByType<i32>) -> See {
        let mut cheapest_first: Vec<PieceType> = variant.rules().types().collect();
        cheapest_first.sort_by_key(|&piece_type| (piece_type == PieceType::KING, values[piece_type.index()]));
        See { values, cheapest_first, tie_break: TieBreak::new(variant) }
    }

    #[inline(always)]
    pub fn value(&self, piece_type: PieceType) -> i32 {
        self.values[piece_type.index()]
    }

    /// The material that `mv` wins at once, which is negative for taking one's own piece.
    #[inline(always)]
    pub fn gain<G: Geometry>(&self, board: &Board<G>, mv: Move) -> i32 {
        if G::FAIRY && mv.moves_two() {
            return 0;
        }
        let taken =
            self.value(if mv.is(MoveKind::EnPassant) { PieceType::PAWN } else { board.type_at(mv.to()) });
        let promoted = mv
            .promotion()
            .map_or(0, |piece_type| self.value(piece_type) - self.value(board.type_at(mv.from())));
        promoted + if board.side(board.turn()).has(mv.to()) { -taken } else { taken }
    }

    /// Whether `mv` wins at least `threshold` when both sides recapture as well as they can.
    #[inline(always)]
    pub fn ge<G: Geometry>(&self, t: &Tables<G>, board: &Board<G>, mv: Move, threshold: i32) -> bool {
        let mut balance = self.gain(board, mv) - threshold;
        if balance < 0 {
            return false;
        }
        balance -= self.value(mv.promotion().unwrap_or(board.moved_type(mv)));
        if balance >= 0 {
            return true;
        }
        let target = mv.to();
        let mut occupied = board.occupied() & !(G::Bitboard::of(mv.from()) | G::Bitboard::of(target));
        let (mut side, mut king_took) = (!board.turn(), false);
        loop {
            let attackers = board.attackers(t, side, target, occupied) & occupied;
            if !attackers.any() {
                return side != board.turn();
            }
            if king_took {
                return side == board.turn();
            }
            let mut taker = PieceType::KING;
            for &piece_type in &self.cheapest_first {
                if (attackers & board.all_of(piece_type)).any() {
                    taker = piece_type;
                    break;
                }
            }
            let takers = attackers & board.all_of(taker);
            let mut from = takers.first();
            for other in takers.without_first().squares() {
                if self.tie_break.of_square(side, other) < self.tie_break.of_square(side, from) {
                    from = other;
                }
            }
            occupied ^= G::Bitboard::of(from);
            balance = -balance - 1 - self.value(taker);
            king_took = taker == PieceType::KING;
            if balance >= 0 && !king_took {
                return side == board.turn();
            }
            side = !side;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_are_worth_what_counting_says() {
        let russian = Variant::builtin("russian").unwrap();
        let mut values: ByType<i32> = [0; _];
        for (letter, value) in [('P', 100), ('N', 300), ('R', 500), ('Q', 900)] {
            values[russian.rules().type_of(letter).unwrap().index()] = value;
        }
        let see = See::new(&russian, values);
        for (fen, mv, worth) in [
            ("k8/9/9/9/4p4/9/9/9/K3R4 w", "Rxe5", 100),
            // A veteran guards its neighbour, and a plain pawn does not.
            ("k8/9/9/9/9/3pp4/9/9/K3R4 w", "Rxe4", -400),
            ("k8/9/9/9/3pp4/9/9/9/K3R4 w", "Rxe5", 100),
            ("k3r4/9/9/9/4n4/9/9/4Q4/K3R4 w", "Qxe5", -100),
            ("4k4/4n4/9/9/9/9/9/4Q4/K3R4 w", "Qxe8", 300),
            ("4k4/4n4/9/9/9/9/9/4Q4/K8 w", "Qxe8", -600),
        ] {
            let position = russian.position(fen).unwrap();
            let reaches = |threshold| {
                see.ge(russian.tables(), position.board(), position.parse_move(mv).unwrap(), threshold)
            };
            assert!(reaches(worth) && !reaches(worth + 1), "{fen}");
        }
    }
}
