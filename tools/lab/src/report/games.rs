//! The page about the games of one or more runs.

use super::plot::{self, COLOURS, Line, MOST_LINES};
use super::{Page, Section, arms, labels, matches, overview, viewer};
use crate::analysis::Analysis;
use crate::analysis::comparison::METRICS;
use crate::analysis::summary::ArmSummary;
use crate::analysis::timeline::PLIES_IN_A_BIN;
use crate::error::Result;
use crate::stats::interval::Estimate;
use crate::store::record::Termination;

/// Curves over time end where fewer than this share of the games go on.
const THINNEST_TAIL: f64 = 0.02;

pub fn games_page(analysis: &Analysis) -> Result<Page> {
    let arms = analysis.arms.as_slice();
    let mut names: Vec<&str> = Vec::new();
    for arm in arms {
        if !names.contains(&arm.label.as_str()) {
            names.push(&arm.label);
        }
    }
    let baseline = analysis.differences().first().map(|difference| difference.baseline.label.as_str());
    let mut sections = vec![matches::section(analysis)?, results(arms)?, differences(analysis)?];
    sections.extend([ladder(analysis, baseline)?, course(arms, baseline)?, drama(arms)?]);
    sections.retain(|section| !section.figures.is_empty() || !section.tables.is_empty());
    let games: u32 = arms.iter().map(|arm| arm.games).sum();
    Ok(Page {
        title: if names.len() <= 4 {
            names.join(", ")
        } else {
            format!("{} and others", names[..3].join(", "))
        },
        findings: analysis.findings(),
        overviews: overview::tables(analysis),
        limits: analysis.limits(),
        sections,
        games: viewer::games(arms)?,
        details: arms.iter().map(arms::details).collect::<Result<_>>()?,
        origins: [vec![format!("{games} games in {}", analysis.places())], analysis.weight_origins()]
            .concat(),
        mark: None,
    })
}

fn results(arms: &[ArmSummary]) -> Result<Section> {
    let mut section = Section::new("Results", "Scores and draw rates are of finished games.");
    section.table(
        &["", "games", "White's score", "draw rate", "length in plies", "mean depth"],
        arms.iter().map(|s| {
            let figures = [
                s.white_score().percent(1),
                s.draw_rate().percent(1),
                s.plies.text(0, ""),
                s.depth.text(1, ""),
            ];
            [s.title(), s.games.to_string()].into_iter().chain(figures).collect()
        }),
    );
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
    for metric in &METRICS[..3] {
        let (scale, unit) = metric.unit();
        let own = all.iter().filter(|difference| difference.metric.column == metric.column);
        let rows = own.map(|difference| (difference.of.title(), difference.estimate.scaled(scale))).collect();
        let axis = if unit.is_empty() {
            "plies more than the baseline"
        } else {
            "percentage points above the baseline"
        };
        section.plot(
            format!("Difference in {}", metric.label),
            "comparison.csv",
            plot::intervals(axis, 0.0, rows)?,
        );
    }
    Ok(section)
}

fn ladder(analysis: &Analysis, baseline: Option<&str>) -> Result<Section> {
    let mut section = Section::new(
        "As play gets stronger",
        "A finding that holds along the ladder of budgets is more likely the game's than the engine's.",
    );
    let arms = || analysis.arms.iter().filter(|s| s.arm.nodes > 0 && !s.is_match);
    let mut budgets: Vec<u64> = arms().map(|s| s.arm.nodes).collect();
    budgets.sort_unstable();
    budgets.dedup();
    let steps: Vec<String> = budgets.iter().copied().map(labels::compact).collect();
    let measures = [
        ("White's score", ArmSummary::white_score as fn(&ArmSummary) -> Estimate),
        ("Draw rate", ArmSummary::draw_rate),
    ];
    for (title, measure) in measures {
        let mut lines: Vec<Line> = Vec::new();
        for name in arms().map(|s| &s.label) {
            let at = |(step, &nodes): (u32, &u64)| {
                Some((
                    f64::from(step),
                    measure(arms().find(|s| (&s.label, s.arm.nodes) == (name, nodes))?).scaled(100.0),
                ))
            };
            let points: Vec<_> = (0..).zip(&budgets).filter_map(at).collect();
            if points.len() > 1 && lines.iter().all(|line| line.name != *name) {
                lines.push(Line { name: name.clone(), points });
            }
        }
        let axes = ["nodes a move", &format!("{title}, %")];
        let baseline = lines.iter().position(|line| Some(line.name.as_str()) == baseline);
        section.plot_lines(&format!("{title} by budget"), "summary.csv", (axes, &steps), lines, baseline)?;
    }
    let gains =
        analysis.doublings.iter().map(|d| (format!("{} from {} nodes", d.variant, d.nodes), d.elo)).collect();
    section.plot("What a doubled budget buys", "doubling.csv", plot::intervals("Elo", 0.0, gains)?);
    Ok(section)
}

/// The arms that share a plot, and what to add to its title. Too many variants are parted by budget,
/// since that is how they are compared.
fn by_budget(arms: &[ArmSummary]) -> Vec<(String, Vec<&ArmSummary>)> {
    let mut sorted: Vec<&ArmSummary> = arms.iter().collect();
    sorted.sort_by_key(|s| s.arm.nodes);
    let groups: Vec<_> = sorted.chunk_by(|a, b| a.arm.nodes == b.arm.nodes).collect();
    if arms.len() <= MOST_LINES || groups.len() == 1 || groups.len() == arms.len() {
        return vec![(String::new(), arms.iter().collect())];
    }
    let suffix = |nodes| if nodes == 0 { String::new() } else { format!(" at {nodes} nodes") };
    groups.into_iter().map(|group| (suffix(group[0].arm.nodes), group.into())).collect()
}

fn course(arms: &[ArmSummary], baseline: Option<&str>) -> Result<Section> {
    let mut section = Section::new(
        "The course of a game",
        "Material is of the games still going, by the pieces' mobility. Entropy grows by one bit each time the \
         openings double in variety, and no run can show more than the logarithm of its games.",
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
        let going =
            s.timeline.material().take_while(|step| f64::from(step.1) >= THINNEST_TAIL * f64::from(s.games));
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
    let scored = || arms.iter().filter(|s| s.drama.lead_changes.value.is_finite());
    let rows =
        |measure: &dyn Fn(&ArmSummary) -> Estimate| scored().map(|s| (s.title(), measure(s))).collect();
    section.plot(
        "Lead changes",
        "drama.csv",
        plot::intervals("changes in a game", 0.0, rows(&|s| s.drama.lead_changes))?,
    );
    section.plot(
        "Comebacks",
        "drama.csv",
        plot::intervals("% of wins", 0.0, rows(&|s| s.drama.comebacks.scaled(100.0)))?,
    );
    let decided = rows(&|s| s.drama.decided_share.scaled(100.0));
    section.plot(
        "When wins are decided",
        "drama.csv",
        plot::intervals("% of the game played", 0.0, decided)?,
    );
    Ok(section)
}
