//! Evaluation and search for any variant of `symchess-core`.
//!
//! ```
//! use symchess_core::{Game, Variant};
//! use symchess_search::{Engine, Limits, Weights};
//!
//! let russian = Variant::builtin("russian")?;
//! let game = Game::new(russian.position("k8/9/1K7/9/9/9/9/9/8R w")?);
//! let mut engine = Engine::new(&Weights::starting(&russian), 1 << 20, 1);
//! let report = engine.search(&game, &Limits::nodes(1000));
//! assert_eq!(game.position().san(report.best_move().unwrap()), "Ri9#");
//! assert_eq!(report.lines[0].score.mate_in(), Some(1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyst;
mod correction;
mod engine;
mod eval;
mod forced;
mod history;
mod host;
mod limits;
mod memory;
mod nnue;
mod ordering;
mod parameters;
mod path;
mod picker;
mod prior;
mod report;
mod score;
mod scratch;
mod see;
mod style;
mod tables;
mod tie_break;
#[doc(hidden)]
pub mod training;
mod tree;
mod tt;
mod wall_tries;
mod weights;

pub use analyst::{Analyst, BestLine, Eval, Finding, Mark};
pub use engine::{Engine, MemoryError};
#[doc(hidden)]
pub use eval::trace::Trace;
pub use forced::{ForcedWin, StartSearch};
#[cfg(not(target_family = "wasm"))]
pub use host::System;
pub use host::{Helper, Host};
pub use limits::{Clock, Limits, Signals};
pub use parameters::{Parameter, ParameterError};
pub use report::{Line, Report};
pub use score::Score;
pub use tables::{EndgameTables, Exact};
pub use weights::{NetworkError, Weights, WeightsError};
