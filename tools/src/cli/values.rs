//! `symchess values`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::values::{self, Method, OddsSettings, Settings};

use super::args::WorkArgs;
use crate::terminal::{self, print::say};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("data").required(true).args(["folders", "variant"]))]
pub struct Args {
    /// Run folders for a regression
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Instead, play this variant at material odds
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// The CSV file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Where the folders hold several variants, the one to use
    #[arg(long, conflicts_with = "variant", value_name = "NAME")]
    only: Option<String>,
    /// How often the games are resampled for the intervals
    #[arg(long, default_value_t = Settings::USUAL_RESAMPLES, value_name = "N")]
    resamples: u32,
    #[command(flatten)]
    work: WorkArgs,
    /// Games for each imbalance against each number of pawns
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = OddsSettings::new("").games, value_name = "N")]
    games: u32,
    /// Nodes a move
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = OddsSettings::new("").nodes, value_name = "N")]
    nodes: u64,
    /// A weight file or a network, or default, network, linear, untuned or material
    #[arg(
        long,
        help_heading = "With --variant",
        conflicts_with = "folders",
        default_value = "default",
        value_name = "FILE"
    )]
    weights: String,
    /// The folder for the games [default: the CSV file's name, ending in .work]
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", value_name = "DIR")]
    work_dir: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let method = match &args.variant {
        Some(variant) => {
            let mut odds = OddsSettings::new(variant);
            odds.games = args.games;
            odds.nodes = args.nodes;
            odds.weights = args.weights;
            odds.work_dir = args.work_dir;
            Method::Odds(odds)
        }
        None => Method::Regression { folders: args.folders, only: args.only },
    };
    let mut settings = Settings::new(method, args.out);
    settings.resamples = args.resamples;
    settings.seed = args.work.seed;
    let measured = values::run(&settings, &args.work.context())?;
    terminal::values::print(&measured);
    say!("Intervals are 95%. The values are in {}", settings.out.display());
    say!("The report is {}", measured.page.display());
    Ok(())
}
