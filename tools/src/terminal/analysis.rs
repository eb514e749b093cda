//! An analysis as tables for the terminal.

use symchess_lab::{Analysis, ArmSummary, Difference, Metric, SpecialRule, Standings};

use super::print::{note, say, table};

/// More arms than this go in a further table, to fit a terminal.
const ARMS_ACROSS: usize = 3;

pub fn print(analysis: &Analysis) {
    let paragraphs = [analysis.verdict_paragraphs(), analysis.comparison_paragraphs()].concat();
    paragraphs.iter().for_each(|paragraph| say!("{paragraph}\n"));
    analysis.matches.iter().for_each(print_standings);
    let (arms, mut differences) = (analysis.strongest_arms(), analysis.differences());
    let played = Vec::from_iter(analysis.arms.iter().filter(|arm| !arm.is_match));
    if played.len() > arms.len() {
        say!("{}\n", ladder_table(&played));
    }
    let is_shown = |arm: &ArmSummary| arms.iter().any(|shown| std::ptr::eq(*shown, arm));
    differences.retain(|difference| is_shown(difference.of) || is_shown(difference.baseline));
    arms.chunks(ARMS_ACROSS).for_each(|arms| say!("{}\n", arms_table(arms)));
    for group in differences.chunk_by(|a, b| std::ptr::eq(a.of, b.of)) {
        let Difference { of, baseline, .. } = group[0];
        let header = [
            format!("{} minus {}", of.label, baseline.label),
            format!("at {} nodes", of.arm.nodes),
            String::new(),
        ];
        say!("{}\n", table(3, &header, group.iter().map(difference_row)));
    }
    analysis.repertoires().iter().for_each(|line| say!("{line}"));
    for doubling in &analysis.doublings {
        say!(
            "In {}, doubling {} nodes is worth {} Elo",
            doubling.variant,
            doubling.nodes,
            doubling.elo.text(0, "")
        );
    }
    analysis
        .weight_origins()
        .iter()
        .map(String::as_str)
        .chain(analysis.unequal_care())
        .for_each(|line| say!("{line}"));
    analysis.reach().iter().for_each(|line| say!("{line}"));
    analysis.warnings().iter().for_each(|warning| note!("warning: {warning}"));

    let played: u32 = analysis.arms.iter().map(|summary| summary.games).sum();
    let positions = analysis.positions.map_or(String::new(), |count| format!(" and {count} positions"));
    say!("Intervals are 95%. {played} games{positions} are in {}", analysis.places());
}

fn print_standings(standings: &Standings) {
    let ([first, second], [wins, draws, losses], outcomes) =
        (&standings.names, standings.results(), standings.outcomes());
    say!("{first} against {second}");
    say!("Games: {wins} won, {draws} drawn, {losses} lost, {} unfinished", standings.unfinished);
    say!("Pairs that scored 0, 0.5, 1, 1.5 and 2: {:?}", standings.pairs);
    say!("Score: {}", outcomes.score().percent(1));
    say!("Elo: {}", outcomes.elo().text(1, ""));
    say!("Likelihood of superiority: {:.1}%", 100.0 * outcomes.superiority());
    for (name, [time, illegal, crash]) in standings.names.iter().zip(standings.forfeits) {
        say!("Forfeits of {name}: {time} on time, {illegal} by an illegal move, {crash} by a crash");
    }
    if standings.drawn_forfeits > 0 {
        say!("Further forfeits, drawn since the other side could not win: {}", standings.drawn_forfeits);
    }
    say!("{}", standings.conclusion());
}

/// The metric, the difference, and the verdict.
fn difference_row(difference: &Difference) -> Vec<String> {
    let verdict = match difference.needed_text() {
        Some(needed) => format!("not significant; {needed}"),
        None if !difference.estimate().excludes_zero() => "not significant".into(),
        None if difference.is_significant() => difference.verdict().into(),
        None => format!("{}, but among so many comparisons that may be chance", difference.verdict()),
    };
    let mark = if difference.is_primary { " (primary)" } else { "" };
    vec![format!("{}{mark}", difference.metric.label()), difference.text(), verdict]
}

/// Every budget, in short.
fn ladder_table(arms: &[&ArmSummary]) -> String {
    let metrics = [Metric::WhiteScore, Metric::DrawRate, Metric::LostLeads];
    let row = |arm: &&ArmSummary| {
        let figures = metrics.map(|metric| metric.text(arm.estimate(metric)));
        [arm.label.clone(), arm.arm.nodes.to_string()].into_iter().chain(figures).collect()
    };
    table(1, &[&["", "nodes"], &metrics.map(Metric::label)[..]].concat(), arms.iter().map(row))
}

fn arms_table(arms: &[&ArmSummary]) -> String {
    let mut rows = Vec::new();
    let mut row = |label: &str, cell: &dyn Fn(&ArmSummary) -> String| {
        rows.push(std::iter::once(label.to_owned()).chain(arms.iter().map(|arm| cell(arm))).collect());
    };
    if arms.iter().any(|s| s.arm.nodes > 0) {
        row("nodes a move", &|s| s.arm.nodes.to_string());
    }
    row("games (distinct)", &|s| format!("{} ({})", s.games, s.distinct_games));
    row("White / draw / Black", &|s| s.results.map(|games| games.to_string()).join(" / "));
    row("unfinished", &|s| (s.games - s.finished()).to_string());
    let figure = |metric: Metric| move |s: &ArmSummary| metric.text(s.estimate(metric));
    row("replicates", &|s| s.arm.replicates.to_string());
    row("White's score", &figure(Metric::WhiteScore));
    row("White's Elo", &|s| s.white_elo().estimate.text(0, ""));
    for metric in [
        Metric::Edge,
        Metric::DrawRate,
        Metric::Drawishness,
        Metric::LostLeads,
        Metric::Plies,
        Metric::Branching,
        Metric::Depth,
    ] {
        row(metric.label(), &figure(metric));
    }

    row("\nTerminations", &|_| "\nof games".into());
    for (place, &(way, ..)) in arms[0].terminations.iter().enumerate() {
        if arms.iter().any(|s| s.terminations[place].1 > 0) {
            row(way.as_str(), &|s| s.terminations[place].2.estimate.percent(1));
        }
    }
    row("\nSpecial rules", &|_| "\nof games, of moves".into());
    let mut shown: Vec<SpecialRule> = Vec::new();
    for rule in arms.iter().flat_map(|s| &s.usage).map(|usage| usage.rule) {
        if !shown.contains(&rule) {
            shown.push(rule);
            row(&rule.to_string(), &|s| match s.usage.iter().find(|usage| usage.rule == rule) {
                Some(usage) if usage.move_share.estimate.value.is_finite() => {
                    format!(
                        "{:.1}%, {:7.2}%",
                        100.0 * usage.game_share.estimate.value,
                        100.0 * usage.move_share.estimate.value
                    )
                }
                _ => "-".into(),
            });
        }
    }
    let header: Vec<&str> = std::iter::once("").chain(arms.iter().map(|s| s.label.as_str())).collect();
    table(1, &header, rows)
}
