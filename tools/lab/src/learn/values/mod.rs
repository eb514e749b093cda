//! What the pieces are worth, in pawns and in knights.
//!
//! *Regression* fits results to the differences in material that arose in play. *Odds* deals a
//! difference in a level position, and finds the number of pawns that makes it level.

mod bracket;
pub mod features;
mod imbalance;
pub mod odds;
mod pool;
pub mod regression;
mod solve;
mod value;

use symchess_core::Variant;
pub use value::Value;

use crate::error::Result;
use crate::files::input;

/// `variant` without its veterans, if it has any.
pub fn without_veterans(variant: &Variant) -> Result<Option<Variant>> {
    (variant.pawn_rules().veteran_rank != 0)
        .then(|| input::switched(variant, "pawn.veteran_rank=0"))
        .transpose()
}
