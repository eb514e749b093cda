//! The pages of `tune` and `train`.

use symchess_report::page::Page;
use symchess_search::Weights;

use super::plot::{self, Line};
use super::section::{Fill, Section};
use super::{Report, pieces};
use crate::error::Result;
use crate::learn::fitted::{Fit, Verdict};
use crate::learn::tune::material;
use crate::stats::interval::Estimate;

fn weights_page(weights: &Weights, finding: String, limit: &str, mut section: Section) -> Result<Report> {
    let (name, mut limits) = (weights.variant().name(), vec![limit.to_owned()]);
    let title = if weights.has_network() {
        limits.push(
            "A network searches fewer nodes a second than linear weights, and so gains less on a clock."
                .into(),
        );
        format!("A network for {name}")
    } else {
        let row =
            |(letter, value): (char, i32)| (format!("{letter}: {value}"), Estimate::exact(value.into()));
        let rows = material(weights).into_iter().map(row).collect();
        section.text += &format!(" {}", pieces::key(weights.variant()));
        section.plot("Material weights", "the weight file", plot::intervals("centipawns", 0.0, rows)?);
        format!("Weights for {name}")
    };
    Ok(Report(Page {
        title,
        findings: vec![finding],
        limits,
        sections: vec![section],
        origins: vec![format!("Recipe: {}", weights.recipe())],
        ..Page::default()
    }))
}

fn plot_loss(section: &mut Section, title: &str, source: &'static str, curve: &[[f64; 2]]) -> Result<()> {
    let line = |(part, name): (usize, &str)| Line {
        name: name.into(),
        points: (0..)
            .zip(curve)
            .map(|(pass, losses)| (f64::from(pass), Estimate::exact(losses[part])))
            .collect(),
    };
    let lines = [(0, "training"), (1, "validation")].map(line);
    section.plot(title, source, plot::lines(["passes", "logistic loss"], &[], &lines)?);
    Ok(())
}

pub fn fit_page(fit: &Fit) -> Result<Report> {
    let mut section =
        Section::new("The fit", "The weights are those of the pass with the least validation loss.");
    plot_loss(&mut section, "Loss", "the loss file", &fit.curve)?;
    let limit = "A lower loss does not prove stronger play. Only a match can.";
    weights_page(&fit.weights, format!("Fitted to {}.", fit.summary), limit, section)
}

/// `curves` has each generation's, or none.
pub fn loop_page(best: &Weights, verdicts: &[Verdict], curves: &[Vec<[f64; 2]>]) -> Result<Report> {
    let mut section =
        Section::new("Generations", "Each candidate played a match against the best weights before it.");
    let row = |(number, verdict): (u32, &Verdict)| {
        (format!("generation {number}, {}", if verdict.kept { "kept" } else { "dropped" }), verdict.elo)
    };
    section.plot(
        "Gain",
        "generations.csv",
        plot::intervals("Elo", 0.0, (1..).zip(verdicts).map(row).collect())?,
    );
    for (number, curve) in (1..).zip(curves) {
        plot_loss(&mut section, &format!("Loss in generation {number}"), "its loss.csv", curve)?;
    }
    let gains: Vec<String> =
        verdicts.iter().filter(|verdict| verdict.kept).map(|verdict| verdict.elo.text(0, "")).collect();
    let finding = match gains.len() {
        0 => "No candidate was likely enough to be a gain, so the starting weights stand.".into(),
        kept => format!(
            "{kept} of {} candidates were kept. They gained, in Elo: {}.",
            verdicts.len(),
            gains.join(", ")
        ),
    };
    let limit =
        "Candidates are kept for doing well, so these gains lean high. A fresh match gives a fair figure.";
    weights_page(best, finding, limit, section)
}
