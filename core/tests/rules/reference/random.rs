//! Random variants.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::At;
use super::effects::Effects;
use super::spec::{Gait, Spec, Term};

/// Its text, the two legs of its step, and its range.
type Atom = (&'static str, i32, i32, usize);

const ATOMS: [Atom; 15] = [
    ("R", 1, 0, 99),
    ("B", 1, 1, 99),
    ("N", 2, 1, 1),
    ("W", 1, 0, 1),
    ("F", 1, 1, 1),
    ("D", 2, 0, 1),
    ("A", 2, 2, 1),
    ("C", 3, 1, 1),
    ("Z", 3, 2, 1),
    ("H", 3, 0, 1),
    ("G", 3, 3, 1),
    ("R2", 1, 0, 2),
    ("W4", 1, 0, 4),
    ("B3", 1, 1, 3),
    ("FF", 1, 1, 99),
];

/// Riders of a leap, lame leaps and hoppers.
const EXOTIC_ATOMS: [Atom; 13] = [
    ("NN", 2, 1, 99),
    ("N2", 2, 1, 2),
    ("DD", 2, 0, 99),
    ("AA", 2, 2, 99),
    ("nN", 2, 1, 1),
    ("nA", 2, 2, 1),
    ("nD", 2, 0, 1),
    ("nZ", 3, 2, 1),
    ("nC", 3, 1, 1),
    ("pR", 1, 0, 99),
    ("pB", 1, 1, 99),
    ("gR", 1, 0, 99),
    ("gB", 1, 1, 99),
];

const PROMOTIONS: [&str; 4] = ["BNR", "QAM", "A", ""];

/// Each term's mode, direction and atom.
const PAWNS: [&[(&str, &str, usize)]; 6] = [
    &[("m", "f", 4), ("c", "f", 3)],
    &[("", "f", 4), ("c", "f", 3)],
    &[("m", "f", 3), ("m", "f", 4), ("c", "s", 3)],
    &[("m", "v", 3), ("c", "", 4)],
    &[("m", "f", 4), ("c", "f", 3), ("c", "l", 3)],
    &[("m", "f", 3), ("", "f", 2), ("c", "f", 4)],
];

pub(super) fn term((letter, long, short, range): Atom, mode: &str, direction: &str) -> Term {
    let oblique = short != 0 && short != long;
    let grid = (-3..=3).flat_map(|x: i32| (-3..=3).map(move |y: i32| (x, y)));
    let steps = grid
        .filter(|&(x, y)| (x.abs().max(y.abs()), x.abs().min(y.abs())) == (long, short))
        .filter(|&(x, y)| match direction {
            "f" => y > 0 && (!oblique || y.abs() == long),
            "b" => y < 0 && (!oblique || y.abs() == long),
            "l" => x < 0 && (!oblique || x.abs() == long),
            "s" => x.abs() == long,
            "v" => y.abs() == long,
            "fh" => y > 0,
            _ => true,
        })
        .collect();
    Term {
        text: format!("{mode}{direction}{letter}"),
        steps,
        range,
        gait: match letter.as_bytes()[0] {
            b'n' => Gait::Lame,
            b'p' => Gait::Cannon,
            b'g' => Gait::Grasshopper,
            _ => Gait::Direct,
        },
        moves: mode != "c",
        captures: mode != "m",
    }
}

fn any_term(atoms: &[Atom], rng: &mut ChaCha8Rng) -> Term {
    let mode = ["", "", "", "m", "c"].choose(rng).unwrap();
    let direction = ["", "", "", "", "", "f", "b", "l", "s", "v", "fh"].choose(rng).unwrap();
    term(atoms[rng.random_range(0..atoms.len())], mode, direction)
}

impl Spec {
    /// Russian Symmetrical Chess with random switches.
    pub fn russian(rng: &mut ChaCha8Rng) -> Spec {
        let plain = |atoms: &[usize]| atoms.iter().map(|&atom| term(ATOMS[atom], "", "")).collect();
        Spec {
            files: 9,
            ranks: 9,
            back_rank: ["RNBQKQBNR", "R.B.K.B.R", "RNBMKQBNR"].choose(rng).unwrap().chars().collect(),
            pieces: [('R', &[0][..]), ('B', &[1]), ('N', &[2]), ('Q', &[0, 1]), ('M', &[1, 2])]
                .map(|(letter, atoms)| (letter, plain(atoms)))
                .into(),
            layout: None,
            shift: ["each", "each", "once-per-side", "none"].choose(rng).unwrap(),
            shift_captures: rng.random(),
            double_step_ranks: vec![2],
            triple_step_ranks: Vec::new(),
            princes: "",
            en_passant: true,
            sideways: false,
            backward: false,
            veteran_rank: *[6, 6, 6, 0, 3, 5, 7, 9].choose(rng).unwrap(),
            veteran_captures: ["all", "diagonal"].choose(rng).unwrap(),
            promotions: [*["BNR", "QRBN", "N"].choose(rng).unwrap(); 2],
            zone: 1,
            lost_only: rng.random_bool(0.7),
            without_vacancy: ["wait", "blocked"].choose(rng).unwrap(),
            optional: rng.random(),
            king_steps: *[0, 2, 3].choose(rng).unwrap(),
            banned_plies: 0,
            self_capture: false,
            stalemate: "draw",
            holes: Vec::new(),
            first_moves: BTreeMap::new(),
            first_move_lost_to: "",
            leaps_through_check: true,
            swap: false,
            double_step_squares: None,
            promotion_squares: None,
            landings: None,
            chess960: false,
            must_capture: false,
            checks_allowed: true,
            checks_to_win: 0,
            goals: Default::default(),
            goal_pieces: "K",
            goal_reply: false,
            checkmate: "win",
            bare_king: "plays-on",
            draw_odds: "none",
            effects: Effects { royal: "K", ..Effects::default() },
        }
    }

    /// A random board, pieces and rules. The file may well be one that is refused.
    pub fn wild(rng: &mut ChaCha8Rng) -> Spec {
        let spec = Spec::russian(rng);
        let any_size = (rng.random_range(5..=12), rng.random_range(5..=10));
        spec.on_board(*[(8, 8), (9, 9), any_size, any_size].choose(rng).unwrap(), rng)
    }

    pub(super) fn on_board(self, (files, ranks): (i32, i32), rng: &mut ChaCha8Rng) -> Spec {
        let mut spec = Spec { files, ranks, ..self };
        for letter in ['Q', 'M', 'N', 'A', 'B', 'R'] {
            if letter == 'A' || rng.random_bool(if "BR".contains(letter) { 0.15 } else { 0.7 }) {
                let terms = (0..rng.random_range(1..=3)).map(|_| any_term(&ATOMS, rng));
                spec.pieces.insert(letter, terms.collect());
            }
        }
        let pieces = ['Q', 'M', 'N', 'A', 'B', 'B', '.', '.', '.'];
        spec.back_rank = (0..spec.files).map(|_| *pieces.choose(rng).unwrap()).collect();
        spec.back_rank[usize::from(rng.random_bool(0.3))] = 'R';
        spec.back_rank[spec.files as usize - 1] = 'R';
        spec.back_rank[spec.files as usize / 2] = 'K';
        spec.double_step_ranks = (2..=spec.ranks - 2).filter(|_| rng.random_bool(0.6)).collect();
        spec.en_passant = rng.random_bool(0.9);
        (spec.sideways, spec.backward) = (rng.random_bool(0.3), rng.random_bool(0.3));
        spec.veteran_rank = if rng.random() { 0 } else { rng.random_range(3..=spec.ranks) };
        spec.promotions = [*PROMOTIONS.choose(rng).unwrap(); 2];
        spec.zone = if rng.random() { 1 } else { rng.random_range(1..=spec.ranks - 2) };
        spec.banned_plies = *[0, 0, 9].choose(rng).unwrap();
        spec.self_capture = rng.random_bool(0.25);
        spec.stalemate = ["draw", "draw", "win", "loss"].choose(rng).unwrap();
        spec
    }

    /// [`Spec::wild`] with a few of the rules that chess lacks.
    pub fn fairy(rng: &mut ChaCha8Rng) -> Spec {
        Spec::wild(rng).with_fairy_rules(rng)
    }

    pub(super) fn with_fairy_rules(self, rng: &mut ChaCha8Rng) -> Spec {
        let mut spec = self;
        spec.self_capture &= rng.random_bool(0.5);
        spec.change_men(rng);
        spec.change_first_moves(rng);
        spec.change_squares(rng);
        spec.change_endings(rng);
        spec
    }

    /// [`Spec::wild`] with other royal pieces, explosions, drops, walls and extinction.
    pub fn general(rng: &mut ChaCha8Rng) -> Spec {
        let walls = ["duck", "anywhere", "trail"].choose(rng).copied().filter(|_| rng.random_bool(0.35));
        // A wall to choose multiplies the moves by the empty squares.
        let sizes = if walls.is_some() { &[(5, 6), (7, 5)][..] } else { &[(5, 6), (7, 7), (8, 8), (9, 8)] };
        Spec::russian(rng).on_board(*sizes.choose(rng).unwrap(), rng).with_effects(walls, rng)
    }

    pub(super) fn with_effects(self, walls: Option<&'static str>, rng: &mut ChaCha8Rng) -> Spec {
        let mut spec = self;
        let mut pick = |choices: &[&'static str]| *choices.choose(rng).unwrap();
        let royal = pick(&["K", "K", "K", "KQ", "KQ", "", ""]);
        let (spared, immune) = (pick(&["P", "P", "", "PK"]), pick(&["", "", "K", "R"]));
        let (petrifies, mutually_immune) = (pick(&["", "", "", "PQ", "KNB"]), pick(&["", "", "KP", "BR"]));
        let extinct =
            if royal.is_empty() { pick(&["K", "K", "*", "KRP"]) } else { pick(&["", "", "P", "R"]) };
        let (drops, last_royals) = (rng.random_bool(0.4), usize::from(royal == "KQ" && rng.random()));
        spec.effects = Effects {
            royal,
            last_royals,
            duple_check: last_royals > 0 && rng.random(),
            explodes: rng.random_bool(0.4),
            spared,
            immune,
            petrifies,
            mutually_immune,
            drops,
            demote: drops && rng.random(),
            must_drop: drops && rng.random_bool(0.2),
            walls,
            extinct,
            extinct_count: if extinct.contains(['K', 'R']) { 0 } else { rng.random_range(0..3) },
            extinction_wins: rng.random_bool(0.3),
            opponent_dies_first: rng.random(),
            stalemate_by_count: rng.random(),
            goal_must_survive: rng.random(),
        };
        (spec.self_capture, spec.must_capture) = (false, rng.random_bool(0.2));
        if rng.random_bool(0.2) {
            (spec.goal_pieces, spec.goals) = ("*", spec.regions(spec.ranks - 2..spec.ranks, 2, rng));
        }
        spec
    }

    fn change_men(&mut self, rng: &mut ChaCha8Rng) {
        for letter in ['Q', 'N', 'A', 'B', 'R'] {
            if rng.random_bool(0.2) {
                let terms = self.pieces.get_mut(&letter).unwrap();
                terms.truncate(rng.random_range(0..2));
                terms.push(any_term(&EXOTIC_ATOMS, rng));
            }
        }
        if rng.random_bool(0.25) {
            let step = term(ATOMS[rng.random_range(2..5)], "", "");
            self.pieces.insert('K', vec![step, any_term(&ATOMS, rng)]);
        }
        if rng.random_bool(0.3) {
            let terms = PAWNS.choose(rng).unwrap().iter();
            self.pieces.insert('P', terms.map(|&(mode, way, atom)| term(ATOMS[atom], mode, way)).collect());
            (self.sideways, self.backward, self.veteran_rank) = (false, false, 0);
        }
        if rng.random_bool(0.2) {
            self.promotions[1] = PROMOTIONS.choose(rng).unwrap();
        }
    }

    /// These rules exclude each other.
    fn change_first_moves(&mut self, rng: &mut ChaCha8Rng) {
        match rng.random_range(0..6) {
            0 => self.shift = "conversion",
            1 => (self.swap, self.self_capture) = (true, false),
            2 => (self.chess960, self.self_capture, self.king_steps) = (true, false, 2),
            3 => {
                for letter in ['K', 'R', 'N', 'Q'].sample(rng, 3) {
                    self.first_moves.insert(*letter, term(ATOMS[rng.random_range(2..9)], "", ""));
                }
                self.first_move_lost_to = ["", "R", "RQA"].choose(rng).unwrap();
            }
            _ => {}
        }
        if rng.random_bool(if self.chess960 { 0.7 } else { 0.25 }) {
            self.landings = Some([rng.random_range(1..self.files), rng.random_range(0..self.files - 1)]);
        }
    }

    /// Up to `most` squares of White's `ranks`, from 0, and as many others of Black's.
    fn regions(&self, ranks: std::ops::Range<i32>, most: usize, rng: &mut ChaCha8Rng) -> [Vec<At>; 2] {
        [false, true].map(|is_black| {
            let ranks = ranks.clone().map(|rank| if is_black { self.ranks - 1 - rank } else { rank });
            ranks.flat_map(|rank| (0..self.files).map(move |file| (file, rank))).sample(rng, most)
        })
    }

    fn change_squares(&mut self, rng: &mut ChaCha8Rng) {
        if rng.random_bool(0.25) {
            self.holes = self.regions(2..self.ranks - 2, 2, rng).concat();
        }
        self.double_step_squares = rng.random_bool(0.2).then(|| self.regions(1..self.ranks - 2, 12, rng));
        self.promotion_squares = rng.random_bool(0.2).then(|| self.regions(2..self.ranks, 15, rng));
    }

    fn change_endings(&mut self, rng: &mut ChaCha8Rng) {
        self.must_capture = rng.random_bool(0.15);
        self.checks_allowed = rng.random_bool(0.85);
        self.checks_to_win = if self.checks_allowed { *[0, 0, 0, 1, 6].choose(rng).unwrap() } else { 0 };
        if rng.random_bool(if self.checks_allowed { 0.25 } else { 0.9 }) {
            self.goal_reply = rng.random();
            self.goal_pieces = if self.goal_reply { "K" } else { ["K", "KR", "P", "*"].choose(rng).unwrap() };
            let first = if self.goal_pieces == "K" { 2 } else { self.ranks - 2 };
            self.goals = self.regions(first..self.ranks, if self.goal_reply { 30 } else { 3 }, rng);
        }
        self.checkmate = ["win", "win", "win", "win", "loss", "draw"].choose(rng).unwrap();
        self.bare_king = ["plays-on", "plays-on", "loses", "loses-after-reply"].choose(rng).unwrap();
        self.draw_odds = ["none", "none", "none", "white", "black"].choose(rng).unwrap();
    }
}
