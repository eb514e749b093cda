//! Learning whether a variant's games may be adjudicated, from a sample that is played out.
//!
//! A large score wins in chess. It need not where the aim is to lose pieces, or where a count ends the game.

use std::path::Path;

use symchess_core::GameResult;
use symchess_search::Weights;

use super::opener::Opener;
use super::selfplay::{Players, RANDOM_PLIES, SelfPlay};
use crate::context::Context;
use crate::error::Result;
use crate::settings::manifest::{Job, Manifest, VariantEntry};
use crate::settings::{Adjudication, EndRules, Opening, StartSettings};
use crate::stats::interval::Estimate;
use crate::store::Run;
use crate::store::journal::Journal;

pub const SAMPLE_GAMES: u32 = 100;
/// The 95% interval for the share of right verdicts must lie above this.
const MIN_SHARE_RIGHT: f64 = 0.8;

/// Self-play games from random openings, which depend only on these.
pub struct RandomGames<'a> {
    pub weights: &'a Weights,
    /// What the weights are called.
    pub origin: &'a str,
    pub games: u32,
    pub nodes: u64,
    pub soft_nodes: bool,
    pub seed: u64,
}

/// How the verdicts of adjudication compare with the results of games that were played out.
#[derive(Clone, Copy, Default)]
struct Verdicts {
    right: u32,
    all: u32,
}

impl Verdicts {
    fn add(&mut self, is_right: bool) {
        (self.right, self.all) = (self.right + u32::from(is_right), self.all + 1);
    }

    fn are_shown_right(self) -> bool {
        self.all > 0 && Estimate::share(self.right.into(), self.all.into()).low >= MIN_SHARE_RIGHT
    }
}

/// What games that were played out say of those to come.
pub struct Sample {
    /// They adjudicate only if that would have been right.
    pub end: EndRules,
    /// Under those rules.
    pub mean_plies: u64,
    wins: Verdicts,
}

/// How the games of the run in `folder` end, if it was begun. A run is continued as it was begun.
pub fn end_rules_of(folder: &Path) -> Option<EndRules> {
    Manifest::read(folder).ok()?.job.end()
}

impl RandomGames<'_> {
    /// Plays them, or those that `folder` still lacks.
    pub fn play(&self, folder: &Path, end: EndRules, label: &str, context: &Context) -> Result<Run> {
        let (opening, weights) = (Opening::random(RANDOM_PLIES), [vec![self.weights.clone()]]);
        let job = Job::Selfplay {
            opening: opening.clone(),
            end,
            positions: None,
            soft_nodes: self.soft_nodes,
            rest: Default::default(),
        };
        let variants = vec![VariantEntry::played_with(&weights[0], self.origin)];
        let manifest = Manifest::new(job, variants, vec![self.nodes], self.games, self.seed);
        let mut journal = Journal::open(folder, manifest, context)?;
        let selfplay = SelfPlay { label, players: Players::Builtin(&weights), opening: &opening, end };
        let opener = Opener::new(
            self.weights.variant(),
            &StartSettings::default(),
            RANDOM_PLIES,
            self.seed,
            self.games,
            context,
        )?;
        selfplay.fill(&mut journal, context, |key, _| opener.open(key))?;
        let (run, _lock) = journal.close(u32::MAX, context)?;
        context.check().map(|()| run)
    }

    /// Plays them out in `folder`.
    pub fn sample(&self, folder: &Path, label: &str, context: &Context) -> Result<Sample> {
        let run = self.play(folder, EndRules::DEFAULT, &format!("{label}: playing a sample out"), context)?;
        let (rule, variant) = (Adjudication::DEFAULT, self.weights.variant());
        let (mut all, mut wins, mut whole, mut cut_short) = (Verdicts::default(), Verdicts::default(), 0, 0);
        run.for_each_game(|_, record| {
            let plies = record.infos.len();
            let first = (0..plies).find_map(|ply| Some((ply, rule.verdict(variant, &record.infos[..ply])?)));
            (whole, cut_short) = (whole + plies, cut_short + first.map_or(plies, |first| first.0));
            if let Some((_, verdict)) = first {
                all.add(verdict == record.result);
                // Many right draws must not hide wrong wins.
                if verdict != GameResult::Draw {
                    wins.add(verdict == record.result);
                }
            }
            Ok(())
        })?;
        let is_right = all.are_shown_right() && wins.are_shown_right();
        Ok(Sample {
            end: EndRules { adjudication: is_right.then_some(rule), ..EndRules::DEFAULT },
            mean_plies: if is_right { cut_short } else { whole } as u64 / u64::from(self.games),
            wins,
        })
    }

    /// The rules of `sample`, with a note if they do not adjudicate.
    pub fn choose_end_rules(&self, folder: &Path, label: &str, context: &Context) -> Result<EndRules> {
        let Sample { end, wins, .. } = self.sample(folder, label, context)?;
        if end.adjudication.is_none() {
            context.note(format!(
                "{label}: games are played to their end, because a sample does not show that adjudication is \
                 right. It would have named the right winner in {} of {} games.",
                wins.right, wins.all
            ));
        }
        Ok(end)
    }
}
