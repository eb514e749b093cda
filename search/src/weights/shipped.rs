//! Finding a variant's shipped networks.

use std::sync::LazyLock;

use symchess_core::board::{Bitboard, PieceType};
use symchess_core::{Color, Variant, with_board};

use super::Weights;

type Files = &'static [&'static [u8]];

static OWNERS: LazyLock<Vec<(Variant, Files)>> = LazyLock::new(|| {
    let owners = symchess_data::NETWORKS.iter();
    owners.filter_map(|&(name, files)| Some((Variant::builtin(name).ok()?, files))).collect()
});

/// Whether the two differ at most in the order of the pieces behind the pawns.
fn is_rearranged(owner: &Variant, variant: &Variant) -> bool {
    let outline = |variant: &Variant| {
        let start = variant.start();
        let sides = Color::BOTH.map(|color| with_board!(start, |board| board.side(color).widen()));
        (
            sides,
            with_board!(start, |board| board.all_of(PieceType::PAWN).widen()),
            variant.rules().start_counts,
        )
    };
    owner.same_rules_after_the_start(variant) && outline(owner) == outline(variant)
}

pub fn networks(variant: &Variant) -> impl Iterator<Item = Weights> {
    let files = OWNERS.iter().find(|owner| is_rearranged(&owner.0, variant)).map_or(&[][..], |owner| owner.1);
    let networks = files.iter().flat_map(|bytes| Weights::from_safetensors(variant, bytes));
    networks.map(|network| Weights { lender: None, ..network })
}
