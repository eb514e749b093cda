//! Static exchange evaluation (SEE): what a series of captures on one square is worth.

use symchess_core::board::{Bitboard, Board, ByType, Geometry, MoveKind, PieceType, Tables};
use symchess_core::{Color, Move, Variant};

use crate::style::Style;
use crate::tie_break::TieBreak;

/// What a capture that ends the game counts as: more than any piece.
const DECISIVE: i32 = 3000;

#[derive(Clone)]
pub struct See {
    /// By piece type. An empty square and the king are worth nothing.
    values: ByType<i32>,
    /// The king comes last.
    cheapest_first: Vec<PieceType>,
    pub tie_break: TieBreak,
    style: Style,
}

impl See {
    pub fn new(variant: &Variant, values: ByType<i32>) -> See {
        let mut cheapest_first: Vec<PieceType> = variant.rules().types().collect();
        cheapest_first.sort_by_key(|&piece_type| (piece_type == PieceType::KING, values[piece_type.index()]));
        See { values, cheapest_first, tie_break: TieBreak::new(variant), style: Style::of(variant.rules()) }
    }

    #[inline(always)]
    pub fn style<G: Geometry>(&self) -> Style {
        if G::GENERAL { self.style } else { Style::CHESS }
    }

    /// What `mv` wins where a capture may explode, petrify or end the game.
    #[inline(never)]
    fn gain_with_effects<G: Geometry>(&self, t: &Tables<G>, board: &Board<G>, mv: Move) -> i32 {
        let (us, casualties) = (board.turn(), board.casualties(t, mv));
        let promoted = mv.promotion().filter(|_| !casualties.has(mv.from()));
        self.loss(t, board, !us, casualties) - self.loss(t, board, us, casualties)
            + promoted.map_or(0, |new| self.value(new) - self.value(board.type_at(mv.from())))
    }

    /// What it costs `color` to lose those of `casualties` that are its own.
    #[inline(always)]
    fn loss<G: Geometry>(
        &self,
        t: &Tables<G>,
        board: &Board<G>,
        color: Color,
        casualties: G::Bitboard,
    ) -> i32 {
        let (rule, lost) = (&t.rules.end.extinction, casualties & board.side(color));
        let mut loss = 0;
        for square in lost.squares() {
            let piece_type = board.type_at(square);
            let is_last = rule.types[color.index()].has(piece_type)
                && (board.pieces(color, piece_type) & !lost).count() <= rule.count.into();
            loss += match is_last {
                true if rule.wins => -DECISIVE,
                _ if is_last || piece_type == PieceType::KING => DECISIVE,
                _ => self.value(piece_type),
            };
        }
        loss
    }

    /// As `ge` where the capturer does not outlive its capture, so that an exchange has at most one.
    #[inline(never)]
    fn ge_with_casualties<G: Geometry>(
        &self,
        t: &Tables<G>,
        board: &Board<G>,
        mv: Move,
        balance: i32,
    ) -> bool {
        let (us, from, to) = (board.turn(), G::Bitboard::of(mv.from()), mv.to());
        let casualties = board.casualties(t, mv);
        if casualties.has(mv.from()) {
            return true;
        }
        let (left, rules) = (!(casualties | from), &t.rules.captures);
        let attackers = board.attackers(t, !us, to, board.obstacles() & left) & left;
        let moved = mv.promotion().unwrap_or(board.moved_type(mv));
        let at_stake = if moved == PieceType::KING { DECISIVE } else { self.value(moved) };
        attackers.squares().all(|attacker| {
            let dies = rules.kills_capturer(board.type_at(attacker));
            let others = board.blast(t, to) & left & !G::Bitboard::of(attacker);
            let theirs = if dies { others | G::Bitboard::of(attacker) } else { others };
            balance >= at_stake + self.loss(t, board, us, others) - self.loss(t, board, !us, theirs)
        })
    }

    #[inline(always)]
    pub fn value(&self, piece_type: PieceType) -> i32 {
        self.values[piece_type.index()]
    }

    /// The material that `mv` wins at once, which is negative for taking one's own piece.
    #[inline(always)]
    pub fn gain<G: Geometry>(&self, t: &Tables<G>, board: &Board<G>, mv: Move) -> i32 {
        if G::FAIRY && mv.moves_two() {
            return 0;
        } else if self.style::<G>().captures_have_effects {
            return self.gain_with_effects(t, board, mv);
        }
        let taken =
            self.value(if mv.is(MoveKind::EnPassant) { PieceType::PAWN } else { board.type_at(mv.to()) });
        let promoted = mv
            .promotion()
            .map_or(0, |piece_type| self.value(piece_type) - self.value(board.type_at(mv.from())));
        if G::GENERAL && mv.from() == mv.to() {
            return promoted;
        }
        promoted + if board.side(board.turn()).has(mv.to()) { -taken } else { taken }
    }

    /// Whether `mv` wins at least `threshold` when both sides recapture as well as they can.
    #[inline(always)]
    pub fn ge<G: Geometry>(&self, t: &Tables<G>, board: &Board<G>, mv: Move, threshold: i32) -> bool {
        // Where pieces are a burden or every move takes one, no exchange is bad as such.
        if self.style::<G>().sheds_material || self.style::<G>().only_captures {
            return true;
        }
        let mut balance = self.gain(t, board, mv) - threshold;
        if balance < 0 {
            return false;
        } else if t.has_casualties() {
            return self.ge_with_casualties(t, board, mv, balance);
        }
        balance -= self.value(mv.promotion().unwrap_or(board.moved_type(mv)));
        if balance >= 0 {
            return true;
        }
        let target = mv.to();
        let mut occupied = board.obstacles() & !(G::Bitboard::of(mv.from()) | G::Bitboard::of(target));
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
                see.ge(
                    russian.general_tables(),
                    position.general_board(),
                    position.parse_move(mv).unwrap(),
                    threshold,
                )
            };
            assert!(reaches(worth) && !reaches(worth + 1), "{fen}");
        }
    }

    #[test]
    fn an_explosion_counts_every_piece_that_it_takes() {
        let atomic = Variant::builtin("atomic").unwrap();
        let mut values: ByType<i32> = [0; _];
        for (letter, value) in [('P', 100), ('N', 300), ('R', 500), ('Q', 900)] {
            values[atomic.rules().type_of(letter).unwrap().index()] = value;
        }
        let see = See::new(&atomic, values);
        for (fen, mv, worth) in [
            ("k7/8/8/4p3/8/8/8/K3R3 w", "Rxe5", -400),
            // The queen goes up with the pawn, and the pawn beside it does not.
            ("k7/8/3q4/3pp3/8/8/8/K3R3 w", "Rxe5", 500),
            ("k7/8/3q4/4pN2/8/8/8/K3R3 w", "Rxe5", 200),
            // A quiet move costs what the best explosion on its square would.
            ("k7/8/3p4/8/8/8/8/K3R3 w", "Re5", -400),
            ("k6q/8/8/8/8/8/K7/4R3 w", "Re5", 0),
        ] {
            let position = atomic.position(fen).unwrap();
            let reaches = |threshold| {
                see.ge(
                    atomic.general_tables(),
                    position.general_board(),
                    position.parse_move(mv).unwrap(),
                    threshold,
                )
            };
            assert!(reaches(worth) && !reaches(worth + 1), "{fen}");
        }
    }
}
