//! Filling the sections of a page.

pub use symchess_report::page::Section;
use symchess_report::page::{Figure, Table};

use super::plot::{self, Line, MAX_LINES};
use crate::error::Result;

/// A plot or a table that has nothing to show is left out.
pub trait Fill {
    /// `source` is the file that holds the plot's numbers.
    fn plot(&mut self, title: impl Into<String>, source: &'static str, svg: Option<String>);

    fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>);

    /// Adds as many plots as `lines` need. Each of them starts with the line at `baseline`.
    fn plot_lines(
        &mut self,
        title: &str,
        source: &'static str,
        (axes, steps): ([&str; 2], &[String]),
        mut lines: Vec<Line>,
        baseline: Option<usize>,
    ) -> Result<()> {
        let baseline = baseline.map(|place| lines.remove(place));
        let parts = lines.len().div_ceil(MAX_LINES - usize::from(baseline.is_some())).max(1);
        for part in 0..parts {
            let own = &lines[lines.len() * part / parts..lines.len() * (part + 1) / parts];
            let shown: Vec<Line> = baseline.iter().chain(own).cloned().collect();
            let title = if part == 0 { title.into() } else { format!("{title}, part {}", part + 1) };
            self.plot(title, source, plot::lines(axes, steps, &shown)?);
        }
        Ok(())
    }
}

impl Fill for Section {
    fn plot(&mut self, title: impl Into<String>, source: &'static str, svg: Option<String>) {
        self.figures.extend(svg.map(|svg| Figure { title: title.into(), svg, source }));
    }

    fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        self.tables.extend(
            Some(Table::new(header, rows.into_iter().collect())).filter(|table| !table.rows.is_empty()),
        );
    }
}
