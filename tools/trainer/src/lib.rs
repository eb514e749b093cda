//! The arithmetic of training a network for `symchess-lab`: evaluating a batch, its gradient, and a step against that.
//!
//! It is a crate of its own so that it is optimised even where the lab is not, as in the tests.

mod adam;
mod batch;
mod chooser;
mod direct;
mod factors;
mod units;

pub use adam::{Adam, Pace};
pub use batch::{Batch, Case};
pub use chooser::{Choices, Chooser};
pub use direct::Direct;
pub use factors::{Factor, Factors, Wiring};
pub use units::{OUTPUT_STEPS, OUTPUT_UNIT, Units};
