//! Fitting the engine's evaluation to games.

mod dataset;
mod fit;
mod material;
mod model;

use std::time::Instant;

use dataset::Dataset;
use fit::Scope;
use symchess_search::Weights;

use super::fitted::Fit;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::settings::FitOptions;
use crate::store::sources::Sources;

/// Fits `start` to the games of `sources` on the current thread pool, drawing it toward `prior`.
pub fn tune(
    sources: &Sources,
    start: &Weights,
    prior: &Weights,
    options: &FitOptions,
    recipe: &str,
    context: &Context,
) -> Result<Fit> {
    let (given, start, prior) = (start, &with_some_danger(start), &with_some_danger(prior));
    let mut data = Dataset::load(sources, start, options.horizon, context)?;
    let refitted = material::refit(&mut data, start, options, context)?;
    let start = refitted.as_ref().unwrap_or(start);
    let started = Instant::now();
    let fitted = fit::fit(&data, start, prior, options, Scope::Everything, context)?;
    let passes = fitted.curve.len() - 1;
    let summary = format!(
        "{} positions of {} games, {} bytes each; {passes} pass{}; validation loss {:.5} -> {:.5}; \
         a lead of {:.0} centipawns scores 73%",
        data.len(),
        data.games,
        data.bytes() / data.len(),
        if passes == 1 { "" } else { "es" },
        fitted.curve[0][1],
        fitted.curve.iter().map(|losses| losses[1]).fold(f64::INFINITY, f64::min),
        1.0 / fitted.slope
    );
    let is_fitted = refitted.is_some() || fitted.curve.iter().any(|losses| losses[1] < fitted.curve[0][1]);
    let values = fit::tidy(fitted.values, &data, start);
    Ok(Fit {
        weights: if is_fitted { start.with_values(&values, recipe) } else { given.restated(&values) },
        has_gained: is_fitted,
        curve: fitted.curve,
        summary,
        seconds_a_pass: started.elapsed().as_secs_f64() / passes.max(1) as f64,
    })
}

/// A square has no slope at zero, so weights that know no danger to the king could never learn it.
fn with_some_danger(weights: &Weights) -> Weights {
    let (mut values, usual) = (weights.values(), Weights::untuned(weights.variant()).values());
    if weights.danger_terms().all(|term| values[term] == [0, 0]) {
        weights.danger_terms().for_each(|term| values[term] = usual[term]);
    }
    weights.with_values(&values, weights.recipe())
}

/// Each piece's letter and its material weight in centipawns.
pub fn material(weights: &Weights) -> Vec<(char, i32)> {
    let letters = std::iter::once('P').chain(weights.variant().pieces().map(|piece| piece.letter));
    letters.filter_map(|letter| Some((letter, weights.piece_value(letter)?))).collect()
}

/// Too few games, or games of too little sense, give values that no search can play by.
pub fn check_plausible(weights: &Weights) -> Result<()> {
    // A fit is scaled to make the pawn 100, unless it is too far off for that.
    let is_plausible =
        |&(letter, value): &(char, i32)| if letter == 'P' { (90..=110).contains(&value) } else { value > 0 };
    ensure!(
        material(weights).iter().all(is_plausible),
        Data,
        "too little data: these games value the pieces at {}, so no weights are written; play more games",
        piece_values(weights)
    );
    Ok(())
}

/// Such as `P 100, N 312`.
pub fn piece_values(weights: &Weights) -> String {
    material(weights).iter().map(|(letter, value)| format!("{letter} {value}")).collect::<Vec<_>>().join(", ")
}
