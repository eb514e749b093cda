//! HTML pages that need no network. The template escapes all text, and the plots escape their own.

mod arms;
mod fitting;
mod games;
mod plot;
mod viewer;

use std::path::Path;

use crate::error::Result;
use crate::files::output::write_file;
use crate::files::side::SideFiles;
use askama::Template;
pub use fitting::{fit_page, loop_page, values_page};
pub use games::games_page;
pub use viewer::symbol;

const STYLE: &str = include_str!("../../templates/report.css");
const VIEWER: &str = include_str!("../../templates/viewer.js");

#[derive(Default, Template)]
#[template(path = "report.html")]
pub struct Page {
    title: String,
    findings: Vec<String>,
    limits: Vec<String>,
    sections: Vec<Section>,
    /// JSON for the board, if there are games to step through.
    games: Option<String>,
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
    rows: Vec<Vec<String>>,
}

impl Section {
    fn new(title: &str, text: &str) -> Section {
        Section { title: title.into(), text: text.into(), ..Section::default() }
    }

    /// A plot that had nothing to show is left out.
    fn plot(&mut self, title: impl Into<String>, source: &'static str, svg: Option<String>) {
        self.figures.extend(svg.map(|svg| Figure { title: title.into(), svg, source }));
    }

    fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let table = Table {
            header: header.iter().map(|&name| name.into()).collect(),
            rows: rows.into_iter().collect(),
        };
        if !table.rows.is_empty() {
            self.tables.push(table);
        }
    }
}

impl Page {
    pub fn write(&self, path: &Path) -> Result<()> {
        write_file(path, self.render()? + "\n")
    }

    pub fn write_beside(self, side: &SideFiles) -> Result<()> {
        Page { mark: Some(side.mark()), ..self }.write(&side.page)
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
