//! What a comparison of balance is asked for.

use std::path::PathBuf;

use symchess_core::text::{quote, suggest};

use crate::analysis::metric::Metric;
use crate::error::{Result, ensure};
use crate::settings::limits::{GAMES, NODES, REPLICATES, refuse_repeats, within};
use crate::settings::{Budget, DEFAULT_SEED, EndRules, Neutral, Openings, Shard, StartSettings};

const USUAL_PRIMARY: [Metric; 2] = [Metric::Edge, Metric::Drawishness];

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Names or files, with any switches. The baseline is `chess`, or else the first.
    pub variants: Vec<String>,
    /// For each variant and budget, over all its replicates.
    pub games: u32,
    /// In place of `games`: play until White's score is known to within this.
    pub precision: Option<f64>,
    /// Games of each variant and budget against twice the budget.
    pub doubling: Option<u32>,
    /// The budgets, in nodes a move.
    pub nodes: Vec<u64>,
    /// The run folder. Without one, it is under `runs` and named after the settings.
    pub out: Option<PathBuf>,
    /// None for the usual ones, or one for all variants, or one for each. A folder holds replicates.
    pub weights: Vec<String>,
    /// Over how many sets of weights each arm is spread. Without a number, over all that it has.
    pub replicates: Option<u32>,
    /// A folder with endgame tables for every variant.
    pub tables: Option<PathBuf>,
    /// The command of a UCI engine that plays in place of ours.
    pub engine: Option<String>,
    /// `NAME=VALUE` for that engine.
    pub options: Vec<String>,
    /// The comparisons that are to give verdicts, each a metric's column with any `@NODES`.
    /// Without any, they are the edge and the drawishness.
    pub primary: Vec<String>,
    pub seed: u64,
    pub shard: Shard,
    /// Without a book or a kind of openings, they are neutral.
    pub start: StartSettings,
    /// First tune every variant's replicates with this budget.
    pub tune: Option<Budget>,
    pub end: EndRules,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            variants: vec!["russian".into(), "chess".into()],
            games: 400,
            precision: None,
            doubling: None,
            nodes: vec![2000],
            out: None,
            weights: Vec::new(),
            replicates: None,
            tables: None,
            engine: None,
            options: Vec::new(),
            primary: Vec::new(),
            seed: DEFAULT_SEED,
            shard: Shard::WHOLE,
            start: StartSettings::default(),
            tune: None,
            end: EndRules::USUAL,
        }
    }
}

impl Settings {
    pub(super) fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        self.precision.map_or(Ok(()), |margin| within("precision", margin, 0.0002..=0.5))?;
        self.doubling.map_or(Ok(()), |games| within("doubling", games, GAMES))?;
        self.replicates.map_or(Ok(()), |count| within("replicates", count, REPLICATES))?;
        ensure!(
            self.shard == Shard::WHOLE || (self.precision.is_none() && self.doubling.is_none()),
            Settings,
            "a run with --precision or --doubling cannot be sharded"
        );
        self.nodes.iter().try_for_each(|&nodes| within("nodes", nodes, NODES))?;
        refuse_repeats("budget", &self.nodes)?;
        ensure!(
            [0, 1, self.variants.len()].contains(&self.weights.len()),
            Settings,
            "give --weights once, or once for each of the {} variants",
            self.variants.len()
        );
        self.tune.map_or(Ok(()), |budget| budget.validate("tune-"))?;
        self.validate_engine().and(self.validate_primary())?;
        self.shard.validate().and(self.start.validate()).and(self.end.validate())
    }

    fn validate_engine(&self) -> Result<()> {
        ensure!(self.engine.is_some() || self.options.is_empty(), Settings, "--option is for an --engine");
        let for_ours_alone = [
            ("--weights", !self.weights.is_empty()),
            ("--replicates", self.replicates > Some(1)),
            ("--tables", self.tables.is_some()),
            ("--tune", self.tune.is_some()),
            ("--doubling", self.doubling.is_some()),
            ("near-best openings", matches!(self.start.openings, Some(Openings::NearBest(_)))),
        ];
        for (what, is_given) in for_ours_alone {
            ensure!(!is_given || self.engine.is_none(), Settings, "{what} and --engine cannot go together");
        }
        Ok(())
    }

    fn validate_primary(&self) -> Result<()> {
        let columns = || Metric::ALL.iter().map(|metric| metric.column());
        for name in &self.primary {
            let (column, budget) =
                name.split_once('@').map_or((name.as_str(), None), |(column, at)| (column, Some(at)));
            ensure!(
                columns().any(|known| known == column),
                Settings,
                "--primary takes {}, not {}{}",
                columns().collect::<Vec<_>>().join(", "),
                quote(column),
                suggest(column, columns())
            );
            let is_played = |budget| self.nodes.iter().any(|nodes| nodes.to_string() == budget);
            ensure!(
                budget.is_none_or(is_played),
                Settings,
                "--primary {name} names a budget that --nodes lacks"
            );
        }
        Ok(())
    }

    /// With what was left open filled in.
    pub(super) fn completed(&self) -> Settings {
        let mut settings = self.clone();
        if self.start.book.is_none() && self.start.random_plies.is_none() {
            settings.start.openings.get_or_insert(Openings::Neutral(Neutral::USUAL));
        }
        if self.primary.is_empty() {
            settings.primary = USUAL_PRIMARY.map(|metric| metric.column().into()).into();
        }
        settings.primary.sort();
        settings
    }
}
