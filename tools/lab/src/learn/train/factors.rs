//! What rows of weights have in common.
//!
//! In training, a row is its prior plus a sum of factors, and rows share most of those. So what is learnt of a
//! rook on one square also moves a queen there, and the rook of another variant. A saved network holds only the sums.

use std::collections::BTreeMap;

use symchess_core::board::{PieceType, Rules};
use symchess_search::training::Input;

use super::student::Student;

/// Which variants share a factor.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    /// Those with the rules of this student, apart from the start position.
    Rules(usize),
    Board(u8, u8),
    All,
}

/// A factor of a row, and its share of the learning rate.
struct Part {
    scope: Scope,
    name: String,
    rate: f32,
}

#[derive(Clone, Copy)]
pub struct Factor {
    /// Its share of the learning rate.
    pub rate: f32,
    /// For one that starts at random in a new network, an input that it belongs to.
    pub seed: Option<Input>,
}

/// How one student's rows are made.
#[derive(Default)]
pub struct Wiring {
    /// The factors of each row.
    pub of_rows: Vec<Vec<u32>>,
    /// Each factor that it uses, and the rows that have it.
    pub of_factors: Vec<(usize, Vec<u16>)>,
}

pub struct Factors {
    pub all: Vec<Factor>,
    /// For each student.
    pub wirings: Vec<Wiring>,
}

/// Equal for pieces that play the same part in different variants.
fn identity(rules: &Rules, piece_type: PieceType) -> String {
    let role = piece_type.index().min(PieceType::KING.index() + 1);
    let shift = [rules.can_shift(piece_type), rules.must_shift(piece_type)];
    let movement = xxhash_rust::xxh3::xxh3_64(format!("{:?}", rules.piece(piece_type).movement).as_bytes());
    format!("{role} {shift:?} {movement}")
}

/// A file or rank counted from the nearer edge, and negative from the far one, so that it means the same on any board.
fn from_edge(at: usize, length: u8) -> isize {
    at as isize - if 2 * at < length.into() { 0 } else { isize::from(length) }
}

fn parts(student: &Student, family: usize, terms: &[String], input: Input, r: &[f32]) -> Vec<Part> {
    let rules = student.start.variant().rules();
    let (size, own) = (rules.size, Scope::Rules(family));
    let part = |scope, name: &str, rate| Part { scope, name: name.into(), rate };
    // The last of these starts at random.
    let scoped = |name: &str, anywhere: &str| {
        vec![
            part(own, name, r[0]),
            part(Scope::Board(size.files, size.ranks), name, r[1]),
            part(Scope::All, anywhere, r[2]),
        ]
    };
    let (name, anywhere, more) = match input {
        Input::Piece(piece_type, number) => {
            let (piece, files) = (identity(rules, piece_type), usize::from(size.files));
            let (file, rank) = (from_edge(number % files, size.files), from_edge(number / files, size.ranks));
            let mut more = vec![
                part(Scope::All, &piece, r[3]),
                part(Scope::All, &format!("{piece} on rank {rank}"), r[4]),
                part(Scope::All, &format!("{piece} on file {file}"), r[4]),
                part(Scope::All, &format!("{piece} on either wing {} {rank}", file.max(-1 - file)), r[5]),
                part(Scope::All, &format!("any on {file} {rank}"), r[7]),
            ];
            if let Some(parts) = rules.piece(piece_type).movement.parts() {
                let named = [("rook", parts.rook), ("bishop", parts.bishop), ("knight", parts.knight)];
                more.extend(
                    named
                        .iter()
                        .filter(|way| way.1)
                        .map(|way| part(Scope::All, &format!("{} on {file} {rank}", way.0), r[6])),
                );
            }
            (format!("{piece} on {number}"), format!("{piece} on {file} {rank}"), more)
        }
        Input::Hand(piece_type) => {
            let name = format!("{} in hand", identity(rules, piece_type));
            (name.clone(), name, Vec::new())
        }
        Input::Term(term) => (terms[term].clone(), terms[term].clone(), Vec::new()),
        Input::Output(_) => {
            (format!("{input:?}"), format!("{input:?}"), vec![part(Scope::All, "any output", r[8])])
        }
        Input::Bias | Input::Castling(_) | Input::Checks(_) => {
            (format!("{input:?}"), format!("{input:?}"), Vec::new())
        }
    };
    // The terms already tell a network what pieces and squares have in common.
    let more = more.into_iter().filter(|part| student.prior.stands_alone() && part.rate > 0.0);
    more.chain(scoped(&name, &anywhere)).collect()
}

impl Factors {
    pub fn new(students: &[Student]) -> Factors {
        let rates = std::env::var("RATES").unwrap_or("0.3,0.3,0.4,0.1,0.1,0.3,0.3,0.1,0.5".into());
        let rates: Vec<f32> = rates.split(',').map(|r| r.parse().unwrap()).collect();
        let mut named: BTreeMap<_, (Factor, Vec<(usize, usize)>)> = BTreeMap::new();
        for (index, student) in students.iter().enumerate() {
            let (variant, shape) = (student.start.variant(), student.prior.shape);
            let is_kin = |other: &Student| other.start.variant().same_rules_after_the_start(variant);
            let (family, terms) =
                (students.iter().position(is_kin).unwrap_or(index), student.start.term_names());
            for input in shape.inputs() {
                let parts = parts(student, family, &terms, input, &rates);
                for side in 0..if input == Input::Bias { 1 } else { 2 } {
                    for (place, Part { scope, name, rate }) in (1..).zip(&parts) {
                        let factor = Factor { rate: *rate, seed: (place == parts.len()).then_some(input) };
                        let entry = named.entry((*scope, name.clone(), side)).or_insert((factor, Vec::new()));
                        entry.1.push((index, shape.row(input) + side));
                    }
                }
            }
        }
        // Factors of the same rows would move alike, so one takes their steps together.
        let mut merged: BTreeMap<Vec<(usize, usize)>, Factor> = BTreeMap::new();
        for (factor, rows) in named.into_values() {
            let sum = merged.entry(rows).or_insert(Factor { rate: 0.0, seed: None });
            *sum = Factor { rate: sum.rate + factor.rate, seed: sum.seed.or(factor.seed) };
        }
        let unwired = |student: &Student| Wiring {
            of_rows: vec![Vec::new(); student.prior.shape.rows()],
            of_factors: Vec::new(),
        };
        let mut wirings = Vec::from_iter(students.iter().map(unwired));
        for (factor, members) in merged.keys().enumerate() {
            for own in members.chunk_by(|one, next| one.0 == next.0) {
                let wiring = &mut wirings[own[0].0];
                own.iter().for_each(|&(_, row)| wiring.of_rows[row].push(factor as u32));
                wiring.of_factors.push((factor, own.iter().map(|&(_, row)| row as u16).collect()));
            }
        }
        Factors { all: merged.into_values().collect(), wirings }
    }
}
