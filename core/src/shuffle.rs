//! Start positions with some pieces shuffled, as in Chess960.

use crate::bitboard::Bitboard;
use crate::board::{Board, Geometry, Status, Tables, scramble};
use crate::fen;
use crate::piece::Placed;
use crate::position::Position;
use crate::square::Color;
use crate::variant::Variant;
use crate::with_board;

/// Most shuffles fit within a few tries.
const MAX_SHUFFLES: u64 = 10_000;

impl Variant {
    /// Whether each game starts from [a shuffle](Variant::shuffled_start) of the start position.
    pub fn is_shuffled(&self) -> bool {
        self.rules().shuffle
    }

    /// The start position of the game that `seed` stands for. Without `shuffle`, that is [`Variant::start`].
    ///
    /// Each order of the pieces on the king's rank, or on `shuffle_squares`, is as likely as any other, if it keeps the
    /// castling rights and as many bishops on each colour.
    ///
    /// ```
    /// let chess960 = symchess_core::Variant::builtin("fischerandom")?;
    /// assert_ne!(chess960.shuffled_start(1).fen(), chess960.shuffled_start(2).fen());
    /// # Ok::<(), symchess_core::VariantError>(())
    /// ```
    pub fn shuffled_start(&self, seed: u64) -> Position {
        let tries = if self.is_shuffled() { MAX_SHUFFLES } else { 0 };
        let start = self.start();
        let shuffle = |n| with_board!(start, |old, t| self.try_shuffle(old, t, scramble(scramble(seed) ^ n)));
        (0..tries).find_map(shuffle).unwrap_or(start)
    }

    fn try_shuffle<G: Geometry>(&self, old: &Board<G>, t: &Tables<G>, mut state: u64) -> Option<Position> {
        let mut pieces: Vec<Placed> =
            old.occupied().squares().map(|at| (at, old.color_at(at), old.type_at(at))).collect();
        let ranks = Color::BOTH.map(|color| t.rules.shuffled_squares(&pieces, color));
        let mut order: Vec<usize> = (0..ranks[0].len()).collect();
        for last in (1..order.len()).rev() {
            state = scramble(state);
            order.swap(last, (state % (last as u64 + 1)) as usize);
        }
        let dark_bishops = |pieces: &[Placed]| {
            let is_one = |piece: &&Placed| {
                piece.1 == Color::White && t.rules.letter(piece.2) == 'B' && t.dark.has(piece.0)
            };
            pieces.iter().filter(is_one).count()
        };
        let (wanted, mut board) = (dark_bishops(&pieces), Board::<G>::empty());
        for (square, color, piece_type) in &mut pieces {
            let rank = &ranks[color.index()];
            *square = rank.iter().position(|at| at == square).map_or(*square, |place| rank[order[place]]);
            board.put(t, *color, *piece_type, *square, &mut ());
        }
        board.copy_hands(old);
        old.walls().squares().for_each(|duck| board.toggle_wall(duck));
        let mut rights: String =
            (0..4).filter(|right| old.castling >> right & 1 == 1).map(fen::right_letter).collect();
        let is_unmoved = |color| old.unmoved_pieces(t, color).any();
        rights += &t
            .rules
            .unmoved_letters(&Vec::from_iter(pieces.iter().copied().filter(|piece| is_unmoved(piece.1))));
        let (turn, rights) = (['w', 'b'][old.turn().index()], if rights.is_empty() { "-" } else { &rights });
        let position = self.position(&format!("{} {turn} {rights}", fen::placement(t, &board))).ok()?;
        (dark_bishops(&pieces) == wanted && !position.in_check() && position.status() == Status::Ongoing)
            .then_some(position)
    }
}
