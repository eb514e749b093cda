//! Values from games at material odds. A short pilot finds imbalances that are nearly level, and
//! the main run measures what is left of each against pawn odds.

use std::path::Path;

use symchess_core::{Color, Game};
use symchess_search::Weights;

use super::features::{Asset, Features};
use super::imbalance::{Imbalance, design};
use super::solve::{Observations, Solution};
use super::{Value, list, without_veterans};
use crate::context::Context;
use crate::error::Result;
use crate::play::selfplay::SelfPlay;
use crate::seed::stage_seed;
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::settings::{EndRules, Opening, Sampling};
use crate::stats::interval::Estimate;
use crate::store::journal::Journal;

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
    pub context: &'a Context,
}

/// How the favoured side of one imbalance did.
#[non_exhaustive]
pub struct OddsScore {
    pub imbalance: String,
    pub score: Estimate,
    /// How many pawns that is from level, where the games can tell.
    pub pawns: Option<f64>,
}

impl OddsScore {
    pub(crate) fn warning(&self) -> Option<String> {
        let size = match self.pawns {
            Some(pawns) if pawns.abs() <= WIDEST_IMBALANCE => return None,
            Some(pawns) => format!("about {pawns:.1} pawns from level"),
            None => "too one-sided to measure in pawns".into(),
        };
        Some(format!("{} is {size}, which makes that value less sure", self.imbalance))
    }
}

/// A run folder within the work folder.
struct Stage {
    name: &'static str,
    seed_stream: u32,
}

const PILOT: Stage = Stage { name: "pilot", seed_stream: 5 };
const MAIN: Stage = Stage { name: "main", seed_stream: 4 };
const CONTROL: Stage = Stage { name: "without-veterans", seed_stream: 16 };

/// The losses, draws and wins of the favoured side, at the first share of each imbalance.
type Scores = Vec<[f64; 3]>;

/// The imbalance of a game, and whom it favours. Colours alternate.
fn dealt(number: u32, imbalances: usize) -> (usize, Color) {
    ((number as usize - 1) / 2 % imbalances, Color::BOTH[(number as usize - 1) % 2])
}

impl Odds<'_> {
    pub fn measure(&self) -> Result<(Vec<Value>, Vec<OddsScore>)> {
        let variant = self.weights.variant();
        let features = Features::of(variant);
        let estimate = |solution: &Solution, letter| {
            solution.worth(features.assets.iter().position(|&asset| asset == Asset::Piece(letter))?).ok()
        };
        // Not the weights that play, since odds are the check on those and they may be far wrong.
        let usual = Weights::starting(variant);
        let guess = |letter| f64::from(usual.piece_value(letter).unwrap_or(0)) / 100.0;
        let (pilot, _) =
            self.play(PILOT, self.weights, &features, &design(variant, &features, &guess)?, PILOT_GAMES)?;
        // The pilot is noisy, so it moves a guess only as far as its interval demands.
        let better_guess = |letter| {
            estimate(&pilot, letter).map_or(guess(letter), |e| {
                guess(letter)
                    .clamp(e.value - (e.value - e.low).abs() / 2.0, e.value + (e.high - e.value).abs() / 2.0)
            })
        };
        let imbalances = design(variant, &features, &better_guess)?;
        let (main, scores) = self.play(MAIN, self.weights, &features, &imbalances, self.games)?;

        let mut control = None;
        if let Some(plain) = without_veterans(variant)? {
            // These weights' veteran terms go unused there, and the rest fit.
            let weights = Weights::from_toml(&plain, &self.weights.to_toml())?;
            let needed = |imbalance: &&Imbalance| {
                **imbalance == imbalances[0] || matches!(imbalance, Imbalance::AdvancedPawn(_))
            };
            let mut few: Vec<Imbalance> = imbalances.iter().filter(needed).cloned().collect();
            few.dedup();
            control = Some(self.play(CONTROL, &weights, &features, &few, self.games)?.0);
        }

        let as_score = |&[losses, draws, wins]: &[f64; 3]| Estimate::score(wins, draws, losses);
        let log_odds = |counts: &[f64; 3]| (2.0 * as_score(counts).value - 1.0).atanh();
        let played = imbalances.iter().zip(&scores).filter(|(_, counts)| **counts != [0.0; 3]);
        let rows = played.map(|(imbalance, counts)| OddsScore {
            imbalance: imbalance.to_string(),
            score: as_score(counts),
            pawns: Some(log_odds(counts) / log_odds(&scores[0])).filter(|pawns| pawns.is_finite()),
        });
        Ok((list(&features, &main, control.as_ref()), rows.collect()))
    }

    fn play(
        &self,
        stage: Stage,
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
        let seed = stage_seed(self.seed, stage.seed_stream);
        let mut journal = Journal::open(
            &self.folder.join(stage.name),
            Manifest::new(job, variants, vec![self.nodes], total, seed),
            self.context,
        )?;
        let label = &format!("odds, {}", stage.name);
        SelfPlay { label, weights: std::slice::from_ref(weights), opening: &opening, end }.fill(
            &mut journal,
            self.context,
            |_, number, rng| {
                let (index, color) = dealt(number, imbalances.len());
                imbalances[index].deal(weights.variant(), color, rng).map(Game::new)
            },
        )?;
        let (run, _lock) = journal.close(u32::MAX, self.context)?;
        self.context.check()?;

        let (mut observations, mut scores) = (Observations::default(), vec![[0.0; 3]; imbalances.len()]);
        run.for_each_game(|key, record| {
            let (index, color) = dealt(key.number, imbalances.len());
            if let Some((white, favoured)) = record.result.score(Color::White).zip(record.result.score(color))
            {
                observations.add_game(white, [&features.count(record.game.start())]);
                let first = imbalances.iter().take_while(|&other| *other != imbalances[index]).count();
                scores[first][(2.0 * favoured) as usize] += 1.0;
            }
            Ok(())
        })?;
        Ok((observations.solve(features.assets.len(), self.resamples, seed), scores))
    }
}
