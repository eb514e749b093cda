//! `symchess report`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::report::{self, Settings};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Run folders
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The variant to compare the others with [default: chess, or else the first]
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// A folder for the page and its CSV files, or the page's own name if it ends in .html
    /// [default: the run folder, or `report` for several folders or another baseline]
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Also write each plot as an SVG file, beside the CSV files
    #[arg(long)]
    svg: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = Settings::default();
    settings.folders = args.folders;
    settings.baseline = args.baseline;
    settings.out = args.out;
    settings.svg = args.svg;
    let context = terminal::context();
    terminal::conclude(&report::run(&settings, &context)?, &context)
}
