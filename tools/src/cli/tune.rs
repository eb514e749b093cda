//! `symchess tune`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{WeightsArg, WorkArgs, games_parser, nodes_parser};
use crate::input;
use crate::output::{check_writable, say, sibling, write_file};
use crate::report::{PAGE, fit_page, loop_page};
use crate::run::schedule::thread_pool;
use crate::sources::{Sources, refuse_mixture, variants_in};
use crate::tune::cycle::{Budget, Cycle};
use crate::tune::{FitOptions, piece_values, tune};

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
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.generations, value_parser = games_parser(), value_name = "N")]
    generations: u32,
    /// Games to learn from in each round
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.games, value_parser = games_parser(), value_name = "N")]
    games: u32,
    /// Games against the previous weights in each round
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.test_games, value_parser = games_parser(), value_name = "N")]
    test_games: u32,
    /// Nodes a move
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = Budget::USUAL.nodes, value_parser = nodes_parser(), value_name = "N")]
    nodes: u64,
    /// The folder for the games [default: the weight file's name, ending in .work]
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", value_name = "DIR")]
    work_dir: Option<PathBuf>,
    #[command(flatten)]
    fit: FitOptions,
}

pub fn run(args: Args) -> Result<()> {
    let (origin, page) = (&args.start.weights, sibling(&args.out, PAGE));
    let weights = if let Some(reference) = &args.variant {
        let start = input::weights(&input::variant(reference)?, origin)?;
        check_writable(&args.out)?;
        let (generations, test_games) = (args.generations, args.test_games.next_multiple_of(2));
        let cycle = Cycle {
            folder: &args.work_dir.clone().unwrap_or_else(|| sibling(&args.out, "work")),
            budget: Budget { generations, games: args.games, test_games, nodes: args.nodes },
            fit: args.fit,
            seed: args.work.seed,
            threads: args.work.threads(),
        };
        let best = cycle.run(&start, origin, |best, verdicts| {
            write_file(&args.out, best.to_toml())?;
            loop_page(best, verdicts)?.write(&page)
        })?;
        say!("Each generation's games, loss curve and test are in {}", cycle.folder.display());
        best
    } else {
        let variants = variants_in(&args.folders, args.only.as_deref())?;
        refuse_mixture(&variants)?;
        let (sources, start) =
            (Sources::open(&args.folders, &variants[0])?, input::weights(&variants[0], origin)?);
        check_writable(&args.out)?;
        let recipe = format!("fitted from {origin} weights to {:?}, {}", args.folders, args.fit);
        let tuned = thread_pool(args.work.threads())?
            .install(|| tune(&sources, &start, &start, &args.fit, &recipe))?;
        let curve = sibling(&args.out, "loss.csv");
        write_file(&args.out, tuned.weights.to_toml())?;
        tuned.write_curve(&curve)?;
        fit_page(&tuned)?.write(&page)?;
        say!("{}\nThe loss curve is in {}", tuned.summary, curve.display());
        tuned.weights
    };
    say!("The weights are in {}: {}", args.out.display(), piece_values(&weights));
    say!("The report is {}", page.display());
    Ok(())
}
