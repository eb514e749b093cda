//! The jobs that play a run. Each returns its page and the warnings about its figures.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::prelude::*;
use symchess_lab::jobs::sweep::Swept;
use symchess_lab::jobs::{self, Reported};
use symchess_lab::settings::{
    Adjudication, BookOrder, BookSettings, Budget, EndRules, OpeningChoice, OpeningKind, Openings,
    PositionFormat, Shard, Sprt, SprtModel, StartSettings, TimeControl,
};

use crate::errors::{bad_value, failed};
use crate::keywords::Keywords;

pub type Played = (PathBuf, Vec<String>);

pub fn played(reported: Reported) -> Played {
    (reported.page, reported.analysis.warnings())
}

fn openings(k: &mut Keywords) -> PyResult<Option<Openings>> {
    use OpeningKind::{NearBest, Neutral, Prepared};
    let choice = OpeningChoice {
        kind: k
            .choice("openings", &[("neutral", Neutral), ("prepared", Prepared), ("near-best", NearBest)])?,
        plies: k.get("opening_plies")?,
        margin: k.get("opening_margin")?,
        moves: k.get("opening_moves")?,
        prepared_plies: k.get("prepared_plies")?,
        prepared_games: k.get("prepared_games")?,
    };
    choice.openings().map_err(failed)
}

fn start(openings: Option<Openings>, k: &mut Keywords) -> PyResult<StartSettings> {
    let orders = [("random", BookOrder::Random), ("sequential", BookOrder::Sequential)];
    let order = k.choice("book_order", &orders)?.unwrap_or(BookOrder::Random);
    let plies = k.get("book_plies")?.unwrap_or(BookSettings::USUAL_PLIES);
    let book = k.get("book")?.map(|path| BookSettings { path, order, plies });
    k.only_if(book.is_some(), &["book_order", "book_plies"], "needs a book")?;
    Ok(StartSettings { book, random_plies: k.get("random_plies")?, openings })
}

fn end(k: &mut Keywords) -> PyResult<EndRules> {
    let (mut rule, adjudicates) = (Adjudication::USUAL, k.flag("adjudicate")?);
    k.only_if(adjudicates, &["win_score", "draw_score"], "needs adjudicate=True")?;
    k.set("win_score", &mut rule.win_score)?;
    k.set("draw_score", &mut rule.draw_score)?;
    let max_plies = k.get("max_plies")?.unwrap_or(EndRules::USUAL.max_plies);
    Ok(EndRules { max_plies, adjudication: adjudicates.then_some(rule) })
}

fn shard(k: &mut Keywords) -> PyResult<Shard> {
    Ok(k.parsed("shard")?.unwrap_or(Shard::WHOLE))
}

#[pyfunction]
pub fn balance(mut k: Keywords) -> PyResult<Played> {
    let mut s = jobs::balance::Settings::default();
    k.set_list("variants", &mut s.variants)?;
    k.set("games", &mut s.games)?;
    k.set_list("nodes", &mut s.nodes)?;
    k.set("seed", &mut s.seed)?;
    (s.precision, s.doubling, s.replicates) = (k.get("precision")?, k.get("doubling")?, k.get("replicates")?);
    k.only_if(s.precision.is_none(), &["games", "shard"], "cannot be used with precision")?;
    k.only_if(s.doubling.is_none(), &["shard"], "cannot be used with doubling")?;
    (s.out, s.tables, s.engine) = (k.get("out")?, k.get("tables")?, k.get("engine")?);
    (s.weights, s.options) = (k.list("weights")?, k.list("options")?);
    s.primary = k.list::<String>("primary")?.iter().map(|name| name.trim().to_lowercase()).collect();
    (s.shard, s.start, s.end) = (shard(&mut k)?, start(openings(&mut k)?, &mut k)?, end(&mut k)?);
    let (tunes, usual) = (k.flag("tune")?, Budget::USUAL);
    k.only_if(tunes, &["tune_generations", "tune_games", "tune_nodes"], "needs tune=True")?;
    let budget = Budget::new(
        k.get("tune_generations")?.unwrap_or(usual.generations),
        k.get("tune_games")?.unwrap_or(usual.games),
        k.get("tune_nodes")?.unwrap_or(usual.nodes),
    );
    s.tune = tunes.then_some(budget);
    k.run(|context| jobs::balance::run(&s, context).map(played))
}

fn each_parsed<T: FromStr<Err = String>>(k: &mut Keywords, name: &'static str) -> PyResult<Vec<T>> {
    let parse = |text: &String| text.parse().map_err(|cause| bad_value(format!("{name}: {cause}")));
    k.list::<String>(name)?.iter().map(parse).collect()
}

