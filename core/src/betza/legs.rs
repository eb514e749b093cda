//! XBetza's moves of several legs, such as the gryphon's `yafsF`, as the routes that they come to.

use std::collections::BTreeSet;

use super::{Format, Step, UNLIMITED, directions, reflections};

const MOST_LEGS: usize = 4;
/// Each is tried whenever the piece's moves are listed.
pub const MOST_ROUTES: usize = 4000;

/// One way to a square, in steps from where the piece stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    pub end: Step,
    /// The squares on the way that must be empty.
    pub empty: Vec<Step>,
    /// Those that must only be on the board.
    pub crossed: Vec<Step>,
}

/// One move of several legs, as a description needs it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Plan {
    pub first_steps: Vec<Step>,
    pub legs: Vec<Leg>,
    /// Whether it may end on an empty square, and in a capture.
    pub modes: [bool; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leg {
    /// In eighths of a circle, clockwise from the leg before. The first has none.
    pub turns: Vec<usize>,
    pub range: u8,
    /// Whether it may end on a piece, which it passes over.
    pub crosses: bool,
}

/// A piece's moves of several legs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legs {
    /// As they were written.
    pub(super) terms: BTreeSet<String>,
    pub plans: BTreeSet<Plan>,
    /// To an empty square, and as a capture.
    pub routes: [BTreeSet<Route>; 2],
}

impl Legs {
    /// `mode` is 0 for a move to an empty square, and 1 for a capture.
    pub fn routes_to(&self, mode: usize, end: Step) -> impl Iterator<Item = &Route> {
        let first = Route { end, ..Route::default() };
        self.routes[mode].range(first..).take_while(move |route| route.end == end)
    }

    pub(super) fn is_symmetrical(&self) -> bool {
        let flip = |steps: &[Step]| steps.iter().map(|&(x, y)| (-x, y)).collect();
        let image = |Route { end, empty, crossed }: &Route| Route {
            end: (-end.0, end.1),
            empty: flip(empty),
            crossed: flip(crossed),
        };
        self.routes.iter().all(|routes| routes.iter().all(|route| routes.contains(&image(route))))
    }

    /// `modifiers` has an `a` between each leg and the next.
    pub(super) fn add(&mut self, modifiers: &str, shapes: &[Step], mut range: u8) -> Result<(), String> {
        let legs: Vec<&str> = modifiers.split('a').collect();
        if legs.len() > MOST_LEGS {
            return Err(format!("a move has at most {MOST_LEGS} legs"));
        }
        let (mut open, mut plan) = (vec![(Route::default(), (0, 0))], Plan::default());
        for (number, leg) in legs.iter().enumerate() {
            let (heading, modes): (String, String) = leg.chars().partition(|&c| "fblrsvh".contains(c));
            let is_last = number + 1 == legs.len();
            if !modes.chars().all(|mode| if is_last { "mc" } else { "mpy" }.contains(mode))
                || (modes.contains('p') && !modes.contains('m'))
            {
                return Err("each leg but the last ends on an empty square (m, y) or on any (mp), and the \
                    last moves or captures. Only cab and caib capture on the way"
                    .into());
            }
            let (mut longer, mut turns) = (Vec::new(), Vec::new());
            match number {
                0 => plan.first_steps = first_steps(&heading, shapes)?,
                _ => turns = eighths(&heading, shapes.len() > 1 || is_oblique(shapes[0]))?,
            }
            for (route, last) in &open {
                let steps = if number == 0 { plan.first_steps.clone() } else { turned(*last, &turns) };
                steps.into_iter().for_each(|step| longer.extend(go_on(route, step, range)));
                if longer.len() > MOST_ROUTES {
                    return Err(format!("it has more than {MOST_ROUTES} routes"));
                }
            }
            open = longer;
            plan.legs.push(Leg { turns, range, crosses: modes.contains('p') });
            if is_last {
                let (quiet, capture) = (modes.contains('m'), modes.contains('c'));
                plan.modes = [quiet || !capture, capture || !quiet];
                let routes = || open.iter().map(|way| way.0.clone()).filter(|route| route.end != (0, 0));
                self.routes[0].extend(routes().filter(|_| plan.modes[0]));
                self.routes[1].extend(routes().filter(|way| plan.modes[1] && !way.empty.contains(&way.end)));
            }
            // The square that the piece has left is empty.
            for (route, _) in open.iter_mut().filter(|way| way.0.end != (0, 0)) {
                if modes.contains('p') { &mut route.crossed } else { &mut route.empty }.push(route.end);
            }
            if modes.contains('y') {
                range = if range == 1 { UNLIMITED } else { 1 };
            }
        }
        self.plans.insert(plan);
        match self.routes.iter().any(|routes| routes.len() > MOST_ROUTES) {
            true => Err(format!("the piece has more than {MOST_ROUTES} routes")),
            false => Ok(()),
        }
    }
}

