//! Everything that derives from a run's games.

mod comparison;
mod facts;
pub mod pairs;
pub mod positions;
mod summary;
mod text;
mod usage;

use anyhow::Result;
use facts::Facts;
use pairs::Standings;
use positions::PositionWriter;
use summary::ArmSummary;
use symchess_core::pgn;

use crate::output::Replacement;
use crate::run::manifest::Job;
use crate::run::record::{Record, Termination};
use crate::run::{Key, Run};

/// What a run's games show.
pub struct Analysis<'a> {
    run: &'a Run,
    arms: Vec<ArmSummary>,
    pub standings: Option<Standings>,
    /// How many positions were written, in a run that has them.
    pub positions: Option<u64>,
}

impl<'a> Analysis<'a> {
    /// Reads the games once, and writes every derived file from them.
    pub fn write(run: &'a Run) -> Result<Analysis<'a>> {
        let job = &run.manifest.job;
        let mut facts = Facts::new(run);
        let mut pgn = Replacement::new(&run.folder.join("games.pgn"))?;
        let mut positions = match job {
            Job::Selfplay { positions: Some(options), .. } => {
                Some(PositionWriter::new(&run.folder, options)?)
            }
            _ => None,
        };
        run.for_each_game(|key, record| {
            facts.add(key, &record);
            pgn.write(pgn_text(run, key, &record).as_bytes())?;
            positions.as_mut().map_or(Ok(()), |writer| writer.add(key.number, &record))
        })?;
        pgn.commit()?;
        let positions = positions.map(PositionWriter::finish).transpose()?;
        let arms = summary::summarise(run, facts)?;
        summary::write(&run.folder, &arms)?;
        comparison::write(&run.folder, &arms)?;
        let standings = Standings::read(run)?;
        if let Some(standings) = &standings {
            standings.write(run)?;
        }
        Ok(Analysis { run, arms, standings, positions })
    }
}

fn pgn_text(run: &Run, key: Key, record: &Record) -> String {
    let (round, nodes) = (key.number.to_string(), run.arms[key.arm as usize].nodes.to_string());
    let standard_termination = match record.termination {
        Termination::Rules(_) => "normal",
        Termination::MoveLimit => "unterminated",
        Termination::Adjudication => "adjudication",
        Termination::Time => "time forfeit",
        Termination::IllegalMove => "rules infraction",
        Termination::Crash => "abandoned",
        Termination::Unknown => "",
    };
    let mut tags = vec![
        ("Event", "symchess"),
        ("Round", &round),
        ("White", &record.players[0]),
        ("Black", &record.players[1]),
        ("Termination", standard_termination),
        ("Nodes", if nodes == "0" { "" } else { &nodes }),
        ("Note", &record.note),
    ];
    tags.retain(|tag| !tag.1.is_empty());
    pgn::write(&record.game, record.result, &tags)
}
