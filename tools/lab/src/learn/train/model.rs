//! The network in floating point: its evaluation, and the gradient of that.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use symchess_search::training::{Inputs, LANES, Layers, QA, QB, Row, Shape};

/// The centipawns that 1 stands for in an output or a direct weight, so that one rate suits all.
const OUTPUT_UNIT: f32 = 256.0;
/// Every weight within this can be quantised.
pub const MAX_WEIGHT: f32 = 7.9;
const ZERO: Row<f32> = Row([0.0; LANES]);

/// The weights, or anything that has a number for each.
#[derive(Clone)]
pub struct Model {
    shape: Shape,
    pub rows: Vec<Row<f32>>,
    pub direct: Vec<[f32; 2]>,
}

/// Each block's hidden layer in both perspectives, clipped but not yet squared.
pub type Hidden = Vec<[Row<f32>; 2]>;

#[inline(always)]
fn add(sum: &mut Row<f32>, row: &Row<f32>, times: f32) {
    for (sum, weight) in sum.0.iter_mut().zip(&row.0) {
        *sum += times * weight;
    }
}

#[inline(always)]
fn each_lane(value: impl Fn(usize) -> f32) -> Row<f32> {
    let mut row = ZERO;
    for lane in 0..LANES {
        row.0[lane] = value(lane);
    }
    row
}

/// What 1 becomes in a quantised row.
fn steps(row: usize) -> f32 {
    if row < Shape::BIAS { OUTPUT_UNIT * QB as f32 } else { QA.into() }
}

impl Model {
    /// `start`, with idle blocks up to `units`.
    pub fn new(shape: Shape, start: Option<&Layers>, units: usize) -> Model {
        let (rows, places) = (start.iter().flat_map(|layers| &layers.rows), (0..shape.rows()).cycle());
        let mut rows: Vec<Row<f32>> = rows
            .zip(places)
            .map(|(row, place)| Row(row.0.map(|weight| f32::from(weight) / steps(place))))
            .collect();
        rows.resize(rows.len().max(units / LANES * shape.rows()), ZERO);
        let direct = start.map_or(vec![[0.0; 2]; shape.terms], |layers| {
            layers.direct.iter().map(|pair| pair.map(|weight| f32::from(weight) / OUTPUT_UNIT)).collect()
        });
        Model { shape, rows, direct }
    }

    /// With small random weights in each block that has no output, and so could never learn.
    pub fn woken(&self, rng: &mut ChaCha8Rng) -> Model {
        let mut model = self.clone();
        let blocks = model.rows.chunks_mut(self.shape.rows());
        for block in blocks.filter(|block| block[..Shape::BIAS].iter().all(|row| *row == ZERO)) {
            // The last row, for empty squares, stays zero.
            for (place, row) in block[..self.shape.rows() - 1].iter_mut().enumerate() {
                let (middle, reach) = match place {
                    ..Shape::BIAS => (0.0, 0.05),
                    Shape::BIAS => (0.4, 0.1),
                    _ => (0.0, 0.02),
                };
                row.0.fill_with(|| middle + reach * rng.random_range(-1.0..1.0));
            }
        }
        model
    }

    pub fn zeroed(&self) -> Model {
        Model {
            shape: self.shape,
            rows: vec![ZERO; self.rows.len()],
            direct: vec![[0.0; 2]; self.direct.len()],
        }
    }

    pub fn quantised(&self, mirror: bool) -> Layers {
        let places = (0..self.shape.rows()).cycle();
        let row = |(row, place): (&Row<f32>, usize)| {
            Row(row.0.map(|weight| (weight * steps(place)).round() as i16))
        };
        Layers {
            rows: self.rows.iter().zip(places).map(row).collect(),
            direct: self
                .direct
                .iter()
                .map(|pair| pair.map(|weight| (weight * OUTPUT_UNIT).round() as i16))
                .collect(),
            mirror,
        }
    }