/// The direction letters of a move that captures and comes back, if `modifiers` is one.
pub(super) fn shot(modifiers: &str, range: u8) -> Option<&str> {
    let (out, back) = modifiers.split_once('a')?;
    let back = back.replace('m', "");
    let returns = ["ib", "bi"].contains(&&*back) || (back == "b" && range == 1);
    (returns && out.contains('c') && out.chars().all(|c| "cfblrsvh".contains(c))).then_some(out)
}

fn first_steps(heading: &str, shapes: &[Step]) -> Result<Vec<Step>, String> {
    let select = |&shape| directions::select(Format::Two, heading, shape, shapes.len() > 1);
    Ok(shapes.iter().map(select).collect::<Result<Vec<_>, _>>()?.concat())
}

/// `route` with one more leg, of each length. Its step comes with it.
fn go_on(route: &Route, step: Step, range: u8) -> Vec<(Route, Step)> {
    let (mut route, mut found) = (route.clone(), Vec::new());
    for _ in 0..range {
        route.end = (route.end.0 + step.0, route.end.1 + step.1);
        if route.end.0.abs().max(route.end.1.abs()) > UNLIMITED.into() {
            break;
        }
        found.push((route.clone(), step));
        route.empty.extend(Some(route.end).filter(|&end| end != (0, 0)));
    }
    found
}

fn is_oblique((x, y): Step) -> bool {
    x != 0 && y != 0 && x.abs() != y.abs()
}

/// The steps that follow `last` after each of `turns`.
fn turned(last: Step, turns: &[usize]) -> Vec<Step> {
    let (long, short) = (last.0.abs().max(last.1.abs()), last.0.abs().min(last.1.abs()));
    let mut ring = match is_oblique(last) {
        true => reflections((long, short)),
        false => [reflections((long, 0)), reflections((long, long))].concat(),
    };
    // Clockwise.
    let bearing = |&(x, y): &Step| f64::from(x).atan2(y.into());
    ring.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    let ahead = ring.iter().position(|&step| step == last).unwrap_or_default();
    turns.iter().map(|turn| ring[(ahead + turn) % 8]).collect()
}

/// The turns that a later leg may make. Forward is straight on, and `fs` is half a turn to either side, which
/// makes a diagonal step of a straight one. Without letters, every step of the piece but the one back.
fn eighths(heading: &str, has_eight_steps: bool) -> Result<Vec<usize>, String> {
    let eighths = |letter| match letter {
        'f' => Ok(&[0][..]),
        'r' => Ok(&[2][..]),
        'b' => Ok(&[4][..]),
        'l' => Ok(&[6][..]),
        's' => Ok(&[2, 6][..]),
        'v' => Ok(&[0, 4][..]),
        _ => Err("h has no meaning after the first leg".to_owned()),
    };
    let mut picked: Vec<usize> = match (heading, has_eight_steps) {
        ("", true) => vec![0, 1, 2, 3, 5, 6, 7],
        ("", false) => vec![0, 2, 6],
        _ => Vec::new(),
    };
    let mut letters = heading.chars().peekable();
    while let Some(first) = letters.next() {
        let along = eighths(first)?;
        match letters.next_if(|&next| "fbv".contains(first) && "lrs".contains(next)) {
            None => picked.extend(along),
            Some(second) => {
                let between = |a: usize, b: usize| if (a, b) == (0, 6) { 7 } else { a.midpoint(b) };
                picked
                    .extend(eighths(second)?.iter().flat_map(|&b| along.iter().map(move |&a| between(a, b))));
            }
        }
    }
    Ok(picked)
}

/// A piece's usual moves, and its initial ones without their `i`.
pub fn split_initial(moves: &str) -> [String; 2] {
    let (mut parts, mut initial) = ([String::new(), String::new()], false);
    let mut modifiers = String::new();
    for letter in moves.chars() {
        if letter.is_ascii_lowercase() {
            modifiers.push(letter);
            continue;
        }
        let repeats = modifiers.is_empty()
            && (letter.is_ascii_digit() || parts[usize::from(initial)].ends_with(letter));
        // In a later leg, `i` asks for the length of the one before.
        let mark = modifiers.find(['i', 'a']).filter(|&at| modifiers[at..].starts_with('i'));
        initial = mark.map(|at| modifiers.remove(at)).is_some() || (initial && repeats);
        parts[usize::from(initial)].extend(modifiers.drain(..).chain([letter]));
    }
    parts[0] += &modifiers;
    parts
}
