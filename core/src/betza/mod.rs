//! Betza notation: how a piece moves, as a short text such as `BN` or `fmWfcF`.

mod directions;
mod legs;
mod readings;
mod spell;

use std::collections::BTreeMap;

pub use legs::{Leg, Legs, Plan, split_initial};

/// A step as White sees it: files to the right, and ranks forward.
pub type Step = (i32, i32);

/// A range that spans any board.
const UNLIMITED: u8 = 15;
/// The longest range that can be written. It spans any small board, and so means no limit, as 0 does.
pub const ENDLESS_DIGITS: u8 = 11;
/// Longer than anything that [`Movement::spell`] writes.
const LONGEST_TEXT: usize = 400;

/// The format of a variant file, which decides what a pair of direction letters means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The first letter names the longer leg.
    One = 1,
    /// The second does, as in XBoard and Fairy-Stockfish.
    Two = 2,
}

/// For each step, how many times a piece may repeat it. A leap has range 1.
pub type Ranges = BTreeMap<Step, u8>;

/// What the pieces in a move's way do to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Gait {
    /// A leap passes over them, and a slide or a series of leaps stops at the first.
    Direct,
    /// A leap that a piece on its path blocks. The path runs straight, and then diagonally.
    Lame,
    /// It must hop over exactly one piece, and goes any distance beyond.
    Cannon,
    /// It must hop over exactly one piece, and lands just behind it.
    Grasshopper,
    /// A move of several legs. Its step leads to where it ends, and a piece on its route may block it.
    Bent,
}

pub fn is_exotic(gait: Gait, (x, y): Step, range: u8) -> bool {
    range > 0 && (gait != Gait::Direct || (range > 1 && x.abs().max(y.abs()) > 1))
}

/// The squares that a lame leap passes, as steps from its start.
pub fn lame_path(leap: Step) -> Vec<Step> {
    let next = |&(x, y): &Step| {
        let (across, along) = (leap.0 - x, leap.1 - y);
        let toward = |rest: i32, other: i32| if rest.abs() >= other.abs() { rest.signum() } else { 0 };
        Some((x + toward(across, along), y + toward(along, across))).filter(|&at| at != leap)
    };
    std::iter::successors(next(&(0, 0)), next).collect()
}

/// How a piece moves to empty squares, and how it captures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Movement {
    pub quiet: Ranges,
    pub capture: Ranges,
    /// The same two for every gait but the direct one.
    pub gaits: BTreeMap<Gait, [Ranges; 2]>,
    /// The routes of the bent moves.
    pub legs: Legs,
    /// Whether it stays where it is when it captures.
    pub shoots: bool,
}

/// The moves that have fast paths of their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    pub rook: bool,
    pub bishop: bool,
    pub knight: bool,
}

impl Parts {
    pub const BISHOP: Parts = Parts { rook: false, bishop: true, knight: false };
    pub const ROOK: Parts = Parts { rook: true, bishop: false, knight: false };
    pub const KNIGHT: Parts = Parts { rook: false, bishop: false, knight: true };
}

pub const WAZIR: Step = (1, 0);
pub const FERZ: Step = (1, 1);
pub const KNIGHT: Step = (2, 1);

/// Every reflection of `step`, once each.
pub fn reflections((long, short): Step) -> Vec<Step> {
    let mut steps: Vec<Step> = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
        .into_iter()
        .flat_map(|(x, y)| [(long * x, short * y), (short * x, long * y)])
        .collect();
    steps.sort_unstable();
    steps.dedup();
    steps
}

impl Movement {
    /// Reads the standard notation, which is that of format 2.
    pub fn parse(text: &str) -> Result<Movement, String> {
        Movement::parse_in(Format::Two, text)
    }

    /// Reads the notation of variant files, weight files and networks of format 1.
    pub fn parse_format_1(text: &str) -> Result<Movement, String> {
        Movement::parse_in(Format::One, text)
    }

