//! The unattended loop: play, fit, test against the previous weights, and keep only a gain.
//!
//! Every step is a run folder or a file that depends only on the steps before it, so running the
//! loop again continues it.

use std::path::{Path, PathBuf};

use symchess_core::Game;
use symchess_search::Weights;

use super::trial::Trial;
use crate::context::Context;
use crate::error::{At, Result, ensure};
use crate::files::cells::write_csv;
use crate::files::input;
use crate::files::output::{create_folder, write_file};
use crate::learn::tune::{Verdict, check_plausible, material, piece_values, tune};
use crate::play::referee::EngineSpec;
use crate::play::selfplay::{Players, RANDOM_PLIES, SelfPlay};
use crate::seed::stage_seed;
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::settings::{Budget, EndRules, FitOptions, Opening};
use crate::stats::rounded;
use crate::store::journal::Journal;
use crate::store::lock::Lock;
use crate::store::sources::Sources;

/// Older games were played with weights that have since been beaten.
const GENERATIONS_IN_A_FIT: usize = 4;
/// How likely a gain must be for a candidate to be kept.
const REQUIRED_SUPERIORITY: f64 = 0.75;
const CANDIDATE: &str = "candidate.toml";

pub struct Cycle<'a> {
    pub folder: &'a Path,
    pub budget: Budget,
    pub fit: FitOptions,
    pub seed: u64,
}

impl Cycle<'_> {
    /// Returns the best weights, and after each generation calls `save` with the best and the verdicts so far.
    pub fn run(
        &self,
        start: &Weights,
        origin: &str,
        context: &Context,
        mut save: impl FnMut(&Weights, &[Verdict]) -> Result<()>,
    ) -> Result<Weights> {
        let _lock = self.claim_folder()?;
        let (name, finished) = (start.variant().name(), self.finished_generations());
        if finished > self.budget.generations {
            context.note(format!(
                "{} already holds {finished} generations, and all count",
                self.folder.display()
            ));
        }
        let (mut best, mut data, mut log) = (start.clone(), Vec::new(), Vec::new());
        for generation in 1..=self.budget.generations.max(finished) {
            let (folder, label) = (self.generation(generation), format!("{name}, generation {generation}"));
            let seed = stage_seed(self.seed, generation);
            data.push((folder.join("games"), best.clone()));
            self.play(&folder.join("games"), &best, &label, seed, context)?;
            let recent = data[data.len().saturating_sub(GENERATIONS_IN_A_FIT)..].iter();
            let usable: Vec<PathBuf> = recent
                .filter(|(_, player)| value_alike(player, &best))
                .map(|(games, _)| games.clone())
                .collect();
            let candidate = self.candidate(&folder, &usable, &best, start, context)?;
            let engines = [
                EngineSpec::builtin(&candidate, "candidate"),
                EngineSpec::builtin(&unlabelled(&best), "previous"),
            ];
            let Budget { nodes, test_games, .. } = self.budget;
            let outcomes = Trial { engines, nodes, end: EndRules::QUICK, games: test_games, seed }
                .play(start.variant(), &folder.join("test"), &format!("{label}: testing"), context)?
                .outcomes();
            let kept = outcomes.superiority() >= REQUIRED_SUPERIORITY && check_plausible(&candidate).is_ok();
            let (elo, fate) = (outcomes.elo(), if kept { "kept" } else { "dropped" });
            context.note(format!("{label}: Elo {}, {fate}; {}", elo.text(0, ""), piece_values(&candidate)));
            if kept {
                best = candidate;
            }
            log.push(Verdict { elo, superiority: outcomes.superiority(), kept });
            let recipe = Budget { generations: generation, ..self.budget }.recipe(origin, &self.fit);
            best = best.with_values(&best.values(), &recipe);
            // While it only retraces its steps, what is saved already is better.
            if generation >= finished {
                write_csv(
                    &self.folder.join("generations.csv"),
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
    pub fn start_behind(&self, given: Weights) -> Result<Weights> {
        let path = self.folder.join("start.toml");
        let read = |path: &Path| input::weights(given.variant(), &path.to_string_lossy());
        if !self.generation(1).exists() {
            create_folder(self.folder).at(|| self.folder.display())?;
            write_file(&path, given.to_toml())?;
        }
        let candidates =
            (1..).map_while(|generation| read(&self.generation(generation).join(CANDIDATE)).ok());
        let is_ours = read(&path).into_iter().chain(candidates).any(|ours| ours.values() == given.values());
        if is_ours && path.exists() { read(&path) } else { Ok(given) }
    }

    fn generation(&self, number: u32) -> PathBuf {
        self.folder.join(format!("generation-{number}"))
    }

    /// A test's table is the last thing that a generation writes.
    fn finished_generations(&self) -> u32 {
        (1..).take_while(|&number| self.generation(number).join("test").join("match.csv").exists()).count()
            as u32
    }

    /// The run folders inside refuse other settings themselves, but the fit's and the sizes are not in them.
    fn claim_folder(&self) -> Result<Lock> {
        let lock = Lock::take(self.folder)?;
        let Budget { games, test_games, .. } = self.budget;
        let (path, settings) = (
            self.folder.join("settings.txt"),
            format!("format 1, {games} games, {test_games} test games, {}", self.fit),
        );
        if path.exists() {
            let saved = input::read_settings(&path).at(|| input::cannot_read(&path))?;
            ensure!(
                saved.trim() == settings,
                Conflict,
                "{} was begun with other settings:\n  then: {}\n  now:  {settings}",
                self.folder.display(),
                saved.trim()
            );
        }
        write_file(&path, settings + "\n")?;
        Ok(lock)
    }

    fn play(
        &self,
        folder: &Path,
        weights: &Weights,
        label: &str,
        seed: u64,
        context: &Context,
    ) -> Result<()> {
        let (opening, end) = (Opening::random(RANDOM_PLIES), EndRules::QUICK);
        let job = Job::Selfplay { opening: opening.clone(), end, positions: None };
        // What the weights are called changes as the loop is extended, and their hash says enough.
        let variants = vec![VariantEntry::played_with(&[unlabelled(weights)], "the best so far")];
        let manifest = Manifest::new(job, variants, vec![self.budget.nodes], self.budget.games, seed);
        let mut journal = Journal::open(folder, manifest, context)?;
        SelfPlay {
            label: &format!("{label}: playing"),
            players: Players::Builtin(&[vec![weights.clone()]]),
            opening: &opening,
            end,
        }
        .fill(&mut journal, context, |_, _| Ok(Game::new(weights.variant().start())))?;
        journal.close(u32::MAX, context)?;
        context.check()
    }

    fn candidate(
        &self,
        folder: &Path,
        data: &[PathBuf],
        best: &Weights,
        prior: &Weights,
        context: &Context,
    ) -> Result<Weights> {
        let path = folder.join(CANDIDATE);
        if !path.exists() {
            let fitted =
                tune(&Sources::open(data, best.variant())?, best, prior, &self.fit, "a candidate", context)?;
            context.note(&fitted.summary);
            fitted.write_curve(&folder.join("loss.csv"))?;
            write_file(&path, fitted.weights.to_toml())?;
        }
        input::weights(best.variant(), &path.to_string_lossy())
    }
}

/// Whether no piece's value differs by a fifth. The scores of a player that differs more would undo
/// what has been learnt since.
fn value_alike(old: &Weights, new: &Weights) -> bool {
    material(old).iter().zip(material(new)).all(|(old, new)| 5 * (old.1 - new.1).abs() <= new.1.abs())
}

fn unlabelled(weights: &Weights) -> Weights {
    weights.with_values(&weights.values(), "in tuning")
}
