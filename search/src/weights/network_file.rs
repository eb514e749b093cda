//! A network as a safetensors file.

use std::collections::BTreeMap;
use std::sync::Arc;

use safetensors::tensor::TensorView;
use serde::Deserialize;
use symchess_core::Variant;
use symchess_core::board::{PieceType, Rules};
use symchess_core::text::quote;

use super::file::{FORMAT, full_name, misfit, movements};
use super::general::General;
use super::lender::Lender;
use super::tensors::{self, Tensor, Tensors};
use super::{LARGEST_WEIGHT, Weights};
use crate::eval::layout::{Layout, Term};
use crate::nnue::{Block, CHECK_STAGES, Input, LANES, Layers, MAX_BUCKETS, MAX_HIDDEN_SIZE, Shape};
use crate::prior::{ENTRIES, Prior, STAGES};

const HEADER: &str = "symchess";
const BIAS: &str = "hidden.bias";
const OUTPUT: &str = "output.weight";

/// A network file that is malformed, or does not fit the variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NetworkError(String);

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
    rows: Vec<usize>,
    /// One that may be left out then weighs nothing.
    is_optional: bool,
}

fn tensor_name(rules: &Rules, piece_type: PieceType) -> String {
    let mark = match (rules.must_shift(piece_type), rules.can_shift(piece_type)) {
        (true, _) => "!",
        (_, true) => "~",
        _ => "",
    };
    format!("men.{}{mark}", rules.letter(piece_type))
}

fn prior_name(rules: &Rules, piece_type: PieceType) -> String {
    tensor_name(rules, piece_type).replace("men.", "prior.")
}

fn hidden_tensors(rules: &Rules, layout: &Layout, shape: &Shape) -> Vec<Hidden> {
    // Whose an input is comes first in most tensors, and last in the others.
    let sides_first = |name, axes: &[usize], inputs: Vec<Input>, is_optional| Hidden {
        name,
        axes: [&[2], axes].concat(),
        rows: (0..2).flat_map(|side| inputs.iter().map(move |&input| shape.row(input) + side)).collect(),
        is_optional,
    };
    let sides_last = |name, count: usize, first: Input, is_optional| Hidden {
        name,
        axes: vec![count, 2],
        rows: (shape.row(first)..).take(2 * count).collect(),
        is_optional,
    };
    let mut tensors = vec![
        Hidden {
            name: BIAS.into(),
            axes: Vec::new(),
            rows: vec![shape.row(Input::Bias)],
            is_optional: false,
        },
        sides_last(OUTPUT.into(), shape.buckets, Input::Output(0), false),
        sides_first("castling".into(), &[2, 2], (0..4).map(Input::Castling).collect(), true),
        sides_first("checks".into(), &[CHECK_STAGES], (0..CHECK_STAGES).map(Input::Checks).collect(), true),
    ];
    for piece_type in rules.types() {
        let squares = (0..shape.size.area()).map(|number| Input::Piece(piece_type, number)).collect();
        tensors.push(sides_first(tensor_name(rules, piece_type), &[shape.size.area()], squares, false));
    }
    for &(piece_type, _) in &layout.in_hand {
        let name = tensor_name(rules, piece_type).replace("men.", "hand.");
        tensors.push(sides_first(name, &[], vec![Input::Hand(piece_type)], true));
    }
    for term in layout.terms.iter().filter(|_| shape.terms > 0) {
        let name = format!("terms.{}", full_name(rules, term));
        tensors.push(sides_last(name, term.range.len(), Input::Term(term.range.start), true));
    }
    tensors
}

fn read_header(variant: &Variant, text: Option<String>) -> Result<Header, String> {
    let text = text.ok_or(format!("it is no network of ours: its metadata has no key {}", quote(HEADER)))?;
    let (format, header): (_, Header) = tensors::parse_header(&text, FORMAT)?;
    match misfit(variant, header.board, &movements(format, &header.pieces)) {
        Some(why) => Err(format!(
            "these weights are for {} and do not fit {}: {why}",
            quote(&header.variant),
            variant.name()
        )),
        None => Ok(header),
    }
}