    pub(crate) fn parse_in(format: Format, text: &str) -> Result<Movement, String> {
        if text.len() > LONGEST_TEXT {
            return Err(format!("the moves are longer than {LONGEST_TEXT} characters"));
        }
        let (mut movement, mut shots) = (Movement::default(), Movement::default());
        let mut letters = text.chars().peekable();
        let mut modifiers = String::new();
        while let Some(letter) = letters.next() {
            // A space keeps two like moves apart: `N N` is no nightrider.
            if letter.is_whitespace() {
                continue;
            }
            if letter.is_ascii_lowercase() {
                check_modifier(letter)?;
                modifiers.push(letter);
                continue;
            }
            let (shapes, mut range) = atom(letter)?;
            let (mut digits, mut term) = (String::new(), format!("{modifiers}{letter}"));
            if range == 1 && letters.next_if_eq(&letter).is_some() {
                term.push(letter);
                range = UNLIMITED;
            }
            while let Some(digit) = letters.next_if(char::is_ascii_digit) {
                digits.push(digit);
            }
            if !digits.is_empty() {
                range = match digits.parse::<u8>() {
                    Ok(0 | ENDLESS_DIGITS) => UNLIMITED,
                    Ok(limit @ 1..ENDLESS_DIGITS) => limit,
                    _ => return Err(format!("a range is at most {}, and not {digits}", ENDLESS_DIGITS - 1)),
                };
            }
            let added = match legs::shot(&modifiers, range) {
                _ if format == Format::One && modifiers.contains('a') => {
                    Err("moves in several legs need format = 2".into())
                }
                Some(outward) => shots.add(format, outward, shapes, range),
                None if modifiers.contains('a') => {
                    movement.add_legs(term + &digits, &modifiers, shapes, range)
                }
                None => movement.add(format, &modifiers, shapes, range),
            };
            added.map_err(|why| format!("{modifiers}{letter}: {why}"))?;
            modifiers.clear();
        }
        if !modifiers.is_empty() {
            return Err(format!(
                "the modifiers \"{modifiers}\" have no move after them; moves are capital letters"
            ));
        }
        if !shots.capture.is_empty() {
            if movement.ways().iter().any(|way| way.2[1] > 0) {
                return Err(
                    "a piece that captures without moving has no other captures; put m before its moves"
                        .into(),
                );
            }
            (movement.capture, movement.shoots) = (shots.capture, true);
        }
        if movement.ways().is_empty() {
            return Err("the piece has no moves".into());
        }
        Ok(movement)
    }

    fn add_legs(&mut self, term: String, modifiers: &str, shapes: &[Step], range: u8) -> Result<(), String> {
        self.legs.add(modifiers, shapes, range)?;
        self.legs.terms.insert(term);
        let ends = self.legs.routes.each_ref().map(|routes| routes.iter().map(|way| (way.end, 1)).collect());
        self.gaits.insert(Gait::Bent, ends);
        Ok(())
    }

    fn add(&mut self, format: Format, modifiers: &str, shapes: &[Step], range: u8) -> Result<(), String> {
        if modifiers.contains('i') {
            return Err("only a piece's moves can have an initial move (i)".into());
        } else if modifiers.contains('y') {
            return Err("y ends a leg, so an a must follow it".into());
        }
        let (quiet, capture) = (modifiers.contains('m'), modifiers.contains('c'));
        let (to_empty, to_enemy) = match gait(modifiers, shapes[0], range)? {
            Gait::Direct => (&mut self.quiet, &mut self.capture),
            gait => {
                let [to_empty, to_enemy] = self.gaits.entry(gait).or_default();
                (to_empty, to_enemy)
            }
        };
        for &shape in shapes {
            for step in directions::select(format, modifiers, shape, shapes.len() > 1)? {
                for (ranges, wanted) in
                    [(&mut *to_empty, quiet || !capture), (&mut *to_enemy, capture || !quiet)]
                {
                    if wanted {
                        let known = ranges.entry(step).or_default();
                        *known = range.max(*known);
                    }
                }
            }
        }
        Ok(())
    }

