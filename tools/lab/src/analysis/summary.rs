//! The figures of one arm.

use super::digest::{Digest, Digester, OPENING_PLIES};
use super::frame::{GameColumns, Games, Group, opening_column, uses_column};
use super::timeline::Timeline;
use super::usage::SpecialRule;
use crate::error::Result;
use crate::learn::values::{QuickRegression, Value};
use crate::stats::elo::elo;
use crate::stats::interval::Estimate;
use crate::store::Arm;
use crate::store::record::{Record, Termination};

/// The figures of one variant at one budget.
pub struct ArmSummary {
    pub arm: Arm,
    /// The variant's name, and its folder where several hold this arm.
    pub label: String,
    /// Whether two engines played it, so that it says nothing of the variant's balance.
    pub is_match: bool,
    pub games: u32,
    pub distinct_games: usize,
    /// White's wins, the draws, and Black's wins.
    pub results: [u32; 3],
    pub plies: Estimate,
    pub branching: Estimate,
    pub depth: Estimate,
    /// The games that ended in each way.
    pub terminations: Vec<(Termination, u32)>,
    pub usage: Vec<Usage>,
    pub drama: Drama,
    /// For one ply, two plies and so on: the different openings, and their entropy in bits.
    pub diversity: Vec<(usize, f64)>,
    pub first_moves: Vec<Group>,
    pub endings: Vec<Group>,
    pub(crate) timeline: Timeline,
    /// Empty where the games are too few, or of another purpose.
    pub values: Vec<Value>,
    /// The first game with each result, and its number.
    pub(crate) samples: Vec<(u32, Record)>,
}

pub struct Usage {
    pub rule: SpecialRule,
    pub games: u32,
    pub moves: u64,
    pub game_share: Estimate,
    pub move_share: Estimate,
}

pub struct Drama {
    pub lead_changes: Estimate,
    pub comebacks: Estimate,
    pub decided_ply: Estimate,
    pub decided_share: Estimate,
}

impl ArmSummary {
    pub fn finished(&self) -> u32 {
        self.results.iter().sum()
    }

    pub fn white_score(&self) -> Estimate {
        let [wins, draws, losses] = self.results.map(f64::from);
        Estimate::score(wins, draws, losses)
    }

    pub fn white_elo(&self) -> Estimate {
        self.white_score().map(elo)
    }

    pub fn draw_rate(&self) -> Estimate {
        Estimate::share(self.results[1].into(), self.finished().into())
    }

    pub fn share_of_games(&self, games: u32) -> Estimate {
        Estimate::share(games.into(), self.games.into())
    }

    /// Such as `chess at 2000 nodes`.
    pub fn title(&self) -> String {
        match self.arm.nodes {
            0 => self.label.clone(),
            nodes => format!("{} at {nodes} nodes", self.label),
        }
    }
}

/// Collects one arm's games as they are read.
pub struct Collector {
    columns: GameColumns,
    timeline: Timeline,
    regression: Option<QuickRegression>,
    samples: Vec<(u32, Record)>,
}

impl Collector {
    pub fn new(arm: &Arm, digester: &Digester, with_values: bool) -> Collector {
        Collector {
            columns: GameColumns::new(digester.rules.len()),
            timeline: Timeline::new(digester.rules.len(), arm.variant.rules().size.area()),
            regression: with_values.then(|| QuickRegression::new(&arm.variant)),
            samples: Vec::new(),
        }
    }

    pub fn add(&mut self, number: u32, record: Record, digest: Digest) {
        self.timeline.add(record.game.moves().len(), &digest);
        self.columns.add(&record, digest);
        if let Some(regression) = &mut self.regression {
            regression.add(&record);
        }
        if self.samples.iter().all(|(_, sample)| sample.result != record.result) {
            self.samples.push((number, record));
        }
    }

    pub fn summarise(self, arm: &Arm, digester: &Digester, is_match: bool) -> Result<ArmSummary> {
        let games = self.columns.into_games()?;
        let ended = |(code, way)| Ok((way, games.count("termination", code)?));
        let diversity =
            |plies| games.frequencies(&opening_column(plies)).map(|counts| (counts.len(), entropy(&counts)));
        let comebacks = f64::from(games.count("comeback", 1)?);
        Ok(ArmSummary {
            arm: arm.clone(),
            label: arm.variant.name().into(),
            is_match,
            games: games.total(),
            distinct_games: games.frequencies("identity")?.len(),
            results: games.results("outcome")?,
            plies: games.mean("plies")?,
            branching: games.mean("branching")?,
            depth: games.mean("depth")?,
            terminations: (0..).zip(Termination::ALL).map(ended).collect::<Result<_>>()?,
            usage: usage(&games, &digester.rules)?,
            drama: Drama {
                lead_changes: games.mean("lead_changes")?,
                comebacks: Estimate::share(comebacks, comebacks + f64::from(games.count("comeback", 0)?)),
                decided_ply: games.mean("decided_ply")?,
                decided_share: games.mean("decided_share")?,
            },
            diversity: (1..=OPENING_PLIES).map(diversity).collect::<Result<_>>()?,
            first_moves: games.groups("first_move", "outcome")?,
            endings: games.groups("ending", "ending_outcome")?,
            timeline: self.timeline,
            values: self.regression.map_or(Vec::new(), |regression| regression.values()),
            samples: self.samples,
        })
    }
}

fn entropy(counts: &[u32]) -> f64 {
    let total = f64::from(counts.iter().sum::<u32>());
    counts.iter().map(|&count| f64::from(count) / total * (total / f64::from(count)).log2()).sum()
}

fn usage(games: &Games, rules: &[SpecialRule]) -> Result<Vec<Usage>> {
    let plies = games.numbers("plies")?;
    let usage = |(place, &rule): (usize, &SpecialRule)| {
        let column = uses_column(place);
        let (uses, used_in) = (games.numbers(&column)?, games.total() - games.count(&column, 0)?);
        Ok(Usage {
            rule,
            games: used_in,
            moves: uses.iter().sum::<f64>() as u64,
            game_share: Estimate::share(used_in.into(), games.total().into()),
            move_share: Estimate::share_of_moves(uses.iter().copied().zip(plies.iter().copied())),
        })
    };
    rules.iter().enumerate().map(usage).collect()
}
