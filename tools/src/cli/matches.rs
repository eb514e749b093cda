//! `symchess match`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::args::{
    EndArgs, OpeningArgs, ShardArg, VariantArg, WeightsArg, WorkArgs, games_parser, nodes_parser,
    number_within,
};
use crate::input;
use crate::output::{note, wrong_call};
use crate::referee::{EngineSpec, Match, Patience, TimeControl};
use crate::run::manifest::{Manifest, Shard};
use crate::run::store::Store;
use crate::stats::sprt::{Model, Sprt};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("limit").required(true).args(["tc", "nodes"]))]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// Twice: a UCI engine's command, or "builtin [weights=FILE] [nodes=N] [threads=N] [hash=MB] [name=X]"
    #[arg(long, required = true, value_name = "CMD")]
    engine: Vec<String>,
    /// A UCI option, or nodes or name, for both engines; with 1: or 2: in front, for that one
    #[arg(long, value_name = "[1:|2:]NAME=VALUE")]
    option: Vec<String>,
    /// Games, played in pairs with colours reversed
    #[arg(long, value_parser = games_parser(), value_name = "N")]
    games: u32,
    /// Seconds plus increment, such as 10+0.1, or 40/60 for 40 moves in a minute
    #[arg(long)]
    tc: Option<TimeControl>,
    /// Nodes a move
    #[arg(long, value_parser = nodes_parser(), value_name = "N")]
    nodes: Option<u64>,
    /// The run folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    weights: WeightsArg,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    shard: ShardArg,
    /// Stop as soon as the first engine's Elo is shown to be nearer one of these
    #[arg(long, help_heading = "Sequential test", value_parser = hypotheses, allow_hyphen_values = true, value_name = "E0,E1")]
    sprt: Option<(f64, f64)>,
    /// The kind of Elo in --sprt
    #[arg(
        long,
        help_heading = "Sequential test",
        requires = "sprt",
        value_enum,
        default_value = "normalized"
    )]
    sprt_model: Model,
    /// The chance of accepting E1 when E0 is true
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05, value_parser = number_within(1e-9, 0.49))]
    alpha: f64,
    /// The chance of accepting E0 when E1 is true
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05, value_parser = number_within(1e-9, 0.49))]
    beta: f64,
    /// Milliseconds by which a move may overstep its clock
    #[arg(long, help_heading = "Patience", default_value_t = 0, value_name = "MS")]
    time_margin: u32,
    /// Seconds that an engine gets to start
    #[arg(long, help_heading = "Patience", default_value_t = Patience::default().start.as_secs_f64(), value_parser = number_within(0.01, 1e6), value_name = "S")]
    start_timeout: f64,
    /// Seconds that an engine gets for a move under --nodes
    #[arg(long, help_heading = "Patience", default_value_t = Patience::default().per_move.as_secs_f64(), value_parser = number_within(0.01, 1e6), value_name = "S")]
    move_timeout: f64,
    #[command(flatten)]
    openings: OpeningArgs,
    #[command(flatten)]
    end: EndArgs,
}

fn hypotheses(text: &str) -> Result<(f64, f64), String> {
    let (low, high) = text.split_once(',').ok_or("it must be two Elo values, such as 0,5")?;
    let elo = number_within(-300.0, 300.0);
    Some((elo(low)?, elo(high)?)).filter(|(low, high)| low < high).ok_or("E0 must be less than E1".into())
}

pub fn run(args: Args) -> Result<()> {
    let [first, second] = args.engine.as_slice() else {
        return Err(wrong_call("give --engine exactly twice"));
    };
    if args.sprt.is_some() && args.shard.shard != Shard::WHOLE {
        return Err(wrong_call("a sequential test needs every pair in order, so it cannot be sharded"));
    }
    let variant = input::variant(&args.variant.variant)?;
    let spec = |command: &str, own: &str, other: &str| {
        let settings: Vec<&str> = args
            .option
            .iter()
            .filter(|o| !o.starts_with(other))
            .map(|o| o.strip_prefix(own).unwrap_or(o))
            .collect();
        EngineSpec::parse(&variant, command, &settings, &args.weights.weights)
    };
    let games = args.games.next_multiple_of(2);
    if games != args.games {
        note!("Games come in pairs, so {games} are played.");
    }
    let (book, opening) = args.openings.load(&variant, 4, args.work.seed, games / 2)?;
    let contest = Match {
        engines: [spec(first, "1:", "2:")?, spec(second, "2:", "1:")?],
        variant: variant.clone(),
        reference: args.variant.variant.clone(),
        time_control: args.tc.map(|control| TimeControl { margin_ms: args.time_margin.into(), ..control }),
        nodes: args.nodes,
        sprt: args.sprt.map(|(elo0, elo1)| Sprt {
            elo0,
            elo1,
            alpha: args.alpha,
            beta: args.beta,
            model: args.sprt_model,
        }),
        book,
        opening,
        end: args.end.rules(),
        patience: Patience {
            start: Duration::from_secs_f64(args.start_timeout),
            per_move: Duration::from_secs_f64(args.move_timeout),
        },
    };
    let mut store = Store::open(
        &args.out,
        Manifest { shard: args.shard.shard, ..contest.manifest(games, args.work.seed)? },
    )?;
    let last = contest.fill(&mut store, "playing", args.work.threads())?;
    super::conclude(store.close(last)?).map(drop)
}
