//! Random variants, as plain data that can also be written as a variant file.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// One Betza term, and what it is meant to say.
#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub steps: Vec<(i32, i32)>,
    pub range: i32,
    pub moves: bool,
    pub captures: bool,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub files: i32,
    pub ranks: i32,
    /// Each side's back rank, with `.` for an empty square.
    pub back_rank: Vec<char>,
    pub pieces: BTreeMap<char, Vec<Term>>,
    pub shift: &'static str,
    pub shift_captures: bool,
    pub double_step_ranks: Vec<i32>,
    pub en_passant: bool,
    pub sideways: bool,
    pub backward: bool,
    pub veteran_rank: i32,
    pub veteran_captures: &'static str,
    pub promotions: String,
    pub zone: i32,
    pub lost_only: bool,
    pub without_vacancy: &'static str,
    pub optional: bool,
    pub king_steps: i32,
    pub banned_plies: u32,
    pub self_capture: bool,
    pub stalemate: &'static str,
}

const ATOMS: [(&str, i32, i32, i32); 15] = [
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

fn term(atom: usize, mode: &str, direction: &str) -> Term {
    let (letter, long, short, range) = ATOMS[atom];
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
        moves: mode != "c",
        captures: mode != "m",
    }
}

impl Spec {
    /// Russian Symmetrical Chess with random switches.
    pub fn russian(rng: &mut ChaCha8Rng) -> Spec {
        let plain = |atoms: &[usize]| atoms.iter().map(|&atom| term(atom, "", "")).collect();
        Spec {
            files: 9,
            ranks: 9,
            back_rank: ["RNBQKQBNR", "R.B.K.B.R", "RNBMKQBNR"].choose(rng).unwrap().chars().collect(),
            pieces: [('R', &[0][..]), ('B', &[1]), ('N', &[2]), ('Q', &[0, 1]), ('M', &[1, 2])]
                .map(|(letter, atoms)| (letter, plain(atoms)))
                .into(),
            shift: ["each", "each", "once-per-side", "none"].choose(rng).unwrap(),
            shift_captures: rng.random(),
            double_step_ranks: vec![2],
            en_passant: true,
            sideways: false,
            backward: false,
            veteran_rank: *[6, 6, 6, 0, 3, 5, 7, 9].choose(rng).unwrap(),
            veteran_captures: ["all", "diagonal"].choose(rng).unwrap(),
            promotions: ["BNR", "QRBN", "N"].choose(rng).unwrap().to_string(),
            zone: 1,
            lost_only: rng.random_bool(0.7),
            without_vacancy: ["wait", "blocked"].choose(rng).unwrap(),
            optional: rng.random(),
            king_steps: *[0, 2, 3].choose(rng).unwrap(),
            banned_plies: 0,
            self_capture: false,
            stalemate: "draw",
        }
    }

    /// A random board, pieces and rules. The file may well be one that is refused.
    pub fn wild(rng: &mut ChaCha8Rng) -> Spec {
        let mut spec = Spec::russian(rng);
        let any_size = (rng.random_range(5..=12), rng.random_range(5..=10));
        (spec.files, spec.ranks) = *[(8, 8), (9, 9), any_size, any_size].choose(rng).unwrap();
        for letter in ['Q', 'M', 'N', 'A', 'B', 'R'] {
            if letter == 'A' || rng.random_bool(if "BR".contains(letter) { 0.15 } else { 0.7 }) {
                let terms = (0..rng.random_range(1..=3)).map(|_| {
                    let mode = ["", "", "", "m", "c"].choose(rng).unwrap();
                    let direction = ["", "", "", "", "", "f", "b", "l", "s", "v", "fh"].choose(rng).unwrap();
                    term(rng.random_range(0..ATOMS.len()), mode, direction)
                });
                spec.pieces.insert(letter, terms.collect());
            }
        }
        let men = ['Q', 'M', 'N', 'A', 'B', 'B', '.', '.', '.'];
        spec.back_rank = (0..spec.files).map(|_| *men.choose(rng).unwrap()).collect();
        spec.back_rank[usize::from(rng.random_bool(0.3))] = 'R';
        spec.back_rank[spec.files as usize - 1] = 'R';
        spec.back_rank[spec.files as usize / 2] = 'K';
        spec.double_step_ranks = (2..=spec.ranks - 2).filter(|_| rng.random_bool(0.6)).collect();
        spec.en_passant = rng.random_bool(0.9);
        (spec.sideways, spec.backward) = (rng.random_bool(0.3), rng.random_bool(0.3));
        spec.veteran_rank = if rng.random() { 0 } else { rng.random_range(3..=spec.ranks) };
        spec.promotions = ["BNR", "QAM", "A", ""].choose(rng).unwrap().to_string();
        spec.zone = if rng.random() { 1 } else { rng.random_range(1..=spec.ranks - 2) };
        spec.banned_plies = *[0, 0, 9].choose(rng).unwrap();
        spec.self_capture = rng.random_bool(0.25);
        spec.stalemate = ["draw", "draw", "win", "loss"].choose(rng).unwrap();
        spec
    }

    pub fn to_toml(&self, start: &str) -> String {
        let Spec {
            files,
            ranks,
            shift,
            shift_captures,
            double_step_ranks,
            en_passant,
            sideways,
            backward,
            ..
        } = self;
        let Spec {
            veteran_rank,
            veteran_captures,
            promotions,
            zone,
            lost_only,
            without_vacancy,
            optional,
            ..
        } = self;
        let Spec { king_steps, banned_plies, self_capture, stalemate, .. } = self;
        let betza =
            |terms: &[Term]| terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(" ");
        let pieces: String =
            self.pieces.iter().map(|(letter, terms)| format!("{letter} = '{}'\n", betza(terms))).collect();
        format!(
            "start = '{start}'\nself_capture = {self_capture}\nend.stalemate = '{stalemate}'\n\
             board = {{ files = {files}, ranks = {ranks} }}\n\
             bishop = {{ shift = '{shift}', shift_captures = {shift_captures} }}\n\
             castling = {{ king_steps = {king_steps}, banned_plies = {banned_plies} }}\n\
             [pawn]\ndouble_step_ranks = {double_step_ranks:?}\nen_passant = {en_passant}\n\
             sideways = {sideways}\nbackward = {backward}\n\
             veteran_rank = {veteran_rank}\nveteran_captures = '{veteran_captures}'\n\
             [promotion]\npieces = '{promotions}'\nzone = {zone}\nlost_only = {lost_only}\n\
             without_vacancy = '{without_vacancy}'\noptional = {optional}\n[pieces]\n{pieces}"
        )
    }
}
