//! Finding, reading and writing weights, whether linear or a network.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use symchess_core::Variant;
use symchess_search::Weights;

use super::input::{cannot_read, read_settings};
use super::paths::has_ending;
use crate::error::{At, Result, ensure, error};
use crate::seed::hash_text;

pub const NETWORK_ENDING: &str = "safetensors";
/// Twice the widest network of the largest variant.
const MAX_NETWORK_BYTES: u64 = 16 << 20;

/// Whether `choice` names weights that need no file.
pub fn is_named(choice: &str) -> bool {
    ["default", "untuned", "material", "linear", "network"].contains(&choice)
}

/// The weights that `choice` names: a file, `default`, `network`, `linear`, `untuned` or `material`.
pub fn load(variant: &Variant, choice: &str) -> Result<Weights> {
    if !is_named(choice) {
        return read(variant, Path::new(choice));
    }
    let weights = match choice {
        "default" | "network" => Weights::strongest(variant),
        "linear" => Weights::starting(variant),
        "untuned" => Weights::untuned(variant),
        _ => Weights::material(variant),
    };
    ensure!(
        choice != "network" || weights.has_network(),
        Settings,
        "no network is shipped for {}; `symchess train` makes one",
        variant.name()
    );
    Ok(weights)
}

/// A network if the name ends as one does, and else linear weights.
pub fn read(variant: &Variant, path: &Path) -> Result<Weights> {
    let shown = path.display();
    if has_ending(path, NETWORK_ENDING) {
        let bytes = read_network(path).at(|| cannot_read(path))?;
        Weights::from_safetensors(variant, &bytes).map_err(|error| error!(Data, "{shown}: {error}"))
    } else {
        let hint = if has_ending(path, "toml") || !path.is_file() {
            ""
        } else {
            " as linear weights (a network's name ends in .safetensors)"
        };
        let text = read_settings(path).at(|| format!("{}{hint}", cannot_read(path)))?;
        Weights::from_toml(variant, &text).map_err(|error| error!(Data, "{shown}, {error}"))
    }
}

fn read_network(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_NETWORK_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_NETWORK_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_NETWORK_BYTES >> 20)));
    }
    Ok(bytes)
}

/// The content of their file.
pub fn to_bytes(weights: &Weights) -> Vec<u8> {
    weights.to_safetensors().unwrap_or_else(|| weights.to_toml().into())
}

/// Equal for weights that evaluate alike, whatever they are called.
pub fn fingerprint(weights: &Weights) -> String {
    let mut bytes = format!("{:?}", weights.values()).into_bytes();
    if let Some(layers) = weights.layers() {
        let numbers = layers.rows.iter().flat_map(|row| &row.0).chain(layers.direct.as_flattened());
        bytes.extend(numbers.flat_map(|number| number.to_le_bytes()).chain([layers.mirror.into()]));
    }
    hash_text(&bytes)
}
