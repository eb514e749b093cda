//! The standings of a match, from the first engine's side.

use std::collections::BTreeMap;

use symchess_api::words::counted;
use symchess_core::{Color, GameResult};

use crate::error::Result;
use crate::settings::manifest::Job;
use crate::stats::elo::Outcomes;
use crate::stats::interval::Estimate;
use crate::stats::sprt::{Sprt, SprtModel};
use crate::store::Run;
use crate::store::record::Termination;

/// A match so far, from the first engine's side.
pub struct Standings {
    pub names: [String; 2],
    pub sprt: Option<Sprt>,
    /// Losses, draws and wins.
    games: [u32; 3],
    pub unfinished: u32,
    /// For each engine, its losses on time, by an illegal move and by a crash.
    pub forfeits: [[u32; 3]; 2],
    /// The forfeits of either engine against a side that could not win.
    pub drawn_forfeits: u32,
    /// The half points and the identity of each finished game whose pair is not yet counted.
    waiting: BTreeMap<u32, Option<(u8, u64)>>,
    /// How often each counted pair of games was played, and the sum of the squares of those numbers.
    copies: BTreeMap<[u64; 2], u32>,
    squared_copies: f64,
    /// The pairs counted so far, which a test takes in order.
    counted: u32,
    /// The pairs in which the first engine scored 0, 0.5, 1, 1.5 and 2.
    pub pairs: [u32; 5],
    decision: Option<&'static str>,
    /// How often the average game was played. Copies count once in the Elo's interval.
    pub(crate) mean_copies: f64,
}

/// The first engine has White in the odd games.
pub fn first_engines_color(number: u32) -> Color {
    if number % 2 == 1 { Color::White } else { Color::Black }
}

/// None where the games give no Elo and no bound on one.
fn elo_text(elo: Estimate, decimals: usize) -> Option<String> {
    [elo.value, elo.low, elo.high].iter().any(|number| number.is_finite()).then(|| elo.text(decimals, ""))
}

impl Standings {
    /// The standings before any game, if `run` is a match.
    pub(crate) fn new(run: &Run) -> Option<Standings> {
        let Job::Match { rules, .. } = &run.manifest.job else { return None };
        Some(Standings {
            names: rules.engines.clone().map(|engine| engine.name),
            sprt: rules.sprt,
            games: [0; 3],
            unfinished: 0,
            forfeits: [[0; 3]; 2],
            drawn_forfeits: 0,
            waiting: BTreeMap::new(),
            copies: BTreeMap::new(),
            squared_copies: 0.0,
            counted: 0,
            pairs: [0; 5],
            decision: None,
            mean_copies: 1.0,
        })
    }

    /// The standings of the games so far, if `run` is a match.
    pub(crate) fn read(run: &Run) -> Result<Option<Standings>> {
        let Some(mut standings) = Standings::new(run) else { return Ok(None) };
        let mut rows = run.rows()?;
        while let Some(row) = rows.next_row()? {
            standings.add(row.game, row.identity(), row.result, row.termination);
        }
        Ok(Some(standings))
    }

    pub(crate) fn add(&mut self, number: u32, identity: u64, result: GameResult, termination: Termination) {
        let points = result.score(first_engines_color(number)).map(|score| (2.0 * score) as u8);
        *points.map_or(&mut self.unfinished, |points| &mut self.games[usize::from(points)]) += 1;
        let faults = [Termination::Time, Termination::IllegalMove, Termination::Crash];
        match (faults.iter().position(|&fault| fault == termination), points) {
            (Some(fault), Some(0 | 2)) => self.forfeits[usize::from(points == Some(2))][fault] += 1,
            (Some(_), Some(_)) => self.drawn_forfeits += 1,
            _ => {}
        }
        self.waiting.insert(number, points.map(|points| (points, identity)));
        let Some(sprt) = self.sprt else {
            self.count_pair(number.div_ceil(2));
            return;
        };
        // Quick games finish first, so a test that took pairs as they came would be biased.
        while self.decision.is_none() && self.count_pair(self.counted + 1) {
            self.decision = sprt.decision(sprt.llr(self.tested_outcomes()));
        }
    }

    fn count_pair(&mut self, pair: u32) -> bool {
        let numbers = [2 * pair - 1, 2 * pair];
        if !numbers.iter().all(|number| self.waiting.contains_key(number)) {
            return false;
        }
        if let [Some(first), Some(second)] = numbers.map(|number| self.waiting.remove(&number).flatten()) {
            self.pairs[usize::from(first.0 + second.0)] += 1;
            let copies = self.copies.entry([first.1, second.1]).or_default();
            self.squared_copies += f64::from(2 * *copies + 1);
            *copies += 1;
        }
        self.counted += 1;
        true
    }

    /// With the copies of a pair counted once. A sequential test decides by these, which need no later game.
    fn tested_outcomes(&self) -> Outcomes<5> {
        let mean_copies = (self.squared_copies / f64::from(self.pairs.iter().sum::<u32>().max(1))).max(1.0);
        Outcomes(self.pairs.map(|pairs| f64::from(pairs) / mean_copies))
    }

    /// With every copy of a game counted.
    pub(crate) fn all_outcomes(&self) -> Outcomes<5> {
        Outcomes(self.pairs.map(f64::from))
    }

