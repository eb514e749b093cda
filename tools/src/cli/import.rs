//! `symchess import`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::import::{self, Settings};

use super::args::stoppable_context;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// PGN files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A built-in name, a TOML file or FILE.ini:NAME, with any +key=value switches [default: what the tags say, or chess]
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// The encoding of the PGN, such as windows-1252 [default: UTF-8, or what a BOM says]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Fail, and import nothing, if any game is bad
    #[arg(long)]
    strict: bool,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = Settings::new(args.files, args.out);
    (settings.variant, settings.encoding, settings.strict) = (args.variant, args.encoding, args.strict);
    let context = stoppable_context();
    terminal::conclude(&import::run(&settings, &context)?, &context)
}
