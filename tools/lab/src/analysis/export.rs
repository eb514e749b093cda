//! A run's games in other forms: as PGN, and as a dataset of positions.

use symchess_core::pgn::{self, Notes};
use symchess_search::Eval;

use super::positions::{PositionWriter, Stamp};
use crate::context::Context;
use crate::error::Result;
use crate::files::output::Replacement;
use crate::settings::PositionFormat;
use crate::settings::manifest::Job;
use crate::store::record::{Record, Termination};
use crate::store::{Key, Run};

pub struct Exports<'a> {
    pgn: Replacement,
    /// None where the run has no dataset, or a whole one already.
    writer: Option<PositionWriter<'a>>,
    kept_positions: Option<u64>,
}

impl<'a> Exports<'a> {
    pub fn new(run: &'a Run, context: &Context) -> Result<Exports<'a>> {
        let (mut writer, mut kept_positions) = (None, None);
        if let Job::Selfplay { positions: Some(options), .. } = &run.manifest.job
            && options.format != PositionFormat::None
        {
            let stamp = Stamp::of_games(run)?;
            kept_positions = stamp.positions_if_whole(&run.folder, context);
            writer = kept_positions
                .is_none()
                .then(|| PositionWriter::new(&run.folder, options, stamp))
                .transpose()?;
        }
        Ok(Exports { pgn: Replacement::new(&run.folder.join("games.pgn"))?, writer, kept_positions })
    }

    pub fn add(&mut self, key: Key, record: &Record, pgn: &str) -> Result<()> {
        self.pgn.write(pgn.as_bytes())?;
        self.writer.as_mut().map_or(Ok(()), |writer| writer.add(key.number, record))
    }

    /// Returns how many positions the dataset has, if there is one.
    pub fn finish(self) -> Result<Option<u64>> {
        self.pgn.commit()?;
        Ok(self.writer.map(PositionWriter::finish).transpose()?.or(self.kept_positions))
    }
}

pub fn pgn_text(run: &Run, key: Key, record: &Record) -> String {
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
    let mut notes = vec![Notes::default(); 1 + record.infos.len()];
    for (after, &info) in notes[1..].iter_mut().zip(&record.infos) {
        after.comments.extend(Eval::after(info.score.into(), info.depth.into()).and_then(Eval::command));
    }
    pgn::write_with_notes(&record.game, record.result, &tags, &notes)
}
