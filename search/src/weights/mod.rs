//! The evaluation's weights for one variant, and where they came from.

pub mod choice;
mod defaults;
mod file;
pub mod general;
mod inherit;
mod lender;
mod network_file;
pub mod plain;
mod shipped;
mod tensors;

use std::ops::Range;
use std::sync::Arc;

pub use file::WeightsError;
use general::General;
use lender::Lender;
pub use network_file::NetworkError;
use plain::{Inputs, PlainEvaluator};
use symchess_core::board::{PieceType, Place};
use symchess_core::{Position, Variant};

use crate::eval::layout::Layout;
use crate::eval::trace::Trace;
use crate::eval::{MAX_TERMS, Pair};
use crate::nnue::{Layers, Network, Shape};
use crate::prior::Prior;
use crate::see::See;
use crate::tables::EndgameTables;

/// No weight may be further from zero than this many centipawns.
const LARGEST_WEIGHT: i32 = 10_000;

/// One variant's evaluation: a middlegame and an endgame weight for each linear term, and perhaps a
/// network that adds to those and endgame tables that overrule them. Clones are cheap.
#[derive(Clone)]
pub struct Weights {
    variant: Variant,
    pub(crate) layout: Arc<Layout>,
    pub(crate) pairs: Arc<[Pair; MAX_TERMS]>,
    pub(crate) network: Option<Arc<Network>>,
    tables: Option<Arc<dyn EndgameTables>>,
    recipe: String,
    /// None if they were made for the rules of their variant.
    lender: Option<Lender>,
}

impl Weights {
    pub(crate) fn new(variant: &Variant, layout: Arc<Layout>, values: &[[i32; 2]], recipe: &str) -> Weights {
        let mut pairs = [Pair::default(); MAX_TERMS];
        for (pair, value) in pairs[..layout.len()].iter_mut().zip(values) {
            *pair = Pair::new(value.map(|weight| weight.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT)));
        }
        Weights {
            variant: variant.clone(),
            layout,
            pairs: Arc::new(pairs),
            network: None,
            tables: None,
            recipe: recipe.into(),
            lender: None,
        }
    }

    /// The best linear weights at hand: the variant's own shipped ones, or else its nearest ancestor's,
    /// or else [`Weights::untuned`].
    pub fn starting(variant: &Variant) -> Weights {
        inherit::shipped(variant).unwrap_or_else(|| Weights::untuned(variant))
    }

    /// The first of [`Weights::networks`], or else [`Weights::general`].
    pub fn strongest(variant: &Variant) -> Weights {
        shipped::networks(variant).next().unwrap_or_else(|| Weights::general(variant))
    }

    /// The shipped general network, baked for `variant`. It has learnt from hundreds of others.
    pub fn general(variant: &Variant) -> Weights {
        General::shipped().bake(variant)
    }

    /// The variant's shipped networks, which one recipe made from different seeds. A variant that only
    /// rearranges the pieces behind another's pawns has that one's. Most variants have none.
    pub fn networks(variant: &Variant) -> Vec<Weights> {
        shipped::networks(variant).collect()
    }

    /// Whether [`Weights::networks`] has any.
    pub fn has_shipped_networks(variant: &Variant) -> bool {
        shipped::networks(variant).next().is_some()
    }

    /// Whether a network adds to the linear weights.
    pub fn has_network(&self) -> bool {
        self.network.is_some()
    }

    /// The same evaluation, for a search that takes the endings that `tables` hold from them.
    ///
    /// # Panics
    /// If the tables are of a variant with other rules.
    pub fn with_tables(&self, tables: Arc<dyn EndgameTables>) -> Weights {
        assert!(tables.variant().same_rules(&self.variant), "the tables are of another variant");
        Weights { tables: Some(tables), ..self.clone() }
    }

    /// The endgame tables that a search with them uses.
    pub fn tables(&self) -> Option<&dyn EndgameTables> {
        self.tables.as_deref()
    }

    /// Piece values from mobility, and rules of thumb for the rest.
    pub fn untuned(variant: &Variant) -> Weights {
        let layout = Arc::new(Layout::new(variant));
        Weights::new(variant, layout.clone(), &defaults::rules_of_thumb(variant.rules(), &layout), "untuned")
    }

    /// Piece values from mobility, and nothing else.
    pub fn material(variant: &Variant) -> Weights {
        let layout = Arc::new(Layout::new(variant));
        Weights::new(variant, layout.clone(), &defaults::material(&layout), "material only")
    }

    /// The variant that they evaluate.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// How they were made. Weights that had equal care have equal recipes.
    pub fn recipe(&self) -> &str {
        &self.recipe
    }

    /// The other variant that they were made for, if they are borrowed. That goes by the rules, so it may
    /// have the same name as their own.
    pub fn borrowed_from(&self) -> Option<&str> {
        self.lender.as_ref().map(|lender| lender.name.as_str())
    }

    /// The static evaluation, in centipawns for White.
    ///
    /// # Panics
    /// If the position is of a variant with other rules.
    pub fn evaluate(&self, position: &Position) -> i32 {
        assert!(position.variant().same_rules(&self.variant), "the position is of another variant");
        PlainEvaluator::new(self).evaluate(position, &mut Inputs::default())
    }

    /// A piece's material weight in centipawns, as the mean of middlegame and endgame.
    pub fn piece_value(&self, letter: char) -> Option<i32> {
        self.variant
            .rules()
            .type_of(letter)
            .filter(|&piece_type| piece_type != PieceType::KING)
            .map(|piece_type| self.type_value(piece_type))
    }

    fn type_value(&self, piece_type: PieceType) -> i32 {
        self.pairs[self.layout.pieces[piece_type.index()].material].split().iter().sum::<i32>() / 2
    }

    /// The move prior of the network, where that has one and the rules let it have a say.
    pub(crate) fn prior(&self) -> Option<&Prior> {
        self.layers()?.moves.as_ref().filter(|_| Prior::fits(self.variant.rules()))
    }

    pub(crate) fn see(&self) -> See {
        let piece_types = self.variant.rules().piece_types.len();
        // A captured piece also comes to its captor's hand.
        let pocketed = |piece_type: PieceType| {
            let is_pocketed = self.variant.rules().drops.is_some_and(|drops| drops.captured);
            let term = self.layout.value_term(piece_type, Place::Hand).filter(|_| is_pocketed);
            term.map_or(0, |term| self.pairs[term].split().iter().sum::<i32>() / 2)
        };
        let value = |index| match PieceType(index as u8) {
            piece_type if piece_type == PieceType::KING || index >= piece_types => 0,
            piece_type => (self.type_value(piece_type) + pocketed(piece_type)).max(10),
        };
        See::new(&self.variant, std::array::from_fn(value))
    }
}

