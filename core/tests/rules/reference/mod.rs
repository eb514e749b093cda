//! A slow, plain move generator that shares no code with the real one: it tries each move on a map
//! of squares and looks at whether the king can be taken.

mod spec;

use std::collections::BTreeMap;

pub use spec::Spec;

type At = (i32, i32);

#[derive(Clone, Copy, PartialEq)]
struct Man {
    /// 1 for White, -1 for Black.
    side: i32,
    letter: char,
    shift: bool,
}

#[derive(Clone)]
pub struct Plain<'a> {
    spec: &'a Spec,
    men: BTreeMap<At, Man>,
    side: i32,
    /// Each castling right's letter and its rook's square.
    rights: Vec<(char, At)>,
    passed: Option<At>,
    clock: u32,
    ply: u32,
    took_en_passant: bool,
}

fn name((file, rank): At) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

impl<'a> Plain<'a> {
    pub fn start(spec: &'a Spec) -> Self {
        let (mut men, mut rights) = (BTreeMap::new(), Vec::new());
        for (side, home, letters) in [(1, 0, ['K', 'Q']), (-1, spec.ranks - 1, ['k', 'q'])] {
            for (file, &letter) in (0..).zip(&spec.back_rank) {
                men.insert((file, home + side), Man { side, letter: 'P', shift: false });
                if letter != '.' {
                    men.insert(
                        (file, home),
                        Man { side, letter, shift: letter == 'B' && spec.shift != "none" },
                    );
                }
            }
            if spec.king_steps > 0 {
                let first_rook = spec.back_rank.iter().position(|&letter| letter == 'R').unwrap() as i32;
                rights.extend([(letters[0], (spec.files - 1, home)), (letters[1], (first_rook, home))]);
            }
        }
        Plain { spec, men, side: 1, rights, passed: None, clock: 0, ply: 0, took_en_passant: false }
    }

    fn on_board(&self, (file, rank): At) -> bool {
        (0..self.spec.files).contains(&file) && (0..self.spec.ranks).contains(&rank)
    }

    fn own_rank(&self, side: i32, at: At) -> i32 {
        if side == 1 { at.1 + 1 } else { self.spec.ranks - at.1 }
    }

    /// The squares that the man on `from` could move to if empty, or capture on if not.
    /// The shift, the double step and castling are apart.
    fn reach(&self, from: At, capturing: bool) -> Vec<At> {
        let (man, spec) = (self.men[&from], self.spec);
        let mut steps: Vec<(At, i32)> = Vec::new();
        if man.letter == 'K' {
            steps.extend((0..9).filter(|&n| n != 4).map(|n| ((n % 3 - 1, n / 3 - 1), 1)));
        } else if man.letter == 'P' {
            let rank = self.own_rank(man.side, from);
            let veteran = spec.veteran_rank > 0 && rank >= spec.veteran_rank;
            let wide = veteran && spec.veteran_captures == "all";
            let (ahead, diagonal, sideways) =
                if capturing { (wide, true, wide) } else { (true, veteran, veteran || spec.sideways) };
            let back = !capturing && spec.backward && rank > 2;
            let ways = [
                ((0, 1), ahead),
                ((1, 1), diagonal),
                ((-1, 1), diagonal),
                ((1, 0), sideways),
                ((-1, 0), sideways),
                ((0, -1), back),
            ];
            steps.extend(ways.iter().filter(|way| way.1).map(|way| (way.0, 1)));
        } else {
            for term in spec.pieces[&man.letter]
                .iter()
                .filter(|term| if capturing { term.captures } else { term.moves })
            {
                steps.extend(term.steps.iter().map(|&step| (step, term.range)));
            }
        }
        let mut squares = Vec::new();
        for ((x, y), range) in steps {
            for at in (1..=range).map(|n| (from.0 + n * x * man.side, from.1 + n * y * man.side)) {
                if !self.on_board(at) {
                    break;
                }
                squares.push(at);
                if self.men.contains_key(&at) {
                    break;
                }
            }
        }
        squares
    }

    fn shifts(&self, from: At, capturing: bool) -> Vec<At> {
        let allowed = self.men[&from].shift && (!capturing || self.spec.shift_captures);
        let around = [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|(x, y)| (from.0 + x, from.1 + y));
        around.into_iter().filter(|&at| allowed && self.on_board(at)).collect()
    }

    fn attacked(&self, target: At, by: i32) -> bool {
        self.men.iter().any(|(&from, man)| {
            man.side == by
                && (self.reach(from, true).contains(&target) || self.shifts(from, true).contains(&target))
        })
    }

    fn king(&self, side: i32) -> At {
        *self.men.iter().find(|(_, man)| (man.side, man.letter) == (side, 'K')).unwrap().0
    }

    pub fn in_check(&self) -> bool {
        self.attacked(self.king(self.side), -self.side)
    }

    fn mover_is_safe(&self) -> bool {
        !self.attacked(self.king(-self.side), self.side)
    }

    fn moved(&self, from: At, to: At) -> Self {
        let mut next = Plain {
            side: -self.side,
            passed: None,
            ply: self.ply + 1,
            took_en_passant: false,
            ..self.clone()
        };
        let man = next.men.remove(&from).unwrap();
        let captured = next.men.insert(to, man).is_some();
        let advanced = man.letter == 'P' && to.1 != from.1 && !self.spec.backward;
        next.clock = if captured || advanced { 0 } else { self.clock + 1 };
        next.rights.retain(|&(letter, rook)| {
            rook != from && rook != to && !(man.letter == 'K' && letter.is_uppercase() == (man.side == 1))
        });
        next
    }

