//! The jobs that learn from games. Each returns its page.

use std::path::PathBuf;

use pyo3::prelude::*;
use symchess_lab::jobs::{self, train::Play, tune::Games, values::Method, values::OddsSettings};
use symchess_lab::settings::Budget;

use crate::keywords::Keywords;

/// The variant to play, if the job is to play. `names` are the keywords for that alone.
fn played_variant(k: &mut Keywords, names: &[&'static str]) -> PyResult<Option<String>> {
    let variant: Option<String> = k.get("variant")?;
    k.only_if(variant.is_some(), names, "needs a variant")?;
    k.only_if(variant.is_none(), &["only"], "cannot be used with a variant")?;
    Ok(variant)
}

const BUDGET: [&str; 5] = ["generations", "games", "test_games", "nodes", "work_dir"];

fn budget(k: &mut Keywords, mut budget: Budget) -> PyResult<Budget> {
    k.set("generations", &mut budget.generations)?;
    k.set("games", &mut budget.games)?;
    k.set("test_games", &mut budget.test_games)?;
    k.set("nodes", &mut budget.nodes)?;
    Ok(budget)
}

#[pyfunction]
pub fn tune(mut k: Keywords) -> PyResult<PathBuf> {
    let variant = played_variant(&mut k, &BUDGET)?;
    k.only_if(variant.is_none(), &["folders"], "cannot be used with a variant")?;
    let games = match variant {
        Some(variant) => {
            Games::Played { variant, budget: budget(&mut k, Budget::USUAL)?, work_dir: k.get("work_dir")? }
        }
        None => Games::Stored { folders: k.list("folders")?, only: k.get("only")? },
    };
    let mut s = jobs::tune::Settings::new(games, k.need::<PathBuf>("out")?);
    k.set("weights", &mut s.weights)?;
    k.set("seed", &mut s.seed)?;
    k.set("result_weight", &mut s.fit.result_weight)?;
    k.set("horizon", &mut s.fit.horizon)?;
    k.set("regularisation", &mut s.fit.regularisation)?;
    k.set("learning_rate", &mut s.fit.learning_rate)?;
    k.set("epochs", &mut s.fit.epochs)?;
    k.run(|context| Ok(jobs::tune::run(&s, context)?.page))
}

#[pyfunction]
pub fn train(mut k: Keywords) -> PyResult<PathBuf> {
    let mut s = jobs::train::Settings::new(k.need::<PathBuf>("out")?);
    if let Some(variant) = played_variant(&mut k, &BUDGET)? {
        let play = s.play.insert(Play::new(&variant));
        (play.budget, play.work_dir) = (budget(&mut k, play.budget)?, k.get("work_dir")?);
    }
    (s.folders, s.only) = (k.list("folders")?, k.get("only")?);
    k.set("weights", &mut s.weights)?;
    k.set("seed", &mut s.seed)?;
    k.set("units", &mut s.options.units)?;
    k.set("result_weight", &mut s.options.result_weight)?;
    k.set("horizon", &mut s.options.horizon)?;
    k.set("learning_rate", &mut s.options.learning_rate)?;
    k.set("weight_decay", &mut s.options.weight_decay)?;
    k.set("epochs", &mut s.options.epochs)?;
    k.set("sample", &mut s.options.sample)?;
    k.run(|context| Ok(jobs::train::run(&s, context)?.page))
}

#[pyfunction]
pub fn values(mut k: Keywords) -> PyResult<PathBuf> {
    let variant = played_variant(&mut k, &["games", "nodes", "weights", "work_dir"])?;
    k.only_if(variant.is_none(), &["folders"], "cannot be used with a variant")?;
    let method = match variant {
        Some(variant) => {
            let mut odds = OddsSettings::new(&variant);
            k.set("games", &mut odds.games)?;
            k.set("nodes", &mut odds.nodes)?;
            k.set("weights", &mut odds.weights)?;
            odds.work_dir = k.get("work_dir")?;
            Method::Odds(odds)
        }
        None => Method::Regression { folders: k.list("folders")?, only: k.get("only")? },
    };
    let mut s = jobs::values::Settings::new(method, k.need::<PathBuf>("out")?);
    k.set("resamples", &mut s.resamples)?;
    k.set("seed", &mut s.seed)?;
    k.run(|context| Ok(jobs::values::run(&s, context)?.page))
}
