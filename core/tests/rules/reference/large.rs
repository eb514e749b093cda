//! Variants on large boards: random ones, and the two that are built in.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::random::term;
use super::spec::{Gait, Spec, Term};

/// The moves of each capital letter of `atoms`.
fn terms(atoms: &str) -> Vec<Term> {
    let of = |letter| match letter {
        'W' => ("W", 1, 0, 1),
        'F' => ("F", 1, 1, 1),
        'D' => ("D", 2, 0, 1),
        'A' => ("A", 2, 2, 1),
        'N' => ("N", 2, 1, 1),
        'C' => ("C", 3, 1, 1),
        'R' => ("R", 1, 0, 99),
        _ => ("B", 1, 1, 99),
    };
    atoms.chars().map(|letter| term(of(letter), "", "")).collect()
}

fn gryphon() -> Vec<Term> {
    vec![Term { text: "FyafsF".into(), gait: Gait::Gryphon, ..terms("F").remove(0) }]
}

/// A leap to any square two king's steps away.
fn kings_jump() -> Term {
    let steps = terms("DAN").into_iter().flat_map(|term| term.steps).collect();
    Term { text: "DAN".into(), steps, ..terms("D").remove(0) }
}

impl Spec {
    /// A board that no smaller geometry holds. The armies are thin and their pawns advanced, so that they soon meet.
    pub fn large(rng: &mut ChaCha8Rng) -> Spec {
        let [wide, tall] = [(13..=16, 6..=16), (5..=16, 11..=16)]
            .map(|(files, ranks)| (rng.random_range(files), rng.random_range(ranks)));
        let size = *[(16, 16), wide, tall].choose(rng).unwrap();
        let mut spec = Spec::russian(rng).on_board(size, rng);
        for letter in spec.back_rank.iter_mut().filter(|letter| !"KR".contains(**letter)) {
            *letter = if rng.random_bool(0.4) { '.' } else { *letter };
        }
        let mut spec = match rng.random_range(0..3) {
            0 => spec.with_fairy_rules(rng),
            1 => spec.with_effects(None, rng),
            _ => spec.like_the_built_in(rng),
        };
        let pawn_rank = (spec.ranks / 2 - 2).max(1);
        let mut rows = vec![String::from_iter(&spec.back_rank)];
        rows.resize(pawn_rank as usize, String::new());
        rows.push((0..spec.files).map(|_| if rng.random_bool(0.4) { 'P' } else { '.' }).collect());
        rows[pawn_rank as usize].replace_range(..1, "P");
        spec.holes.retain(|hole| ![pawn_rank, size.1 - 1 - pawn_rank].contains(&hole.1));
        Spec { layout: Some(rows), ..spec }
    }

    /// With a gryphon, a king that jumps, and either princes or a triple step.
    fn like_the_built_in(mut self, rng: &mut ChaCha8Rng) -> Spec {
        self.pieces.insert('Q', gryphon());
        self.first_moves.insert('K', kings_jump());
        (self.leaps_through_check, self.back_rank[self.files as usize / 2 - 1]) = (false, 'Q');
        if rng.random() {
            self.pieces.insert('N', terms("WF"));
            (self.princes, self.promotions, self.back_rank[self.files as usize / 2 + 1]) =
                ("N", ["QA"; 2], 'N');
        } else {
            self.triple_step_ranks.clone_from(&self.double_step_ranks);
            self.triple_step_ranks.retain(|rank| rank + 3 <= self.ranks);
            self.veteran_rank = 0;
        }
        self
    }

    /// The rules of chess on 12x12, with more pieces.
    fn twelve(rows: [&str; 3], promotions: &'static str, more: &[(char, &str)]) -> Spec {
        let pieces = [('R', "R"), ('B', "B"), ('N', "N"), ('Q', "RB")].iter().chain(more);
        Spec {
            files: 12,
            ranks: 12,
            layout: Some(rows.map(String::from).into()),
            pieces: pieces.map(|&(letter, atoms)| (letter, terms(atoms))).collect(),
            promotions: [promotions; 2],
            shift: "none",
            veteran_rank: 0,
            lost_only: false,
            without_vacancy: "wait",
            optional: false,
            ..Spec::russian(&mut ChaCha8Rng::seed_from_u64(0))
        }
    }

    pub fn omega() -> Spec {
        let rows = ["W..........W", ".CRNBQKBNRC.", ".PPPPPPPPPP."];
        let squares = (0..12).flat_map(|file| (0..12).map(move |rank| (file, rank)));
        Spec {
            holes: squares.filter(|&(file, rank)| (file % 11 == 0) != (rank % 11 == 0)).collect(),
            double_step_ranks: vec![3],
            triple_step_ranks: vec![3],
            zone: 2,
            king_steps: 2,
            ..Spec::twelve(rows, "QRBNCW", &[('C', "WAD"), ('W', "FC")])
        }
    }

    /// `middle` has the pieces on f1, g1, f2 and g2.
    pub fn metamachy(middle: &str) -> Spec {
        let (first, second) = (format!("CM...{}...MC", &middle[..2]), format!("ERNBI{}IBNRE", &middle[2..]));
        let more = [('E', "FA"), ('I', "WF"), ('L', "WFDAN"), ('M', "C")];
        let mut spec = Spec::twelve([&first, &second, "PPPPPPPPPPPP"], "QGL", &more);
        let cannon = vec![term(("R", 1, 0, 99), "m", ""), term(("pR", 1, 0, 99), "c", "")];
        spec.pieces.extend([('C', cannon), ('G', gryphon())]);
        Spec {
            double_step_ranks: (1..=10).collect(),
            princes: "I",
            first_moves: [('K', kings_jump())].into(),
            leaps_through_check: false,
            king_steps: 0,
            ..spec
        }
    }
}
