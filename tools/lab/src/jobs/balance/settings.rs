//! What a comparison of balance is asked for.

use std::path::PathBuf;

use symchess_core::text::{quote, suggest};

use crate::analysis::metric::Metric;
use crate::error::{Result, ensure};
use crate::files::variant_spec::VariantSpec;
use crate::play::guest::{Agent, Guest};
use crate::settings::effort::{Care, THEORY_NODES, none_or_within, validate_learning};
use crate::settings::flags::{LEARNING_HELP, SEED_HELP, SHARD_HELP, TABLES_HELP, THEORY_HELP, defaults};
use crate::settings::limits::{GAMES, NODES, REPLICATES, refuse_repeats, within};
use crate::settings::{
    Budget, DEFAULT_SEED, Effort, EndRules, OpeningFlags, OpeningKind, Openings, Shard, StartSettings,
};

const DEFAULT_PRIMARY: [Metric; 2] = [Metric::Edge, Metric::Drawishness];

/// A flag's default under each other effort.
fn by_effort(value: fn(Effort) -> &'static str) -> [(&'static str, &'static str, &'static str); 2] {
    [("effort", "quick", value(Effort::Quick)), ("effort", "deep", value(Effort::Deep))]
}

// A skipped field either decides no game, or is stored in the form that the job resolves it to.
#[derive(Clone, Debug, clap::Args, serde::Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// A variant to play. Repeat the flag to compare several, each with chess if that is among them, and otherwise with the first
    #[arg(long = "variant", default_values = ["russian", "chess"], value_name = "V")]
    #[serde(skip)]
    pub variants: Vec<VariantSpec>,
    /// How much work the verdict gets. It sets the defaults of --games, --nodes, --learning and --theory-nodes [default: normal]
    #[arg(long)]
    #[serde(skip)]
    pub effort: Option<Effort>,
    /// The games of each variant, for each value of --nodes
    #[arg(long, default_value = Effort::Normal.games(), default_value_ifs = by_effort(Effort::games), value_name = "N")]
    #[serde(skip)]
    pub games: u32,
    /// Instead of --games, play until White's score is known to within this, such as 0.01
    #[arg(long, conflicts_with_all = ["games", "shard"], value_name = "X")]
    #[serde(skip)]
    pub precision: Option<f64>,
    /// Also play this many games against an engine with twice the nodes, to measure how much skill counts [default: none, but if --effort sets several budgets, the middle one plays --games]
    #[arg(long, value_name = "N")]
    #[serde(skip)]
    pub doubling: Option<u32>,
    /// Nodes a move; several give a ladder of budgets
    #[arg(long, default_value = Effort::Normal.ladder(), default_value_ifs = by_effort(Effort::ladder), value_delimiter = ',', value_name = "N[,N...]")]
    #[serde(skip)]
    pub nodes: Vec<u64>,
    /// The run folder [default: one under runs/, named after the settings]
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    pub out: Option<PathBuf>,
    /// A weight file or a network, a folder of them as replicates, or default, network, general, linear, untuned or material: one for all variants, or one for each in order
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub weights: Vec<String>,
    /// How many separately trained evaluations share each variant's games [default: 3 networks, all the files of a folder, or 4 with --tune]
    #[arg(long, value_name = "K")]
    #[serde(skip)]
    pub replicates: Option<u32>,
    #[arg(long, help = LEARNING_HELP, value_name = "PLIES")]
    #[serde(skip)]
    pub learning: Option<u64>,
    #[arg(long, help = THEORY_HELP, value_name = "N")]
    #[serde(skip)]
    pub theory_nodes: Option<u64>,
    /// The command of another UCI engine, which then plays all the games
    #[arg(long, value_name = "CMD")]
    #[serde(skip)]
    pub engine: Option<String>,
    /// A program's own player, in place of `engine`. An agent may have 0 `nodes`.
    #[arg(skip)]
    #[serde(skip)]
    pub guest: Option<Guest>,
    /// A UCI option of that engine
    #[arg(long = "option", value_name = "NAME=VALUE")]
    #[serde(skip)]
    pub options: Vec<String>,
    /// The figures whose differences are tested for statistical significance. The others are only reported [default: edge,drawishness]
    #[arg(long, value_delimiter = ',', value_name = "METRIC[@NODES][,...]")]
    pub primary: Vec<String>,
    #[arg(long, help = TABLES_HELP, value_name = "DIR")]
    #[serde(skip)]
    pub tables: Option<PathBuf>,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    #[serde(skip)]
    pub seed: u64,
    #[arg(long, help = SHARD_HELP, default_value_t = Shard::WHOLE, value_name = "I/N")]
    #[serde(skip)]
    pub shard: Shard,
    #[command(flatten)]
    #[serde(skip)]
    pub openings: OpeningFlags,
    /// First tune every variant's replicates, with the same budget for each
    #[arg(long, help_heading = "Tuning")]
    #[serde(skip)]
    pub tune: bool,
    /// Rounds of playing, fitting and testing
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::DEFAULT.generations, value_name = "N")]
    #[serde(skip)]
    pub tune_generations: u32,
    /// The games to learn from in each round. A fifth as many more test the result
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::DEFAULT.games, value_name = "N")]
    #[serde(skip)]
    pub tune_games: u32,
    /// Nodes a move while tuning
    #[arg(long, help_heading = "Tuning", requires = "tune", default_value_t = Budget::DEFAULT.nodes, value_name = "N")]
    #[serde(skip)]
    pub tune_nodes: u64,
    #[command(flatten)]
    pub end: EndRules,
}

