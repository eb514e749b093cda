//! The factors of variants that learn together and each get a network, which holds only the sums.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use symchess_core::board::{PieceType, Rules};
use symchess_search::training::Input;

use super::factors::{Factor, Factors, Sharing, Wiring};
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

fn parts(student: &Student, family: usize, terms: &[String], input: Input) -> Vec<Part> {
    let rules = student.start.variant().rules();
    let (size, own) = (rules.size, Scope::Rules(family));
    let part = |scope, name: &str, rate| Part { scope, name: name.into(), rate };
    // The last of these starts at random.
    let scoped = |name: &str, anywhere: &str| {
        vec![
            part(own, name, 0.3),
            part(Scope::Board(size.files, size.ranks), name, 0.3),
            part(Scope::All, anywhere, 0.4),
        ]
    };
    let (name, anywhere, more) = match input {
        Input::Piece(piece_type, number) => {
            let (piece, files) = (identity(rules, piece_type), usize::from(size.files));
            let (file, rank) = (from_edge(number % files, size.files), from_edge(number / files, size.ranks));
            let mut more = vec![
                part(Scope::All, &piece, 0.1),
                part(Scope::All, &format!("{piece} on rank {rank}"), 0.1),
                part(Scope::All, &format!("{piece} on file {file}"), 0.1),
                part(Scope::All, &format!("{piece} on either wing {} {rank}", file.max(-1 - file)), 0.3),
                part(Scope::All, &format!("any on {file} {rank}"), 0.1),
            ];
            if let Some(parts) = rules.piece(piece_type).movement.parts() {
                let named = [("rook", parts.rook), ("bishop", parts.bishop), ("knight", parts.knight)];
                more.extend(
                    named
                        .iter()
                        .filter(|way| way.1)
                        .map(|way| part(Scope::All, &format!("{} on {file} {rank}", way.0), 0.3)),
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
            (format!("{input:?}"), format!("{input:?}"), vec![part(Scope::All, "any output", 0.5)])
        }
        Input::Bias | Input::Castling(_) | Input::Checks(_) => {
            (format!("{input:?}"), format!("{input:?}"), Vec::new())
        }
    };
    // The terms already tell a network what pieces and squares have in common.
    let more = more.into_iter().filter(|_| student.prior.stands_alone());
    more.chain(scoped(&name, &anywhere)).collect()
}

/// `rows` gives a student's rows that belong to an input, of which there are `length` in all.
fn factors(students: &[Student], length: fn(&Student) -> usize, rows: impl Fn(usize, Input) -> Range<usize>) -> Factors {
    let mut named: BTreeMap<_, (Factor, Vec<(usize, usize)>)> = BTreeMap::new();
    for (index, student) in students.iter().enumerate() {
        let is_kin = |other: &Student| other.start.variant().same_rules_after_the_start(student.start.variant());
        let (family, terms) = (students.iter().position(is_kin).unwrap_or(index), student.start.term_names());
        for input in student.prior.shape.inputs() {
            let parts = parts(student, family, &terms, input);
            for (side, row) in rows(index, input).enumerate() {
                for (place, Part { scope, name, rate }) in (1..).zip(&parts) {
                    let factor = Factor { rate: *rate, seed: (place == parts.len()).then_some(input) };
                    named.entry((*scope, name.clone(), side)).or_insert((factor, Vec::new())).1.push((index, row));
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
    let mut of_rows = Vec::from_iter(students.iter().map(|student| vec![Vec::new(); length(student)]));
    for (factor, members) in (0..).zip(merged.keys()) {
        members.iter().for_each(|&(student, row)| of_rows[student][row].push((factor, 1.0)));
    }
    Factors { all: merged.into_values().collect(), wirings: of_rows.into_iter().map(Wiring::new).collect() }
}

pub fn sharing(students: &[Student]) -> Sharing {
    let hidden = |student: usize, input| {
        let first = students[student].prior.shape.row(input);
        first..first + if input == Input::Bias { 1 } else { 2 }
    };
    // Danger counts by its square, so its terms have no direct weights.
    let dangers = Vec::from_iter(students.iter().map(|student| BTreeSet::from_iter(student.start.danger_terms())));
    let direct = |student: usize, input| match input {
        Input::Term(term) if !dangers[student].contains(&term) => term..term + 1,
        _ => 0..0,
    };
    Sharing {
        hidden: factors(students, |student| student.prior.shape.rows(), hidden),
        direct: factors(students, |student| student.prior.shape.terms, direct),
    }
}
