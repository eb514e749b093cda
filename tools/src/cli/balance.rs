//! `symchess balance`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use symchess_core::{Game, Variant};
use symchess_search::Weights;

use super::args::{EndArgs, ShardArg, WorkArgs, games_parser, nodes_parser, number_within};
use crate::analysis::doubling;
use crate::games::opening::{Opening, Sampling};
use crate::games::precision;
use crate::games::selfplay::SelfPlay;
use crate::output::{note, write_file, wrong_call};
use crate::referee::{EngineSpec, Match};
use crate::run::Run;
use crate::run::manifest::{Job, Manifest, VariantEntry, hash_text};
use crate::run::store::{Lock, Store, TUNING, check_continues};
use crate::tune::FitOptions;
use crate::tune::cycle::{Budget, Cycle};
use crate::{input, interrupt};

#[derive(clap::Args)]
pub struct Args {
    /// A variant to play, as often as wanted; the baseline is chess, or else the first
    #[arg(long, default_values = ["russian", "chess"], value_name = "V")]
    variant: Vec<String>,
    /// Games for each variant and budget
    #[arg(long, default_value_t = 400, value_parser = games_parser(), value_name = "N")]
    games: u32,
    /// Instead of --games, play until White's score is known to within this, such as 0.01
    #[arg(long, conflicts_with_all = ["games", "shard"], value_parser = number_within(0.0002, 0.5), value_name = "X")]
    precision: Option<f64>,
    /// Also play this many games of each variant and budget against twice the budget
    #[arg(long, conflicts_with = "shard", value_parser = games_parser(), value_name = "N")]
    doubling: Option<u32>,
    /// Nodes a move; several give a ladder of budgets
    #[arg(long, default_value = "2000", value_delimiter = ',', value_parser = nodes_parser(), value_name = "N[,N...]")]
    nodes: Vec<u64>,
    /// The run folder [default: one under runs/, named after the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A weight file, or default, untuned or material: one for all variants, or one for each in order
    #[arg(long, value_name = "FILE")]
    weights: Vec<String>,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    shard: ShardArg,
    /// Plies sampled among near-best moves
    #[arg(long, help_heading = "Openings", default_value_t = Sampling::USUAL.plies, value_parser = value_parser!(u32).range(0..=200), value_name = "N")]
    opening_plies: u32,
    /// How many of the best moves are candidates
    #[arg(long, help_heading = "Openings", default_value_t = Sampling::USUAL.moves, value_parser = value_parser!(u32).range(1..=64), value_name = "N")]
    opening_moves: u32,
    /// How many centipawns worse than the best a candidate may be
    #[arg(long, help_heading = "Openings", default_value_t = Sampling::USUAL.margin, value_parser = value_parser!(i32).range(0..=100_000), value_name = "CP")]
    opening_margin: i32,
    /// First tune every variant's weights, with the same budget for each
    #[arg(long, help_heading = "Tuning")]
    tune: bool,
    /// Rounds of playing, fitting and testing
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::USUAL.generations, value_parser = games_parser(), value_name = "N")]
    tune_generations: u32,
    /// Games in each round, and a fifth as many to test it
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::USUAL.games, value_parser = games_parser(), value_name = "N")]
    tune_games: u32,
    /// Nodes a move while tuning
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::USUAL.nodes, value_parser = nodes_parser(), value_name = "N")]
    tune_nodes: u64,
    #[command(flatten)]
    end: EndArgs,
}

pub fn run(args: Args) -> Result<()> {
    let variants =
        args.variant.iter().map(|reference| input::variant(reference)).collect::<Result<Vec<_>>>()?;
    refuse_repeats("variant", &variants.iter().map(Variant::name).collect::<Vec<_>>())?;
    refuse_repeats("budget", &args.nodes)?;
    let origins = args.origins(variants.len())?;
    let mut weights = variants
        .iter()
        .zip(&origins)
        .map(|(v, origin)| input::weights(v, origin))
        .collect::<Result<Vec<_>>>()?;

    let planned = args.manifest(&weights, &origins);
    let folder = args.out.clone().map_or_else(|| default_folder(&planned), Ok)?;
    if args.tune {
        check_continues(&folder, &planned, &["weights"])?;
        for (number, (weights, origin)) in (1..).zip(weights.iter_mut().zip(&origins)) {
            *weights =
                args.cycle(&folder.join(TUNING).join(number.to_string()))
                    .run(weights, origin, |_, _| Ok(()))?;
            write_file(&folder.join(TUNING).join(format!("{number}.toml")), weights.to_toml())?;
        }
    }
    let manifest = if args.tune { args.manifest(&weights, &origins) } else { planned };
    let play = |games| args.play(&folder, Manifest { games, ..manifest.clone() }, &weights);
    let (run, lock) = match args.precision {
        Some(margin) => precision::reach(margin, play)?,
        None => play(args.games).map(|(run, lock, _)| (run, lock))?,
    };
    // The run's own tables are written even if its further matches are cut short.
    let doubled = args.play_doublings(&run, &weights);
    super::conclude((run, lock)).and(doubled)
}

