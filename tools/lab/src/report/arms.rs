//! The section of a page that looks closely at one arm.

use symchess_api::words::counted;
use symchess_report::icicle::{self, icicle};

use super::pieces;
use super::plot::{self, COLOURS, Line};
use super::section::{Fill, Section};
use super::values::value_rows;
use crate::analysis::summary::ArmSummary;
use crate::analysis::timeline::PLIES_IN_A_BIN;
use crate::analysis::tree::Branch;
use crate::error::Result;
use crate::stats::interval::Estimate;

/// The first moves and endings that are plotted. Their files have them all.
const COMMONEST: usize = 8;
/// A rule used less often than this gets no board.
const MIN_USES: u64 = 10;

pub fn middle_of(bin: u32) -> f64 {
    (f64::from(bin) + 0.5) * PLIES_IN_A_BIN as f64
}

fn icicle_box(branch: &Branch) -> icicle::Branch<'_> {
    let (games, white_score) = (branch.games, branch.white_score().value);
    icicle::Branch { line: &branch.line, games, white_score, is_chosen: branch.is_chosen }
}

pub fn details(arm: &ArmSummary) -> Result<Section> {
    let mut section = Section::new(
        &arm.title(),
        &format!(
            "{} A game reaches an ending once each side has at most two pieces besides its king and pawns, and those \
             stay the same for six plies. If both sides have the same pieces, the first side is White. The boards show \
             Black's moves as if White had made them.",
            pieces::key(&arm.arm.variant)
        ),
    );
    let named = |name: &str, games: u32| format!("{name} ({})", counted(games, "game"));
    let moves = arm.first_moves.iter().take(COMMONEST).map(|mv| {
        let names: Vec<&str> = [&mv.name].into_iter().chain(&mv.twin).map(String::as_str).collect();
        (named(&names.join(" and "), mv.games), mv.score.estimate.scaled(100.0))
    });
    section.plot(
        "First moves",
        "first_moves.csv",
        plot::intervals("White's score, %", 50.0, moves.collect())?,
    );
    for (replicate, branches) in (1..).zip(&arm.trees) {
        let title = format!("The opening tree of replicate {replicate}, with its repertoire outlined");
        section.plot(title, "opening_tree.csv", icicle(&Vec::from_iter(branches.iter().map(icicle_box)))?);
    }
    let parts =
        [("the first side wins", COLOURS[1]), ("draw", COLOURS[8]), ("the second side wins", COLOURS[0])];
    let endings = arm
        .endings
        .iter()
        .take(COMMONEST)
        .map(|ending| (named(&ending.name, ending.games), ending.results.into()));
    section.plot(
        "The commonest endings",
        "endings.csv",
        plot::shares("% of finished games", &parts, endings.collect())?,
    );
    section.plot(
        "Piece values by regression",
        "piece_values.csv",
        plot::intervals("pawns", 0.0, value_rows(&arm.values))?,
    );

    section.table(
        &["special rule", "of games", "of moves"],
        arm.usage.iter().map(|usage| {
            vec![
                usage.rule.to_string(),
                usage.game_share.estimate.percent(1),
                usage.move_share.estimate.percent(2),
            ]
        }),
    );
    let used = || (0..arm.usage.len()).filter(|&rule| arm.usage[rule].moves >= MIN_USES);
    let timing = |rule: usize| {
        let share = |moves: u32| Estimate::exact(100.0 * f64::from(moves) / arm.usage[rule].moves as f64);
        let points =
            (0..).zip(&arm.timeline.rule_times[rule]).map(|(bin, &moves)| (middle_of(bin), share(moves)));
        Line { name: arm.usage[rule].rule.to_string(), points: points.collect() }
    };
    let axes = ["plies", &format!("% of uses, in bins of {PLIES_IN_A_BIN}")];
    let lines = used().map(timing).collect();
    section.plot_lines("When the special rules are used", "rule_times.csv", (axes, &[]), lines, None)?;
    for rule in used() {
        let board = plot::board(arm.arm.variant.files().into(), &arm.timeline.rule_squares[rule])?;
        section.plot(format!("Where: {}", arm.usage[rule].rule), "rule_squares.csv", board);
    }
    Ok(section)
}