    /// Each legal move in coordinates, with the position after it.
    pub fn moves(&self) -> BTreeMap<String, Self> {
        let mut tries: Vec<(At, At, Self)> = self.castlings();
        for (&from, man) in self.men.iter().filter(|(_, man)| man.side == self.side) {
            for capturing in [false, true] {
                let fits = |to: &At| match self.men.get(to) {
                    None => !capturing,
                    Some(prey) => {
                        capturing && prey.letter != 'K' && (prey.side != self.side || self.spec.self_capture)
                    }
                };
                tries.extend(
                    self.reach(from, capturing)
                        .into_iter()
                        .filter(fits)
                        .map(|to| (from, to, self.moved(from, to))),
                );
                tries.extend(
                    self.shifts(from, capturing)
                        .into_iter()
                        .filter(fits)
                        .map(|to| (from, to, self.shifted(from, to))),
                );
            }
            if man.letter == 'P' {
                tries.extend(self.double_step_and_en_passant(from));
            }
        }
        // En passant is tried after the plain step, and so replaces it where both are legal.
        let legal = tries.into_iter().filter(|(_, _, next)| next.mover_is_safe());
        legal.flat_map(|(from, to, next)| self.with_promotions(from, to, next)).collect()
    }

    fn shifted(&self, from: At, to: At) -> Self {
        let mut next = self.moved(from, to);
        for (&at, man) in &mut next.men {
            man.shift &= at != to && !(self.spec.shift == "once-per-side" && man.side == self.side);
        }
        next
    }

    fn double_step_and_en_passant(&self, from: At) -> Vec<(At, At, Self)> {
        let mut tries = Vec::new();
        let (passed, to) = ((from.0, from.1 + self.side), (from.0, from.1 + 2 * self.side));
        if self.spec.double_step_ranks.contains(&self.own_rank(self.side, from))
            && !self.men.contains_key(&passed)
            && !self.men.contains_key(&to)
        {
            tries.push((
                from,
                to,
                Plain { passed: Some(passed).filter(|_| self.spec.en_passant), ..self.moved(from, to) },
            ));
        }
        if let Some(to) = self.passed.filter(|to| to.1 == passed.1 && (to.0 - from.0).abs() == 1) {
            let mut next = Plain { clock: 0, took_en_passant: true, ..self.moved(from, to) };
            next.men.remove(&(to.0, from.1));
            tries.push((from, to, next));
        }
        tries
    }

    fn castlings(&self) -> Vec<(At, At, Self)> {
        let (king, mut tries) = (self.king(self.side), Vec::new());
        for &(_, rook) in self.rights.iter().filter(|right| right.0.is_uppercase() == (self.side == 1)) {
            let along = |distance: i32| (king.0 + distance * (rook.0 - king.0).signum(), king.1);
            let clear = (1..(rook.0 - king.0).abs()).all(|n| !self.men.contains_key(&along(n)));
            let steps = self.spec.king_steps;
            if clear
                && self.ply >= self.spec.banned_plies
                && (0..=steps).all(|n| !self.attacked(along(n), -self.side))
            {
                let mut next = self.moved(king, along(steps));
                let man = next.men.remove(&rook).unwrap();
                next.men.insert(along(steps - 1), man);
                tries.push((king, along(steps), next));
            }
        }
        tries
    }

    fn with_promotions(&self, from: At, to: At, next: Self) -> Vec<(String, Self)> {
        let (spec, text, rank) = (self.spec, name(from) + &name(to), self.own_rank(self.side, to));
        if self.men[&from].letter != 'P' || rank <= spec.ranks - spec.zone {
            return vec![(text, next)];
        }
        let has_vacancy = |&letter: &char| {
            self.men.values().filter(|man| (man.side, man.letter) == (self.side, letter)).count()
                < spec.back_rank.iter().filter(|&&at_start| at_start == letter).count()
        };
        let mut moves = Vec::new();
        for letter in spec.promotions.chars().filter(|letter| !spec.lost_only || has_vacancy(letter)) {
            let mut promoted = Plain { clock: 0, passed: None, ..next.clone() };
            promoted.men.insert(to, Man { side: self.side, letter, shift: false });
            moves.push((format!("{text}{}", letter.to_lowercase()), promoted));
        }
        if (moves.is_empty() || spec.optional) && !(rank == spec.ranks && spec.without_vacancy == "blocked") {
            moves.push((text, next));
        }
        moves
    }

    pub fn fen(&self) -> String {
        let row = |rank| {
            let (mut text, mut gap) = (String::new(), 0);
            for file in 0..=self.spec.files {
                let man = self.men.get(&(file, rank));
                if gap > 0 && (man.is_some() || file == self.spec.files) {
                    text += &std::mem::take(&mut gap).to_string();
                }
                let Some(man) = man else {
                    gap += 1;
                    continue;
                };
                text.push(if man.side == 1 { man.letter } else { man.letter.to_ascii_lowercase() });
                text.extend((man.letter == 'B' && !man.shift && self.spec.shift != "none").then_some('~'));
            }
            text
        };
        let rights: String = self.rights.iter().map(|right| right.0).collect();
        let passed = self.passed.filter(|_| self.moves().values().any(|next| next.took_en_passant));
        format!(
            "{} {} {} {} {} {}",
            (0..self.spec.ranks).rev().map(row).collect::<Vec<_>>().join("/"),
            if self.side == 1 { "w" } else { "b" },
            if rights.is_empty() { "-" } else { &rights },
            passed.map_or("-".into(), name),
            self.clock,
            self.ply / 2 + 1
        )
    }
}
