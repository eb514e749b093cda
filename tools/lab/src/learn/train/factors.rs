//! What rows of weights have in common.
//!
//! In training, a row is its prior plus a sum of factors, and rows share most of those. So what is learnt of a
//! rook on one square also moves a queen there, and the rook of another variant.

use symchess_search::training::Input;

use super::student::Student;

/// The share of the learning rate of what a row has to itself.
const OWN_RATE: f32 = 0.4;

#[derive(Clone, Copy)]
pub struct Factor {
    /// Its share of the learning rate.
    pub rate: f32,
    /// For one that starts at random in a new network, an input that it belongs to.
    pub seed: Option<Input>,
}

/// How one student's rows are made.
pub struct Wiring {
    /// The factors of each row, and how many times each counts.
    pub of_rows: Vec<Vec<(u32, f32)>>,
    /// Each of those factors once.
    pub used: Vec<u32>,
}

impl Wiring {
    pub fn new(of_rows: Vec<Vec<(u32, f32)>>) -> Wiring {
        let mut used = Vec::from_iter(of_rows.iter().flatten().map(|part| part.0));
        used.sort_unstable();
        used.dedup();
        used.shrink_to_fit();
        Wiring { of_rows, used }
    }
}

#[derive(Default)]
pub struct Factors {
    pub all: Vec<Factor>,
    /// For each student.
    pub wirings: Vec<Wiring>,
}

/// The factors of the hidden layer's rows, and those of the terms' direct weights.
pub struct Sharing {
    pub hidden: Factors,
    pub direct: Factors,
}

impl Factors {
    /// Gives each row that has factors one more, which it shares only with the students of its family.
    fn add_own(&mut self, families: &[usize]) {
        let mut firsts = vec![0; families.len()];
        for (student, wiring) in self.wirings.iter_mut().enumerate() {
            let mut rows = std::mem::take(&mut wiring.of_rows);
            if families[student] == student {
                firsts[student] = self.all.len();
                self.all.resize(self.all.len() + rows.len(), Factor { rate: OWN_RATE, seed: None });
            }
            for (own, parts) in (firsts[families[student]] as u32..).zip(&mut rows) {
                parts.extend((!parts.is_empty()).then_some((own, 1.0)));
            }
            *wiring = Wiring::new(rows);
        }
    }
}

impl Sharing {
    /// With room for what no trait tells. Variants that differ only in their start are one family, and share that too.
    pub fn with_own_rows(mut self, students: &[Student]) -> Sharing {
        let are_kin = |one: &Student, other: &Student| {
            one.prior.shape == other.prior.shape
                && one.start.variant().same_rules_after_the_start(other.start.variant())
        };
        let family = |student| students.iter().position(|other| are_kin(student, other)).unwrap_or(0);
        let families = Vec::from_iter(students.iter().map(family));
        self.hidden.add_own(&families);
        self.direct.add_own(&families);
        self
    }
}
