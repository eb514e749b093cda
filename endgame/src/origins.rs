//! Where a piece may have come from. A square too many costs only time, as the forward generator has the last word.

use symchess_core::board::{Bitboard, Geometry, PieceType, Tables};
use symchess_core::{Color, Gait, Square};

pub struct Origins<B> {
    color: Color,
    piece_type: PieceType,
    /// Whether it moves just as it attacks, and alike in both directions.
    is_reversible: bool,
    on_empty_board: [B; Square::COUNT],
}

/// The steps of a pawn on `from` that capture nothing, each with its range.
fn pawn_steps<G: Geometry>(t: &Tables<G>, color: Color, from: Square) -> Vec<((i32, i32), u8)> {
    let zones = &t.pawn_zones[color.index()];
    let range = if zones.double_step.has(from) { 2 } else { 1 };
    if t.rules.has_other_pawns || zones.unorthodox.has(from) {
        (-1..=1).flat_map(|x| [((x, -1), 1), ((x, 0), 1), ((x, 1), range)]).collect()
    } else {
        vec![((0, 1), range)]
    }
}

impl<B: Bitboard> Origins<B> {
    pub fn new<G: Geometry<Bitboard = B>>(t: &Tables<G>, color: Color, piece_type: PieceType) -> Origins<B> {
        let movement = &t.rules.piece(piece_type).movement;
        let mut on_empty_board = [B::EMPTY; Square::COUNT];
        for from in t.size().squares() {
            let hops = |gait| !matches!(gait, Gait::Direct | Gait::Lame);
            let own = movement
                .ways()
                .into_iter()
                .map(|(gait, step, [range, _])| (step, if hops(gait) { 12 } else { range }));
            let as_pawn = if piece_type == PieceType::PAWN { pawn_steps(t, color, from) } else { Vec::new() };
            for to in own.chain(as_pawn).flat_map(|(step, range)| t.rules.walk(color, from, step, range)) {
                on_empty_board[to.index()] |= B::of(from);
            }
        }
        Origins {
            color,
            piece_type,
            is_reversible: piece_type > PieceType::KING && movement.parts().is_some(),
            on_empty_board,
        }
    }

    /// For a move that captured nothing and left the piece as it was.
    #[inline(always)]
    pub fn of<G: Geometry<Bitboard = B>>(&self, t: &Tables<G>, to: Square, occupied: B) -> B {
        let open = self.on_empty_board[to.index()] & !occupied;
        if self.is_reversible {
            open & t.piece_attacks(self.color, self.piece_type, to, occupied)
        } else {
            open
        }
    }
}
