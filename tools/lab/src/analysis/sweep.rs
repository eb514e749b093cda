//! What a sweep found, and its tables.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use symchess_api::words::counted;
use symchess_core::text::{quote, suggest};
use symchess_core::{Color, Variant};

use super::effects::{self, Effect};
use super::metric::Metric;
use super::verdict::{StartWin, VariantVerdict, write_verdicts};
use super::words::{expected_score, percent};
use crate::error::Result;
use crate::files::cells::{cell, write_csv};
use crate::stats::interval::Estimate;
use crate::stats::ranking::{Aim, Verdict};
use crate::stats::strong::StrongPlay;

/// A figure, and what is wanted of it. As text it is `white_score=0.5` or `draw_rate=min`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Goal {
    pub metric: Metric,
    pub aim: Aim,
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Goal, String> {
        let text = text.to_lowercase();
        let (name, aim) = text.split_once('=').ok_or("a goal is FIGURE=min, FIGURE=max or FIGURE=NUMBER")?;
        let (name, columns) = (name.trim(), || Metric::ALL.iter().map(|metric| metric.column()));
        let metric = *Metric::ALL.iter().find(|metric| metric.column() == name).ok_or_else(|| {
            format!(
                "the figures are {}, not {}{}",
                Vec::from_iter(columns()).join(", "),
                quote(name),
                suggest(name, columns())
            )
        })?;
        let aim = match (aim.trim(), aim.trim().parse::<f64>()) {
            ("min", _) => Aim::Min,
            ("max", _) => Aim::Max,
            (_, Ok(share)) if metric.is_share() && !(0.0..=1.0).contains(&share) => {
                return Err(format!("{name} is a share from 0 to 1, such as 0.5"));
            }
            (_, Ok(target)) if target.is_finite() => Aim::Target(target),
            (other, _) => return Err(format!("{} is not min, max or a number", quote(other))),
        };
        Ok(Goal { metric, aim })
    }
}

impl Goal {
    /// Such as `a lower draw rate`.
    fn gain(&self) -> String {
        let label = self.metric.label();
        match self.aim {
            Aim::Min => format!("a lower {label}"),
            Aim::Max => format!("a higher {label}"),
            Aim::Target(target) if self.metric.is_share() => {
                format!("its {label} nearer to {}%", (target * 1e6).round() / 1e4)
            }
            Aim::Target(target) => format!("its {label} nearer to {target}"),
        }
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.aim {
            Aim::Min => write!(f, "{}=min", self.metric.column()),
            Aim::Max => write!(f, "{}=max", self.metric.column()),
            Aim::Target(target) => write!(f, "{}={target}", self.metric.column()),
        }
    }
}

/// The candidates that are won from their start and get a sentence of their own.
const NAMED_WINS: usize = 3;

/// The figure that stands for `metric`. For White's score it is that of strong play, where there is one.
pub fn measured(metric: Metric, in_games: Estimate, strong: Option<StrongPlay>) -> Estimate {
    strong.filter(|_| metric == Metric::WhiteScore).map_or(in_games, |strong| strong.white_score)
}

/// The figure by which a candidate is ranked. One that is won from its start has none, and so comes last.
pub fn ranked(figure: Estimate, win: Option<&StartWin>) -> Estimate {
    if win.is_some() { Estimate::UNKNOWN } else { figure }
}

/// White's wins, the draws and Black's wins, had a side that wins by force always done so.
pub fn results_with_best_play(results: [u32; 3], win: Option<&StartWin>) -> [u32; 3] {
    match win.and_then(|win| win.winner) {
        Some(Color::White) => [results.iter().sum(), 0, 0],
        Some(Color::Black) => [0, 0, results.iter().sum()],
        None => results,
    }
}