impl Args {
    /// Also returns how many games it set out to play.
    fn play(&self, folder: &Path, manifest: Manifest, weights: &[Weights]) -> Result<(Run, Lock, u32)> {
        let mut store = Store::open(folder, manifest)?;
        let missing = store.run.manifest.game_numbers().count() * store.run.arms.len() - store.done.len();
        if !store.done.is_empty() && self.precision.is_none() {
            note!("{} already holds {} games of this run", folder.display(), store.done.len());
        }
        let (opening, threads) = (&self.opening(), self.work.threads());
        SelfPlay { label: "playing", weights, opening, end: self.end.rules(), threads }
            .fill(&mut store, |variant, _, _| Ok(Game::new(weights[variant].variant().start())))?;
        store.close(u32::MAX).map(|(run, lock)| (run, lock, missing as u32))
    }

    fn play_doublings(&self, run: &Run, weights: &[Weights]) -> Result<()> {
        let Some(games) = self.doubling.filter(|_| !interrupt::requested()) else { return Ok(()) };
        for (index, arm) in run.arms.iter().enumerate() {
            let mut engines = ["doubled", "usual"]
                .map(|name| EngineSpec::builtin(&weights[index / self.nodes.len()], name));
            engines[0].nodes = Some(2 * arm.nodes);
            Match::trial(&arm.variant, engines, arm.nodes, self.end.rules()).play_in(
                &doubling::folder(run, index),
                games.next_multiple_of(2),
                self.work.seed,
                &format!("{}, doubling {} nodes", arm.variant.name(), arm.nodes),
                self.work.threads(),
            )?;
        }
        Ok(())
    }

    fn opening(&self) -> Opening {
        Opening::sampled(Sampling {
            plies: self.opening_plies,
            moves: self.opening_moves,
            margin: self.opening_margin,
        })
    }

    /// What names each variant's weights. Tuning starts all of them from the same nothing.
    fn origins(&self, variants: usize) -> Result<Vec<&str>> {
        match self.weights.as_slice() {
            [] => Ok(vec![if self.tune { "untuned" } else { "default" }; variants]),
            [one] => Ok(vec![one; variants]),
            each if each.len() == variants => Ok(each.iter().map(String::as_str).collect()),
            _ => Err(wrong_call(format!("give --weights once, or once for each of the {variants} variants"))),
        }
    }

    fn cycle<'a>(&self, folder: &'a Path) -> Cycle<'a> {
        let test_games = self.tune_games.div_ceil(5).next_multiple_of(2);
        let budget = Budget {
            generations: self.tune_generations,
            games: self.tune_games,
            test_games,
            nodes: self.tune_nodes,
        };
        Cycle { folder, budget, fit: FitOptions::USUAL, seed: self.work.seed, threads: self.work.threads() }
    }

    fn manifest(&self, weights: &[Weights], origins: &[&str]) -> Manifest {
        let tuning = self.tune.then(|| self.cycle(Path::new("")).recipe("the given"));
        let job = Job::Balance { opening: self.opening(), end: self.end.rules(), tuning };
        let variants = weights
            .iter()
            .zip(origins)
            .map(|(weights, origin)| VariantEntry::played_with(weights, origin))
            .collect();
        Manifest {
            shard: self.shard.shard,
            ..Manifest::new(job, variants, self.nodes.clone(), self.games, self.work.seed)
        }
    }
}

/// The same settings find the same folder, and so continue its run.
fn default_folder(manifest: &Manifest) -> Result<PathBuf> {
    let settings = serde_json::to_vec(&Manifest { games: 0, program: String::new(), ..manifest.clone() })?;
    Ok(Path::new("runs").join(format!("balance-{}", &hash_text(&settings)[..8])))
}

fn refuse_repeats<T: PartialEq + std::fmt::Display>(what: &str, items: &[T]) -> Result<()> {
    match items.iter().enumerate().find(|&(index, item)| items[..index].contains(item)) {
        Some((_, item)) => Err(wrong_call(format!("the {what} {item} is given twice"))),
        None => Ok(()),
    }
}
