//! A move prior in training: a softmax over each position's quiet moves.

use symchess_search::training::{ENTRIES, FEATURES, PRIOR_STEPS, Prior, vectorised};

use crate::adam::{Adam, Pace};
use crate::factors::{Factors, Wiring};

/// In log odds, so that no sum of weights overflows a move's score.
const MAX_WEIGHT: f32 = 8.0;

/// The quiet moves of some positions.
#[derive(Default)]
pub struct Choices {
    /// The places of each move's weights. The move that was played comes first in its position.
    pub moves: Vec<[u16; FEATURES]>,
    /// How many each position has.
    pub counts: Vec<usize>,
}

pub struct Chooser {
    /// Each adds to whole rows.
    pub factors: Vec<Adam<ENTRIES>>,
    /// One student's rows, in log odds.
    weights: Vec<[f32; ENTRIES]>,
    gradient: Vec<[f32; ENTRIES]>,
    /// The same by factors. It is zero between steps.
    slopes: Vec<[f32; ENTRIES]>,
}

#[inline(always)]
fn add(sum: &mut [f32; ENTRIES], other: &[f32; ENTRIES], times: f32) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += times * other);
}

/// For `x` up to 0, by products alone, which every processor rounds alike.
#[inline(always)]
fn exp(x: f32) -> f32 {
    (0..10).fold(1.0 + x.max(-30.0) / 1024.0, |power, _| power * power)
}

impl Chooser {
    pub fn new(factors: &Factors) -> Chooser {
        let count = factors.all.len();
        Chooser {
            factors: vec![Adam::ZERO; count],
            weights: Vec::new(),
            gradient: Vec::new(),
            slopes: vec![[0.0; ENTRIES]; count],
        }
    }

    #[inline(always)]
    fn bake(&mut self, start: &Prior, wiring: &Wiring) {
        self.weights.resize(start.0.len(), [0.0; ENTRIES]);
        for ((weights, start), parts) in self.weights.iter_mut().zip(&start.0).zip(&wiring.of_rows) {
            weights
                .iter_mut()
                .zip(start)
                .for_each(|(weight, &steps)| *weight = f32::from(steps) / PRIOR_STEPS);
            for &(factor, times) in parts {
                add(weights, &self.factors[factor as usize].values, times);
            }
        }
    }

    /// `start` with what has been learnt.
    pub fn quantised(&mut self, start: &Prior, wiring: &Wiring) -> Prior {
        self.bake(start, wiring);
        let steps = |weight: f32| (weight.clamp(-MAX_WEIGHT, MAX_WEIGHT) * PRIOR_STEPS).round() as i16;
        Prior(self.weights.iter().map(|row| row.map(steps)).collect())
    }

    /// The chance that it gives to each move that was played. It also finds the gradient of their mean log loss.
    pub fn judge(&mut self, start: &Prior, wiring: &Wiring, choices: &Choices) -> Vec<f32> {
        let (mut chances, mut odds, mut rest) = (Vec::new(), Vec::new(), &choices.moves[..]);
        self.gradient.clear();
        self.gradient.resize(start.0.len(), [0.0; ENTRIES]);
        vectorised(
            #[inline(always)]
            || self.bake(start, wiring),
        );
        let (weights, gradient) = (self.weights.as_flattened(), self.gradient.as_flattened_mut());
        for &count in &choices.counts {
            let moves;
            (moves, rest) = rest.split_at(count);
            odds.clear();
            odds.extend(moves.iter().map(|own| own.iter().map(|&at| weights[usize::from(at)]).sum::<f32>()));
            let best = odds.iter().copied().fold(f32::MIN, f32::max);
            odds.iter_mut().for_each(|own| *own = exp(*own - best));
            let total: f32 = odds.iter().sum();
            chances.push(odds[0] / total);
            odds[0] -= total;
            for (places, own) in moves.iter().zip(&odds) {
                let pull = own / (total * choices.counts.len() as f32);
                places.iter().for_each(|&at| gradient[usize::from(at)] += pull);
            }
        }
        chances
    }

    /// Moves each factor of one student against the gradient of the last call of `judge`.
    pub fn step(&mut self, factors: &Factors, wiring: &Wiring, pace: Pace) {
        vectorised(
            #[inline(always)]
            || {
                for (parts, gradient) in wiring.of_rows.iter().zip(&self.gradient) {
                    for &(factor, times) in parts {
                        add(&mut self.slopes[factor as usize], gradient, times);
                    }
                }
                for factor in wiring.used.iter().map(|&factor| factor as usize) {
                    self.factors[factor].step(&self.slopes[factor], pace.times(factors.all[factor].rate));
                    self.slopes[factor].fill(0.0);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::factors::Factor;

    #[test]
    fn it_learns_how_often_each_move_is_played() {
        let wirings = vec![Wiring::new(vec![vec![(0, 1.0)]])];
        let factors = Factors { all: vec![Factor { rate: 1.0, seed: None }], wirings };
        let (wiring, start) = (&factors.wirings[0], Prior(vec![[0; ENTRIES]]));
        let [often, seldom] =
            [1, 2].map(|entry| std::array::from_fn(|place| if place == 0 { entry } else { 0 }));
        let moves = [[often, seldom], [often, seldom], [often, seldom], [seldom, often]].concat();
        let (choices, mut chooser) = (Choices { moves, counts: vec![2; 4] }, Chooser::new(&factors));
        assert_eq!(chooser.judge(&start, wiring, &choices), [0.5; 4]);
        for _ in 0..300 {
            chooser.step(&factors, wiring, Pace { rate: 0.01, decay: 0.0, damping: 1e-3 });
            chooser.judge(&start, wiring, &choices);
        }
        // Odds of three to one are 1.0986 in log odds.
        let row = chooser.quantised(&start, wiring).0[0];
        assert!((f32::from(row[1] - row[2]) / PRIOR_STEPS - 1.0986).abs() < 0.02, "{:?}", &row[..3]);
    }
}
