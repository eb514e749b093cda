//! Values from games at material odds. Each imbalance meets more or fewer pawns until it is level.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rand::RngExt;
use symchess_core::{Color, Game};
use symchess_search::Weights;
use xxhash_rust::xxh3::xxh3_64;

use super::bracket::{Bracket, Effort, Results, score};
use super::features::{Asset, Features};
use super::imbalance::{Dealt, Imbalance, design};
use super::pool::{self, Pool};
use super::regression::Fits;
use super::value::{Valuation, Worth};
use super::without_veterans;
use crate::context::Context;
use crate::error::{Result, error};
use crate::files::ODDS_RUNS;
use crate::play::adjudication::{RandomGames, SAMPLE_GAMES, end_rules_of};
use crate::play::neutral::{Counted, MaterialSearch};
use crate::play::selfplay::{Players, SelfPlay};
use crate::seed::{seeded, stage_seed};
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::settings::{EndRules, Neutral, Opening, Openings};
use crate::stats::interval::Estimate;
use crate::stats::resampled::Resampled;
use crate::store::journal::Journal;
use crate::store::sources::Sources;
use crate::store::{Key, Run};

/// The games that show on which side of level some odds lie.
const SCOUTING_GAMES: u32 = 200;

pub struct Odds<'a> {
    pub folder: &'a Path,
    pub weights: &'a Weights,
    pub origin: &'a str,
    /// For each imbalance against each number of pawns.
    pub games: u32,
    pub nodes: u64,
    pub seed: u64,
    pub resamples: usize,
    pub context: &'a Context,
    /// How games end, once a sample has shown it.
    pub end: OnceCell<EndRules>,
}

/// How the favoured side did at some odds.
#[non_exhaustive]
pub struct OddsScore {
    pub imbalance: String,
    /// Its wins, draws and losses.
    pub results: [u32; 3],
    pub score: Estimate,
}

/// The colours take turns to be favoured.
fn favoured(key: Key) -> Color {
    Color::BOTH[usize::from(key.is_second())]
}

