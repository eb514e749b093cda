//! `symchess import`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::import::{self, Settings};

use super::args::{VariantArg, stoppable_context};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// PGN files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    variant: VariantArg,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fail, and import nothing, if any game is bad
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = Settings::new(args.files, &args.variant.variant, args.out);
    settings.strict = args.strict;
    let context = stoppable_context();
    terminal::conclude(&import::run(&settings, &context)?, &context)
}
