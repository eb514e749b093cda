//! Playing variants against themselves, to compare their balance.

use std::fs;
use std::path::{Path, PathBuf};

use symchess_core::{Game, Variant};
use symchess_search::Weights;

use super::cycle::Cycle;
use super::{Reported, conclude, precision, trial};
use crate::analysis::doubling;
use crate::context::Context;
use crate::error::{ErrorKind, Result, bail, ensure};
use crate::files::guard::Inputs;
use crate::files::output::write_file;
use crate::play::referee::EngineSpec;
use crate::play::selfplay::SelfPlay;
use crate::seed::hash_text;
use crate::settings::limits::{GAMES, NODES, refuse_repeats, within};
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::settings::{Budget, DEFAULT_SEED, EndRules, FitOptions, Opening, Sampling, Shard};
use crate::store::Run;
use crate::store::journal::{Journal, TUNING, check_continues};
use crate::store::lock::Lock;

const RUNS: &str = "runs";

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Names or files, with any switches. The baseline is `chess`, or else the first.
    pub variants: Vec<String>,
    /// For each variant and budget.
    pub games: u32,
    /// In place of `games`: play until White's score is known to within this.
    pub precision: Option<f64>,
    /// Games of each variant and budget against twice the budget.
    pub doubling: Option<u32>,
    /// The budgets, in nodes a move.
    pub nodes: Vec<u64>,
    /// The run folder. Without one, it is under `runs` and named after the settings.
    pub out: Option<PathBuf>,
    /// None for the usual ones, or one for all variants, or one for each.
    pub weights: Vec<String>,
    pub seed: u64,
    pub shard: Shard,
    pub sampling: Sampling,
    /// First tune every variant with this budget.
    pub tune: Option<Budget>,
    pub end: EndRules,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variants: vec!["russian".into(), "chess".into()],
            games: 400,
            precision: None,
            doubling: None,
            nodes: vec![2000],
            out: None,
            weights: Vec::new(),
            seed: DEFAULT_SEED,
            shard: Shard::WHOLE,
            sampling: Sampling::USUAL,
            tune: None,
            end: EndRules::USUAL,
        }
    }
}

/// Plays the run, or continues it.
pub fn run(settings: &Settings, context: &Context) -> Result<Reported> {
    settings.validate()?;
    context.install(|| settings.run(context))
}

