//! The factors of a general network: one for each entry of each copy of its tables.

use std::collections::BTreeMap;

use symchess_search::training::{ANY, Block, DIRECT_STEPS, General, Input, QA, Table};
use symchess_trainer::{Factor, Factors, OUTPUT_STEPS, OUTPUT_UNIT, Wiring};

use super::factors::Sharing;
use super::model::Model;
use super::student::Student;

/// A row has several traits, whose steps add up.
const RATE_OF_ANY: f32 = 0.6;
const RATE_OF_OTHERS: f32 = 0.3;

/// Where one copy's factors lie.
struct Span {
    first: usize,
    count: usize,
    is_output: bool,
}

/// The copies by their names.
#[derive(Default)]
struct Spans(BTreeMap<String, Span>);

impl Spans {
    /// The first factor of one copy, which has `sides` of them for each entry.
    fn first(&mut self, factors: &mut Factors, table: &Table, name: &str, sides: usize) -> usize {
        let (input, is_any) = (table.inputs[0].0, name == ANY);
        let new = || {
            let (first, count) = (factors.all.len(), sides * table.entries);
            let rate = if is_any { RATE_OF_ANY } else { RATE_OF_OTHERS };
            factors.all.resize(first + count, Factor { rate, seed: is_any.then_some(input) });
            Span { first, count, is_output: matches!(input, Input::Output(_)) }
        };
        self.0.entry(table.copy(name)).or_insert_with(new).first
    }

    fn freeze(&self, factors: &mut Factors, is_known: impl Fn(&str) -> bool) {
        for (_, span) in self.0.iter().filter(|(name, _)| is_known(name)) {
            factors.all[span.first..][..span.count].fill(Factor { rate: 0.0, seed: None });
        }
    }
}

/// What is needed to turn the factors into a general network again.
#[derive(Default)]
pub struct Copies {
    hidden: Spans,
    direct: Spans,
}

impl Copies {
    pub fn new(students: &[Student]) -> (Copies, Sharing) {
        let (mut copies, mut hidden, mut direct) =
            (Copies::default(), Factors::default(), Factors::default());
        for student in students {
            let shape = student.prior.shape;
            let (mut rows, mut terms) = (vec![Vec::new(); shape.rows()], vec![Vec::new(); shape.terms]);
            for table in General::tables(&student.start, &shape) {
                for (name, amount) in &table.hidden {
                    let first = copies.hidden.first(&mut hidden, &table, name, 2);
                    for &(input, entry) in &table.inputs {
                        for side in 0..if input == Input::Bias { 1 } else { 2 } {
                            rows[shape.row(input) + side].push(((first + 2 * entry + side) as u32, *amount));
                        }
                    }
                }
                for (name, amount) in &table.direct {
                    let first = copies.direct.first(&mut direct, &table, name, 1);
                    for &(input, entry) in &table.inputs {
                        if let Input::Term(term) = input {
                            terms[term].push(((first + entry) as u32, *amount));
                        }
                    }
                }
            }
            hidden.wirings.push(Wiring::new(rows));
            direct.wirings.push(Wiring::new(terms));
        }
        (copies, Sharing { hidden, direct })
    }

    /// Keeps the copies that `start` has from changing.
    pub fn freeze(&self, start: &General, sharing: &mut Sharing) {
        self.hidden.freeze(&mut sharing.hidden, |name| start.hidden.contains_key(name));
        self.direct.freeze(&mut sharing.direct, |name| start.direct.contains_key(name));
    }

    /// `start` with what `model` has learnt, which may be wider.
    pub fn added_to(&self, start: &General, model: &Model) -> General {
        let width = model.units.len();
        let widened = |blocks: &Vec<Block<i16>>| {
            let row = |row: &[Block<i16>]| [row, &vec![Block::ZERO; width - start.width]].concat();
            Vec::from_iter(blocks.chunks(start.width).flat_map(row))
        };
        let hidden = start.hidden.iter().map(|(name, blocks)| (name.clone(), widened(blocks))).collect();
        let mut general = General { width, hidden, ..start.clone() };
        for (name, span) in &self.hidden.0 {
            let blocks = general.hidden.entry(name.clone()).or_default();
            blocks.resize(span.count * width, Block::ZERO);
            for (place, block) in blocks.iter_mut().enumerate() {
                let learnt = &model.units[place % width].factors[span.first + place / width].values;
                add(&mut block.0, learnt, if span.is_output { OUTPUT_STEPS } else { QA.into() });
            }
        }
        for (name, span) in &self.direct.0 {
            let pairs = general.direct.entry(name.clone()).or_default();
            pairs.resize(span.count, [0; 2]);
            for (pair, learnt) in pairs.iter_mut().zip(&model.direct.factors[span.first..]) {
                add(pair, &learnt.values, OUTPUT_UNIT * DIRECT_STEPS);
            }
        }
        general
    }
}

pub fn add<const N: usize>(weights: &mut [i16; N], learnt: &[f32; N], steps: f32) {
    for (weight, learnt) in weights.iter_mut().zip(learnt) {
        *weight = weight.saturating_add((learnt * steps).round() as i16);
    }
}
