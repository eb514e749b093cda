//! How a job is told which variant to play.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// A built-in name, a TOML file or `FILE.ini:NAME`, with any `+key=value` switches.
#[derive(Clone, Debug)]
pub struct VariantSpec {
    reference: String,
    files: Arc<[(PathBuf, String)]>,
}

impl VariantSpec {
    /// For a variant that was loaded earlier. `files` has the texts that it was read from, and a job uses
    /// those whatever the disk holds by then.
    pub fn loaded(reference: &str, files: &[(PathBuf, String)]) -> VariantSpec {
        VariantSpec { reference: reference.into(), files: files.into() }
    }

    /// As the user wrote it.
    pub fn reference(&self) -> &str {
        &self.reference
    }

    /// Another variant, which shares the texts of this one's files.
    pub(crate) fn relative(&self, reference: &str) -> VariantSpec {
        VariantSpec { reference: reference.into(), files: self.files.clone() }
    }

    pub(crate) fn text_of(&self, path: &Path) -> Option<&str> {
        self.files.iter().find(|file| file.0 == path).map(|file| file.1.as_str())
    }

    pub(crate) fn holds_texts(&self) -> bool {
        !self.files.is_empty()
    }
}

impl From<&str> for VariantSpec {
    fn from(reference: &str) -> VariantSpec {
        VariantSpec::loaded(reference, &[])
    }
}

impl From<&String> for VariantSpec {
    fn from(reference: &String) -> VariantSpec {
        reference.as_str().into()
    }
}

impl From<&VariantSpec> for VariantSpec {
    fn from(spec: &VariantSpec) -> VariantSpec {
        spec.clone()
    }
}

impl fmt::Display for VariantSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reference)
    }
}

impl Serialize for VariantSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.reference)
    }
}