impl Settings {
    fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        self.precision.map_or(Ok(()), |margin| within("precision", margin, 0.0002..=0.5))?;
        self.doubling.map_or(Ok(()), |games| within("doubling", games, GAMES))?;
        ensure!(
            self.shard == Shard::WHOLE || (self.precision.is_none() && self.doubling.is_none()),
            Settings,
            "a run with --precision or --doubling cannot be sharded"
        );
        self.nodes.iter().try_for_each(|&nodes| within("nodes", nodes, NODES))?;
        refuse_repeats("budget", &self.nodes)?;
        self.tune.map_or(Ok(()), |budget| budget.validate("tune-"))?;
        self.shard.validate().and(self.sampling.validate()).and(self.end.validate())
    }

    fn run(&self, context: &Context) -> Result<Reported> {
        let mut inputs = Inputs::default();
        let variants =
            self.variants.iter().map(|v| inputs.variant(v, context)).collect::<Result<Vec<_>>>()?;
        refuse_repeats("variant", &variants.iter().map(Variant::name).collect::<Vec<_>>())?;
        let origins = self.origins()?;
        let mut weights = variants
            .iter()
            .zip(&origins)
            .map(|(v, origin)| inputs.weights(v, origin))
            .collect::<Result<Vec<_>>>()?;

        let mut manifest = self.manifest(&weights, &origins);
        let folder = self.out.clone().map_or_else(|| default_folder(&manifest), Ok)?;
        if let Some(budget) = self.tune {
            check_continues(&folder, &manifest, &["weights"])?;
            let file = |number: usize| folder.join(TUNING).join(format!("{number}.toml"));
            (1..=weights.len()).try_for_each(|number| inputs.check_output(&file(number)))?;
            for (number, (weights, origin)) in (1..).zip(weights.iter_mut().zip(&origins)) {
                let cycle = Cycle {
                    folder: &file(number).with_extension(""),
                    budget,
                    fit: FitOptions::USUAL,
                    seed: self.seed,
                };
                *weights = cycle.run(weights, origin, context, |_, _| Ok(()))?;
                write_file(&file(number), weights.to_toml())?;
            }
            manifest = self.manifest(&weights, &origins);
        }
        let play = |games| self.play(&folder, Manifest { games, ..manifest.clone() }, &weights, context);
        let (run, lock) = match self.precision {
            Some(margin) => precision::reach(margin, context, play)?,
            None => play(self.games).map(|(run, lock, _)| (run, lock))?,
        };
        // The run's own tables are written even if its further matches are cut short.
        let doubled = self.play_doublings(&run, &weights, context);
        let reported = conclude((run, lock), context)?;
        match doubled {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            _ => Ok(reported),
        }
    }

    /// Also returns how many games it set out to play.
    fn play(
        &self,
        folder: &Path,
        manifest: Manifest,
        weights: &[Weights],
        context: &Context,
    ) -> Result<(Run, Lock, u32)> {
        let mut journal = Journal::open(folder, manifest, context)?;
        let missing = journal.missing();
        if !journal.done.is_empty() && self.precision.is_none() {
            context.note(format!(
                "{} already holds {} games of this run",
                folder.display(),
                journal.done.len()
            ));
        }
        SelfPlay { label: "playing", weights, opening: &Opening::sampled(self.sampling), end: self.end }
            .fill(&mut journal, context, |variant, _, _| Ok(Game::new(weights[variant].variant().start())))?;
        journal.close(u32::MAX, context).map(|(run, lock)| (run, lock, missing as u32))
    }

    fn play_doublings(&self, run: &Run, weights: &[Weights], context: &Context) -> Result<()> {
        let Some(games) = self.doubling else { return Ok(()) };
        for (index, arm) in run.arms.iter().enumerate() {
            context.check()?;
            let mut engines = ["doubled", "usual"]
                .map(|name| EngineSpec::builtin(&weights[index / self.nodes.len()], name));
            engines[0].nodes = Some(2 * arm.nodes);
            trial::Trial {
                engines,
                nodes: arm.nodes,
                end: self.end,
                games: games.next_multiple_of(2),
                seed: self.seed,
            }
            .play(
                &arm.variant,
                &doubling::folder(run, index),
                &format!("{}, doubling {} nodes", arm.variant.name(), arm.nodes),
                context,
            )?;
        }
        Ok(())
    }

    /// What names each variant's weights. Tuning starts all of them from the same nothing.
    fn origins(&self) -> Result<Vec<&str>> {
        let variants = self.variants.len();
        match self.weights.as_slice() {
            [] => Ok(vec![if self.tune.is_some() { "untuned" } else { "default" }; variants]),
            [one] => Ok(vec![one; variants]),
            each if each.len() == variants => Ok(each.iter().map(String::as_str).collect()),
            _ => bail!(Settings, "give --weights once, or once for each of the {variants} variants"),
        }
    }

    fn manifest(&self, weights: &[Weights], origins: &[&str]) -> Manifest {
        let tuning = self.tune.map(|budget| budget.recipe("the given", &FitOptions::USUAL));
        let job = Job::Balance { opening: Opening::sampled(self.sampling), end: self.end, tuning };
        let variants = weights
            .iter()
            .zip(origins)
            .map(|(weights, origin)| VariantEntry::played_with(weights, origin))
            .collect();
        Manifest {
            shard: self.shard,
            ..Manifest::new(job, variants, self.nodes.clone(), self.games, self.seed)
        }
    }
}

/// The same settings find the same folder, and so continue its run. That goes by what a folder holds,
/// since another release would have named it otherwise.
fn default_folder(manifest: &Manifest) -> Result<PathBuf> {
    let entries = fs::read_dir(RUNS).into_iter().flatten().flatten();
    let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("balance-"));
    let mut folders: Vec<PathBuf> = ours.map(|entry| entry.path()).collect();
    folders.sort();
    let continues = |folder: &PathBuf| {
        let is_tuned = matches!(manifest.job, Job::Balance { tuning: Some(_), .. });
        let saved =
            check_continues(folder, manifest, if is_tuned { &["weights"] } else { &[] }).ok().flatten();
        saved.is_some_and(|saved| {
            saved.engine_changes.is_empty()
                || (saved.manifest.games >= manifest.games
                    && Run::open(folder)
                        .and_then(|run| Ok(run.played_games()? == run.wanted_games()))
                        .unwrap_or(false))
        })
    };
    let settings = serde_json::to_vec(&Manifest { games: 0, program: String::new(), ..manifest.clone() })?;
    let named = Path::new(RUNS).join(format!("balance-{}", &hash_text(&settings)[..8]));
    Ok(folders.into_iter().find(continues).filter(|_| !named.exists()).unwrap_or(named))
}
