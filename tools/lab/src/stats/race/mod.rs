//! Spending a budget of games on many candidates, by successive halving.

use std::ops::RangeInclusive;

use super::interval::Estimate;
use super::ranking::{Aim, layers};

/// Of every ten games, this many are kept for the final.
const FINAL_TENTHS: u64 = 3;
/// Games come in pairs, which are mirror twins where a variant has such.
const PAIR: u64 = 2;
/// So many candidates on the Pareto front go on, even where the round would keep fewer.
const MAX_PARETO_FRONT: usize = 12;

pub struct Race {
    aims: Vec<Aim>,
    finalists: usize,
    /// By how much a round divides the field.
    factor: usize,
    pub rounds: u32,
    /// The rounds that are over.
    pub round: u32,
    /// Best first, once there has been a round.
    pub alive: Vec<usize>,
    /// The games of each candidate that is alive.
    played: u32,
    left: u64,
    reserve: u64,
}

impl Race {
    /// The least budget that gives every candidate a pair of games, and the final too.
    pub fn least_games(candidates: usize, finalists: usize) -> u64 {
        let last = PAIR * (candidates.min(finalists) as u64 + 1);
        if candidates <= finalists {
            return last;
        }
        (PAIR * candidates as u64 * 10).div_ceil(10 - FINAL_TENTHS).max((last * 10).div_ceil(FINAL_TENTHS))
    }

    /// A budget that is too small to halve the field each time divides it by more, in fewer rounds.
    pub fn new(candidates: usize, finalists: usize, aims: &[Aim], games: u64) -> Race {
        let reserve = games * FINAL_TENTHS / 10;
        let rounds = |factor: usize| {
            let sizes = std::iter::successors(Some(candidates), |size| Some(size.div_ceil(factor)));
            sizes.take_while(|&size| size > finalists).count() as u32
        };
        let fits = |&factor: &usize| u64::from(rounds(factor)) * PAIR * candidates as u64 <= games - reserve;
        let factor = (2..candidates).find(fits).unwrap_or(candidates.max(2));
        let (aims, alive) = (aims.into(), (0..candidates).collect());
        Race {
            aims,
            finalists,
            factor,
            rounds: rounds(factor),
            round: 0,
            alive,
            played: 0,
            left: games,
            reserve,
        }
    }

    /// A budget whose first round would give each candidate `games`.
    pub fn games_to_start_with(&self, games: u32) -> u64 {
        let halvings = self.alive.len().div_ceil(self.finalists).next_power_of_two().ilog2();
        (u64::from(games * halvings) * self.alive.len() as u64 * 10).div_ceil(10 - FINAL_TENTHS)
    }

    /// The numbers of the games that each candidate plays in the coming round, if there is one.
    pub fn next_games(&self) -> Option<RangeInclusive<u32>> {
        let share = (self.left - self.reserve).checked_div(u64::from(self.rounds - self.round))?;
        let each = (share / self.alive.len() as u64 / PAIR * PAIR) as u32;
        (self.alive.len() > self.finalists && each > 0).then_some(self.played + 1..=self.played + each)
    }

    /// Ends the round, given each living candidate's figures so far. Returns those that it drops, best first.
    pub fn cut(&mut self, figures: &[Vec<Estimate>]) -> Vec<usize> {
        let last = self.next_games().map_or(self.played, |games| *games.end());
        self.left -= u64::from(last - self.played) * self.alive.len() as u64;
        (self.played, self.round) = (last, self.round + 1);

        let layers = layers(&self.aims, figures);
        let leaders = &layers[0][..layers[0].len().min(MAX_PARETO_FRONT)];
        let is_behind = |place: usize| {
            let on_all = |&leader: &usize| {
                let pairs = figures[leader].iter().zip(&figures[place]);
                self.aims.iter().zip(pairs).all(|(aim, (&ahead, &own))| aim.is_clearly_ahead(ahead, own))
            };
            leaders.iter().any(on_all)
        };
        let affordable = (self.reserve / PAIR).saturating_sub(1) as usize;
        let least = leaders.len().min(affordable).max(self.finalists);
        let most =
            if self.round == self.rounds { least } else { self.alive.len().div_ceil(self.factor).max(least) };
        let (mut kept, mut dropped) = (Vec::new(), Vec::new());
        for place in layers.concat() {
            let stays = kept.len() < least || (kept.len() < most && !is_behind(place));
            if stays { &mut kept } else { &mut dropped }.push(self.alive[place]);
        }
        self.alive = kept;
        dropped
    }

    /// The games of each of `arms` in the final, which has all that the rounds left.
    pub fn final_games(&self, arms: usize) -> u32 {
        (self.left / arms as u64 / PAIR * PAIR) as u32
    }
}

#[cfg(test)]
mod tests;