/// One candidate.
#[derive(Clone)]
#[non_exhaustive]
pub struct Standing {
    /// As `--variant` takes it.
    pub variant: String,
    /// What sets it apart, in short.
    pub label: String,
    /// The round that dropped it. None for a finalist, whose figures are from the final alone.
    pub dropped_in: Option<u32>,
    pub games: u32,
    /// Those with a result.
    pub finished: u32,
    /// In the order of [`Metric::ALL`].
    pub(crate) figures: Vec<Estimate>,
    pub strong: Option<StrongPlay>,
    /// A win from its start, which ranks it last whatever its games show.
    pub win: Option<StartWin>,
    /// Whether it is a finalist that no other beats on all goals.
    pub is_on_pareto_front: bool,
    /// A finalist's against the base, on each goal. The base has none.
    pub verdicts: Vec<Verdict>,
}

impl Standing {
    /// White's score is that of strong play, where the sweep has opening theory.
    pub fn estimate(&self, metric: Metric) -> Estimate {
        measured(metric, self.figures[metric as usize], self.strong)
    }

    /// Such as `White in 5 moves`, or nothing if it is not won from its start.
    pub fn win_text(&self) -> String {
        self.win.as_ref().map_or(String::new(), |win| {
            format!("{} in {}", side_name(win.winner), counted(win.moves_to_win, "move"))
        })
    }

    /// `base`, the verdict on the first goal, or nothing for one that was dropped.
    pub fn against_base(&self) -> &'static str {
        self.verdicts
            .first()
            .copied()
            .map_or(if self.dropped_in.is_none() { "base" } else { "" }, Verdict::as_str)
    }
}

fn side_name(winner: Option<Color>) -> &'static str {
    match winner {
        Some(Color::White) => "White",
        Some(Color::Black) => "Black",
        None => "one side or the other",
    }
}

/// What a sweep found.
#[non_exhaustive]
pub struct Findings {
    pub goals: Vec<Goal>,
    /// Best first.
    pub standings: Vec<Standing>,
    /// In the order of their standings.
    pub(crate) finalists: Vec<Variant>,
    pub(crate) effects: Vec<Effect>,
    /// Whether networks played the final, or else linear weights.
    pub(crate) evaluation: String,
    pub(crate) is_handicap: bool,
    /// About the figures of the final.
    pub warnings: Vec<String>,
}

/// A candidate's figure without its interval.
fn plain(own: &Standing, metric: Metric) -> String {
    let value = own.estimate(metric).value;
    if metric.is_share() { percent(value) } else { format!("{value:.*}", metric.decimals()) }
}

impl Findings {
    /// The best finalist that is significantly nearer to the first goal than the base is.
    pub fn winner(&self) -> Option<&Standing> {
        self.standings.iter().find(|standing| standing.verdicts.first() == Some(&Verdict::Better))
    }

    /// The kind of evaluation that played the final, in words.
    pub fn evaluation(&self) -> &str {
        &self.evaluation
    }

    /// What each varied key did, in sentences.
    pub fn effect_sentences(&self) -> Vec<String> {
        effects::sentences(&self.effects)
    }

    fn fairest(&self, base: &Standing) -> Option<String> {
        let miss = |own: &&Standing| (own.estimate(Metric::WhiteScore).value - 0.5).abs();
        let finalists = self.standings.iter().filter(|own| own.dropped_in.is_none() && own.win.is_none());
        let fairest = finalists.min_by(|a, b| miss(a).total_cmp(&miss(b)))?;
        let score = expected_score(fairest.estimate(Metric::WhiteScore));
        Some(match fairest.variant == base.variant {
            true => format!(
                "No change is fairer than {} itself, in which White would score {score}.",
                base.variant
            ),
            false => format!("The fairest change is: {}. White would then score {score}.", fairest.label),
        })
    }