    /// With the copies of a game counted once.
    pub fn outcomes(&self) -> Outcomes<5> {
        Outcomes(self.pairs.map(|pairs| f64::from(pairs) / self.mean_copies))
    }

    /// The number of the game with which the test ended, if it has.
    pub(crate) fn decided_at(&self) -> Option<u32> {
        self.decision.map(|_| 2 * self.counted)
    }

    /// The log-likelihood ratio of the sequential test, if there is one.
    pub fn llr(&self) -> Option<f64> {
        self.sprt.map(|sprt| sprt.llr(self.tested_outcomes()))
    }

    /// As `match.csv` has it.
    pub fn verdict(&self) -> &'static str {
        let elo = self.outcomes().elo();
        match self.sprt {
            Some(_) => self.decision.unwrap_or("continue"),
            None if !elo.excludes_zero() => "cannot-tell",
            None if elo.value > 0.0 => "stronger",
            None => "weaker",
        }
    }

    /// Wins, draws and losses.
    pub fn results(&self) -> [u32; 3] {
        let [losses, draws, wins] = self.games;
        [wins, draws, losses]
    }

    /// The result in a few sentences.
    pub fn finding(&self) -> String {
        let ([first, second], [wins, draws, losses]) = (&self.names, self.results());
        let elo = elo_text(self.outcomes().elo(), 0)
            .map_or(String::new(), |elo| format!(", which is an Elo of {elo}"));
        let mut text = format!(
            "Against {second}, {first} won {wins}, drew {draws} and lost {losses}{elo}. {}.",
            self.conclusion()
        );
        for (name, forfeits) in self.names.iter().zip(self.forfeits) {
            let ways = forfeits.into_iter().zip(["on time", "by an illegal move", "by a crash"]);
            let ways: Vec<String> =
                ways.filter(|way| way.0 > 0).map(|(games, way)| format!("{games} {way}")).collect();
            if !ways.is_empty() {
                let games = counted(forfeits.iter().sum::<u32>(), "game");
                text += &format!(" {name} lost {games} by forfeit: {}.", ways.join(", "));
            }
        }
        if self.drawn_forfeits > 0 {
            let games = counted(self.drawn_forfeits, "forfeit");
            text += &format!(" The draws include {games} against a side that could not win.");
        }
        let left_out = self.counted - self.pairs.iter().sum::<u32>();
        if left_out > 0 {
            text += &format!(" The Elo leaves out {} with an unfinished game.", counted(left_out, "pair"));
        }
        text
    }

    /// What the match shows, in a sentence.
    pub fn conclusion(&self) -> String {
        let outcomes = self.outcomes();
        match self.sprt.zip(self.llr()) {
            Some((sprt, llr)) => {
                let ((lower, upper), Sprt { elo0, elo1, .. }) = (sprt.bounds(), sprt);
                let unit = if sprt.model == SprtModel::Normalized { "normalized Elo" } else { "Elo" };
                let verdict = self.decision.map_or("no decision yet".into(), |accepted| {
                    let (nearer, further) = if accepted == "H1" { (elo1, elo0) } else { (elo0, elo1) };
                    let first = &self.names[0];
                    format!(
                        "{accepted} is accepted: the lead of {first} is nearer {nearer} than {further} {unit}"
                    )
                });
                format!("SPRT of {elo0} against {elo1}: LLR {llr:.2} in ({lower:.2}, {upper:.2}), {verdict}")
            }
            None if self.verdict() == "cannot-tell" => {
                let lead = outcomes.score().map(|score| score - 0.5);
                // No match can show a lead of nothing, so one point of score is the least planned for.
                let (size, name) = match lead.value.abs() {
                    size if size >= 0.01 => (size, "this size"),
                    _ => (0.01, "7 Elo"),
                };
                let games = 2.0 * lead.games_to_show(size, outcomes.total());
                let needed = (games.is_finite() && games > 2.0 * outcomes.total())
                    .then(|| format!("; about {games} games would show a lead of {name}"));
                format!("This match cannot tell which is stronger{}", needed.unwrap_or_default())
            }
            None => format!("{} is {}", self.names[0], self.verdict()),
        }
    }

    pub(crate) fn brief(&self) -> String {
        let [losses, draws, wins] = self.games;
        let llr = self.llr().map_or(String::new(), |llr| format!(", LLR {llr:.2}"));
        let elo = elo_text(self.outcomes().elo(), 1).map_or(String::new(), |elo| format!(", Elo {elo}"));
        format!("+{wins} ={draws} -{losses}{elo}{llr}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_elo_with_an_open_end_is_put_in_words() {
        let text = |pairs: [u8; 5]| elo_text(Outcomes(pairs.map(f64::from)).elo(), 0);
        assert_eq!(text([0; 5]), None);
        assert_eq!(text([1, 0, 0, 0, 1]).unwrap(), "0 [too few games for an interval]");
        // A score of 75%, less 1.96 standard errors of 25% / √2, is 40.35%.
        assert_eq!(text([0, 0, 1, 0, 1]).unwrap(), "191 [at least -68]");
        assert_eq!(text([1, 0, 1, 0, 0]).unwrap(), "-191 [at most 68]");
        // Wilson's lower end for 10 of 10 is 72.25%.
        assert_eq!(text([0, 0, 0, 0, 10]).unwrap(), "at least 166");
    }
}
