//! The pages of `tune` and `values`.

use symchess_core::Variant;
use symchess_search::Weights;

use super::plot::{self, Line};
use super::{Page, Section};
use crate::error::Result;
use crate::learn::tune::{Tuned, Verdict, material};
use crate::learn::values::Value;
use crate::stats::interval::Estimate;

pub(super) fn value_rows(values: &[Value]) -> Vec<(String, Estimate)> {
    let row = |value: &Value| {
        let worth = *value.worth.as_ref().ok()?;
        Some((format!("{}: {:.2}", value.piece, worth.value), worth))
    };
    values.iter().filter_map(row).collect()
}

/// The first of `fits` is over all positions, and any others are by phase.
pub fn values_page(
    variant: &Variant,
    method: &str,
    fits: &[(&str, Vec<Value>)],
    warnings: &[String],
) -> Result<Page> {
    let mut section = Section::new("Values", "Each line is a 95% interval, from resampling whole games.");
    for (place, (name, values)) in fits.iter().enumerate() {
        let (title, source) = if place == 0 {
            ("Piece values".into(), "the values file")
        } else {
            (format!("In the {name}"), "the phases file")
        };
        section.plot(title, source, plot::intervals("pawns", 0.0, value_rows(values))?);
    }
    let (mut found, mut limits) = (Vec::new(), Vec::new());
    for Value { piece, worth } in fits[0].1.iter().filter(|value| value.piece != "P") {
        match worth {
            Ok(worth) => found.push(format!("{piece} {}", worth.text(2, ""))),
            Err(why) => limits.push(format!("The data cannot identify {piece}: {why}.")),
        }
    }
    limits.extend(warnings.iter().map(|warning| format!("The imbalance of {warning}.")));
    limits.push("The values hold for the strength of play in these games.".into());
    let found = if found.is_empty() {
        "nothing could be valued".into()
    } else {
        format!("in pawns: {}", found.join(", "))
    };
    Ok(Page {
        title: format!("Piece values in {}", variant.name()),
        findings: vec![format!("By {method}, {found}.")],
        limits,
        sections: vec![section],
        ..Page::default()
    })
}

fn weights_page(weights: &Weights, finding: String, limit: &str, mut section: Section) -> Result<Page> {
    let row = |(letter, value): (char, i32)| (format!("{letter}: {value}"), Estimate::exact(value.into()));
    let rows = material(weights).into_iter().map(row).collect();
    section.plot("Material weights", "the weight file", plot::intervals("centipawns", 0.0, rows)?);
    Ok(Page {
        title: format!("Weights for {}", weights.variant().name()),
        findings: vec![finding],
        limits: vec![limit.into()],
        sections: vec![section],
        origins: vec![format!("Recipe: {}", weights.recipe())],
        ..Page::default()
    })
}

pub fn fit_page(tuned: &Tuned) -> Result<Page> {
    let mut section =
        Section::new("The fit", "The weights are those of the pass with the least validation loss.");
    let line = |(part, name): (usize, &str)| Line {
        name: name.into(),
        points: (0..)
            .zip(&tuned.curve)
            .map(|(pass, losses)| (f64::from(pass), Estimate::exact(losses[part])))
            .collect(),
    };
    let lines = [(0, "training"), (1, "validation")].map(line);
    section.plot("Loss", "the loss file", plot::lines(["passes", "logistic loss"], &[], &lines)?);
    let limit = "A lower loss does not prove stronger play. Only a match can.";
    weights_page(&tuned.weights, format!("Fitted to {}.", tuned.summary), limit, section)
}

pub fn loop_page(best: &Weights, verdicts: &[Verdict]) -> Result<Page> {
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
