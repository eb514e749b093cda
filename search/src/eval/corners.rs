//! Endings that turn on the colour of a corner.

use symchess_core::board::{Bitboard, Geometry, Parts, PieceType};
use symchess_core::{Color, Square};

use super::Evaluator;

impl<G: Geometry> Evaluator<'_, G> {
    fn is_same_colour(&self, a: Square, b: Square) -> bool {
        self.t.dark.has(a) == self.t.dark.has(b)
    }

    /// The bishop's square, if it and a knight are all the pieces that `us` has besides the king.
    #[inline(always)]
    pub(super) fn bishop_with_knight(&self, us: Color) -> Option<Square> {
        let Evaluator { t, board, .. } = *self;
        if board.side(us).count() != 3 {
            return None;
        }
        let find = |parts| board.non_pawns(us).squares().find(|&at| t.parts(board.type_at(at)) == parts);
        find(Parts::KNIGHT).and(find(Parts::BISHOP))
    }

    /// The files and ranks from `king` to the nearest corner of the bishop's colour, where alone it can be
    /// mated. With an odd number of both, one colour has no corner.
    pub(super) fn to_mating_corner(&self, bishop: Square, king: Square) -> Option<i32> {
        let size = self.t.size();
        let (right, top) = (i32::from(size.files) - 1, i32::from(size.ranks) - 1);
        ([(0, 0), (right, 0), (0, top), (right, top)].into_iter())
            .filter(|&(file, rank)| size.square(file, rank).is_some_and(|at| self.is_same_colour(at, bishop)))
            .map(|(file, rank)| (size.file(king) - file).abs() + (size.rank(king) - rank).abs())
            .min()
    }

    /// Whether a bare king holds the corner before the edge pawns of `us`, and no piece can drive it out.
    pub(super) fn is_corner_held(&self, us: Color) -> bool {
        let Evaluator { t, layout, board } = *self;
        let (size, zones, pawns) = (t.size(), &t.pawn_zones[us.index()], board.pieces(us, PieceType::PAWN));
        let (file, last_file) = (size.file(pawns.first()), i32::from(size.files) - 1);
        let last_rank = if us == Color::White { i32::from(size.ranks) - 1 } else { 0 };
        let Some(corner) = size.square(file, last_rank).filter(|_| file == 0 || file == last_file) else {
            return false;
        };
        let misses_corner = |at: Square| {
            let piece_type = board.type_at(at);
            t.parts(piece_type) == Parts::BISHOP
                && !t.rules.can_shift(piece_type)
                && !self.is_same_colour(at, corner)
        };
        !(t.rules.has_other_pawns || zones.unorthodox.any())
            && zones.promotion.count() == u32::from(size.files)
            && layout.places.distance(board.king(!us), corner) <= 1
            && pawns.squares().all(|at| size.file(at) == file)
            && board.non_pawns(us).squares().all(misses_corner)
    }
}
