//! Building, probing and verifying exact endgame tables.

mod build;
mod index;
mod probe;
mod verify;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use build::{Built, build};
pub use probe::{Answer, Positions, probe};
use symchess_core::Variant;
use symchess_endgame::{Material, Watch};
pub use symchess_endgame::{Summary, Value};
pub use verify::{Verified, verify};

use crate::context::Context;
use crate::error::Result;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// A name or a file, with any switches.
    pub variant: String,
    /// The folder of tables, which may serve many variants.
    pub tables: PathBuf,
}

impl Settings {
    pub fn new(variant: &str, tables: impl Into<PathBuf>) -> Settings {
        Settings { variant: variant.into(), tables: tables.into() }
    }
}

fn parse_all(variant: &Variant, names: &[String]) -> Result<Vec<Material>> {
    names.iter().map(|name| Ok(Material::parse(variant, name)?)).collect()
}

/// Runs `work` as a stage of a hundred steps, which stops when the job is cancelled.
fn watched<T>(label: &str, context: &Context, work: impl FnOnce(Watch) -> T) -> T {
    let (progress, shown) = (context.progress(label, 0, 100), AtomicU64::new(0));
    work(&|share| {
        let percent = (100.0 * share.min(1.0)) as u64;
        (shown.fetch_max(percent, Relaxed)..percent).for_each(|_| progress.step(""));
        !context.is_cancelled()
    })
}
