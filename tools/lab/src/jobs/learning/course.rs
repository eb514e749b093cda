//! Learning variants: self-play and training in turn, from the general network.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use symchess_core::{Game, Status, Variant};
use symchess_search::training::General;
use symchess_search::{Engine, Limits, Weights};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::context::Context;
use crate::error::{At, ErrorKind, Result, error};
use crate::files::weights::{fingerprint, to_bytes};
use crate::learn::train::{Student, Training};
use crate::play::adjudication::{RandomGames, SAMPLE_GAMES, Sample};
use crate::play::search::{behaviour, hash_bytes};
use crate::settings::TrainOptions;
use crate::store::cache::{Cache, Claim, Key, Learner, MAX_CACHE_BYTES};
use crate::store::sources::Sources;

/// Raise it with any change here or in the trainer that changes what is learnt, since the cache goes by it.
const VERSION: u32 = 4;
const NODES: u64 = 80;
/// The eighths of the plies that each round plays. Each but the first is played by what the earlier ones taught.
const ROUNDS: [u64; 3] = [1, 3, 4];
/// Each replicate learns from this share of the games.
const REPLICATE_SAMPLE: f64 = 0.8;
/// A position's target looks about this share of a game ahead, since a slow game shows its worth late.
const HORIZONS_IN_A_GAME: u64 = 20;
const LONG_SECONDS: u64 = 30;
/// What the whole takes, as a multiple of the games' time.
const OVERHEAD: f64 = 1.5;

/// What is to be learnt. It depends on the variants' rules, and not on their names.
pub struct Course<'a> {
    /// One gives networks for itself. Several share the plies, and give general networks.
    pub variants: &'a [Variant],
    /// What to call them.
    pub name: String,
    pub plies: u64,
    pub replicates: u32,
}

pub fn rules_hash(variants: &[Variant]) -> u128 {
    xxh3_128(String::from_iter(variants.iter().map(|variant| variant.identity() + "\n\n")).as_bytes())
}

pub fn engine_hash(variant: &Variant) -> u64 {
    let general = Weights::general(variant);
    xxh3_64(format!("{VERSION} {} {}", fingerprint(&general), behaviour(&general)).as_bytes())
}

pub fn read(variant: &Variant, network: &[u8]) -> Result<Weights> {
    Weights::from_safetensors(variant, network)
        .map_err(|cause| error!(Data, "a learnt network is damaged: {cause}"))
}

