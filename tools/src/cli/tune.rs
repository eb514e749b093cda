//! `symchess tune`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::tune::{self, Games, Settings, Trail};
use symchess_lab::piece_values;
use symchess_lab::settings::{Budget, FitOptions};

use super::args::{WeightsArg, WorkArgs};
use crate::terminal::print::say;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).args(["folders", "variant"]))]
pub struct Args {
    /// Run folders to fit to
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Instead, play this variant's games too: play, fit, test, keep a gain, and repeat
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// The weight file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where the folders hold several variants, the one to use
    #[arg(long, conflicts_with = "variant", value_name = "NAME")]
    only: Option<String>,
    #[command(flatten)]
    start: WeightsArg,
    #[command(flatten)]
    work: WorkArgs,
    /// Rounds of playing, fitting and testing
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.generations, value_name = "N")]
    generations: u32,
    /// Games to learn from in each round
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.games, value_name = "N")]
    games: u32,
    /// Games against the previous weights in each round
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.test_games, value_name = "N")]
    test_games: u32,
    /// Nodes a move
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.nodes, value_name = "N")]
    nodes: u64,
    /// The folder for the games [default: the weight file's name, ending in .work]
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", value_name = "DIR")]
    work_dir: Option<PathBuf>,
    #[command(flatten)]
    fit: FitArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Fitting")]
struct FitArgs {
    /// The share of the target that is the game's result; the rest is the search's score
    #[arg(long, default_value_t = FitOptions::USUAL.result_weight, value_name = "X")]
    result_weight: f64,
    /// Over about how many plies the search's scores are averaged; 1 takes each position's own
    #[arg(long, default_value_t = FitOptions::USUAL.horizon, value_name = "N")]
    horizon: u32,
    /// How strongly weights are held to where they started
    #[arg(long, default_value_t = FitOptions::USUAL.regularisation, value_name = "X")]
    regularisation: f64,
    /// Adam's first step, in centipawns
    #[arg(long, default_value_t = FitOptions::USUAL.learning_rate, value_name = "X")]
    learning_rate: f64,
    /// The most passes over the positions
    #[arg(long, default_value_t = FitOptions::USUAL.epochs, value_name = "N")]
    epochs: u32,
}

pub fn run(args: Args) -> Result<()> {
    let Args { generations, games, test_games, nodes, work_dir, .. } = args;
    let games = match args.variant {
        Some(variant) => {
            Games::Played { variant, budget: Budget { generations, games, test_games, nodes }, work_dir }
        }
        None => Games::Stored { folders: args.folders, only: args.only },
    };
    let FitArgs { result_weight, horizon, regularisation, learning_rate, epochs } = args.fit;
    let mut settings = Settings::new(games, args.out);
    settings.weights = args.start.weights;
    settings.seed = args.work.seed;
    settings.fit = FitOptions { result_weight, horizon, regularisation, learning_rate, epochs };
    let tuned = tune::run(&settings, &args.work.context())?;
    show_trail(&tuned.trail);
    say!("The weights are in {}: {}", settings.out.display(), piece_values(&tuned.weights));
    say!("The report is {}", tuned.page.display());
    Ok(())
}

pub fn show_trail(trail: &Trail) {
    match trail {
        Trail::Fit { summary, curve } => say!("{summary}\nThe loss curve is in {}", curve.display()),
        Trail::Generations(folder) => {
            say!("Each generation's games, loss curve and test are in {}", folder.display())
        }
    }
}
