//! A network as a safetensors file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::Deserialize;
use symchess_core::Variant;
use symchess_core::board::{PieceType, Rules};
use symchess_core::text::quote;

use super::file::{FORMAT, full_name, misfit, movements};
use super::lender::Lender;
use super::{LARGEST_WEIGHT, Weights};
use crate::eval::layout::Layout;
use crate::nnue::{LANES, Layers, MAX_HIDDEN_SIZE, Row, Shape};

/// The header has one key, since safetensors writes several in any order.
const HEADER: &str = "symchess";
const BIAS: &str = "hidden.bias";
const OUTPUT: &str = "output.weight";

/// A network file that is malformed, or does not fit the variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NetworkError(String);

#[derive(Deserialize)]
struct Versioned {
    format: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Header {
    #[serde(rename = "format")]
    _format: u32,
    variant: String,
    rules: Option<String>,
    #[serde(default)]
    recipe: String,
    board: [u8; 2],
    pieces: BTreeMap<char, String>,
    mirror: bool,
}

/// A tensor whose last axis is the hidden units.
struct Hidden {
    name: String,
    /// The other axes.
    axes: Vec<usize>,
    rows: Range<usize>,
}

fn tensor_name(rules: &Rules, piece_type: PieceType) -> String {
    let mark = match (rules.must_shift(piece_type), rules.can_shift(piece_type)) {
        (true, _) => "!",
        (_, true) => "~",
        _ => "",
    };
    format!("men.{}{mark}", rules.letter(piece_type))
}

fn hidden_tensors(rules: &Rules, layout: &Layout) -> Vec<Hidden> {
    let shape = Shape::new(rules, layout);
    let tensor = |name, axes: &[usize], first: usize| Hidden {
        name,
        axes: axes.into(),
        rows: first..first + axes.iter().product::<usize>(),
    };
    let pieces = rules.types().map(|piece_type| {
        tensor(tensor_name(rules, piece_type), &[2, shape.squares], shape.piece(piece_type.index(), false, 0))
    });
    let terms = layout.terms.iter().map(|term| {
        tensor(
            format!("terms.{}", full_name(rules, term)),
            &[term.range.len(), 2],
            Shape::term(term.range.start),
        )
    });
    let fixed = [tensor(OUTPUT.into(), &[2, 2], Shape::output(0, 0)), tensor(BIAS.into(), &[], Shape::BIAS)];
    fixed.into_iter().chain(pieces).chain(terms).collect()
}

fn read_header(variant: &Variant, text: Option<&String>) -> Result<Header, String> {
    let text = text.ok_or(format!("it is no network of ours: its metadata has no key {}", quote(HEADER)))?;
    let malformed = |error: toml::de::Error| format!("its header is malformed: {}", error.message());
    let Versioned { format } = toml::from_str(text).map_err(malformed)?;
    if !(1..=FORMAT).contains(&format) {
        return Err(format!(
            "it is of format {format}, and this version of symchess reads only formats 1 to {FORMAT}"
        ));
    }
    let header: Header = toml::from_str(text).map_err(malformed)?;
    match misfit(variant, header.board, &movements(format, &header.pieces)) {
        Some(why) => Err(format!(
            "these weights are for {} and do not fit {}: {why}",
            quote(&header.variant),
            variant.name()
        )),
        None => Ok(header),
    }
}

/// The tensors of a file, each crossed off as it is read.
struct Tensors<'a>(BTreeMap<String, TensorView<'a>>);

