//! A position together with its board and tables, in the geometry that they have.

use std::ops::Deref;

use crate::board::{Board, GenType, Geometry, Tables};
use crate::{Move, Position};

pub struct View<'a, G: Geometry> {
    pub position: &'a Position,
    pub board: &'a Board<G>,
    pub tables: &'a Tables<G>,
}

impl<G: Geometry> Deref for View<'_, G> {
    type Target = Position;

    fn deref(&self) -> &Position {
        self.position
    }
}

impl<G: Geometry> View<'_, G> {
    /// The legal moves from `origins`, without their walls or gated pieces.
    pub fn moves_from(&self, origins: G::Bitboard) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.board.generate_special(self.tables, GenType::All, origins, false, &mut moves);
        moves
    }
}
