//! The general network as a safetensors file.

use serde::Deserialize;
use symchess_core::text::quote;

use super::General;
use crate::nnue::{Block, LANES, MAX_HIDDEN_SIZE};
use crate::prior::ENTRIES;
use crate::weights::tensors::{self, Tensor, Tensors};

/// In place of the key that an ordinary network has its header under.
const HEADER: &str = "symchess general";
const FORMAT: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    #[serde(rename = "format")]
    _format: u32,
    recipe: String,
    units: usize,
}

impl General {
    /// Whether a safetensors file holds a general network.
    pub fn is_in(bytes: &[u8]) -> bool {
        tensors::header(bytes, HEADER).is_ok_and(|header| header.is_some())
    }

    pub fn from_safetensors(bytes: &[u8]) -> Result<General, String> {
        let text = tensors::header(bytes, HEADER)?.ok_or("it is no general network")?;
        let (_, Header { recipe, units, .. }) = tensors::parse_header(&text, FORMAT)?;
        if !(LANES..=MAX_HIDDEN_SIZE).contains(&units) || units % LANES != 0 {
            return Err(format!(
                "a network has {LANES} to {MAX_HIDDEN_SIZE} units in steps of {LANES}, not {units}"
            ));
        }
        let (mut tensors, mut general) =
            (Tensors::read(bytes)?, General { recipe, width: units / LANES, ..General::default() });
        while let Some((name, tensor)) = tensors.0.first_key_value() {
            let (name, entries) = (name.clone(), tensor.shape().first().copied().unwrap_or(0));
            match name.split_once('.') {
                Some(("hidden", copy)) => {
                    let values = tensors.take(&name, &[entries, 2, units])?;
                    general
                        .hidden
                        .insert(copy.into(), values.as_chunks().0.iter().copied().map(Block).collect());
                }
                Some(("direct", copy)) => {
                    general
                        .direct
                        .insert(copy.into(), tensors.take(&name, &[entries, 2])?.as_chunks().0.into());
                }
                Some(("prior", row)) => {
                    general.prior.insert(row.into(), tensors.take(&name, &[ENTRIES])?.as_chunks().0[0]);
                }
                _ => return Err(format!("the tensor {} is no part of a general network", quote(&name))),
            }
        }
        Ok(general)
    }

    pub fn to_safetensors(&self) -> Vec<u8> {
        let units = self.width * LANES;
        let hidden = self.hidden.iter().map(|(copy, blocks)| Tensor {
            name: format!("hidden.{copy}"),
            axes: vec![blocks.len() / (2 * self.width), 2, units],
            values: blocks.iter().flat_map(|block| block.0).collect(),
        });
        let direct = self.direct.iter().map(|(copy, pairs)| Tensor {
            name: format!("direct.{copy}"),
            axes: vec![pairs.len(), 2],
            values: pairs.concat(),
        });
        let prior = self.prior.iter().map(|(name, row)| Tensor {
            name: format!("prior.{name}"),
            axes: vec![ENTRIES],
            values: row.into(),
        });
        let recipe = toml::Value::from(self.recipe.as_str());
        tensors::write(
            hidden.chain(direct).chain(prior),
            HEADER,
            format!("format = {FORMAT}\nrecipe = {recipe}\nunits = {units}\n"),
        )
    }
}