impl Tensors<'_> {
    /// One that the file leaves out is empty.
    fn take(&mut self, name: &str, axes: &[usize]) -> Result<Vec<i16>, String> {
        let Some(tensor) = self.0.remove(name) else { return Ok(Vec::new()) };
        if tensor.dtype() != Dtype::I16 || tensor.shape() != axes {
            let (dtype, shape) = (tensor.dtype(), tensor.shape());
            return Err(format!("the tensor {name} must be I16 of shape {axes:?}, not {dtype} of {shape:?}"));
        }
        Ok(tensor.data().as_chunks().0.iter().map(|&word| i16::from_le_bytes(word)).collect())
    }

    fn hidden_size(&self) -> Result<usize, String> {
        match self.0.get(BIAS).map(TensorView::shape) {
            Some(&[units]) if (1..=MAX_HIDDEN_SIZE).contains(&units) && units % LANES == 0 => Ok(units),
            Some(shape) => Err(format!(
                "the tensor {BIAS} has shape {shape:?}, but a network has {LANES} to {MAX_HIDDEN_SIZE} hidden units, \
                 in steps of {LANES}"
            )),
            None => Err(format!("it has no tensor {BIAS}")),
        }
    }

    /// A middlegame and an endgame weight for each term.
    fn pairs(&mut self, prefix: &str, rules: &Rules, layout: &Layout) -> Result<Vec<[i16; 2]>, String> {
        let mut pairs = vec![[0; 2]; layout.len()];
        for term in &layout.terms {
            let name = format!("{prefix}.{}", full_name(rules, term));
            let values = self.take(&name, &[term.range.len(), 2])?;
            if values.iter().any(|&weight| i32::from(weight).abs() > LARGEST_WEIGHT) {
                return Err(format!("the tensor {name} has a weight beyond {LARGEST_WEIGHT} centipawns"));
            }
            pairs[term.range.start..].as_flattened_mut()[..values.len()].copy_from_slice(&values);
        }
        Ok(pairs)
    }

    fn rows(&mut self, rules: &Rules, layout: &Layout) -> Result<Vec<Row<i16>>, String> {
        let (blocks, shape) = (self.hidden_size()? / LANES, Shape::new(rules, layout));
        // A variant may have gained or lost the shift, and then a bishop is just a bishop.
        let shifters = rules.non_pawns().filter(|&piece_type| rules.can_shift(piece_type));
        let shifters: Vec<String> = shifters.map(|piece_type| tensor_name(rules, piece_type)).collect();
        self.0.retain(|name, _| !["men.B~", "men.B!"].contains(&name.as_str()) || shifters.contains(name));
        if let Some(spent) = self.0.get("men.B").cloned() {
            for name in shifters {
                self.0.entry(name).or_insert(spent.clone());
            }
        }
        let mut rows = vec![Row::ZERO; blocks * shape.rows()];
        for Hidden { name, axes, rows: places } in hidden_tensors(rules, layout) {
            let values = self.take(&name, &[&axes[..], &[blocks * LANES]].concat())?;
            if values.is_empty() && !name.starts_with("terms.") {
                return Err(format!("it has no tensor {name}"));
            }
            for (index, &lanes) in values.as_chunks().0.iter().enumerate() {
                rows[index % blocks * shape.rows() + places.start + index / blocks] = Row(lanes);
            }
        }
        Ok(rows)
    }
}

fn read(variant: &Variant, bytes: &[u8]) -> Result<Weights, String> {
    let broken = |error| format!("it is cut short, or is no safetensors file ({error})");
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(broken)?;
    let header = read_header(variant, metadata.metadata().as_ref().and_then(|keys| keys.get(HEADER)))?;
    let mut tensors =
        Tensors(SafeTensors::deserialize(bytes).map_err(broken)?.tensors().into_iter().collect());

    let (rules, layout) = (variant.rules(), Arc::new(Layout::new(variant)));
    let rows = tensors.rows(rules, &layout)?;
    let direct = tensors.pairs("direct", rules, &layout)?;
    let linear: Vec<_> =
        tensors.pairs("linear", rules, &layout)?.iter().map(|pair| pair.map(i32::from)).collect();
    if let Some(name) = tensors.0.keys().next() {
        return Err(format!("the tensor {} is no part of a network for {}", quote(name), variant.name()));
    }
    let linear = Weights::new(variant, layout, &linear, &header.recipe);
    let lender = Lender::of_file(header.variant, header.rules.as_deref(), variant);
    Ok(Weights { lender, ..linear.with_layers(Layers { rows, direct, mirror: header.mirror }) })
}

impl Weights {
    /// Reads a network file. It must be for a variant with the same board and the same pieces.
    pub fn from_safetensors(variant: &Variant, bytes: &[u8]) -> Result<Weights, NetworkError> {
        read(variant, bytes).map_err(NetworkError)
    }

    /// The file that [`Weights::from_safetensors`] reads, if these weights have a network.
    pub fn to_safetensors(&self) -> Option<Vec<u8>> {
        let (network, rules) = (self.network.as_deref()?, self.variant().rules());
        let blocks = network.block_count();
        let mut tensors: Vec<(String, Vec<usize>, Vec<u8>)> = Vec::new();
        let mut add = |name, axes, values: &[i16]| {
            tensors.push((name, axes, values.iter().flat_map(|value| value.to_le_bytes()).collect()));
        };
        for Hidden { name, axes, rows } in hidden_tensors(rules, &self.layout) {
            let units = |row: usize| (0..blocks).flat_map(move |index| network.block(index)[row].0);
            add(name, [&axes[..], &[blocks * LANES]].concat(), &rows.flat_map(units).collect::<Vec<_>>());
        }
        let linear: Vec<[i16; 2]> =
            self.values().iter().map(|pair| pair.map(|weight| weight as i16)).collect();
        for (prefix, pairs) in [("linear", &linear), ("direct", &network.layers.direct)] {
            for term in &self.layout.terms {
                let name = format!("{prefix}.{}", full_name(rules, term));
                add(name, vec![term.range.len(), 2], pairs[term.range.clone()].as_flattened());
            }
        }
        let header = format!("format = {FORMAT}\n{}mirror = {}\n", self.heading(), network.layers.mirror);
        let views = tensors.iter().map(|(name, axes, bytes)| {
            (name, TensorView::new(Dtype::I16, axes.clone(), bytes).expect("its axes are its own"))
        });
        let metadata = [(HEADER.to_owned(), header)].into_iter().collect();
        Some(safetensors::serialize(views, Some(metadata)).expect("the header is small"))
    }
}
