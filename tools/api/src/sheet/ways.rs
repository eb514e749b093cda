//! A piece's ways of moving, in words.

use std::collections::BTreeMap;

use symchess_core::Gait;
use symchess_core::board::{Leg, Movement, Plan};

use super::phrases::{number, some};
use crate::words::listed;

pub type Step = (i32, i32);

/// A range that spans any board.
const ENDLESS: u8 = 11;

/// Such as `two squares forward and one to the left`, for steps that differ at most in their signs.
fn leap(steps: &[Step]) -> String {
    let word = |part: fn(&Step) -> i32, [up, down, both]: [&'static str; 3]| match (
        steps.iter().any(|step| part(step) > 0),
        steps.iter().any(|step| part(step) < 0),
    ) {
        (true, true) => both,
        (true, false) => up,
        _ => down,
    };
    let along = word(|step| step.1, ["forward", "back", "forward or back"]);
    let across = word(|step| step.0, ["to the right", "to the left", "to either side"]);
    let (files, ranks) = (steps[0].0.unsigned_abs() as usize, steps[0].1.unsigned_abs() as usize);
    format!("{} {along} and {} {across}", some(ranks, "square"), number(files))
}

/// Steps of one shape, as blocks that `leap` can name.
fn leaps(steps: &[Step]) -> String {
    let mut blocks: BTreeMap<(i32, i32), Vec<Step>> = BTreeMap::new();
    for &(x, y) in steps {
        let has_all = [(x, -y), (-x, y), (-x, -y)].iter().all(|step| steps.contains(step));
        blocks.entry((-y.abs(), if has_all { 0 } else { -y.signum() })).or_default().push((x, y));
    }
    Vec::from_iter(blocks.values().map(|block| leap(block))).join(", or ")
}

/// Such as `diagonally forward`, for steps along lines of one kind.
pub fn lines(steps: &[Step]) -> String {
    let has = |x: i32, y: i32| steps.iter().any(|step| (step.0.signum(), step.1.signum()) == (x, y));
    let pair = |left, right, [both, only_left, only_right]: [&str; 3]| match (left, right) {
        (true, true) => Some(both.to_string()),
        (true, false) => Some(only_left.to_string()),
        (false, true) => Some(only_right.to_string()),
        _ => None,
    };
    let is_straight = steps[0].0 * steps[0].1 == 0;
    match (steps.len(), is_straight) {
        (8, _) => "in any of the eight directions".into(),
        (4, true) => "along a rank or file".into(),
        (4, false) => "diagonally".into(),
        (_, true) => {
            let sideways = pair(has(-1, 0), has(1, 0), ["sideways", "to the left", "to the right"]);
            let ways = [
                has(0, 1).then(|| "straight forward".into()),
                sideways,
                has(0, -1).then(|| "straight back".into()),
            ];
            listed(&Vec::from_iter(ways.into_iter().flatten()), "or")
        }
        (_, false) => {
            let forward =
                pair(has(-1, 1), has(1, 1), ["forward", "forward to the left", "forward to the right"]);
            let back = pair(has(-1, -1), has(1, -1), ["back", "back to the left", "back to the right"]);
            format!("diagonally {}", listed(&Vec::from_iter(forward.into_iter().chain(back)), "or"))
        }
    }
}

/// Such as `any distance diagonally`.
fn clause(gait: Gait, (long, short): Step, range: u8, steps: &[Step]) -> String {
    let is_line = short == 0 || short == long;
    if long == 1 {
        let way = lines(steps);
        return match (gait, range) {
            (Gait::Cannon, _) => {
                format!("{way}, by hopping over exactly one piece and going any distance beyond it")
            }
            (Gait::Grasshopper, _) => {
                format!("{way}, by hopping over the first piece to the square just behind it")
            }
            (_, 1) => format!("one square {way}"),
            (_, ENDLESS..) => format!("any distance {way}"),
            _ => format!("up to {} {way}", some(range.into(), "square")),
        };
    }
    let shape = match (is_line, steps.len()) {
        (true, _) => format!("exactly {} {}", some(long as usize, "square"), lines(steps)),
        (false, 8) => format!(
            "{} along a rank or file and {} across",
            some(long as usize, "square"),
            number(short as usize)
        ),
        (false, _) => leaps(steps),
    };
    match (gait, range) {
        (Gait::Lame, _) if is_line => format!("{shape}, if nothing stands between"),
        (Gait::Lame, _) => {
            format!("{shape}, if nothing stands on its path, which runs straight and then diagonally")
        }
        (_, 1) => format!("by a leap of {shape}"),
        (_, ENDLESS..) => {
            format!("by leaps of {shape}, repeated in one direction for as long as it lands on empty squares")
        }
        _ => format!(
            "by up to {} leaps of {shape}, in one direction and by way of empty squares",
            number(range.into())
        ),
    }
}

