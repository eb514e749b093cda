//! `symchess variants`.

use anyhow::{Result, ensure};
use symchess_api::diagram;
use symchess_core::Variant;
use symchess_lab::jobs::import_variants;
use symchess_lab::{Inputs, piece_values};
use symchess_search::{StartSearch, Weights};

use crate::terminal::{
    self,
    print::{note, say, table},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the built-in variants, as no subcommand also does
    List,
    /// Print a variant as a file that stands alone, with a move diagram for each piece
    Show {
        /// A built-in name, a TOML file or FILE.ini:NAME, with any +key=value switches
        #[arg(value_name = "V")]
        variant: String,
    },
    /// Load a variant file, say what is wrong with it, and search its start for a forced win
    Check {
        /// A TOML file or FILE.ini:NAME, with any +key=value switches
        file: String,
    },
    /// Print a variant as a section for a Fairy-Stockfish variants.ini, or name the rules that no section can say
    Export {
        /// A built-in name or a TOML file, with any +key=value switches
        #[arg(value_name = "V")]
        variant: String,
    },
    /// Write a variant file for each section of a Fairy-Stockfish variants.ini, and list those it cannot play
    Import(import_variants::Settings),
}

pub fn run(args: Args) -> Result<()> {
    let load = |reference: &str| Inputs::default().variant(reference, &terminal::context());
    match args.action.unwrap_or(Action::List) {
        Action::List => {
            let row = |name| {
                let variant = Variant::builtin(name)?;
                Ok(vec![
                    name.into(),
                    format!("{}x{}", variant.files(), variant.ranks()),
                    variant.description().into(),
                ])
            };
            say!(
                "{}",
                table(
                    3,
                    &["name", "board", "description"],
                    Variant::builtin_names().map(row).collect::<Result<Vec<_>>>()?
                )
            );
        }
        Action::Show { variant } => {
            let variant = load(&variant)?;
            // As comments, so that the whole output is a variant file.
            let pictures = format!("{}\n\n{}", diagram::LEGEND, diagram::all(&variant));
            let comments: Vec<String> =
                pictures.lines().map(|line| format!("# {line}").trim_end().into()).collect();
            say!("{}\n{}", variant.to_toml_with_description(), comments.join("\n"));
        }
        Action::Check { file } => {
            let variant = load(&file)?;
            let (name, moves) = (variant.name(), variant.start().legal_move_count());
            say!("{name} is valid: {}x{}, with {moves} first moves", variant.files(), variant.ranks());
            say!("Starting values: {}", piece_values(&Weights::starting(&variant)));
            say!("{}", StartSearch::of(&variant).sentences(name));
        }
        Action::Export { variant } => {
            let variant = load(&variant)?;
            say!("{}", variant.to_ini()?.trim_end());
            variant.left_out_of_ini().iter().for_each(|note| note!("warning: {note}"));
        }
        Action::Import(settings) => {
            let (file, out) = (&settings.file, settings.folder());
            let imported = import_variants::run(&settings, &terminal::context())?;
            imported.written.iter().for_each(|path| say!("wrote {}", path.display()));
            imported.refused.iter().for_each(|error| say!("{error}"));
            let (written, all) = (imported.written.len(), imported.written.len() + imported.refused.len());
            ensure!(written > 0, "no section of {} can be played", file.display());
            say!("{written} of {all} sections are in {}", out.display());
        }
    }
    Ok(())
}
