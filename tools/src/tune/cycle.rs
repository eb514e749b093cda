//! The unattended loop: play, fit, test against the previous weights, and keep only a gain.
//!
//! Every step is a run folder or a file that depends only on the steps before it, so running the
//! loop again continues it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use symchess_search::Weights;

use super::{FitOptions, material, piece_values, tune};
use crate::analysis::pairs::Standings;
use crate::games::book::Book;
use crate::games::ending::EndRules;
use crate::games::opening::Opening;
use crate::games::selfplay::SelfPlay;
use crate::output::{note, rounded, write_csv, write_file};
use crate::referee::{EngineSpec, Match};
use crate::run::manifest::{Job, Manifest, VariantEntry};
use crate::run::schedule::thread_pool;
use crate::run::store::{Lock, Store};
use crate::sources::Sources;
use crate::stats::interval::Estimate;
use crate::{input, interrupt};

const RANDOM_PLIES: u32 = 8;
/// Older games were played with weights that have since been beaten.
const GENERATIONS_IN_A_FIT: usize = 4;
/// How likely a gain must be for a candidate to be kept.
const REQUIRED_SUPERIORITY: f64 = 0.75;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub generations: u32,
    pub games: u32,
    pub test_games: u32,
    pub nodes: u64,
}

impl Budget {
    pub const USUAL: Budget = Budget { generations: 3, games: 2500, test_games: 500, nodes: 1000 };
}

pub struct Cycle<'a> {
    pub folder: &'a Path,
    pub budget: Budget,
    pub fit: FitOptions,
    pub seed: u64,
    pub threads: usize,
}

/// How one generation's candidate did against the weights before it.
pub struct Verdict {
    pub elo: Estimate,
    superiority: f64,
    pub kept: bool,
}

impl Cycle<'_> {
    /// Equal for equal care.
    pub fn recipe(&self, start: &str) -> String {
        let Budget { generations, games, nodes, .. } = self.budget;
        let fit = Some(self.fit.to_string()).filter(|fit| *fit != FitOptions::USUAL.to_string());
        let fit = fit.map_or(String::new(), |fit| format!(", {fit}"));
        format!("tuned from {start} weights, {generations} x {games} games at {nodes} nodes{fit}")
    }

    /// Returns the best weights, and after each generation calls `save` with the best and the verdicts so far.
    pub fn run(
        &self,
        start: &Weights,
        origin: &str,
        mut save: impl FnMut(&Weights, &[Verdict]) -> Result<()>,
    ) -> Result<Weights> {
        let _lock = self.claim_folder()?;
        let name = start.variant().name();
        let (mut best, mut data, mut log) = (start.clone(), Vec::new(), Vec::new());
        for generation in 1..=self.budget.generations {
            let folder = self.folder.join(format!("generation-{generation}"));
            let (label, seed) = (
                format!("{name}, generation {generation}"),
                self.seed.wrapping_add(u64::from(generation) << 32),
            );
            data.push((folder.join("games"), best.clone()));
            self.play(&folder.join("games"), &best, &label, seed)?;
            let recent = data[data.len().saturating_sub(GENERATIONS_IN_A_FIT)..].iter();
            let usable: Vec<PathBuf> = recent
                .filter(|(_, player)| value_alike(player, &best))
                .map(|(games, _)| games.clone())
                .collect();
            let candidate = self.candidate(&folder, &usable, &best, start)?;
            let outcomes = self.test(&folder.join("test"), [&candidate, &best], &label, seed)?.outcomes();
            let kept = outcomes.superiority() >= REQUIRED_SUPERIORITY;
            let fate = if kept { "kept" } else { "dropped" };
            note!("{label}: Elo {}, {fate}; {}", outcomes.elo().text(0, ""), piece_values(&candidate));
            if kept {
                best = candidate;
            }
            log.push(Verdict { elo: outcomes.elo(), superiority: outcomes.superiority(), kept });
            write_csv(
                &self.folder.join("generations.csv"),
                "generation elo elo_low elo_high los kept",
                (1..).zip(&log).map(|(number, v)| (number, v.elo.cells(), rounded(v.superiority), v.kept)),
            )?;
            let so_far = Cycle { budget: Budget { generations: generation, ..self.budget }, ..*self };
            best = best.with_values(&best.values(), &so_far.recipe(origin));
            save(&best, &log)?;
        }
        Ok(best)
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
            let saved = input::read_settings(&path).with_context(|| input::cannot_read(&path))?;
            ensure!(
                saved.trim() == settings,
                "{} was begun with other settings:\n  then: {}\n  now:  {settings}",
                self.folder.display(),
                saved.trim()
            );
        }
        write_file(&path, settings + "\n")?;
        Ok(lock)
    }

    fn play(&self, folder: &Path, weights: &Weights, label: &str, seed: u64) -> Result<()> {
        let (opening, end) = (Opening::random(RANDOM_PLIES), EndRules::QUICK);
        let job = Job::Selfplay { opening: opening.clone(), end, positions: None };
        // What the weights are called changes as the loop is extended, and their hash says enough.
        let variants = vec![VariantEntry::played_with(&unlabelled(weights), "the best so far")];
        let mut store = Store::open(
            folder,
            Manifest::new(job, variants, vec![self.budget.nodes], self.budget.games, seed),
        )?;
        let (book, label) = (Book::none(weights.variant()), &format!("{label}: playing"));
        SelfPlay {
            label,
            weights: std::slice::from_ref(weights),
            opening: &opening,
            end,
            threads: self.threads,
        }
        .fill(&mut store, |_, _, _| book.line(0))?;
        store.close(u32::MAX)?;
        interrupt::check()
    }

    fn candidate(&self, folder: &Path, data: &[PathBuf], best: &Weights, prior: &Weights) -> Result<Weights> {
        let path = folder.join("candidate.toml");
        if !path.exists() {
            let sources = Sources::open(data, best.variant())?;
            let tuned = thread_pool(self.threads)?
                .install(|| tune(&sources, best, prior, &self.fit, "a candidate"))?;
            note!("{}", tuned.summary);
            tuned.write_curve(&folder.join("loss.csv"))?;
            write_file(&path, tuned.weights.to_toml())?;
        }
        input::weights(best.variant(), &path.to_string_lossy())
    }

    fn test(
        &self,
        folder: &Path,
        [candidate, previous]: [&Weights; 2],
        label: &str,
        seed: u64,
    ) -> Result<Standings> {
        let engines = [
            EngineSpec::builtin(candidate, "candidate"),
            EngineSpec::builtin(&unlabelled(previous), "previous"),
        ];
        let test = Match::trial(candidate.variant(), engines, self.budget.nodes, EndRules::QUICK);
        test.play_in(folder, self.budget.test_games, seed, &format!("{label}: testing"), self.threads)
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
