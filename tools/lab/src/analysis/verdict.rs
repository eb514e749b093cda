//! Whom each variant favours: by a forced win where the search finds one, and else by its opening theory and its games.

use std::path::Path;

use symchess_api::words::counted;
use symchess_core::Color;
use symchess_search::StartSearch;

use super::Analysis;
use super::metric::Metric;
use super::summary::ArmSummary;
use super::words::{expected_score, percent};
use crate::error::Result;
use crate::files::cells::{cell, write_csv};
use crate::stats::interval::Estimate;
use crate::stats::rounded;
use crate::stats::strong::StrongPlay;

/// Neither side is favoured only if the games rule out a lead of this size.
const MAX_EVEN_LEAD: f64 = 0.1;
/// A smaller lead in score is not worth naming a side for.
const SLIGHT_LEAD: f64 = 0.025;
/// This share of unfinished games is mentioned even where it cannot change the answer.
const MANY_UNFINISHED: f64 = 0.1;

/// The side that a variant favours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Favoured {
    White,
    Black,
    /// The games show no lead, and rule out a large one.
    Neither,
    /// The games are too few to say.
    Unknown,
}

impl Favoured {
    /// As `verdict.csv` has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Favoured::White => "white",
            Favoured::Black => "black",
            Favoured::Neither => "neither",
            Favoured::Unknown => "unknown",
        }
    }

    fn by_score(score: Estimate) -> Favoured {
        match score.map(|score| score - 0.5) {
            lead if lead.low > 0.0 => Favoured::White,
            lead if lead.high < 0.0 => Favoured::Black,
            lead if lead.low > -MAX_EVEN_LEAD && lead.high < MAX_EVEN_LEAD => Favoured::Neither,
            _ => Favoured::Unknown,
        }
    }
}

/// A win that the search finds from a variant's start, in short.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartWin {
    /// None where each side wins from some of a variant's starts.
    pub winner: Option<Color>,
    /// Whether it is proved, from every start that was searched.
    pub is_forced: bool,
    pub moves_to_win: u32,
    /// In SAN, after its FEN where the variant has several starts.
    pub line: String,
}

impl StartWin {
    pub(crate) fn of(search: &StartSearch) -> Option<StartWin> {
        let win = search.longest_win()?;
        let start = if search.starts > 1 { format!("{}: ", win.line.start().fen()) } else { String::new() };
        Some(StartWin {
            winner: search.favoured(),
            is_forced: search.is_forced(),
            moves_to_win: win.moves_to_win,
            line: start + &win.line_text(),
        })
    }
}

/// A row of `verdict.csv`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VariantVerdict {
    pub variant: String,
    pub win: Option<StartWin>,
    /// The budget of the games that it rests on.
    pub nodes: u64,
    pub games: u32,
    /// Those with a result.
    pub finished: u32,
    /// In the finished games.
    pub white_score: Estimate,
    /// Between strong players, where there is an opening theory.
    pub strong: Option<StrongPlay>,
    pub given_starts: Option<GivenStarts>,
}

/// Positions that the games start from, and that may favour a side however fair the variant is.
#[derive(Clone, Debug)]
pub enum GivenStarts {
    /// Those of the book of this name.
    Book(String),
    /// Those after this many random plies. The side that moves next takes what was left hanging.
    Random(u32),
}

impl GivenStarts {
    fn phrase(&self) -> String {
        match self {
            GivenStarts::Book(book) => format!("the positions of the book {book}"),
            GivenStarts::Random(1) => "the positions after a random ply".into(),
            GivenStarts::Random(plies) => format!("the positions after {plies} random plies"),
        }
    }

    fn doubt(&self, name: &str) -> String {
        let bias = match self {
            GivenStarts::Book(_) => "the book's positions may favour a side themselves",
            GivenStarts::Random(_) => "random plies favour the side that moves after them",
        };
        format!("This run gives no verdict on the start of {name}, because {bias}.")
    }
}

impl VariantVerdict {
    /// White's expected score with the best evidence at hand: a forced win, the theory, or else the games.
    pub fn best_estimate(&self) -> Estimate {
        match self.win.as_ref().and_then(|win| win.winner.filter(|_| win.is_forced)) {
            Some(winner) => Estimate::certain(f64::from(u8::from(winner == Color::White))),
            None => self.strong.map_or(self.white_score, |strong| strong.white_score),
        }
    }

