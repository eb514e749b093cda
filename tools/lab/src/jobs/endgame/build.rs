//! Building the tables that a folder lacks.

use std::path::PathBuf;

use symchess_core::Variant;
use symchess_endgame::{Material, Summary};

use super::index::Index;
use super::{Place, parse_all, watched};
use crate::context::Context;
use crate::error::{At, ErrorKind, Result, ensure};
use crate::files::guard::Inputs;
use crate::files::lock::Lock;
use crate::files::output::write_file;
use crate::files::paths::{cannot_write, create_folder};
use crate::files::tables::Shelf;
use crate::settings::limits::{machine_megabytes, within};

/// The tables that were asked for, with all that they lead to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    pub tables: Vec<Summary>,
    /// The HTML page of all the folder's tables.
    pub page: PathBuf,
}

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct BuildSettings {
    /// Each side's pieces as in FEN, such as KRvK or KB~NvK
    #[arg(value_name = "MATERIAL")]
    pub materials: Vec<String>,
    /// Build every table of up to this many pieces, with the kings
    #[arg(id = "men", long = "men", value_name = "N")]
    pub max_pieces: Option<usize>,
    #[command(flatten)]
    pub place: Place,
}

/// Builds the tables that are asked for, and keeps those that are there.
pub fn build(settings: &BuildSettings, context: &Context) -> Result<Built> {
    let (materials, max_pieces) = (&settings.materials, settings.max_pieces);
    ensure!(
        !materials.is_empty() || max_pieces.is_some(),
        Settings,
        "give a material such as KRvK, or --men"
    );
    let (mut inputs, root) = (Inputs::default(), &settings.place.tables);
    let variant = inputs.variant(&settings.place.variant, context)?;
    let mut shelf = Shelf::own(root, &variant)?;
    let order = plan(&shelf, parse_all(&variant, materials)?, max_pieces)?;
    let index = Index::open(root, &inputs)?;
    let _lock = Lock::take(root)?;
    create_folder(&shelf.folder).at(|| cannot_write(&shelf.folder))?;
    let built = context.install(|| {
        let one = |(number, material)| {
            provide(&mut shelf, material, &format!("{material}, {number} of {}", order.len()), context)
        };
        (1..).zip(&order).map(one).collect::<Result<Vec<_>>>()
    });
    drop(shelf);
    // What a stopped build has finished is listed too.
    let page = index.write(&variant, context);
    Ok(Built { tables: built?, page: page? })
}

/// Every table that is needed, in order. It fails at the first that cannot be built here.
fn plan(shelf: &Shelf, named: Vec<Material>, max_pieces: Option<usize>) -> Result<Vec<Material>> {
    let (variant, megabytes) = (shelf.tables.variant(), machine_megabytes());
    max_pieces.map_or(Ok(()), |count| within("men", count, 2..=Material::MAX_PIECES))?;
    let fitting = |material: Material| {
        if !shelf.path(&material).exists() {
            check_fits(variant, &material, megabytes)?;
        }
        Ok(material)
    };
    let all = max_pieces.map(|count| Material::all(variant, count)).transpose()?.into_iter().flatten();
    let wanted = named.into_iter().chain(all).map(fitting).collect::<Result<Vec<_>>>()?;
    Material::in_building_order(variant, &wanted).into_iter().map(fitting).collect()
}

fn check_fits(variant: &Variant, material: &Material, megabytes: Option<u64>) -> Result<()> {
    let gigabytes = |megabytes: u64| format!("{:.1} GB", megabytes as f64 / 1024.0);
    let (needed, total) = (material.building_memory(variant) >> 20, megabytes.unwrap_or(u64::MAX));
    ensure!(
        needed < total,
        Settings,
        "building {material} of {} takes about {} of memory, and this machine has {}",
        variant.name(),
        gigabytes(needed),
        gigabytes(total)
    );
    Ok(())
}

/// Reads the table, after building it if it is missing or damaged.
fn provide(shelf: &mut Shelf, material: &Material, label: &str, context: &Context) -> Result<Summary> {
    context.check()?;
    shelf.make_room()?;
    shelf.load_successors(material)?;
    let path = shelf.path(material);
    match path.exists().then(|| shelf.load(material)) {
        Some(Ok(())) => {}
        Some(Err(error)) if error.kind() != ErrorKind::Data => return Err(error),
        lacking => {
            if let Some(Err(damage)) = lacking {
                context.warn(format!("{damage}; it is built again"));
            }
            write_file(&path, watched(label, context, |watch| shelf.tables.build(material, watch))?)?;
            shelf.load(material)?;
        }
    }
    Ok(shelf.tables.table(material)?.summary().clone())
}
