//! `symchess endgame`.

use anyhow::Result;
use symchess_lab::jobs::endgame::{self, BuildSettings, ProbeSettings, VerifySettings};

use super::args::Job;
use crate::terminal::{
    self,
    print::{note, say, table},
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Build tables, and first those that they lead to
    Build(Job<BuildSettings>),
    /// Print win N, draw or loss N for the side to move, and a best move
    Probe(ProbeSettings),
    /// Check every entry against its successors
    Verify(Job<VerifySettings>),
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Build(Job { settings, threads }) => {
            let built = endgame::build(&settings, &threads.context())?;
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
        Command::Probe(settings) => {
            for answer in endgame::probe(&settings, &terminal::context())? {
                let best = answer.best_move.map_or("(none)".into(), |mv| answer.position.uci(mv));
                say!("{} {best}", answer.value);
            }
        }
        Command::Verify(Job { settings, threads }) => {
            for table in endgame::verify(&settings, &threads.context())? {
                say!("{}: all {} entries are right", table.material, table.entries);
            }
        }
    }
    Ok(())
}
