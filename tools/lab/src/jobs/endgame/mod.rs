//! Building, probing and verifying exact endgame tables.

mod build;
mod index;
mod probe;
mod verify;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub use build::{BuildSettings, Built, build};
pub use probe::{Answer, ProbeSettings, probe};
use symchess_core::Variant;
use symchess_endgame::{Material, Watch};
pub use symchess_endgame::{Summary, Value};
pub use verify::{Verified, VerifySettings, verify};

use crate::context::Context;
use crate::error::Result;
use crate::files::variant_spec::VariantSpec;
use crate::settings::flags::VARIANT_HELP;

/// Whose tables they are, and where.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Place {
    #[arg(long, help = VARIANT_HELP, default_value = "russian", value_name = "V")]
    pub variant: VariantSpec,
    /// The folder of tables, which may serve many variants
    #[arg(long, value_name = "DIR")]
    pub tables: PathBuf,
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
