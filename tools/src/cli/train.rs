//! `symchess train`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::train::{self, Play, Settings};
use symchess_lab::settings::{Budget, TrainOptions};

use super::args::{WeightsArg, WorkArgs};
use super::tune::show_trail;
use crate::terminal::print::say;

const BUDGET: Budget = Play::USUAL_BUDGET;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).multiple(true).args(["folders", "variant"]))]
pub struct Args {
    /// Run folders to learn from
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Play this variant's games too: play, train, test, keep a gain, and repeat
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// The network to write, ending in .safetensors
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where the folders hold several variants, the one to use
    #[arg(long, conflicts_with = "variant", value_name = "NAME")]
    only: Option<String>,
    #[command(flatten)]
    start: WeightsArg,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    training: TrainingArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With --variant")]
struct PlayArgs {
    /// Rounds of playing, training and testing
    #[arg(long, requires = "variant", default_value_t = BUDGET.generations, value_name = "N")]
    generations: u32,
    /// Games to learn from in each round
    #[arg(long, requires = "variant", default_value_t = BUDGET.games, value_name = "N")]
    games: u32,
    /// Games against the previous evaluation in each round
    #[arg(long, requires = "variant", default_value_t = BUDGET.test_games, value_name = "N")]
    test_games: u32,
    /// Nodes a move
    #[arg(long, requires = "variant", default_value_t = BUDGET.nodes, value_name = "N")]
    nodes: u64,
    /// The folder for the games [default: the network's name, ending in .train.work]
    #[arg(long, requires = "variant", value_name = "DIR")]
    work_dir: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Training")]
struct TrainingArgs {
    /// Hidden units, a multiple of 32. More need more games, and search more slowly
    #[arg(long, default_value_t = TrainOptions::USUAL.units, value_name = "N")]
    units: u32,
    /// The share of the target that is the game's result; the rest is the search's score
    #[arg(long, default_value_t = TrainOptions::USUAL.result_weight, value_name = "X")]
    result_weight: f64,
    /// Over about how many plies the search's scores are averaged; 1 takes each position's own
    #[arg(long, default_value_t = TrainOptions::USUAL.horizon, value_name = "N")]
    horizon: u32,
    /// Adam's largest step
    #[arg(long, default_value_t = TrainOptions::USUAL.learning_rate, value_name = "X")]
    learning_rate: f64,
    /// How strongly each pass draws weights back to where they started
    #[arg(long, default_value_t = TrainOptions::USUAL.weight_decay, value_name = "X")]
    weight_decay: f64,
    /// Passes over the positions
    #[arg(long, default_value_t = TrainOptions::USUAL.epochs, value_name = "N")]
    epochs: u32,
    /// The share of the games to use, which the seed draws
    #[arg(long, default_value_t = TrainOptions::USUAL.sample, value_name = "X")]
    sample: f64,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = Settings::new(args.out);
    let PlayArgs { generations, games, test_games, nodes, work_dir } = args.play;
    settings.play = args.variant.map(|variant| {
        let mut play = Play::new(&variant);
        (play.budget, play.work_dir) = (Budget { generations, games, test_games, nodes }, work_dir);
        play
    });
    (settings.folders, settings.only) = (args.folders, args.only);
    (settings.weights, settings.seed) = (args.start.weights, args.work.seed);
    let (options, given) = (&mut settings.options, args.training);
    (options.units, options.epochs, options.sample) = (given.units, given.epochs, given.sample);
    (options.result_weight, options.horizon) = (given.result_weight, given.horizon);
    (options.learning_rate, options.weight_decay) = (given.learning_rate, given.weight_decay);
    let trained = train::run(&settings, &args.work.context())?;
    show_trail(&trained.trail);
    say!("The network is in {}\nThe report is {}", settings.out.display(), trained.page.display());
    Ok(())
}