    /// Each gait and step, with its range to an empty square and its range as a capture.
    pub fn ways(&self) -> Vec<(Gait, Step, [u8; 2])> {
        let others = self.gaits.iter().map(|(&gait, [quiet, capture])| (gait, [quiet, capture]));
        let mut ways = BTreeMap::new();
        for (gait, modes) in [(Gait::Direct, [&self.quiet, &self.capture])].into_iter().chain(others) {
            for step in modes.iter().flat_map(|ranges| ranges.keys()) {
                ways.insert((gait, *step), modes.map(|ranges| ranges.get(step).copied().unwrap_or(0)));
            }
        }
        ways.into_iter().map(|((gait, step), ranges)| (gait, step, ranges)).collect()
    }

    /// Whether it hops, is lame or rides a leap, so that pins along lines do not tell its checks.
    pub fn is_exotic(&self) -> bool {
        self.ways().iter().any(|&(gait, step, ranges)| ranges.iter().any(|&n| is_exotic(gait, step, n)))
    }

    /// Whether it has only leaps that nothing blocks.
    pub(crate) fn only_leaps(&self) -> bool {
        self.gaits.is_empty()
            && !self.shoots
            && self.quiet.values().chain(self.capture.values()).all(|&range| range == 1)
    }

    /// Whether its left is like its right.
    pub fn is_symmetrical(&self) -> bool {
        let ways = self.ways();
        ways.iter().all(|&(gait, (x, y), ranges)| ways.contains(&(gait, (-x, y), ranges)))
            && self.legs.is_symmetrical()
    }

    /// The rook, bishop and knight moves that make up this movement, if nothing else does.
    pub fn parts(&self) -> Option<Parts> {
        let whole = |shape, range| reflections(shape).iter().all(|s| self.quiet.get(s) == Some(&range));
        let parts =
            Parts { rook: whole(WAZIR, UNLIMITED), bishop: whole(FERZ, UNLIMITED), knight: whole(KNIGHT, 1) };
        let steps =
            4 * usize::from(parts.rook) + 4 * usize::from(parts.bishop) + 8 * usize::from(parts.knight);
        let is_plain = self.gaits.is_empty() && !self.shoots;
        (self.quiet == self.capture && self.quiet.len() == steps && is_plain).then_some(parts)
    }
}

fn gait(modifiers: &str, shape: Step, range: u8) -> Result<Gait, String> {
    let slides = shape.0 == 1 && range == UNLIMITED;
    match ['n', 'p', 'g'].map(|letter| modifiers.contains(letter)) {
        [false, false, false] => Ok(Gait::Direct),
        [true, false, false] if shape.0 > 1 && range == 1 => Ok(Gait::Lame),
        [false, true, false] if slides => Ok(Gait::Cannon),
        [false, false, true] if slides => Ok(Gait::Grasshopper),
        [true, false, false] => Err("only a single leap of two squares or more can be lame (n)".into()),
        [false, true, false] | [false, false, true] => Err("hoppers (p, g) go as R, B or Q".into()),
        _ => Err("a move has at most one of n, p and g".into()),
    }
}

fn atom(letter: char) -> Result<(&'static [Step], u8), String> {
    Ok(match letter {
        'W' => (&[WAZIR], 1),
        'F' => (&[FERZ], 1),
        'D' => (&[(2, 0)], 1),
        'N' => (&[KNIGHT], 1),
        'A' => (&[(2, 2)], 1),
        'H' => (&[(3, 0)], 1),
        'C' | 'L' => (&[(3, 1)], 1),
        'Z' | 'J' => (&[(3, 2)], 1),
        'G' => (&[(3, 3)], 1),
        'K' => (&[WAZIR, FERZ], 1),
        'R' => (&[WAZIR], UNLIMITED),
        'B' => (&[FERZ], UNLIMITED),
        'Q' => (&[WAZIR, FERZ], UNLIMITED),
        'O' => return Err("castling is not a piece's move here; set castling.king_steps".into()),
        _ => return Err(format!("{letter:?} is not one of the moves W F D A N C Z H G K R B Q")),
    })
}

