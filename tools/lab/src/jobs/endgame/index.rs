//! The list and the page of all the tables in a folder.

use std::path::{Path, PathBuf};

use symchess_core::Variant;
use symchess_endgame::Material;

use crate::context::Context;
use crate::error::Result;
use crate::files::cells::{cell, to_csv};
use crate::files::companions::open_all;
use crate::files::guard::Inputs;
use crate::files::output::Output;
use crate::files::owners::Owner;
use crate::files::tables::{Shelf, variants_in};
use crate::report::{Ending, endgame_page};

const COLUMNS: &str = "variant material positions wins draws losses longest_mate longest_fen";

fn ending(shelf: &mut Shelf, material: &Material) -> Result<Ending> {
    shelf.make_room()?;
    shelf.load(material)?;
    let (tables, summary) = (&shelf.tables, shelf.tables.table(material)?.summary().clone());
    let start = summary.longest_fen.as_ref().map(|fen| tables.variant().position(fen)).transpose()?;
    let mate = start.map(|start| tables.mate(&start).map(|moves| (start, moves))).transpose()?;
    Ok(Ending { summary, mate })
}

/// A table that cannot be read is left out, with a warning.
fn endings(folder: PathBuf, variant: &Variant, context: &Context) -> Result<Vec<Ending>> {
    let (mut shelf, mut faults) = (Shelf::at(folder, variant)?, Vec::new());
    let mut read = Vec::new();
    for material in shelf.materials()? {
        match ending(&mut shelf, &material) {
            Ok(ending) => read.push(ending),
            Err(fault) => faults.push(fault),
        }
    }
    if let Some(first) = faults.first() {
        context.warn(format!(
            "the list leaves out {} of the tables of {}: {first}",
            faults.len(),
            variant.name()
        ));
    }
    Ok(read)
}

/// The list and the page, open to write.
pub struct Index<'a> {
    root: &'a Path,
    list: Output,
    page: Output,
}

impl<'a> Index<'a> {
    pub fn open(root: &'a Path, inputs: &Inputs) -> Result<Index<'a>> {
        let files = [(root.join("tables.csv"), Some(COLUMNS)), (root.join("tables.html"), None)];
        let mut outputs = open_all(&files, Owner::Tables, "endgame build", inputs)?;
        Ok(Index { root, list: outputs.remove(0), page: outputs.remove(0) })
    }

    /// Returns the page's path. `built` may have another move rule than its older tables.
    pub fn write(self, built: &Variant, context: &Context) -> Result<PathBuf> {
        let (Index { root, list, page }, mut variants) = (self, Vec::new());
        let own = Shelf::own(root, built)?;
        for (folder, stored) in variants_in(root)? {
            let is_own = folder == own.folder && own.tables.check_rules(&stored).is_ok();
            let variant = if is_own { built.clone() } else { stored };
            match endings(folder, &variant, context) {
                Ok(endings) => variants.push((variant, endings)),
                Err(fault) => {
                    context.warn(format!("the list leaves out the tables of {}: {fault}", variant.name()))
                }
            }
        }
        let rows = variants.iter().flat_map(|(variant, endings)| {
            endings.iter().map(|Ending { summary: s, .. }| {
                let name = cell(variant.name());
                (name, &s.material, s.positions(), s.wins, s.draws, s.losses, s.longest_mate, &s.longest_fen)
            })
        });
        list.write(to_csv(COLUMNS, rows)?)?;
        page.write(endgame_page(&variants)?.html()?)?;
        Ok(page.path().into())
    }
}
