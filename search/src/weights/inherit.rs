//! Finding shipped weights for a variant, and adapting an ancestor's to it.

use std::sync::{LazyLock, OnceLock};

use symchess_core::Variant;
use symchess_core::board::{PieceType, Size, Tier};

use super::Weights;
use super::lender::Lender;
use crate::eval::layout::{Shape, Term};
use crate::eval::places::half_files;

/// A pawn that becomes less than this is not worth what the parent paid for a passed one.
const LEAST_PRIZE: i32 = 400;

/// A built-in variant's shipped weights. They are read once, since a sweep asks for each of its candidates.
pub struct Owner {
    name: &'static str,
    texts: &'static [&'static str],
    variant: OnceLock<Option<Variant>>,
    sets: OnceLock<Option<Vec<Weights>>>,
}

pub static TUNED: LazyLock<Vec<Owner>> = LazyLock::new(|| {
    symchess_data::WEIGHTS.iter().map(|(name, text)| Owner::new(name, std::slice::from_ref(text))).collect()
});
pub static REPLICATES: LazyLock<Vec<Owner>> =
    LazyLock::new(|| symchess_data::REPLICATES.iter().map(|(name, texts)| Owner::new(name, texts)).collect());

impl Owner {
    fn new(name: &'static str, texts: &'static [&'static str]) -> Owner {
        Owner { name, texts, variant: OnceLock::new(), sets: OnceLock::new() }
    }

    fn variant(&self) -> Option<&Variant> {
        self.variant.get_or_init(|| Variant::builtin(self.name).ok()).as_ref()
    }

    fn read(&self, variant: &Variant) -> Option<Vec<Weights>> {
        self.texts.iter().map(|text| Weights::from_toml(variant, text).ok()).collect()
    }

    fn sets(&self) -> Option<&[Weights]> {
        self.sets.get_or_init(|| self.read(self.variant()?)).as_deref()
    }
}

/// Whether the networks of the built-in variant `name` go with `linear`, which are shipped weights.
pub fn shares_networks(linear: &Weights, name: &str) -> bool {
    // A variant that takes its parent's name gets the networks only if it has the parent's rules too.
    let lender = linear.borrowed_from().filter(|&lender| lender != linear.variant.name());
    TUNED.iter().find(|owner| owner.name == name).is_some_and(|owner| match lender {
        Some(lender) => {
            lender == name && owner.sets().is_some_and(|sets| sets[0].layout.len() == linear.layout.len())
        }
        None => owner.variant().is_some_and(|own| own.same_rules(&linear.variant)),
    })
}

/// The weights of the variant itself among `owners`, or else those of its nearest ancestor.
pub fn shipped(variant: &Variant, owners: &[Owner]) -> Option<Vec<Weights>> {
    let nearest = variant.ancestors().iter().find_map(|&name| owners.iter().find(|owner| owner.name == name));
    // A file may restate a built-in variant without naming it as its parent.
    let is_own = |owner: &&Owner| owner.variant().is_some_and(|own| own.same_rules(variant));
    if let Some(owner) = nearest.into_iter().chain(owners).find(is_own) {
        return Some(owner.read(variant)?.into_iter().map(|own| Weights { lender: None, ..own }).collect());
    }
    // Nothing that was learnt in a game of mates carries over to a race, or to a game without kings.
    let parents = nearest.filter(|_| variant.rules().checks_allowed && variant.has_king())?.sets()?;
    Some(parents.iter().map(|parent| adapt(parent, variant)).collect())
}

/// Stretches `parent`'s tables to the board. A new piece keeps its untuned tables, and a value by
/// mobility that is scaled as tuning scaled the parent's pieces.
fn adapt(parent: &Weights, variant: &Variant) -> Weights {
    let child = Weights::untuned(variant);
    let (old_rules, new_rules) = (parent.variant.rules(), variant.rules());
    let (old_values, mut values) = (parent.values(), child.values());
    let same_piece = |piece_type: PieceType| {
        let piece = new_rules.piece(piece_type);
        old_rules
            .piece_types
            .iter()
            .position(|old| old.movement == piece.movement)
            .map(|index| PieceType(index as u8))
    };
    for term in &child.layout.terms {
        let piece = match term.piece {
            Some(piece_type) if piece_type <= PieceType::KING => Some(Some(piece_type)),
            Some(piece_type) => same_piece(piece_type).filter(|&old| old > PieceType::KING).map(Some),
            None => Some(None),
        };
        let source = piece.and_then(|piece| {
            parent.layout.terms.iter().find(|old| old.name == term.name && old.piece == piece)
        });
        if let Some(source) = source.filter(|_| carries_over(&child, term)) {
            for (entry, value) in values[term.range.clone()].iter_mut().enumerate() {
                *value =
                    old_values[source.range.start + stretch(term, entry, new_rules.size, old_rules.size)];
            }
        }
        if let Some(piece_type) =
            term.piece.filter(|&piece_type| piece_type > PieceType::KING && term.name == "material")
        {
            let nominal = child.layout.nominal[piece_type.index()];
            let nearest = || {
                old_rules.non_pawns().min_by_key(|old| (parent.layout.nominal[old.index()] - nominal).abs())
            };
            if let Some(model) = piece.flatten().or_else(nearest) {
                let tuned = old_values[parent.layout.pieces[model.index()].material];
                values[term.range.start] =
                    tuned.map(|weight| weight * nominal / parent.layout.nominal[model.index()]);
            }
        }
    }
    let lender = Lender { name: parent.variant.name().into(), rules: Some(parent.variant.clone()) };
    Weights { lender: Some(lender), ..child.with_values(&values, &parent.recipe) }
}

/// Whether a term means to `child` what it meant to a parent with the king and pawns of chess.
fn carries_over(child: &Weights, term: &Term) -> bool {
    let (rules, name) = (child.variant.rules(), term.name.as_str());
    let prize =
        rules.promotion.pieces.iter().map(|piece_type| child.layout.nominal[piece_type.index()]).max();
    let promotes_otherwise =
        rules.has_other_pawns || !rules.promotion.is_by_rank || prize < Some(LEAST_PRIZE);
    let is_about_promotion = name.starts_with("passed")
        || name == "unstoppable"
        || (term.piece == Some(PieceType::PAWN) && name == "square");
    !(rules.tier() != Tier::Orthodox && promotes_otherwise && is_about_promotion)
}

/// The entry of the old board's table that corresponds to `entry` of the new one.
fn stretch(term: &Term, entry: usize, new: Size, old: Size) -> usize {
    let scale = |at: usize, from: usize, to: usize| (2 * at * (to - 1) + from - 1) / (2 * (from - 1));
    // The edge ranks are special, and the inner ones must not be mistaken for them.
    let rank = |at: usize| match at {
        0 => 0,
        _ if at + 1 == usize::from(new.ranks) => usize::from(old.ranks) - 1,
        _ => 1 + scale(at - 1, usize::from(new.ranks) - 2, usize::from(old.ranks) - 2),
    };
    match term.shape {
        Shape::Fixed(_) => entry,
        Shape::ByRank => rank(entry),
        Shape::BySquare => {
            let (width, old_width) = (half_files(new), half_files(old));
            rank(entry / width) * old_width + scale(entry % width, width, old_width)
        }
    }
}
