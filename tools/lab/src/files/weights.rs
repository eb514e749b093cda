//! Finding, reading and writing weights, whether linear or a network.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use symchess_core::Variant;
use symchess_search::Weights;
use symchess_search::training::{Block, General, Input, Layers};

use super::input::{cannot_read, read_settings};
use super::paths::has_ending;
use crate::error::{At, Result, error};
use crate::seed::hash_text;

pub const NETWORK_ENDING: &str = "safetensors";
/// More than the widest network of the largest variant.
const MAX_NETWORK_BYTES: u64 = 32 << 20;

/// Whether `choice` names weights that need no file.
pub fn is_named(choice: &str) -> bool {
    ["default", "untuned", "material", "linear", "network", "general"].contains(&choice)
}

/// The weights that `choice` names: a file, `default`, `network`, `general`, `linear`, `untuned` or `material`.
pub fn load(variant: &Variant, choice: &str) -> Result<Weights> {
    if !is_named(choice) {
        return read(variant, Path::new(choice));
    }
    Ok(match choice {
        "default" | "network" => Weights::strongest(variant),
        "general" => Weights::general(variant),
        "linear" => Weights::starting(variant),
        "untuned" => Weights::untuned(variant),
        _ => Weights::material(variant),
    })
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

pub fn read_general(path: &Path) -> Result<General> {
    let bytes = read_network(path).at(|| cannot_read(path))?;
    General::from_safetensors(&bytes).map_err(|error| error!(Data, "{}: {error}", path.display()))
}

pub fn read_network(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_NETWORK_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_NETWORK_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_NETWORK_BYTES >> 20)));
    }
    Ok(bytes)
}

/// How weights that were made for `owner` stand to `variant`.
pub fn borrowing(owner: &str, variant: &str) -> String {
    if owner == variant {
        "made for other rules of that name".into()
    } else {
        format!("borrowed from {owner}")
    }
}

/// The content of their file.
pub fn to_bytes(weights: &Weights) -> Vec<u8> {
    weights.to_safetensors().unwrap_or_else(|| weights.to_toml().into())
}

/// Runs store the hash of these, so their order never changes. Inputs that weigh nothing add nothing to it.
fn hashed_weights(layers: &Layers) -> impl Iterator<Item = i16> {
    let shape = layers.shape;
    let place = |&(input, side): &(Input, usize)| match input {
        Input::Output(_) => (0, 0, 0),
        Input::Bias => (1, 0, 0),
        Input::Term(_) => (2, 0, 0),
        Input::Piece(piece_type, _) => (3, piece_type.index(), side),
        Input::Hand(_) | Input::Castling(_) | Input::Checks(_) => (4, 0, 0),
    };
    let mut inputs = Vec::from_iter(shape.inputs().flat_map(|input| [(input, 0), (input, 1)]));
    inputs.sort_by_key(place);
    let row = move |&(input, side): &(Input, usize)| layers.row(shape.row(input) + side);
    if inputs.iter().filter(|input| place(input).0 == 4).flat_map(row).all(|block| *block == Block::ZERO) {
        inputs.retain(|input| place(input).0 < 4);
    }
    let block = |index| inputs.iter().map(move |input| row(input)[index]).chain([Block::ZERO]);
    let blocks = Vec::from_iter((0..layers.width).flat_map(block));
    blocks.into_iter().flat_map(|block| block.0).chain(layers.direct.as_flattened().iter().copied())
}

/// Equal for weights that evaluate alike, whatever they are called.
pub fn fingerprint(weights: &Weights) -> String {
    let mut bytes = format!("{:?}", weights.values()).into_bytes();
    if let Some(layers) = weights.layers() {
        bytes.extend(hashed_weights(layers).flat_map(i16::to_le_bytes).chain([layers.mirror.into()]));
    }
    hash_text(&bytes)
}
