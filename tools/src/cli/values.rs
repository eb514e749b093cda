//! `symchess values`.

use std::path::PathBuf;

use anyhow::Result;

use super::args::{WorkArgs, nodes_parser};
use crate::input;
use crate::output::{check_writable, note, say, sibling};
use crate::report::{PAGE, Page, values_page};
use crate::run::schedule::thread_pool;
use crate::sources::{Sources, refuse_mixture, variants_in};
use crate::values::odds::{Measured, Odds};
use crate::values::{self, without_veterans};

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
    #[arg(long, default_value_t = 399, value_parser = clap::value_parser!(u32).range(39..=100_000), value_name = "N")]
    resamples: u32,
    #[command(flatten)]
    work: WorkArgs,
    /// Games for each imbalance, and three times as many for the pawn and the minor pieces
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(2..=1_000_000), value_name = "N")]
    games: u32,
    /// Nodes a move
    #[arg(long, help_heading = "With --variant", conflicts_with = "folders", default_value_t = 1000, value_parser = nodes_parser(), value_name = "N")]
    nodes: u64,
    /// A weight file, or default, untuned or material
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
    let page = match &args.variant {
        Some(reference) => by_odds(&args, reference)?,
        None => by_regression(&args)?,
    };
    let path = sibling(&args.out, PAGE);
    page.write(&path)?;
    say!("Intervals are 95%. The values are in {}", args.out.display());
    say!("The report is {}", path.display());
    Ok(())
}

fn by_odds(args: &Args, reference: &str) -> Result<Page> {
    let variant = input::variant(reference)?;
    let weights = input::weights(&variant, &args.weights)?;
    check_writable(&args.out)?;
    let odds = Odds {
        folder: &args.work_dir.clone().unwrap_or_else(|| sibling(&args.out, "work")),
        weights: &weights,
        origin: &args.weights,
        games: args.games,
        nodes: args.nodes,
        seed: args.work.seed,
        resamples: args.resamples as usize,
        threads: args.work.threads(),
    };
    let Measured { values: found, scores, warnings } = odds.measure()?;
    for warning in &warnings {
        note!("warning: {warning}");
    }
    values::write(&args.out, &variant, "odds", &found)?;
    let fits = [("odds", found)];
    say!("{scores}\n\n{}", values::text(&fits));
    values_page(&variant, "games at material odds", &fits, &warnings)
}

fn by_regression(args: &Args) -> Result<Page> {
    let mut variants = variants_in(&args.folders, args.only.as_deref())?;
    // Games of the same variant without veterans are the control for their value, not a mixture.
    let controls: Vec<_> = variants.iter().filter_map(|variant| without_veterans(variant).ok()?).collect();
    variants.retain(|variant| !controls.iter().any(|control| control.same_rules(variant)));
    refuse_mixture(&variants)?;
    let variant = &variants[0];
    let present = variants_in(&args.folders, None)?;
    let control =
        without_veterans(variant)?.filter(|control| present.iter().any(|other| other.same_rules(control)));
    let control = control.map(|control| Sources::open(&args.folders, &control)).transpose()?;
    let sources = Sources::open(&args.folders, variant)?;
    check_writable(&args.out)?;
    let phases = thread_pool(args.work.threads())?.install(|| {
        values::regression(&sources, control.as_ref(), args.resamples as usize, args.work.seed)
    })?;
    values::write(&args.out, variant, "regression", &phases[0].1)?;
    values::write_phases(&sibling(&args.out, "phases.csv"), variant, &phases[1..])?;
    say!("{}", values::text(&phases));
    values_page(variant, "a regression of results on material", &phases, &[])
}