/// Such as `straight on, or after a right angle to either side`.
fn headings(turns: &[usize], is_oblique: bool) -> String {
    let angles = match is_oblique {
        true => ["a turn to the next such direction", "a right angle", "a turn to the third such direction"],
        false => ["a turn of 45 degrees", "a right angle", "a turn of 135 degrees"],
    };
    if (0..8).all(|turn| turns.contains(&turn) == (turn != 4)) {
        return "in any direction but straight back".into();
    }
    let turned = (1..4).zip(angles).filter_map(|(turn, angle)| {
        let side = match (turns.contains(&turn), turns.contains(&(8 - turn))) {
            (true, true) => "either side",
            (true, false) => "the right",
            (false, true) => "the left",
            (false, false) => return None,
        };
        Some(format!("after {angle} to {side}"))
    });
    let straight = |turn, way: &str| turns.contains(&turn).then(|| way.to_string());
    let all = straight(0, "straight on").into_iter().chain(turned).chain(straight(4, "straight back"));
    listed(&Vec::from_iter(all), "or")
}

/// Such as `in two legs (first one square diagonally, to an empty square; then one square straight on)`.
fn legs(plan: &Plan) -> String {
    let (x, y) = plan.first_steps.first().map_or((1, 0), |step| (step.0.abs(), step.1.abs()));
    let unit = if x.max(y) == 1 { "square" } else { "such leap" };
    let leg = |(index, Leg { turns, range, crosses }): (usize, &Leg)| {
        let heading = headings(turns, x != 0 && y != 0 && x != y);
        let way = match *range {
            _ if index == 0 => {
                let quiet = plan.first_steps.iter().map(|&step| (step, *range)).collect();
                moves_text(&Movement { quiet, ..Movement::default() })
            }
            1 => format!("one {unit} {heading}"),
            ENDLESS.. => format!("any number of {unit}s {heading}"),
            _ => format!("up to {} {heading}", some((*range).into(), unit)),
        };
        match (index + 1 == plan.legs.len(), crosses) {
            (true, _) => way,
            (false, true) => format!("{way}, to a square that need not be empty"),
            (false, false) => format!("{way}, to an empty square"),
        }
    };
    let all = Vec::from_iter(plan.legs.iter().enumerate().map(leg));
    format!("in {} (first {})", some(all.len(), "leg"), all.join("; then "))
}

/// The clauses for moves that may also capture, for those that may not, and for captures alone.
fn clauses(movement: &Movement) -> [Vec<String>; 3] {
    let mut groups: BTreeMap<(usize, Gait, i32, u8, i32), Vec<Step>> = BTreeMap::new();
    for (gait, (x, y), [quiet, capture]) in movement.ways().into_iter().filter(|way| way.0 != Gait::Bent) {
        let (long, short) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
        let modes = if quiet == capture { vec![(0, quiet)] } else { vec![(1, quiet), (2, capture)] };
        for (mode, range) in modes.into_iter().filter(|&(_, range)| range > 0) {
            groups.entry((mode, gait, long, range, short)).or_default().push((x, y));
        }
    }
    let mut found = [Vec::new(), Vec::new(), Vec::new()];
    while let Some(((mode, gait, long, range, short), mut steps)) = groups.pop_first() {
        let diagonal = (mode, gait, long, range, long);
        if short == 0 && steps.len() == 4 && groups.get(&diagonal).is_some_and(|steps| steps.len() == 4) {
            steps.extend(groups.remove(&diagonal).unwrap_or_default());
        }
        found[mode].push(clause(gait, (long, short), range, &steps));
    }
    for plan in &movement.legs.plans {
        found[[[true, true], [true, false]].iter().position(|&modes| modes == plan.modes).unwrap_or(2)]
            .push(legs(plan));
    }
    found
}

/// Such as `one square diagonally, or by a leap of two`.
pub fn moves_text(movement: &Movement) -> String {
    clauses(movement).concat().join(", or ")
}

/// A `condition`, such as `, if it starts on d1`, makes them further moves.
pub fn moves(name: &str, movement: &Movement, condition: &str) -> Vec<String> {
    let [both, quiet, captures] = clauses(movement).map(|clauses| clauses.join(", or "));
    let further = if condition.is_empty() { "" } else { " also" };
    let also = if both.is_empty() { further } else { " also" };
    let sentences = [
        (&both, format!("The {name}{further} moves and captures {both}{condition}.")),
        (&quiet, format!("Without capturing, the {name}{also} moves {quiet}{condition}.")),
        (&captures, format!("The {name}{also} captures {captures}{condition}.")),
    ];
    sentences.into_iter().filter(|(ways, _)| !ways.is_empty()).map(|(_, sentence)| sentence).collect()
}
