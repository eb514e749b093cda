//! `symchess sweep`.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanDuration;
use symchess_lab::Metric;
use symchess_lab::jobs::sweep::{self, Black, Constraint, Findings, Goal, Plan, Settings, Starts, Swept};
use symchess_lab::settings::Shard;

use super::args::{EndArgs, VariantArg, WeightsArg, WorkArgs};
use crate::terminal::print::{note, say, table};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    variant: VariantArg,
    /// A key and its values; the space is the product of all such lists
    #[arg(long, help_heading = "The space", value_name = "KEY=A/B/C")]
    vary: Vec<String>,
    /// A file with a variant on each line; one that starts with + changes --variant
    #[arg(long, help_heading = "The space", value_name = "FILE")]
    list: Option<PathBuf>,
    /// Arrangements of the king's rank: all, or a number to sample
    #[arg(long, help_heading = "The space", value_name = "all|N")]
    starts: Option<Starts>,
    /// How Black's pieces follow White's [default: as in the variant]
    #[arg(long, help_heading = "The space", value_name = "mirrored|rotated")]
    black: Option<Black>,
    /// Any of central-king, bishops-on-both-colours and pawns-defended
    #[arg(long, help_heading = "The space", value_delimiter = ',', value_name = "WHAT[,...]")]
    require: Vec<Constraint>,
    /// A figure with a target, min or max; the first ranks the finalists
    #[arg(long, default_values_t = Settings::default().goals, value_name = "FIGURE=X")]
    goal: Vec<Goal>,
    /// The whole budget
    #[arg(long, default_value_t = Settings::default().games, value_name = "N")]
    games: u32,
    /// Nodes a move
    #[arg(long, default_value_t = Settings::default().nodes, value_name = "N")]
    nodes: u64,
    /// The least number of candidates that reach the final
    #[arg(long, default_value_t = Settings::default().finalists, value_name = "K")]
    finalists: usize,
    /// The neutral plies that open each game
    #[arg(long, default_value_t = Settings::default().openings.plies, value_name = "N")]
    opening_plies: u32,
    /// The centipawns of material that such a ply may lose
    #[arg(long, default_value_t = Settings::default().openings.margin, value_name = "CP")]
    opening_margin: i32,
    /// The sweep's folder
    #[arg(long, required_unless_present = "dry_run", value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only count the candidates, and estimate the time
    #[arg(long)]
    dry_run: bool,
    /// Play share I of N of the next round, in the same --out; a call without it joins the shares
    #[arg(long, default_value_t = Settings::default().shard, value_name = "I/N")]
    shard: Shard,
    #[command(flatten)]
    weights: WeightsArg,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    end: EndArgs,
}

pub fn run(args: Args) -> Result<()> {
    let mut settings = Settings::default();
    (settings.variant, settings.vary, settings.list) = (args.variant.variant, args.vary, args.list);
    (settings.starts, settings.black, settings.require) = (args.starts, args.black, args.require);
    (settings.goals, settings.games, settings.nodes) = (args.goal, args.games, args.nodes);
    (settings.finalists, settings.weights) = (args.finalists, args.weights.weights);
    (settings.seed, settings.shard, settings.end) = (args.work.seed, args.shard, args.end.rules());
    (settings.openings.plies, settings.openings.margin) = (args.opening_plies, args.opening_margin);
    let context = args.work.context();
    let Some(out) = args.out.filter(|_| !args.dry_run) else {
        print_plan(&sweep::plan(&settings, &context)?);
        return Ok(());
    };
    match sweep::run(&settings, &out, &context)? {
        Swept::Whole { findings, page } => {
            print_findings(&findings);
            say!("The report is {}", page.display());
        }
        Swept::Share { round: Some(round) } => {
            say!("Shard {} has played its share of round {round}.", settings.shard)
        }
        _ => say!(
            "Shard {} has played its share of the final. When all have, run this without --shard.",
            settings.shard
        ),
    }
    Ok(())
}

/// `slurm/submit.sh` reads the lines of games needed and of rounds.
fn print_plan(plan: &Plan) {
    say!("candidates: {}\ninvalid: {}\nrepeats: {}", plan.candidates, plan.invalid.len(), plan.repeats);
    if let Some(least) = plan.games_needed {
        say!("games needed: at least {least}, which is more than --games; the rest is for that many");
    }
    say!("rounds before the final: {}", plan.rounds);
    if plan.rounds > 0 {
        say!("games of each in the first round: {}", plan.first_games);
    }
    say!("time: about {}", HumanDuration(plan.time));
}

fn print_findings(findings: &Findings) {
    let mut metrics = vec![Metric::WhiteScore, Metric::DrawRate];
    for goal in &findings.goals {
        metrics.extend(Some(goal.metric).filter(|metric| !metrics.contains(metric)));
    }
    let header = [
        vec!["variant", "first goal against the base", "games"],
        metrics.iter().map(|metric| metric.column()).collect(),
    ];
    let rows = findings.standings.iter().filter(|own| own.dropped_in.is_none()).map(|own| {
        let figures = metrics.iter().map(|&metric| metric.text(own.estimate(metric)));
        let won = own.win.as_ref().map_or(String::new(), |_| format!(" (won by {})", own.win_text()));
        [own.variant.clone(), format!("{}{won}", own.against_base()), own.games.to_string()]
            .into_iter()
            .chain(figures)
            .collect()
    });
    say!("{}\n\n{}", table(2, &header.concat(), rows), findings.answer());
    say!("The games were played by {}.", findings.evaluation());
    findings.warnings.iter().for_each(|warning| note!("warning: {warning}"));
}
