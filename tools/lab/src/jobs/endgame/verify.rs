//! Proving stored tables right.

use super::{Place, parse_all, watched};
use crate::context::Context;
use crate::error::{At, Result};
use crate::files::guard::Inputs;
use crate::files::tables::Shelf;

/// A table in which every entry is the best of its successors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    pub material: String,
    /// With either side to move. One entry stands for all the reflections of its position.
    pub entries: u64,
}

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct VerifySettings {
    /// The tables to check [default: all of the variant's]
    #[arg(value_name = "MATERIAL")]
    pub materials: Vec<String>,
    #[command(flatten)]
    pub place: Place,
}

/// Checks the tables, and fails at the first wrong entry.
pub fn verify(settings: &VerifySettings, context: &Context) -> Result<Vec<Verified>> {
    let variant = Inputs::default().variant(&settings.place.variant, context)?;
    let named = parse_all(&variant, &settings.materials)?;
    let mut shelf = Shelf::find(&settings.place.tables, &variant)?;
    let materials = if named.is_empty() { shelf.materials()? } else { named };
    let count = materials.len();
    let one = |(number, material)| {
        shelf.make_room()?;
        shelf.load(material)?;
        let label = format!("{material}, {number} of {count}");
        let entries = watched(&label, context, |watch| shelf.tables.verify(material, watch));
        Ok(Verified {
            material: material.to_string(),
            entries: entries.at(|| shelf.path(material).display().to_string())?,
        })
    };
    context.install(|| (1..).zip(&materials).map(one).collect())
}