    /// What that rests on, as `verdict.csv` has it.
    fn basis(&self) -> &'static str {
        match self.win.as_ref().is_some_and(|win| win.is_forced) {
            true => "forced",
            false if self.strong.is_some() => "theory",
            false => "games",
        }
    }

    /// What the theory and the games show, whichever way the unfinished games would have gone.
    fn favoured_in_games(&self) -> Favoured {
        let share = f64::from(self.finished) / f64::from(self.games);
        let score = self.strong.map_or(self.white_score, |strong| strong.white_score);
        let favoured = Favoured::by_score(Estimate {
            low: share * score.low,
            high: share * score.high + (1.0 - share),
            ..score
        });
        // The search's word counts only once games have checked it.
        let is_checked = self.has_enough_games() || favoured == Favoured::by_score(self.white_score);
        if is_checked { favoured } else { Favoured::Unknown }
    }

    /// Whether they would show a large lead that the search has missed.
    fn has_enough_games(&self) -> bool {
        self.white_score.high - self.white_score.low < 2.0 * MAX_EVEN_LEAD
    }

    /// A win from the start overrules the games. Games from given starts say nothing of the variant's own start.
    pub fn favoured(&self) -> Favoured {
        match self.win.as_ref().map(|win| win.winner) {
            Some(Some(Color::White)) => Favoured::White,
            Some(Some(Color::Black)) => Favoured::Black,
            Some(None) => Favoured::Unknown,
            None if self.given_starts.is_some() => Favoured::Unknown,
            None => self.favoured_in_games(),
        }
    }

    /// The lead in score over a half that would have shown four times in five.
    pub fn detectable_lead(&self) -> Option<f64> {
        Some(self.best_estimate().detectable_size())
            .filter(|&lead| lead < 0.5 && self.win.is_none() && self.given_starts.is_none())
    }
}

pub fn write_verdicts(folder: &Path, verdicts: &[VariantVerdict]) -> Result<()> {
    let rows = verdicts.iter().map(|verdict| {
        let win = verdict.win.as_ref();
        (
            (cell(&verdict.variant), verdict.favoured().as_str(), win.is_some_and(|win| win.is_forced)),
            (win.map(|win| win.moves_to_win), win.map(|win| &win.line)),
            (verdict.nodes, verdict.games, verdict.detectable_lead().and_then(rounded)),
            (verdict.best_estimate().cells(), verdict.basis()),
            verdict.strong.and_then(|strong| rounded(strong.search.score)),
        )
    });
    let header = "variant favoured forced moves_to_win line nodes games detectable_lead \
                  white_score white_score_low white_score_high basis search_score";
    write_csv(&folder.join("verdict.csv"), header, rows)
}

impl Analysis {
    /// For each variant, the arm with the largest budget that has a finished game.
    pub fn strongest_arms(&self) -> Vec<&ArmSummary> {
        let strength = |arm: &ArmSummary| (arm.finished() > 0, arm.arm.nodes);
        let mut strongest: Vec<&ArmSummary> = Vec::new();
        for arm in self.arms.iter().filter(|arm| !arm.is_match) {
            match strongest.iter_mut().find(|known| known.label == arm.label) {
                Some(known) if strength(arm) > strength(known) => *known = arm,
                Some(_) => {}
                None => strongest.push(arm),
            }
        }
        strongest
    }

    /// One for each variant that played against itself.
    pub fn verdicts(&self) -> Vec<VariantVerdict> {
        self.strongest_arms().into_iter().map(ArmSummary::verdict).collect()
    }

    /// A paragraph for each of those variants: who is favoured, how often games are drawn, and how certain that is.
    pub fn verdict_paragraphs(&self) -> Vec<String> {
        self.strongest_arms().into_iter().map(paragraph).collect()
    }
}

impl ArmSummary {
    fn given_starts(&self) -> Option<GivenStarts> {
        let opening = self.manifest.job.opening()?;
        // A theory judges the start itself, and allows for how the games' first positions stand.
        let is_random = opening.random_plies > 0 && self.strong.is_none();
        let book = opening.book.as_ref().map(|book| GivenStarts::Book(book.origin.clone()));
        book.or(is_random.then_some(GivenStarts::Random(opening.random_plies)))
    }

    pub(crate) fn verdict(&self) -> VariantVerdict {
        VariantVerdict {
            variant: self.label.clone(),
            win: self.start_search.as_ref().and_then(StartWin::of),
            nodes: self.arm.nodes,
            games: self.games,
            finished: self.finished(),
            given_starts: self.given_starts(),
            white_score: self.estimate(Metric::WhiteScore),
            strong: self.strong,
        }
    }
}

/// Such as `40 games at 500 nodes a move`.
fn games_text(arm: &ArmSummary) -> String {
    let games = counted(arm.finished(), if arm.finished() < arm.games { "finished game" } else { "game" });
    match arm.arm.nodes {
        0 => games,
        nodes => format!(
            "{games} at {} a move",
            if nodes == 1 { "1 node".into() } else { format!("{nodes} nodes") }
        ),
    }
}

fn figures(arm: &ArmSummary) -> String {
    let [score, draws] =
        [Metric::WhiteScore, Metric::DrawRate].map(|metric| percent(arm.estimate(metric).value));
    format!("In {}, White took {score} of the points, and {draws} of the games were drawn.", games_text(arm))
}