impl Tensors<'_> {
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

    fn buckets(&self) -> Result<usize, String> {
        match self.0.get(OUTPUT).map(TensorView::shape) {
            Some(&[buckets, _, _]) if (2..=MAX_BUCKETS).contains(&buckets) => Ok(buckets),
            Some(shape) => Err(format!(
                "the tensor {OUTPUT} has shape {shape:?}, but must have 2 to {MAX_BUCKETS} buckets, each of two \
                 perspectives"
            )),
            None => Err(format!("it has no tensor {OUTPUT}")),
        }
    }

    /// Whether it reads more of the linear evaluation than the pieces' values.
    fn has_terms(&self, rules: &Rules, layout: &Layout) -> bool {
        let has = |prefix, term: &Term| self.0.contains_key(&format!("{prefix}.{}", full_name(rules, term)));
        let is_weighed = |term: &Term| !term.is_value() && (has("linear", term) || has("direct", term));
        layout.terms.iter().any(|term| has("terms", term) || is_weighed(term))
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

    /// A variant may have gained or lost the shift, and then a bishop is just a bishop.
    fn fit_shifters(&mut self, rules: &Rules, prefix: &str) {
        let shifters = rules.non_pawns().filter(|&piece_type| rules.can_shift(piece_type));
        let shifters = Vec::from_iter(shifters.map(|own| tensor_name(rules, own).replace("men", prefix)));
        let marked = ['~', '!'].map(|mark| format!("{prefix}.B{mark}"));
        self.0.retain(|name, _| !marked.contains(name) || shifters.contains(name));
        if let Some(spent) = self.0.get(&format!("{prefix}.B")).cloned() {
            for name in shifters {
                self.0.entry(name).or_insert(spent.clone());
            }
        }
    }

    fn prior(&mut self, rules: &Rules) -> Result<Option<Prior>, String> {
        if !self.0.keys().any(|name| name.starts_with("prior.")) {
            return Ok(None);
        }
        self.fit_shifters(rules, "prior");
        let mut rows = vec![[0; ENTRIES]; rules.piece_types.len() * STAGES];
        for piece_type in rules.types() {
            let name = prior_name(rules, piece_type);
            match self.take(&name, &[STAGES, ENTRIES])?.as_chunks().0 {
                [] => return Err(format!("it has no tensor {name}")),
                stages => rows[Prior::place(piece_type, 0)..][..STAGES].copy_from_slice(stages),
            }
        }
        Ok(Some(Prior(rows)))
    }

    fn layers(&mut self, rules: &Rules, layout: &Layout, mirror: bool) -> Result<Layers, String> {
        let (width, terms) =
            (self.hidden_size()? / LANES, usize::from(self.has_terms(rules, layout)) * layout.len());
        let shape =
            Shape { size: rules.size, piece_types: rules.piece_types.len(), terms, buckets: self.buckets()? };
        self.fit_shifters(rules, "men");
        let mut blocks = vec![Block::ZERO; width * shape.rows()];
        for Hidden { name, axes, rows, is_optional } in hidden_tensors(rules, layout, &shape) {
            let values = self.take(&name, &[&axes[..], &[width * LANES]].concat())?;
            if values.is_empty() && !is_optional {
                return Err(format!("it has no tensor {name}"));
            }
            for (index, &lanes) in values.as_chunks().0.iter().enumerate() {
                blocks[rows[index / width] * width + index % width] = Block(lanes);
            }
        }
        let (direct, moves) = (self.pairs("direct", rules, layout)?, self.prior(rules)?);
        Ok(Layers { shape, width, blocks, direct, moves, mirror })
    }
}

fn read(variant: &Variant, bytes: &[u8]) -> Result<Weights, String> {
    let header = tensors::header(bytes, HEADER)?;
    if header.is_none() && General::is_in(bytes) {
        return Ok(General::from_safetensors(bytes)?.bake(variant));
    }
    let (header, mut tensors) = (read_header(variant, header)?, Tensors::read(bytes)?);
    let (rules, layout) = (variant.rules(), Arc::new(Layout::new(variant)));
    let layers = tensors.layers(rules, &layout, header.mirror)?;
    let linear: Vec<_> =
        tensors.pairs("linear", rules, &layout)?.iter().map(|pair| pair.map(i32::from)).collect();
    if let Some(name) = tensors.0.keys().next() {
        return Err(format!("the tensor {} is no part of a network for {}", quote(name), variant.name()));
    }
    let linear = Weights::new(variant, layout, &linear, &header.recipe);
    let lender = Lender::of_file(header.variant, header.rules.as_deref(), variant);
    Ok(Weights { lender, ..linear.with_layers(layers) })
}

impl Weights {
    /// Reads a network file. It must be general, or for a variant with the same board and the same pieces.
    pub fn from_safetensors(variant: &Variant, bytes: &[u8]) -> Result<Weights, NetworkError> {
        read(variant, bytes).map_err(NetworkError)
    }

    /// The file that [`Weights::from_safetensors`] reads, if these weights have a network.
    pub fn to_safetensors(&self) -> Option<Vec<u8>> {
        let (layers, rules) = (self.layers()?, self.variant().rules());
        let mut tensors = Vec::new();
        let mut add = |name, axes, values: &[i16]| tensors.push(Tensor { name, axes, values: values.into() });
        for Hidden { name, axes, rows, .. } in hidden_tensors(rules, &self.layout, &layers.shape) {
            let units = rows.into_iter().flat_map(|row| layers.row(row)).flat_map(|block| block.0);
            add(name, [&axes[..], &[layers.width * LANES]].concat(), &units.collect::<Vec<_>>());
        }
        let linear: Vec<[i16; 2]> =
            self.values().iter().map(|pair| pair.map(|weight| weight as i16)).collect();
        for (prefix, pairs) in [("linear", &linear), ("direct", &layers.direct)] {
            for term in self.layout.terms.iter().filter(|term| term.is_value() || !layers.stands_alone()) {
                let name = format!("{prefix}.{}", full_name(rules, term));
                add(name, vec![term.range.len(), 2], pairs[term.range.clone()].as_flattened());
            }
        }
        if let Some(Prior(rows)) = &layers.moves {
            for own in rules.types() {
                let stages = &rows[Prior::place(own, 0)..][..STAGES];
                add(prior_name(rules, own), vec![STAGES, ENTRIES], stages.as_flattened());
            }
        }
        let header = format!("format = {FORMAT}\n{}mirror = {}\n", self.heading(), layers.mirror);
        Some(tensors::write(tensors, HEADER, header))
    }
}
