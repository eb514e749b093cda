//! The page about the games of one or more runs.

use symchess_report::page::Page;

use super::plot::{self, COLOURS, Line, MAX_LINES};
use super::section::{Fill, Section};
use super::{Report, arms, ladder, matches, overview, theory, viewer};
use crate::analysis::Analysis;
use crate::analysis::ladder::LADDER_METRICS;
use crate::analysis::metric::Metric;
use crate::analysis::summary::ArmSummary;
use crate::analysis::timeline::PLIES_IN_A_BIN;
use crate::error::Result;
use crate::stats::interval::Estimate;
use crate::store::record::Termination;

/// Curves over time end where fewer than this share of the games go on.
const THINNEST_TAIL: f64 = 0.02;

pub fn games_page(analysis: &Analysis) -> Result<Report> {
    let arms = analysis.arms.as_slice();
    let mut names: Vec<&str> = Vec::new();
    for arm in arms {
        if !names.contains(&arm.label.as_str()) {
            names.push(&arm.label);
        }
    }
    let baseline = analysis.differences().first().map(|difference| difference.baseline.label.as_str());
    let mut sections = vec![matches::section(analysis)?, theory::strong_play(analysis)?, results(arms)?];
    sections.extend([
        ladder::by_budget(analysis)?,
        ladder::by_errors(analysis)?,
        course(arms, baseline)?,
        drama(arms)?,
    ]);
    let mut appendix = vec![
        figures(analysis),
        differences(analysis)?,
        ladder::replicates(arms)?,
        ladder::equal_errors(analysis),
    ];
    let is_filled = |section: &Section| !section.figures.is_empty() || !section.tables.is_empty();
    [&mut sections, &mut appendix].into_iter().for_each(|all| all.retain(is_filled));
    let strongest = analysis.strongest_arms();
    let mut details = Vec::from_iter(strongest.iter().filter_map(|arm| theory::opening(arm)));
    details.extend(strongest.iter().map(|arm| theory::activity(arm)).filter(is_filled));
    details.extend(arms.iter().map(arms::details).collect::<Result<Vec<_>>>()?);
    let games: u32 = arms.iter().map(|arm| arm.games).sum();
    Ok(Report(Page {
        shows_mates: false,
        title: if names.len() <= 4 {
            names.join(", ")
        } else {
            format!("{} and others", names[..3].join(", "))
        },
        findings: analysis.findings(),
        overviews: Vec::from_iter(overview::verdicts(analysis)),
        limits: analysis.cautions(),
        sections,
        games: viewer::games(arms)?,
        details,
        appendix,
        origins: [vec![format!("{games} games in {}", analysis.places())], analysis.weight_origins()]
            .concat(),
        mark: None,
    }))
}

fn figures(analysis: &Analysis) -> Section {
    let mut section = Section::new("The figures in full", "Scores and draw rates are of finished games.");
    let (arms, (text, table)) = (&analysis.arms, overview::differences(analysis).unzip());
    section.paragraphs = [analysis.technical_findings(), analysis.method(), Vec::from_iter(text)].concat();
    let metrics = [Metric::WhiteScore, Metric::Edge, Metric::DrawRate, Metric::Drawishness, Metric::Plies];
    let row = |s: &ArmSummary| {
        [s.title(), s.games.to_string()].into_iter().chain(metrics.map(|m| m.text(s.estimate(m)))).collect()
    };
    section.table(
        &["", "games", "White's score", "edge", "draw rate", "drawishness", "length in plies"],
        arms.iter().map(row),
    );
    section.tables.extend(table);
    section
}

fn results(arms: &[ArmSummary]) -> Result<Section> {
    let mut section = Section::new("Results", "");
    let parts = [("White wins", COLOURS[1]), ("draw", COLOURS[8]), ("Black wins", COLOURS[0])];
    let bars = arms.iter().map(|s| (s.title(), s.results.into())).collect();
    section.plot("Wins, draws and losses", "summary.csv", plot::shares("% of finished games", &parts, bars)?);

    let seen: Vec<usize> =
        (0..Termination::ALL.len()).filter(|&way| arms.iter().any(|s| s.terminations[way].1 > 0)).collect();
    let parts: Vec<_> =
        seen.iter().map(|&way| Termination::ALL[way].as_str()).zip(COLOURS.into_iter().cycle()).collect();
    let bars =
        arms.iter().map(|s| (s.title(), seen.iter().map(|&way| s.terminations[way].1).collect())).collect();
    section.plot("Terminations", "terminations.csv", plot::shares("% of games", &parts, bars)?);
    Ok(section)
}

