//! Why a variant was refused.

/// A variant that cannot be loaded. The message names the file and line, or the switch, at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", if .place.is_empty() { String::new() } else { format!("{}: ", .place) })]
pub struct VariantError {
    place: String,
    cause: String,
}

impl VariantError {
    pub(crate) fn new(place: &str, cause: impl Into<String>) -> Self {
        VariantError { place: place.into(), cause: cause.into() }
    }
}
