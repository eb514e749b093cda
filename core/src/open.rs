//! Loading a variant from any kind of file.

use std::io;
use std::path::Path;

use crate::betza::Format;
use crate::ini;
use crate::variant::load::Loader;
use crate::variant::{Variant, VariantError};

impl Variant {
    /// A built-in variant, a file or `FILE.ini:SECTION`, with any switches. `read` supplies the file and its parents.
    pub fn load(
        reference: &str,
        read: impl Fn(&Path) -> io::Result<String>,
    ) -> Result<Variant, VariantError> {
        Variant::compile(Loader::new(&read, ini::load).reference(reference, "", Some(Format::Two))?)
    }
}
