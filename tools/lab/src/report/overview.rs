//! The answer as tables, where a paragraph for each arm would be too many.

use super::{Cell, Table};
use crate::analysis::Analysis;
use crate::analysis::comparison::Difference;
use crate::analysis::ladder::LADDER_METRICS;
use crate::analysis::metric::Metric;
use crate::analysis::summary::ArmSummary;

/// Each table, after the sentences that say how to read it.
pub fn tables(analysis: &Analysis) -> Vec<(String, Table)> {
    let mut differences = analysis.differences();
    let primary: Vec<Metric> = differences.iter().filter(|d| d.is_primary).map(|d| d.metric).collect();
    differences.retain(|d| primary.contains(&d.metric) || LADDER_METRICS.contains(&d.metric));
    let compared: Vec<_> = differences.chunk_by(|a, b| std::ptr::eq(a.of, b.of)).collect();
    let alone = analysis.uncompared();
    let mut tables = Vec::new();
    tables.extend((compared.len() > Analysis::MOST_PARAGRAPHS).then(|| against_baseline(&compared)));
    tables.extend((alone.len() > Analysis::MOST_PARAGRAPHS).then(|| on_their_own(&alone)));
    tables
}

fn against_baseline(compared: &[&[Difference]]) -> (String, Table) {
    let text = format!(
        "How each differs from {} at the same budget. A difference in bold is sure. One with * may be chance, \
         among so many comparisons. Of the rest this run cannot tell, and comparison.csv has the games that \
         each would need.",
        compared[0][0].baseline.label
    );
    let heading = |d: &Difference| {
        let is_primary =
            compared.iter().flat_map(|own| *own).any(|other| other.metric == d.metric && other.is_primary);
        let (unit, mark) = (
            if d.metric.is_share() { ", in points" } else { "" },
            if is_primary { " (primary)" } else { "" },
        );
        format!("{}{unit}{mark}", d.metric.label())
    };
    let cell = |d: &Difference| {
        let figure = d.estimate().scaled(d.metric.unit().0).text(d.metric.decimals(), "");
        let mark = if d.estimate().excludes_zero() && !d.is_sure() { "*" } else { "" };
        Cell { text: figure + mark, is_bold: d.is_sure() }
    };
    let row =
        |own: &&[Difference]| [own[0].of.title().into()].into_iter().chain(own.iter().map(cell)).collect();
    let header = [String::new()].into_iter().chain(compared[0].iter().map(heading)).collect();
    (text, Table { header, rows: compared.iter().map(row).collect() })
}

fn on_their_own(arms: &[&ArmSummary]) -> (String, Table) {
    let row = |arm: &&ArmSummary| {
        let side = arm.better_side().unwrap_or("cannot tell");
        vec![
            arm.title(),
            arm.estimate(Metric::WhiteScore).percent(1),
            arm.estimate(Metric::DrawRate).percent(1),
            side.into(),
        ]
    };
    let table = Table::new(&["", "White's score", "draw rate", "better off"], arms.iter().map(row));
    ("The balance of each arm on its own.".into(), table)
}
