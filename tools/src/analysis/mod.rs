//! Everything that derives from the games of runs.

mod answer;
pub mod comparison;
pub mod course;
mod digest;
pub mod doubling;
mod facts;
pub mod pairs;
pub mod positions;
mod story;
pub mod summary;
mod tables;
mod text;
mod usage;

use anyhow::Result;
use digest::Lens;
use doubling::Doubling;
use pairs::Standings;
use positions::PositionWriter;
use summary::{ArmSummary, Collector};
use symchess_core::pgn;
use symchess_core::text::{quote, suggest};

use crate::output::{Replacement, wrong_call};
use crate::run::manifest::Job;
use crate::run::record::{Record, Termination};
use crate::run::{Key, Run};

/// What the games of one or more runs show.
#[derive(Default)]
pub struct Analysis {
    pub runs: Vec<Run>,
    pub arms: Vec<ArmSummary>,
    pub matches: Vec<Standings>,
    pub doublings: Vec<Doubling>,
    /// How many positions were written, if any were to be.
    pub positions: Option<u64>,
    /// The label of the arms to compare with, if the user chose one.
    baseline: Option<String>,
}

/// What becomes of the position files that a self-play run already has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OldPositions {
    Replaced,
    Kept,
}

impl Analysis {
    /// Reads the games once, and writes every derived file from them but the page.
    pub fn write(run: Run, old_positions: OldPositions) -> Result<Analysis> {
        let (job, folder) = (&run.manifest.job, &run.folder);
        let is_match = matches!(job, Job::Match { .. });
        let lenses: Vec<Lens> = run.arms.iter().map(|arm| Lens::new(&arm.variant)).collect();
        let mut collectors: Vec<Collector> =
            run.arms.iter().zip(&lenses).map(|(arm, lens)| Collector::new(arm, lens, !is_match)).collect();
        let mut pgn = Replacement::new(&folder.join("games.pgn"))?;
        let keeps = old_positions == OldPositions::Kept && folder.join(positions::FOLDER).exists();
        let mut positions = match job {
            Job::Selfplay { positions: Some(options), .. } if !keeps => {
                Some(PositionWriter::new(folder, options)?)
            }
            _ => None,
        };
        run.study_games(
            |key, record| (lenses[key.arm as usize].digest(record), pgn_text(&run, key, record)),
            |key, record, (digest, text)| {
                pgn.write(text.as_bytes())?;
                positions.as_mut().map_or(Ok(()), |writer| writer.add(key.number, &record))?;
                collectors[key.arm as usize].add(key.number, record, digest);
                Ok(())
            },
        )?;
        pgn.commit()?;

        let arms = collectors.into_iter().zip(run.arms.iter().zip(&lenses));
        let analysis = Analysis {
            positions: positions.map(PositionWriter::finish).transpose()?,
            arms: arms
                .map(|(games, (arm, lens))| games.summarise(arm, lens, is_match))
                .collect::<Result<_>>()?,
            matches: Standings::read(&run)?.into_iter().collect(),
            doublings: Doubling::all_in(&run)?,
            runs: vec![run.clone()],
            baseline: None,
        };
        analysis.matches.iter().try_for_each(|standings| standings.write(&run))?;
        analysis.write_tables(folder)?;
        Ok(analysis)
    }

    /// Puts the arms of another run beside these. They are never pooled, since their settings may differ.
    pub fn join(&mut self, other: Analysis) {
        let place = other.runs.first().map_or(String::new(), |run| run.folder.display().to_string());
        for mut arm in other.arms {
            let clashes = |known: &ArmSummary| {
                known.label == arm.label
                    && (known.arm.nodes == arm.arm.nodes || !known.arm.variant.same_rules(&arm.arm.variant))
            };
            if self.arms.iter().any(clashes) {
                arm.label += &format!(" ({place})");
            }
            self.arms.push(arm);
        }
        self.runs.extend(other.runs);
        self.matches.extend(other.matches);
        self.doublings.extend(other.doublings);
    }

    pub fn choose_baseline(&mut self, name: &str) -> Result<()> {
        let labels = || self.arms.iter().filter(|arm| !arm.is_match).map(|arm| arm.label.as_str());
        let unknown =
            || wrong_call(format!("the folders have no games of {}{}", quote(name), suggest(name, labels())));
        self.baseline =
            Some(labels().find(|label| label.eq_ignore_ascii_case(name)).ok_or_else(unknown)?.into());
        Ok(())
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
