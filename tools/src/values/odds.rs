//! Values from games at material odds. A short pilot finds imbalances that are nearly level, and
//! the main run measures what is left of each against pawn odds.

use std::path::Path;

use anyhow::Result;
use symchess_core::{Color, Game};
use symchess_search::Weights;

use super::features::{Asset, Features};
use super::imbalance::{Imbalance, design};
use super::solve::{Evidence, Solution};
use super::{Value, list, without_veterans};
use crate::games::ending::EndRules;
use crate::games::opening::{Opening, Sampling};
use crate::games::selfplay::SelfPlay;
use crate::interrupt;
use crate::output::table;
use crate::run::manifest::{Job, Manifest, VariantEntry};
use crate::run::schedule::thread_pool;
use crate::run::store::Store;
use crate::stats::interval::Estimate;

/// Fixed, so that a longer main run keeps the same imbalances and only adds games.
const PILOT_GAMES: u32 = 100;
/// Beyond about this many pawns, results are too one-sided to measure by.
const WIDEST_IMBALANCE: f64 = 1.5;

pub struct Odds<'a> {
    pub folder: &'a Path,
    pub weights: &'a Weights,
    pub origin: &'a str,
    /// For each share.
    pub games: u32,
    pub nodes: u64,
    pub seed: u64,
    pub resamples: usize,
    pub threads: usize,
}

pub struct Measured {
    pub values: Vec<Value>,
    /// A table of how each imbalance scored.
    pub scores: String,
    /// One for each imbalance that was too one-sided.
    pub warnings: Vec<String>,
}

/// The losses, draws and wins of the favoured side, at the first share of each imbalance.
type Scores = Vec<[f64; 3]>;

/// The imbalance of a game, and whom it favours. Colours alternate.
fn dealt(number: u32, imbalances: usize) -> (usize, Color) {
    ((number as usize - 1) / 2 % imbalances, Color::BOTH[(number as usize - 1) % 2])
}

impl Odds<'_> {
    pub fn measure(&self) -> Result<Measured> {
        let variant = self.weights.variant();
        let features = Features::of(variant);
        let estimate = |solution: &Solution, letter| {
            solution.worth(features.assets.iter().position(|&asset| asset == Asset::Piece(letter))?).ok()
        };
        // Not the weights that play, since odds are the check on those and they may be far wrong.
        let usual = Weights::starting(variant);
        let guess = |letter| f64::from(usual.piece_value(letter).unwrap_or(0)) / 100.0;
        let (pilot, _) =
            self.play("pilot", self.weights, &features, &design(variant, &features, &guess)?, PILOT_GAMES)?;
        // The pilot is noisy, so it moves a guess only as far as its interval demands.
        let better_guess = |letter| {
            estimate(&pilot, letter).map_or(guess(letter), |e| {
                guess(letter)
                    .clamp(e.value - (e.value - e.low).abs() / 2.0, e.value + (e.high - e.value).abs() / 2.0)
            })
        };
        let imbalances = design(variant, &features, &better_guess)?;
        let (main, scores) = self.play("main", self.weights, &features, &imbalances, self.games)?;

        let mut control = None;
        if let Some(plain) = without_veterans(variant)? {
            // These weights' veteran terms go unused there, and the rest fit.
            let weights = Weights::from_toml(&plain, &self.weights.to_toml())?;
            let needed = |imbalance: &&Imbalance| {
                **imbalance == imbalances[0] || matches!(imbalance, Imbalance::AdvancedPawn(_))
            };
            let mut few: Vec<Imbalance> = imbalances.iter().filter(needed).cloned().collect();
            few.dedup();
            control = Some(self.play("without-veterans", &weights, &features, &few, self.games)?.0);
        }

        let as_score = |&[losses, draws, wins]: &[f64; 3]| Estimate::score(wins, draws, losses);
        let log_odds = |counts: &[f64; 3]| (2.0 * as_score(counts).value - 1.0).atanh();
        let (mut rows, mut warnings) = (Vec::new(), Vec::new());
        for (imbalance, counts) in imbalances.iter().zip(&scores).filter(|(_, counts)| **counts != [0.0; 3]) {
            let size = log_odds(counts) / log_odds(&scores[0]);
            if size.abs() > WIDEST_IMBALANCE {
                warnings.push(format!(
                    "{imbalance} is about {size:.1} pawns from level, which makes that value less sure"
                ));
            }
            let size = if size.is_finite() { format!("{size:.2}") } else { "?".into() };
            rows.push(vec![imbalance.to_string(), as_score(counts).percent(1), size]);
        }
        Ok(Measured {
            values: list(&features, &main, control.as_ref()),
            scores: table(1, &["imbalance", "score", "in pawns"], rows),
            warnings,
        })
    }

    fn play(
        &self,
        stage: &str,
        weights: &Weights,
        features: &Features,
        imbalances: &[Imbalance],
        games: u32,
    ) -> Result<(Solution, Scores)> {
        let (opening, end) = (Opening::sampled(Sampling { plies: 6, ..Sampling::USUAL }), EndRules::QUICK);
        let job = Job::Odds {
            opening: opening.clone(),
            end,
            imbalances: imbalances.iter().map(ToString::to_string).collect(),
        };
        let (variants, total) = (
            vec![VariantEntry::played_with(weights, self.origin)],
            games.next_multiple_of(2) * imbalances.len() as u32,
        );
        let seed = self.seed.wrapping_add((stage.len() as u64) << 32);
        let mut store = Store::open(
            &self.folder.join(stage),
            Manifest::new(job, variants, vec![self.nodes], total, seed),
        )?;
        let label = &format!("odds, {stage}");
        SelfPlay {
            label,
            weights: std::slice::from_ref(weights),
            opening: &opening,
            end,
            threads: self.threads,
        }
        .fill(&mut store, |_, number, rng| {
            let (index, color) = dealt(number, imbalances.len());
            imbalances[index].deal(weights.variant(), color, rng).map(Game::new)
        })?;
        let (run, _lock) = store.close(u32::MAX)?;
        interrupt::check()?;

        let (mut evidence, mut scores) = (Evidence::default(), vec![[0.0; 3]; imbalances.len()]);
        run.for_each_game(|key, record| {
            let (index, color) = dealt(key.number, imbalances.len());
            if let Some((white, favoured)) = record.result.score(Color::White).zip(record.result.score(color))
            {
                evidence.add_game(white, [&features.count(record.game.start())]);
                let first = imbalances.iter().take_while(|&other| *other != imbalances[index]).count();
                scores[first][(2.0 * favoured) as usize] += 1.0;
            }
            Ok(())
        })?;
        Ok((
            thread_pool(self.threads)?
                .install(|| evidence.solve(features.assets.len(), self.resamples, seed)),
            scores,
        ))
    }
}