fn check_modifier(letter: char) -> Result<(), String> {
    let unsupported = match letter {
        'm' | 'c' | 'f' | 'b' | 'l' | 'r' | 's' | 'v' | 'h' | 'n' | 'p' | 'g' | 'a' | 'y' | 'i' => {
            return Ok(());
        }
        'j' => "moves that must jump",
        'e' => "en passant moves for pieces",
        'o' => "cylinder moves",
        'q' | 'z' => "circular and crooked moves",
        _ => return Err(format!("{letter:?} is not one of the modifiers m c f b l r s v h n p g a y i")),
    };
    Err(format!("{unsupported} ({letter}) are not supported"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps(text: &str) -> Vec<Step> {
        Movement::parse_format_1(text).unwrap().quiet.into_keys().collect()
    }

    #[test]
    fn direction_letters_pick_the_usual_steps() {
        assert_eq!(steps("ffN"), [(-1, 2), (1, 2)]);
        assert_eq!(steps("fN"), [(-1, 2), (1, 2)]);
        assert_eq!(steps("fsN"), [(-2, 1), (2, 1)]);
        assert_eq!(steps("fhN"), [(-2, 1), (-1, 2), (1, 2), (2, 1)]);
        assert_eq!(steps("vN"), [(-1, -2), (-1, 2), (1, -2), (1, 2)]);
        assert_eq!(steps("flN"), [(-1, 2)]);
        assert_eq!(steps("lfN"), [(-2, 1)]);
        assert_eq!(steps("frF"), [(1, 1)]);
        assert_eq!(steps("fsW"), [(-1, 0), (0, 1), (1, 0)]);
        assert_eq!(steps("fFbW"), [(-1, 1), (0, -1), (1, 1)]);
    }

    #[test]
    fn every_movement_is_spelled_back() {
        let terms = [
            "flN", "hlC", "mfsK", "cflQ3", "R2", "mbB", "cD", "fhZ", "lvN", "cW", "NN", "fD2", "cpR", "gQ",
            "mfnN", "yafsF", "mpafsW",
        ];
        for (a, b) in terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b))) {
            let movement = Movement::parse(&format!("{a} {b}")).unwrap();
            assert_eq!(Movement::parse(&movement.spell()), Ok(movement));
        }
    }

    #[test]
    fn spellings_of_one_piece_agree() {
        for (a, b) in [("Q", "RB"), ("R", "WW"), ("R3", "W3"), ("K", "WF"), ("B", "F0"), ("N", "mNcN")] {
            assert_eq!(Movement::parse(a), Movement::parse(b), "{a} and {b}");
        }
    }

    #[test]
    fn legs_turn_from_the_leg_before() {
        let ends = |text| Vec::from_iter(Movement::parse(text).unwrap().ways().iter().map(|way| way.1));
        for (a, b) in [("afsW", "N"), ("afsF", "N"), ("asW", "F"), ("aW", "DF"), ("fafrW", "rfN")] {
            assert_eq!(ends(a), Vec::from_iter(std::collections::BTreeSet::from_iter(ends(b))), "{a}");
        }
        for text in ["mRcaibR", "mNfcabF"] {
            let rifle = Movement::parse(text).unwrap();
            assert!(rifle.shoots);
            assert_eq!(Movement::parse(&rifle.spell()), Ok(rifle));
        }
        assert_eq!(ends("sbK"), [(-1, -1), (-1, 0), (0, -1), (1, -1), (1, 0)]);
    }

    #[test]
    fn unsupported_moves_are_refused_by_name() {
        for (text, name) in [
            ("pN", "hoppers"),
            ("nW", "lame"),
            ("oR", "cylinder"),
            ("pgR", "at most one"),
            ("", "no moves"),
            ("cafW", "on the way"),
            ("RcabN", "no other captures"),
            ("aaQ", "routes"),
        ] {
            assert!(Movement::parse(text).unwrap_err().contains(name), "{text}");
        }
    }
}