    /// The mover's lead in centipawns, before an ending is scaled.
    #[inline(always)]
    pub fn forward(&self, inputs: &Inputs, hidden: &mut Hidden) -> f32 {
        let (shares, mut outputs, mut direct) = (inputs.shares(), ZERO, [0.0; 2]);
        hidden.clear();
        for block in self.rows.chunks_exact(self.shape.rows()) {
            let (mut sums, pairs) = ([block[Shape::BIAS]; 2], block[Shape::term(0)..].as_chunks::<2>().0);
            for side in 0..2 {
                let (mut own, mut other) = (sums[side], sums[1 - side]);
                for &row in &inputs.pieces[side] {
                    add(&mut own, &block[usize::from(row)], 1.0);
                }
                for &(term, times) in &inputs.terms[side] {
                    let rows = &pairs[usize::from(term)];
                    add(&mut own, &rows[0], times.into());
                    add(&mut other, &rows[1], times.into());
                }
                (sums[side], sums[1 - side]) = (own, other);
            }
            for (perspective, sum) in sums.iter_mut().enumerate() {
                *sum = each_lane(|lane| sum.0[lane].clamp(0.0, 1.0));
                let weights = blended_output(block, perspective, shares);
                add(&mut outputs, &each_lane(|lane| sum.0[lane] * sum.0[lane] * weights.0[lane]), 1.0);
            }
            hidden.push(sums);
        }
        for (terms, sign) in inputs.terms.iter().zip([1.0, -1.0]) {
            for &(term, times) in terms {
                let (pair, times) = (self.direct[usize::from(term)], sign * f32::from(times));
                direct = [direct[0] + times * pair[0], direct[1] + times * pair[1]];
            }
        }
        let half = |half: usize| shares[half] * (inputs.linear[half] as f32 + OUTPUT_UNIT * direct[half]);
        half(0) + half(1) + OUTPUT_UNIT * outputs.0.iter().sum::<f32>()
    }

    /// Adds to `gradient` that of the lead, times `pull`.
    #[inline(always)]
    pub fn backward(&self, inputs: &Inputs, hidden: &Hidden, pull: f32, gradient: &mut Model) {
        let (shares, pull, rows) = (inputs.shares(), pull * OUTPUT_UNIT, self.shape.rows());
        let blocks = self.rows.chunks_exact(rows).zip(gradient.rows.chunks_exact_mut(rows));
        for ((block, gradient), clipped) in blocks.zip(hidden) {
            let mut slopes = [ZERO; 2];
            for (perspective, clipped) in clipped.iter().enumerate() {
                let squared = each_lane(|lane| clipped.0[lane] * clipped.0[lane]);
                for (half, share) in shares.into_iter().enumerate() {
                    add(&mut gradient[Shape::output(half, perspective)], &squared, pull * share);
                }
                let weights = blended_output(block, perspective, shares);
                slopes[perspective] = each_lane(|lane| {
                    let active = if clipped.0[lane] < 1.0 { clipped.0[lane] } else { 0.0 };
                    2.0 * pull * active * weights.0[lane]
                });
                add(&mut gradient[Shape::BIAS], &slopes[perspective], 1.0);
            }
            for side in 0..2 {
                let (own, other) = (slopes[side], slopes[1 - side]);
                for &row in &inputs.pieces[side] {
                    add(&mut gradient[usize::from(row)], &own, 1.0);
                }
                let pairs = gradient[Shape::term(0)..].as_chunks_mut::<2>().0;
                for &(term, times) in &inputs.terms[side] {
                    let rows = &mut pairs[usize::from(term)];
                    add(&mut rows[0], &own, times.into());
                    add(&mut rows[1], &other, times.into());
                }
            }
        }
        for (terms, sign) in inputs.terms.iter().zip([pull, -pull]) {
            for &(term, times) in terms {
                let (pair, times) = (&mut gradient.direct[usize::from(term)], sign * f32::from(times));
                *pair = [pair[0] + times * shares[0], pair[1] + times * shares[1]];
            }
        }
    }

    /// Its weights, in runs of which the last is the direct ones.
    #[inline(always)]
    pub fn runs(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.rows.iter_mut().map(|row| &mut row.0[..]).chain([self.direct.as_flattened_mut()])
    }
}

#[inline(always)]
fn blended_output(block: &[Row<f32>], perspective: usize, shares: [f32; 2]) -> Row<f32> {
    let (middle, end) = (&block[Shape::output(0, perspective)], &block[Shape::output(1, perspective)]);
    each_lane(|lane| shares[0] * middle.0[lane] + shares[1] * end.0[lane])
}
