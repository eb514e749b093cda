//! What the general network knows of a piece and of a game: a few numbers, each of about 0 to 1.
//!
//! A shipped file refers to them by name, so a trait that changes its meaning needs a new one.

use std::collections::BTreeMap;

use symchess_core::Gait;
use symchess_core::board::{BareKing, Counting, Movement, Outcome, Passing, PieceType, Rules, Size, Walling};

use crate::eval::layout::Layout;
use crate::eval::worth::{mean_hindered_reach, mean_reach};
use crate::style::{Style, last_move_wins, sheds_material};

/// Names and amounts, without those of zero.
pub type Traits = Vec<(String, f32)>;

/// The trait that everything has.
pub const ANY: &str = "any";
/// A piece's value by mobility is told as a mix of the two nearest of these.
const VALUE_STEPS: [i32; 6] = [30, 170, 320, 520, 900, 1500];

fn named<'a>(traits: impl IntoIterator<Item = (&'a str, f64)>) -> Traits {
    traits.into_iter().filter(|own| own.1 != 0.0).map(|(name, amount)| (name.into(), amount as f32)).collect()
}

fn flag(is_so: bool) -> f64 {
    u8::from(is_so).into()
}

fn weak_promotion(rules: &Rules, layout: &Layout) -> f64 {
    let prizes = rules.promotion.pieces.iter().map(|prize| layout.nominal[prize.index()]);
    f64::from((850 - prizes.max().unwrap_or(100)).max(0)) / 700.0
}

/// All are zero in chess.
pub fn of_game(rules: &Rules, layout: &Layout) -> Traits {
    let (area, end) = (rules.size.area() as f64, &rules.end);
    let pieces: f64 = rules.start_counts.iter().flatten().map(|&count| f64::from(count)).sum();
    let checks = if end.checks_to_win == 0 { 0.0 } else { 3.0 / f64::from(end.checks_to_win.max(2)) };
    named([
        // The network has learnt from no large board, and takes one for the largest that it knows.
        ("large", (area.min(Size::LARGEST_SMALL.area() as f64) - 64.0) / 40.0),
        ("long", (f64::from(rules.size.ranks.min(Size::LARGEST_SMALL.ranks)) - 8.0) / 3.0),
        ("crowded", 4.0 * (pieces / area - 0.5)),
        ("weak armies", (1.0 - f64::from(layout.nominal_at_start) / 5000.0).max(0.0)),
        ("strong armies", (f64::from(layout.nominal_at_start) / 6000.0 - 1.2).clamp(0.0, 1.5)),
        ("weak promotion", weak_promotion(rules, layout)),
        ("veterans", flag(rules.pawn.veteran_rank > 0)),
        ("other pawns", flag(rules.has_other_pawns)),
        ("sideways pawns", flag(rules.pawn.sideways)),
        ("other king", flag(rules.has_other_king)),
        ("no king", flag(rules.vital_king().is_none())),
        ("checks win", checks),
        ("goal", flag(end.has_goal())),
        ("no checks", flag(!rules.checks_allowed)),
        ("mate loses", flag(end.checkmate == Outcome::Loss)),
        ("stalemate wins", flag(rules.stalemate == Outcome::Win)),
        (
            "stalemate loses without a king",
            flag(rules.stalemate == Outcome::Loss && rules.vital_king().is_none()),
        ),
        ("bare king", flag(end.bare_king != BareKing::PlaysOn)),
        ("counting", flag(end.counting != Counting::None)),
        ("draw odds", flag(end.draw_odds.is_some())),
        ("must capture", flag(rules.must_capture)),
        ("drops", flag(rules.drops.is_some_and(|drops| drops.captured))),
        ("pieces start in hand", flag(rules.drops.is_some_and(|drops| !drops.captured))),
        ("must drop", flag(rules.drops.is_some_and(|drops| drops.compulsory))),
        ("promoted sides", flag(rules.has_promoted_sides())),
        ("palace", flag(rules.vital_king().is_some_and(|king| rules.piece(king).region.is_some()))),
        ("passing", flag(rules.passing != Passing::Never)),
        ("gating", flag(rules.has_gating())),
        ("explosions", flag(rules.captures.explodes)),
        ("stones", flag(rules.captures.petrifying.any())),
        ("duck", flag(rules.walls.rule == Walling::Duck)),
        ("walls", flag(![Walling::None, Walling::Duck].contains(&rules.walls.rule))),
        ("sheds material", flag(sheds_material(rules))),
        ("last move wins", flag(last_move_wins(rules))),
        ("only captures", flag(Style::of(rules).only_captures)),
        ("types die out", flag(layout.general.spare_pieces.is_some() && !end.extinction.wins)),
        ("one side has no king", flag(layout.general.guards_king[0] != layout.general.guards_king[1])),
        ("kings to spare", flag(rules.royal.last > 0)),
    ])
}

