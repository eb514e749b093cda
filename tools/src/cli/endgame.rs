//! `symchess endgame`.

use std::path::PathBuf;

use anyhow::Result;
use symchess_lab::jobs::endgame::{self, Positions, Settings};

use super::args::{ThreadsArg, VariantArg};
use crate::terminal::{
    self,
    print::{note, say, table},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build tables, and first those that they lead to
    #[command(group = clap::ArgGroup::new("what").required(true).multiple(true).args(["material", "men"]))]
    Build {
        /// Each side's men as in FEN, such as KRvK or KB~NvK
        material: Vec<String>,
        /// Build every table of up to this many men, with the kings
        #[arg(long, value_name = "N")]
        men: Option<usize>,
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        threads: ThreadsArg,
    },
    /// Print win N, draw or loss N for the side to move, and a best move
    #[command(group = clap::ArgGroup::new("what").required(true).args(["fen", "epd"]))]
    Probe {
        /// One position
        #[arg(long)]
        fen: Option<String>,
        /// A file with a position on each line
        #[arg(long, value_name = "FILE")]
        epd: Option<PathBuf>,
        #[command(flatten)]
        place: Place,
    },
    /// Check every entry against its successors
    Verify {
        /// The tables to check [default: all of the variant's]
        material: Vec<String>,
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        threads: ThreadsArg,
    },
}

#[derive(clap::Args)]
pub struct Place {
    #[command(flatten)]
    variant: VariantArg,
    /// The folder of tables, which may serve many variants
    #[arg(long, value_name = "DIR")]
    tables: PathBuf,
}

impl Place {
    fn settings(self) -> Settings {
        Settings::new(&self.variant.variant, self.tables)
    }
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Build { material, men, place, threads } => {
            let built = endgame::build(&place.settings(), &material, men, &threads.context())?;
            let rows = built.tables.into_iter().map(|s| {
                let counts = [s.positions(), s.wins, s.draws, s.losses, s.longest_mate.into()];
                [s.material].into_iter().chain(counts.map(|count| count.to_string())).collect()
            });
            say!("{}", table(1, &["material", "positions", "wins", "draws", "losses", "longest mate"], rows));
            note!(
                "Counts are with the side named first to move. The tables ignore the move rule and castling."
            );
            say!("The page is {}", built.page.display());
        }
        Command::Probe { fen, epd, place } => {
            let positions =
                epd.as_deref().map_or(Positions::Fen(fen.as_deref().unwrap_or_default()), Positions::Epd);
            for answer in endgame::probe(&place.settings(), positions, &terminal::context())? {
                let best = answer.best_move.map_or("(none)".into(), |mv| answer.position.uci(mv));
                say!("{} {best}", answer.value);
            }
        }
        Command::Verify { material, place, threads } => {
            for table in endgame::verify(&place.settings(), &material, &threads.context())? {
                say!("{}: all {} entries are right", table.material, table.entries);
            }
        }
    }
    Ok(())
}
