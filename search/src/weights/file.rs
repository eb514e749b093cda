//! Weights as a TOML file.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use serde::Deserialize;
use symchess_core::Variant;
use symchess_core::board::{Movement, Rules};
use symchess_core::text::{line_at, quote, suggest};
use toml::Spanned;

use super::lender::Lender;
use super::{LARGEST_WEIGHT, Weights};
use crate::eval::layout::{Layout, Shape, Term};
use crate::eval::places::half_files;

/// Of weight files and networks. Format 1 differs in how it spells the pieces, and states no rules.
pub const FORMAT: u32 = 2;
const LARGEST_FILE: usize = 1 << 20;

/// A weight file that is malformed, or does not fit the variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct WeightsError {
    line: usize,
    cause: String,
}

#[derive(Deserialize)]
struct Versioned {
    format: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    variant: String,
    rules: Option<String>,
    #[serde(default)]
    recipe: String,
    board: Spanned<[u8; 2]>,
    pieces: Spanned<BTreeMap<char, String>>,
    terms: BTreeMap<Spanned<String>, Table>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    middle: Vec<i32>,
    end: Vec<i32>,
}

pub fn full_name(rules: &Rules, term: &Term) -> String {
    term.piece.map_or(term.name.clone(), |kind| format!("{}_{}", rules.letter(kind), term.name))
}

impl Weights {
    /// Reads a weight file. It must be for a variant with the same board and the same pieces.
    /// A term that it leaves out weighs nothing.
    pub fn from_toml(variant: &Variant, text: &str) -> Result<Weights, WeightsError> {
        let text = text.trim_start_matches('\u{feff}');
        let fail = |offset: usize, cause: String| WeightsError { line: line_at(text, offset), cause };
        let malformed =
            |error: toml::de::Error| fail(error.span().map_or(0, |span| span.start), error.message().into());
        if text.len() > LARGEST_FILE {
            return Err(fail(0, "a weight file may hold at most 1 MiB".into()));
        }
        let Versioned { format } = toml::from_str(text).map_err(malformed)?;
        if !(1..=FORMAT).contains(format.get_ref()) {
            return Err(fail(
                format.span().start,
                format!("this version of symchess reads only formats 1 to {FORMAT}"),
            ));
        }
        let file: File = toml::from_str(text).map_err(malformed)?;
        if let Some(why) =
            misfit(variant, *file.board.get_ref(), &movements(file.format, file.pieces.get_ref()))
        {
            let offset =
                if let Misfit::Board(_) = why { file.board.span() } else { file.pieces.span() }.start;
            let cause = format!(
                "these weights are for {} and do not fit {}: {why}",
                quote(&file.variant),
                variant.name()
            );
            return Err(fail(offset, cause));
        }

        let layout = Arc::new(Layout::new(variant));
        let names: Vec<String> = layout.terms.iter().map(|term| full_name(variant.rules(), term)).collect();
        let mut values = vec![[0, 0]; layout.len()];
        for (name, table) in &file.terms {
            let (offset, name) = (name.span().start, name.get_ref());
            let Some(index) = names.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
                let hint = suggest(name, names.iter().map(String::as_str));
                return Err(fail(offset, format!("unknown term {}{hint}", quote(name))));
            };
            let slots = &mut values[layout.terms[index].range.clone()];
            if table.middle.len() != slots.len() || table.end.len() != slots.len() {
                return Err(fail(
                    offset,
                    format!("{name} needs {} weights in both middle and end", slots.len()),
                ));
            }
            if table
                .middle
                .iter()
                .chain(&table.end)
                .any(|weight| weight.unsigned_abs() > LARGEST_WEIGHT as u32)
            {
                return Err(fail(offset, format!("{name} has a weight beyond {LARGEST_WEIGHT} centipawns")));
            }
            for (slot, (&middle, &end)) in slots.iter_mut().zip(table.middle.iter().zip(&table.end)) {
                *slot = [middle, end];
            }
        }
        let lender = Lender::of_file(file.variant, file.rules.as_deref(), variant);
        Ok(Weights { lender, ..Weights::new(variant, layout, &values, &file.recipe) })
    }

    /// The lines of TOML that say what the weights are for, and how they were made.
    pub(crate) fn heading(&self) -> String {
        let rules = self.variant.rules();
        let pieces: Vec<String> = self
            .variant
            .pieces()
            .filter(|piece| !piece.is_king)
            .map(|piece| format!("{} = \"{}\"", piece.letter, piece.moves))
            .collect();
        let made_for = self.lender.as_ref().map_or(Some(&self.variant), |lender| lender.rules.as_ref());
        let stated = made_for
            .map_or(String::new(), |variant| format!("rules = {}\n", toml::Value::from(variant.to_toml())));
        format!(
            "variant = {}\nrecipe = {}\nboard = [{}, {}]\npieces = {{ {} }}\n{stated}",
            toml::Value::from(self.borrowed_from().unwrap_or(self.variant.name())),
            toml::Value::from(self.recipe.as_str()),
            rules.size.files,
            rules.size.ranks,
            pieces.join(", ")
        )
    }

    /// The linear weights as a file that [`Weights::from_toml`] reads. It holds no network.
    pub fn to_toml(&self) -> String {
        let (rules, values) = (self.variant.rules(), self.values());
        let mut out = format!("format = {FORMAT}\n{}", self.heading());
        let mut terms: Vec<&Term> = self.layout.terms.iter().collect();
        terms.sort_by_key(|term| term.name != "material");
        for term in terms {
            let width = match term.shape {
                Shape::Fixed(width) => width,
                Shape::ByRank => term.range.len(),
                Shape::BySquare => half_files(rules.size),
            };
            let _ = writeln!(out, "\n[terms.{}]", full_name(rules, term));
            for (half, name) in ["middle", "end"].into_iter().enumerate() {
                let weights: Vec<i32> = values[term.range.clone()].iter().map(|pair| pair[half]).collect();
                let _ = if weights.len() == width {
                    writeln!(out, "{name} = {weights:?}")
                } else {
                    let row = |row: &[i32]| {
                        row.iter().map(|weight| format!("{weight:5},")).collect::<String>() + "\n"
                    };
                    writeln!(out, "{name} = [\n{}]", weights.chunks(width).map(row).collect::<String>())
                };
            }
        }
        out
    }
}