impl Course<'_> {
    /// By the moves of a short game on this machine.
    pub fn time(&self, context: &Context) -> Duration {
        let mut engine = Engine::new(&Weights::general(&self.variants[0]), hash_bytes(NODES), 1);
        let (mut game, started) = (Game::new(self.variants[0].start()), Instant::now());
        let mut limits = Limits::default();
        limits.soft_nodes = Some(NODES);
        while game.status() == Status::Ongoing && game.moves().len() < 100 {
            if engine.search(&game, &limits).best_move().is_none_or(|mv| game.play(mv).is_err()) {
                break;
            }
        }
        let games = OVERHEAD * self.plies as f64 / game.moves().len().max(1) as f64;
        let samples = f64::from(SAMPLE_GAMES) * self.variants.len() as f64;
        started.elapsed().mul_f64((games + samples) / context.threads() as f64)
    }

    /// The file of each replicate: from the cache if it has them, and else learnt and put there.
    pub fn networks(&self, context: &Context) -> Result<Vec<Vec<u8>>> {
        let (rules, engine) = (rules_hash(self.variants), engine_hash(&self.variants[0]));
        let key = Key { rules, engine, plies: self.plies, networks: self.replicates };
        let claim = |cache: &Cache| {
            cache.claim(&key, context, || {
                context.note(format!("Another process is learning {}, and this one waits for it.", self.name))
            })
        };
        if let Some(cache) = context.cache().map(Cache::new) {
            if let Some(networks) = cache.read(&key) {
                return Ok(networks);
            }
            match claim(&cache) {
                Ok(claim) => {
                    return cache.read(&key).map_or_else(|| self.learn_for(&cache, &claim, context), Ok);
                }
                Err(error) if error.kind() == ErrorKind::Io => {
                    context.warn(format!("{error}, so what is learnt is not cached"))
                }
                Err(error) => return Err(error),
            }
        }
        let scratch = tempfile::tempdir().at(|| "cannot make a scratch folder".to_owned())?;
        self.learn(scratch.path(), false, context)
    }

    fn learn_for(&self, cache: &Cache, claim: &Claim, context: &Context) -> Result<Vec<Vec<u8>>> {
        let was_begun = claim.work_folder().exists();
        let networks = match self.learn(&claim.work_folder(), was_begun, context) {
            Err(error) if was_begun && matches!(error.kind(), ErrorKind::Data | ErrorKind::Conflict) => {
                claim.empty()?;
                self.learn(&claim.work_folder(), false, context)
            }
            learnt => learnt,
        }?;
        let learner =
            |own| Learner { rules: rules_hash(std::slice::from_ref(own)), engine: engine_hash(own) };
        let learners = self.variants.iter().map(learner).collect();
        if let Err(error) =
            claim.finish(&self.name, learners, &networks).and_then(|()| cache.trim(MAX_CACHE_BYTES))
        {
            context.warn(format!("the cache was not brought up to date: {error}"));
        }
        Ok(networks)
    }

    /// It is the same whatever was gained, since equal recipes say that variants had equal care.
    fn recipe(&self) -> String {
        format!("learnt from {} plies of self-play, starting from the general network", self.plies)
    }

    /// Continues whatever `work` holds.
    fn learn(&self, work: &Path, was_begun: bool, context: &Context) -> Result<Vec<Vec<u8>>> {
        match self.play_and_train(work, was_begun, context) {
            // As where games do not end, or end at once.
            Err(error) if error.kind() == ErrorKind::TooLittleData => {
                context.note(format!(
                    "The games of {} are too short or too few to learn from, so the general network plays.",
                    self.name
                ));
                let unchanged = General { recipe: self.recipe(), ..General::shipped().clone() };
                Ok(vec![unchanged.to_safetensors(); self.replicates as usize])
            }
            learnt => learnt,
        }
    }

    fn play_and_train(&self, work: &Path, was_begun: bool, context: &Context) -> Result<Vec<Vec<u8>>> {
        let seconds = self.time(context).as_secs().max(1);
        let time =
            if seconds < 100 { format!("{seconds} s") } else { format!("{} min", (seconds + 30) / 60) };
        let resumed = if was_begun { " in all, and continues where it was stopped" } else { "" };
        context.note(format!(
            "Learning {} from {} plies of self-play, which takes about {time}{resumed}.",
            self.name, self.plies
        ));
        // Games are seeded by their variant's name.
        let variants = self.variants.iter().map(|variant| variant.with_switch("name=learning"));
        let variants = variants.collect::<Result<Vec<_>, _>>()?;
        let (mut folders, mut samples) = (vec![Vec::new(); variants.len()], Vec::new());
        let mut best: Option<Vec<u8>> = None;
        for (round, eighths) in (1..).zip(ROUNDS) {
            if round > 1 {
                best = Some(self.train(&variants, &folders, &samples, (0, 1.0), work, context)?);
            }
            for (index, (variant, folders)) in variants.iter().zip(&mut folders).enumerate() {
                let weights = &best
                    .as_ref()
                    .map_or_else(|| Ok(Weights::general(variant)), |best| read(variant, best))?;
                let part = if variants.len() > 1 {
                    format!(", part {} of {}", index + 1, variants.len())
                } else {
                    String::new()
                };
                let label = format!("learning {}, round {round} of {}{part}", self.name, ROUNDS.len());
                let mut folder = |name: &str| {
                    folders.push(work.join(format!("{}-{name}", index + 1)));
                    folders[folders.len() - 1].clone()
                };
                let games = |games, seed| RandomGames {
                    weights,
                    origin: "the best so far",
                    games,
                    nodes: NODES,
                    soft_nodes: true,
                    seed,
                };
                if round == 1 {
                    samples.push(games(SAMPLE_GAMES, 0).sample(&folder("sample"), &label, context)?);
                }
                let plies = self.plies * eighths / 8 / variants.len() as u64;
                let count = (plies / samples[index].mean_plies.max(10) + 1) as u32;
                games(count, round).play(&folder(&round.to_string()), samples[index].end, &label, context)?;
            }
            // A log has no progress bars.
            if seconds >= LONG_SECONDS {
                context.note(format!("Round {round} of {} is played.", ROUNDS.len()));
            }
        }
        let replicate =
            |seed| self.train(&variants, &folders, &samples, (seed, REPLICATE_SAMPLE), work, context);
        (1..=self.replicates.into()).map(replicate).collect()
    }

    /// Always from the general network, since a later one knows the earlier games by heart.
    fn train(
        &self,
        variants: &[Variant],
        folders: &[Vec<PathBuf>],
        samples: &[Sample],
        (seed, sample): (u64, f64),
        work: &Path,
        context: &Context,
    ) -> Result<Vec<u8>> {
        let sources = variants.iter().zip(folders).map(|(variant, folders)| Sources::open(folders, variant));
        let sources = &sources.collect::<Result<Vec<_>>>()?;
        let mean_plies = samples.iter().map(|sample| sample.mean_plies).sum::<u64>() / samples.len() as u64;
        let options = &TrainOptions {
            horizon: (mean_plies / HORIZONS_IN_A_GAME).clamp(3, 12) as u32,
            result_weight: 0.02,
            learning_rate: 0.002,
            weight_decay: 3.0,
            epochs: 2,
            sample,
            ..TrainOptions::DEFAULT
        };
        let (training, start) =
            (Training { sources, options, seed, folder: work, context }, General::shipped());
        context.install(|| match variants {
            [variant] => {
                let fits = training.each(vec![Student::new(&Weights::general(variant), options)])?;
                Ok(to_bytes(&fits[0].weights.with_recipe(&self.recipe())))
            }
            _ => Ok(General { recipe: self.recipe(), ..training.general(start, false)?.0 }.to_safetensors()),
        })
    }
}