    /// The finding in words.
    pub fn answer(&self) -> String {
        let Some(base) = self.standings.iter().find(|own| own.verdicts.is_empty()) else {
            return String::new();
        };
        let rivals = || self.standings.iter().filter(|own| !own.verdicts.is_empty());
        let gain = |own: &Standing, goal: &Goal| {
            let its = plain(own, goal.metric);
            let theirs = match base.win {
                Some(_) => format!("a win for {}", base.win_text()),
                None => plain(base, goal.metric),
            };
            format!(
                "{} has {} than {}: {its} against {theirs}. That is more than chance explains.",
                own.variant,
                goal.gain(),
                base.variant
            )
        };
        let first = &self.goals[0];
        let mut sentences = vec![match self.winner() {
            Some(winner) => format!(
                "The winner is {}. On fresh games, {}",
                winner.variant,
                gain(winner, first).replacen(&winner.variant, "it", 1)
            ),
            None => format!(
                "There is no winner: on fresh games, no finalist has {} than {} by more than chance explains.",
                first.gain(),
                base.variant
            ),
        }];
        sentences.splice(..0, self.fairest(base).filter(|_| self.is_handicap));
        if let Some(winner) = self.winner() {
            let others =
                Vec::from_iter(rivals().filter(|own| own.variant != winner.variant && own.win.is_none()));
            let figures = Vec::from_iter(others.iter().map(|own| own.estimate(first.metric)));
            let verdicts = others.iter().zip(first.aim.verdicts(&figures, winner.estimate(first.metric)));
            let close = Vec::from_iter(
                verdicts.filter(|own| own.1 != Verdict::Worse).map(|own| own.0.label.as_str()),
            );
            sentences.extend(
                (!close.is_empty()).then(|| format!("These may be just as good: {}.", close.join("; "))),
            );
        }
        for (place, goal) in self.goals.iter().enumerate().skip(1) {
            let best = rivals().find(|own| own.verdicts[place] == Verdict::Better);
            sentences.extend(best.map(|own| format!("On another goal, {}", gain(own, goal))));
        }
        let won: Vec<_> = self.standings.iter().filter_map(|own| Some((own, own.win.as_ref()?))).collect();
        for (own, win) in won.iter().take(NAMED_WINS) {
            let how = if win.is_forced { "is won by force" } else { "has a win that the search finds" };
            sentences.push(format!("{} {how}, for {}: {}.", own.variant, own.win_text(), win.line));
        }
        if won.len() > NAMED_WINS {
            sentences.push(format!("verdict.csv has all {} that are won from their start.", won.len()));
        }
        sentences.join(" ")
    }

    pub(crate) fn write_tables(&self, folder: &Path, nodes: u64) -> Result<()> {
        let verdict = |own: &Standing| VariantVerdict {
            variant: own.variant.clone(),
            win: own.win.clone(),
            nodes,
            games: own.games,
            finished: own.finished,
            given_starts: None,
            white_score: own.figures[Metric::WhiteScore as usize],
            strong: own.strong,
        };
        write_verdicts(folder, &Vec::from_iter(self.standings.iter().map(verdict)))?;
        let columns = |metrics: &[Metric]| {
            metrics.iter().map(|metric| format!("{0} {0}_low {0}_high ", metric.column())).collect::<String>()
        };
        let standings = self.standings.iter().map(|own| {
            let stage = own.dropped_in.map_or("final".into(), |round| round.to_string());
            let figures: Vec<_> = Metric::ALL.iter().map(|&metric| own.estimate(metric).cells()).collect();
            (
                cell(&own.variant),
                stage,
                own.win_text(),
                own.games,
                figures,
                own.is_on_pareto_front,
                own.against_base(),
                cell(&own.label),
            )
        });
        let header =
            format!("variant stage won_by games {} unbeaten against_base change", columns(Metric::ALL));
        write_csv(&folder.join("sweep.csv"), &header, standings)?;
        let shown = [Metric::WhiteScore, Metric::DrawRate];
        let effects = self.effects.iter().map(|Effect { key, value, is_base, candidates, tally }| {
            (
                cell(key),
                cell(value),
                candidates,
                tally.games,
                shown.map(|metric| tally.estimate(metric).cells()),
                is_base,
            )
        });
        write_csv(
            &folder.join("effects.csv"),
            &format!("key value candidates games {} base", columns(&shown)),
            effects,
        )
    }
}