fn paragraph(arm: &ArmSummary) -> String {
    let (name, verdict, search) = (&arm.label, arm.verdict(), arm.start_search.as_ref());
    if let Some(search) = search.filter(|_| verdict.win.is_some()) {
        let began = verdict
            .given_starts
            .map_or(String::new(), |starts| format!("began from {}, and ", starts.phrase()));
        let games = match arm.finished() {
            0 => String::new(),
            _ => format!(" {} Those games {began}do not change the verdict.", figures(arm)),
        };
        return search.sentences(name) + &games;
    }
    let doubt = verdict.given_starts.as_ref().map(|starts| starts.doubt(name));
    let finding =
        verdict.strong.map_or_else(|| by_games(arm, &verdict), |strong| by_theory(arm, &verdict, strong));
    let lead = search.and_then(|search| search.lead_sentence(name));
    Vec::from_iter(doubt.into_iter().chain([finding]).chain(lead)).join(" ")
}

fn by_theory(arm: &ArmSummary, verdict: &VariantVerdict, strong: StrongPlay) -> String {
    let (name, value) = (&arm.label, strong.white_score.value);
    let (leader, unfinished) =
        (if value > 0.5 { Color::White } else { Color::Black }, arm.games - arm.finished());
    let answer = match (verdict.favoured_in_games(), Favoured::by_score(strong.white_score)) {
        (Favoured::White | Favoured::Black, _) => format!("In {name}, {leader} is favoured."),
        (Favoured::Neither, _) => format!("In {name}, neither side has a large advantage."),
        (Favoured::Unknown, Favoured::Unknown)
            if verdict.has_enough_games() && (value - 0.5).abs() < SLIGHT_LEAD =>
        {
            format!("In {name}, neither side seems to be favoured, but this run cannot be sure.")
        }
        (Favoured::Unknown, Favoured::Unknown) if verdict.has_enough_games() => {
            format!("In {name}, {leader} may have an advantage, but this run cannot be sure.")
        }
        _ if f64::from(unfinished) >= MANY_UNFINISHED * f64::from(arm.games)
            || verdict.has_enough_games() =>
        {
            format!(
                "This run cannot say who is favoured in {name}, since {unfinished} of its {} games are unfinished.",
                arm.games
            )
        }
        _ => format!("This run has too few games to say who is favoured in {name}."),
    };
    let mut sentences = vec![
        answer,
        format!("Between strong players, White would score {}.", expected_score(strong.white_score)),
    ];
    sentences.extend((arm.finished() > 0).then(|| figures(arm)));
    sentences.extend(((strong.by_search - value).abs() > MAX_EVEN_LEAD / 2.0).then(|| {
        format!("The search alone expects {}, and the games have corrected it.", percent(strong.by_search))
    }));
    sentences.join(" ")
}

fn by_games(arm: &ArmSummary, verdict: &VariantVerdict) -> String {
    let name = match &verdict.given_starts {
        Some(starts) => format!("{} from {}", arm.label, starts.phrase()),
        None => arm.label.clone(),
    };
    let (score, draws) = (verdict.white_score, arm.estimate(Metric::DrawRate));
    if arm.finished() == 0 {
        return format!(
            "No game of {name} has a result, so this run cannot say who is favoured or how often games are drawn."
        );
    }
    let ranges = format!(
        "With 95% confidence, White's score at this strength is between {} and {}, and the share of draws between {} and {}.",
        percent(score.low),
        percent(score.high),
        percent(draws.low),
        percent(draws.high)
    );
    let (favoured, unfinished) = (verdict.favoured_in_games(), arm.games - arm.finished());
    let left_open = format!(
        "{unfinished} of the {} games {} unfinished",
        arm.games,
        if unfinished == 1 { "is" } else { "are" }
    );
    let is_many = f64::from(unfinished) >= MANY_UNFINISHED * f64::from(arm.games);
    let (answer, certainty) = match favoured {
        side @ (Favoured::White | Favoured::Black) => (
            format!("In {name}, {} is favoured.", if side == Favoured::White { "White" } else { "Black" }),
            "That lead is more than chance explains.".into(),
        ),
        Favoured::Neither => (
            format!("In {name}, neither side is clearly favoured at this strength."),
            format!(
                "These games would usually have detected a side that scores {} or more. They may have missed a \
                 smaller advantage, or one that only stronger play can use.",
                percent(0.5 + score.detectable_size())
            ),
        ),
        Favoured::Unknown => (
            format!("This run cannot say who is favoured in {name}."),
            match is_many || Favoured::by_score(score) != favoured {
                true => format!("But {left_open}, and could have gone either way."),
                false => "It takes more games to narrow that.".into(),
            },
        ),
    };
    let despite = match is_many && favoured != Favoured::Unknown {
        true => format!(" {left_open}, but the answer holds whichever way they would have gone."),
        false => String::new(),
    };
    format!("{answer} {} {ranges} {certainty}{despite}", figures(arm))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_side_is_favoured_only_if_a_large_lead_is_ruled_out() {
        let by = |wins, draws, losses| Favoured::by_score(Estimate::score(wins, draws, losses)).as_str();
        assert_eq!(
            [by(199.0, 0.0, 1.0), by(10.0, 20.0, 70.0), by(70.0, 60.0, 70.0)],
            ["white", "black", "neither"]
        );
        assert_eq!([by(3.0, 2.0, 3.0), by(1.0, 0.0, 0.0), by(0.0, 0.0, 0.0)], ["unknown"; 3]);
    }
}
