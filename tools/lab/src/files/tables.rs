//! Finding and reading endgame tables. The folder that a user names holds a folder of them for each variant.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use symchess_core::Variant;
use symchess_endgame::{Material, Table, Tablebase};
use symchess_search::Weights;

use super::input::cannot_read;
use super::paths::{folder_of, has_ending};
use super::probe::Probe;
use crate::error::{At, Result, ensure, error};
use crate::seed::hash_text;

const ENDING: &str = "table";
/// Past this, a shelf that goes through the tables one by one lets go of those that it has read.
const KEPT_BYTES: u64 = 1 << 30;

/// One variant's folder, and the tables that have been read from it.
pub struct Shelf {
    pub folder: PathBuf,
    pub tables: Tablebase,
    held: BTreeSet<Material>,
    bytes: u64,
}

/// The variant's name where every system allows that, and else what is safe of it and a hash.
fn own_folder(root: &Path, variant: &Variant) -> PathBuf {
    let safe = |c: char| if c.is_ascii_lowercase() || c.is_ascii_digit() { c } else { '-' };
    let (name, stem) = (variant.name(), String::from_iter(variant.name().chars().take(48).map(safe)));
    root.join(if stem == name { stem } else { format!("{stem}-{}", &hash_text(name.as_bytes())[..8]) })
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder).at(|| cannot_read(folder))?.flatten().map(|entry| entry.path());
    Ok(BTreeSet::from_iter(paths).into_iter().collect())
}

fn table_files(folder: &Path) -> Vec<PathBuf> {
    let paths = entries(folder).unwrap_or_default().into_iter();
    // Copies and the side files of other systems have other signs in their names.
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphabetic() || "~!".contains(c));
    let is_named = |path: &Path| path.file_stem().and_then(|stem| stem.to_str()).is_some_and(is_plain);
    paths.filter(|path| has_ending(path, ENDING) && is_named(path) && path.is_file()).collect()
}

fn read(path: &Path) -> Result<Table> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)).at(|| cannot_read(path))?;
    Table::from_bytes(bytes).at(|| path.display())
}

/// The variant of a folder, by the smallest of its tables that can be read.
fn variant_in(folder: &Path) -> Option<Variant> {
    let mut files = table_files(folder);
    files.sort_by_cached_key(|path| path.metadata().map_or(0, |file| file.len()));
    files.iter().find_map(|path| read(path).ok()?.variant().ok())
}

/// Whether a file at `path` would be read as one of its folder's tables.
pub fn is_among_tables(path: &Path) -> bool {
    has_ending(path, ENDING) && variant_in(folder_of(path)).is_some()
}

/// Each folder in `root` that holds tables, with their variant.
pub fn variants_in(root: &Path) -> Result<impl Iterator<Item = (PathBuf, Variant)>> {
    let folders = entries(root)?.into_iter().chain([root.into()]);
    Ok(folders.filter_map(|folder| variant_in(&folder).map(|variant| (folder, variant))))
}

impl Shelf {
    pub fn at(folder: PathBuf, variant: &Variant) -> Result<Shelf> {
        Ok(Shelf { folder, tables: Tablebase::new(variant)?, held: BTreeSet::new(), bytes: 0 })
    }

    /// The folder that the variant's tables are built in.
    pub fn own(root: &Path, variant: &Variant) -> Result<Shelf> {
        Shelf::at(own_folder(root, variant), variant)
    }

    /// The variant's own folder if that has tables, and else the first whose tables have its rules.
    pub fn find(root: &Path, variant: &Variant) -> Result<Shelf> {
        let own = Shelf::own(root, variant)?;
        if !table_files(&own.folder).is_empty() {
            return Ok(own);
        }
        let fitting = variants_in(root)?.find(|(_, other)| own.tables.check_rules(other).is_ok());
        let (root, name) = (root.display(), variant.name());
        let none = || {
            error!(Data, "{root} has no tables with the rules of {name}; `symchess endgame build` makes them")
        };
        Ok(Shelf { folder: fitting.ok_or_else(none)?.0, ..own })
    }

    pub fn path(&self, material: &Material) -> PathBuf {
        self.folder.join(format!("{material}.{ENDING}"))
    }

    /// What the folder's files are named after, each later than those that it leads to.
    pub fn materials(&self) -> Result<Vec<Material>> {
        let material = |path: &PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            Material::parse(self.tables.variant(), &name)
                .map_err(|cause| error!(Data, "{}: {cause}; move that file away", path.display()))
        };
        let present = table_files(&self.folder).iter().map(material).collect::<Result<Vec<_>>>()?;
        let order = Material::in_building_order(self.tables.variant(), &present);
        Ok(order.into_iter().filter(|material| present.contains(material)).collect())
    }

    /// Reads the table of `material`, and all that it leads to.
    pub fn load(&mut self, material: &Material) -> Result<()> {
        if self.held.contains(material) {
            return Ok(());
        }
        self.load_successors(material)?;
        let (path, name) = (self.path(material), material.to_string());
        ensure!(path.exists(), Data, "{} is missing; `symchess endgame build` makes it", path.display());
        let table = read(&path)?;
        (self.tables.check_rules(&table.variant().at(|| path.display())?).at(|| path.display()))
            .map_err(|error| error.advise("remove its folder, or give the variant another name"))?;
        let own_name = &table.summary().material;
        ensure!(*own_name == name, Data, "{}: it holds the table of {own_name}", path.display());
        self.tables.add(table).at(|| path.display())?;
        self.bytes += path.metadata().map_or(0, |file| file.len());
        self.held.insert(material.clone());
        Ok(())
    }

    pub fn load_successors(&mut self, material: &Material) -> Result<()> {
        material.successors(self.tables.variant()).iter().try_for_each(|next| self.load(next))
    }

    /// For work that takes the tables one by one, and need not hold them all.
    pub fn make_room(&mut self) -> Result<()> {
        if self.bytes > KEPT_BYTES {
            *self = Shelf::at(self.folder.clone(), self.tables.variant())?;
        }
        Ok(())
    }
}

/// Gives one variant's `replicates` every table that `root` has for it.
pub fn attach(replicates: &mut [Weights], root: Option<&Path>) -> Result<()> {
    let (Some(root), Some(first)) = (root, replicates.first()) else { return Ok(()) };
    let mut shelf = Shelf::find(root, first.variant())?;
    shelf.materials()?.iter().try_for_each(|material| shelf.load(material))?;
    let tables = Arc::new(Probe(shelf.tables));
    replicates.iter_mut().for_each(|weights| *weights = weights.with_tables(tables.clone()));
    Ok(())
}

/// The same weights, for a search that uses every table that the folder `root` has for their variant.
pub fn with_tables(weights: Weights, root: Option<&Path>) -> Result<Weights> {
    let mut sets = [weights];
    attach(&mut sets, root)?;
    let [weights] = sets;
    Ok(weights)
}
