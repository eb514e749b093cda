//! Drops, which SAN and coordinates both write as `N@f3`.

use super::illegal;
use super::view::View;
use crate::bitboard::Bitboard;
use crate::board::Geometry;
use crate::moves::{Move, MoveKind};

/// The drop, or why it is illegal. `None` if `text` is not written as one. A pawn needs no letter.
pub fn read<G: Geometry>(position: &View<G>, text: &str) -> Option<Result<Move, String>> {
    let (rules, (letter, square)) = (position.variant().rules(), text.split_once(['@', '*'])?);
    let letter = if letter.is_empty() { 'P' } else { letter.parse::<char>().ok()?.to_ascii_uppercase() };
    let (piece_type, to) = (rules.type_of(letter)?, rules.size.parse(square)?);
    let mv = Move::new(to, to, MoveKind::Drop.flags().with(piece_type));

    Some(if position.moves_from(G::Bitboard::of(to)).contains(&mv) {
        Ok(mv)
    } else {
        Err(illegal::drop(position, piece_type, to))
    })
}