/// For the tuner and the trainer in `symchess-lab`. These may change in any release.
#[doc(hidden)]
impl Weights {
    pub fn values(&self) -> Vec<[i32; 2]> {
        self.pairs[..self.layout.len()].iter().map(|pair| pair.split()).collect()
    }

    pub fn layers(&self) -> Option<&Layers> {
        self.network.as_ref().map(|network| &network.layers)
    }

    /// That of a network for this variant.
    pub fn shape(&self, has_terms: bool, buckets: usize) -> Shape {
        let (rules, terms) = (self.variant.rules(), if has_terms { self.layout.len() } else { 0 });
        Shape { size: rules.size, piece_types: rules.piece_types.len(), terms, buckets }
    }

    /// The pieces' values alone, which is all of the linear weights that a network without terms adds to.
    pub fn piece_values(&self) -> Weights {
        let mut values = self.values();
        let others = self.layout.terms.iter().filter(|term| !term.is_value());
        others.for_each(|term| values[term.range.clone()].fill([0; 2]));
        self.restated(&values)
    }

    /// The same linear weights under this network, which is the variant's own.
    pub fn with_layers(&self, layers: Layers) -> Weights {
        let network = Network::new(self.variant.rules(), &self.layout, &self.values(), layers);
        Weights { network: Some(Arc::new(network)), ..self.with_recipe(&self.recipe) }
    }

    /// The same evaluation for another variant, if that has the same board and pieces.
    pub fn lent_to(&self, variant: &Variant) -> Option<Weights> {
        match self.to_safetensors() {
            Some(bytes) => Weights::from_safetensors(variant, &bytes).ok(),
            None => Weights::from_toml(variant, &self.to_toml()).ok(),
        }
    }

    /// The same evaluation, as the variant's own.
    pub fn with_recipe(&self, recipe: &str) -> Weights {
        Weights { recipe: recipe.into(), lender: None, ..self.clone() }
    }

    /// Linear weights that count as these do: with the same recipe, and as borrowed.
    pub fn restated(&self, values: &[[i32; 2]]) -> Weights {
        Weights { lender: self.lender.clone(), ..self.with_values(values, &self.recipe) }
    }

    /// Linear weights, with no network.
    pub fn with_values(&self, values: &[[i32; 2]], recipe: &str) -> Weights {
        Weights::new(&self.variant, self.layout.clone(), values, recipe)
    }

    pub fn trace(&self, position: &Position) -> Trace {
        Trace::new(&self.layout, position)
    }

    /// The terms that count by the square of their sum.
    pub fn danger_terms(&self) -> impl Iterator<Item = usize> {
        self.layout.terms.iter().filter(|term| term.is_danger()).flat_map(|term| term.range.clone())
    }

    /// Each piece's material term, with its tables of which exactly one entry applies to each piece.
    /// A constant can move from such a table to the material and change no evaluation.
    pub fn material_terms(&self) -> Vec<(usize, Vec<Range<usize>>)> {
        const ONE_EACH: [&str; 5] = ["square", "near_own_king", "near_enemy_king", "mobility", "footing"];
        let terms = &self.layout.terms;
        let tables =
            |piece| terms.iter().filter(move |term| term.piece == piece && ONE_EACH.contains(&&*term.name));
        (terms.iter().filter(|term| term.name == "material"))
            .map(|material| {
                (material.range.start, tables(material.piece).map(|term| term.range.clone()).collect())
            })
            .collect()
    }
}
