//! The sections of a page about each variant's opening and its pieces.

use symchess_api::words::listed;

use super::plot;
use super::section::{Fill, Section};
use crate::analysis::Analysis;
use crate::analysis::activity::PieceActivity;
use crate::analysis::summary::ArmSummary;
use crate::analysis::words::percent;
use crate::error::Result;

/// A piece that moves in fewer of the games than this is named.
const SELDOM: f64 = 0.5;

pub fn strong_play(analysis: &Analysis) -> Result<Section> {
    let mut section = Section::new(
        "Who stands better",
        "Deep searches of the opening say who stands better, and the games say how surely such a lead wins. Each \
         line is the range in which White's score between strong players very likely lies.",
    );
    let arms = analysis.strongest_arms().into_iter().filter(|arm| arm.strong.is_some());
    let rows = arms.map(|arm| (arm.label.clone(), arm.verdict().best_estimate().scaled(100.0)));
    section.plot("White's score in strong play", "verdict.csv", plot::intervals("%", 50.0, rows.collect())?);
    Ok(section)
}

pub fn opening(arm: &ArmSummary) -> Option<Section> {
    let guide = arm.guide.as_ref()?;
    let text =
        format!("From searches of {} positions. theory.csv has every good move and trap.", guide.positions);
    Some(Section {
        paragraphs: guide.sentences(),
        ..Section::new(&format!("The opening of {}", arm.label), &text)
    })
}

pub fn activity(arm: &ArmSummary) -> Section {
    let mut section = Section::new(
        &format!("Does every piece of {} take part?", arm.label),
        "Each figure is a mean over the games, in moves. A pawn that promotes counts as the same piece. \
         piece_activity.csv has them in plies.",
    );
    let idle = Vec::from_iter(arm.pieces.iter().filter(|own| own.moved < SELDOM).map(PieceActivity::title));
    section.paragraphs.push(match idle.is_empty() {
        true => "Yes: each pawn and piece moves in most games.".into(),
        false => format!("These stay at home in most games: {}.", listed(&idle, "and")),
    });
    let row = |own: &PieceActivity| {
        let first =
            if own.moved > 0.0 { format!("{:.0}", (own.first_ply / 2.0).max(1.0)) } else { "-".into() };
        let lifetime = format!("{:.0}", own.lifetime / 2.0);
        vec![
            own.title(),
            percent(own.moved),
            first,
            format!("{:.1}", own.moves),
            lifetime,
            percent(own.survived),
        ]
    };
    section.table(
        &[
            "",
            "games in which it moves",
            "first moves at",
            "its moves",
            "lives for",
            "games that it survives",
        ],
        arm.pieces.iter().map(row),
    );
    section
}