/// How far the direct moves and captures that `wanted` picks reach: with their first step, and beyond it.
fn reach(rules: &Rules, movement: &Movement, wanted: impl Fn(i32, i32) -> bool) -> [f64; 2] {
    let up_to = |limit: u8| {
        let each = [&movement.quiet, &movement.capture].map(|ranges| {
            let picked = ranges.iter().filter(|&(&(x, y), _)| wanted(x, y));
            mean_reach(
                rules.size,
                &BTreeMap::from_iter(picked.map(|(&step, &range)| (step, range.min(limit)))),
            )
        });
        (each[0] + each[1]) / 2.0
    };
    [up_to(1), up_to(u8::MAX) - up_to(1)]
}

fn value_steps(value: i32) -> Traits {
    let above = VALUE_STEPS.partition_point(|&step| step <= value).clamp(1, VALUE_STEPS.len() - 1);
    let (low, high) = (VALUE_STEPS[above - 1], VALUE_STEPS[above]);
    let share = (value - low) as f32 / (high - low) as f32;
    vec![(format!("worth {low}"), 1.0 - share), (format!("worth {high}"), share)]
}

/// The traits of a piece type. The large tables have only the main ones, and the others the `finer` ones too.
pub fn of_piece(rules: &Rules, layout: &Layout, piece_type: PieceType, finer: bool) -> Traits {
    let piece = rules.piece(piece_type);
    let (movement, power) = (&piece.movement, layout.mating[piece_type.index()]);
    let length = |x: i32, y: i32| x.abs().max(y.abs());
    match piece_type {
        PieceType::PAWN => {
            return named([
                (ANY, 1.0),
                ("veterans", flag(rules.pawn.veteran_rank > 0)),
                ("other pawns", flag(rules.has_other_pawns)),
                ("sideways pawns", flag(rules.pawn.sideways)),
                ("weak promotion", weak_promotion(rules, layout)),
            ]);
        }
        PieceType::KING => {
            let runs = rules.end.goals.iter().any(|goal| goal.piece_types.has(PieceType::KING));
            let far = reach(rules, movement, |x, y| length(x, y) > 1)[0];
            return named([(ANY, 1.0), ("leaps", far / 6.0), ("runs", flag(runs))]);
        }
        _ => {}
    }
    let straight = reach(rules, movement, |x, y| x.abs() + y.abs() == 1);
    let diagonal = reach(rules, movement, |x, y| x.abs() == 1 && y.abs() == 1);
    let leaps = reach(rules, movement, |x, y| length(x, y) > 1);
    let ahead = |sign: i32| reach(rules, movement, |_, y| y * sign > 0).iter().sum::<f64>();
    let mut traits = named([
        (ANY, 1.0),
        ("slides straight", straight[1] / 4.0),
        ("slides diagonally", diagonal[1] / 3.0),
        ("leaps", leaps[0] / 6.0),
        ("goes forward", (ahead(1) - ahead(-1)) / 3.0),
    ]);
    traits.extend(value_steps(layout.nominal[piece_type.index()]));
    if finer {
        let hindered = |gaits: &[Gait]| {
            let mut only = movement.clone();
            only.gaits.retain(|gait, _| gaits.contains(gait));
            mean_hindered_reach(rules.size, &only, 1) / 3.0
        };
        let only_moves = mean_reach(rules.size, &movement.quiet) - mean_reach(rules.size, &movement.capture);
        traits.extend(named([
            ("steps straight", straight[0] / 4.0),
            ("steps diagonally", diagonal[0] / 3.0),
            ("leaps far", reach(rules, movement, |x, y| length(x, y) > 2)[0] / 4.0),
            ("rides leaps", leaps[1] / 3.0),
            ("lame", hindered(&[Gait::Lame, Gait::Bent])),
            ("hops", hindered(&[Gait::Cannon, Gait::Grasshopper])),
            ("moves more than it captures", only_moves / 5.0),
            ("keeps its colour", flag(power.colour_bound)),
            ("skips ranks", flag(movement.ways().iter().all(|(_, (_, y), _)| y % 2 == 0))),
            ("forces mate", flag(power.forces_mate)),
            ("royal", flag(piece.is_royal)),
            ("confined", flag(piece.region.is_some())),
            ("is a pawn", flag(piece.is_pawn)),
            (
                "dies out",
                flag((rules.end.extinction.types[0] | rules.end.extinction.types[1]).has(piece_type)),
            ),
            ("promotes", flag(rules.promoting_pieces().has(piece_type))),
        ]));
    }
    traits
}
