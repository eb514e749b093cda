//! One block of hidden units in training: its evaluation, and the gradient of that.
//!
//! A block needs nothing of the others but each position's error. So each is trained by one thread, its weights stay
//! in that core's cache, and no sum depends on the number of threads. It evaluates with the quantised weights.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use symchess_search::training::{Block, Input, LANES, Layers, MAX_STEPS, QA, QB, vectorised};

use crate::adam::{Adam, Pace};
use crate::batch::{Batch, Case};
use crate::factors::{Factors, Wiring, add};

/// The centipawns that 1 stands for in an output or a direct weight, so that one rate suits all.
pub const OUTPUT_UNIT: f32 = 256.0;
pub const OUTPUT_STEPS: f32 = OUTPUT_UNIT * QB as f32;
const ZERO: Block<f32> = Block([0.0; LANES]);

pub struct Units {
    /// Its place in a row.
    index: usize,
    pub factors: Vec<Adam<LANES>>,
    /// One student's rows.
    pub weights: Vec<Block<i16>>,
    pub gradient: Vec<Block<f32>>,
    /// The same by factors. It is zero between steps.
    slopes: Vec<[f32; LANES]>,
    /// For each position of the batch, both perspectives' sums.
    sums: Vec<[Block<i16>; 2]>,
    /// And what it adds to the mover's lead, in centipawns.
    pub leads: Vec<f32>,
}

#[inline(always)]
fn each_lane(value: impl Fn(usize) -> f32) -> Block<f32> {
    let mut block = ZERO;
    for lane in 0..LANES {
        block.0[lane] = value(lane);
    }
    block
}

#[inline(always)]
fn clipped(sums: &Block<i16>) -> Block<f32> {
    each_lane(|lane| f32::from(sums.0[lane].clamp(0, QA)) * (1.0 / f32::from(QA)))
}

/// The output weights of one perspective, between those of the position's two buckets.
#[inline(always)]
fn outputs(weights: &[Block<i16>], case: &Case, perspective: usize) -> Block<f32> {
    let (first, second) =
        (&weights[case.output_row + perspective], &weights[case.output_row + perspective + 2]);
    let shares = [(1.0 - case.share) / OUTPUT_STEPS, case.share / OUTPUT_STEPS];
    each_lane(|lane| shares[0] * f32::from(first.0[lane]) + shares[1] * f32::from(second.0[lane]))
}

/// Sums by halves, which vectors do at once.
#[inline(always)]
fn total(Block(mut lanes): Block<f32>) -> f32 {
    for half in [LANES / 2, LANES / 4, LANES / 8] {
        for lane in 0..half {
            lanes[lane] += lanes[lane + half];
        }
    }
    lanes[..LANES / 8].iter().sum()
}

/// The nearest whole number. Adding a large one leaves it in the low bits, which is faster than a conversion that saturates.
#[inline(always)]
fn quantised(steps: f32) -> i16 {
    (steps + 12_582_912.0).to_bits() as i16
}

