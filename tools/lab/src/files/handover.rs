//! Naming a variant to another symchess process, which can only read it from the disk.

use symchess_core::Variant;
use tempfile::TempDir;

use super::guard::Inputs;
use super::output::Output;
use super::variant_spec::VariantSpec;
use crate::error::{At, Result};

/// A reference that gives the variant's rules for as long as this is kept.
pub struct Handover {
    pub reference: String,
    _copy: Option<TempDir>,
}

impl Handover {
    /// `variant` is what `spec` gave. If that was read earlier, its files may have changed since.
    pub fn new(spec: &VariantSpec, variant: &Variant) -> Result<Handover> {
        if !spec.holds_texts() {
            return Ok(Handover { reference: spec.reference().into(), _copy: None });
        }
        let folder = tempfile::tempdir().at(|| "cannot make a scratch folder")?;
        let file = folder.path().join("variant.toml");
        Output::open(&file, &Inputs::default())?.write(variant.to_toml())?;
        Ok(Handover { reference: file.to_string_lossy().into(), _copy: Some(folder) })
    }
}
