//! A network's inputs and weights, for the trainer in `symchess-lab`. These may change in any release.

pub use symchess_core::board::vectorised;

pub use crate::eval::{MAX_TERMS, Scaling, WHOLE};
pub use crate::nnue::{Block, Input, LANES, Layers, MAX_HIDDEN_SIZE, MAX_STEPS, QA, QB, Shape};
pub use crate::prior::{ENTRIES, FEATURES, PRIOR_STEPS, Prior, STAGES, choice};
pub use crate::style::Style;
pub use crate::weights::general::{ANY, DIRECT_STEPS, General, Table};
pub use crate::weights::plain::{Encoder, Inputs, PlainEvaluator};