impl Odds<'_> {
    /// None where the armies have too little in common to give odds.
    pub fn measure(&self) -> Result<Option<(Valuation, Vec<OddsScore>)>> {
        let variant = self.weights.variant();
        let features = Features::of(variant);
        // Not the weights that play, since odds are the check on those and they may be far wrong.
        let usual = Weights::starting(variant);
        let designs =
            design(variant, &features, &|letter| f64::from(usual.piece_value(letter).unwrap_or(0)) / 100.0);
        if designs.is_empty() {
            return Ok(None);
        }
        let pool = Pool::of(&self.ordinary_games(pool::GAMES)?, self.context)?;
        let mut known: Vec<(Asset, Worth)> =
            vec![(Asset::Piece('P'), Ok(Resampled::exact(1.0, self.resamples)))];
        let (mut scores, mut control) = (Vec::new(), None);
        for (asset, guess) in designs {
            let level = self.level(self.weights, &pool, "", &guess, &mut scores)?;
            let worth =
                level.and_then(|level| self.share_of(level, asset, &guess.imbalance, &features, &known));
            known.push((asset, worth));
            if let Some(plain) = without_veterans(variant)?.filter(|_| asset == Asset::AdvancedPawn) {
                // These weights' veteran terms go unused there, and the rest fit.
                let weights = (self.weights.lent_to(&plain))
                    .ok_or_else(|| error!(Data, "the weights do not fit {}", plain.name()))?;
                control = Some(self.level(&weights, &pool, "without veterans, ", &guess, &mut scores)?);
            }
        }
        Ok(Some((Valuation::new(&features, |asset| worth_of(&known, asset), control), scores)))
    }

    /// A regression on games from the usual start, to set beside the odds.
    pub fn regress(&self) -> Result<Fits> {
        Fits::of(&self.ordinary_games(2 * self.games)?, None, self.resamples, self.seed, self.context)
    }

    /// At least this many games from the usual start.
    fn ordinary_games(&self, games: u32) -> Result<Sources> {
        let level = Dealt { imbalance: Imbalance::Trade(Vec::new(), Vec::new()), pawns: 0 };
        Sources::open(
            &[self.play(self.weights, "level", &level, None, games)?.folder],
            self.weights.variant(),
        )
    }

    /// The pawns that the imbalance of `guess` is level with.
    fn level(
        &self,
        weights: &Weights,
        pool: &Pool,
        prefix: &str,
        guess: &Dealt,
        scores: &mut Vec<OddsScore>,
    ) -> Result<Worth> {
        let odds = |pawns| Dealt { pawns, ..guess.clone() };
        // The rest belong to the start: a shift is unspent there, and the bishops can be placed at will.
        let pool = matches!(guess.imbalance, Imbalance::Trade(..)).then_some(pool);
        let name = |pawns| format!("{prefix}{}", odds(pawns));
        let bracket =
            Bracket::find(guess.pawns, guess.imbalance.pawn_range(weights.variant()), |pawns, effort| {
                let games = if effort == Effort::Scout { self.games.min(SCOUTING_GAMES) } else { self.games };
                let (run, mut results) =
                    (self.play(weights, &name(pawns), &odds(pawns), pool, games)?, Results::default());
                let (mut rows, mut seen) = (run.rows()?, HashSet::new());
                // Scouting must come out the same when its folder has since grown.
                while let Some(row) = rows
                    .next_row()?
                    .filter(|row| effort == Effort::Measure || row.game <= games.next_multiple_of(2))
                {
                    // A copy of a game is no new evidence.
                    if let Some(points) = row.half_points(favoured(run.key(&row)?))
                        && seen.insert(row.identity())
                    {
                        results[2 - usize::from(points)] += 1;
                    }
                }
                Ok(results)
            })?;
        scores.extend(bracket.0.iter().map(|(&pawns, &results)| OddsScore {
            imbalance: name(pawns),
            results,
            score: score(results),
        }));
        Ok(bracket.level(self.resamples, &mut seeded(self.seed, format_args!("resample {}", name(0)))))
    }

    /// What one `asset` is worth, if `imbalance` is worth `level` and all else in it is `known`.
    fn share_of(
        &self,
        mut level: Resampled,
        asset: Asset,
        imbalance: &Imbalance,
        features: &Features,
        known: &[(Asset, Worth)],
    ) -> Worth {
        let odds = Dealt { imbalance: imbalance.clone(), pawns: 0 };
        let start = odds.deal(self.weights.variant(), Color::White, &mut seeded(0, format_args!("design")));
        let counts = features.count(&start.map_err(|error| error.to_string())?);
        let mut own = 1.0;
        for (&other, count) in features.assets.iter().zip(counts.into_iter().map(f64::from)) {
            if other == asset {
                own = count;
            } else if count != 0.0 && other.is_material() {
                let worth = worth_of(known, other).map_err(|_| {
                    format!(
                        "it is measured as {imbalance}, whose other pieces have no value; give more --games"
                    )
                })?;
                level = level.with(&worth, |level, worth| level - count * worth);
            }
        }
        Ok(level.with(&level, |level, _| level / own))
    }

    fn folder_of(&self, name: &str) -> PathBuf {
        let words: Vec<&str> = name.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        self.folder.join(ODDS_RUNS).join(words.join("-"))
    }

    fn end_rules(&self) -> Result<EndRules> {
        if let Some(&end) = self.end.get() {
            return Ok(end);
        }
        let Odds { weights, origin, nodes, seed, .. } = *self;
        let sample = RandomGames { weights, origin, games: SAMPLE_GAMES, nodes, soft_nodes: false, seed };
        let end =
            sample.choose_end_rules(&self.folder_of("sample"), weights.variant().name(), self.context)?;
        Ok(*self.end.get_or_init(|| end))
    }

    /// Brings the run of this name to at least `games`. Without a pool, the odds are dealt at the start.
    fn play(
        &self,
        weights: &Weights,
        name: &str,
        odds: &Dealt,
        pool: Option<&Pool>,
        games: u32,
    ) -> Result<Run> {
        let opening = Opening::random(0).followed_by(Some(Openings::Neutral(Neutral::DEFAULT)));
        let end = end_rules_of(&self.folder_of(name)).map_or_else(|| self.end_rules(), Ok)?;
        let job = Job::Odds { opening: opening.clone(), end, imbalances: vec![odds.to_string()] };
        let (players, variant) = ([vec![weights.clone()]], weights.variant());
        let variants = vec![VariantEntry::played_with(&players[0], self.origin)];
        let seed = stage_seed(self.seed, xxh3_64(name.as_bytes()) as u32);
        let manifest = Manifest::new(job, variants, vec![self.nodes], games.next_multiple_of(2), seed);
        let mut journal = Journal::open(&self.folder_of(name), manifest, self.context)?;
        let search = MaterialSearch::new(variant);
        SelfPlay { label: name, players: Players::Builtin(&players), opening: &opening, end }.fill(
            &mut journal,
            self.context,
            |key, rng| {
                let start = odds.deal(variant, favoured(key), rng)?;
                if let Some(dealt) = pool.and_then(|pool| pool.deal(odds, &start, favoured(key), rng)) {
                    return Ok(Game::new(dealt));
                }
                let mut game = Game::new(start);
                Neutral::DEFAULT.extend(&mut game, &search, rng.random(), Counted::All).map(|()| game)
            },
        )?;
        let (run, _lock) = journal.close(u32::MAX, self.context)?;
        self.context.check().map(|()| run)
    }
}

fn worth_of(known: &[(Asset, Worth)], asset: Asset) -> Worth {
    known
        .iter()
        .find(|found| found.0 == asset)
        .map_or_else(|| Err("no start position can be dealt with it".into()), |found| found.1.clone())
}