impl Default for Settings {
    fn default() -> Settings {
        defaults()
    }
}

impl Settings {
    pub(super) fn agent(&self) -> Option<(&Agent, &str)> {
        self.guest.as_ref().and_then(|guest| Some((guest.agent()?, guest.name.as_str())))
    }

    /// Whether the built-in engine plays.
    pub(super) fn is_ours(&self) -> bool {
        self.engine.is_none() && self.agent().is_none()
    }

    /// Whether it loads or learns its weights.
    pub(super) fn finds_weights(&self) -> bool {
        self.engine.is_none() && self.guest.is_none()
    }

    pub(super) fn start(&self) -> Result<StartSettings> {
        self.openings.start(Some(if self.has_theory() { OpeningKind::Theory } else { OpeningKind::Neutral }))
    }

    /// Theory is our engine's, and of the variant's own start.
    pub(super) fn has_theory(&self) -> bool {
        self.is_ours() && self.openings.book.book.is_none() && self.theory_nodes != Some(0)
    }

    /// The games of each match against twice the budget, and the budgets that get one.
    pub(super) fn doublings(&self) -> (u32, &[u64]) {
        let ladder = self.effort.unwrap_or(Effort::Normal).ladder();
        let is_usual = ladder.split(',').map(str::parse).eq(self.nodes.iter().copied().map(Ok));
        match (self.doubling, &self.nodes[..]) {
            (Some(games @ 1..), all) => (games, all),
            (None, [_, middle, _]) if is_usual && self.is_ours() => {
                (self.games, std::slice::from_ref(middle))
            }
            _ => (0, &[]),
        }
    }

    pub(super) fn tuning(&self) -> Option<Budget> {
        self.tune.then(|| Budget::new(self.tune_generations, self.tune_games, self.tune_nodes))
    }

    /// What names each variant's weights. Tuning starts all of them from the same nothing.
    pub(super) fn origins(&self) -> Vec<&str> {
        let given = self.guest.as_ref().and_then(Guest::weights).map(|(_, origin)| origin);
        let usual = given.unwrap_or(if self.tune { "untuned" } else { "default" });
        let origin =
            |variant| self.weights.get(variant).or(self.weights.first()).map_or(usual, String::as_str);
        (0..self.variants.len()).map(origin).collect()
    }

    /// By the effort if one is given, and else by each variant's games times their nodes.
    pub(super) fn care(&self) -> Care {
        // That many games give about that margin.
        let games = self.precision.map_or(self.games.into(), |margin| (1.0 / (margin * margin)) as u64);
        let size =
            self.nodes.iter().fold(0_u64, |size, nodes| size.saturating_add(nodes.saturating_mul(games)));
        self.effort.map_or(Care::for_run(size), Effort::care)
    }

    pub(super) fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        self.precision.map_or(Ok(()), |margin| within("precision", margin, 0.0002..=0.5))?;
        self.doubling.map_or(Ok(()), |games| within("doubling", games, 0..=*GAMES.end()))?;
        none_or_within("theory-nodes", self.theory_nodes, THEORY_NODES)?;
        ensure!(
            self.has_theory()
                || (self.openings.kind != Some(OpeningKind::Theory) && self.theory_nodes <= Some(0)),
            Settings,
            "a run with --engine, --book or --theory-nodes 0 has no opening theory"
        );
        self.replicates.map_or(Ok(()), |count| within("replicates", count, REPLICATES))?;
        ensure!(
            self.shard == Shard::WHOLE || self.precision.is_none(),
            Settings,
            "a run with --precision cannot be sharded"
        );
        ensure!(!self.variants.is_empty(), Settings, "no variant is given");
        self.nodes
            .iter()
            .try_for_each(|&nodes| within("nodes", nodes.max(self.agent().is_some().into()), NODES))?;
        refuse_repeats("budget", &self.nodes)?;
        ensure!(
            [0, 1, self.variants.len()].contains(&self.weights.len()),
            Settings,
            "give --weights once, or once for each of the {} variants",
            self.variants.len()
        );
        self.tuning().map_or(Ok(()), |budget| budget.validate("tune-"))?;
        let learns = !self.tune && self.finds_weights() && self.origins().contains(&"default");
        validate_learning(self.learning, learns)?;
        self.validate_engine().and(self.validate_primary())?;
        self.shard.validate().and(self.end.validate())
    }

    fn validate_engine(&self) -> Result<()> {
        ensure!(self.engine.is_some() || self.options.is_empty(), Settings, "--option is for an --engine");
        let (has_weights, is_other) = (!self.finds_weights(), !self.is_ours());
        let clashes = [
            ("a guest", self.guest.is_some() && self.engine.is_some()),
            ("--weights", has_weights && !self.weights.is_empty()),
            ("--replicates", has_weights && self.replicates > Some(1)),
            ("--tables", has_weights && self.tables.is_some()),
            ("--tune", has_weights && self.tune),
            ("--doubling", is_other && self.doubling > Some(0)),
            ("near-best openings", is_other && matches!(self.start()?.openings, Some(Openings::NearBest(_)))),
        ];
        for (what, is_clash) in clashes {
            ensure!(!is_clash, Settings, "{what} and --engine cannot go together");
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
        settings.primary = self.primary.iter().map(|name| name.trim().to_lowercase()).collect();
        if self.primary.is_empty() {
            settings.primary = DEFAULT_PRIMARY.map(|metric| metric.column().into()).into();
        }
        settings.primary.sort();
        settings
    }
}
