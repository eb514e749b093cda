//! One variant's network, as it is before training.

use symchess_search::Weights;
use symchess_search::training::{Block, LANES, Layers};

use crate::settings::{NetworkInputs, TrainOptions};

/// A network without terms has no other way to tell the stages of a game apart.
const BUCKETS_ALONE: usize = 5;
const BUCKETS_WITH_TERMS: usize = 2;

pub struct Student {
    pub start: Weights,
    /// What the network adds to.
    linear: Weights,
    /// The network of `start`, if that has the inputs that are wanted, and otherwise one that adds nothing.
    pub prior: Layers,
}

impl Student {
    pub fn new(start: &Weights, options: &TrainOptions) -> Student {
        let has_terms = match options.inputs {
            Some(inputs) => inputs == NetworkInputs::Terms,
            None => !start.layers().is_some_and(Layers::stands_alone),
        };
        let prior = start.layers().filter(|layers| layers.stands_alone() != has_terms).cloned();
        let prior = prior.unwrap_or_else(|| Layers {
            shape: start.shape(has_terms, if has_terms { BUCKETS_WITH_TERMS } else { BUCKETS_ALONE }),
            width: 0,
            blocks: Vec::new(),
            direct: vec![[0; 2]; start.values().len()],
            moves: start.layers().and_then(|layers| layers.moves.clone()),
            mirror: start.variant().rules().is_symmetrical(),
        });
        let linear = match start.layers() {
            _ if !has_terms => start.piece_values(),
            // Such a network has kept none of the terms' weights.
            Some(layers) if layers.stands_alone() => Weights::starting(start.variant()),
            _ => start.clone(),
        };
        let mut student = Student { start: start.clone(), linear, prior };
        student.widen(options.units as usize / LANES);
        student
    }

    /// Adds idle units, up to `width` blocks.
    pub fn widen(&mut self, width: usize) {
        let width = width.max(self.prior.width);
        let row = |row| self.prior.row(row).iter().copied().chain(std::iter::repeat(Block::ZERO)).take(width);
        let blocks = (0..self.prior.shape.rows()).flat_map(row).collect();
        (self.prior.blocks, self.prior.width) = (blocks, width);
    }

    /// The start as a network, which is what is kept if training gains nothing.
    pub fn unchanged(&self) -> Weights {
        if self.start.has_network() { self.start.clone() } else { self.untrained() }
    }

    /// What training starts from.
    pub fn untrained(&self) -> Weights {
        self.with_layers(self.prior.clone())
    }

    pub fn with_layers(&self, layers: Layers) -> Weights {
        self.linear.with_layers(layers).with_recipe(self.start.recipe())
    }
}
