//! Whom each variant favours: by a forced win where the search finds one, and else by its games.

use std::path::Path;

use symchess_core::Color;
use symchess_search::StartSearch;

use super::Analysis;
use super::metric::Metric;
use super::summary::ArmSummary;
use crate::error::Result;
use crate::files::cells::{cell, write_csv};
use crate::play::standings::counted;
use crate::stats::interval::Estimate;
use crate::stats::rounded;

/// Neither side is favoured only if the games rule out a lead of this size.
const MAX_EVEN_LEAD: f64 = 0.1;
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
    /// The book whose positions the games start from.
    pub book: Option<String>,
}

impl VariantVerdict {
    /// What the games show, whichever way the unfinished ones would have gone.
    fn favoured_in_games(&self) -> Favoured {
        let (share, score) = (f64::from(self.finished) / f64::from(self.games), self.white_score);
        Favoured::by_score(Estimate {
            low: share * score.low,
            high: share * score.high + (1.0 - share),
            ..score
        })
    }

    /// A win from the start overrules the games. Games from a book say nothing of the variant's own start.
    pub fn favoured(&self) -> Favoured {
        match self.win.as_ref().map(|win| win.winner) {
            Some(Some(Color::White)) => Favoured::White,
            Some(Some(Color::Black)) => Favoured::Black,
            Some(None) => Favoured::Unknown,
            None if self.book.is_some() => Favoured::Unknown,
            None => self.favoured_in_games(),
        }
    }

    /// The lead in score over a half that the games would have shown four times in five.
    pub fn detectable_lead(&self) -> Option<f64> {
        Some(self.white_score.detectable_size())
            .filter(|&lead| lead < 0.5 && self.win.is_none() && self.book.is_none())
    }
}

pub fn write_verdicts(folder: &Path, verdicts: &[VariantVerdict]) -> Result<()> {
    let rows = verdicts.iter().map(|verdict| {
        let win = verdict.win.as_ref();
        (
            (cell(&verdict.variant), verdict.favoured().as_str(), win.is_some_and(|win| win.is_forced)),
            (win.map(|win| win.moves_to_win), win.map(|win| &win.line)),
            (verdict.nodes, verdict.games, verdict.detectable_lead().and_then(rounded)),
        )
    });
    let header = "variant favoured forced moves_to_win line nodes games detectable_lead";
    write_csv(&folder.join("verdict.csv"), header, rows)
}

impl Analysis {
    /// For each variant, the arm with the largest budget that has a finished game.
    fn strongest_arms(&self) -> Vec<&ArmSummary> {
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
    pub(crate) fn verdict(&self) -> VariantVerdict {
        VariantVerdict {
            variant: self.label.clone(),
            win: self.start_search.as_ref().and_then(StartWin::of),
            nodes: self.arm.nodes,
            games: self.games,
            finished: self.finished(),
            book: self.manifest.job.opening().and_then(|opening| Some(opening.book.as_ref()?.origin.clone())),
            white_score: self.estimate(Metric::WhiteScore),
        }
    }
}

/// Whole percentages, unless rounding would turn nearly all or none into all or none.
fn percent(share: f64) -> String {
    let is_near_an_end = (0.0005..0.01).contains(&share.min(1.0 - share));
    format!("{:.*}%", usize::from(is_near_an_end), 100.0 * share)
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
    format!("In {}, White scored {score} and {draws} were drawn.", games_text(arm))
}

fn paragraph(arm: &ArmSummary) -> String {
    let (name, verdict, search) = (&arm.label, arm.verdict(), arm.start_search.as_ref());
    if let Some(search) = search.filter(|_| verdict.win.is_some()) {
        let openings =
            verdict.book.map_or("other openings".into(), |book| format!("the positions of the book {book}"));
        let games = match arm.finished() {
            0 => String::new(),
            _ => {
                format!(" {} Those games began from {openings}, and do not change the verdict.", figures(arm))
            }
        };
        return search.sentences(name) + &games;
    }
    let of_book = verdict.book.as_ref().map(|_| {
        format!(
            "The book's positions may favour a side themselves, so this is no verdict on the start of {name}."
        )
    });
    let lead = search.and_then(|search| search.lead_sentence(name));
    Vec::from_iter([by_games(arm, &verdict)].into_iter().chain(of_book).chain(lead)).join(" ")
}

fn by_games(arm: &ArmSummary, verdict: &VariantVerdict) -> String {
    let name = match &verdict.book {
        Some(book) => format!("{} from the positions of the book {book}", arm.label),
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
                "A side that scores {} or more would usually have shown. A smaller advantage, or one that needs \
                 stronger play, could hide.",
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

    #[test]
    fn nearly_all_is_not_rounded_to_all() {
        assert_eq!([1.0, 0.995, 0.514, 0.004, 0.0].map(percent), ["100%", "99.5%", "51%", "0.4%", "0%"]);
    }
}
