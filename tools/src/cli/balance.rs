//! `symchess balance`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use symchess_core::{Game, Variant};
use symchess_search::Weights;

use super::args::{EndArgs, ShardArg, WorkArgs, games_parser, nodes_parser};
use crate::games::opening::{Opening, Sampling};
use crate::games::selfplay::SelfPlay;
use crate::input;
use crate::output::{note, write_file, wrong_call};
use crate::run::manifest::{Job, Manifest, VariantEntry, hash_text};
use crate::run::store::{Store, TUNING, check_continues};
use crate::tune::FitOptions;
use crate::tune::cycle::{Budget, Cycle};

#[derive(clap::Args)]
pub struct Args {
    /// A variant to play, as often as wanted; the baseline is chess, or else the first
    #[arg(long, default_values = ["russian", "chess"], value_name = "V")]
    variant: Vec<String>,
    /// Games for each variant and budget
    #[arg(long, default_value_t = 400, value_parser = games_parser(), value_name = "N")]
    games: u32,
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
                args.cycle(&folder.join(TUNING).join(number.to_string())).run(weights, origin, |_| Ok(()))?;
            write_file(&folder.join(TUNING).join(format!("{number}.toml")), weights.to_toml())?;
        }
    }
    let mut store =
        Store::open(&folder, if args.tune { args.manifest(&weights, &origins) } else { planned })?;
    if !store.done.is_empty() {
        note!("{} already holds {} games of this run", folder.display(), store.done.len());
    }
    SelfPlay {
        label: "playing",
        weights: &weights,
        opening: &args.opening(),
        end: args.end.rules(),
        threads: args.work.threads(),
    }
    .fill(&mut store, |variant, _, _| Ok(Game::new(variants[variant].start())))?;
    super::conclude(store.close(u32::MAX)?).map(drop)
}

impl Args {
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