/// How a file's board or pieces differ from a variant's.
pub enum Misfit {
    Board([u8; 2]),
    Piece(char),
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Misfit::Board([files, ranks]) => write!(f, "their board is {files}x{ranks}"),
            Misfit::Piece(letter) => write!(f, "piece {letter} is missing from one, or moves differently"),
        }
    }
}

/// The pieces of a file of `format`. One that cannot be read fits no variant.
pub fn movements(format: u32, pieces: &BTreeMap<char, String>) -> BTreeMap<char, Option<Movement>> {
    let parse = if format == 1 { Movement::parse_format_1 } else { Movement::parse };
    pieces.iter().map(|(&letter, moves)| (letter, parse(moves).ok())).collect()
}

pub fn misfit(
    variant: &Variant,
    board: [u8; 2],
    theirs: &BTreeMap<char, Option<Movement>>,
) -> Option<Misfit> {
    if board != [variant.files(), variant.ranks()] {
        return Some(Misfit::Board(board));
    }
    let ours: BTreeMap<char, Option<Movement>> = variant
        .pieces()
        .filter(|piece| !piece.is_king)
        .map(|piece| (piece.letter, Movement::parse(piece.moves).ok()))
        .collect();
    ours.keys()
        .chain(theirs.keys())
        .find(|letter| theirs.get(letter) != ours.get(letter))
        .copied()
        .map(Misfit::Piece)
}
