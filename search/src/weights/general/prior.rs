//! Which of the general network's rows a variant's move prior is made from.

use symchess_core::board::{PieceType, Rules};

use super::tables::role;
use super::traits::{self, ANY, Traits};
use crate::eval::layout::Layout;
use crate::prior::{Prior, STAGES};

fn of_piece(rules: &Rules, layout: &Layout, game: &Traits, piece_type: PieceType, stage: usize) -> Traits {
    let (own, stage) = (traits::of_piece(rules, layout, piece_type, false), format!("stage {}", stage + 1));
    let by_worth = own.iter().filter(|own| own.0 == ANY || own.0.starts_with("worth"));
    let in_stage = by_worth.map(|(name, amount)| (format!("{name}, in {stage}"), *amount));
    let in_game = game.iter().map(|(name, amount)| (format!("with {name}"), *amount));
    let of_role = own.iter().cloned().chain(in_stage).chain(in_game.clone());
    let named = |owner: &str, (name, amount): (String, f32)| (format!("{owner}: {name}"), amount);
    (of_role.map(|own| named(role(piece_type), own)))
        .chain(in_game.chain([(ANY.into(), 1.0)]).map(|own| named("all", own)))
        .collect()
}

/// For each row of the prior, the names of the general rows that it sums, and the amount of each.
pub fn rows(rules: &Rules, layout: &Layout) -> Vec<Traits> {
    let game = &traits::of_game(rules, layout);
    let mut rows = vec![Traits::new(); rules.piece_types.len() * STAGES];
    for (piece_type, stage) in rules.types().flat_map(|own| (0..STAGES).map(move |stage| (own, stage))) {
        rows[Prior::place(piece_type, stage)] = of_piece(rules, layout, game, piece_type, stage);
    }
    rows
}
