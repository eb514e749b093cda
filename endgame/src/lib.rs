//! Exact endgame tables for any variant whose rules the pieces on the board decide.
//!
//! They ignore the move rule, castling and first-move rights. Like core, this crate opens no files.
//!
//! ```
//! use symchess_core::Variant;
//! use symchess_endgame::{Material, Table, Tablebase, Value};
//!
//! let chess = Variant::builtin("chess")?;
//! let mut tables = Tablebase::new(&chess)?;
//! for material in Material::in_building_order(&chess, &[Material::parse(&chess, "KRvK")?]) {
//!     let file = tables.build(&material, &|_| true)?;
//!     tables.add(Table::from_bytes(file)?)?;
//! }
//! assert_eq!(tables.probe(&chess.position("k7/8/2K5/8/8/8/8/7R w")?)?, Value::Win(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod building;
mod index;
mod line;
mod material;
mod origins;
mod race;
mod retrograde;
mod scope;
mod symmetry;
mod table;
mod tablebase;
mod value;
mod verify;

pub use line::Line;
pub use material::Material;
pub use table::{Summary, Table};
pub use tablebase::Tablebase;
pub use value::Value;

/// Why a table cannot be built, read or believed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Tables cannot serve this variant or material.
    #[error("{0}")]
    Unsupported(String),
    /// The table of this material is needed.
    #[error("there is no table for {0}")]
    Missing(String),
    /// A file is cut or changed.
    #[error("the table is damaged: {0}")]
    Damaged(String),
    /// A whole table that is for other rules, or of a later format.
    #[error("{0}")]
    Foreign(String),
    /// The caller said to stop.
    #[error("interrupted")]
    Stopped,
}

/// Is told what share of a long task is done, from any thread, and says whether to go on.
pub type Watch<'a> = &'a (dyn Fn(f32) -> bool + Sync);

/// Evaluates `$body` with `$t` as the variant's tables, in the fastest geometry that is worth its build time.
macro_rules! with_tables {
    ($variant:expr, |$t:ident| $body:expr) => {
        match $variant.tuned() {
            symchess_core::board::Tuned::Eight($t) => $body,
            symchess_core::board::Tuned::Nine($t) => $body,
            _ => {
                let $t = $variant.general_tables();
                $body
            }
        }
    };
}
use with_tables;