fn sweep_settings(k: &mut Keywords) -> PyResult<jobs::sweep::Settings> {
    let mut s = jobs::sweep::Settings::default();
    k.set("variant", &mut s.variant)?;
    (s.vary, s.list, s.starts, s.black) =
        (k.list("vary")?, k.get("list")?, k.parsed("starts")?, k.parsed("black")?);
    s.require = each_parsed(k, "require")?;
    s.goals = Some(each_parsed(k, "goals")?).filter(|goals| !goals.is_empty()).unwrap_or(s.goals);
    k.set("games", &mut s.games)?;
    k.set("nodes", &mut s.nodes)?;
    k.set("opening_plies", &mut s.openings.plies)?;
    k.set("opening_margin", &mut s.openings.margin)?;
    k.set("finalists", &mut s.finalists)?;
    k.set("weights", &mut s.weights)?;
    k.set("seed", &mut s.seed)?;
    (s.shard, s.end) = (shard(k)?, end(k)?);
    Ok(s)
}

/// The winner, the finding in words and the warnings.
type Found = (Option<String>, String, Vec<String>);

/// A shard returns nothing.
#[pyfunction]
pub fn sweep(mut k: Keywords) -> PyResult<Option<Found>> {
    let (s, out): (_, PathBuf) = (sweep_settings(&mut k)?, k.need("out")?);
    let Swept::Whole { findings, .. } = k.run(|context| jobs::sweep::run(&s, &out, context))? else {
        return Ok(None);
    };
    Ok(Some((findings.winner().map(|winner| winner.variant.clone()), findings.answer(), findings.warnings)))
}

type Skipped = Vec<(String, String)>;

/// Returns the candidates, the invalid ones, the repeats, the rounds and the seconds.
#[pyfunction]
pub fn plan_sweep(mut k: Keywords) -> PyResult<(usize, Skipped, usize, u32, f64)> {
    let s = sweep_settings(&mut k)?;
    let plan = k.run(|context| jobs::sweep::plan(&s, context))?;
    Ok((plan.candidates, plan.invalid, plan.repeats, plan.rounds, plan.time.as_secs_f64()))
}

#[pyfunction]
pub fn selfplay(mut k: Keywords) -> PyResult<Played> {
    let (variant, out): (String, PathBuf) = (k.need("variant")?, k.need("out")?);
    let mut s = jobs::selfplay::Settings::new(&variant, k.need("games")?, k.need("nodes")?, out);
    k.set("weights", &mut s.weights)?;
    k.set("seed", &mut s.seed)?;
    s.tables = k.get("tables")?;
    (s.shard, s.start, s.end) = (shard(&mut k)?, start(openings(&mut k)?, &mut k)?, end(&mut k)?);
    let (kept, formats) =
        (&mut s.positions, [("parquet", PositionFormat::Parquet), ("csv", PositionFormat::Csv)]);
    kept.format = k.choice("format", &formats)?.unwrap_or_default();
    (kept.quiet, kept.dedup, kept.policy) = (k.flag("quiet")?, k.flag("dedup")?, k.get("policy")?);
    k.set("min_ply", &mut kept.min_ply)?;
    k.run(|context| jobs::selfplay::run(&s, context).map(played))
}

fn sprt(k: &mut Keywords) -> PyResult<Option<Sprt>> {
    let hypotheses: Option<[f64; 2]> = k.get("sprt")?;
    k.only_if(hypotheses.is_some(), &["sprt_model", "alpha", "beta"], "needs sprt")?;
    let models = [("normalized", SprtModel::Normalized), ("logistic", SprtModel::Logistic)];
    let model = k.choice("sprt_model", &models)?.unwrap_or(SprtModel::Normalized);
    let [alpha, beta] = [k.get("alpha")?, k.get("beta")?].map(|error| error.unwrap_or(Sprt::USUAL_ERROR));
    Ok(hypotheses.map(|[elo0, elo1]| Sprt { elo0, elo1, alpha, beta, model }))
}

#[pyfunction]
pub fn play_match(mut k: Keywords) -> PyResult<Played> {
    let engines =
        k.list::<String>("engines")?.try_into().map_err(|_| bad_value("give exactly two engines"))?;
    let (variant, out): (String, PathBuf) = (k.need("variant")?, k.need("out")?);
    let mut s = jobs::matches::Settings::new(&variant, engines, k.need("games")?, out);
    k.set("weights", &mut s.weights)?;
    k.set("seed", &mut s.seed)?;
    let margin_ms = k.get::<u32>("time_margin")?.unwrap_or(0).into();
    s.time_control = k.parsed("tc")?.map(|control| TimeControl { margin_ms, ..control });
    (s.nodes, s.tables, s.options, s.sprt) =
        (k.get("nodes")?, k.get("tables")?, k.list("options")?, sprt(&mut k)?);
    for (name, timeout) in
        [("start_timeout", &mut s.timeouts.start), ("move_timeout", &mut s.timeouts.per_move)]
    {
        // What is no duration is left for the job to refuse with its range.
        *timeout =
            k.get(name)?.map_or(*timeout, |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default());
    }
    (s.shard, s.start, s.end) = (shard(&mut k)?, start(None, &mut k)?, end(&mut k)?);
    k.run(|context| jobs::matches::run(&s, context).map(played))
}
