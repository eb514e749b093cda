//! Every job of symchess, as a library.
//!
//! A job is a function from its settings and a [`Context`] to a typed result. It checks the settings
//! before any work, and never prints, exits or touches a global, so several can run in one process.
//!
//! ```
//! use symchess_lab::Context;
//! use symchess_lab::jobs::balance;
//!
//! let folder = tempfile::tempdir()?;
//! let mut settings = balance::Settings::default();
//! settings.variants = vec!["los-alamos".into()];
//! (settings.games, settings.nodes) = (4, vec![100]);
//! settings.out = Some(folder.path().join("run"));
//!
//! let played = balance::run(&settings, &Context::default())?;
//! assert_eq!(played.analysis.arms[0].games, 4);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The layers, from the top. Each imports only those below it.
pub mod jobs;

mod report;

mod analysis;

mod learn;

mod play;

mod store;

pub mod settings;

mod stats;

mod files;

mod context;

mod seed;

mod error;

pub use analysis::Analysis;
pub use analysis::activity::PieceActivity;
pub use analysis::comparison::Difference;
pub use analysis::doubling::Doubling;
pub use analysis::guide::{Guide, GuideMove, Remark};
pub use analysis::ladder::EqualErrors;
pub use analysis::metric::Metric;
pub use analysis::summary::{ArmSummary, Drama, Group, Replicate, Usage};
pub use analysis::tree::Branch;
pub use analysis::usage::SpecialRule;
pub use analysis::verdict::{Favoured, GivenStarts, StartWin, VariantVerdict};
pub use context::{Context, Event};
pub use error::{Error, ErrorKind, Result};
pub use files::guard::Inputs;
pub use files::input::{ask_for_encoding, encoding, open_in};
pub use files::output::Output;
pub use files::probe::tables_of;
pub use files::tables::with_tables;
pub use files::variant_spec::VariantSpec;
pub use learn::tune::piece_values;
pub use learn::values::Value;
pub use play::guest::{Agent, Answer, Choose, Guest, Mind, Question, Visited};
pub use play::standings::Standings;
pub use report::{board_svg, symbol};
pub use settings::limits::check_hash_fits;
pub use stats::design::{Contrast, Figure};
pub use stats::elo::Outcomes;
pub use stats::interval::Estimate;
pub use stats::ranking::Verdict;
pub use stats::strong::{Assessment, StrongPlay};
pub use store::Arm;
pub use store::policy::Visits;
pub use store::record::Termination;
