//! The unattended loop: play, fit, test against the previous weights, and keep only a gain.
//!
//! Every step is a run folder or a file that depends only on the steps before it, so running the
//! loop again continues it.

use std::path::{Path, PathBuf};

use symchess_search::Weights;

use super::learner::Learner;
use super::trial::Trial;
use crate::context::Context;
use crate::error::{At, Result, ensure};
use crate::files::cells::write_csv;
use crate::files::companions::refuse_foreign;
use crate::files::lock::Lock;
use crate::files::output::write_file;
use crate::files::{WORK_LOG, WORK_START, input, weights};
use crate::learn::fitted::{Verdict, curve_csv};
use crate::play::adjudication::{RandomGames, SAMPLE_GAMES, end_rules_of};
use crate::play::referee::EngineSpec;
use crate::seed::stage_seed;
use crate::settings::{Budget, EndRules};
use crate::stats::rounded;
use crate::store::sources::Sources;

/// How likely a gain must be for a candidate to be kept.
const REQUIRED_SUPERIORITY: f64 = 0.75;

pub struct Cycle<'a> {
    pub folder: &'a Path,
    pub budget: Budget,
    pub learner: Learner<'a>,
    pub seed: u64,
}

impl Cycle<'_> {
    /// Returns the best weights, and after each generation calls `save` with the best and the verdicts so far.
    pub fn run(
        &self,
        start: &Weights,
        origin: &str,
        context: &Context,
        save: impl FnMut(&Weights, &[Verdict]) -> Result<()>,
    ) -> Result<Weights> {
        self.run_in(&self.claim_folder()?, start, origin, context, save)
    }

    /// As `run`, in the folder that is already claimed.
    pub fn run_in(
        &self,
        _claim: &Lock,
        start: &Weights,
        origin: &str,
        context: &Context,
        mut save: impl FnMut(&Weights, &[Verdict]) -> Result<()>,
    ) -> Result<Weights> {
        let (name, finished) = (start.variant().name(), self.finished_generations());
        if finished > self.budget.generations {
            context.note(format!(
                "{} already holds {finished} generations, and all count",
                self.folder.display()
            ));
        }
        let (mut best, mut data, mut log) = (start.clone(), Vec::new(), Vec::new());
        let mut has_kept_a_fit = false;
        for generation in 1..=self.budget.generations.max(finished) {
            let (folder, label) = (self.generation(generation), format!("{name}, generation {generation}"));
            let seed = stage_seed(self.seed, generation);
            data.push((folder.join("games"), best.clone()));
            let end = self.play(&folder, &best, &label, seed, context)?;
            let candidate =
                self.candidate(generation, &self.learner.folders(&data, &best), &best, start, context)?;
            let engines = [
                EngineSpec::builtin(&candidate, "candidate"),
                EngineSpec::builtin(&unlabelled(&best), "previous"),
            ];
            let Budget { nodes, test_games, .. } = self.budget;
            let standings = Trial { engines, nodes, end, games: test_games, seed }.play(
                start.variant(),
                &folder.join("test"),
                &format!("{label}: testing"),
                context,
            )?;
            let outcomes = standings.all_outcomes();
            let (is_plausible, remark) = self.learner.appraise(&candidate);
            let kept = outcomes.superiority() >= REQUIRED_SUPERIORITY && is_plausible;
            let (elo, fate) = (standings.outcomes().elo(), if kept { "kept" } else { "dropped" });
            context.note(format!("{label}: Elo {}, {fate}{remark}", elo.text(0, "")));
            if kept {
                // A fit that found no gain keeps the recipe of its start, and can win a test only by luck.
                has_kept_a_fit |= ![best.recipe(), start.recipe()].contains(&candidate.recipe());
                best = candidate;
            }
            log.push(Verdict { elo, superiority: outcomes.superiority(), kept });
            let spent = Budget { generations: generation, ..self.budget };
            // Until a fit is kept, the weights are no more tuned than those of the start.
            if has_kept_a_fit {
                best = best.with_recipe(&self.learner.recipe(spent, start, origin));
            }
            // While it only retraces its steps, what is saved already is better.
            if generation >= finished {
                write_csv(
                    &self.folder.join(WORK_LOG),
                    "generation elo elo_low elo_high los kept",
                    (1..)
                        .zip(&log)
                        .map(|(number, v)| (number, v.elo.cells(), rounded(v.superiority), v.kept)),
                )?;
                save(&best, &log)?;
            }
        }
        Ok(best)
    }

    /// Where the loop began, if its output has since replaced the file that `given` came from.
    pub fn start_behind(&self, _claim: &Lock, given: Weights) -> Result<Weights> {
        let path = self.folder.join(WORK_START);
        let read = |path: &Path| weights::read(given.variant(), path);
        if !self.generation(1).exists() {
            write_file(&path, given.to_toml())?;
        }
        let candidates = (1..).map_while(|generation| read(&self.candidate_file(generation)).ok());
        let is_ours = read(&path).into_iter().chain(candidates).any(|ours| ours.values() == given.values());
        if is_ours && path.exists() { read(&path) } else { Ok(given) }
    }

    fn generation(&self, number: u32) -> PathBuf {
        self.folder.join(format!("generation-{number}"))
    }

    fn candidate_file(&self, generation: u32) -> PathBuf {
        self.generation(generation).join(self.learner.candidate_file())
    }

    pub fn curve(&self, generation: u32) -> PathBuf {
        self.generation(generation).join("loss.csv")
    }

    /// A test's table is the last thing that a generation writes.
    fn finished_generations(&self) -> u32 {
        (1..).take_while(|&number| self.generation(number).join("test").join("match.csv").exists()).count()
            as u32
    }

    /// The run folders inside refuse other settings themselves, but the fit's and the sizes are not in them.
    pub fn claim_folder(&self) -> Result<Lock> {
        let lock = Lock::take(self.folder)?;
        let Budget { games, test_games, .. } = self.budget;
        let (file, options) = self.learner.settings(self.budget.nodes, self.seed);
        let (path, settings) =
            (self.folder.join(file), format!("format 1, {games} games, {test_games} test games, {options}"));
        if path.exists() {
            let saved = input::read_settings(&path).at(|| input::cannot_read(&path))?;
            ensure!(
                saved.trim() == settings,
                Conflict,
                "{} was begun with other settings:\n  then: {}\n  now:  {settings}\n\
                 Give those again, or another output to start afresh",
                self.folder.display(),
                saved.trim()
            );
        } else {
            for name in [WORK_LOG, WORK_START] {
                refuse_foreign(&self.folder.join(name), self.learner.command())?;
            }
        }
        write_file(&path, settings + "\n")?;
        Ok(lock)
    }

    /// Plays a generation's games, and returns how they end.
    fn play(
        &self,
        folder: &Path,
        weights: &Weights,
        label: &str,
        seed: u64,
        context: &Context,
    ) -> Result<EndRules> {
        // What the weights are called changes as the loop is extended, and their hash says enough.
        let (weights, Budget { games, nodes, .. }) = (&unlabelled(weights), self.budget);
        let all = RandomGames { weights, origin: "the best so far", games, nodes, soft_nodes: false, seed };
        let sample = RandomGames { games: games.min(SAMPLE_GAMES), ..all };
        let end = match end_rules_of(&folder.join("games")) {
            Some(end) => end,
            None => sample.choose_end_rules(&folder.join("sample"), label, context)?,
        };
        all.play(&folder.join("games"), end, &format!("{label}: playing"), context).map(|_| end)
    }

    fn candidate(
        &self,
        generation: u32,
        data: &[PathBuf],
        best: &Weights,
        prior: &Weights,
        context: &Context,
    ) -> Result<Weights> {
        let path = self.candidate_file(generation);
        if !path.exists() {
            let (sources, seed) = (Sources::open(data, best.variant())?, stage_seed(self.seed, generation));
            let fitted = self.learner.fit(sources, best, prior, seed, self.folder, context)?;
            context.note(fitted.timed_summary());
            write_file(&self.curve(generation), curve_csv(&fitted.curve)?)?;
            write_file(&path, weights::to_bytes(&fitted.weights))?;
        }
        weights::read(best.variant(), &path)
    }
}

fn unlabelled(weights: &Weights) -> Weights {
    weights.with_recipe("in tuning")
}
