//! What rows of weights have in common.
//!
//! In training, a row is its prior plus a sum of factors, and rows share most of those. So what is learnt of a
//! rook on one square also moves a queen there, and the rook of another variant.

use symchess_search::training::{Input, vectorised};

use crate::adam::{Adam, Pace};

#[derive(Clone, Copy)]
pub struct Factor {
    /// Its share of the learning rate.
    pub rate: f32,
    /// For one that starts at random in a new network, an input that it belongs to.
    pub seed: Option<Input>,
}

/// How one student's rows are made.
pub struct Wiring {
    /// The factors of each row, and how many times each counts.
    pub of_rows: Vec<Vec<(u32, f32)>>,
    /// Each of those factors once.
    pub used: Vec<u32>,
}

impl Wiring {
    pub fn new(of_rows: Vec<Vec<(u32, f32)>>) -> Wiring {
        let mut used = Vec::from_iter(of_rows.iter().flatten().map(|part| part.0));
        used.sort_unstable();
        used.dedup();
        used.shrink_to_fit();
        Wiring { of_rows, used }
    }
}

#[derive(Default)]
pub struct Factors {
    pub all: Vec<Factor>,
    /// For each student.
    pub wirings: Vec<Wiring>,
}

#[inline(always)]
pub(crate) fn add<const N: usize>(sum: &mut [f32; N], other: &[f32; N], times: f32) {
    // With all loads before any store, the compiler uses vectors even if the two might overlap.
    let mut sums = *sum;
    for lane in 0..N {
        sums[lane] += times * other[lane];
    }
    *sum = sums;
}

impl Factors {
    /// Moves the `weights` of one student's factors against the `gradient` of its rows. `slopes` is room for the
    /// gradient by factors, and is zero between steps.
    pub(crate) fn step<'g, const N: usize>(
        &self,
        wiring: &Wiring,
        gradient: impl Iterator<Item = &'g [f32; N]>,
        slopes: &mut [[f32; N]],
        weights: &mut [Adam<N>],
        pace: Pace,
    ) {
        vectorised(
            #[inline(always)]
            || {
                for (parts, gradient) in wiring.of_rows.iter().zip(gradient) {
                    for &(factor, times) in parts {
                        add(&mut slopes[factor as usize], gradient, times);
                    }
                }
                for factor in wiring.used.iter().map(|&factor| factor as usize) {
                    let slopes = std::mem::replace(&mut slopes[factor], [0.0; N]);
                    weights[factor].step(&slopes, pace.times(self.all[factor].rate));
                }
            },
        );
    }
}
