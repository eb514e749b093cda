//! Safetensors files of 16-bit integers, with a header in TOML.

use std::collections::BTreeMap;

use safetensors::SafeTensorError;
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::Deserialize;
use serde::de::DeserializeOwned;

fn broken(error: SafeTensorError) -> String {
    format!("it is cut short, or is no safetensors file ({error})")
}

/// The text that the metadata has under `key`.
pub fn header(bytes: &[u8], key: &str) -> Result<Option<String>, String> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(broken)?;
    Ok(metadata.metadata().as_ref().and_then(|keys| keys.get(key)).cloned())
}

/// A header's format, which may be up to `latest`, and all its keys.
pub fn parse_header<T: DeserializeOwned>(text: &str, latest: u32) -> Result<(u32, T), String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let malformed = |error: toml::de::Error| format!("its header is malformed: {}", error.message());
    let Versioned { format } = toml::from_str(text).map_err(malformed)?;
    if !(1..=latest).contains(&format) {
        return Err(format!(
            "it is of format {format}, and this version of symchess reads only formats 1 to {latest}"
        ));
    }
    Ok((format, toml::from_str(text).map_err(malformed)?))
}

/// The tensors of a file, each crossed off as it is read.
pub struct Tensors<'a>(pub BTreeMap<String, TensorView<'a>>);

impl Tensors<'_> {
    pub fn read(bytes: &[u8]) -> Result<Tensors<'_>, String> {
        Ok(Tensors(SafeTensors::deserialize(bytes).map_err(broken)?.tensors().into_iter().collect()))
    }

    /// One that the file leaves out is empty.
    pub fn take(&mut self, name: &str, axes: &[usize]) -> Result<Vec<i16>, String> {
        let Some(tensor) = self.0.remove(name) else { return Ok(Vec::new()) };
        if tensor.dtype() != Dtype::I16 || tensor.shape() != axes {
            let (dtype, shape) = (tensor.dtype(), tensor.shape());
            return Err(format!("the tensor {name} must be I16 of shape {axes:?}, not {dtype} of {shape:?}"));
        }
        Ok(tensor.data().as_chunks().0.iter().map(|&word| i16::from_le_bytes(word)).collect())
    }
}

/// One that is to be written.
pub struct Tensor {
    pub name: String,
    pub axes: Vec<usize>,
    pub values: Vec<i16>,
}

/// The metadata has only `key`, since safetensors writes several in any order.
pub fn write(tensors: impl IntoIterator<Item = Tensor>, key: &str, header: String) -> Vec<u8> {
    let as_bytes = |tensor: Tensor| {
        (Vec::from_iter(tensor.values.iter().flat_map(|value| value.to_le_bytes())), tensor.name, tensor.axes)
    };
    let tensors = Vec::from_iter(tensors.into_iter().map(as_bytes));
    let views = tensors.iter().map(|(bytes, name, axes)| {
        (name, TensorView::new(Dtype::I16, axes.clone(), bytes).expect("its axes are its own"))
    });
    safetensors::serialize(views, Some([(key.to_owned(), header)].into())).expect("the header is small")
}
