//! HTML pages that need no network. The template escapes all text, and the plots escape their own.

mod arms;
mod board;
mod endgame;
mod fitting;
mod games;
mod glossary;
mod labels;
mod ladder;
mod matches;
mod overview;
mod pieces;
mod plot;
mod sweep;
mod tree;
mod values;
mod viewer;

use std::path::Path;

use crate::error::Result;
use crate::files::output::write_file;
use crate::files::side::SideFiles;
use askama::Template;
pub use board::board_svg;
pub use endgame::{Ending, endgame_page};
pub use fitting::{fit_page, loop_page};
pub use games::games_page;
use plot::{Line, MOST_LINES};
pub use sweep::sweep_page;
pub use values::values_page;
pub use viewer::symbol;

const STYLE: &str = include_str!("../../templates/report.css");
const VIEWER: &str = include_str!("../../templates/viewer.js");

#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct Page {
    title: String,
    findings: Vec<String>,
    /// Findings that are too many for sentences: how to read each table, and the table.
    overviews: Vec<(String, Table)>,
    limits: Vec<String>,
    sections: Vec<Section>,
    /// JSON for the board, if there are games to step through.
    games: Option<String>,
    /// Whether those are longest mates, which have no evaluation.
    shows_mates: bool,
    /// Sections that start closed, after the board.
    details: Vec<Section>,
    origins: Vec<String>,
    /// Whose side file it is, if it is one.
    mark: Option<String>,
}

#[derive(Default)]
struct Section {
    title: String,
    text: String,
    tables: Vec<Table>,
    figures: Vec<Figure>,
}

struct Figure {
    title: String,
    svg: String,
    /// The file that holds its numbers.
    source: &'static str,
}

struct Table {
    header: Vec<String>,
    rows: Vec<Vec<Cell>>,
}

struct Cell {
    text: String,
    is_bold: bool,
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell { text, is_bold: false }
    }
}

impl Table {
    fn new(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Table {
        Table {
            header: header.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().map(|row| row.into_iter().map(Cell::from).collect()).collect(),
        }
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.header.iter().chain(self.rows.iter().flatten().map(|cell| &cell.text)).map(String::as_str)
    }
}

impl Section {
    fn new(title: &str, text: &str) -> Section {
        Section { title: title.into(), text: text.into(), ..Section::default() }
    }

    /// A plot that had nothing to show is left out.
    fn plot(&mut self, title: impl Into<String>, source: &'static str, svg: Option<String>) {
        self.figures.extend(svg.map(|svg| Figure { title: title.into(), svg, source }));
    }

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
        let parts = lines.len().div_ceil(MOST_LINES - usize::from(baseline.is_some())).max(1);
        for part in 0..parts {
            let own = &lines[lines.len() * part / parts..lines.len() * (part + 1) / parts];
            let shown: Vec<Line> = baseline.iter().chain(own).cloned().collect();
            let title = if part == 0 { title.into() } else { format!("{title}, part {}", part + 1) };
            self.plot(title, source, plot::lines(axes, steps, &shown)?);
        }
        Ok(())
    }

    fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        self.tables.extend(Some(Table::new(header, rows)).filter(|table| !table.rows.is_empty()));
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        let figures = self.figures.iter().flat_map(|figure| {
            let drawn = figure.svg.split('<').filter_map(|element| Some(element.split_once('>')?.1));
            drawn.chain([figure.title.as_str()])
        });
        let tables = self.tables.iter().flat_map(Table::texts);
        [self.title.as_str(), &self.text].into_iter().chain(tables).chain(figures)
    }
}

impl Page {
    fn glossary(&self) -> Vec<glossary::Term> {
        let sentences = self.findings.iter().chain(&self.limits).chain(&self.origins).map(String::as_str);
        let overviews = self.overviews.iter().flat_map(|(text, table)| table.texts().chain([text.as_str()]));
        let sections = self.sections.iter().chain(&self.details).flat_map(Section::texts);
        let board = (self.games.is_some() && !self.shows_mates).then_some("evaluation");
        glossary::terms_in(sentences.chain(overviews).chain(sections).chain(board))
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_file(path, self.html()?)
    }

    pub fn html(&self) -> Result<String> {
        Ok(self.render()? + "\n")
    }

    pub fn write_beside(self, side: &SideFiles) -> Result<()> {
        side.page.write(Page { mark: Some(side.mark()), ..self }.html()?)
    }

    /// Writes the plots of the open sections as files named after their titles.
    pub fn write_plots(&self, folder: &Path) -> Result<()> {
        for figure in self.sections.iter().flat_map(|section| &section.figures) {
            let title = figure.title.to_lowercase().replace('\'', "");
            let words: Vec<&str> =
                title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
            write_file(&folder.join(words.join("-") + ".svg"), &figure.svg)?;
        }
        Ok(())
    }
}
