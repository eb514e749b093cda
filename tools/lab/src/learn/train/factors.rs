//! The factors that students share, and those that each has to itself.

use symchess_trainer::{Factor, Factors, Wiring};

use super::student::Student;

/// The share of the learning rate of what a row has to itself.
const OWN_RATE: f32 = 0.4;

/// The factors of the hidden layer's rows, and those of the terms' direct weights.
pub struct Sharing {
    pub hidden: Factors,
    pub direct: Factors,
}

/// Gives each row that has factors one more, which it shares only with the students of its family.
fn add_own(factors: &mut Factors, families: &[usize]) {
    let mut firsts = vec![0; families.len()];
    for (student, wiring) in factors.wirings.iter_mut().enumerate() {
        let mut rows = std::mem::take(&mut wiring.of_rows);
        if families[student] == student {
            firsts[student] = factors.all.len();
            factors.all.resize(factors.all.len() + rows.len(), Factor { rate: OWN_RATE, seed: None });
        }
        for (own, parts) in (firsts[families[student]] as u32..).zip(&mut rows) {
            parts.extend((!parts.is_empty()).then_some((own, 1.0)));
        }
        *wiring = Wiring::new(rows);
    }
}

/// For each student, the first of its family, whose variants differ only in their start.
pub fn families(students: &[Student]) -> Vec<usize> {
    let are_kin = |one: &Student, other: &Student| {
        one.prior.shape == other.prior.shape
            && one.start.variant().same_rules_after_the_start(other.start.variant())
    };
    let family = |student| students.iter().position(|other| are_kin(student, other)).unwrap_or(0);
    students.iter().map(family).collect()
}

impl Sharing {
    /// With room for what no trait tells. A family shares that too.
    pub fn with_own_rows(mut self, students: &[Student]) -> Sharing {
        let families = families(students);
        add_own(&mut self.hidden, &families);
        add_own(&mut self.direct, &families);
        self
    }
}