fn differences(analysis: &Analysis) -> Result<Section> {
    let all = analysis.differences();
    let Some(baseline) = all.first().map(|difference| &difference.baseline.label) else {
        return Ok(Section::default());
    };
    let mut section = Section::new(
        &format!("Differences from {baseline}"),
        "Each line is a 95% interval. Where it crosses the mark at zero, the run cannot tell.",
    );
    for metric in LADDER_METRICS {
        let own = all.iter().filter(|difference| difference.metric == metric);
        let rows = own
            .map(|difference| (difference.of.title(), difference.estimate().scaled(metric.unit().0)))
            .collect();
        let axis = match metric {
            Metric::Plies => "plies more than the baseline",
            _ if metric.is_share() => "percentage points above the baseline",
            _ => "more than the baseline",
        };
        section.plot(
            format!("Difference in {}", metric.label()),
            "comparison.csv",
            plot::intervals(axis, 0.0, rows)?,
        );
    }
    Ok(section)
}

/// The arms that share a plot, and what to add to its title. Too many variants are parted by budget,
/// since that is how they are compared.
fn by_budget(arms: &[ArmSummary]) -> Vec<(String, Vec<&ArmSummary>)> {
    let mut sorted: Vec<&ArmSummary> = arms.iter().collect();
    sorted.sort_by_key(|s| s.arm.nodes);
    let groups: Vec<_> = sorted.chunk_by(|a, b| a.arm.nodes == b.arm.nodes).collect();
    if arms.len() <= MAX_LINES || groups.len() == 1 || groups.len() == arms.len() {
        return vec![(String::new(), arms.iter().collect())];
    }
    let suffix = |nodes| if nodes == 0 { String::new() } else { format!(" at {nodes} nodes") };
    groups.into_iter().map(|group| (suffix(group[0].arm.nodes), group.into())).collect()
}

fn course(arms: &[ArmSummary], baseline: Option<&str>) -> Result<Section> {
    let mut section = Section::new(
        "The course of a game",
        "The material is the mean over the games that are still going, with each piece valued by its mobility. Entropy \
         grows by one bit each time the openings double in variety. The number of games limits it, so 1,024 games \
         cannot show more than 10 bits.",
    );
    let groups = by_budget(arms);
    let mut plot = |title: &str, source, y_axis: &str, points: &dyn Fn(&ArmSummary) -> Vec<_>| {
        groups.iter().try_for_each(|(suffix, arms)| {
            let lines = arms.iter().map(|s| Line { name: s.title(), points: points(s) }).collect();
            let baseline = arms.iter().position(|s| !s.is_match && Some(s.label.as_str()) == baseline);
            section.plot_lines(&format!("{title}{suffix}"), source, (["plies", y_axis], &[]), lines, baseline)
        })
    };
    plot("Game length", "lengths.csv", &format!("% of games, in bins of {PLIES_IN_A_BIN}"), &|s| {
        let share = |games: u32| Estimate::exact(100.0 * f64::from(games) / f64::from(s.games));
        (0..).zip(&s.timeline.lengths).map(|(bin, &games)| (arms::middle_of(bin), share(games))).collect()
    })?;
    plot("Material over time", "material.csv", "% of the material left", &|s| {
        let going = s
            .timeline
            .material(s.mean_copies)
            .take_while(|step| f64::from(step.1) >= THINNEST_TAIL * f64::from(s.games));
        going.map(|(ply, _, share)| (ply as f64, Estimate::exact(100.0 * share.value))).collect()
    })?;
    plot("Opening diversity", "openings.csv", "entropy in bits", &|s| {
        (1..).zip(&s.diversity).map(|(plies, step)| (f64::from(plies), Estimate::exact(step.1))).collect()
    })?;
    Ok(section)
}

fn drama(arms: &[ArmSummary]) -> Result<Section> {
    let mut section = Section::new(
        "Drama",
        "A side leads when both players' evaluations give it a pawn, and clearly at two. A comeback is a win after \
         the loser led clearly. A won game is decided once the winner leads clearly for good.",
    );
    let scored = || arms.iter().filter(|s| s.drama.lead_changes.estimate.value.is_finite());
    let rows =
        |measure: &dyn Fn(&ArmSummary) -> Estimate| scored().map(|s| (s.title(), measure(s))).collect();
    section.plot(
        "Lead changes",
        "drama.csv",
        plot::intervals("changes in a game", 0.0, rows(&|s| s.drama.lead_changes.estimate))?,
    );
    section.plot(
        "Comebacks",
        "drama.csv",
        plot::intervals("% of wins", 0.0, rows(&|s| s.drama.comebacks.estimate.scaled(100.0)))?,
    );
    let decided = rows(&|s| s.drama.decided_share.estimate.scaled(100.0));
    section.plot(
        "When wins are decided",
        "drama.csv",
        plot::intervals("% of the game played", 0.0, decided)?,
    );
    Ok(section)
}