impl Units {
    /// A block without output could never learn, so it starts at random where any of `priors` has none.
    pub fn new<'a>(
        index: usize,
        factors: &Factors,
        mut priors: impl Iterator<Item = &'a Layers>,
        rng: &mut ChaCha8Rng,
    ) -> Units {
        let is_idle = priors.any(|prior| {
            (prior.shape.row(Input::Output(0))..prior.shape.rows())
                .all(|row| prior.row(row)[index] == Block::ZERO)
        });
        let mut values = vec![Adam::ZERO; factors.all.len()];
        for (adam, factor) in values.iter_mut().zip(&factors.all).filter(|_| is_idle) {
            let (middle, reach) = match factor.seed {
                None => continue,
                Some(Input::Output(_)) => (0.0, 0.05),
                Some(Input::Bias) => (0.4, 0.1),
                Some(_) => (0.0, 0.02),
            };
            adam.values.fill_with(|| middle + reach * rng.random_range(-1.0..1.0));
        }
        Units {
            index,
            slopes: vec![[0.0; LANES]; values.len()],
            factors: values,
            weights: Vec::new(),
            gradient: Vec::new(),
            sums: Vec::new(),
            leads: Vec::new(),
        }
    }

    /// Sets every factor to zero, and returns them as they were.
    pub fn rest(&mut self) -> Vec<Adam<LANES>> {
        let zero = vec![Adam::ZERO; self.factors.len()];
        std::mem::replace(&mut self.factors, zero)
    }

    /// Makes the weights those of one student.
    pub fn bake(&mut self, prior: &Layers, wiring: &Wiring) {
        self.weights.resize(prior.shape.rows(), Block::ZERO);
        let first_output = prior.shape.row(Input::Output(0));
        vectorised(
            #[inline(always)]
            || {
                for (row, (weights, factors)) in self.weights.iter_mut().zip(&wiring.of_rows).enumerate() {
                    let (mut sum, prior) = (ZERO, &prior.row(row)[self.index]);
                    for &(factor, times) in factors {
                        add(&mut sum.0, &self.factors[factor as usize].values, times);
                    }
                    let steps = if row < first_output { QA.into() } else { OUTPUT_STEPS };
                    let limit = MAX_STEPS[usize::from(row >= first_output)];
                    for lane in 0..LANES {
                        let weight = f32::from(prior.0[lane]) + steps * sum.0[lane];
                        weights.0[lane] = quantised(weight.clamp(-limit, limit));
                    }
                }
            },
        );
    }

    pub fn forward(&mut self, batch: &Batch) {
        self.sums.resize(batch.cases.len(), [Block::ZERO; 2]);
        self.leads.resize(batch.cases.len(), 0.0);
        let weights = &self.weights[..];
        vectorised(
            #[inline(always)]
            || {
                for (case, sums) in batch.cases.iter().zip(&mut self.sums) {
                    let (mut ours, mut theirs) = (weights[0], weights[0]);
                    for rows in &batch.once[case.once.clone()] {
                        ours.add(&weights[usize::from(rows[0])], 1);
                        theirs.add(&weights[usize::from(rows[1])], 1);
                    }
                    for &(rows, times) in &batch.several[case.several.clone()] {
                        ours.add(&weights[usize::from(rows[0])], times);
                        theirs.add(&weights[usize::from(rows[1])], times);
                    }
                    *sums = [ours, theirs];
                }
                // In a loop of its own, since the one above is otherwise compiled without vectors.
                for ((case, sums), lead) in batch.cases.iter().zip(&self.sums).zip(&mut self.leads) {
                    let (ours, theirs) = (clipped(&sums[0]), clipped(&sums[1]));
                    let (our_weights, their_weights) = (outputs(weights, case, 0), outputs(weights, case, 1));
                    *lead = OUTPUT_UNIT
                        * total(each_lane(|lane| {
                            ours.0[lane] * ours.0[lane] * our_weights.0[lane]
                                + theirs.0[lane] * theirs.0[lane] * their_weights.0[lane]
                        }));
                }
            },
        );
    }

    /// Finds the gradient of the loss, given its slope by each position's lead.
    pub fn backward(&mut self, batch: &Batch, pulls: &[f32]) {
        self.gradient.clear();
        self.gradient.resize(self.weights.len(), ZERO);
        let (weights, gradient) = (&self.weights[..], &mut self.gradient[..]);
        vectorised(
            #[inline(always)]
            || {
                for ((case, sums), pull) in batch.cases.iter().zip(&self.sums).zip(pulls) {
                    let pull = pull * OUTPUT_UNIT;
                    for (perspective, sums) in sums.iter().enumerate() {
                        let (active, outputs) = (clipped(sums), outputs(weights, case, perspective));
                        let (squared, row) = (
                            each_lane(|lane| active.0[lane] * active.0[lane]),
                            case.output_row + perspective,
                        );
                        add(&mut gradient[row].0, &squared.0, pull * (1.0 - case.share));
                        add(&mut gradient[row + 2].0, &squared.0, pull * case.share);
                        let slopes = each_lane(|lane| {
                            let unclipped = if active.0[lane] < 1.0 { active.0[lane] } else { 0.0 };
                            2.0 * pull * unclipped * outputs.0[lane]
                        });
                        add(&mut gradient[0].0, &slopes.0, 1.0);
                        for rows in &batch.once[case.once.clone()] {
                            add(&mut gradient[usize::from(rows[perspective])].0, &slopes.0, 1.0);
                        }
                        for &(rows, times) in &batch.several[case.several.clone()] {
                            add(&mut gradient[usize::from(rows[perspective])].0, &slopes.0, times.into());
                        }
                    }
                }
            },
        );
    }

    /// Moves each factor of one student along the gradient of its rows.
    pub fn step(&mut self, factors: &Factors, wiring: &Wiring, pace: Pace) {
        factors.step(
            wiring,
            self.gradient.iter().map(|row| &row.0),
            &mut self.slopes,
            &mut self.factors,
            pace,
        );
    }
}
